package browser_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/output"
)

func asJSON(t *testing.T, value any) string { return string(bt.Must[[]byte](t)(json.Marshal(value))) }

func TestErrorsHaveTheirPlacesAndPages(t *testing.T) {
	t.Parallel()
	tab, site := bt.Open(t, bt.Routes{
		"/": "<script src=/gone.js></script><script type=module src=/app.js></script><link rel=stylesheet href=/gone.css><script src=/ok.js></script>\n" +
			"<script>setTimeout(() => { throw new RangeError('late') })\nthrow 'plain'</script>",
		"/app.js": "<p>The app's page", "/ok.js": bt.Reply(http.StatusOK, "", "Content-Type", "text/javascript"), "/next": "<p>Next",
	})
	logs := tab.Logs()
	failed := asJSON(t, logs.FailedLoads)
	for _, want := range []string{`gone.js","resourceType":"script","status":404`, `gone.css","resourceType":"stylesheet","failureText":"the browser dropped it`, "an HTML page", "!ok.js", "!earlier"} {
		bt.Expect(t, failed, want)
	}
	if len(logs.FailedLoads) != 3 {
		t.Errorf("want each once: %s", failed)
	}
	bt.Expect(t, asJSON(t, logs.Errors), `"text":"plain"`, site.URL+"/:3:1", `"text":"late"`, `"name":"RangeError"`, site.URL+"/:2:", "!anonymous")
	bt.Act(t, tab, browser.Action{Kind: "navigate", URL: site.URL + "/next"})
	if logs = tab.Logs(); !logs.Errors[1].Earlier || !logs.FailedLoads[0].Earlier || logs.Requests[len(logs.Requests)-1].Earlier {
		t.Errorf("the pages are mixed up: %s", asJSON(t, logs))
	}
}

func TestExchangeShowsNoSecret(t *testing.T) {
	site := bt.Serve(t, bt.Routes{
		"/": `<input id=pw type=password><button onclick="send()">Go</button><script>document.cookie = 'sid=cookie-value'
			const send = () => fetch('/echo?api_key=query-value', {method: 'POST', headers: {Authorization: 'Bearer bearer-value', 'X-Note': pw.value},
				body: JSON.stringify({user: 'ada', a: pw.value, b: btoa(pw.value), pin: 4711})}).then(r => r.text()).then(() => fetch('/image')).then(r => r.arrayBuffer())
			new EventSource('/stream')</script>`,
		"/echo": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Set-Cookie", "next=fresh-value; HttpOnly")
			sent, _ := io.ReadAll(r.Body)
			fmt.Fprintf(w, `{"accessToken": "token-value", "seen": %q, "sent": %q}`, fmt.Sprint(r.URL, r.Header), sent)
		}),
		"/image": bt.Plain("\x89PNG\x00"),
		"/stream": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}),
	})
	t.Setenv("AWR_SECRET_PW", "typed-value")
	t.Setenv("AWR_SECRET_PW_ORIGIN", site.URL)
	tab := bt.OpenIn(t, bt.Own(t, browser.Options{}), site.URL)
	bt.Run(t, tab, bt.OK(bt.SecretInto("#pw")), bt.OK(bt.Click("button")))
	show := func(path string, maxChars int) string {
		for _, r := range tab.Logs().Requests {
			if strings.HasPrefix(r.URL, site.URL+path) {
				return asJSON(t, bt.Must[*browser.Exchange](t)(tab.Exchange(t.Context(), r.Number, maxChars)))
			}
		}
		return "no request for " + path
	}
	bt.Expect(t, show("/echo", 0), `"status":200`, "Bearer ••••••", "sid=••••••", `\"user\":\"ada\"`, "next=••••••; HttpOnly", "accessToken", "!-value", "!dHlwZWQt", `!:4711`)
	bt.Expect(t, show("/echo", 10), `"truncated":true`, "Cut to 10 of")
	bt.Expect(t, show("/image", 0), "not UTF-8 text")
	bt.Expect(t, show("/stream", 0), "has not ended")
	if _, err := tab.Exchange(t.Context(), 99, 0); !errors.Is(err, output.NotFound) {
		t.Errorf("an unknown number gave %v", err)
	}
	brief, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := tab.AwaitResponse(brief, "*/echo*", 0); !errors.Is(err, output.Timeout) {
		t.Errorf("a response from before the wait gave %v", err)
	}
}

