package render_test

import (
	"net/http"
	"testing"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/reader"
)

// meter shows what earlier pages have left, and leaves all that it can, also as it goes.
const meter = `<script src=/site.js></script>` + bt.Shell + `
const leave = () => { localStorage.seen = sessionStorage.seen = name = "seen"; document.cookie = "seen=1" };
const found = [localStorage.seen, sessionStorage.seen, name, document.cookie, document.referrer];
Promise.all([indexedDB.databases(), caches.keys()]).then(async (stores) => {
  leave();
  await caches.open("seen");
  indexedDB.open("seen").onsuccess = () => show("Found: [" + [...found, ...stores.flat().map(store => store.name ?? store)].join("") + "]");
});
onpagehide = leave; onbeforeunload = (event) => event.preventDefault()</script>`

func TestPagesOfASiteShareItsScriptsAndNothingElse(t *testing.T) {
	t.Parallel()
	s := bt.Serve(t, bt.Routes{
		"/": meter, "/site.js": bt.Reply(http.StatusOK, "", "Content-Type", "text/javascript", "Cache-Control", "max-age=600"),
	})
	own := browser.NewRenderer(browser.RendererOptions{})
	defer own.Close()
	const pages = 12 // More than a chain of redirects may have.
	for range pages {
		bt.Expect(t, bt.MarkdownOf(t, s.URL, reader.Options{Renderer: own}), "!Note", "Found: []")
	}
	fetches := len(s.Asked("/site.js"))
	if fetches > pages/2 {
		t.Errorf("the script was fetched %d times", fetches)
	}
	bt.MarkdownOf(t, s.URL, reader.Options{Renderer: own, Header: http.Header{"Authorization": {"other"}}})
	if asked := s.Asked("/site.js"); len(asked) != fetches+1 || asked[fetches].Header.Get("Authorization") != "other" {
		t.Error("a page with other headers was given the same tab")
	}
}

func TestAPageReadsTheSameAfterAnother(t *testing.T) {
	t.Parallel()
	s := bt.Serve(t, bt.Routes{
		"/session":    `<script src=/session.js></script>` + bt.Shell + `show(` + "`Cookie: ${document.cookie}, history: ${history.length < 3}`" + `)</script>`,
		"/session.js": bt.Reply(http.StatusOK, "", "Content-Type", "text/javascript", "Cache-Control", "max-age=600", "Set-Cookie", "id=7"),
		"/embeds":     `<p>Timetable</p><iframe src="{other}/counter"></iframe>`,
		"/counter":    bt.Shell + `show("Visit " + (localStorage.n = Number(localStorage.n ?? 0) + 1))</script>`,
	})
	own := browser.NewRenderer(browser.RendererOptions{})
	defer own.Close()
	for path, want := range map[string]string{"/session": "Cookie: id=7, history: true", "/embeds": "Visit 1"} {
		for range 3 {
			bt.Expect(t, bt.MarkdownOf(t, s.URL+path, reader.Options{Renderer: own}), want)
		}
	}
}
