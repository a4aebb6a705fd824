// Package netguard decides where the pages of a live browser may connect.
package netguard

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/guard"
	"awr/internal/base/weburl"
)

const (
	// voucherPatience is how much later than the proxy Playwright may hear of a request.
	voucherPatience = 2 * time.Second
	// voucherLife ends a voucher whose request is never reported as answered.
	voucherLife = time.Minute
	// afterlife is how long a page that was left may still send requests.
	afterlife = 2 * time.Second
)

// Guard is the rule of the proxy that all of a browser's requests pass. Behind a proxy,
// Chromium no longer keeps public pages away from private addresses, so this does. The proxy
// cannot tell which tab is asking: a private address needs proof that a trusted page is.
type Guard struct {
	// context is nil until the browser has started.
	context  atomic.Pointer[playwright.BrowserContext]
	farthest func() guard.Zone

	mu sync.Mutex
	// confined are the rules of the tabs that agents work in.
	confined map[playwright.Page]guard.Rule
	// vouchers are the requests and sockets that trusted pages have begun.
	vouchers map[any]voucher
	// crossings are the navigations to or from a public page that are under way.
	crossings map[playwright.Request]bool
}

// voucher admits a plain request for url, or else one tunnel to hostPort.
type voucher struct {
	url, hostPort string
	issued        time.Time
}

// New returns the guard of a browser that is about to start. farthest is the last zone that any page
// may reach without a task's leave.
func New(farthest func() guard.Zone) *Guard {
	return &Guard{farthest: farthest, confined: map[playwright.Page]guard.Rule{}, vouchers: map[any]voucher{}, crossings: map[playwright.Request]bool{}}
}

// isConfined reports whether an agent works in a page, or in the one that opened it.
func (g *Guard) isConfined(raw playwright.Page) (isConfined bool) {
	for ; raw != nil && !isConfined; raw = page.OpenerOf(raw) {
		g.change(func() { isConfined = g.confined[raw] != nil })
	}
	return isConfined
}

// Admits is a [guard.Rule].
func (g *Guard) Admits(ctx context.Context, r guard.Request) bool {
	switch {
	case r.Zone == guard.Public:
		return true
	case r.Zone == guard.Own:
		return isFromSidePanel(r)
	case g.context.Load() == nil:
		return false
	case slices.ContainsFunc(g.confinedRules(), func(rule guard.Rule) bool { return rule(ctx, r) }):
		return true
	case r.Zone > g.farthest():
		return false
	}
	if g.trustsAll() || g.trustsOrigin(cmp.Or(r.Header.Get("Origin"), r.Header.Get("Referer"))) {
		return true
	}
	isPlainSocket := r.URL == "" && r.Header != nil // Its Origin has said all.
	return !isPlainSocket && pw.Poll(ctx, voucherPatience, func() bool { return g.redeem(r) })
}

// isFromSidePanel knows the requests of the chat's extension, and of the chat within it, by
// headers that no page can set. A tab's own navigation is for a document.
func isFromSidePanel(r guard.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	isOpening := site == "none" && r.URL == "http://"+r.HostPort+"/chat"
	return (isOpening || site == "same-origin") && r.Header.Get("Sec-Fetch-Dest") != "document"
}

func (g *Guard) confinedRules() []guard.Rule {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Values(g.confined))
}

// isPublic reports whether an address is that of a page which must be kept from private ones.
func (g *Guard) isPublic(address string) bool {
	return weburl.IsWeb(address) && !guard.IsLocal(address) && g.farthest() < guard.Restricted
}

func (g *Guard) showsPublic(raw playwright.Page) bool {
	return slices.ContainsFunc(raw.Frames(), func(frame playwright.Frame) bool { return g.isPublic(page.ReachOf(frame)) })
}

// trustsAll reports whether nothing runs in the browser that needs keeping in.
func (g *Guard) trustsAll() bool {
	g.mu.Lock()
	isBusy := len(g.confined)+len(g.crossings) > 0
	g.mu.Unlock()
	all := *g.context.Load()
	return !isBusy && !slices.ContainsFunc(all.Pages(), g.showsPublic) &&
		!slices.ContainsFunc(all.ServiceWorkers(), func(worker playwright.Worker) bool { return g.isPublic(worker.URL()) })
}

