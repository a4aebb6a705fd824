package browser_test

import (
	"net/http"
	"strings"
	"testing"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/output"
	"awr/reader"
)

// A page that seems finished is spared the quiet period, so each way of putting work off must be noticed.
func TestWorkThatIsPutOff(t *testing.T) {
	t.Parallel()
	for name, later := range map[string]string{
		"messages":        `const {port1, port2} = new MessageChannel(); let left = 50; port1.onmessage = () => left-- ? port2.postMessage(0) : done(); port2.postMessage(0)`,
		"a frame":         `requestAnimationFrame(done)`,
		"an observer":     `new ResizeObserver(done).observe(m)`,
		"a digest":        `crypto.subtle.digest("SHA-256", new Uint8Array(1e5)).then(done)`,
		"a file":          `new Blob(["x"]).text().then(done)`,
		"a signal":        `AbortSignal.timeout(20).onabort = done`,
		"a module":        `import("/module.js?" + Math.random()).then(done)`,
		"a window's post": `onmessage = done; postMessage(0)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := `function work(word) { m.textContent = "Working"; const done = () => m.textContent = word; ` + later + ` } work("Loaded")`
			tab, s := bt.Open(t, bt.Routes{
				"/":          `<p>` + strings.Repeat("The page has enough words not to count as blank. ", 3) + `<p id=m></p><button onclick="work('Saved')">Save</button><script src=/work.js></script>`,
				"/work.js":   bt.Reply(http.StatusOK, source, "Content-Type", "text/javascript"),
				"/module.js": bt.Reply(http.StatusOK, "", "Content-Type", "text/javascript"),
			})
			bt.Expect(t, bt.Read(t, tab), "Loaded")
			bt.Run(t, tab, bt.OK(bt.Click("button"), "Saved"))
			bt.Expect(t, bt.MarkdownOf(t, s.URL, reader.Options{}), "Loaded")
		})
	}
}

func TestALongRecordIsAnotherOnceItsNameChanges(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{"/": `<article><h1>Booking</h1><p id=who>Ada Lovelace<p>` + strings.Repeat("The timetable may change. ", 40) + `<p><button>Cancel</button></article>`})
	cancel := browser.Action{Kind: "click", Ref: (&bt.User{T: t, Tab: tab}).ID(`button#@: Cancel`)}
	bt.Run(t, tab, bt.OK(browser.Action{Kind: "evaluate", Fn: `who.textContent = "Kim Minsu"`}), bt.Fails(cancel, output.StaleRef))
}
