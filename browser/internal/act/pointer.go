package act

import (
	"cmp"
	"context"
	"math"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/browser/internal/view"
	"awr/output"
)

const (
	// obstaclePatience is how long a cover may take to fade, a menu to open or a target to stop.
	obstaclePatience = 700 * time.Millisecond
	deepestMenu      = 4
)

type point = view.Point

// approach is where a pointer would reach an element, or why it would not. See aim.js.
type approach struct {
	point
	State   string
	Hovered bool
	// frameElement is set if the obstacle lies outside the element's frame, over that one.
	frameElement *view.Element
}

// aim hit-tests an element in its own frame, and then in each frame around it.
func aim(ctx context.Context, s *Step, e *view.Element, forKeys bool) (approach, error) {
	if e.At != nil {
		return approach{point: *e.At, State: "ready", Hovered: true}, nil
	}
	seen, err := script.Ask[approach](ctx, e, "aim", map[string]bool{"forKeys": forKeys})
	for frame := e.Frame; err == nil && seen.State == "ready" && frame.ParentFrame() != nil; frame = frame.ParentFrame() {
		var handle playwright.ElementHandle
		if handle, err = pw.Await(ctx, frame.FrameElement); err != nil {
			break
		}
		s.held = append(s.held, handle)
		hovered := seen.Hovered
		seen, err = script.Ask[approach](ctx, handle, "aimThroughFrame", seen.point)
		seen.Hovered, seen.frameElement = hovered, &view.Element{ElementHandle: handle, Frame: frame.ParentFrame()}
	}
	if err != nil && ctx.Err() == nil && !pw.IsGone(err) {
		return approach{State: "gone"}, nil // Its document has been replaced.
	}
	return seen, err
}

// patientAim gives an obstacle a moment to go.
func patientAim(ctx context.Context, s *Step, e *view.Element, forKeys bool) (seen approach, err error) {
	pw.Poll(ctx, obstaclePatience, func() bool {
		seen, err = aim(ctx, s, e, forKeys)
		return err != nil || seen.State == "ready" || seen.State == "gone"
	})
	return seen, err
}

// reach returns where a pointer can reach an element, or an error that names the obstacle.
func reach(ctx context.Context, s *Step, e *view.Element, forKeys bool) (point, error) {
	seen, err := patientAim(ctx, s, e, forKeys)
	if err == nil && seen.State != "ready" {
		err = refusal(ctx, s, e, seen)
	}
	return seen.point, err
}

func refusal(ctx context.Context, s *Step, e *view.Element, seen approach) error {
	switch seen.State {
	case "gone":
		return output.StaleRef.Errorf("%s left the page before it could be used", e.Label).WithHint("Read the page again.")
	case "covered":
		return coverRefusal(ctx, s, e, seen)
	case "unreachable":
		return output.NotActionable.Errorf("%s takes no pointer events, or lies outside the page", e.Label).WithHint("Open what holds it first, or use press.")
	}
	for _, opener := range s.related(ctx, e, "openers", false) {
		name := s.LabelOf(ctx, e.Frame, opener)
		return output.NotActionable.Errorf("%s is hidden, in a closed part of the page at %s", e.Label, name).WithHint("Click %s first.", name)
	}
	return output.NotActionable.Errorf("%s is hidden", e.Label).WithHint("Open what holds it first, or read the page again.")
}

func coverRefusal(ctx context.Context, s *Step, e *view.Element, seen approach) error {
	covered, at := e, (*point)(nil)
	if seen.frameElement != nil {
		covered, at = seen.frameElement, &seen.point
	}
	var names []string
	for _, obstacle := range s.related(ctx, covered, "obstacles", at) {
		names = append(names, s.LabelOf(ctx, covered.Frame, obstacle))
	}
	if len(names) < 2 {
		return output.Covered.Errorf("%s is covered by %s", e.Label, cmp.Or(strings.Join(names, ""), "another element")).
			WithHint("Wait for it to go, or press Escape.")
	}
	return output.Covered.Errorf("%s is covered by %s, which has %s", e.Label, names[0], strings.Join(names[1:], ", ")).
		WithHint("Close it with one of those first.")
}

// pointAt moves the mouse onto an element, by way of the menus that open on hover, and waits
// until the element holds still under it.
func pointAt(ctx context.Context, s *Step, e *view.Element) error {
	seen, err := aim(ctx, s, e, false)
	if err == nil && seen.State == "hidden" {
		seen, err = hoverOpen(ctx, s, e)
	} else if err == nil && seen.State != "ready" {
		seen, err = patientAim(ctx, s, e, false)
	}
	for end := time.Now().Add(obstaclePatience); err == nil; {
		if seen.State != "ready" {
			return refusal(ctx, s, e, seen)
		}
		at := seen.point
		if err = moveMouse(ctx, s, at, 1); err != nil || time.Now().After(end) {
			break
		}
		seen, err = patientAim(ctx, s, e, false)
		if seen.State == "ready" && seen.Hovered && math.Hypot(seen.X-at.X, seen.Y-at.Y) < 1 {
			break
		}
	}
	return err
}

// hoverOpen hovers over what holds a hidden element, level by level, for as long as that helps.
func hoverOpen(ctx context.Context, s *Step, e *view.Element) (seen approach, err error) {
	var last point
	for range deepestMenu {
		openers := s.related(ctx, e, "openers", true)
		if len(openers) == 0 {
			break
		}
		opener, err := aim(ctx, s, &view.Element{ElementHandle: openers[0], Frame: e.Frame}, false)
		if err != nil || opener.State != "ready" || opener.point == last {
			break
		}
		last = opener.point
		if err := moveMouse(ctx, s, last, 1); err != nil {
			return seen, err
		}
		if seen, err = patientAim(ctx, s, e, false); err != nil || seen.State != "hidden" {
			return seen, err
		}
	}
	return aim(ctx, s, e, false)
}

func moveMouse(ctx context.Context, s *Step, to point, steps int) error {
	return pw.Do(ctx, func() error { return s.Mouse().Move(to.X, to.Y, playwright.MouseMoveOptions{Steps: &steps}) })
}

// turnWheel scrolls whatever lies under an element, also a pane that a script moves.
func turnWheel(ctx context.Context, s *Step, e *view.Element, notch point, count int) error {
	at, err := reach(ctx, s, e, false)
	if err == nil {
		err = moveMouse(ctx, s, at, 1)
	}
	for ; count > 0 && err == nil; count-- {
		err = pw.Do(ctx, func() error { return s.Mouse().Wheel(notch.X, notch.Y) })
	}
	if err == nil {
		_, err = s.Settle(ctx, obstaclePatience)
	}
	return err
}

// sendInput sends input to a page, which may answer by closing its tab, or with a long computation.
func sendInput(ctx context.Context, s *Step, input func() error) error {
	wasInTime := ctx.Err() == nil
	if err := pw.Do(ctx, input); !s.ClosedItself(err) && (!wasInTime || !pw.IsLate(err) || !s.IsBusy()) {
		return err
	}
	return nil
}
