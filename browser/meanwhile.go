package browser

import (
	"context"
	"time"

	"awr/browser/internal/page"
	"awr/browser/internal/view"
)

// idleDelay is how long a tab must go unused before it takes a look at its page by itself.
const idleDelay = 150 * time.Millisecond

// told is what the caller last learnt of a tab, so that the next action can say what has changed
// since. It belongs to whoever has the tab's turn.
type told struct {
	content  *view.Observation
	loaderID string
	// unanswered are the writes that a reply named as such.
	unanswered []Request
	// version tells a look that was put off that the caller has come back.
	version int
}

func (t *told) set(content *view.Observation, loaderID string) {
	t.content, t.loaderID, t.version = content, loaderID, t.version+1
}

// lookWhenIdle is for after a call that showed the page without observing it. A caller who goes
// straight on does not pay for the look.
func (t *Tab) lookWhenIdle() {
	t.told.set(nil, "")
	version := t.told.version
	time.AfterFunc(idleDelay, func() {
		select {
		case t.turn <- struct{}{}:
			defer func() { <-t.turn }()
		default:
			return
		}
		if t.told.version != version || page.RefuseLocal(t.page.URL()) != nil {
			return
		}
		ctx, cancel := context.WithTimeout(t.page.Traffic.Viable, page.FrameTimeout)
		defer cancel()
		if place, err := t.page.Place(ctx); err == nil {
			content, _ := t.view.Observe(ctx) // Without it, the next action tells only of its own effects.
			t.told.set(content, place.LoaderID)
		}
	})
}

// reportMeanwhile tells what the page did between the last call and the start of this action.
func (r *run) reportMeanwhile() {
	was, start := &r.tab.told, r.step.Start
	switch {
	case was.loaderID == "" || start.Content == nil:
	case was.loaderID != start.Place.LoaderID:
		r.result.Meanwhile.MovedTo = r.tab.page.Mask.Apply(start.Place.Address())
	case was.content != nil:
		r.result.Meanwhile.Difference = differenceOf(start.Content.Since(was.content))
	}
	was.set(nil, "")
}
