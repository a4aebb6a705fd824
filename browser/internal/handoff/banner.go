package handoff

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
)

//go:embed banner.js
var bannerScript string

func (h *Handoff) showBanner(ctx context.Context, session playwright.CDPSession, id string) {
	session.On("Runtime.bindingCalled", func(event map[string]any) {
		if event["name"] != "awrDone" {
			return
		}
		go func() { // Saving asks the browser, which waits for this handler.
			if warning := h.done(); warning != "" {
				_ = pw.Tell(h.active, session, "Runtime.evaluate", map[string]any{"expression": fmt.Sprintf("awrWarn(%q)", warning), "contextId": event["executionContextId"]})
			}
		}()
	})
	_ = pw.Tell(ctx, session, "Runtime.enable", nil)
	_ = pw.Tell(ctx, session, "Runtime.addBinding", map[string]any{"name": "awrDone", "executionContextName": id})
	message, _ := json.Marshal(h.message) // A string always encodes.
	runInEveryDocument(ctx, session, id, fmt.Sprintf("%s\nshowBanner(%q, %s, (payload) => awrDone(payload))", bannerScript, id, message))
}

// runInEveryDocument runs a script now and after each navigation, in a world of its own.
func runInEveryDocument(ctx context.Context, session playwright.CDPSession, world, source string) {
	_ = pw.Tell(ctx, session, "Page.enable", nil)
	_ = pw.Tell(ctx, session, "Page.addScriptToEvaluateOnNewDocument", map[string]any{"source": source, "worldName": world, "runImmediately": true})
}
