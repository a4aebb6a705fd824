package page

import (
	"context"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/internal/base/web"
)

// restlessLimit is the wait for quiet in a document that has once failed to reach it.
const restlessLimit = 500 * time.Millisecond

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
	if pw.IsGone(err) {
		return false, err
	}
	p.settled = settled{p.Traffic.Document().Number, !isSettled, p.Traffic.pendingNow(), last}
	return isSettled, ctx.Err()
}

// plainlyDone spares the quiet period of a new document that has nothing left to wait for.
func (p *Page) plainlyDone(ctx context.Context) (activity, bool) {
	arrival := p.Traffic.Document().Number
	if arrival == p.settled.document {
		return activity{}, false
	}
	if done, _ := script.Call[bool](ctx, p.MainFrame(), "isPlainlyDone", nil); !done || len(p.Frames()) > 1 {
		return activity{}, false
	}
	last, err := p.sample(ctx)
	return last, err == nil && !last.Pending && arrival == p.Traffic.Document().Number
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
