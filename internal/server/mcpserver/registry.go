package mcpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"awr/browser"
	"awr/internal/base/text"
	"awr/output"
)

const (
	mostBrowsers = 3
	// mostRemembered is how many closed browsers can still say why they closed.
	mostRemembered = 32
	// watchInterval is how often a browser is asked whether its window is still there.
	watchInterval = 250 * time.Millisecond
)

// The causes for which a browser closes.
const (
	closedByCall   = "browse_close was called"
	closedByPerson = "its last window was closed, it crashed, or its login was forgotten"
	closedByServer = "the server is shutting down"
)

// liveBrowser is a browser that lasts across calls.
type liveBrowser struct {
	*browser.Browser
	id, service string
	opened      time.Time
	idleLimit   time.Duration
	calls       *scope
	// stopped is closed once the browser is gone.
	stopped chan struct{}
	// handingOff is held while a call decides whether to start a hand-off.
	handingOff sync.Mutex

	// The registry's lock guards the rest.

	// holds counts the calls and the hand-off that keep it from being idle.
	holds    int
	lastUsed time.Time
	stopIdle func() bool
	// handoff is under way, or has an outcome that no poll has read.
	handoff *handoff
	// cause is why it closed, or "".
	cause string
}

func (b *liveBrowser) hasWindow() bool { return b.Status().Tabs > 0 }

// registry owns the live browsers, from their start to their end.
type registry struct {
	clock   clock
	options browser.Options

	mu sync.Mutex
	// A browser moves from live to closed once it has stopped.
	live, closed []*liveBrowser
}

// open starts a browser at an address. It is not idle until it is released.
func (r *registry) open(ctx context.Context, service, address string, idleLimit time.Duration) (*liveBrowser, *browser.Tab, *browser.Result, error) {
	options := r.options
	options.Session = service
	b := &liveBrowser{
		Browser: browser.New(options), service: service, idleLimit: idleLimit, opened: r.clock.Now(),
		id:    "sess_" + cmp.Or(service, "anonymous") + "_" + strings.ToLower(rand.Text()[:6]),
		calls: newScope(), stopped: make(chan struct{}), holds: 1, stopIdle: func() bool { return false },
	}
	ctx, leave, _ := b.calls.enter(ctx)
	if err := r.admit(b); err != nil {
		leave()
		return nil, nil, nil, err
	}
	tab, result, err := b.OpenTab(ctx, address)
	leave()
	if err != nil {
		r.close(b, "its first page did not load")
		return nil, nil, nil, err
	}
	go r.watch(b)
	return b, tab, result, nil
}

func (r *registry) admit(b *liveBrowser) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	var ids []string
	for _, other := range r.live {
		if other.cause == "" {
			ids = append(ids, other.id)
		}
	}
	if len(ids) >= mostBrowsers {
		return output.Conflict.Errorf("at most %d browsers may be open: %s", mostBrowsers, strings.Join(ids, ", ")).WithHint("Close one with browse_close.")
	}
	r.live = append(r.live, b)
	return nil
}

// watch ends a browser whose window is gone.
func (r *registry) watch(b *liveBrowser) {
	for b.hasWindow() {
		select {
		case <-b.stopped:
			return
		case <-time.After(watchInterval):
		}
	}
	r.close(b, closedByPerson)
}

// find returns a browser, which may have closed.
func (r *registry) find(id string) (*liveBrowser, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, b := range slices.Concat(r.live, r.closed) {
		if b.id == strings.TrimSpace(id) {
			return b, nil
		}
	}
	return nil, output.NotFound.Errorf("there is no browser %q", text.Clip(id, 100)).WithHint("browse_list lists them, and browse_open opens one.")
}

// use runs a call on a tab, unless its browser has closed or a person has it.
func (r *registry) use(ctx context.Context, b *liveBrowser, tabID string, work tabFunc) (any, error) {
	if err := r.hold(b); err != nil {
		return nil, err
	}
	defer r.release(b)
	if !b.hasWindow() {
		r.close(b, closedByPerson)
	}
	ctx, leave, ok := b.calls.enter(ctx)
	if !ok {
		return nil, r.whyClosed(b)
	}
	defer leave()
	tab, err := b.Tab(ctx, tabID)
	if err != nil {
		return nil, err
	}
	value, err := work(ctx, tab)
	if err != nil && b.calls.lifetime.Err() != nil {
		err = r.whyClosed(b)
	}
	return value, err
}

func (r *registry) whyClosed(b *liveBrowser) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return b.errClosed()
}

func (b *liveBrowser) errClosed() error {
	return output.NotFound.Errorf("%s has closed: %s", b.id, b.cause).WithHint("Open another with browse_open.")
}

// hold stops the idle timer until release.
func (r *registry) hold(b *liveBrowser) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case b.cause != "":
		return b.errClosed()
	case b.handoff.isActive():
		return output.Conflict.Errorf("the user has %s", b.id).WithHint("Call browse_handoff until it is completed, or browse_close.")
	}
	b.handoff = nil // The caller has moved on, so the next browse_handoff is a new one.
	b.holds++
	b.stopIdle()
	return nil
}

func (r *registry) release(b *liveBrowser) {
	r.mu.Lock()
	defer r.mu.Unlock()
	b.holds--
	b.lastUsed = r.clock.Now()
	if b.holds == 0 && b.cause == "" {
		b.stopIdle = r.clock.AfterFunc(b.idleLimit, func() {
			r.close(b, fmt.Sprintf("it was idle for %.0f min", b.idleLimit.Minutes()))
		})
	}
}

// close saves a browser's login, stops it and waits until it is gone, whoever began that.
func (r *registry) close(b *liveBrowser, cause string) {
	r.mu.Lock()
	first := b.cause == ""
	b.cause = cmp.Or(b.cause, cause)
	b.stopIdle()
	r.mu.Unlock()
	if !first {
		<-b.stopped
		return
	}
	b.calls.close()
	if h := r.handoffOf(b); h != nil && cause != closedByPerson {
		h.Cancel()
	}
	b.Stop()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.live = slices.DeleteFunc(r.live, func(other *liveBrowser) bool { return other == b })
	r.closed = append(r.closed[max(len(r.closed)+1-mostRemembered, 0):], b)
	close(b.stopped)
}

func (r *registry) closeAll() {
	var stops sync.WaitGroup
	r.mu.Lock()
	for _, b := range r.live {
		stops.Go(func() { r.close(b, closedByServer) })
	}
	r.mu.Unlock()
	stops.Wait()
}

// listing describes a live browser.
type listing struct {
	BrowserID          string       `json:"browser_id"`
	Service            string       `json:"service,omitempty"`
	State              string       `json:"state"`
	AgeSeconds         int          `json:"age_seconds"`
	IdleSeconds        int          `json:"idle_seconds"`
	IdleTimeoutMinutes int          `json:"idle_timeout_minutes"`
	Tabs               []tabListing `json:"tabs"`

	browser *liveBrowser
}

func (r *registry) list() []listing {
	r.mu.Lock()
	defer r.mu.Unlock()
	listings := []listing{}
	for _, b := range r.live {
		l := listing{
			BrowserID: b.id, Service: b.service, State: "active", browser: b,
			AgeSeconds: secondsSince(r.clock, b.opened), IdleTimeoutMinutes: int(b.idleLimit.Minutes()),
		}
		if b.handoff.isActive() {
			l.State = "handoff"
		} else if b.holds == 0 {
			l.IdleSeconds = secondsSince(r.clock, b.lastUsed)
		}
		if b.cause == "" {
			listings = append(listings, l)
		}
	}
	return listings
}
