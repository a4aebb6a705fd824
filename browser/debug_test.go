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
	. "awr/browser/internal/browsertest"
	"awr/output"
)

func asJSON(t *testing.T, value any) string { return string(Must[[]byte](t)(json.Marshal(value))) }

func TestErrorsHaveTheirPlacesAndPages(t *testing.T) {
	t.Parallel()
	tab, site := Open(t, Routes{
		"/": "<script src=/gone.js></script><script type=module src=/app.js></script><link rel=stylesheet href=/gone.css><script src=/ok.js></script>\n" +
			"<script>setTimeout(() => { throw new RangeError('late') })\nthrow 'plain'</script>",
		"/app.js": "<p>The app's page", "/ok.js": Reply(http.StatusOK, "", "Content-Type", "text/javascript"), "/next": "<p>Next",
	})
	logs := tab.Logs()
	failed := asJSON(t, logs.FailedLoads)
	for _, want := range []string{`gone.js","resourceType":"script","status":404`, `gone.css","resourceType":"stylesheet","failureText":"the browser dropped it`, "an HTML page", "!ok.js", "!earlier"} {
		Expect(t, failed, want)
	}
	if len(logs.FailedLoads) != 3 {
		t.Errorf("want each once: %s", failed)
	}
	Expect(t, asJSON(t, logs.Errors), `"text":"plain"`, site.URL+"/:3:1", `"text":"late"`, `"name":"RangeError"`, site.URL+"/:2:", "!anonymous")
	Act(t, tab, browser.Action{Kind: "navigate", URL: site.URL + "/next"})
	if logs = tab.Logs(); !logs.Errors[1].Earlier || !logs.FailedLoads[0].Earlier || logs.Requests[len(logs.Requests)-1].Earlier {
		t.Errorf("the pages are mixed up: %s", asJSON(t, logs))
	}
}

func TestExchangeShowsNoSecret(t *testing.T) {
	site := Serve(t, Routes{
		"/": `<input id=pw type=password><button onclick="send()">Go</button><script>document.cookie = 'sid=cookie-value'
			const send = () => fetch('/echo?api_key=query-value', {method: 'POST', headers: {Authorization: 'Bearer bearer-value', 'X-Note': pw.value},
				body: JSON.stringify({user: 'ada', a: pw.value, b: btoa(pw.value), pin: 4711})}).then(r => r.text()).then(() => fetch('/image')).then(r => r.arrayBuffer())
			new EventSource('/stream')</script>`,
		"/echo": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Set-Cookie", "next=fresh-value; HttpOnly")
			sent, _ := io.ReadAll(r.Body)
			fmt.Fprintf(w, `{"accessToken": "token-value", "seen": %q, "sent": %q}`, fmt.Sprint(r.URL, r.Header), sent)
		}),
		"/image": Plain("\x89PNG\x00"),
		"/stream": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}),
	})
	t.Setenv("AWR_SECRET_PW", "typed-value")
	t.Setenv("AWR_SECRET_PW_ORIGIN", site.URL)
	tab := OpenIn(t, Own(t, browser.Options{}), site.URL)
	Run(t, tab, OK(SecretInto("#pw")), OK(Click("button")))
	show := func(path string, maxChars int) string {
		for _, r := range tab.Logs().Requests {
			if strings.HasPrefix(r.URL, site.URL+path) {
				return asJSON(t, Must[*browser.Exchange](t)(tab.Exchange(t.Context(), r.Number, maxChars)))
			}
		}
		return "no request for " + path
	}
	Expect(t, show("/echo", 0), `"status":200`, "Bearer ••••••", "sid=••••••", `\"user\":\"ada\"`, "next=••••••; HttpOnly", "accessToken", "!-value", "!dHlwZWQt", `!:4711`)
	Expect(t, show("/echo", 10), `"truncated":true`, "Cut to 10 of")
	Expect(t, show("/image", 0), "not UTF-8 text")
	Expect(t, show("/stream", 0), "has not ended")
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
	tab, site := Open(t, Routes{"/": `<meta name=viewport content="width=device-width"><script>resizes = 0; onresize = () => resizes++</script>`})
	own := string(Act(t, tab, browser.Action{Kind: "evaluate", Fn: look}).Value)
	for _, bad := range []browser.Emulation{{Device: "iPhone 99"}, {ColorScheme: "blue"}, {Locale: "not a tag"}, {Timezone: "../Paris"}} {
		if _, err := tab.Emulate(t.Context(), bad); !errors.Is(err, output.Usage) {
			t.Errorf("%+v gave %v", bad, err)
		}
	}
	now := Must[browser.Emulation](t)(tab.Emulate(t.Context(), browser.Emulation{Device: "iphone15", ColorScheme: "Dark", Locale: "de_de", Timezone: "Asia/Tokyo"}))
	Expect(t, now.String(), "iPhone 15", "dark", "de-DE", "Asia/Tokyo")
	Run(t, tab, OK(browser.Action{Kind: "navigate", URL: site.Other}), Holds(look, phone), Holds("resizes = 0", "0"), OK(Click("html")), Holds("resizes", "0"))
	sent := site.Asked("/")[1]
	Expect(t, sent.Header.Get("Accept-Language")+sent.UserAgent(), "de-DE,de", "iPhone")
	Must[[]byte](t)(tab.Screenshot(t.Context(), browser.ScreenshotOptions{FullPage: true}))
	Run(t, tab, Holds(look, phone), OK(browser.Action{Kind: "resize", Width: 500, Height: 600}), Holds("innerWidth + ' ' + devicePixelRatio", `"500 3"`))
	Must[browser.Emulation](t)(tab.Emulate(t.Context(), browser.Emulation{Device: "none", ColorScheme: "none", Locale: "none", Timezone: "none"}))
	Run(t, tab, Holds(look, own))
}

