package browser

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/text"
	"awr/output"
)

//go:embed internal/handoff/banner.js
var bannerScript string

// followInterval is how often a hand-off looks which tab the person is in.
const followInterval = 100 * time.Millisecond

// The reasons for which a [Handoff] ends.
const (
	HandoffDone      = "done"
	HandoffClosed    = "page_closed"
	HandoffExpired   = "expired"
	HandoffCancelled = "cancelled"
)

// Handoff is a time during which a person has the browser.
type Handoff struct {
	// URL is where the person can see and use a browser that has no window. It holds a secret
	// token, and is empty if there is a window.
	URL string

	process *process
	message string
	// bystanders are the tabs that were open already, and are not the person's.
	bystanders []*Tab
	remote     *remoteView
	active     context.Context
	cancel     context.CancelFunc
	ended      chan struct{}

	mu              sync.Mutex
	reason, lastURL string
}

// HandOff gives the tab, and any that it opens, to a person, who is shown the message. It ends
// when they press Done or close those tabs.
func (t *Tab) HandOff(message string) (*Handoff, error) {
	h := &Handoff{
		process: t.process, ended: make(chan struct{}), lastURL: t.URL(),
		message:    cmp.Or(text.Clip(text.Line(t.masked(message)), 1000), "Please take over, and press Done when you have finished."),
		bystanders: slices.DeleteFunc(t.process.openTabs(), func(other *Tab) bool { return other == t }),
	}
	h.active, h.cancel = context.WithCancel(context.Background())
	if t.options().Headless {
		if err := h.serveRemoteView(); err != nil {
			h.cancel()
			return nil, err
		}
	}
	if !t.process.handoff.CompareAndSwap(nil, h) {
		h.cancel()
		return nil, output.Conflict.Errorf("a person has this browser already")
	}
	go h.follow()
	return h, nil
}

// Ended is closed once the hand-off is over, and the browser is free to use.
func (h *Handoff) Ended() <-chan struct{} { return h.ended }

// Outcome returns why the hand-off ended, or "" if it has not, and the person's last address.
func (h *Handoff) Outcome() (reason, lastURL string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.reason, h.lastURL
}

// Cancel takes the browser back, unless the hand-off has ended.
func (h *Handoff) Cancel() {
	h.end(HandoffCancelled)
	<-h.ended
}

func (h *Handoff) end(reason string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.reason = cmp.Or(h.reason, reason)
	h.cancel()
}

// newest is the tab that the person is in, or nil once all of theirs are closed.
func (h *Handoff) newest() *Tab {
	theirs := slices.DeleteFunc(h.process.openTabs(), func(t *Tab) bool { return slices.Contains(h.bystanders, t) })
	if len(theirs) == 0 || !h.process.isAlive() {
		return nil
	}
	return theirs[len(theirs)-1]
}

// follow keeps the banner or the remote view on the person's newest tab.
func (h *Handoff) follow() {
	defer close(h.ended)
	defer h.process.handoff.Store(nil)
	var shown *Tab
	leave := func() {}
	defer func() { leave() }()
	for {
		t := h.newest()
		if t == nil {
			h.end(HandoffClosed)
			return
		}
		h.noteAddress(t.URL())
		if h.active.Err() != nil {
			h.process.use(t)
			return
		}
		if t != shown {
			leave()
			shown, leave = t, h.enter(t)
		}
		select {
		case <-h.active.Done():
		case <-time.After(followInterval):
		}
	}
}

func (h *Handoff) noteAddress(address string) {
	h.mu.Lock()
	changed := h.lastURL != address
	h.lastURL = address
	h.mu.Unlock()
	if changed && h.remote != nil {
		h.remote.showAddress(address)
	}
}

// enter puts the person in a tab, and returns the function that takes them out. All is set up
// through a DevTools session of its own, and ends with that. A call that fails means that the
// tab is going, which follow will see.
func (h *Handoff) enter(t *Tab) (leave func()) {
	ctx, cancel := context.WithTimeout(h.active, readyLimit)
	defer cancel()
	session, err := await(ctx, func() (playwright.CDPSession, error) { return h.process.context.NewCDPSession(t.page) })
	if err != nil {
		return func() {}
	}
	_ = do(ctx, t.page.BringToFront)
	id := "awr-" + rand.Text()
	if h.remote != nil {
		h.remote.watch(ctx, t, session, id)
	} else {
		h.showBanner(ctx, session, id)
	}
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), frameTimeout)
		defer cancel()
		if h.remote != nil {
			h.remote.answer(false, "")
		}
		_, _ = send[any](ctx, session, "Runtime.evaluate", map[string]any{"expression": fmt.Sprintf("document.getElementById(%q)?.remove()", id)})
		_ = do(ctx, session.Detach)
	}
}

func (h *Handoff) showBanner(ctx context.Context, session playwright.CDPSession, id string) {
	session.On("Runtime.bindingCalled", func(event map[string]any) {
		if event["name"] == "awrDone" {
			h.end(HandoffDone)
		}
	})
	_, _ = send[any](ctx, session, "Runtime.enable", nil)
	_, _ = send[any](ctx, session, "Runtime.addBinding", map[string]any{"name": "awrDone", "executionContextName": id})
	message, _ := json.Marshal(h.message) // A string always encodes.
	runInEveryDocument(ctx, session, id, fmt.Sprintf("%s\nshowBanner(%q, %s, (payload) => awrDone(payload))", bannerScript, id, message))
}

// runInEveryDocument runs a script now and after each navigation, in a world of its own.
func runInEveryDocument(ctx context.Context, session playwright.CDPSession, world, source string) {
	_, _ = send[any](ctx, session, "Page.enable", nil)
	_, _ = send[any](ctx, session, "Page.addScriptToEvaluateOnNewDocument", map[string]any{"source": source, "worldName": world, "runImmediately": true})
}
