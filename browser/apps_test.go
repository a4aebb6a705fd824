//go:build apps

package browser_test

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/output"
)

// app is one of testdata/apps, which 'make test-apps' has bundled.
type app struct {
	bt.User
	mu    sync.Mutex
	saved string
}

func openApp(t *testing.T, name string) *app {
	t.Helper()
	t.Parallel()
	a, files := &app{}, http.HandlerFunc(http.FileServer(http.Dir("../.tools/apps")).ServeHTTP)
	a.T = t
	a.Tab, _ = bt.Open(t, bt.Routes{
		"/": `<meta charset=utf-8><link rel=stylesheet href=` + name + `.css><div id=root></div><script src=` + name + `.js></script>`,
		"/save": http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			a.mu.Lock()
			defer a.mu.Unlock()
			a.saved = string(body)
		}),
		"/" + name + ".js": files, "/" + name + ".css": files,
	})
	return a
}

func (a *app) hasSaved(want ...string) {
	a.T.Helper()
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, part := range want {
		bt.Expect(a.T, a.saved, part)
	}
}

func TestAppAntDesign(t *testing.T) {
	a := openApp(t, "antd")
	a.Sees("## Main Content", "| Ada0 | 20 |", "!: row]")
	a.Click(`#@: New user`, `dialog "New user"`)
	a.Click(`#@: OK`, `The page says: "'name' is required"`)
	a.Type(`#@: Name`, "Zed")
	a.Select(`#@: Role`, "editor", `holds "Editor"`)
	bt.Run(t, a.Tab, bt.Fails(browser.Action{Kind: "select", Ref: a.ID(`#@: Country`), Values: []string{"Atlantis"}}, output.Usage, `no option "Atlantis"`, `"Argentina"`))
	a.Select(`#@: Country`, "Sweden", `holds "Sweden"`)
	a.Do(browser.Action{Kind: "type", Ref: a.ID(`#@: Start`), Text: "2027-03-15", Submit: true})
	a.Click(`#@: Active`, "is checked", "!The page says")
	a.Type(`#@: Quota`, "73", `holds "73"`)
	a.Click(`#@: Pro `)
	a.Click(`#@: Accept terms`)
	a.Click(`#@: OK`, `The page says: "User saved"`, `Gone: dialog "New user"`)
	a.hasSaved(`"name":"Zed","role":"editor","country":119,"start":"2027-03-1`, `"active":true,"quota":73,"plan":"Pro","terms":true`)

	a.Click(`#@: Age`, "is now sorted ascending")
	a.Click(`#@: 2\]`)
	a.Click(`\| Kit22 .*#@: delete`, "Delete Kit22?")
	a.Click(`"OK" \[@\]`, `The page says: "Deleted"`)
	a.hasSaved(`"deleted":"Kit22"`)
	a.Click(`#@: Permissions`)
	a.Click(`"caret-down" \[@\]`, "Export reports")
	a.Click(`#@: Select Export reports`)
	a.hasSaved(`"perms":["re"]`)
}

func TestAppMUI(t *testing.T) {
	a := openApp(t, "mui")
	a.Sees("[select#S1: Size = Small]\n", "![button#B1: Size]")
	a.Select(`#@: Size`, "Large", `holds "Large"`)
	a.Do(browser.Action{Kind: "select", Ref: a.ID(`#@: Toppings`), Values: []string{"Basil", "Olives"}}, `holds "Basil Olives"`)
	a.Type(`#@: Delivery`, "03/15/2027")
	a.Click(`#@: Gift`)
	a.Type(`#@: Spice`, "65")
	a.Click(`#@: 4 Stars`)
	a.Click(`#@: Order`)
	a.Click(`"Confirm" \[@\]`, `The page says: "Order placed"`, `Gone: dialog`)
	a.hasSaved(`"size":"L","tags":["Basil","Olives"],"qty":65,"gift":true,"stars":4,"date":"2027-03-1`)
}

func TestAppRadix(t *testing.T) {
	a := openApp(t, "radix")
	a.Select(`#@: Priority`, "Urgent", `holds "Urgent"`)
	a.Click(`#@: Notify`, "is checked")
	a.Type(`#@: Points`, "8", `holds "8"`)
	a.Click(`#@: More`)
	a.Click(`"Move to" \[@\]`)
	a.Click(`"Done" \[@\]`, "column: Done")
	a.Click(`#@: More`)
	a.Click(`"Assign" \[@\]`)
	a.Select(`"Search people" \[@\]`, "Grace", "Assignee: Grace")
	a.Click(`#@: Save`, "The page sent POST")
	a.hasSaved(`"prio":"Urgent","notify":true,"pts":[8],"col":"Done","who":"Grace"`)
}

