package browser

import (
	"context"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/internal/base/web"
)

const (
	// settleLimit is the longest wait for a page that never goes quiet.
	settleLimit = 5 * time.Second
	// quietPeriod is how long a page with nothing pending must stay unchanged.
	quietPeriod = 40 * time.Millisecond
	// frameTimeout bounds a call into a frame other than the main one, which may be hung.
	frameTimeout = time.Second
	// hangLimit is how long a script may hold the page once waiting is over.
	hangLimit = 3 * time.Second
)

// activity is a sample of how busy a tab is.
type activity struct {
	Changes int  `json:"changes"`
	Pending bool `json:"pending"`
}

// settle waits until no request, short timer or DOM change is pending, and reports
// whether that happened within limit.
func (t *tab) settle(ctx context.Context, limit time.Duration) (bool, error) {
	_, settled, err := t.quieten(ctx, limit)
	return settled, err
}

// quieten is [tab.settle] with the last sample that it took.
func (t *tab) quieten(ctx context.Context, limit time.Duration) (last activity, settled bool, err error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	previous := activity{Pending: true}
	for {
		current, err := t.sample(limited)
		if err != nil {
			return current, false, err
		}
		if !current.Pending && current == previous {
			return current, true, nil
		}
		pause := quietPeriod
		if current.Pending {
			pause /= 4 // The quiet period starts as soon as that is over.
		}
		if previous = current; web.Sleep(limited, pause) != nil {
			return current, false, ctx.Err()
		}
	}
}

// letParse waits for the end of the HTML, which slow scripts may hold up for longer than
// settleLimit. It waits for no event, since a parser that a download cut short fires none.
func (t *tab) letParse(ctx context.Context) {
	limited, cancel := withShare(ctx, 1.0/3)
	defer cancel()
	for {
		parsed, _ := call[bool](limited, t.page.MainFrame(), "isParsed", nil)
		if parsed || web.Sleep(limited, quietPeriod/4) != nil {
			return
		}
	}
}

// stopIfHung ends the page's scripts for good if one never yields, and reports whether it did.
func (t *tab) stopIfHung(ctx context.Context) bool {
	limited, cancel := context.WithTimeout(ctx, hangLimit)
	defer cancel()
	if _, _ = call[activity](limited, t.page.MainFrame(), "sample", nil); limited.Err() == nil {
		return false
	}
	return do(ctx, func() error {
		if _, err := t.session.Send("Emulation.setScriptExecutionDisabled", map[string]any{"value": true}); err != nil {
			return err
		}
		_, err := t.session.Send("Runtime.terminateExecution", nil)
		return err
	}) == nil
}

func (t *tab) sample(ctx context.Context) (activity, error) {
	var total activity
	for _, frame := range t.loadedFrames() {
		isMain := frame == t.page.MainFrame()
		limited, cancel := frameContext(ctx, isMain)
		found, err := call[activity](limited, frame, "sample", nil)
		cancel()
		if isMain && isGone(err) {
			return total, err
		}
		total.Changes += found.Changes
		// The main frame fails to answer while it navigates.
		total.Pending = total.Pending || found.Pending || isMain && err != nil
	}
	events, pending := t.traffic.sample()
	return activity{total.Changes + events, total.Pending || pending}, nil
}

// loadedFrames returns the main frame and every other that has a document.
func (t *tab) loadedFrames() []playwright.Frame {
	var loaded []playwright.Frame
	for _, frame := range t.page.Frames() {
		if frame == t.page.MainFrame() || frame.URL() != "" && frame.URL() != errorPageURL && !frame.IsDetached() {
			loaded = append(loaded, frame)
		}
	}
	return loaded
}

func frameContext(ctx context.Context, isMain bool) (context.Context, context.CancelFunc) {
	if isMain {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, frameTimeout)
}
