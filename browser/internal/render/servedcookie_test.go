package render_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	bt "awr/browser/internal/browsertest"
	"awr/reader"
)

func TestCookiesOfRedirectsKeepTheirAttributes(t *testing.T) {
	t.Parallel()
	var s *bt.Site
	hop := func(to func() string, cookies ...string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header()["Set-Cookie"] = cookies
			http.Redirect(w, r, to(), http.StatusFound)
		}
	}
	s = bt.Serve(t, bt.Routes{
		"/start": hop(func() string { return s.Other + "/away" },
			"hidden=1; HttpOnly", "open=1", "deleted=1", "expired=1", "api=1; Path=/api", "foreign=1; Domain=localhost", `quoted="1"`, "safe=1; Secure; HttpOnly"),
		"/away":     hop(func() string { return s.URL + "/api/hop" }, "strict=1; SameSite=Strict", "third=1; SameSite=None; Secure"),
		"/api/hop":  hop(func() string { return "/app/page" }, "implied=1", "deleted=; Path=/; Max-Age=0", "expired=; Path=/; Expires=Thu, 01 Jan 1970 00:00:00 GMT"),
		"/api/data": "", "/frame": "<p>Frame",
		"/app/page": `<p id=p></p><iframe src="{other}/frame"></iframe>
			<script>fetch("/api/data").then(() => p.textContent = "Scripts see " + document.cookie.split("; ").sort().join(" ") + ".")</script>`,
	})
	bt.Expect(t, bt.MarkdownOf(t, s.URL+"/start", reader.Options{}), `Scripts see open=1 quoted="1".`)
	for path, want := range map[string]string{"/api/data": "api hidden implied open quoted safe", "/frame": "third"} {
		var names []string
		for _, cookie := range s.Asked(path)[0].Cookies() {
			names = append(names, cookie.Name)
		}
		if slices.Sort(names); strings.Join(names, " ") != want {
			t.Errorf("%s got the cookies %v, want %s", path, names, want)
		}
	}
}
