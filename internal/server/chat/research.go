package chat

import (
	"context"

	"awr/internal/service"
	"awr/research"
)

// research answers the latest message with checked citations. Addresses in it are read first.
func (t *turn) research(ctx context.Context) (status string, err error) {
	question := service.Question{Query: t.latest, URLs: addressesIn(t.latest), Model: new(research.Model(t.server.model(t.request)))}
	question.OnEvent = func(event research.Event) {
		// Researchers work in parallel, so each step is told whole, as it begins.
		if event.Kind == "search" || event.Kind == "open" || event.Kind == "notice" {
			t.send("tool_start", fields{"tool": event.Kind, "input": event.Text})
			t.send("tool_end", fields{"tool": event.Kind, "output": event.Text, "ok": true})
		}
	}
	found, err := t.server.API.Service.Research(ctx, question)
	if found == nil {
		return "", err
	}
	t.say(found.Answer)
	t.send("sources", fields{"sources": found.Sources, "gaps": found.Gaps})
	t.sendUsage(found.Usage.InputTokens, found.Usage.OutputTokens)
	if err != nil {
		return "", err
	}
	return "done", nil
}
