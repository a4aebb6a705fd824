package browser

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

	"awr/output"
	"awr/reader"
)

func redirect(to string, header ...string) http.HandlerFunc {
	return reply(http.StatusFound, "", append(header, "Location", to)...)
}

func TestFaults(t *testing.T) {
	t.Parallel()
	untrusted := httptest.NewUnstartedServer(plain("Secret"))
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	t.Cleanup(untrusted.Close)
	s := serve(t, routes{
		"/500": reply(500, ""), "/429": reply(429, "<p>Slow down", "Retry-After", "3600"), "/hang": hang, "/loop": redirect("/loop"),
		"/wall":        reply(403, "<html><title>Just a moment...</title><div class=cf-turnstile></div>"),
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
		"404":              {address: s.url + "/404", kind: output.HTTPStatus, says: "404"},
		"empty 500":        {address: s.url + "/500", kind: output.HTTPStatus, says: "500"},
		"429":              {address: s.url + "/429", kind: output.HTTPStatus, says: "1h"},
		"wall":             {address: s.url + "/wall", kind: output.Blocked, says: "bot wall"},
		"redirect loop":    {address: s.url + "/loop", kind: output.Network, says: "redirect loop"},
		"script loop":      {address: s.url + "/script-loop", kind: output.Network, says: "redirect loop"},
		"meta loop":        {address: s.url + "/meta-loop", kind: output.Network, says: "redirect loop"},
		"script to 404":    {address: s.url + "/to-404", kind: output.HTTPStatus, says: "404"},
		"script to TLS":    {address: s.url + "/to-tls", kind: output.Network, says: "TLS"},
		"TLS":              {address: untrusted.URL, kind: output.Network, says: "TLS"},
		"dropped":          {address: s.url + "/drop", kind: output.Network, says: "connection"},
		"timeout":          {s.url + "/hang", reader.Options{Timeout: time.Second}, output.Timeout, "timed out"},
		"missing selector": {s.url + "/page", reader.Options{Timeout: 3 * time.Second, WaitFor: "#no"}, output.Timeout, "timed out"},
		"bad selector":     {s.url + "/page", reader.Options{WaitFor: "p[["}, output.Usage, "cannot wait"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.options.BrowserOnly = true
			if _, err := convert(t, c.address, c.options); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %v, want %s with %q", err, c.kind, c.says)
			}
		})
	}
}

func TestBusyServerIsRetried(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	s := serve(t, routes{"/": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		[]http.HandlerFunc{reply(429, "", "Retry-After", "0"), reply(503, "<p>Busy", "Retry-After", "0"), plain("<p>Arrived")}[calls.Add(1)-1](w, r)
	})})
	expect(t, markdownOf(t, s.url, reader.Options{BrowserOnly: true}), "Arrived")
}

func TestBrowserPassesWhereProgramsAreRefused(t *testing.T) {
	t.Parallel()
	s := serve(t, routes{"/": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("pass"); err == nil {
			plain("<p>Arrived")(w, r)
			return
		}
		reply(403, `<script>setTimeout(() => { document.cookie = "pass=1"; location.reload() }, 300)</script>`)(w, r)
	})})
	expect(t, markdownOf(t, s.url, reader.Options{Render: reader.RenderAuto}), "Arrived")
	expect(t, markdownOf(t, s.url, reader.Options{WaitFor: "p"}), "Arrived")
}

