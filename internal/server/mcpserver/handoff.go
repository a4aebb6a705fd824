package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"awr/browser"
	"awr/internal/base/live"
	"awr/internal/service/signin"
	"awr/output"
)

// Clients give up on a call after about a minute.
const defaultWaitSeconds, mostWaitSeconds = 50, 55

// startLimit is the wait for a tab to answer before it is handed over.
const startLimit = (mostWaitSeconds - defaultWaitSeconds) * time.Second

// handoff is a [live.Handoff] that is polled.
type handoff struct {
	live.Handoff
	started time.Time
	// settled is closed once completion is set.
	settled    chan struct{}
	completion completion
}

func (h *handoff) isActive() bool {
	if h == nil {
		return false
	}
	select {
	case <-h.settled:
		return false
	default:
		return true
	}
}

type completion struct {
	Reason   string `json:"reason"`
	FinalURL string `json:"final_url"`
	saving
	// BrowserOpen is set if the browser can be used again.
	BrowserOpen bool `json:"browser_open"`
}

type handoffStatus struct {
	Status         string `json:"status"`
	BrowserID      string `json:"browser_id"`
	ElapsedSeconds int    `json:"elapsed_seconds"`
	LiveViewURL    string `json:"live_view_url,omitempty"`
	Note           string `json:"note,omitempty"`
	*completion
}

func (r *registry) handoffOf(b *liveBrowser) *handoff {
	r.mu.Lock()
	defer r.mu.Unlock()
	return b.handoff
}

// handOff returns the hand-off that a poll is about, which it starts if there is none.
func (r *registry) handOff(ctx context.Context, b *liveBrowser, tabID, message string) (h *handoff, isNew bool, err error) {
	b.handingOff.Lock()
	defer b.handingOff.Unlock()
	if h = r.handoffOf(b); h != nil {
		return h, false, nil
	}
	_, err = r.use(ctx, b, tabID, func(_ context.Context, tab *browser.Tab) (any, error) {
		given, err := tab.Internals().HandOff(message)
		if err != nil {
			return nil, err
		}
		h = &handoff{Handoff: given, started: r.clock.Now(), settled: make(chan struct{})}
		r.mu.Lock()
		defer r.mu.Unlock()
		b.handoff = h
		b.holds++
		go r.settle(b, h)
		return nil, nil
	})
	return h, true, err
}

// settle acts on the end of a hand-off, whether or not a poll is waiting for it.
func (r *registry) settle(b *liveBrowser, h *handoff) {
	<-h.Ended()
	reason, address := h.Outcome()
	// Closing a popup alone leaves a window to go on in.
	isOpen := b.hasWindow() && reason != live.HandoffCancelled
	if !isOpen {
		r.close(b, closedByPerson)
	}
	h.completion = completion{reason, address, b.save(), isOpen}
	r.release(b)
	close(h.settled)
}

// report describes a hand-off. Once a poll has read how it ended, an open browser may have another.
func (r *registry) report(b *liveBrowser, h *handoff) handoffStatus {
	status := handoffStatus{Status: "waiting", BrowserID: b.id, ElapsedSeconds: secondsSince(r.clock, h.started), LiveViewURL: h.URL()}
	if h.isActive() {
		return status
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	ended := h.completion
	if ended.BrowserOpen = b.cause == ""; ended.BrowserOpen && b.handoff == h {
		b.handoff = nil
	}
	status.Status, status.LiveViewURL, status.completion = "completed", "", &ended
	return status
}

// within returns a context that ends after a time on the server's clock.
func (s *Server) within(ctx context.Context, limit time.Duration) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := s.clock.AfterFunc(limit, func() { cancel(output.Timeout) })
	return ctx, func() { stop(); cancel(nil) }
}

type pollArguments struct {
	Message        string `json:"message" doc:"Shown to the user"`
	MaxWaitSeconds *int   `json:"max_wait_seconds" doc:"Default 50, at most 55"`
}

func (a pollArguments) wait() time.Duration {
	return time.Duration(min(max(*cmp.Or(a.MaxWaitSeconds, new(defaultWaitSeconds)), 0), mostWaitSeconds)) * time.Second
}

// poll hands a browser over if need be, and waits for the person until a deadline.
func (s *Server) poll(ctx context.Context, b *liveBrowser, tabID, message string, deadline time.Time) (handoffStatus, error) {
	starting, cancel := s.within(ctx, startLimit)
	h, isNew, err := s.browsers.handOff(starting, b, tabID, message)
	cancel()
	if err != nil {
		return handoffStatus{}, err
	}
	if isNew && h.URL() != "" { // Nobody can come before they have the address.
		status := s.browsers.report(b, h)
		status.Note = "Ask the user to open live_view_url, then call browse_handoff until it is completed."
		return status, nil
	}
	patient, cancel := s.within(ctx, deadline.Sub(s.clock.Now()))
	defer cancel()
	select {
	case <-h.settled:
	case <-patient.Done():
	}
	if ctx.Err() != nil { // The outcome is kept for a poll that will be heard.
		return handoffStatus{}, ctx.Err()
	}
	return s.browsers.report(b, h), nil
}

type handoffArguments struct {
	liveTab
	pollArguments
}

func (s *Server) browseHandoff(ctx context.Context, a handoffArguments) (any, error) {
	b, err := s.browsers.find(a.BrowserID)
	if err != nil {
		return nil, err
	}
	return s.poll(ctx, b, a.TabID, a.Message, s.clock.Now().Add(a.wait()))
}

type loginArguments struct {
	Service string `json:"service" required:"true"`
	URL     string `json:"url" required:"true"`
	pollArguments
}

func (s *Server) browseLogin(ctx context.Context, a loginArguments) (any, error) {
	if err := checkStart(a.Service, a.URL); err != nil {
		return nil, err
	}
	deadline := s.clock.Now().Add(a.wait())
	preparing, cancel := s.within(ctx, defaultWaitSeconds*time.Second)
	defer cancel()
	b, _, _, err := s.browsers.open(preparing, a.Service, a.URL, defaultIdleMinutes*time.Minute)
	if err != nil && errors.Is(context.Cause(preparing), output.Timeout) {
		err = output.Timeout.Errorf("the sign-in page did not open within %d seconds", defaultWaitSeconds).WithHint("Try again.")
	}
	if err != nil {
		return nil, err
	}
	defer s.browsers.release(b)
	// The person can sign in whatever becomes of this.
	filled, err := s.browsers.use(preparing, b, "", func(ctx context.Context, tab *browser.Tab) (any, error) {
		outcome, err := signin.Fill(ctx, tab, a.Service, false)
		return outcome.String(), err
	})
	if err != nil {
		filled = strings.TrimSpace("Not filled in: " + err.Error() + "\n" + hintFor(err))
	}
	status, err := s.poll(ctx, b, "", cmp.Or(a.Message, "Sign in to "+a.Service+", then press Done."), deadline)
	return struct {
		handoffStatus
		Credentials any `json:"credentials"`
	}{status, filled}, err
}
