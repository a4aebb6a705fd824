package fetch

import (
	"net/http"
	"net/url"
	"testing"
)

func TestCookieScope(t *testing.T) {
	from, _ := url.Parse("http://www.shop.co.uk:8080/a/b")
	for line, want := range map[string]string{
		"a=1": "www.shop.co.uk/a", "a=1; Domain=Shop.co.uk; Path=/": ".shop.co.uk/",
		"a=1; Domain=co.uk": "", "a=1; Domain=hop.co.uk": "", "a=1; Secure": "",
	} {
		cookie, _ := http.ParseSetCookie(line)
		got := ""
		if scoped, ok := withScope(*cookie, from); ok {
			got = scoped.Domain + scoped.Path
		}
		if got != want {
			t.Errorf("%s is for %q, want %q", line, got, want)
		}
	}
}
