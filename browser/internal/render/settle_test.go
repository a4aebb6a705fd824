package render_test

import (
	"net/http"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	bt "awr/browser/internal/browsertest"
	"awr/internal/base/web"
	"awr/reader"
)

func slowly(delay time.Duration, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_ = web.Sleep(r.Context(), delay)
		bt.Plain(body)(w, r)
	}
}

func TestLateContent(t *testing.T) {
	arrived := []string{"!Note", "Arrived"}
	data := bt.Routes{
		"/first": slowly(300*time.Millisecond, "/data"), "/data": bt.Plain("Arrived"), "/slow": slowly(2500*time.Millisecond, "Arrived"),
		"/module.js": bt.Reply(http.StatusOK, `export default "Arrived"`, "Content-Type", "text/javascript"),
		"/socket": http.HandlerFunc(websocket.Handler(func(socket *websocket.Conn) {
			_ = websocket.Message.Send(socket, "Arrived")
			_, _ = socket.Read(make([]byte, 1))
		}).ServeHTTP),
	}
	cases := map[string]bt.PageCase{}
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
		cases[name] = bt.PageCase{HTML: bt.Shell + script + "</script>", More: data, Want: arrived}
	}
	cases["wait for"] = bt.PageCase{
		HTML:    bt.Shell + `setTimeout(() => m.innerHTML = "<p class=done>Arrived", 3500)</script>`,
		Options: reader.Options{WaitFor: "main .done"}, Want: arrived,
	}
	bt.RunPages(t, cases)
}

func TestPagesThatNeverSettle(t *testing.T) {
	data := bt.Routes{"/data": bt.Plain("Arrived"), "/hang": bt.Hang}
	noted := []string{"still loading", "Arrived"}
	brief := reader.Options{Render: reader.RenderAuto, Timeout: 6 * time.Second}
	bt.RunPages(t, map[string]bt.PageCase{
		"polling":         {HTML: bt.Shell + `setInterval(() => get("/data").then(show), 100)</script>`, More: data, Want: []string{"Arrived"}},
		"hanging request": {HTML: bt.Shell + `get("/hang"); show("Arrived")</script>`, More: data, Want: noted},
		"hanging script":  {HTML: `<script src=/hang></script><p>Arrived`, More: data, Options: brief, Want: noted},
		"busy loop":       {HTML: bt.Shell + `show("Arrived"); setInterval(() => { for (;;); }, 10)</script>`, Want: []string{"script hung", "Arrived"}},
	})
}

func TestRedirects(t *testing.T) {
	target := bt.Routes{"/hop": `<script>location.replace("{other}/end")</script>`, "/end": bt.Shell + `setTimeout(() => show("Arrived"), 100)</script>`}
	cases := map[string]bt.PageCase{
		"refresh to itself": {HTML: `<meta http-equiv=refresh content=30><p>Arrived`, Want: []string{"!Note", "Arrived"}},
		"to a download": {
			HTML: `<p>Arrived</p><script>location = "/file"</script>`, Want: []string{"!Note", "Arrived"},
			More: bt.Routes{"/file": bt.Reply(http.StatusOK, "PK", "Content-Type", "application/zip")},
		},
		"to JSON": {
			HTML: `<script>location = "/data"</script>`, Want: []string{"!Note", "Arrived"},
			More: bt.Routes{"/data": bt.Reply(http.StatusOK, `["Arrived"]`, "Content-Type", "application/json")},
		},
	}
	for name, html := range map[string]string{
		"at once":     `<script>location = "/hop"</script>`,
		"by timer":    `<script>onbeforeunload = () => "stay"; setTimeout(() => location = "/hop", 1500)</script>`,
		"by form":     `<form id=f method=post action=/hop></form><script>onload = () => f.submit()</script>`,
		"by meta tag": `<meta http-equiv=Refresh content="1; URL='/hop'">`,
	} {
		cases[name] = bt.PageCase{HTML: html + "Leaving", More: target, Want: []string{"Host: localhost", "!Note", "!Leaving", "Arrived"}}
	}
	bt.RunPages(t, cases)
}
