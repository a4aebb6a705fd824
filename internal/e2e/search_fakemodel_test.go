package e2e

import (
	"regexp"
	"slices"
	"strings"

	"awr/internal/llm"
	"awr/internal/llm/llmtest"
)

// What the fake model looks for in a prompt.
var (
	ownPage     = regexp.MustCompile(`Your page is (P\d+)`)
	pageFact    = regexp.MustCompile(`Fact: ([^.\n]+\.)`)
	onwardLink  = regexp.MustCompile(`Continue \[(L\d+)\]`)
	listedLead  = regexp.MustCompile(`(?m)^\[(R\d+)\] (?:<|Ferry)`)
	nextLead    = regexp.MustCompile(`Next candidate: \[(\S+)\]`)
	appendixRow = regexp.MustCompile(`(?m)^\D*(\d+)\W+Appendix`)
)

// diligent is a model with no memory, which knows only what a call shows it. It opens starting
// pages, results whose title starts with "Ferry" and links called "Continue", and reports each
// sentence that follows "Fact:".
func diligent(call llmtest.Call) llmtest.Response {
	if call.IsJudge() {
		return call.Judge()
	}
	shown, said := turnsOf(call, llm.User), turnsOf(call, llm.Assistant)
	leads := slices.Concat(captures(listedLead, shown), captures(nextLead, shown))
	var claims []any
	for _, page := range captures(ownPage, shown) {
		for _, link := range captures(onwardLink, shown) {
			leads = append(leads, page+"."+link)
		}
		for _, fact := range captures(pageFact, shown) {
			claims = append(claims, llmtest.Finding(fact, page, fact))
		}
	}
	leads = slices.DeleteFunc(leads, func(id string) bool { return strings.Contains(said, `"`+id+`"`) })

	switch appendix := captures(appendixRow, shown); {
	case len(leads) > 1 && call.Offers("delegate_parallel"):
		var tasks []any
		for _, id := range leads {
			tasks = append(tasks, task(id))
		}
		return llmtest.Decide("delegate_parallel", map[string]any{"tasks": tasks})
	case len(leads) > 0 && call.Offers("delegate"):
		return llmtest.Decide("delegate", task(leads[0]))
	case !call.Offers("done") && call.Has("response_format"):
		return llmtest.Decide("delegate", task(nil))
	case call.IsLead():
		return llmtest.Answer(call.Quoting())
	case len(claims) > 0:
	case call.Offers("paginate") && strings.Contains(shown, "Search results") && !strings.Contains(said, "delegate") && !strings.Contains(shown, "nothing to continue"):
		return llmtest.Decide("paginate", nil)
	case call.Offers("read_sections") && len(appendix) > 0 && said == "":
		return llmtest.Say(`{"decision": {"action": "read_sections", "sections": [` + appendix[0] + `], "find": null}}`)
	case call.Offers("search") && said == "" && !ownPage.MatchString(shown):
		return llmtest.Decide("search", map[string]any{"query": "ferry"})
	}
	return llmtest.Decide("done", map[string]any{"findings": claims, "next": leads})
}

func turnsOf(call llmtest.Call, role llm.Role) (turns string) {
	for _, message := range call.Messages {
		if message.Role == role {
			turns += message.Content + "\n"
		}
	}
	return turns
}

func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func task(open any) map[string]any {
	return map[string]any{"task": "Learn about the ferry.", "open": open}
}

// isFinal reports whether a call is the lead's, once it has a report.
func isFinal(call llmtest.Call) bool {
	return call.IsLead() && strings.Contains(call.Text(), "Report of researcher")
}

// diligentUntilFinal does the research, and then fails to write it up.
func diligentUntilFinal(last func(llmtest.Call) llmtest.Response) func(llmtest.Call) llmtest.Response {
	return func(call llmtest.Call) llmtest.Response {
		if isFinal(call) {
			return last(call)
		}
		return diligent(call)
	}
}
