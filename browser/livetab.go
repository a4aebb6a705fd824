package browser

import (
	"context"
	"errors"
	"math"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/text"
	"awr/output"
)

const (
	blankURL = "about:blank"
	// callLimit bounds a call on a tab that has no limit of its own.
	callLimit = 30 * time.Second
	// readyLimit bounds the set-up of a new tab.
	readyLimit = 10 * time.Second
)

// Tab is a page that stays open. Calls on one tab run in order, and tabs run in parallel.
type Tab struct {
	*tab
	process *process
	// id and session are set once ready is closed, unless unready says why not.
	id      string
	ready   chan struct{}
	unready error
	// turn holds a token while a call has the tab.
	turn chan struct{}
	// refusesFiles is set for a tab that only renders, whose downloads nobody asked for.
	refusesFiles atomic.Bool

	journal   journal
	downloads downloads
	logs      logs
	view      liveView
	custody   custody
}

func newLiveTab(p *process, page playwright.Page) *Tab {
	t := &Tab{
		tab:     &tab{page: page, traffic: watchTraffic(page, math.MaxInt), dispose: func() error { return page.Close() }},
		process: p, ready: make(chan struct{}), turn: make(chan struct{}, 1),
	}
	t.watchLogs()
	t.watchHappenings()
	go func() {
		defer close(t.ready)
		t.unready = t.connect()
	}()
	return t
}

func (t *Tab) connect() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), readyLimit)
	defer cancel()
	if t.session, err = await(ctx, func() (playwright.CDPSession, error) { return t.process.context.NewCDPSession(t.page) }); err != nil {
		return err
	}
	if t.process.guard != nil {
		t.process.guard.watchSockets(t.page, t.session)
	}
	t.watchDocuments()
	t.watchAnnouncements()
	target, err := t.target(ctx)
	t.id = target.TargetID
	return err
}

func (t *Tab) waitUntilReady(ctx context.Context) error {
	select {
	case <-t.ready:
		return t.unready
	case <-ctx.Done():
		return ctx.Err()
	}
}

// target is what the browser knows of a tab without asking its page.
type target struct{ TargetID, Title, URL string }

func (t *Tab) target(ctx context.Context) (target, error) {
	reply, err := send[struct{ TargetInfo target }](ctx, t.session, "Target.getTargetInfo", nil)
	return reply.TargetInfo, err
}

// ID is the tab's DevTools target ID.
func (t *Tab) ID() string { return t.id }

// URL is the address that the tab shows.
func (t *Tab) URL() string { return t.masked(t.page.URL()) }

// Info describes the tab without waiting for its turn.
func (t *Tab) Info(ctx context.Context) (TabInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, readyLimit)
	defer cancel()
	if err := t.waitUntilReady(ctx); err != nil {
		return TabInfo{}, explain(err)
	}
	target, err := t.target(ctx)
	return TabInfo{t.id, text.Line(t.masked(target.Title)), t.masked(target.URL), t.process.current() == t}, explain(err)
}

// Focus brings the tab to the front, and makes it the current one.
func (t *Tab) Focus(ctx context.Context) error {
	return explain(do(ctx, t.process.use(t).page.BringToFront))
}

// Close closes the tab without waiting for its turn, so it also ends a hung page.
func (t *Tab) Close() {
	// A browser with windows ends with its last one.
	if p := t.process; !p.owner.options.Headless && len(p.openTabs()) == 1 {
		ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
		defer cancel()
		if page, err := await(ctx, p.context.NewPage); err == nil {
			p.keepSpare(p.adopt(page))
		}
	}
	t.close()
	t.process.forget(t)
}

func (t *Tab) options() Options { return t.process.owner.options }

// masked is text from the page without the passwords that were typed into the browser.
func (t *Tab) masked(shown string) string { return t.process.owner.mask.Apply(shown) }

