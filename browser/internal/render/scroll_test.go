package render_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	bt "awr/browser/internal/browsertest"
	"awr/reader"
)

// feed is a list that grows by ten items with each call of more, up to a limit.
func feed(limit int, style, trigger string) string {
	return fmt.Sprintf(`<main id=pane style="%s"><div id=list></div><div id=end style="height:9px"></div></main><script>
		let count = 0, busy = false;
		const add = () => { for (let i = 0; i < 10 && count < %d; i++) list.insertAdjacentHTML("beforeend", "<p style='height:120px'>Item " + ++count + ";") };
		const more = async () => { if (!busy) { busy = true; await (await fetch("/more")).text(); add(); busy = false } };
		add(); %s</script>`, style, limit, trigger)
}

func items(count int) (want []string) {
	for i := range count {
		want = append(want, fmt.Sprintf("Item %d;", i+1))
	}
	return want
}

func TestInfiniteScroll(t *testing.T) {
	const (
		onScroll = `onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 50 && more()`
		observed = `new IntersectionObserver(seen => seen.at(-1).isIntersecting && more()).observe(end)`
		debounce = `let timer; onscroll = () => { clearTimeout(timer); timer = setTimeout(() => scrollY + innerHeight > document.body.scrollHeight - 50 && more(), 250) }`
	)
	quick, whole := bt.Routes{"/more": bt.Plain("")}, append(items(30), "!Note")
	bt.RunPages(t, map[string]bt.PageCase{
		"scroll event": {HTML: feed(30, "", onScroll), More: quick, Want: whole},
		"debounced":    {HTML: feed(30, "", debounce), More: quick, Want: whole},
		"observer":     {HTML: feed(30, "", observed), More: quick, Want: whole},
		"inner pane":   {HTML: feed(30, "height:400px;overflow:auto", observed), More: quick, Want: whole},
		"slow server":  {HTML: feed(30, "", observed), More: bt.Routes{"/more": slowly(2*time.Second, "")}, Want: whole},
		"slow timer": {
			HTML:    feed(20, "", `new IntersectionObserver(seen => seen.at(-1).isIntersecting && count < 20 && setTimeout(add, 1500)).observe(end)`),
			Options: reader.Options{Scroll: reader.Scroll{Wait: 2 * time.Second}}, Want: items(20),
		},
		"endless after a redirect": {
			HTML: `<script>setTimeout(() => location = "/feed", 200)</script>`, More: bt.Routes{"/feed": feed(1e6, "", observed), "/more": bt.Plain("")},
			Options: reader.Options{Scroll: reader.Scroll{Max: 2}}, Want: []string{"limit of 2 scrolls", "Item 30;", "!Item 41;"},
		},
		"in a frame": {HTML: `<iframe src={other}/feed height=500></iframe>`, More: bt.Routes{"/feed": feed(30, "", observed), "/more": bt.Plain("")}, Want: whole},
		"endless": {
			HTML: feed(1e6, "", observed), More: quick, Options: reader.Options{Scroll: reader.Scroll{Max: 3}},
			Want: []string{"limit of 3 scrolls", "Item 40;", "!Item 51;"},
		},
		"off": {
			HTML: feed(30, "", observed), More: quick, Options: reader.Options{Scroll: reader.Scroll{Off: true}},
			Want: []string{"not scrolled", "Item 10;", "!Item 11;"},
		},
	})
}

func TestVirtualisedLists(t *testing.T) {
	t.Parallel()
	const (
		rows   = 120
		pane   = `<main id=pane style="height:400px;overflow:auto">`
		spacer = `<div id=list style="height:4800px;position:relative"></div>`
		draw   = `<script>
			const scroller = window.pane ?? document.scrollingElement;
			const shown = () => Array.from({length: 120}, (_, i) => i).slice(scroller.scrollTop / 40).slice(0, scroller.clientHeight / 40 + 2);
			const row = i => "<div style='position:absolute;height:40px;top:" + i * 40 + "px'>Item " + (i + 1) + ";</div>";
			const draw = () => { %s };
			addEventListener("scroll", %s, true); draw()</script>`
		recreate = `list.innerHTML = shown().map(row).join("")`
	)
	for name, html := range map[string]string{
		"recreated":   pane + spacer + fmt.Sprintf(draw, recreate, "draw"),
		"drawn late":  pane + spacer + fmt.Sprintf(draw, recreate, "() => setTimeout(draw, 60)"),
		"whole page":  spacer + fmt.Sprintf(draw, recreate, "draw"),
		"transformed": pane + `<div style="height:4800px"><ul id=list style="margin:0"></ul></div>` + fmt.Sprintf(draw, `list.style.transform = "translateY(" + shown()[0] * 40 + "px)"; list.innerHTML = shown().map(i => "<li style='height:40px'>Item " + (i + 1) + ";").join("")`, "draw"),
		"recycled": pane + spacer + fmt.Sprintf(draw, `if (!list.firstChild) `+recreate+`;
			for (const i of shown()) { const node = list.children[i % 12]; node.style.top = i * 40 + "px"; node.firstChild.data = "Item " + (i + 1) + ";" }`, "draw"),
		"table": pane + `<table cellspacing=0 style="overflow-anchor:none"><thead><tr><th>Name<th>Price<tbody id=list></table>` + fmt.Sprintf(draw, `const gap = n => "<tr style='height:" + n * 40 + "px'></tr>";
			list.innerHTML = gap(shown()[0]) + shown().map(i => "<tr style='height:40px'><td>Item " + (i + 1) + ";<td>$1").join("") + gap(119 - shown().at(-1))`, "draw"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			markdown := bt.MarkdownOf(t, bt.Serve(t, bt.Routes{"/": html}).URL, reader.Options{})
			bt.Expect(t, markdown, append(items(rows), "!Note")...)
			if count := strings.Count(markdown, "Item"); count != rows {
				t.Errorf("got %d rows, want %d", count, rows)
			}
		})
	}
}

func TestEveryWayOfNoticingAScroll(t *testing.T) {
	cases := map[string]bt.PageCase{}
	for name, end := range map[string]string{
		"a lazy picture":                `<img loading=lazy src=/picture onload="show('Arrived')">`,
		"a lazy frame in a shadow root": `<div id=host></div><script>host.attachShadow({mode: "open"}).innerHTML = "<iframe loading=lazy src=/frame></iframe>"</script>`,
		"a handler":                     `<script>onscrollend = () => show("Arrived")</script>`,
		"content visibility":            `<p id=last style="content-visibility: auto">End</p><script>last.addEventListener("contentvisibilityautostatechange", (e) => e.skipped || show("Arrived"))</script>`,
	} {
		cases[name] = bt.PageCase{HTML: bt.Shell + `show("Start")</script><div style="height: 20000px"></div>` + end, More: bt.Routes{"/frame": "Arrived"}, Want: []string{"Arrived"}}
	}
	bt.RunPages(t, cases)
}
