package browser

import (
	"net/http"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"awr/internal/base/web"
	"awr/reader"
)

// shell is a page whose scripts write with show.
const shell = `<main id=m>Loading</main><script>const show = text => m.textContent = text, get = async url => (await fetch(url)).text();`

func slowly(delay time.Duration, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_ = web.Sleep(r.Context(), delay)
		plain(body)(w, r)
	}
}

func TestLateContent(t *testing.T) {
	arrived := []string{"!Note", "Arrived"}
	data := routes{
		"/first": slowly(300*time.Millisecond, "/data"), "/data": plain("Arrived"), "/slow": slowly(2500*time.Millisecond, "Arrived"),
		"/module.js": reply(http.StatusOK, `export default "Arrived"`, "Content-Type", "text/javascript"),
		"/socket": http.HandlerFunc(websocket.Handler(func(socket *websocket.Conn) {
			_ = websocket.Message.Send(socket, "Arrived")
			_, _ = socket.Read(make([]byte, 1))
		}).ServeHTTP),
	}
	cases := map[string]pageCase{}
	for name, script := range map[string]string{
		"chained fetches":        `get("/first").then(url => setTimeout(() => get(url).then(show), 300))`,
		"slow fetch":             `get("/slow").then(show)`,
		"other origin":           `get("{other}/data").then(show)`,
		"module":                 `import("/module.js").then(module => show(module.default))`,
		"long timer, empty page": `setTimeout(() => show("Arrived"), 2000)`,
		"timer with a string":    `setTimeout("show('Arrived')", 600)`,
		"websocket":              `new WebSocket("ws://" + location.host + "/socket").onmessage = event => show(event.data)`,
		"unread response":        `fetch("/data").then(() => show("Arrived"))`,
		"dialogs":                `alert("a"); confirm("b"); prompt("c"); print(); onbeforeunload = () => "stay"; show("Arrived")`,
		"popup":                  `open("/data"); show("Arrived")`,
		"animation":              `show("Arrived"); (function draw(at) { m.style.marginLeft = at % 50 + "px"; requestAnimationFrame(draw) })(0)`,
		"replaced globals":       `show("Arrived"); function Node() {} function Map() {} var Set = 1, Element = {}, getComputedStyle = null`,
	} {
		cases[name] = pageCase{html: shell + script + "</script>", more: data, want: arrived}
	}
	cases["wait for"] = pageCase{
		html:    shell + `setTimeout(() => m.innerHTML = "<p class=done>Arrived", 3500)</script>`,
		options: reader.Options{WaitFor: "main .done"}, want: arrived,
	}
	runPages(t, cases)
}

func TestPagesThatNeverSettle(t *testing.T) {
	data := routes{"/data": plain("Arrived"), "/hang": hang}
	noted := []string{"still loading", "Arrived"}
	brief := reader.Options{Render: reader.RenderAuto, Timeout: 6 * time.Second}
	runPages(t, map[string]pageCase{
		"polling":         {html: shell + `setInterval(() => get("/data").then(show), 100)</script>`, more: data, want: []string{"Arrived"}},
		"hanging request": {html: shell + `get("/hang"); show("Arrived")</script>`, more: data, want: noted},
		"hanging script":  {html: `<script src=/hang></script><p>Arrived`, more: data, options: brief, want: noted},
		"busy loop":       {html: shell + `show("Arrived"); setInterval(() => { for (;;); }, 10)</script>`, want: []string{"script hung", "Arrived"}},
	})
}

func TestRedirects(t *testing.T) {
	target := routes{"/hop": `<script>location.replace("{other}/end")</script>`, "/end": shell + `setTimeout(() => show("Arrived"), 100)</script>`}
	cases := map[string]pageCase{
		"refresh to itself": {html: `<meta http-equiv=refresh content=30><p>Arrived`, want: []string{"!Note", "Arrived"}},
		"to a download": {
			html: `<p>Arrived</p><script>location = "/file"</script>`, want: []string{"!Note", "Arrived"},
			more: routes{"/file": reply(http.StatusOK, "PK", "Content-Type", "application/zip")},
		},
		"to JSON": {
			html: `<script>location = "/data"</script>`, want: []string{"!Note", "Arrived"},
			more: routes{"/data": reply(http.StatusOK, `["Arrived"]`, "Content-Type", "application/json")},
		},
	}
	for name, html := range map[string]string{
		"at once":     `<script>location = "/hop"</script>`,
		"by timer":    `<script>onbeforeunload = () => "stay"; setTimeout(() => location = "/hop", 1500)</script>`,
		"by form":     `<form id=f method=post action=/hop></form><script>onload = () => f.submit()</script>`,
		"by meta tag": `<meta http-equiv=Refresh content="1; URL='/hop'">`,
	} {
		cases[name] = pageCase{html: html + "Leaving", more: target, want: []string{"Host: localhost", "!Note", "!Leaving", "Arrived"}}
	}
	runPages(t, cases)
}
