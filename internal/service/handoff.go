package service

import (
	"context"
	"time"

	"awr/internal/base/live"
)

// Handoff is a [live.Handoff] of a temporary browser, which its caller polls.
type Handoff struct {
	Started time.Time
	// URL is the live view's, or is empty if the person has a window.
	URL string
	// Settled is closed once it has ended and the login is saved.
	Settled chan struct{}

	given  live.Handoff
	ending Ending
}

// Ending says how a hand-off ended.
type Ending struct {
	Reason, URL string
	Saved       bool
	SaveError   error
	// IsOpen is set if the browser can be used again.
	IsOpen bool
}

func (h *Handoff) isActive() bool {
	if h == nil {
		return false
	}
	select {
	case <-h.Settled:
		return false
	default:
		return true
	}
}

func (t *Temporary) currentHandoff() (h *Handoff) {
	t.service.locked(func() { h = t.handoff })
	return h
}

// HandOff returns the hand-off that a poll is about, which it starts if there is none.
func (t *Temporary) HandOff(ctx context.Context, tabID, message string) (h *Handoff, isNew bool, err error) {
	t.handingOff.Lock()
	defer t.handingOff.Unlock()
	if h = t.currentHandoff(); h != nil {
		return h, false, nil
	}
	err = t.Use(ctx, tabID, func(_ context.Context, tab Tab) error {
		given, err := tab.Internals().HandOff(message)
		if err != nil {
			return err
		}
		h = &Handoff{Started: t.service.Now(), URL: given.URL(), Settled: make(chan struct{}), given: given}
		t.service.locked(func() { t.handoff = h; t.holds++ })
		go t.settle(h)
		return nil
	})
	return h, true, err
}

// settle acts on the end of a hand-off, whether or not a poll is waiting for it.
func (t *Temporary) settle(h *Handoff) {
	<-h.given.Ended()
	h.ending.Reason, h.ending.URL = h.given.Outcome()
	// Closing a popup alone leaves a window to go on in.
	if !t.hasWindow() || h.ending.Reason == live.HandoffCancelled {
		t.Close(closedByPerson)
	}
	h.ending.Saved, h.ending.SaveError = t.SaveLogin()
	t.Release()
	close(h.Settled)
}

// Collect returns how a hand-off ended, or nil if it goes on. After that, an open browser may
// have another.
func (t *Temporary) Collect(h *Handoff) *Ending {
	if h.isActive() {
		return nil
	}
	t.service.mu.Lock()
	defer t.service.mu.Unlock()
	ending := h.ending
	if ending.IsOpen = t.cause == ""; ending.IsOpen && t.handoff == h {
		t.handoff = nil
	}
	return &ending
}