// inTurn is [takeTurn] for work that reads or touches the page, which must be of the web.
func inTurn[T any](ctx context.Context, t *Tab, limit time.Duration, work func(context.Context) (T, error)) (T, error) {
	return takeTurn(ctx, t, limit, func(ctx context.Context) (none T, _ error) {
		if err := refuseLocal(t.page.URL()); err != nil {
			return none, err
		}
		return work(ctx)
	})
}

// takeTurn runs work once the calls before it have ended, for at most limit, and explains its
// error. A script that holds the page past the limit is ended, so the next call may work.
func takeTurn[T any](ctx context.Context, t *Tab, limit time.Duration, work func(context.Context) (T, error)) (result T, err error) {
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return result, ctx.Err()
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer context.AfterFunc(t.traffic.viable, cancel)()
	if t.traffic.viable.Err() == nil {
		if result, err = work(limited); err == nil {
			return result, nil
		}
	}
	switch {
	case t.traffic.viable.Err() != nil || isGone(err):
		return result, t.gone()
	case ctx.Err() != nil:
		return result, ctx.Err()
	case isLate(err) && t.awaitedDocument() != "":
		return result, output.Timeout.Errorf("the tab is still waiting for %s", text.Clip(t.awaitedDocument(), 300)).WithHint("Try again, or load another page.")
	case isLate(err) && t.endHungScript(frameTimeout):
		return result, output.Timeout.Errorf("a script hung the page, and was ended").WithHint("Read the page again, or load another.")
	case isLate(err) && !errors.Is(err, output.Timeout):
		return result, output.Timeout.Errorf("the page did not answer in time").WithHint("Try again, or close the tab.")
	}
	return result, explain(err)
}

// gone drops a tab that has crashed or been closed, and says so.
func (t *Tab) gone() error {
	t.process.forget(t)
	go t.close()
	return output.Crashed.Errorf("the tab was closed, or the browser crashed").WithHint("Open the page again.")
}

// closedItself reports whether a call failed because its page closed, in a browser that lives.
func (t *Tab) closedItself(err error) bool {
	if err == nil || !isGone(err) && !t.page.IsClosed() {
		return false
	}
	// A dying browser closes its pages too, so it is asked for a sign of life.
	ctx, cancel := context.WithTimeout(context.Background(), frameTimeout)
	defer cancel()
	_, err = await(ctx, func() ([]playwright.Cookie, error) { return t.process.context.Cookies("http://localhost/") })
	return err == nil && t.page.IsClosed()
}

// unlessHung returns a timeout's own error, or leaves it to [takeTurn] if the page is hung.
func (t *Tab) unlessHung(timeout error) error {
	if t.isHung(frameTimeout) {
		return context.DeadlineExceeded
	}
	return timeout
}

func (t *Tab) isHung(patience time.Duration) bool {
	probe, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, _ = send[any](probe, t.session, "Runtime.evaluate", map[string]any{"expression": "0"})
	return probe.Err() != nil
}

// endHungScript ends a script that holds the page for longer than patience, and reports whether
// there was one. The page's timers go too, since one of them could hang it again at once.
func (t *Tab) endHungScript(patience time.Duration) bool {
	if !t.isHung(patience) {
		return false
	}
	command := func(method, name string, value any) bool {
		ctx, cancel := context.WithTimeout(context.Background(), frameTimeout)
		defer cancel()
		_, err := send[any](ctx, t.session, method, map[string]any{name: value})
		return err == nil
	}
	command("Emulation.setScriptExecutionDisabled", "value", true)
	defer command("Emulation.setScriptExecutionDisabled", "value", false)
	ctx, cancel := context.WithTimeout(context.Background(), hangLimit)
	defer cancel()
	_, err := send[any](ctx, t.session, "Runtime.terminateExecution", nil)
	command("Runtime.evaluate", "expression", "for (let id = setTimeout(Object, 1e6); id > 0; id--) clearTimeout(id)")
	return err == nil
}
