package netguard_test

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/browser/internal/netguard"
	"awr/internal/base/guard"
	"awr/output"
	"awr/reader"
)

// prober has a page try every way out to TARGET. probe() resolves when each has ended.
const prober = `<p>Prober</p><script>
	const ways = (target) => Promise.allSettled([
		fetch(target + "/fetch", {mode: "no-cors"}), fetch(target + "/hidden", {mode: "no-cors", referrerPolicy: "no-referrer"}),
		new Promise((done) => { new WebSocket(target.replace("http", "ws") + "/socket").onclose = done }),
	]);
	const code = (reply) => URL.createObjectURL(new Blob(["const run = (t) => (" + ways + ")(t);" + reply], {type: "text/javascript"}));
	const ask = (port, target) => new Promise((done) => { port.onmessage = done; port.postMessage(target) });
	onmessage = async ({data, ports}) => { await probe(data); ports[0].postMessage(0) };
	const inFrame = (frame, target) => new Promise((done) => {
		const {port1, port2} = new MessageChannel(); port1.onmessage = done; frame.postMessage(target, "*", [port2]) });
	var probe = (target) => Promise.all([ways(target), ...Array.from(frames, (frame) => inFrame(frame, target)),
		ask(new Worker(code("onmessage = async (e) => { await run(e.data); postMessage(0) }")), target),
		ask(new SharedWorker(code("onconnect = ({ports: [p]}) => { p.onmessage = async (e) => { await run(e.data); p.postMessage(0) } }")).port, target),
	]).then(() => 0);
</script>`

func probe(t *testing.T, tab *browser.Tab, target string) {
	t.Helper()
	bt.Act(t, tab, browser.Action{Kind: "evaluate", Fn: fmt.Sprintf("probe(%q)", target)})
}

// watched is a server that counts its connections.
func watched(t *testing.T, reserve bool) (address string, connections *atomic.Int32) {
	t.Helper()
	connections = &atomic.Int32{}
	server := httptest.NewUnstartedServer(bt.Reply(http.StatusOK, "<p>Inner text", "Content-Type", "text/html"))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	if reserve {
		server.Listener = guard.Reserve(server.Listener)
	}
	server.Start()
	t.Cleanup(server.Close)
	return server.URL, connections
}

// expectFree checks that a tab's page and its own worker still reach a private server.
func expectFree(t *testing.T, tab *browser.Tab) {
	t.Helper()
	backend := bt.Serve(t, nil)
	probe(t, tab, backend.URL)
	for _, path := range []string{"/fetch", "/hidden", "/socket"} {
		if asked := len(backend.Asked(path)); asked < 2 {
			t.Errorf("a free tab reached %s %d times", path, asked)
		}
	}
}

func TestAConfinedTabReachesNoOtherPrivateAddress(t *testing.T) {
	t.Parallel()
	b := bt.Own(t, browser.Options{})
	task := bt.Serve(t, bt.Routes{"/": prober + `<iframe src="{other}/frame"></iframe>`, "/frame": prober})
	free, confined := bt.OpenIn(t, b, bt.Serve(t, bt.Routes{"/": prober}).URL), bt.OpenIn(t, b, task.URL)
	release := bt.Must[func()](t)(confined.Internals().Confine(t.Context(), guard.Named(task.URL, task.Other), func(string, bool) error { return nil }))
	inner, connections := watched(t, false)
	if probe(t, confined, inner); connections.Load() > 0 {
		t.Errorf("the private server got %d connections", connections.Load())
	}
	if probe(t, confined, task.URL); len(task.Asked("/socket")) != 6 {
		t.Errorf("%d of 6 sockets reached the task's own site", len(task.Asked("/socket")))
	}
	expectFree(t, free)
	release()
	expectFree(t, confined)
}

func TestAPublicPageReachesNoPrivateAddress(t *testing.T) {
	t.Parallel()
	b := bt.Own(t, browser.Options{})
	free, public := bt.OpenIn(t, b, bt.Serve(t, bt.Routes{"/": prober}).URL), bt.Must[*browser.Tab](t)(b.NewTab(t.Context()))
	// The page is given to the browser, so its name is never looked up.
	err := public.Internals().View().Route("http://public.invalid/", func(route playwright.Route) {
		_ = route.Fulfill(playwright.RouteFulfillOptions{Body: prober, ContentType: new("text/html")})
	})
	if err != nil {
		t.Fatal(err)
	}
	bt.Act(t, public, browser.Action{Kind: "navigate", URL: "http://public.invalid/"})
	inner, connections := watched(t, false)
	if probe(t, public, inner); connections.Load() > 0 {
		t.Errorf("the private server got %d connections", connections.Load())
	}
	expectFree(t, free)
	bt.Act(t, public, browser.Action{Kind: "navigate", URL: inner})
	bt.Expect(t, bt.Read(t, public), "Inner text")
}

func TestNoPageReachesAnOwnPort(t *testing.T) {
	t.Parallel()
	own, connections := watched(t, true)
	s := bt.Serve(t, bt.Routes{"/": prober + `<a href="` + own + `">In</a>`, "/redirect": bt.Reply(http.StatusFound, "", "Location", own+"/chat")})
	tab := bt.OpenIn(t, bt.Own(t, browser.Options{AllowPrivate: true}), s.URL)
	probe(t, tab, own)
	bt.Expect(t, bt.MarkdownOf(t, bt.Serve(t, bt.Routes{"/": prober + `<script>probe("` + own + `").then(() => document.body.append("Tried"))</script>`}).URL, reader.Options{WaitFor: "text=Tried"}), "Tried")
	bt.Expect(t, bt.Act(t, tab, bt.Click("a")).Changes, "awr's own ports")
	for _, address := range []string{own + "/chat", strings.Replace(own, "127.0.0.1", "a.localhost", 1), s.URL + "/redirect"} {
		if _, err := tab.Do(t.Context(), browser.Action{Kind: "navigate", URL: address}); !errors.Is(err, output.Forbidden) {
			t.Errorf("%s: got %v, want a refusal", address, err)
		}
	}
	if connections.Load() > 0 {
		t.Errorf("the port got %d connections", connections.Load())
	}
}

func TestLinkLocalAddressesNeedLeave(t *testing.T) {
	t.Parallel()
	request := guard.Request{HostPort: "cloud.invalid:80", Zone: guard.Restricted}
	tab := bt.OpenIn(t, bt.Own(t, browser.Options{}), bt.Serve(t, bt.Routes{"/": "<p>Local"}).URL)
	for farthest, want := range map[guard.Zone]bool{guard.Private: false, guard.Restricted: true} {
		rule := netguard.New(func() guard.Zone { return farthest })
		if rule.Watch(tab.Internals().View().Context()); rule.Admits(t.Context(), request) != want {
			t.Errorf("with leave for zone %d, admitted is not %t", farthest, want)
		}
	}
}