// trustsOrigin reports whether an address is of a private page that only free tabs show.
func (g *Guard) trustsOrigin(address string) (isShown bool) {
	origin := page.OriginOf(address)
	if origin == "" || g.isPublic(origin) {
		return false
	}
	for _, raw := range (*g.context.Load()).Pages() {
		if page.ShowsOrigin(raw, origin) {
			if isShown = !g.isConfined(raw); !isShown {
				return false
			}
		}
	}
	return isShown
}

// vouchesFor reports whether a request is a trusted page's. A free tab may go anywhere, as
// Chromium would let it.
func (g *Guard) vouchesFor(request playwright.Request) bool {
	frame := request.Frame()
	switch {
	case frame == nil && request.IsNavigationRequest(): // The first of a new tab, whose opener is not known yet.
		return len(g.confinedRules()) == 0
	case frame == nil:
		from, ok := request.(interface{ ServiceWorker() playwright.Worker })
		return ok && from.ServiceWorker() != nil && g.trustsOrigin(from.ServiceWorker().URL())
	case g.isConfined(frame.Page()):
		return false
	case request.IsNavigationRequest():
		return frame.ParentFrame() == nil || !g.isPublic(page.ReachOf(frame.ParentFrame())) && !g.isPublic(page.ReachOf(frame))
	}
	return !g.isPublic(page.ReachOf(frame))
}

// Watch follows the browser's requests. Its handlers only read what Playwright already knows.
func (g *Guard) Watch(all playwright.BrowserContext) {
	all.OnRequest(func(request playwright.Request) {
		if frame := request.Frame(); request.IsNavigationRequest() && (g.isPublic(request.URL()) || frame != nil && g.showsPublic(frame.Page())) {
			g.change(func() { g.crossings[request] = true })
		}
		if g.vouchesFor(request) {
			g.issue(request, request.URL())
		}
	})
	all.OnResponse(func(response playwright.Response) { g.change(func() { delete(g.vouchers, response.Request()) }) })
	end := func(request playwright.Request) {
		g.change(func() {
			if delete(g.vouchers, request); g.crossings[request] {
				time.AfterFunc(afterlife, func() { g.change(func() { delete(g.crossings, request) }) })
			}
		})
	}
	all.OnRequestFinished(end)
	all.OnRequestFailed(end)
	g.context.Store(&all)
}

// WatchSockets vouches for the encrypted WebSockets of a private page, of which Playwright hears
// only once they are open. Nothing tells which frame opened one, so among public frames a page
// is trusted with its own host alone.
func (g *Guard) WatchSockets(raw playwright.Page, session playwright.CDPSession) {
	session.On("Network.webSocketCreated", func(event map[string]any) {
		address, _ := event["url"].(string)
		isOwn := guard.HostPort(address) == guard.HostPort(raw.URL())
		if strings.HasPrefix(address, "wss:") && !g.isConfined(raw) && !g.isPublic(raw.URL()) && (isOwn || !g.showsPublic(raw)) {
			g.issue(event["requestId"], address)
		}
	})
	session.On("Network.webSocketClosed", func(event map[string]any) { g.change(func() { delete(g.vouchers, event["requestId"]) }) })
	// These events slow a tab down, so only one that may need them gets them.
	listen := sync.OnceFunc(func() { go session.Send("Network.enable", map[string]any{"maxTotalBufferSize": 0}) }) //nolint:errcheck // It fails only if the tab is gone.
	consider := func(address string) {
		if strings.HasPrefix(address, "https:") && guard.IsLocal(address) {
			listen()
		}
	}
	raw.OnResponse(func(response playwright.Response) { consider(response.URL()) })
	consider(raw.URL())
}

func (g *Guard) change(apply func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	apply()
}

func (g *Guard) issue(holder any, address string) {
	v := voucher{hostPort: guard.HostPort(address), issued: time.Now()}
	if strings.HasPrefix(address, "http:") {
		v.url, _ = weburl.SplitCredentials(weburl.WithoutFragment(address))
	}
	g.change(func() { g.vouchers[holder] = v })
}

// redeem reports whether a trusted page has begun this request. A plain one keeps its voucher,
// since a preflight has the same address.
func (g *Guard) redeem(r guard.Request) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	for holder, v := range g.vouchers {
		isStale, fits := time.Since(v.issued) > voucherLife, v.hostPort == r.HostPort && v.url == r.URL
		if isStale || fits && v.url == "" {
			delete(g.vouchers, holder)
		}
		if fits && !isStale {
			return true
		}
	}
	return false
}
