package browser

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/emulate"
	"awr/browser/internal/events"
	"awr/browser/internal/everyday"
	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/browser/internal/view"
	"awr/internal/base/guard"
	"awr/internal/base/text"
	"awr/output"
)

// Tab is a page that stays open. Calls on one tab run in order, and tabs run in parallel.
type Tab struct {
	process *process
	page    *page.Page
	journal *events.Journal
	logs    logs
	// turn holds a token while a call has the tab, and with it the view.
	turn chan struct{}
	view *view.View
	told told
	// emulated and headers are what callers have set for this tab.
	emulated emulate.Tab
	headers  emulate.Headers
}

// newTab may run in an event handler, where no call to the browser can be waited for.
func newTab(p *process, raw playwright.Page) *Tab {
	t := &Tab{process: p, page: page.New(raw, &p.owner.mask, p.proxy, math.MaxInt), turn: make(chan struct{}, 1)}
	t.view, t.journal = &view.View{Page: p.custody.Watch(t.page)}, events.Watch(t.page, guard.Folder(t.options().FileDir), t.hasPerson)
	t.watchLogs()
	raw.OnPopup(func(popup playwright.Page) { t.journal.NotePopup(p.adopt(popup).journal) })
	go t.page.Connect(func() {
		t.page.OnNewDocument(func() { t.view.LeaveDocument(); t.journal.DropOffers() })
		if p.guard != nil {
			p.guard.WatchSockets(raw, t.page.Session)
		}
		t.journal.Listen(p.IsAttached)
	})
	return t
}

// hasPerson reports whether a person has the browser, or has used this document in its window.
func (t *Tab) hasPerson(ctx context.Context) bool {
	if isHandedOff := t.process.handoff.Load() != nil; isHandedOff || t.options().Headless {
		return isHandedOff
	}
	wasTouched, _ := script.Call[bool](ctx, t.page.MainFrame(), "wasTouched", nil)
	return wasTouched
}

// ID is the tab's DevTools target ID.
func (t *Tab) ID() string { return t.page.ID }

// URL is the address that the tab shows.
func (t *Tab) URL() string { return t.page.Address() }

// TabInfo describes a tab.
type TabInfo struct {
	ID      string `json:"targetId"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	Current bool   `json:"current"`
}

// Info describes the tab without waiting for its turn.
func (t *Tab) Info(ctx context.Context) (TabInfo, error) {
	target, err := t.page.Describe(ctx)
	return TabInfo{target.TargetID, target.Title, target.URL, t.process.current() == t}, err
}

// Focus brings the tab to the front, and makes it the current one.
func (t *Tab) Focus(ctx context.Context) error {
	return pw.Explain(pw.Do(ctx, t.process.use(t).page.BringToFront))
}

// Close closes the tab without waiting for its turn, so it also ends a hung page.
func (t *Tab) Close() {
	// A browser with windows ends with its last one.
	if p := t.process; !t.options().Headless && !everyday.IsMeant(t.options().CDPURL) && len(p.openTabs()) == 1 {
		_ = pw.Within(pw.CloseTimeout, p.openSpare) // It fails only if the browser is gone.
	}
	t.page.Discard()
	t.process.forget(t)
}

// CheckLogin is for after a navigation in a browser with an [Options.Session]. It returns an
// error of kind [output.LoginExpired] if the login's site answered 401, or asks to sign in
// instead of showing the page that was requested.
func (t *Tab) CheckLogin(ctx context.Context, requestedURL string) error {
	return t.process.checkLogin(ctx, t.page, requestedURL)
}

func (t *Tab) options() Options { return t.process.owner.options }

// inTurn is [takeTurn] for work that reads or touches the page, which must be of the web.
func inTurn[T any](ctx context.Context, t *Tab, limit time.Duration, work func(context.Context) (T, error)) (T, error) {
	return takeTurn(ctx, t, limit, func(ctx context.Context) (none T, _ error) {
		if err := page.RefuseLocal(t.page.URL()); err != nil {
			return none, err
		}
		return work(ctx)
	})
}

// takeTurn runs work once the calls before it have ended, for at most limit, and explains its
// error. A script that never lets go of the page is ended at last, so that a later call may work.
func takeTurn[T any](ctx context.Context, t *Tab, limit time.Duration, work func(context.Context) (T, error)) (result T, err error) {
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return result, ctx.Err()
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer context.AfterFunc(t.page.Traffic.Viable, cancel)()
	if t.page.Traffic.Viable.Err() == nil {
		result, err = work(limited)
		if t.restoreDevice(ctx); err == nil {
			return result, nil
		}
	}
	switch {
	case t.page.Traffic.Viable.Err() != nil || pw.IsGone(err):
		return result, t.gone()
	case ctx.Err() != nil:
		return result, ctx.Err()
	case pw.IsLate(err) && t.page.AwaitedDocument() != "":
		return result, output.Timeout.Errorf("the tab is still waiting for %s", text.Clip(t.page.AwaitedDocument(), 300)).WithHint("Try again, or load another page.")
	case pw.IsLate(err) && t.page.EndEndlessScript():
		return result, output.Timeout.Errorf("a script hung the page, and was ended").WithHint("Read the page again, or load another.")
	case pw.IsLate(err) && t.page.IsBusy():
		return result, output.Timeout.Errorf("the page is busy with a script, which was left to run").WithHint("Try again, or end it with reload.")
	case pw.IsLate(err) && !errors.Is(err, output.Timeout):
		return result, output.Timeout.Errorf("the page did not answer in time").WithHint("Try again, or close the tab.")
	}
	return result, pw.Explain(err)
}

// gone drops a tab that has crashed or been closed, and says so.
func (t *Tab) gone() error {
	t.process.forget(t)
	go t.page.Discard()
	return output.Crashed.Errorf("the tab was closed, or the browser crashed").WithHint("Open the page again.")
}
