package page

import (
	"context"
	"time"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
)

func (p *Page) isHung(patience time.Duration) bool {
	return pw.IsLate(pw.Command(patience, p.Session, "Runtime.evaluate", map[string]any{"expression": "0"}))
}

// UnlessHung returns a timeout's own error, or a bare deadline if the page is hung, which the
// caller's caller then ends.
func (p *Page) UnlessHung(timeout error) error {
	if p.isHung(FrameTimeout) {
		return context.DeadlineExceeded
	}
	return timeout
}

// EndHungScript ends a script that holds the page for longer than patience, and reports whether
// there was one. The page's timers go too, since one of them could hang it again at once.
func (p *Page) EndHungScript(patience time.Duration) bool {
	if !p.isHung(patience) {
		return false
	}
	command := func(method, name string, value any) {
		_ = pw.Command(FrameTimeout, p.Session, method, map[string]any{name: value})
	}
	command("Emulation.setScriptExecutionDisabled", "value", true)
	defer command("Emulation.setScriptExecutionDisabled", "value", false)
	err := pw.Command(HangLimit, p.Session, "Runtime.terminateExecution", nil)
	command("Runtime.evaluate", "expression", "for (let id = setTimeout(Object, 1e6); id > 0; id--) clearTimeout(id)")
	return err == nil
}

// StopIfHung ends the page's scripts for good if one never yields, and reports whether it did.
func (p *Page) StopIfHung(ctx context.Context) bool {
	limited, cancel := context.WithTimeout(ctx, HangLimit)
	defer cancel()
	if _, _ = script.Call[activity](limited, p.MainFrame(), "sample", nil); limited.Err() == nil {
		return false
	}
	return pw.Do(ctx, func() error {
		if _, err := p.Session.Send("Emulation.setScriptExecutionDisabled", map[string]any{"value": true}); err != nil {
			return err
		}
		_, err := p.Session.Send("Runtime.terminateExecution", nil)
		return err
	}) == nil
}

// StopLoading ends a navigation, if one is under way.
func (p *Page) StopLoading() { _ = pw.Command(time.Second, p.Session, "Page.stopLoading", nil) }

// ClosedItself reports whether a call failed because its page closed, in a browser that lives.
func (p *Page) ClosedItself(err error) bool {
	if err == nil || !pw.IsGone(err) && !p.IsClosed() {
		return false
	}
	// A dying browser closes its pages too, so it is asked for a sign of life.
	return pw.Within(FrameTimeout, func() error {
		_, err := p.Context().Cookies("http://localhost/")
		return err
	}) == nil && p.IsClosed()
}
