package view_test

import (
	"cmp"
	"errors"
	"testing"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/browser/internal/pw"
	"awr/browser/internal/render"
	"awr/browser/internal/view"
	"awr/output"
)

// viewFind returns the label of what a ref or a selector names and the text of its parent, or the error.
func viewFind(t *testing.T, tab *browser.Tab, ref, selector string) string {
	t.Helper()
	found, err := tab.Internals().View().Find(t.Context(), ref, selector)
	if err != nil {
		return string(output.KindOf(err)) + ": " + err.Error()
	}
	defer pw.Dispose(found)
	around := bt.Must[any](t)(found.Evaluate(`element => (element.closest("tr") ?? element.parentNode).textContent`)).(string)
	if found.Rebound {
		around += " rebound"
	}
	return found.Label + " " + around
}

func TestFindByRefAndSelector(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{
		"/":  `<button class=x>Save</button><button class=x hidden>Twin</button><a href=/a>A</a><a href=/b>B</a><input type=file hidden><iframe src="{other}/f"></iframe>`,
		"/f": `<div id=h></div><script>h.attachShadow({mode: "open"}).innerHTML = "<button id=deep>Deep</button>"</script>`,
	})
	bt.Read(t, tab)
	viewSnapshot(t, tab, browser.SnapshotOptions{})
	for _, ref := range []string{"B1", "b1", "[B1]", "button#B1", "[button#B1: Save]", " B1 "} {
		bt.Expect(t, viewFind(t, tab, ref, ""), `button "Save" [B1]`)
	}
	for _, ref := range []string{"e1", "@e1", "ref=e1", "[ref=e1]"} {
		bt.Expect(t, viewFind(t, tab, ref, ""), `button "Save" [e1]`)
	}
	bt.Expect(t, viewFind(t, tab, "B2", ""), `button "Deep" [B2]`)
	bt.Expect(t, viewFind(t, tab, "", "#deep"), `button "Deep" [B2]`)
	bt.Expect(t, viewFind(t, tab, "", ".x"), `button "Save" [B1]`)
	bt.Expect(t, viewFind(t, tab, "", "[type=file]"), "button [I")
	bt.Expect(t, viewFind(t, tab, "", "a"), string(output.Conflict), `link "A" [L1]`, `link "B" [L2]`)
	for c, kind := range map[[2]string]output.Kind{
		{"B99", ""}: output.NotFound, {"Save", ""}: output.Usage, {"", "#none"}: output.NotFound, {"", "a["}: output.Usage,
	} {
		if _, err := tab.Internals().View().Find(t.Context(), c[0], c[1]); !errors.Is(err, kind) {
			t.Errorf("%q gave %v, want %s", c, err, kind)
		}
	}
	save := bt.Must[*view.Element](t)(tab.Internals().View().Find(t.Context(), "e1", ""))
	defer pw.Dispose(save)
	bt.Expect(t, tab.Internals().View().LabelOf(t.Context(), save.Frame, save.ElementHandle), `button "Save" [B1]`)
}

func TestRefsNeverNameAnotherRecord(t *testing.T) {
	t.Parallel()
	const (
		table = `<table id=l><tr><td>1<td>Ann<td>open<td><button>Delete</button><tr><td>2<td>Bo<td>open<td><button>Delete</button></table>`
		cards = `<div id=l><div class=c><b>Ann</b> <i>1</i><button>Delete</button></div><div class=c><b>Bo</b> <i>1</i><button>Delete</button></div></div>`
		twins = `<ul id=l><li>Milk <button>Delete</button><li>Milk <button>Delete</button></ul>`
	)
	stale := string(output.StaleRef)
	for name, c := range map[string]struct {
		html, script string
		want         []string
	}{
		"redrawn":             {table, `l.innerHTML = l.innerHTML`, []string{`"Delete" [B3]`, "Ann", "rebound"}},
		"redrawn in reverse":  {cards, `l.innerHTML = l.lastChild.outerHTML + l.firstChild.outerHTML`, []string{"Ann", "rebound"}},
		"replaced":            {table, `l.innerHTML = l.innerHTML.replace("Ann", "Cy")`, []string{stale, "B1", "Ann", `[B3] in "1 Cy open"`}},
		"removed":             {table, `l.rows[0].remove()`, []string{stale, `[B2] in "2 Bo open"`}},
		"recycled":            {table, `l.rows[0].cells[1].textContent = "Bo"; l.rows[1].remove()`, []string{stale, `[B3] in "1 Bo open"`}},
		"recycled card":       {cards, `l.querySelector("b").firstChild.data = "Cy"`, []string{stale, `"Cy 1"`}},
		"recycled by a shift": {cards, `l.append(l.lastChild.cloneNode(true)); l.querySelectorAll("b").forEach((b, i) => b.textContent = ["Cy", "Ann", "Bo"][i])`, []string{"Ann", "rebound"}},
		"updated in place":    {table, `l.rows[0].cells[2].textContent = "paid"`, []string{"[B1]", "Annpaid", "!rebound"}},
		"counted up":          {cards, `l.querySelector("i").textContent = 2`, []string{"[B1]", "Ann 2", "!rebound"}},
		"one of two alike":    {twins, `l.firstChild.remove()`, []string{stale}},
		"detail pane":         {`<div id=l><h2>Ann</h2><button>Delete</button></div>`, `l.innerHTML = l.innerHTML.replace("Ann", "Bo")`, []string{stale}},
		"reloaded":            {table, `location.reload()`, []string{stale, "earlier page", "[B3]"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab, _ := bt.Open(t, bt.Routes{"/": c.html})
			bt.Read(t, tab)
			viewRun(t, tab, c.script)
			bt.Must[bool](t)(tab.Internals().View().SettleLive(t.Context()))
			bt.Expect(t, viewFind(t, tab, "B1", ""), c.want...)
		})
	}
}

