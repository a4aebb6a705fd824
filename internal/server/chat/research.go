package chat

import (
	"context"

	"awr/browser"
	"awr/research"
)

// research answers the latest message with checked citations. Addresses in it are read first.
func (t *turn) research(ctx context.Context) (status string, err error) {
	renderer := browser.NewRenderer(browser.RendererOptions{})
	defer renderer.Close()
	options := t.server.Research
	options.Model, options.URLs, options.Reader.Renderer = research.Model(t.server.model(t.request)), addressesIn(t.latest), renderer
	options.OnEvent = func(event research.Event) {
		// Researchers work in parallel, so each step is told whole, as it begins.
		if event.Kind == "search" || event.Kind == "open" || event.Kind == "notice" {
			t.send("tool_start", fields{"tool": event.Kind, "input": event.Text})
			t.send("tool_end", fields{"tool": event.Kind, "output": event.Text, "ok": true})
		}
	}
	found, err := research.Run(ctx, t.latest, options)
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
