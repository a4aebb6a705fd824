package act

import (
	"cmp"
	"context"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/view"
)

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
	if before.Option >= 0 {
		return chooseOption(ctx, s, e, before)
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
	if before.takesText() || before.IsCell {
		watchFocus(ctx, s)
	}
	return c.press(ctx, s)
}

// chooseOption stands in for a click in a select's own popup, which is no part of the page.
func chooseOption(ctx context.Context, s *Step, option *view.Element, before control) error {
	lists := s.related(ctx, option, "selectOf", nil)
	if len(lists) == 0 || before.Option >= len(before.Options) {
		return refusal(ctx, s, option, approach{State: "hidden"})
	}
	list := &view.Element{ElementHandle: lists[0], Frame: option.Frame, Label: s.LabelOf(ctx, option.Frame, lists[0])}
	if _, err := reach(ctx, s, list, true); err != nil {
		return err
	}
	e := &entry{Element: list, before: before, want: before.Options[before.Option].Label, options: []int{before.Option}}
	s.checks = append(s.checks, func(ctx context.Context) { readBack(ctx, s, e) })
	return enter(ctx, s, e)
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
