package browser

import (
	"cmp"
	"context"
	"math"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/output"
)

const (
	// obstaclePatience is how long a cover may take to fade, a menu to open or a target to stop.
	obstaclePatience = 700 * time.Millisecond
	deepestMenu      = 4
	dragSteps        = 8
)

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// approach is where a pointer would reach an element, or why it would not. See aim.js.
type approach struct {
	point
	State   string
	Hovered bool
	// frameElement is set if the obstacle lies outside the element's frame, over that one.
	frameElement *element
}

// sight hit-tests an element in its own frame, and then in each frame around it.
func (s *step) sight(ctx context.Context, e *element, forKeys bool) (approach, error) {
	seen, err := ask[approach](ctx, e, "aim", map[string]bool{"forKeys": forKeys})
	for frame := e.frame; err == nil && seen.State == "ready" && frame.ParentFrame() != nil; frame = frame.ParentFrame() {
		var handle playwright.ElementHandle
		if handle, err = await(ctx, frame.FrameElement); err != nil {
			break
		}
		s.held = append(s.held, handle)
		hovered := seen.Hovered
		seen, err = ask[approach](ctx, handle, "aimThroughFrame", seen.point)
		seen.Hovered, seen.frameElement = hovered, &element{ElementHandle: handle, frame: frame.ParentFrame()}
	}
	if err != nil && ctx.Err() == nil && !isGone(err) {
		return approach{State: "gone"}, nil // Its document has been replaced.
	}
	return seen, err
}

// patientSight gives an obstacle a moment to go.
func (s *step) patientSight(ctx context.Context, e *element, forKeys bool) (seen approach, err error) {
	poll(ctx, obstaclePatience, func() bool {
		seen, err = s.sight(ctx, e, forKeys)
		return err != nil || seen.State == "ready" || seen.State == "gone"
	})
	return seen, err
}

// reach returns where a pointer can reach an element, or an error that names the obstacle.
func (s *step) reach(ctx context.Context, e *element, forKeys bool) (point, error) {
	seen, err := s.patientSight(ctx, e, forKeys)
	if err == nil && seen.State != "ready" {
		err = s.refusal(ctx, e, seen)
	}
	return seen.point, err
}

func (s *step) refusal(ctx context.Context, e *element, seen approach) error {
	switch seen.State {
	case "gone":
		return output.StaleRef.Errorf("%s left the page before it could be used", e.label).WithHint("Read the page again.")
	case "covered":
		return s.coverRefusal(ctx, e, seen)
	case "unreachable":
		return output.NotActionable.Errorf("%s takes no pointer events, or lies outside the page", e.label).WithHint("Open what holds it first, or use press.")
	}
	for _, opener := range s.related(ctx, e, "openers", false) {
		name := s.tab.labelOf(ctx, e.frame, opener)
		return output.NotActionable.Errorf("%s is hidden, in a closed part of the page at %s", e.label, name).WithHint("Click %s first.", name)
	}
	return output.NotActionable.Errorf("%s is hidden", e.label).WithHint("Open what holds it first, or read the page again.")
}

func (s *step) coverRefusal(ctx context.Context, e *element, seen approach) error {
	covered, at := e, (*point)(nil)
	if seen.frameElement != nil {
		covered, at = seen.frameElement, &seen.point
	}
	var names []string
	for _, obstacle := range s.related(ctx, covered, "obstacles", at) {
		names = append(names, s.tab.labelOf(ctx, covered.frame, obstacle))
	}
	if len(names) < 2 {
		return output.Covered.Errorf("%s is covered by %s", e.label, cmp.Or(strings.Join(names, ""), "another element")).
			WithHint("Wait for it to go, or press Escape.")
	}
	return output.Covered.Errorf("%s is covered by %s, which has %s", e.label, names[0], strings.Join(names[1:], ", ")).
		WithHint("Close it with one of those first.")
}

// pointAt moves the mouse onto an element, by way of the menus that open on hover, and waits
// until the element holds still under it.
func (s *step) pointAt(ctx context.Context, e *element) error {
	seen, err := s.sight(ctx, e, false)
	if err == nil && seen.State == "hidden" {
		seen, err = s.hoverOpen(ctx, e)
	} else if err == nil && seen.State != "ready" {
		seen, err = s.patientSight(ctx, e, false)
	}
	for end := time.Now().Add(obstaclePatience); err == nil; {
		if seen.State != "ready" {
			return s.refusal(ctx, e, seen)
		}
		at := seen.point
		if err = s.moveMouse(ctx, at, 1); err != nil || time.Now().After(end) {
			break
		}
		seen, err = s.patientSight(ctx, e, false)
		if seen.State == "ready" && seen.Hovered && math.Hypot(seen.X-at.X, seen.Y-at.Y) < 1 {
			break
		}
	}
	return err
}

