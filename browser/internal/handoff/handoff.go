// Package handoff gives a browser to a person, in its window or through a live view.
package handoff

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/handoff/liveview"
	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/live"
	"awr/internal/base/text"
	"awr/output"
)

//go:embed banner.js
var bannerScript string

// followInterval is how often a hand-off looks which tab the person is in.
const followInterval = 100 * time.Millisecond

// Browser is what a hand-off is told of the browser that it gives away.
type Browser struct {
	Pages    func() []*page.Page
	IsAlive  func() bool
	Headless bool
	// Current holds the browser's one hand-off while that lasts.
	Current *atomic.Pointer[Handoff]
	// Resume is told which page the person left the browser in.
	Resume func(*page.Page)
}

// Handoff implements [live.Handoff].
type Handoff struct {
	Browser
	url, message string
	// bystanders are the tabs that were open already, and are not the person's.
	bystanders []*page.Page
	remote     *remoteView
	active     context.Context
	cancel     context.CancelFunc
	ended      chan struct{}

	mu              sync.Mutex
	reason, lastURL string
}

// Start gives a page, and any that it opens, to a person, who is shown the message. It ends
// when they press Done or close those pages.
func Start(b Browser, t *page.Page, message string) (live.Handoff, error) {
	h := &Handoff{
		Browser: b, ended: make(chan struct{}), lastURL: t.Address(),
		message:    cmp.Or(text.Clip(text.Line(t.Mask.Apply(message)), 1000), "Please take over, and press Done when you have finished."),
		bystanders: slices.DeleteFunc(b.Pages(), func(other *page.Page) bool { return other == t }),
	}
	h.active, h.cancel = context.WithCancel(context.Background())
	if b.Headless {
		if err := h.serveRemoteView(); err != nil {
			h.cancel()
			return nil, err
		}
	}
	if !b.Current.CompareAndSwap(nil, h) {
		h.cancel()
		return nil, output.Conflict.Errorf("a person has this browser already")
	}
	go h.follow()
	return h, nil
}

// URL implements [live.Handoff].
func (h *Handoff) URL() string { return h.url }

// Ended implements [live.Handoff].
func (h *Handoff) Ended() <-chan struct{} { return h.ended }

// Outcome implements [live.Handoff].
func (h *Handoff) Outcome() (reason, lastURL string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.reason, h.lastURL
}

// Cancel implements [live.Handoff].
func (h *Handoff) Cancel() {
	h.end(live.HandoffCancelled)
	<-h.ended
}

func (h *Handoff) end(reason string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.reason = cmp.Or(h.reason, reason)
	h.cancel()
}

// newest is the tab that the person is in, or nil once all of theirs are closed.
func (h *Handoff) newest() *page.Page {
	theirs := slices.DeleteFunc(h.Pages(), func(t *page.Page) bool { return slices.Contains(h.bystanders, t) })
	if len(theirs) == 0 || !h.IsAlive() {
		return nil
	}
	return theirs[len(theirs)-1]
}

// follow keeps the banner or the remote view on the person's newest tab.
func (h *Handoff) follow() {
	defer close(h.ended)
	defer h.Current.Store(nil)
	var shown *page.Page
	leave := func() {}
	defer func() { leave() }()
	for {
		t := h.newest()
		if t == nil {
			h.end(live.HandoffClosed)
			return
		}
		h.noteAddress(t.Address())
		if h.active.Err() != nil {
			h.Resume(t)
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
		h.remote.Update(func(s *liveview.Scene) { s.URL = address })
	}
}

// enter puts the person in a tab, and returns the function that takes them out. All is set up
// through a DevTools session of its own, and ends with that. A call that fails means that the
// tab is going, which follow will see.
func (h *Handoff) enter(t *page.Page) (leave func()) {
	ctx, cancel := context.WithTimeout(h.active, page.ReadyLimit)
	defer cancel()
	session, err := pw.NewSession(ctx, t.Context(), t.Page)
	if err != nil {
		return func() {}
	}
	_ = pw.Do(ctx, t.BringToFront)
	id := "awr-" + rand.Text()
	if h.remote != nil {
		h.remote.watch(ctx, t, session, id)
	} else {
		h.showBanner(ctx, session, id)
	}
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), page.FrameTimeout)
		defer cancel()
		if h.remote != nil {
			h.remote.answer(false, "")
		}
		_ = pw.Tell(ctx, session, "Runtime.evaluate", map[string]any{"expression": fmt.Sprintf("document.getElementById(%q)?.remove()", id)})
		_ = pw.Do(ctx, session.Detach)
	}
}

func (h *Handoff) showBanner(ctx context.Context, session playwright.CDPSession, id string) {
	session.On("Runtime.bindingCalled", func(event map[string]any) {
		if event["name"] == "awrDone" {
			h.end(live.HandoffDone)
		}
	})
	_ = pw.Tell(ctx, session, "Runtime.enable", nil)
	_ = pw.Tell(ctx, session, "Runtime.addBinding", map[string]any{"name": "awrDone", "executionContextName": id})
	message, _ := json.Marshal(h.message) // A string always encodes.
	runInEveryDocument(ctx, session, id, fmt.Sprintf("%s\nshowBanner(%q, %s, (payload) => awrDone(payload))", bannerScript, id, message))
}

// runInEveryDocument runs a script now and after each navigation, in a world of its own.
func runInEveryDocument(ctx context.Context, session playwright.CDPSession, world, source string) {
	_ = pw.Tell(ctx, session, "Page.enable", nil)
	_ = pw.Tell(ctx, session, "Page.addScriptToEvaluateOnNewDocument", map[string]any{"source": source, "worldName": world, "runImmediately": true})
}
