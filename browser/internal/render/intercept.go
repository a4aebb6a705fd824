package render

import (
	"context"
	"encoding/base64"
	"net/http"

	"awr/browser/internal/pw"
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

// intercept is the one gate that a tab's requests pass. It uses CDP directly, because
// Playwright's routes carry added headers along redirects to any origin.
func (t *Tab) intercept(ctx context.Context, request reader.RenderRequest) error {
	patterns := []map[string]any{{"resourceType": "Document"}}
	if !request.Screenshot {
		patterns = append(patterns, map[string]any{"resourceType": "Image"}, map[string]any{"resourceType": "Font"}, map[string]any{"resourceType": "Media"})
	}
	if len(request.Header) > 0 {
		patterns = append(patterns, map[string]any{"urlPattern": request.HeaderOrigin + "/*"})
	}
	return pw.Intercept(ctx, t.Session, patterns, func(paused pw.Paused) {
		var served *reader.Served
		if paused.ResourceType == "Document" {
			served = t.served.Swap(nil)
		}
		switch kind := paused.ResourceType; {
		case served != nil:
			fulfil(paused, served)
		case kind == "Image" && !request.Screenshot:
			fulfil(paused, blankImage)
		case (kind == "Font" || kind == "Media") && !request.Screenshot:
			paused.Answer("Fetch.failRequest", map[string]any{"errorReason": "BlockedByClient"})
		case len(request.Header) > 0 && weburl.Origin(paused.Request.URL) == request.HeaderOrigin:
			header := pw.Header(paused.Request.Headers)
			web.AddHeaders(header, request.Header)
			header.Del("Host") // Chromium allows no other.
			paused.Answer("Fetch.continueRequest", map[string]any{"headers": headerEntries(header)})
		default:
			paused.Resolve(true)
		}
	})
}

func fulfil(paused pw.Paused, served *reader.Served) {
	paused.Answer("Fetch.fulfillRequest", map[string]any{
		"responseCode":    http.StatusOK,
		"responseHeaders": headerEntries(served.Header),
		"body":            base64.StdEncoding.EncodeToString(served.Body),
	})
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
