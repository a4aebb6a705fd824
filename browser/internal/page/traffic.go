package page

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/output"
)

const shortBody, shortBodyTime = 16 << 10, 500 * time.Millisecond

// Traffic follows the requests of a tab and of all its frames.
type Traffic struct {
	mu      sync.Mutex
	pending map[playwright.Request]struct{}
	// unanswered has when each began, until its headers have come.
	unanswered map[playwright.Request]time.Time
	// unheard are the fetches to other sites that the page does not wait for either.
	unheard map[playwright.Request]bool
	// polls are requests that are not waited for: true if a wait gave up on one, and false if it
	// carries on another. pollEnds has when the last to each address ended, since the next follows at once.
	polls    map[playwright.Request]bool
	pollEnds map[string]time.Time
	// events counts starts and ends, so that a request between two looks is noticed.
	events int
	latest Document
	// awaited is the main frame's request for a document, until it is answered.
	awaited playwright.Request
	// Viable ends, with the cause, once there is no hope of reading the page.
	Viable context.Context
}

// Document is what is known of the main frame's latest navigation.
type Document struct {
	// Number counts the documents that have arrived so far.
	Number, Status int
	Header         http.Header
	// scripts counts those that it has asked for.
	scripts int
	// Failure is why FailedURL did not load.
	Failure   error
	FailedURL string
}

// watchTraffic gives up on a page once it has shown more than mostDocuments.
func watchTraffic(raw playwright.Page, mostDocuments int) *Traffic {
	viable, giveUp := context.WithCancelCause(context.Background())
	t := &Traffic{
		pending: map[playwright.Request]struct{}{}, unanswered: map[playwright.Request]time.Time{}, unheard: map[playwright.Request]bool{},
		polls: map[playwright.Request]bool{}, pollEnds: map[string]time.Time{}, Viable: viable,
	}
	raw.OnCrash(func(playwright.Page) { giveUp(pw.ErrCrashed) })
	raw.OnClose(func(playwright.Page) { giveUp(pw.ErrCrashed) })
	isDocument := func(request playwright.Request) bool {
		return request.IsNavigationRequest() && request.Frame() == raw.MainFrame()
	}
	raw.OnRequest(func(request playwright.Request) {
		switch request.ResourceType() {
		case "eventsource", "websocket", "ping", "media": // These may never end, or add no text.
		default:
			t.update(func() {
				if t.unanswered[request] = time.Now(); request.ResourceType() == "script" {
					t.latest.scripts++
				}
				if time.Since(t.pollEnds[pollKey(request)]) < time.Second {
					t.polls[request] = false
				} else if t.pending[request] = struct{}{}; isDocument(request) {
					t.awaited = request
				}
			})
		}
	})
	raw.OnRequestFinished(t.end)
	raw.OnRequestFailed(func(request playwright.Request) {
		t.answer(request)
		if t.end(request); isDocument(request) {
			t.update(func() { t.latest.Failure, t.latest.FailedURL = request.Failure(), request.URL() })
		}
	})
	raw.OnResponse(func(response playwright.Response) {
		request, status := response.Request(), response.Status()
		if strings.HasPrefix(response.Headers()["content-type"], "text/event-stream") && request.Method() == http.MethodGet {
			t.forgetRequest(request)
		}
		// A short body comes with its headers, but is not seen to end if the page never reads it.
		if size, err := strconv.Atoi(response.Headers()["content-length"]); err == nil && size < shortBody && request.ResourceType() == "fetch" {
			time.AfterFunc(shortBodyTime, func() { t.forgetRequest(request) })
		}
		if t.answer(request); !isDocument(request) || status/100 == 3 || status == http.StatusNoContent {
			return
		}
		t.update(func() {
			// The requests of the document before this one may never be reported as ended.
			t.forgetRequests()
			t.pending[request] = struct{}{}
			t.latest = Document{Number: t.latest.Number + 1, Status: status, Header: pw.Header(response.Headers())}
			if t.latest.Number > mostDocuments {
				giveUp(output.Network.Errorf("redirect loop: the page moved on more than %d times", mostDocuments))
			}
		})
	})
	return t
}

func (t *Traffic) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.events++
	change()
}

func (t *Traffic) end(request playwright.Request) {
	t.update(func() {
		if _, isPoll := t.polls[request]; isPoll && request.Method() == http.MethodGet {
			t.pollEnds[pollKey(request)] = time.Now()
		}
		delete(t.pending, request)
		delete(t.polls, request)
		delete(t.unanswered, request)
		delete(t.unheard, request)
	})
}

func isFetch(request playwright.Request) bool {
	return request.ResourceType() == "fetch" || request.ResourceType() == "xhr"
}

func pollKey(request playwright.Request) string {
	address, _, _ := strings.Cut(request.URL(), "?")
	return request.Method() + " " + address
}

// leaveOpen stops waiting for requests, and for those that carry them on.
func (t *Traffic) leaveOpen(requests map[playwright.Request]struct{}) {
	t.update(func() {
		for request := range requests {
			if _, isPending := t.pending[request]; isPending {
				delete(t.pending, request)
				t.polls[request] = true
			}
		}
	})
}

// WasGivenUp reports whether a request is still open, though a wait for it has ended.
func (t *Traffic) WasGivenUp(request playwright.Request) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.polls[request] || t.unheard[request]
}

func (t *Traffic) forgetRequest(request playwright.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.pending, request)
}

// forget stops waiting for the requests to some addresses.
func (t *Traffic) forget(addresses []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.pending, func(request playwright.Request, _ struct{}) bool { return slices.Contains(addresses, request.URL()) })
}

// Sample counts the starts and ends of requests so far, and reports whether any is pending.
func (t *Traffic) Sample() (events int, pending bool) {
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
func (t *Traffic) pendingNow() map[playwright.Request]struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.pending)
}

// pendingBesides reports whether a request other than the known ones has yet to end.
func (t *Traffic) pendingBesides(known map[playwright.Request]struct{}) bool {
	for request := range t.pendingNow() {
		if _, ok := known[request]; !ok {
			return true
		}
	}
	return false
}

// Document returns what is known of the latest navigation.
func (t *Traffic) Document() Document {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.latest
}

// AwaitedDocument is the masked address of a navigation whose server has yet to answer, or "".
func (p *Page) AwaitedDocument() string {
	p.Traffic.mu.Lock()
	defer p.Traffic.mu.Unlock()
	if p.Traffic.awaited == nil {
		return ""
	}
	return p.Mask.Apply(p.Traffic.awaited.URL())
}

// answer notes that a request has had its response, or will have none.
func (t *Traffic) answer(request playwright.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if delete(t.unanswered, request); t.awaited == request {
		t.awaited = nil
	}
}

// Restart forgets all documents so far, for a page that is blank again.
func (p *Page) Restart() {
	t := p.Traffic
	t.update(func() { t.forgetRequests(); t.latest, t.awaited = Document{}, nil })
	p.settled = settled{}
}

func (t *Traffic) forgetRequests() {
	clear(t.pending)
	clear(t.unanswered)
	clear(t.unheard)
	clear(t.polls)
	clear(t.pollEnds)
}
