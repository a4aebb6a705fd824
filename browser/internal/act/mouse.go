package act

import (
	"cmp"
	"context"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/browser/internal/view"
)

const dragSteps = 8

// Click clicks an element, with the left button unless it names another.
type Click struct {
	Target
	Double    bool
	Button    string
	Modifiers []string
}

// Run implements [Action].
func (c Click) Run(ctx context.Context, s *Step) error {
	e, err := s.beginAt(ctx, c.Target)
	if err != nil {
		return err
	}
	return c.on(ctx, s, e)
}

func (c Click) on(ctx context.Context, s *Step, e *view.Element) error {
	before, err := inspect(ctx, e)
	if err != nil {
		return err
	}
	if before.Disabled {
		return disabledError(e)
	}
	if c.Button == "middle" && before.takesText() && s.Mask.HasSecrets() {
		return errPaste() // On Linux, that button pastes what was last selected.
	}
	if err := pointAt(ctx, s, e); err != nil {
		return err
	}
	watchValidation(ctx, s, e)
	watchScroll(ctx, s)
	watchValue(s, e, before)
	if before.takesText() {
		watchFocus(ctx, s)
	}
	return c.press(ctx, s)
}

// press clicks where the mouse is. Keys and buttons are let go even if ctx ends first.
func (c Click) press(ctx context.Context, s *Step) error {
	button := playwright.MouseButton(cmp.Or(c.Button, "left"))
	return sendInput(ctx, s, func() (err error) {
		for _, key := range c.Modifiers {
			err = cmp.Or(err, s.Keyboard().Down(key))
		}
		for count := 1; err == nil && (count == 1 || count == 2 && c.Double); count++ {
			err = cmp.Or(s.Mouse().Down(playwright.MouseDownOptions{Button: &button, ClickCount: &count}),
				s.Mouse().Up(playwright.MouseUpOptions{Button: &button, ClickCount: &count}))
		}
		for _, key := range c.Modifiers {
			err = cmp.Or(err, s.Keyboard().Up(key))
		}
		return err
	})
}

// Hover moves the mouse onto an element.
type Hover struct{ Target }

// Run implements [Action].
func (h Hover) Run(ctx context.Context, s *Step) error {
	e, err := s.beginAt(ctx, h.Target)
	if err != nil {
		return err
	}
	return pointAt(ctx, s, e)
}

// Drag carries one element onto another.
type Drag struct{ From, To Target }

// Run implements [Action].
func (d Drag) Run(ctx context.Context, s *Step) error {
	if err := s.Refuse("dragging"); err != nil {
		return err
	}
	from, err := s.find(ctx, d.From)
	if err != nil {
		return err
	}
	to, err := s.find(ctx, d.To)
	if err != nil {
		return err
	}
	if err := s.begin(ctx, true); err != nil {
		return err
	}
	if _, err := reach(ctx, s, to, false); err != nil {
		return err
	}
	if err := pointAt(ctx, s, from); err != nil {
		return err
	}
	start, err := reach(ctx, s, from, false)
	if err != nil {
		return err
	}
	mouse := s.Mouse()
	err = pw.Do(ctx, func() error { return mouse.Down() })
	if err == nil {
		err = carry(ctx, s, start, to)
	}
	return cmp.Or(err, pw.Do(ctx, func() error { return mouse.Up() }))
}

// carry moves a pressed mouse to an element, starting the drag before any scrolling.
func carry(ctx context.Context, s *Step, start point, to *view.Element) error {
	if err := moveMouse(ctx, s, point{start.X + dragSteps, start.Y}, 2); err != nil {
		return err
	}
	end, err := reach(ctx, s, to, false)
	if err != nil {
		return err
	}
	// A page accepts a drop only after a second move over the target.
	return cmp.Or(moveMouse(ctx, s, end, dragSteps), moveMouse(ctx, s, end, 1))
}
