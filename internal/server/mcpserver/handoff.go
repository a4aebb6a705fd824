package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"awr/browser"
	"awr/internal/service"
	"awr/internal/service/signin"
	"awr/output"
)

// Clients give up on a call after about a minute.
const defaultWaitSeconds, mostWaitSeconds = 50, 55

// startLimit is the wait for a tab to answer before it is handed over.
const startLimit = (mostWaitSeconds - defaultWaitSeconds) * time.Second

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

func (s *Server) report(b *service.Temporary, h *service.Handoff) handoffStatus {
	status := handoffStatus{Status: "waiting", BrowserID: b.Name, ElapsedSeconds: s.secondsSince(h.Started), LiveViewURL: h.URL}
	if end := b.Collect(h); end != nil {
		status.Status, status.LiveViewURL = "completed", ""
		status.completion = &completion{end.Reason, end.URL, savingOf(end.Saved, end.SaveError), end.IsOpen}
	}
	return status
}

type pollArguments struct {
	Message        string `json:"message" doc:"Shown to the user"`
	MaxWaitSeconds *int   `json:"max_wait_seconds" doc:"Default 50, at most 55"`
}

func (a pollArguments) wait() time.Duration {
	return time.Duration(min(max(*cmp.Or(a.MaxWaitSeconds, new(defaultWaitSeconds)), 0), mostWaitSeconds)) * time.Second
}

// poll hands a browser over if need be, and waits for the person until a deadline.
func (s *Server) poll(ctx context.Context, b *service.Temporary, tabID, message string, deadline time.Time) (handoffStatus, error) {
	starting, cancel := s.service.Within(ctx, startLimit)
	h, isNew, err := b.HandOff(starting, tabID, message)
	cancel()
	if err != nil {
		return handoffStatus{}, err
	}
	if isNew && h.URL != "" { // Nobody can come before they have the address.
		status := s.report(b, h)
		status.Note = "Ask the user to open live_view_url, then call browse_handoff until it is completed."
		return status, nil
	}
	patient, cancel := s.service.Within(ctx, deadline.Sub(s.service.Now()))
	defer cancel()
	select {
	case <-h.Settled:
	case <-patient.Done():
	}
	if ctx.Err() != nil { // The outcome is kept for a poll that will be heard.
		return handoffStatus{}, ctx.Err()
	}
	return s.report(b, h), nil
}

type handoffArguments struct {
	liveTab
	pollArguments
}

func (s *Server) browseHandoff(ctx context.Context, a handoffArguments) (any, error) {
	b, err := s.service.Temporary(a.BrowserID)
	if err != nil {
		return nil, err
	}
	return s.poll(ctx, b, a.TabID, a.Message, s.service.Now().Add(a.wait()))
}

type loginArguments struct {
	Service string `json:"service" required:"true"`
	URL     string `json:"url" required:"true"`
	pollArguments
}

func (s *Server) browseLogin(ctx context.Context, a loginArguments) (any, error) {
	deadline := s.service.Now().Add(a.wait())
	preparing, cancel := s.service.Within(ctx, defaultWaitSeconds*time.Second)
	defer cancel()
	b, _, err := s.service.OpenTemporary(preparing, a.Service, a.URL, browser.Emulation{}, defaultIdleMinutes*time.Minute)
	if err != nil && errors.Is(context.Cause(preparing), output.Timeout) {
		err = output.Timeout.Errorf("the sign-in page did not open within %d seconds", defaultWaitSeconds).WithHint("Try again.")
	}
	if err != nil {
		return nil, err
	}
	defer b.Release()
	// The person can sign in whatever becomes of this.
	var filled string
	err = b.Use(preparing, "", func(ctx context.Context, tab service.Tab) error {
		outcome, err := signin.Fill(ctx, tab.Tab, a.Service, false)
		filled = outcome.String()
		return err
	})
	if err != nil {
		filled = strings.TrimSpace("Not filled in: " + err.Error() + "\n" + hintFor[loginArguments](err))
	}
	status, err := s.poll(ctx, b, "", cmp.Or(a.Message, "Sign in to "+a.Service+", then press Done."), deadline)
	return struct {
		handoffStatus
		Credentials string `json:"credentials"`
	}{status, filled}, err
}
