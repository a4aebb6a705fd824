package page

import (
	"context"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/internal/base/web"
)

const (
	// SettleLimit is the longest wait for a page that never goes quiet.
	SettleLimit = 5 * time.Second
	// QuietPeriod is how long a page with nothing pending must stay unchanged.
	QuietPeriod = 40 * time.Millisecond
	// restlessLimit is the wait for quiet in a document that has once failed to reach it.
	restlessLimit = 500 * time.Millisecond
)

// activity is a sample of how busy a tab is.
type activity struct {
	Changes int  `json:"changes"`
	Pending bool `json:"pending"`
	// events is as in [Traffic.Sample].
	events int
}

// Settle waits until no request, short timer or DOM change is pending, and reports
// whether that happened within limit.
func (p *Page) Settle(ctx context.Context, limit time.Duration) (bool, error) {
	_, settled, err := p.awaitQuiet(ctx, limit)
	return settled, err
}

// awaitQuiet is [Page.Settle] with the last sample that it took.
func (p *Page) awaitQuiet(ctx context.Context, limit time.Duration) (last activity, settled bool, err error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	previous := activity{Pending: true}
	for {
		current, err := p.sample(limited)
		if err != nil {
			return current, false, err
		}
		if !current.Pending && current == previous {
			return current, true, nil
		}
		pause := QuietPeriod
		if current.Pending {
			pause /= 4 // The quiet period starts as soon as that is over.
		}
		if previous = current; web.Sleep(limited, pause) != nil {
			return current, false, ctx.Err()
		}
	}
}

func (p *Page) sample(ctx context.Context) (activity, error) {
	var total activity
	for _, frame := range p.LoadedFrames() {
		isMain := frame == p.MainFrame()
		limited, cancel := p.FrameContext(ctx, frame, FrameTimeout)
		found, err := script.Call[struct {
			activity
			Workers []string
		}](limited, p.In(frame), "sample", nil)
		cancel()
		p.Traffic.forget(found.Workers)
		if isMain && pw.IsGone(err) {
			return total, err
		} else if isMain && err == nil {
			p.busySince = time.Time{}
		}
		total.Changes += found.Changes
		// The main frame fails to answer while it navigates.
		total.Pending = total.Pending || found.Pending || isMain && err != nil
	}
	p.leaveThirdParties(ctx)
	events, pending := p.Traffic.Sample()
	return activity{total.Changes, total.Pending || pending, events}, nil
}

// settled is how a tab's latest wait for quiet ended.
type settled struct {
	// document tells which document was waited for.
	document int
	// restless is set if it never went quiet, and lingering has the requests that were then pending.
	restless  bool
	lingering map[playwright.Request]struct{}
	// activity is the sample at which it went quiet.
	activity activity
}

// SettleLive waits, through script redirects, until the page is parsed and quiet, and reports
// whether that happened within SettleLimit. The caller has the tab's turn.
func (p *Page) SettleLive(ctx context.Context) (isSettled bool, err error) {
	limited, cancel := context.WithTimeout(ctx, SettleLimit)
	defer cancel()
	last, isSettled := p.plainlyDone(limited)
	if p.isRestless() {
		last, isSettled, err = p.awaitQuiet(limited, restlessLimit)
		// What the page has asked for since is still worth waiting for.
		for err == nil && !isSettled && p.Traffic.pendingBesides(p.settled.lingering) {
			if err = web.Sleep(limited, QuietPeriod); !p.Traffic.pendingBesides(p.settled.lingering) {
				last, isSettled, err = p.awaitQuiet(limited, 3*QuietPeriod)
				break
			}
		}
	}
	if err == nil && !isSettled && !p.isRestless() {
		last, isSettled, err = p.awaitQuiet(limited, SettleLimit)
	}
	if !isSettled && !pw.IsGone(err) && ctx.Err() == nil {
		last, isSettled, err = p.settleBesideOpenRequests(ctx)
	}
	if pw.IsGone(err) {
		return false, err
	}
	p.settled = settled{p.Traffic.Document().Number, !isSettled, p.Traffic.pendingNow(), last}
	return isSettled, ctx.Err()
}

// settleBesideOpenRequests stops waiting for fetches that have had their time, if the page is whole
// and quiet without them. They are long polls, or else the reply names them.
func (p *Page) settleBesideOpenRequests(ctx context.Context) (activity, bool, error) {
	open := p.Traffic.pendingNow()
	for request := range open {
		if !isFetch(request) {
			return activity{}, false, nil
		}
	}
	limited, cancel := context.WithTimeout(ctx, FrameTimeout)
	defer cancel()
	if waits, err := script.Call[bool](limited, p.MainFrame(), "looksUnfinished", nil); len(open) == 0 || waits || err != nil {
		return activity{}, false, nil
	}
	p.Traffic.leaveOpen(open)
	return p.awaitQuiet(ctx, 4*QuietPeriod)
}

// plainlyDone spares the quiet period of a page that has nothing left to wait for: a new document,
// or one that has answered an input by itself.
func (p *Page) plainlyDone(ctx context.Context) (activity, bool) {
	arrival := p.Traffic.Document().Number
	isNew := arrival != p.settled.document
	seen, err := script.Call[struct {
		activity
		Scripts int
		IsDone  bool
	}](ctx, p.In(p.MainFrame()), "finish", isNew)
	events, pending := p.Traffic.Sample()
	latest := p.Traffic.Document()
	// A module that was imported later runs some time after its request has ended.
	hasAll := isNew && seen.Scripts >= latest.scripts || !isNew && events == p.settled.activity.events
	isDone := err == nil && seen.IsDone && !seen.Pending && !pending && hasAll && arrival == latest.Number && len(p.Frames()) == 1
	if isDone {
		p.busySince = time.Time{}
	}
	return activity{Changes: seen.Changes, events: events}, isDone
}

// IsPlainlyDone reports whether a document that has just arrived needs no [Page.Settle].
func (p *Page) IsPlainlyDone(ctx context.Context) bool {
	limited, cancel := context.WithTimeout(ctx, FrameTimeout)
	defer cancel()
	_, isDone := p.plainlyDone(limited)
	return isDone
}

func (p *Page) isRestless() bool {
	return p.settled.restless && p.settled.document == p.Traffic.Document().Number
}

// SettleIfChanged is [Page.SettleLive] for a caller that has done nothing to the page. It
// returns at once if nothing has happened since the page was last quiet.
func (p *Page) SettleIfChanged(ctx context.Context) (isSettled bool, err error) {
	if p.isRestless() {
		last, isSettled, err := p.awaitQuiet(ctx, 2*QuietPeriod)
		if isSettled {
			p.settled = settled{document: p.settled.document, activity: last}
		}
		return isSettled, err
	}
	now, err := p.sample(ctx)
	if was := p.settled; err != nil || !now.Pending && now == was.activity && was.document == p.Traffic.Document().Number {
		return err == nil, err
	}
	return p.SettleLive(ctx)
}
