package browser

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

func probe(t *testing.T, tab *Tab, target string) {
	t.Helper()
	act(t, tab, Action{Kind: "evaluate", Fn: fmt.Sprintf("probe(%q)", target)})
}

// watched is a server that counts its connections.
func watched(t *testing.T, reserve bool) (address string, connections *atomic.Int32) {
	t.Helper()
	connections = &atomic.Int32{}
	server := httptest.NewUnstartedServer(reply(http.StatusOK, "<p>Inner text", "Content-Type", "text/html"))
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

func ownBrowser(t *testing.T, options Options) *Browser {
	t.Helper()
	options.Headless = true
	b := New(options)
	t.Cleanup(func() { b.Stop() })
	return b
}

func openIn(t *testing.T, b *Browser, address string) *Tab {
	t.Helper()
	tab, _, err := b.OpenTab(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	return tab
}

// expectFree checks that a tab's page and its own worker still reach a private server.
func expectFree(t *testing.T, tab *Tab) {
	t.Helper()
	backend := serve(t, nil)
	probe(t, tab, backend.url)
	for _, path := range []string{"/fetch", "/hidden", "/socket"} {
		if asked := len(backend.asked(path)); asked < 2 {
			t.Errorf("a free tab reached %s %d times", path, asked)
		}
	}
}

func TestAConfinedTabReachesNoOtherPrivateAddress(t *testing.T) {
	t.Parallel()
	b := ownBrowser(t, Options{})
	task := serve(t, routes{"/": prober + `<iframe src="{other}/frame"></iframe>`, "/frame": prober})
	free, confined := openIn(t, b, serve(t, routes{"/": prober}).url), openIn(t, b, task.url)
	release := must[func()](t)(confined.Confine(t.Context(), guard.Named(task.url, task.other), func(string, bool) error { return nil }))
	inner, connections := watched(t, false)
	if probe(t, confined, inner); connections.Load() > 0 {
		t.Errorf("the private server got %d connections", connections.Load())
	}
	if probe(t, confined, task.url); len(task.asked("/socket")) != 6 {
		t.Errorf("%d of 6 sockets reached the task's own site", len(task.asked("/socket")))
	}
	expectFree(t, free)
	release()
	expectFree(t, confined)
}

func TestAPublicPageReachesNoPrivateAddress(t *testing.T) {
	t.Parallel()
	b := ownBrowser(t, Options{})
	free, public := openIn(t, b, serve(t, routes{"/": prober}).url), must[*Tab](t)(b.NewTab(t.Context()))
	// The page is given to the browser, so its name is never looked up.
	err := public.page.Route("http://public.invalid/", func(route playwright.Route) {
		_ = route.Fulfill(playwright.RouteFulfillOptions{Body: prober, ContentType: new("text/html")})
	})
	if err != nil {
		t.Fatal(err)
	}
	act(t, public, Action{Kind: "navigate", URL: "http://public.invalid/"})
	inner, connections := watched(t, false)
	if probe(t, public, inner); connections.Load() > 0 {
		t.Errorf("the private server got %d connections", connections.Load())
	}
	expectFree(t, free)
	act(t, public, Action{Kind: "navigate", URL: inner})
	expect(t, read(t, public), "Inner text")
}

func TestNoPageReachesAnOwnPort(t *testing.T) {
	t.Parallel()
	own, connections := watched(t, true)
	s := serve(t, routes{"/": prober + `<a href="` + own + `">In</a>`, "/redirect": reply(http.StatusFound, "", "Location", own+"/chat")})
	tab := openIn(t, ownBrowser(t, Options{AllowPrivate: true}), s.url)
	probe(t, tab, own)
	expect(t, markdownOf(t, serve(t, routes{"/": prober + `<script>probe("` + own + `").then(() => document.body.append("Tried"))</script>`}).url, reader.Options{WaitFor: "text=Tried"}), "Tried")
	expect(t, act(t, tab, actClick("a")).Changes, "awr's own ports")
	for _, address := range []string{own + "/chat", strings.Replace(own, "127.0.0.1", "a.localhost", 1), s.url + "/redirect"} {
		if _, err := tab.Do(t.Context(), Action{Kind: "navigate", URL: address}); !errors.Is(err, output.Forbidden) {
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
	b := ownBrowser(t, Options{})
	openIn(t, b, serve(t, routes{"/": "<p>Local"}).url)
	rule := b.running.Load().guard.admits
	before := rule(t.Context(), request)
	if b.AllowPrivate(); before || !rule(t.Context(), request) {
		t.Errorf("admitted without leave: %t, with it: %t", before, rule(t.Context(), request))
	}
}
