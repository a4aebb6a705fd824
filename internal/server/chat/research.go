package chat

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"awr/internal/base/text"
	"awr/internal/service"
	"awr/research"
)

// research answers the latest message with checked citations. Addresses in it are read first.
func (t *turn) research(ctx context.Context) (status string, err error) {
	question := service.Question{Query: t.latest, Conversation: t.earlier, Model: new(research.Model(t.server.model(t.request)))}
	if question.URLs, question.AlsoSearches = addressesIn(t.latest); question.URLs == nil {
		question.URLs = t.addressesSoFar() // A follow-up may well be about those.
	}
	question.OnEvent = func(event research.Event) {
		// Researchers work in parallel, so each step is told whole, once it has ended.
		if tool := map[string]string{"searched": "search", "opened": "open", "notice": "notice"}[event.Kind]; tool != "" {
			t.send("tool_start", fields{"tool": tool, "input": event.Text})
			t.send("tool_end", fields{"tool": tool, "output": strings.TrimPrefix(event.Failure, event.Text+": ") + map[bool]string{true: event.Text}[event.Failure == ""], "ok": event.Failure == ""})
		}
	}
	found, err := t.server.API.Service.Research(ctx, question)
	if found == nil {
		return "", err
	}
	if t.kept != nil {
		found.Answer = withLinkedCitations(found)
	}
	t.say(found.Answer)
	t.send("sources", fields{"sources": found.Sources, "gaps": found.Gaps})
	t.sendUsage(found.Usage.InputTokens, found.Usage.OutputTokens)
	if err != nil {
		return "", err
	}
	return "done", nil
}

// addressesSoFar are those that the user has written in the conversation.
func (t *turn) addressesSoFar() (addresses []string) {
	for _, message := range t.Messages {
		if message.Role == "user" {
			found, _ := addressesIn(message.Content)
			addresses = append(addresses, found...)
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// markOrCode matches a citation's mark, or code, in which brackets are no marks.
var markOrCode = text.Pattern("(?ms)^ *```.*?^ *```|`[^`\n]*`|\\[(\\d+)\\]")

// withLinkedCitations has each mark lead to the passage of the claim before it.
func withLinkedCitations(found *research.Result) string {
	var out strings.Builder
	end := 0
	for _, at := range markOrCode().FindAllStringSubmatchIndex(found.Answer, -1) {
		number, _ := strconv.Atoi(found.Answer[max(at[2], 0):max(at[3], 0)])
		if number < 1 || number > len(found.Sources) {
			continue
		}
		source, nearest := found.Sources[number-1], -1
		link := source.Links[0]
		for _, claim := range found.Claims {
			quote := slices.IndexFunc(claim.Quotes, func(q research.Quote) bool { return q.PageID == source.PageID })
			if place := strings.LastIndex(found.Answer[:at[0]], claim.Text); quote >= 0 && place >= 0 && place+len(claim.Text) > nearest {
				nearest, link = place+len(claim.Text), claim.Quotes[quote].URL
			}
		}
		out.WriteString(found.Answer[end:at[0]] + `[\[` + strconv.Itoa(number) + `\]](<` + strings.ReplaceAll(link, "|", "%7C") + ">)")
		end = at[1]
	}
	return out.String() + found.Answer[end:]
}
