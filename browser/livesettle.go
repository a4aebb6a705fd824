package browser

import (
	"context"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/web"
)

// restlessLimit is the wait for quiet in a document that has once failed to reach it.
const restlessLimit = 500 * time.Millisecond

// calm is how a tab's latest wait for quiet ended.
type calm struct {
	// navigations tells which document was waited for.
	navigations int
	// restless is set if it never went quiet, and lingering has the requests that were then pending.
	restless  bool
	lingering map[playwright.Request]struct{}
	// activity is the sample at which it went quiet.
	activity activity
}

// settleLive waits, through script redirects, until the page is parsed and quiet, and reports
// whether that happened within settleLimit. The caller has the tab's turn.
func (t *Tab) settleLive(ctx context.Context) (settled bool, err error) {
	limited, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	last, settled := t.plainlyDone(limited)
	if t.isRestless() {
		last, settled, err = t.quieten(limited, restlessLimit)
		// What the page has asked for since is still worth waiting for.
		for err == nil && !settled && t.traffic.pendingBesides(t.view.calm.lingering) {
			if err = web.Sleep(limited, quietPeriod); !t.traffic.pendingBesides(t.view.calm.lingering) {
				last, settled, err = t.quieten(limited, 3*quietPeriod)
				break
			}
		}
	}
	if err == nil && !settled && !t.isRestless() {
		last, settled, err = t.quieten(limited, settleLimit)
	}
	if isGone(err) {
		return false, err
	}
	t.view.calm = calm{t.traffic.document().navigations, !settled, t.traffic.pendingNow(), last}
	return settled, ctx.Err()
}

// plainlyDone spares the quiet period of a new document that has nothing left to wait for.
func (t *Tab) plainlyDone(ctx context.Context) (activity, bool) {
	arrival := t.traffic.document().navigations
	if arrival == t.view.calm.navigations {
		return activity{}, false
	}
	if done, _ := call[bool](ctx, t.page.MainFrame(), "isPlainlyDone", nil); !done || len(t.page.Frames()) > 1 {
		return activity{}, false
	}
	last, err := t.sample(ctx)
	return last, err == nil && !last.Pending && arrival == t.traffic.document().navigations
}

func (t *Tab) isRestless() bool {
	return t.view.calm.restless && t.view.calm.navigations == t.traffic.document().navigations
}

// settleIfStirred is [Tab.settleLive] for a caller that has done nothing to the page. It
// returns at once if nothing has happened since the page was last quiet.
func (t *Tab) settleIfStirred(ctx context.Context) (settled bool, err error) {
	if t.isRestless() {
		last, settled, err := t.quieten(ctx, 2*quietPeriod)
		if settled {
			t.view.calm = calm{navigations: t.view.calm.navigations, activity: last}
		}
		return settled, err
	}
	now, err := t.sample(ctx)
	if was := t.view.calm; err != nil || !now.Pending && now == was.activity && was.navigations == t.traffic.document().navigations {
		return err == nil, err
	}
	return t.settleLive(ctx)
}
