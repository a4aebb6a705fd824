package render

import (
	"encoding/base64"
	"net/http"
	"sync/atomic"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/web"
	"awr/internal/base/weburl"
	"awr/reader"
)

// blankImage stands in for every picture. A failed one would collapse its box and make
// some pages remove its description.
var blankImage = &reader.Served{
	Header: http.Header{"Content-Type": {"image/svg+xml"}, "Access-Control-Allow-Origin": {"*"}},
	Body:   []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="160" height="120"/>`),
}

// interceptor is the one gate that a tab's requests pass. It uses CDP directly, because
// Playwright's routes carry added headers along redirects to any origin.
type interceptor struct {
	session playwright.CDPSession
	reader.RenderRequest
	served atomic.Pointer[reader.Served]
}

func intercept(session playwright.CDPSession, request reader.RenderRequest) error {
	gate := &interceptor{session: session, RenderRequest: request}
	gate.served.Store(request.Served)
	patterns := []map[string]any{{"resourceType": "Document"}}
	if !request.Screenshot {
		patterns = append(patterns, map[string]any{"resourceType": "Image"}, map[string]any{"resourceType": "Font"}, map[string]any{"resourceType": "Media"})
	}
	if len(request.Header) > 0 {
		patterns = append(patterns, map[string]any{"urlPattern": request.HeaderOrigin + "/*"})
	}
	session.On("Fetch.requestPaused", func(event map[string]any) { go gate.answer(event) })
	_, err := session.Send("Fetch.enable", map[string]any{"patterns": patterns})
	return err
}

func (g *interceptor) answer(event map[string]any) {
	method, parameters := g.decide(event)
	parameters["requestId"] = event["requestId"]
	_, _ = g.session.Send(method, parameters) // It fails only if the request or tab is gone.
}

func (g *interceptor) decide(event map[string]any) (method string, parameters map[string]any) {
	request, _ := event["request"].(map[string]any)
	address, _ := request["url"].(string)
	switch kind := event["resourceType"]; {
	case kind == "Document":
		if served := g.served.Swap(nil); served != nil {
			return fulfil(served)
		}
	case g.Screenshot:
	case kind == "Image":
		return fulfil(blankImage)
	case kind == "Font", kind == "Media":
		return "Fetch.failRequest", map[string]any{"errorReason": "BlockedByClient"}
	}
	if len(g.Header) == 0 || weburl.Origin(address) != g.HeaderOrigin {
		return "Fetch.continueRequest", map[string]any{}
	}
	header := http.Header{}
	own, _ := request["headers"].(map[string]any)
	for name, value := range own {
		if text, ok := value.(string); ok {
			header.Set(name, text)
		}
	}
	web.AddHeaders(header, g.Header)
	header.Del("Host") // Chromium allows no other.
	return "Fetch.continueRequest", map[string]any{"headers": headerEntries(header)}
}

func fulfil(served *reader.Served) (method string, parameters map[string]any) {
	return "Fetch.fulfillRequest", map[string]any{
		"responseCode":    http.StatusOK,
		"responseHeaders": headerEntries(served.Header),
		"body":            base64.StdEncoding.EncodeToString(served.Body),
	}
}

func headerEntries(header http.Header) []map[string]any {
	entries := []map[string]any{}
	for name, values := range header {
		for _, value := range values {
			entries = append(entries, map[string]any{"name": name, "value": value})
		}
	}
	return entries
}
