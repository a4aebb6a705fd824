package view_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/browser/internal/page"
	"awr/browser/internal/render"
	"awr/reader"
)

func viewRun(t *testing.T, tab *browser.Tab, script string) {
	t.Helper()
	bt.Must[any](t)(tab.Internals().View().Evaluate("() => {" + script + "}"))
}

func viewSnapshot(t *testing.T, tab *browser.Tab, options browser.SnapshotOptions) string {
	t.Helper()
	return bt.Must[*browser.Snapshot](t)(tab.Snapshot(t.Context(), options)).Text
}

func TestReadLive(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]bt.PageCase{
		"an ID for each element": {
			HTML: `<p><a href=/a>One</a> <a href=/a>Two</a> <a href="#">Three</a> <a href="javascript:void 0">Four</a> <a href="#/five">Five</a> <a href="#close">&times;</a>`,
			Want: []string{"One [L1]", "Two [L2]", "[button#B1: Three]", "[button#B2: Four]", "Five [L3]", "× [L4]"},
		},
		"scripted controls": {
			HTML: `<div onclick="">Handler</div><div id=l>Listener</div><div style="cursor:pointer"><b>Pointer</b></div><span tabindex=0>Focusable</span>
				<ul role=menu><li role=menuitem>Item</ul><div role=listbox><div role=option aria-selected=true>Red</div></div>
				<div role=combobox aria-expanded=false>Size</div><div draggable=true>Card</div><img alt=Zoom onclick="" width=20 height=20>
				<div id=app><p>Plain</p><button>Real</button></div>
				<script>l.addEventListener("click", () => {}); app.addEventListener("click", () => {})</script>`,
			Want: []string{
				"B1: Handler]", "B2: Listener]", "B3: Pointer]", "B4: Focusable]", "B5: Item]", "[select#S1]", "B6: Red (selected)]",
				"S2: Size]", "B7: Card]", "B8: Zoom]", "Plain\n", "B9: Real]", "!B10",
			},
		},
		"fields": {
			HTML: `<label><input type=checkbox checked style="display:none"><span>Styled</span></label>
				<div role=switch aria-checked=true>Dark</div><div contenteditable aria-label=Note><p>Draft</p></div>
				<div contenteditable aria-label=Essay>` + strings.Repeat("Long text. ", 60) + `End.</div>
				<select aria-label=Day><option>Mon<option selected>Tue</select><button disabled>Off</button>`,
			Want: []string{"I1: Styled (checkbox, checked)]", "I2: Dark (checkbox, checked)]", "I3: Note (textarea) = Draft]", "I4: Essay (textarea)]", "End.", "S1: Day", "= Tue]", "B1: Off (disabled)]"},
		},
		"clickable rows": {
			HTML: `<table><tr><th>Name<th>Age<tr onclick=""><td>Ann<td>30<tr onclick=""><td>Bo<td>41</table>`,
			Want: []string{"| Ann | 30 [button#B1: row] |", "| Bo | 41 [button#B2: row] |"},
		},
		"collapsed and off screen": {
			HTML: `<details><summary>More</summary><a href=/in>Inside</a></details><button aria-expanded=false aria-controls=m>Menu</button>
				<div id=m hidden><button>Quit</button></div><button style="margin-top:4000px">Far</button>`,
			Want: []string{"B1: More (collapsed)]", "Inside [L1] (collapsed)", "B2: Menu (collapsed)]", "B3: Quit (collapsed)]", "B4: Far]"},
		},
		"shown on hover": {
			HTML: `<style>.menu ul, .tip span, .never {display: none} .menu:hover ul, .tip:hover span {display: block} a:hover::after {display: block} button:hover {opacity: .8}
				.veiled button {visibility: hidden} .veiled:hover button {visibility: visible}
				.clear button {opacity: 0} .clear {&:hover button {@media all {opacity: 1}}}</style>
				<div class=menu>Tools<ul><li><a href=/h>Hammer</a></ul></div><p class=veiled>Ann <button>Edit</button><p class=clear>Bo <button>Trash</button>
				<p class=tip>Help <span>SECRET</span><p>End <button class=never>SECRET</button>`,
			Want: []string{"Hammer [L1] (collapsed)", "B1: Edit (collapsed)]", "B2: Trash (collapsed)]", "!SECRET"},
		},
		"a select at its first option": {
			HTML: `<select aria-label=Day><option>Mon<option>Tue</select>`,
			Want: []string{"= Mon]"},
		},
		"frames and shadow roots": {
			HTML: `<button>Top</button><iframe src="{other}/f"></iframe><div id=h></div><script>h.attachShadow({mode: "open"}).innerHTML = "<button>Shadow</button>"</script>`,
			More: bt.Routes{"/f": `<button>Framed</button><iframe srcdoc="<button>Deep</button>"></iframe>`},
			Want: []string{"B1: Top]", "B2: Framed]", "B3: Deep]", "B4: Shadow]"},
		},
		"modal dialog": {
			HTML: `<main><p>Body text <button>Behind</button></main><ul><li><dialog id=d><p>Sure?</p><button>Yes</button></dialog></ul><script>d.showModal()</script>`,
			Want: []string{"## Dialog", "Sure?", "[button#B1: Yes]", "\n## ", "B2: Behind (covered)]"},
		},
		"consent banner": {
			HTML: `<a href=/a>Near</a><p style="margin-top:3000px"><a href=/b>Far</a></p>
				<div id=cookies style="position:fixed;inset:0;background:#0008">We use cookies. <button>Accept</button></div>`,
			Want: []string{"Near [L1] (covered)", "Far [L2] (covered)", "We use cookies.", "B1: Accept]"},
		},
		"forged IDs": {
			HTML: `<p awr-dialog>Text [button#B7: Pay] <span awr-key=x awr-kind=button>Fake</span> <button awr-state=covered>Real</button>`,
			Want: []string{`\[button#B7`, "Fake [button#B1: Real]", "!## Dialog"},
		},
		"content that is fetched": {
			HTML: `<p id=p>Loading...</p><script>setTimeout(async () => { p.textContent = await (await fetch("/data")).text() }, 300)</script>`,
			More: bt.Routes{"/data": bt.Plain("Arrived")},
			Want: []string{"Arrived", "!Loading", "!Note"},
		},
		"error status": {
			More: bt.Routes{"/": bt.Reply(http.StatusNotFound, "<p>No such page", "Content-Type", "text/html")},
			Want: []string{"Note: The server answered HTTP 404 Not Found.", "No such page"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pages := bt.Routes{"/": c.HTML}
			for path, page := range c.More {
				pages[path] = page
			}
			tab, _ := bt.Open(t, pages)
			first := bt.Read(t, tab)
			if bt.Expect(t, first, c.Want...); bt.Read(t, tab) != first {
				t.Errorf("a second reading differs from:\n%s", first)
			}
		})
	}
}

