package render_test

import (
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/output"
	"awr/reader"
)

func redirect(to string, header ...string) http.HandlerFunc {
	return bt.Reply(http.StatusFound, "", append(header, "Location", to)...)
}

func TestFaults(t *testing.T) {
	t.Parallel()
	untrusted := httptest.NewUnstartedServer(bt.Plain("Secret"))
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	t.Cleanup(untrusted.Close)
	s := bt.Serve(t, bt.Routes{
		"/500": bt.Reply(500, ""), "/429": bt.Reply(429, "<p>Slow down", "Retry-After", "3600"), "/hang": bt.Hang, "/loop": redirect("/loop"),
		"/wall":        bt.Reply(403, "<html><title>Just a moment...</title><div class=cf-turnstile></div>"),
		"/script-loop": `<script>location = "/script-loop?" + Math.random()</script>`,
		"/meta-loop":   `<meta http-equiv=refresh content="0;url=/meta-pool">`, "/meta-pool": `<meta http-equiv=refresh content="0;url=/meta-loop">`,
		"/to-404": `<script>location = "/404"</script>`, "/to-tls": `<script>location = "` + untrusted.URL + `"</script>`, "/page": "<p>Text",
		"/drop": http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
	})
	for name, c := range map[string]struct {
		address string
		options reader.Options
		kind    output.Kind
		says    string
	}{
		"404":              {address: s.URL + "/404", kind: output.HTTPStatus, says: "404"},
		"empty 500":        {address: s.URL + "/500", kind: output.HTTPStatus, says: "500"},
		"429":              {address: s.URL + "/429", kind: output.HTTPStatus, says: "1h"},
		"wall":             {address: s.URL + "/wall", kind: output.Blocked, says: "bot wall"},
		"redirect loop":    {address: s.URL + "/loop", kind: output.Network, says: "redirect loop"},
		"script loop":      {address: s.URL + "/script-loop", kind: output.Network, says: "redirect loop"},
		"meta loop":        {address: s.URL + "/meta-loop", kind: output.Network, says: "redirect loop"},
		"script to 404":    {address: s.URL + "/to-404", kind: output.HTTPStatus, says: "404"},
		"script to TLS":    {address: s.URL + "/to-tls", kind: output.Network, says: "TLS"},
		"TLS":              {address: untrusted.URL, kind: output.Network, says: "TLS"},
		"dropped":          {address: s.URL + "/drop", kind: output.Network, says: "connection"},
		"timeout":          {s.URL + "/hang", reader.Options{Timeout: time.Second}, output.Timeout, "timed out"},
		"missing selector": {s.URL + "/page", reader.Options{Timeout: 3 * time.Second, WaitFor: "#no"}, output.Timeout, "timed out"},
		"bad selector":     {s.URL + "/page", reader.Options{WaitFor: "p[["}, output.Usage, "cannot wait"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.options.BrowserOnly = true
			if _, err := bt.Convert(t, c.address, c.options); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %v, want %s with %q", err, c.kind, c.says)
			}
		})
	}
}

func TestBusyServerIsRetried(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	s := bt.Serve(t, bt.Routes{"/": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		[]http.HandlerFunc{bt.Reply(429, "", "Retry-After", "0"), bt.Reply(503, "<p>Busy", "Retry-After", "0"), bt.Plain("<p>Arrived")}[calls.Add(1)-1](w, r)
	})})
	bt.Expect(t, bt.MarkdownOf(t, s.URL, reader.Options{BrowserOnly: true}), "Arrived")
}

func TestBrowserPassesWhereProgramsAreRefused(t *testing.T) {
	t.Parallel()
	s := bt.Serve(t, bt.Routes{"/": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("pass"); err == nil {
			bt.Plain("<p>Arrived")(w, r)
			return
		}
		bt.Reply(403, `<script>setTimeout(() => { document.cookie = "pass=1"; location.reload() }, 300)</script>`)(w, r)
	})})
	bt.Expect(t, bt.MarkdownOf(t, s.URL, reader.Options{Render: reader.RenderAuto}), "Arrived")
	bt.Expect(t, bt.MarkdownOf(t, s.URL, reader.Options{WaitFor: "p"}), "Arrived")
}

func TestHeadersStayWithTheirOrigin(t *testing.T) {
	t.Parallel()
	for _, browserOnly := range []bool{false, true} {
		third := bt.Serve(t, bt.Routes{"/landing": `<script>fetch("/leak")</script><p>Arrived`, "/leak": bt.Plain("")})
		s := bt.Serve(t, bt.Routes{
			"/": `<script src=/away></script><iframe src="` + third.URL + `/leak"></iframe><script>
				Promise.allSettled(["/own", "/away", "` + third.URL + `/leak"].map(url => fetch(url))).then(() => location = "/leave")</script>`,
			"/own": bt.Plain(""), "/away": redirect(third.URL + "/leak"), "/leave": redirect(third.URL + "/landing"),
		})
		header := http.Header{"X-Key": {"secret"}, "Authorization": {"Bearer secret"}, "Cookie": {"id=secret"}}
		bt.Expect(t, bt.MarkdownOf(t, s.URL, reader.Options{BrowserOnly: browserOnly, Header: header, UserAgent: "Ferry/1"}), "Arrived")
		own, foreign := append(s.Asked("/"), s.Asked("/own")...), append(third.Asked("/leak"), third.Asked("/landing")...)
		if len(own) != 2 || len(foreign) != 6 {
			t.Fatalf("got %d own and %d foreign requests, want 2 and 6", len(own), len(foreign))
		}
		for i, request := range append(own, foreign...) {
			for name := range header {
				if sent := strings.Contains(request.Header.Get(name), "secret"); sent != (i < len(own)) || request.UserAgent() != "Ferry/1" {
					t.Errorf("%s got %v", request.URL, request.Header)
				}
			}
		}
	}
}