func changesOf(t *testing.T, tab *browser.Tab, script string) string {
	t.Helper()
	return bt.Act(t, tab, browser.Action{Kind: "evaluate", Fn: "() => {" + script + "}"}).Changes
}

func TestDescribeChanges(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ html, script, want string }{
		"nothing":       {`<p>Text <button>Go</button>`, ``, ``},
		"only redrawn":  {`<p id=p>Text <button>Go</button>`, `p.innerHTML = p.innerHTML`, ``},
		"text":          {`<p id=p>Old</p>`, `p.innerHTML = "New <a href=/a>link</a>"`, "Appeared: \"New\"; link \"link\" [L1]\nGone: \"Old\""},
		"value":         {`<input id=i aria-label=Name>`, `i.value = "Ann"`, `Changed: textbox "Name" [I1] = "Ann"`},
		"checked":       {`<input id=i type=checkbox aria-label=Agree>`, `i.checked = true`, `Changed: checkbox "Agree" [I1] is now checked`},
		"expanded":      {`<details id=d><summary>More</summary>Body</details>`, `d.open = true`, "Changed: button \"More\" [B1] is now expanded\nAppeared: \"Body\""},
		"a row goes":    {`<ul id=l><li>Ann <button>X</button><li>Bo <button>X</button></ul>`, `l.firstChild.remove()`, `Gone: "Ann"; button "X" [B1]`},
		"order":         {`<ul id=l><li>Ann<li>Bo</ul>`, `l.append(l.firstChild)`, "The same content is now in another order."},
		"in a frame":    {`<iframe srcdoc="<p>Old"></iframe>`, `frames[0].document.body.append("New")`, `Appeared: "New"`},
		"invisible":     {`<p>Text</p><p id=p hidden>`, `p.append("Unseen")`, ``},
		"a counter":     {`<p id=p>Count 1`, `p.textContent = "Count 2"`, "Appeared: \"Count 2\"\nGone: \"Count 1\""},
		"a clock ticks": {`<p>Time <b id=b></b><script>let n = 10; setInterval(() => b.textContent = "12:00:" + n++, 100)</script>`, `return new Promise((done) => setTimeout(done, 250))`, ``},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab, _ := bt.Open(t, bt.Routes{"/": c.html})
			bt.Expect(t, bt.Read(t, tab), "!"+render.StillLoadingNote.Text)
			if got := changesOf(t, tab, c.script); got != cmp.Or(c.want, "No change was seen.") {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestChangesAreCapped(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{"/": `<body><script>fill = (word) => { for (let i = 0; i < 300; i++) document.body.innerHTML += "<p>" + word.repeat(50) + i + "<button>" + word + "</button>" }; fill("old ")</script>`})
	changes := changesOf(t, tab, `document.body.innerHTML = ""; fill("new ")`)
	if bt.Expect(t, changes, "Appeared", "[B1]", " more", "Gone"); len(changes) > 1300 {
		t.Errorf("%d bytes: %s", len(changes), changes)
	}
	bt.Expect(t, viewFind(t, tab, "B1", ""), `button "new" [B1]`)
}