func TestAppShoelace(t *testing.T) {
	a := openApp(t, "shoelace")
	a.Type(`#@: Name`, "Ada")
	a.Select(`#@: Language`, "fr", `holds "French"`)
	a.Click(`#@: Dark mode`)
	a.Click(`#@: Plus`)
	a.Type(`#@: Volume`, "40")
	a.Click(`#@: Advanced`)
	a.Type(`"Bio" \[@\]`, "One\n  two")
	a.Click(`#@: Save`, "All done.")
	a.Click(`"OK" \[@\]`, `Gone: dialog "Saved"`)
	a.hasSaved(`"name":"Ada"`, `"lang":"fr"`, `"dark":"on"`, `"plan":"b"`, `"vol":"40"`, `"bio":"One\n  two"`)
}

func TestAppAGGrid(t *testing.T) {
	a := openApp(t, "grid")
	a.Click(`Price \[button#@`, "is now sorted ascending")
	a.Sees("of 500 rows", ": K0]", ": Part 0]", ": 0]", "\n", ": K27]", ": Part 27]", ": 2]")
	a.Type(`Part 27\] \| \[button#@`, "99", `holds "99"`)
	a.hasSaved(`"sku":"K27","name":"Part 27","price":99`)
}

const program = "def f(x):\n    if x:\n\treturn [(1,\n  \"a\n\n"

func TestAppMonaco(t *testing.T) {
	a := openApp(t, "monaco")
	a.Sees("An editor shows only", "```\nkey0 = 0\nkey1 = 1\n")
	long := strings.Repeat(program, 12) + "end"
	a.Type(`#@: Editor`, long, "holds exactly the 61 lines")
	a.Do(browser.Action{Kind: "scroll", Direction: "top", Ref: a.ID(`#@: Editor`)})
	a.Sees("```\ndef f(x):\n    if x:\n")
	a.Click(`#@: Save`)
	a.hasSaved(`"code":` + strconv.Quote(long))
}

func TestAppCodeMirrorAndQuill(t *testing.T) {
	a := openApp(t, "editors")
	a.Sees("```javascript\nfunction a() {\n  return 1;\n}\n```")
	a.Type(`#@: Code`, program, "holds exactly")
	a.Type(`#@: Post`, "One\n  Two\n\n1. Three")
	a.Do(browser.Action{Kind: "type", Ref: a.ID(`#@: Post`), Text: " more", Append: true})
	a.Click(`#@: Save`)
	a.hasSaved(`"code":`+strconv.Quote(program), `<p>One</p><p>  Two</p><p><br></p><p>1. Three more</p>`)
}

func TestAppSortable(t *testing.T) {
	a := openApp(t, "board")
	a.Drag(`#@: Write docs`, `#@: Fix login`, `now comes after "Fix login"`)
	a.Drag(`#@: Fix login`, `#@: Done \(drop zone`, `now comes after "Ship v1"`)
	a.Drag(`#@: Write docs`, `#@: Ship v1`, `now comes first, before "Ship v1"`)
	a.hasSaved(`"done":"Write docs\nShip v1\nFix login"`)
}

func TestAppAceXtermReactSelectAndDndKit(t *testing.T) {
	a := openApp(t, "tools")
	a.Sees("```\ndef f():\n    return 1\n```", "!An editor shows only")
	a.Select(`#@: Port`, "Brest", `holds "Brest"`)
	a.Drag(`#@: North`, `#@: South`, `now comes after "South"`)
	a.Type(`Script\s+\[input#@`, program, "holds exactly")
	a.Do(browser.Action{Kind: "type", Ref: a.ID(`Shell\s+\[input#@`), Text: "ls -l", Append: true, Submit: true})
	a.Sees("```\n$ ls -l\ndone\n$")
	a.Click(`#@: Save`)
	a.hasSaved(`"typed":"ls -l\r"`, `"stops":["East","South","North","West"]`, `"port":"brest"`, `"code":`+strconv.Quote(program))
}
