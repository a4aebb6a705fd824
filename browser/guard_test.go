package browser

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"awr/output"
	"awr/reader"
)

func TestPublicOnlyHoldsInRedirectsAndInTheBrowser(t *testing.T) {
	t.Parallel()
	inner := serve(t, routes{"/": "Inner text"})
	outer := serve(t, routes{
		"/redirect": reply(http.StatusFound, "", "Location", inner.url+"/"),
		"/refresh":  `<meta http-equiv="refresh" content="0;url=` + inner.url + `/">`,
		"/script":   `<script>location = "` + inner.url + `/"</script>`,
		"/own":      plain("Own text"),
		"/embeds": strings.ReplaceAll(`<p>Outer text</p><iframe src="INNER/"></iframe><script>
			const show = (response) => response.text().then((text) => document.body.append(text));
			fetch("/own").then(show); fetch("INNER/").then(show); fetch("/redirect").then(show);
			new WebSocket("INNER/".replace("http", "ws"));
			new Worker(URL.createObjectURL(new Blob(['fetch("INNER/")'])));</script>`, "INNER", inner.url),
	})
	options := reader.Options{PublicOnly: true, AllowedOrigins: []string{outer.url}}
	expect(t, markdownOf(t, outer.url+"/embeds", options), "Outer text", "Own text", "!Inner text")
	for _, mode := range []string{"static", "rendered", "browser only"} {
		if options.Render, options.BrowserOnly = reader.RenderAlways, mode == "browser only"; mode == "static" {
			options.Render = reader.RenderNever
		}
		addresses := []string{inner.url, outer.other + "/own", outer.url + "/redirect", outer.url + "/refresh"}
		if mode != "static" {
			addresses = append(addresses[2:], outer.url+"/script")
		}
		for _, address := range addresses {
			if _, err := convert(t, address, options); !errors.Is(err, output.Forbidden) {
				t.Errorf("%s %s: got %v, want a refusal", mode, address, err)
			}
		}
	}
	if asked := inner.asked("/"); len(asked) > 0 {
		t.Errorf("the private server got %d requests", len(asked))
	}
}