// hoverOpen hovers over what holds a hidden element, level by level, for as long as that helps.
func (s *step) hoverOpen(ctx context.Context, e *element) (seen approach, err error) {
	var last point
	for range deepestMenu {
		openers := s.related(ctx, e, "openers", true)
		if len(openers) == 0 {
			break
		}
		opener, err := s.sight(ctx, &element{ElementHandle: openers[0], frame: e.frame}, false)
		if err != nil || opener.State != "ready" || opener.point == last {
			break
		}
		last = opener.point
		if err := s.moveMouse(ctx, last, 1); err != nil {
			return seen, err
		}
		if seen, err = s.patientSight(ctx, e, false); err != nil || seen.State != "hidden" {
			return seen, err
		}
	}
	return s.sight(ctx, e, false)
}

func (s *step) moveMouse(ctx context.Context, to point, steps int) error {
	return do(ctx, func() error { return s.tab.page.Mouse().Move(to.X, to.Y, playwright.MouseMoveOptions{Steps: &steps}) })
}

// pressMouse clicks where the mouse is. Keys and buttons are let go even if ctx ends first.
func (s *step) pressMouse(ctx context.Context) error {
	page, button := s.tab.page, playwright.MouseButton(cmp.Or(s.Button, "left"))
	return s.sendInput(ctx, func() (err error) {
		for _, key := range s.Modifiers {
			err = cmp.Or(err, page.Keyboard().Down(key))
		}
		for count := 1; err == nil && (count == 1 || count == 2 && s.DoubleClick); count++ {
			err = cmp.Or(page.Mouse().Down(playwright.MouseDownOptions{Button: &button, ClickCount: &count}),
				page.Mouse().Up(playwright.MouseUpOptions{Button: &button, ClickCount: &count}))
		}
		for _, key := range s.Modifiers {
			err = cmp.Or(err, page.Keyboard().Up(key))
		}
		return err
	})
}

// sendInput sends input to a page, which may answer by closing its tab.
func (s *step) sendInput(ctx context.Context, input func() error) error {
	if err := do(ctx, input); !s.tab.closedItself(err) {
		return err
	}
	return nil
}

func (s *step) click(ctx context.Context) error {
	e, err := s.target(ctx)
	if err != nil {
		return err
	}
	return s.clickOn(ctx, e)
}

func (s *step) clickOn(ctx context.Context, e *element) error {
	before, err := ask[control](ctx, e, "inspect", nil)
	if err != nil {
		return err
	}
	if before.Disabled {
		return disabledError(e)
	}
	if s.Button == "middle" && before.takesText() && s.tab.mask().HasSecrets() {
		return errPaste() // On Linux, that button pastes what was last selected.
	}
	if err := s.pointAt(ctx, e); err != nil {
		return err
	}
	s.watchValidation(ctx, e)
	s.watchScroll(ctx)
	s.watchValue(e, before)
	if before.takesText() {
		s.watchFocus(ctx)
	}
	return s.pressMouse(ctx)
}

func (s *step) hover(ctx context.Context) error {
	e, err := s.target(ctx)
	if err != nil {
		return err
	}
	return s.pointAt(ctx, e)
}

func (s *step) drag(ctx context.Context) error {
	from, err := s.find(ctx, s.StartRef, s.StartSelector)
	if err != nil {
		return err
	}
	to, err := s.find(ctx, s.EndRef, s.EndSelector)
	if err != nil {
		return err
	}
	if err := s.begin(ctx, true); err != nil {
		return err
	}
	if _, err := s.reach(ctx, to, false); err != nil {
		return err
	}
	if err := s.pointAt(ctx, from); err != nil {
		return err
	}
	start, err := s.reach(ctx, from, false)
	if err != nil {
		return err
	}
	mouse := s.tab.page.Mouse()
	err = do(ctx, func() error { return mouse.Down() })
	if err == nil {
		err = s.carry(ctx, start, to)
	}
	return cmp.Or(err, do(ctx, func() error { return mouse.Up() }))
}

// carry moves a pressed mouse to an element, starting the drag before any scrolling.
func (s *step) carry(ctx context.Context, start point, to *element) error {
	if err := s.moveMouse(ctx, point{start.X + dragSteps, start.Y}, 2); err != nil {
		return err
	}
	end, err := s.reach(ctx, to, false)
	if err != nil {
		return err
	}
	// A page accepts a drop only after a second move over the target.
	return cmp.Or(s.moveMouse(ctx, end, dragSteps), s.moveMouse(ctx, end, 1))
}
