package render_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	bt "awr/browser/internal/browsertest"
	"awr/output"
	"awr/reader"
)

func TestPublicOnlyHoldsInRedirectsAndInTheBrowser(t *testing.T) {
	t.Parallel()
	inner := bt.Serve(t, bt.Routes{"/": "Inner text"})
	outer := bt.Serve(t, bt.Routes{
		"/redirect": bt.Reply(http.StatusFound, "", "Location", inner.URL+"/"),
		"/refresh":  `<meta http-equiv="refresh" content="0;url=` + inner.URL + `/">`,
		"/script":   `<script>location = "` + inner.URL + `/"</script>`,
		"/own":      bt.Plain("Own text"),
		"/embeds": strings.ReplaceAll(`<p>Outer text</p><iframe src="INNER/"></iframe><script>
			const show = (response) => response.text().then((text) => document.body.append(text));
			fetch("/own").then(show); fetch("INNER/").then(show); fetch("/redirect").then(show);
			new WebSocket("INNER/".replace("http", "ws"));
			new Worker(URL.createObjectURL(new Blob(['fetch("INNER/")'])));</script>`, "INNER", inner.URL),
	})
	options := reader.Options{PublicOnly: true, AllowedOrigins: []string{outer.URL}}
	bt.Expect(t, bt.MarkdownOf(t, outer.URL+"/embeds", options), "Outer text", "Own text", "!Inner text")
	for _, mode := range []string{"static", "rendered", "browser only"} {
		if options.Render, options.BrowserOnly = reader.RenderAlways, mode == "browser only"; mode == "static" {
			options.Render = reader.RenderNever
		}
		addresses := []string{inner.URL, outer.Other + "/own", outer.URL + "/redirect", outer.URL + "/refresh"}
		if mode != "static" {
			addresses = append(addresses[2:], outer.URL+"/script")
		}
		for _, address := range addresses {
			if _, err := bt.Convert(t, address, options); !errors.Is(err, output.Forbidden) {
				t.Errorf("%s %s: got %v, want a refusal", mode, address, err)
			}
		}
	}
	if asked := inner.Asked("/"); len(asked) > 0 {
		t.Errorf("the private server got %d requests", len(asked))
	}
}