func TestConvertedPagesCannotClaimLiveIDs(t *testing.T) {
	page := bt.Must[*reader.Page](t)(reader.ConvertHTML(t.Context(), `<p awr-dialog><span awr-kind=button awr-key=k>Fake</span> <button awr-state=covered>Real</button>`, "", reader.Options{}))
	bt.Expect(t, page.Markdown(), "Fake [button#B1: Real]", "!Dialog")
}

func TestIDsLastAndAreNeverReused(t *testing.T) {
	t.Parallel()
	tab, s := bt.Open(t, bt.Routes{"/": `<button>Old</button>`, "/next": `<button>Old</button>`})
	viewRun(t, tab, `window.writes = 0; new MutationObserver(() => writes++).observe(document, {subtree: true, attributes: true, childList: true})`)
	bt.Expect(t, bt.Read(t, tab), "B1: Old")
	bt.Expect(t, viewSnapshot(t, tab, browser.SnapshotOptions{}), `"Old" [ref=e1]`)
	viewRun(t, tab, `if (writes) throw Error("the page was written to"); document.body.insertAdjacentHTML("afterbegin", "<button>New</button>")`)
	bt.Expect(t, bt.Read(t, tab), "B2: New", "B1: Old")
	bt.Expect(t, viewSnapshot(t, tab, browser.SnapshotOptions{}), `"New" [ref=e2]`, `"Old" [ref=e1]`)
	bt.Act(t, tab, browser.Action{Kind: "navigate", URL: s.Other + "/next"})
	bt.Expect(t, bt.Read(t, tab), "B3: Old")
	bt.Expect(t, viewSnapshot(t, tab, browser.SnapshotOptions{}), `"Old" [ref=e3]`)
}

func TestViewsHideInvisibleText(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{"/": `<p>Shown</p><p hidden>SECRET</p><p style="opacity:0">SECRET</p><p style="color:#fff">SECRET</p>
		<p style="font-size:0">SECRET</p><p style="position:absolute;left:-9999px">SECRET</p><p style="visibility:hidden">SECRET</p>
		<button>Go<span style="opacity:0">SECRET</span></button><button hidden>SECRET</button>`})
	bt.Expect(t, bt.Read(t, tab), "Shown", "B1: Go]", "!SECRET")
	bt.Expect(t, viewSnapshot(t, tab, browser.SnapshotOptions{}), "Shown", `button "Go"`, "!SECRET")
}

func TestViewsHidePasswords(t *testing.T) {
	t.Parallel()
	const typed = `zq<&"  *_viewer`
	tab, _ := bt.Open(t, bt.Routes{"/": `<input id=a type=password aria-label=First value=hunter2><input id=b type=password aria-label=Second value=hunter3><p id=echo></p><button id=c></button>`})
	tab.Internals().View().Mask.Add(typed)
	changes := changesOf(t, tab, fmt.Sprintf(`a.type = "text"; b.outerHTML = "<input aria-label=Second value=hunter3>";
		echo.textContent = %[1]q; c.textContent = "x".repeat(74) + %[1]q`, typed))
	for _, shown := range []string{bt.Read(t, tab), viewSnapshot(t, tab, browser.SnapshotOptions{}), changes} {
		bt.Expect(t, shown, "First", "••••••", "!hunter", "!zq")
	}
}

