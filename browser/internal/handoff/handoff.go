// Package handoff gives a browser to a person, in its window or through a live view.
package handoff

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/live"
	"awr/internal/base/liveview"
	"awr/internal/base/text"
	"awr/output"
)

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
	// ArmChooser has a function take a page's next file chooser, or with nil none.
	ArmChooser func(*page.Page, func(playwright.FileChooser) string)
	// SaveLogin is nil for a browser that keeps none.
	SaveLogin func() (saved bool, err error)
	// View, if it is set, is where the person works, and Masked takes its pictures.
	View   *liveview.View
	Masked Masked
}

// Handoff implements [live.Handoff].
type Handoff struct {
	Browser
	url, message string
	given        *page.Page
	// bystanders are the tabs that were open already, and are not the person's.
	bystanders []*page.Page
	remote     *remoteView
	active     context.Context
	cancel     context.CancelFunc
	ended      chan struct{}

	mu              sync.Mutex
	reason, lastURL string
	// chosen is the tab that the person turned to, while newest was their newest.
	chosen, newest *page.Page
	// isWarned is set once Done was not taken, until they go on.
	isWarned bool
}

// Start gives a page, and any that it opens, to a person, who is shown the message. It ends
// when they press Done or close those pages.
func Start(b Browser, t *page.Page, message string) (live.Handoff, error) {
	h := &Handoff{
		Browser: b, given: t, ended: make(chan struct{}), lastURL: t.Address(),
		message:    cmp.Or(text.Clip(text.Line(t.Mask.Apply(message)), 1000), "Please take over, and press Done when you have finished."),
		bystanders: slices.DeleteFunc(b.Pages(), func(other *page.Page) bool { return other == t }),
	}
	h.active, h.cancel = context.WithCancel(context.Background())
	if b.View != nil {
		h.remote = &remoteView{View: b.View}
	} else if b.Headless {
		h.remote, h.Masked = &remoteView{View: &liveview.View{}}, nil
		if err := h.serveLink(); err != nil {
			h.cancel()
			return nil, err
		}
	}
	if !b.Current.CompareAndSwap(nil, h) {
		h.cancel()
		return nil, output.Conflict.Errorf("a person has this browser already")
	}
	release := func() {}
	if h.remote != nil {
		h.remote.Update(func(s *liveview.Scene) { s.Message, s.URL = h.message, h.lastURL })
		release = h.remote.Take(h.receive, func() { h.end(live.HandoffExpired) })
	}
	go h.follow(release)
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
	if h.reason == "" && h.remote != nil {
		farewell := "awr has the browser again."
		if h.isWarned {
			farewell = "Nothing was saved. " + farewell
		}
		h.remote.Update(func(s *liveview.Scene) { s.Message = farewell })
	}
	h.reason = cmp.Or(h.reason, reason)
	h.cancel()
}

// done ends the hand-off, unless it would lose a sign-in and the person has yet to be told.
func (h *Handoff) done() (warning string) {
	isKept := true
	if h.SaveLogin != nil {
		isKept, _ = h.SaveLogin() // Whoever began the hand-off tells of a failure.
	}
	h.mu.Lock()
	mustWarn := !isKept && !h.isWarned
	h.isWarned = !isKept
	if h.mu.Unlock(); mustWarn {
		return "You do not seem to be signed in, so nothing would be saved. Finish signing in first, or leave anyway."
	}
	h.end(live.HandoffDone)
	return ""
}

// goOn takes the warning back, since the person is at work again.
func (h *Handoff) goOn() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.isWarned {
		h.isWarned = false
		h.remote.Update(func(s *liveview.Scene) { s.Warning = "" })
	}
}

// theirs are the person's tabs, in the order that they were opened.
func (h *Handoff) theirs() []*page.Page {
	return slices.DeleteFunc(h.Pages(), func(t *page.Page) bool { return slices.Contains(h.bystanders, t) || !h.IsAlive() })
}

// current is the tab that the person is in, or nil once all of theirs are closed.
func (h *Handoff) current(theirs []*page.Page) *page.Page {
	if len(theirs) == 0 {
		return nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	newest := theirs[len(theirs)-1]
	if hasOpened := newest != h.newest && slices.Contains(theirs, h.newest); hasOpened || !slices.Contains(theirs, h.chosen) {
		h.chosen = newest
	}
	h.newest = newest
	return h.chosen
}

// turnTo shows or closes one of the person's tabs. The one that they were given stays open, as does their last.
func (h *Handoff) turnTo(ctx context.Context, id string, closes bool) {
	theirs := h.theirs()
	switch at := slices.IndexFunc(theirs, func(t *page.Page) bool { return t.ID == id }); {
	case at < 0:
	case !closes:
		h.mu.Lock()
		defer h.mu.Unlock()
		h.chosen = theirs[at]
	case len(theirs) > 1 && theirs[at] != h.given:
		_ = pw.Do(ctx, func() error { return theirs[at].Close() }) // The person sees whether it went.
	}
}

// follow keeps the banner or the remote view on the person's tab.
func (h *Handoff) follow(release func()) {
	defer close(h.ended)
	defer h.Current.Store(nil)
	defer release()
	var shown *page.Page
	leave := func() {}
	defer func() { leave() }()
	for {
		theirs := h.theirs()
		t := h.current(theirs)
		if t == nil {
			h.end(live.HandoffClosed)
			return
		}
		h.noteTabs(theirs, t)
		if h.active.Err() != nil {
			h.Resume(t)
			return
		}
		if t != shown {
			leave()
			shown, leave = t, h.enter(t)
		}
		if h.remote != nil {
			h.ArmChooser(t, h.remote.askForFiles)
		}
		select {
		case <-h.active.Done():
		case <-time.After(followInterval):
		}
	}
}

func (h *Handoff) noteTabs(theirs []*page.Page, shown *page.Page) {
	address := shown.Address()
	h.mu.Lock()
	h.lastURL = address
	if h.mu.Unlock(); h.remote == nil {
		return
	}
	var tabs []liveview.Tab
	for _, t := range theirs {
		tabs = append(tabs, liveview.Tab{ID: t.ID, URL: t.Address(), IsShown: t == shown, CanClose: t != h.given})
	}
	if scene, _ := h.remote.Scene(); !slices.Equal(scene.Tabs, tabs) {
		h.remote.Update(func(s *liveview.Scene) { s.URL, s.Tabs = address, tabs })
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
	clean := func(ctx context.Context) {
		_ = pw.Tell(ctx, session, "Runtime.evaluate", map[string]any{"expression": fmt.Sprintf("document.getElementById(%q)?.remove()", id)})
	}
	if h.remote != nil {
		clean = h.remote.sit(h.active, t, session, h.Masked)
	} else {
		h.showBanner(ctx, session, id)
	}
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), page.FrameTimeout)
		defer cancel()
		h.ArmChooser(t, nil)
		clean(ctx)
		_ = pw.Do(ctx, session.Detach)
	}
}
