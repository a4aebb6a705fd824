package page

import (
	"context"
	"time"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
)

// command makes a DevTools call within a time of its own, since its caller's has run out.
func (p *Page) command(limit time.Duration, method string, parameters map[string]any) error {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return pw.Tell(ctx, p.Session, method, parameters)
}

func (p *Page) isHung(patience time.Duration) bool {
	return pw.IsLate(p.command(patience, "Runtime.evaluate", map[string]any{"expression": "0"}))
}

// BusyLimit is how long a script of the page's own may run before it is taken to hang.
const BusyLimit = time.Minute

// IsBusy reports whether a script holds the page. The caller has the tab's turn.
func (p *Page) IsBusy() bool {
	if !p.isHung(FrameTimeout) {
		p.busySince = time.Time{}
	} else if p.busySince.IsZero() {
		p.busySince = time.Now()
	}
	return !p.busySince.IsZero()
}

// AwaitScript waits for a script that holds the page, and reports whether it ended before ctx.
func (p *Page) AwaitScript(ctx context.Context) bool {
	if pw.IsLate(pw.Tell(ctx, p.Session, "Runtime.evaluate", map[string]any{"expression": "0"})) {
		return false
	}
	p.busySince = time.Time{}
	return true
}

// EndEndlessScript ends a script that has held the page for [BusyLimit], and reports whether there was one.
func (p *Page) EndEndlessScript() bool {
	return !p.busySince.IsZero() && time.Since(p.busySince) > BusyLimit && p.EndHungScript(FrameTimeout)
}

// UnlessHung returns a timeout's own error, or a bare deadline if a script holds the page, which
// the caller's caller then explains.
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
	p.busySince = time.Time{}
	_ = p.command(FrameTimeout, "Emulation.setScriptExecutionDisabled", map[string]any{"value": true})
	err := p.command(HangLimit, "Runtime.terminateExecution", nil)
	_ = p.command(FrameTimeout, "Runtime.evaluate", map[string]any{"expression": "for (let id = setTimeout(Object, 1e6); id > 0; id--) clearTimeout(id)"})
	_ = p.command(FrameTimeout, "Emulation.setScriptExecutionDisabled", map[string]any{"value": false})
	return err == nil
}

// StopIfHung ends the page's scripts for good if one never yields, and reports whether it did.
func (p *Page) StopIfHung(ctx context.Context) bool {
	limited, cancel := context.WithTimeout(ctx, HangLimit)
	defer cancel()
	if _, _ = script.Call[activity](limited, p.MainFrame(), "sample", nil); limited.Err() == nil {
		return false
	}
	return pw.Tell(ctx, p.Session, "Emulation.setScriptExecutionDisabled", map[string]any{"value": true}) == nil &&
		pw.Tell(ctx, p.Session, "Runtime.terminateExecution", nil) == nil
}

// StopLoading ends a navigation, if one is under way.
func (p *Page) StopLoading() { _ = p.command(time.Second, "Page.stopLoading", nil) }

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