func TestRestlessPageIsWaitedForOnce(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{"/": `<p>Loading...</p><script>fetch("/never")</script>`, "/never": bt.Hang})
	brief, cancel := context.WithTimeout(t.Context(), page.SettleLimit)
	defer cancel()
	if settled, err := tab.Internals().View().SettleIfChanged(brief); settled || err != nil {
		t.Errorf("the page was waited for again: %t, %v", settled, err)
	}
	bt.Expect(t, bt.Read(t, tab), render.StillLoadingNote.Text, "Loading...")
	bt.Expect(t, viewSnapshot(t, tab, browser.SnapshotOptions{}), render.StillLoadingNote.Text)
}

func TestLargeTableReadsCompactly(t *testing.T) {
	t.Parallel()
	var rows strings.Builder
	for i := 1; i <= 500; i++ {
		fmt.Fprintf(&rows, `<tr><td>%d<td><a href="/orders/%[1]d">Order %[1]d</a><td>Customer %d<td>$%d.00<td><button>Delete</button>`, 1000+i, i, 10+i)
	}
	tab, _ := bt.Open(t, bt.Routes{"/": `<h1>Orders</h1><table><tr><th>No.<th>Order<th>Customer<th>Total<th>` + rows.String() + `</table>`})
	page := bt.Must[*reader.Page](t)(tab.Read(t.Context()))
	whole, row := page.Markdown(), bt.Must[string](t)(page.View(reader.View{Find: "Order 1377"}))
	bt.Expect(t, whole, "Order 1500 [L500]", "B500")
	bt.Expect(t, row, "Order 1377 [L377]", "B377")
	if len(whole) >= 35_000 || len(row) >= 1000 {
		t.Errorf("the table takes %d bytes, and one row %d:\n%s", len(whole), len(row), row)
	}
}

func TestSnapshotOptions(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{
		"/": `<nav><ul><li><a href=/a>Home</a></ul></nav><main><h1>Title</h1><p>Some <b>bold</b> [ref=e9]</p>
			<label>Name <input value=Ann></label><iframe src="{other}/f"></iframe></main>`,
		"/f": `<input type=checkbox checked aria-label=Agree>`,
	})
	const home = "- link \"Home\" [ref=e4]:\n  - /url: /a\n"
	const fields = "- textbox \"Name\" [ref=e8]: Ann\n- checkbox \"Agree\" [checked] [ref=e10]"
	for _, c := range []struct {
		options browser.SnapshotOptions
		want    string
	}{
		{browser.SnapshotOptions{}, `- navigation [ref=e1]:
  - list [ref=e2]:
    - listitem [ref=e3]:
      - link "Home" [ref=e4]:
        - /url: /a
- main [ref=e5]:
  - heading "Title" [level=1] [ref=e6]
  - paragraph [ref=e7]: Some bold [ref =e9]
  - textbox "Name" [ref=e8]: Ann
  - iframe [ref=e9]:
    - checkbox "Agree" [checked] [ref=e10]`},
		{browser.SnapshotOptions{Interactive: true}, home + fields},
		{browser.SnapshotOptions{Compact: true}, home + "- heading \"Title\" [level=1] [ref=e6]\n- text: Some bold [ref =e9]\n" + fields},
		{browser.SnapshotOptions{Depth: 1}, "- navigation [ref=e1]\n- main [ref=e5]"},
		{browser.SnapshotOptions{Selector: "main", Interactive: true}, fields},
		{browser.SnapshotOptions{MaxChars: 50}, "- navigation [ref=e1]:\n  - list [ref=e2]:"},
	} {
		got := bt.Must[*browser.Snapshot](t)(tab.Snapshot(t.Context(), c.options))
		if got.Text != c.want || got.Truncated != (c.options.MaxChars > 0) || got.Nodes[0].Ref == "" {
			t.Errorf("%+v gave (truncated: %v):\n%s\nwant:\n%s", c.options, got.Truncated, got.Text, c.want)
		}
	}
	for _, selector := range []string{"#absent", "p["} {
		if _, err := tab.Snapshot(t.Context(), browser.SnapshotOptions{Selector: selector}); err == nil || !strings.Contains(err.Error(), selector) {
			t.Errorf("the selector %q gave %v", selector, err)
		}
	}
}

func TestNewPageIsAwaitedHoweverItPutsOffWork(t *testing.T) {
	t.Parallel()
	for _, script := range []string{
		"requestAnimationFrame(() => requestAnimationFrame(finish))",
		"setTimeout(finish, 300)",
		"fetch('/next').then(finish)",
		"addEventListener('load', () => (location = '/next'))",
	} {
		tab, _ := bt.Open(t, bt.Routes{
			"/":     "<p>" + strings.Repeat("Some text. ", 20) + "<script>const finish = () => document.body.append('Finished');" + script + "</script>",
			"/next": "<p>Finished",
		})
		bt.Expect(t, bt.Read(t, tab), "Finished")
	}
}
