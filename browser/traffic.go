package browser

import (
	"context"
	"maps"
	"net/http"
	"sync"

	"github.com/mxschmitt/playwright-go"
)

// traffic follows the requests of a tab and of all its frames.
type traffic struct {
	mu      sync.Mutex
	pending map[playwright.Request]struct{}
	// events counts starts and ends, so that a request between two looks is noticed.
	events int
	latest document
	// viable ends, with the cause, once there is no hope of reading the page.
	viable context.Context
}

// document is what is known of the main frame's latest navigation.
type document struct {
	// navigations counts the documents that have arrived so far.
	navigations int
	status      int
	header      http.Header
	// failure is why failedURL did not load.
	failure   error
	failedURL string
}

// watchTraffic gives up on a page once it has shown more than mostDocuments.
func watchTraffic(page playwright.Page, mostDocuments int) *traffic {
	viable, giveUp := context.WithCancelCause(context.Background())
	t := &traffic{pending: map[playwright.Request]struct{}{}, viable: viable}
	page.OnCrash(func(playwright.Page) { giveUp(errCrashed) })
	page.OnClose(func(playwright.Page) { giveUp(errCrashed) })
	isDocument := func(request playwright.Request) bool {
		return request.IsNavigationRequest() && request.Frame() == page.MainFrame()
	}
	page.OnRequest(func(request playwright.Request) {
		switch request.ResourceType() {
		case "eventsource", "websocket", "ping", "media": // These may never end, or add no text.
		default:
			t.update(func() { t.pending[request] = struct{}{} })
		}
	})
	page.OnRequestFinished(t.end)
	page.OnRequestFailed(func(request playwright.Request) {
		if t.end(request); isDocument(request) {
			t.update(func() { t.latest.failure, t.latest.failedURL = request.Failure(), request.URL() })
		}
	})
	page.OnResponse(func(response playwright.Response) {
		request, status := response.Request(), response.Status()
		if !isDocument(request) || status/100 == 3 || status == http.StatusNoContent {
			return
		}
		header := http.Header{}
		for name, value := range response.Headers() {
			header.Set(name, value)
		}
		t.update(func() {
			// The requests of the document before this one may never be reported as ended.
			t.pending = map[playwright.Request]struct{}{request: {}}
			t.latest = document{navigations: t.latest.navigations + 1, status: status, header: header}
			if t.latest.navigations > mostDocuments {
				giveUp(errRedirectLoop)
			}
		})
	})
	return t
}

func (t *traffic) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.events++
	change()
}

func (t *traffic) end(request playwright.Request) {
	t.update(func() { delete(t.pending, request) })
}

func (t *traffic) sample() (events int, pending bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for request := range t.pending {
		if frame := request.Frame(); frame != nil && frame.IsDetached() {
			delete(t.pending, request)
		}
	}
	return t.events, len(t.pending) > 0
}

// pendingNow returns the requests that have not ended.
func (t *traffic) pendingNow() map[playwright.Request]struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.pending)
}

// pendingBesides reports whether a request other than the known ones has yet to end.
func (t *traffic) pendingBesides(known map[playwright.Request]struct{}) bool {
	for request := range t.pendingNow() {
		if _, ok := known[request]; !ok {
			return true
		}
	}
	return false
}

func (t *traffic) document() document {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.latest
}