func TestHeadersStayWithTheirOrigin(t *testing.T) {
	t.Parallel()
	for _, browserOnly := range []bool{false, true} {
		third := serve(t, routes{"/landing": `<script>fetch("/leak")</script><p>Arrived`, "/leak": plain("")})
		s := serve(t, routes{
			"/": `<script src=/away></script><iframe src="` + third.url + `/leak"></iframe><script>
				Promise.allSettled(["/own", "/away", "` + third.url + `/leak"].map(url => fetch(url))).then(() => location = "/leave")</script>`,
			"/own": plain(""), "/away": redirect(third.url + "/leak"), "/leave": redirect(third.url + "/landing"),
		})
		header := http.Header{"X-Key": {"secret"}, "Authorization": {"Bearer secret"}, "Cookie": {"id=secret"}}
		expect(t, markdownOf(t, s.url, reader.Options{BrowserOnly: browserOnly, Header: header, UserAgent: "Ferry/1"}), "Arrived")
		own, foreign := append(s.asked("/"), s.asked("/own")...), append(third.asked("/leak"), third.asked("/landing")...)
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
	s := serve(t, routes{
		"/":         redirect("/app/page", "Set-Cookie", "hop=1; Path=/"),
		"/app/page": reply(200, shell+`get("/app/echo").then(show)</script>`, "Content-Type", "text/html", "Set-Cookie", "last=2; Path=/app; HttpOnly"),
		"/app/echo": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { plain("Got "+r.Header.Get("Cookie")+".")(w, r) }),
	})
	expect(t, markdownOf(t, s.url, reader.Options{}), "Got last=2; hop=1.")
}

func TestProxy(t *testing.T) {
	pages := routes{"/": shell + `get("/data").then(show)</script>`, "/data": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") == "" {
			reply(http.StatusProxyAuthRequired, "", "Proxy-Authenticate", `Basic realm="proxy"`)(w, r)
			return
		}
		plain("Via "+r.URL.Host)(w, r)
	})}
	proxy := strings.Replace(serve(t, pages).url, "//", "//user:word@", 1)
	expect(t, markdownOf(t, "http://ferries.test/", reader.Options{Proxy: proxy}), "Via ferries.test")
	t.Setenv("HTTP_PROXY", proxy)
	expect(t, markdownOf(t, "http://ferries.test/", reader.Options{BrowserOnly: true}), "Via ferries.test")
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
	page, err := reader.ConvertFile(t.Context(), filepath.Join(dir, "page.html"), reader.Options{Render: reader.RenderAlways, Renderer: shared})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, page.Markdown(), "Local script")

	note := "file://" + dir + "/note.html"
	s := serve(t, routes{"/redirect": redirect(note), "/": `<meta http-equiv=refresh content="0;url=` + note + `"><p>Web</p><iframe src="` + note + `"></iframe>
		<script src="file://` + dir + `/app.js"></script><script>location = "` + note + `"</script>`})
	expect(t, markdownOf(t, s.url, reader.Options{}), "Web", "!Local")
	if page, err := convert(t, s.url+"/redirect", reader.Options{BrowserOnly: true}); err == nil {
		t.Errorf("a redirect to a file gave:\n%s", page.Markdown())
	}
}

func TestRenderModes(t *testing.T) {
	const script = `<script>document.write("<p>Scripted")</script>`
	s := serve(t, routes{"/empty": script, "/full": "<main><p>" + strings.Repeat("Boats leave hourly. ", 30) + script, "/json": reply(200, `{"a":"Datum"}`, "Content-Type", "application/json")})
	expect(t, markdownOf(t, s.url+"/full", reader.Options{Render: reader.RenderAuto}), "Boats", "Scripted")
	expect(t, markdownOf(t, s.url+"/full", reader.Options{Render: reader.RenderIfEmpty}), "Boats", "!Scripted")
	expect(t, markdownOf(t, s.url+"/empty", reader.Options{Render: reader.RenderIfEmpty}), "Scripted")
	expect(t, markdownOf(t, s.url+"/json", reader.Options{BrowserOnly: true}), "Datum")

	t.Setenv(executableVariable, filepath.Join(t.TempDir(), "missing"))
	missing := NewRenderer(RendererOptions{})
	defer missing.Close()
	expect(t, markdownOf(t, s.url+"/full", reader.Options{Render: reader.RenderAuto, Renderer: missing}), "Note: Converted as served", "Boats")
	if _, err := convert(t, s.url+"/full", reader.Options{Renderer: missing}); !errors.Is(err, output.NoBrowser) {
		t.Errorf("got %v, want no browser", err)
	}
}
