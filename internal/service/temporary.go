package service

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
	"awr/internal/base/logins"
	"awr/internal/base/text"
	"awr/output"
)

const (
	mostTemporary = 3
	// mostRemembered is how many closed browsers can still say why they closed.
	mostRemembered = 32
	// watchInterval is how often a browser is asked whether its window is still there.
	watchInterval = 250 * time.Millisecond

	closedByPerson = "its last window was closed, it crashed, or its login was forgotten"
)

// Tool names an operation on temporary browsers in a hint, for a front end to spell.
func Tool(name string) output.Setting { return output.Setting("tool " + name) }

// Temporary is a browser that lasts across calls, until it is closed or idle. It keeps nothing
// but its login.
type Temporary struct {
	*Browser
	Opened    time.Time
	IdleLimit time.Duration
	// Stopped is closed once the browser is gone.
	Stopped chan struct{}

	service *Service
	calls   *scope
	// handingOff is held while a call decides whether to start a hand-off.
	handingOff sync.Mutex

	// The service's lock guards the rest.

	// holds counts the calls and the hand-off that keep it from being idle.
	holds    int
	lastUsed time.Time
	stopIdle func() bool
	// handoff is under way, or has an outcome that no poll has read.
	handoff *Handoff
	// cause is why it closed, or "".
	cause string
}

// OpenTemporary starts a browser at an address, with a login to restore and save if one is named.
// It is not idle until it is released.
func (s *Service) OpenTemporary(ctx context.Context, login, address string, as browser.Emulation, idleLimit time.Duration) (*Temporary, Result, error) {
	err := browser.Action{Kind: "navigate", URL: address}.Validate()
	if login != "" {
		err = cmp.Or(logins.CheckName(login), err)
	}
	if err != nil {
		return nil, Result{}, err
	}
	options, id := s.config.BrowserOptions(), "sess_"+cmp.Or(login, "anonymous")+"_"+strings.ToLower(rand.Text()[:6])
	if options.Session = login; login == "" {
		options.CDPURL = s.config.CDPURL
	}
	t := &Temporary{
		Browser: newBrowser(temporary, id, options), Opened: s.Now(), IdleLimit: idleLimit, Stopped: make(chan struct{}),
		service: s, calls: newScope(), holds: 1, stopIdle: func() bool { return false },
	}
	_, missing := logins.Find(login)
	t.claimed, t.isSigningIn, t.end = true, missing != nil, func() { t.Close(ErrShuttingDown.Error()) }
	ctx, leave, _ := t.calls.enter(ctx)
	if err := s.admit(t); err != nil {
		leave()
		return nil, Result{}, err
	}
	_, result, err := t.Open(ctx, address, as)
	if leave(); err != nil {
		t.Close("its first page did not load")
		return nil, Result{}, err
	}
	go t.watch()
	return t, result, nil
}

func (s *Service) admit(t *Temporary) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ids := s.inUse(temporary); len(ids) >= mostTemporary {
		return output.Conflict.Errorf("at most %d browsers may be open: %s", mostTemporary, strings.Join(ids, ", ")).WithHint("Close one with %s.", Tool("close"))
	}
	if len(s.temporary) >= mostTemporary+mostRemembered {
		oldest := slices.IndexFunc(s.temporary, func(other *Temporary) bool { return other.cause != "" })
		s.temporary = slices.Delete(s.temporary, oldest, oldest+1)
	}
	s.pool, s.temporary = append(s.pool, t.Browser), append(s.temporary, t)
	return nil
}

// Temporary finds a temporary browser, which may have closed.
func (s *Service) Temporary(id string) (*Temporary, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.temporary {
		if t.Name == strings.TrimSpace(id) {
			return t, nil
		}
	}
	return nil, output.NotFound.Errorf("there is no browser %q", text.Clip(id, 100)).WithHint("%s lists them, and %s opens one.", Tool("list"), Tool("open"))
}

// Listing is the state of a temporary browser that is open.
type Listing struct {
	*Temporary
	Idle      time.Duration
	HandedOff bool
}

// ListTemporary lists the temporary browsers that are open.
func (s *Service) ListTemporary() (listings []Listing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.temporary {
		listing := Listing{Temporary: t, HandedOff: t.handoff.isActive()}
		if t.holds == 0 {
			listing.Idle = s.Now().Sub(t.lastUsed)
		}
		if t.cause == "" {
			listings = append(listings, listing)
		}
	}
	return listings
}

func (t *Temporary) hasWindow() bool { return t.Status().Tabs > 0 }

// watch ends a browser whose window is gone.
func (t *Temporary) watch() {
	for t.hasWindow() {
		select {
		case <-t.Stopped:
			return
		case <-time.After(watchInterval):
		}
	}
	t.Close(closedByPerson)
}

// Use runs a call on a tab, unless the browser has closed or a person has it.
func (t *Temporary) Use(ctx context.Context, tabID string, work func(context.Context, Tab) error) error {
	if err := t.hold(); err != nil {
		return err
	}
	defer t.Release()
	if !t.hasWindow() {
		t.Close(closedByPerson)
	}
	ctx, leave, ok := t.calls.enter(ctx)
	if !ok {
		return t.whyClosed()
	}
	defer leave()
	tab, err := t.Tab(ctx, tabID)
	if err != nil {
		return err
	}
	if err = work(ctx, tab); err != nil && t.calls.lifetime.Err() != nil {
		return t.whyClosed()
	}
	return err
}

// whyClosed needs no lock, since the cause is set once, before the calls are ended.
func (t *Temporary) whyClosed() error {
	return output.NotFound.Errorf("%s has closed: %s", t.Name, t.cause).WithHint("Open another with %s.", Tool("open"))
}

// hold stops the idle timer until Release.
func (t *Temporary) hold() error {
	t.service.mu.Lock()
	defer t.service.mu.Unlock()
	switch {
	case t.cause != "":
		return t.whyClosed()
	case t.handoff.isActive():
		return output.Conflict.Errorf("the user has %s", t.Name).WithHint("Call %s until it is completed, or %s.", Tool("handoff"), Tool("close"))
	}
	t.handoff = nil // The caller has moved on, so the next hand-off is a new one.
	t.holds++
	t.stopIdle()
	return nil
}

// Release lets the idle time run, once nothing else holds the browser.
func (t *Temporary) Release() {
	s := t.service
	s.mu.Lock()
	defer s.mu.Unlock()
	t.holds--
	t.lastUsed = s.Now()
	if t.holds == 0 && t.cause == "" {
		t.stopIdle = s.config.Clock.AfterFunc(t.IdleLimit, func() { t.Close(fmt.Sprintf("it was idle for %.0f min", t.IdleLimit.Minutes())) })
	}
}

// Close saves the browser's login, stops it and waits until it is gone, whoever began that.
func (t *Temporary) Close(cause string) {
	var first bool
	t.service.locked(func() {
		if first = t.cause == ""; first {
			t.cause, t.claimed = cause, false
			t.stopIdle()
		}
	})
	if !first {
		<-t.Stopped
		return
	}
	t.calls.close()
	if h := t.currentHandoff(); h != nil && cause != closedByPerson {
		h.given.Cancel()
	}
	t.Stop()
	t.service.locked(func() { t.service.remove(t.Browser) })
	close(t.Stopped)
}
