package browser_test

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
)

// livePages has what must hold on each page of testdata/live.
var livePages = map[string]func(u *bt.User, opened string, answer func()){
	"react-root": func(u *bt.User, _ string, _ func()) {
		u.Sees("### Checkout", "[button#B1: Pay]", "![button#B2")
		u.Click(`#@: Pay`, `The page says: "Payment failed: card declined"`)
	},
	"delegated-items": func(u *bt.User, _ string, _ func()) {
		u.Sees("#B1: Viewer]", "#B2: Editor]", "#B3: Owner]", "!#B4")
		u.Click(`#@: Editor`, "Chose Editor")
	},
	"clipped-inputs": func(u *bt.User, _ string, _ func()) {
		u.Sees(": Spice (range)", ": Rows (range)", ": 1 Star (radio)", "\n[input#I4: Active (checkbox)]", ": Priority = Choose]")
		u.Type(`#@: Rows`, "70", `holds "70"`)
		u.Click(`#@: 1 Star`, "is checked")
	},
	"own-label-covers": func(u *bt.User, _ string, _ func()) { u.Sees("!covered"); u.Click(`#@: Role`, "opened") },
	"card-overlay":     func(u *bt.User, _ string, _ func()) { u.Sees("!covered"); u.Click(`North route \[@\]`, "Opened route") },
	"closed-drawer":    func(u *bt.User, _ string, _ func()) { u.Sees(": Reset layout (collapsed)]", ": Add boat]") },
	"form-in-aside": func(u *bt.User, _ string, _ func()) {
		u.Sees("## Main Content", ": Name]", ": Author]", ": Toppings]", "Chapters", ": Chapter]", ": Save]", "!## Aside")
	},
	"grid-order": func(u *bt.User, _ string, _ func()) {
		u.Sees("Note: A grid shows 2 of 500 rows", "| Sku | Name |", "| K27 | Part 27 | 2 |\n| K1 | Part 1 | 37 |")
	},
	"code-lines":     func(u *bt.User, _ string, _ func()) { u.Sees("for i in range(2):\n    print(i)\n", "on line 20'\n```") },
	"generated-text": func(u *bt.User, _ string, _ func()) { u.Sees("| - | `adult 5` |\n| + | `adult 6` |") },
	"fixed-toast":    func(u *bt.User, _ string, _ func()) { u.Sees("Save failed [button#B1: Retry]") },
	"white-screen": func(u *bt.User, opened string, _ func()) {
		bt.Expect(u.T, opened, "A script did not load", "/bundle-404.js (HTTP 404", "App is not defined", "1 more")
	},
	"load-errors": func(u *bt.User, opened string, _ func()) {
		bt.Expect(u.T, opened, "/missing.js", "Cannot read properties of null")
	},
	"visual-change": func(u *bt.User, _ string, _ func()) {
		u.Click(`#@: Mark done`, `paragraph "Fix login" gained the class done`)
		u.Click(`#@: Plot`, "canvas was redrawn")
	},
	"class-state": func(u *bt.User, _ string, _ func()) {
		u.Sees(": bug]", ": docs (checked)]")
		u.Click(`#@: bug`, "is now checked")
	},
	"pending-write": func(u *bt.User, _ string, answer func()) {
		u.Click(`#@: Commit`, "POST ", "/save is still unanswered", "do not repeat it")
		answer()
		u.Do(browser.Action{Kind: "wait", Text: "Committed"}, "The earlier POST", "has ended (HTTP 200)")
	},
	"between-commands": func(u *bt.User, _ string, _ func()) {
		bt.Act(u.T, u.Tab, browser.Action{Kind: "click", Ref: u.ID(`#@: Export`)})
		time.Sleep(6500 * time.Millisecond)
		u.Do(browser.Action{Kind: "wait", Text: "Export ready"}, `link "Download" [L1]`)
	},
	"busy-script":   func(u *bt.User, _ string, _ func()) { u.Click(`#@: Compute`, "finished", "!hung") },
	"shared-worker": func(u *bt.User, opened string, _ func()) { bt.Expect(u.T, opened, "!still loading"); u.Sees("!Note") },
	"code-boxes": func(u *bt.User, _ string, _ func()) {
		u.Type(`#@: Digit 1`, "481516", `hold "481516"`, "Code accepted", "!cut", "!Changed")
	},
	"copy-button": func(u *bt.User, _ string, _ func()) {
		u.Click(`#@: Copy link`, `Copied: "https://share.example/r/7Q2"`, "Link copied")
	},
	"option-click": func(u *bt.User, _ string, _ func()) {
		u.Do(bt.Click("option[value=bike]"), `holds "Bicycle"`, "Chose bike")
	},
}

func TestLivePages(t *testing.T) {
	t.Parallel()
	const folder = "../testdata/live/"
	for _, file := range bt.Must[[]os.DirEntry](t)(os.ReadDir(folder)) {
		name, isPage := strings.CutSuffix(file.Name(), ".html")
		if !isPage {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			answered := make(chan struct{})
			site := bt.Serve(t, bt.Routes{
				"/":                 string(bt.Must[[]byte](t)(os.ReadFile(folder + file.Name()))),
				"/shared-worker.js": bt.Reply(http.StatusOK, "onconnect = () => {};", "Content-Type", "text/javascript"),
				"/save": http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
					select {
					case <-answered:
					case <-r.Context().Done():
					}
				}),
			})
			tab, opened, err := bt.Shared().OpenTab(t.Context(), site.URL)
			if err != nil {
				t.Fatal(err)
			}
			defer tab.Close()
			livePages[name](&bt.User{T: t, Tab: tab}, opened.Changes, func() { close(answered) })
		})
	}
}
