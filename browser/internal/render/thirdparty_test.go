package render_test

import (
	"net/http"
	"testing"
	"time"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
)

const story = `<nav><a href=/>Home</a></nav><p>From November to March the ferries run to a shorter timetable, since fewer people cross.</p><p id=m></p>
<script>const show = text => m.textContent = text</script>`

func slowScript(source string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		slowly(2500*time.Millisecond, source)(w, r)
	}
}

// A page that waits out its limit is noted as still loading, so that note's absence shows that it did not.
func TestThirdParties(t *testing.T) {
	routes := bt.Routes{"/hang": bt.Hang, "/slow": slowly(2500*time.Millisecond, "Arrived"), "/app.js": slowScript(`m.textContent = "Arrived"`)}
	routes["/first"], routes["/widget"] = slowly(1500*time.Millisecond, ""), bt.Shell+`m.textContent = ""; get("/slow").then(show)</script>`
	left, named, awaited := []string{"!Note", "ferries"}, []string{"!still loading", "from localhost:", "had not answered", "ferries"}, []string{"!Note", "Arrived"}
	cases := map[string]bt.PageCase{}
	for name, c := range map[string]struct {
		html string
		want []string
	}{
		"a beacon":                    {story + `<script>fetch("{other}/hang", {mode: "no-cors"})</script>`, left},
		"a sealed answer":             {story + `<script>fetch("{other}/slow", {mode: "no-cors"}).then(() => show("Arrived"))</script>`, awaited},
		"a fetch that is used later":  {story + `<script type=module>const p = fetch("{other}/slow"); await fetch("/first"); show(await (await p).text())</script>`, awaited},
		"a widget's own fetch":        {story + `<iframe src="{other}/widget"></iframe>`, awaited},
		"an import":                   {story + `<script>import("{other}/app.js")</script>`, awaited},
		"a script that is waited for": {story + `<script async src="{other}/app.js" onload="0"></script>`, awaited},
		"an unread fetch":             {story + `<script>fetch("{other}/hang").catch(() => {})</script>`, left},
		"an unread XHR":               {story + `<script>x = new XMLHttpRequest(); x.open("POST", "{other}/hang"); x.send()</script>`, left},
		"a tag":                       {story + `<script async src="{other}/hang"></script>`, named},
		"an advert":                   {story + `<iframe src="{other}/hang"></iframe>`, named},
		"a fetch with then":           {story + `<script>fetch("{other}/slow").catch(() => {}).then(r => r.text()).then(show)</script>`, awaited},
		"an awaited fetch":            {story + `<script type=module>show(await (await fetch("{other}/slow")).text())</script>`, awaited},
		"a heard XHR":                 {story + `<script>x = new XMLHttpRequest(); x.open("GET", "{other}/slow"); x.addEventListener("load", () => show(x.response)); x.send()</script>`, awaited},
		"the site's own":              {story + `<script async src=/app.js></script>`, awaited},
		"a deferred script":           {story + `<script defer src="{other}/app.js"></script>`, awaited},
		"an empty app":                {`<p>We use cookies to make this site work, and to count its visitors too.<div id=root><p id=m></div><script async src="{other}/app.js"></script>`, awaited},
		"a page with a gap":           {story + `<p>Loading…</p><script async src="{other}/app.js"></script>`, awaited},
		"nothing but its nav":         {`<nav>Home, timetable, fares, lost property, contact, and all else that a menu holds</nav><p id=m><script async src="{other}/app.js"></script>`, awaited},
	} {
		cases[name] = bt.PageCase{HTML: c.html, More: routes, Want: c.want}
	}
	bt.RunPages(t, cases)
}

func TestThirdPartiesInALiveTab(t *testing.T) {
	t.Parallel()
	tab, s := bt.Open(t, bt.Routes{
		"/": "", "/hang": bt.Hang, "/app.js": slowScript(`show("Arrived")`), "/order": slowly(2500*time.Millisecond, ""),
		"/story": story + `<script async src="{other}/hang"></script><img src="{other}/hang?pixel">
			<button id=count onclick="fetch('{other}/hang?click', {method: 'POST', mode: 'no-cors'}); show('Counted')">Count</button>
			<button id=order onclick="fetch('{other}/order', {method: 'POST'})">Order</button>
			<button id=more onclick="document.body.append(Object.assign(document.createElement('script'), {src: '{other}/app.js'}))">More</button>`,
	})
	bt.Run(t, tab, bt.OK(browser.Action{Kind: "navigate", URL: s.URL + "/story"}, "!still"))
	bt.Expect(t, bt.Read(t, tab), "!still loading", "had not answered", "ferries")
	bt.Run(t, tab, bt.OK(bt.Click("#count"), "!still loading", "Counted"), bt.OK(bt.Click("#order"), "/order", "200"), bt.OK(bt.Click("#more"), "Arrived"))
}