func TestEmulationLastsUntilItIsEnded(t *testing.T) {
	t.Parallel()
	const look = `[innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0, /iPhone/.test(navigator.userAgent), navigator.language, (1234.5).toLocaleString(),
		new Date(0).getTimezoneOffset(), matchMedia('(prefers-color-scheme: dark)').matches].join(' ')`
	const phone = `"393 3 true true de-DE 1.234,5 -540 true"`
	tab, site := bt.Open(t, bt.Routes{"/": `<meta name=viewport content="width=device-width"><script>resizes = 0; onresize = () => resizes++</script>`})
	own := string(bt.Act(t, tab, browser.Action{Kind: "evaluate", Fn: look}).Value)
	for _, bad := range []browser.Emulation{{Device: "iPhone 99"}, {ColorScheme: "blue"}, {Locale: "not a tag"}, {Timezone: "../Paris"}} {
		if _, err := tab.Emulate(t.Context(), bad); !errors.Is(err, output.Usage) {
			t.Errorf("%+v gave %v", bad, err)
		}
	}
	now := bt.Must[browser.Emulation](t)(tab.Emulate(t.Context(), browser.Emulation{Device: "iphone15", ColorScheme: "Dark", Locale: "de_de", Timezone: "Asia/Tokyo"}))
	bt.Expect(t, now.String(), "iPhone 15", "dark", "de-DE", "Asia/Tokyo")
	bt.Run(t, tab, bt.OK(browser.Action{Kind: "navigate", URL: site.Other}), bt.Holds(look, phone), bt.Holds("resizes = 0", "0"), bt.OK(bt.Click("html")), bt.Holds("resizes", "0"))
	sent := site.Asked("/")[1]
	bt.Expect(t, sent.Header.Get("Accept-Language")+sent.UserAgent(), "de-DE,de", "iPhone")
	bt.Must[[]byte](t)(tab.Screenshot(t.Context(), browser.ScreenshotOptions{FullPage: true}))
	bt.Run(t, tab, bt.Holds(look, phone), bt.OK(browser.Action{Kind: "resize", Width: 500, Height: 600}), bt.Holds("innerWidth + ' ' + devicePixelRatio", `"500 3"`))
	bt.Must[browser.Emulation](t)(tab.Emulate(t.Context(), browser.Emulation{Device: "none", ColorScheme: "none", Locale: "none", Timezone: "none"}))
	bt.Run(t, tab, bt.Holds(look, own))
}

func TestAddedHeadersStayWithTheirOrigin(t *testing.T) {
	t.Parallel()
	routes := bt.Routes{"/": `<img src={other}/third><img src=/away>`}
	site := bt.Serve(t, routes)
	routes["/away"] = bt.Reply(http.StatusFound, "", "Location", site.Other+"/landed")
	tab := bt.Must[*browser.Tab](t)(bt.Shared().NewTab(t.Context()))
	defer tab.Close()
	for _, name := range []string{"Origin", "referer", "Sec-Fetch-Site", "Host"} {
		if _, err := tab.SetHeaders(t.Context(), "", map[string]string{name: "x"}); !errors.Is(err, output.Forbidden) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	bt.Must[string](t)(tab.SetHeaders(t.Context(), "", map[string]string{"x-tenant": "north"}))
	bt.Must[string](t)(tab.SetCredentials(t.Context(), site.URL, "ada", "pw"))
	bt.Act(t, tab, browser.Action{Kind: "navigate", URL: site.URL})
	latest := func(path string) string {
		asked := site.Asked(path)
		user, password, _ := asked[len(asked)-1].BasicAuth()
		return asked[len(asked)-1].Header.Get("X-Tenant") + user + password
	}
	for path, want := range map[string]string{"/": "northadapw", "/away": "northadapw", "/third": "", "/landed": ""} {
		if got := latest(path); got != want {
			t.Errorf("%s got %q, want %q", path, got, want)
		}
	}
	bt.Must[string](t)(tab.SetHeaders(t.Context(), "", nil))
	bt.Must[string](t)(tab.SetCredentials(t.Context(), "", "", ""))
	if bt.Act(t, tab, browser.Action{Kind: "reload"}); latest("/") != "" {
		t.Errorf("%q is still sent", latest("/"))
	}
}

func TestDoAllChecksFirstAndStopsAtAFailure(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{"/": `<script>clicks = 0</script><button onclick="clicks++">Add</button>`})
	for done, list := range [][]browser.Action{
		{bt.Click("button"), {Kind: "click"}},
		{bt.Click("button"), {Kind: "click", Ref: "B99"}, bt.Click("button")},
	} {
		results, err := tab.DoAll(t.Context(), list...)
		if failed, ok := errors.AsType[*browser.StepError](err); !ok || failed.Index != 1 || len(results) != done {
			t.Errorf("got %d results and %v", len(results), err)
		}
		bt.Run(t, tab, bt.Holds("clicks", fmt.Sprint(done)))
	}
}