func TestAddedHeadersStayWithTheirOrigin(t *testing.T) {
	t.Parallel()
	routes := Routes{"/": `<img src={other}/third><img src=/away>`}
	site := Serve(t, routes)
	routes["/away"] = Reply(http.StatusFound, "", "Location", site.Other+"/landed")
	tab := Must[*browser.Tab](t)(Shared().NewTab(t.Context()))
	defer tab.Close()
	for _, name := range []string{"Origin", "referer", "Sec-Fetch-Site", "Host"} {
		if _, err := tab.SetHeaders(t.Context(), "", map[string]string{name: "x"}); !errors.Is(err, output.Forbidden) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	Must[string](t)(tab.SetHeaders(t.Context(), "", map[string]string{"x-tenant": "north"}))
	Must[string](t)(tab.SetCredentials(t.Context(), site.URL, "ada", "pw"))
	Act(t, tab, browser.Action{Kind: "navigate", URL: site.URL})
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
	Must[string](t)(tab.SetHeaders(t.Context(), "", nil))
	Must[string](t)(tab.SetCredentials(t.Context(), "", "", ""))
	if Act(t, tab, browser.Action{Kind: "reload"}); latest("/") != "" {
		t.Errorf("%q is still sent", latest("/"))
	}
}

func TestDoAllChecksFirstAndStopsAtAFailure(t *testing.T) {
	t.Parallel()
	tab, _ := Open(t, Routes{"/": `<script>clicks = 0</script><button onclick="clicks++">Add</button>`})
	for done, list := range [][]browser.Action{
		{Click("button"), {Kind: "click"}},
		{Click("button"), {Kind: "click", Ref: "B99"}, Click("button")},
	} {
		results, err := tab.DoAll(t.Context(), list...)
		if failed, ok := errors.AsType[*browser.StepError](err); !ok || failed.Index != 1 || len(results) != done {
			t.Errorf("got %d results and %v", len(results), err)
		}
		Run(t, tab, Holds("clicks", fmt.Sprint(done)))
	}
}
