package page

import (
	"context"
	"time"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/internal/base/web"
)

const (
	// SettleLimit is the longest wait for a page that never goes quiet.
	SettleLimit = 5 * time.Second
	// QuietPeriod is how long a page with nothing pending must stay unchanged.
	QuietPeriod = 40 * time.Millisecond
)

// activity is a sample of how busy a tab is.
type activity struct {
	Changes int  `json:"changes"`
	Pending bool `json:"pending"`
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
		found, err := script.Call[activity](limited, frame, "sample", nil)
		cancel()
		if isMain && pw.IsGone(err) {
			return total, err
		}
		total.Changes += found.Changes
		// The main frame fails to answer while it navigates.
		total.Pending = total.Pending || found.Pending || isMain && err != nil
	}
	events, pending := p.Traffic.Sample()
	return activity{total.Changes + events, total.Pending || pending}, nil
}