func TestCookiesOfRedirectsReachThePage(t *testing.T) {
	t.Parallel()
	s := bt.Serve(t, bt.Routes{
		"/":         redirect("/app/page", "Set-Cookie", "hop=1; Path=/"),
		"/app/page": bt.Reply(200, bt.Shell+`get("/app/echo").then(show)</script>`, "Content-Type", "text/html", "Set-Cookie", "last=2; Path=/app; HttpOnly"),
		"/app/echo": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { bt.Plain("Got "+r.Header.Get("Cookie")+".")(w, r) }),
	})
	bt.Expect(t, bt.MarkdownOf(t, s.URL, reader.Options{}), "Got last=2; hop=1.")
}

func TestProxy(t *testing.T) {
	pages := bt.Routes{"/": bt.Shell + `get("/data").then(show)</script>`, "/data": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") == "" {
			bt.Reply(http.StatusProxyAuthRequired, "", "Proxy-Authenticate", `Basic realm="proxy"`)(w, r)
			return
		}
		bt.Plain("Via "+r.URL.Host)(w, r)
	})}
	proxy := strings.Replace(bt.Serve(t, pages).URL, "//", "//user:word@", 1)
	bt.Expect(t, bt.MarkdownOf(t, "http://ferries.test/", reader.Options{Proxy: proxy}), "Via ferries.test")
	t.Setenv("HTTP_PROXY", proxy)
	bt.Expect(t, bt.MarkdownOf(t, "http://ferries.test/", reader.Options{BrowserOnly: true}), "Via ferries.test")
}

func TestLocalFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, content := range map[string]string{
		"page.html": `<p id=m></p><script src=app.js></script>`, "app.js": `document.write("Local script")`, "note.html": "<p>Local note",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	page, err := reader.ConvertFile(t.Context(), filepath.Join(dir, "page.html"), reader.Options{Render: reader.RenderAlways, Renderer: bt.Renderer})
	if err != nil {
		t.Fatal(err)
	}
	bt.Expect(t, page.Markdown(), "Local script")

	note := "file://" + dir + "/note.html"
	s := bt.Serve(t, bt.Routes{"/redirect": redirect(note), "/": `<meta http-equiv=refresh content="0;url=` + note + `"><p>Web</p><iframe src="` + note + `"></iframe>
		<script src="file://` + dir + `/app.js"></script><script>location = "` + note + `"</script>`})
	bt.Expect(t, bt.MarkdownOf(t, s.URL, reader.Options{}), "Web", "!Local")
	if page, err := bt.Convert(t, s.URL+"/redirect", reader.Options{BrowserOnly: true}); err == nil {
		t.Errorf("a redirect to a file gave:\n%s", page.Markdown())
	}
}

func TestRenderModes(t *testing.T) {
	const script = `<script>document.write("<p>Scripted")</script>`
	s := bt.Serve(t, bt.Routes{"/empty": script, "/full": "<main><p>" + strings.Repeat("Boats leave hourly. ", 30) + script, "/json": bt.Reply(200, `{"a":"Datum"}`, "Content-Type", "application/json")})
	bt.Expect(t, bt.MarkdownOf(t, s.URL+"/full", reader.Options{Render: reader.RenderAuto}), "Boats", "Scripted")
	bt.Expect(t, bt.MarkdownOf(t, s.URL+"/full", reader.Options{Render: reader.RenderIfEmpty}), "Boats", "!Scripted")
	bt.Expect(t, bt.MarkdownOf(t, s.URL+"/empty", reader.Options{Render: reader.RenderIfEmpty}), "Scripted")
	bt.Expect(t, bt.MarkdownOf(t, s.URL+"/json", reader.Options{BrowserOnly: true}), "Datum")

	t.Setenv("BROWSER_EXECUTABLE_PATH", filepath.Join(t.TempDir(), "missing"))
	missing := browser.NewRenderer(browser.RendererOptions{})
	defer missing.Close()
	bt.Expect(t, bt.MarkdownOf(t, s.URL+"/full", reader.Options{Render: reader.RenderAuto, Renderer: missing}), "Note: Converted as served", "Boats")
	if _, err := bt.Convert(t, s.URL+"/full", reader.Options{Renderer: missing}); !errors.Is(err, output.NoBrowser) {
		t.Errorf("got %v, want no browser", err)
	}
}
