package act

import (
	"context"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
)

// Scroll scrolls the page, or the pane of an element, by an amount or else by a screen.
type Scroll struct {
	Target
	Direction string
	Amount    int
}

// Run implements [Action].
func (a Scroll) Run(ctx context.Context, s *Step) error {
	in, err := s.beginAtOrInPage(ctx, a.Target)
	if err != nil {
		return err
	}
	type position struct{ From, To, Room int }
	scrollPane := func(ctx context.Context, measureOnly bool) (position, error) {
		return script.Ask[position](ctx, in, "scrollPane", map[string]any{"direction": a.Direction, "amount": a.Amount, "measureOnly": measureOnly})
	}
	moved, err := scrollPane(ctx, false)
	s.checks = append(s.checks, func(ctx context.Context) {
		now, err := scrollPane(ctx, true) // A feed may have grown meanwhile.
		if err != nil {
			now = moved
		}
		switch {
		case moved.To == moved.From:
			s.remark("It scrolls no further %s, at %d of %d px.", a.Direction, now.To, now.Room)
		case now.To >= now.Room-1:
			s.remarkChange("Scrolled to the end, at %d px.", now.To)
		default:
			s.remarkChange("Scrolled to %d of %d px.", now.To, now.Room)
		}
	})
	return err
}

// ScrollIntoView brings an element into view.
type ScrollIntoView struct{ Target }

// Run implements [Action].
func (a ScrollIntoView) Run(ctx context.Context, s *Step) error {
	e, err := s.beginAt(ctx, a.Target)
	if err != nil {
		return err
	}
	outcome, err := script.Ask[struct{ Hidden, Moved bool }](ctx, e, "bringIntoView", nil)
	if outcome.Hidden {
		return refusal(ctx, s, e, approach{State: "hidden"})
	}
	s.Changed = outcome.Moved
	s.remark("%s is in view.", e.Label)
	return err
}

// Resize sets the size of the viewport.
type Resize struct{ Width, Height int }

// Run implements [Action].
func (a Resize) Run(ctx context.Context, s *Step) error {
	if err := s.begin(ctx, true); err != nil {
		return err
	}
	before := s.ViewportSize()
	s.Changed = before == nil || before.Width != a.Width || before.Height != a.Height
	s.remark("The viewport is %d by %d px.", a.Width, a.Height)
	return pw.Do(ctx, func() error { return s.SetViewportSize(a.Width, a.Height) })
}
