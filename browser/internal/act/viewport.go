package act

import (
	"cmp"
	"context"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/browser/internal/view"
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
	type position struct {
		From, To, Room int
		IsScripted     bool
	}
	scrollPane := func(ctx context.Context, measureOnly bool) (position, error) {
		return script.Ask[position](ctx, in, "scrollPane", map[string]any{"direction": a.Direction, "amount": a.Amount, "measureOnly": measureOnly})
	}
	moved, err := scrollPane(ctx, false)
	if e, ok := in.(*view.Element); ok && err == nil && moved.IsScripted {
		return a.byWheel(ctx, s, e)
	}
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

// byWheel scrolls a pane that a script moves. What that brings into view is its only report.
func (a Scroll) byWheel(ctx context.Context, s *Step, e *view.Element) error {
	// Some panes move by the notch, however far it says to.
	const notch, screen, far, mostRounds = 50, 150, 2000, 40
	way := map[string]point{
		"down": {Y: notch}, "up": {Y: -notch}, "right": {X: notch}, "left": {X: -notch}, "bottom": {Y: far}, "top": {Y: -far},
	}[a.Direction]
	if a.Direction != "top" && a.Direction != "bottom" {
		return turnWheel(ctx, s, e, way, min(max(cmp.Or(a.Amount, screen)/notch, 1), 100))
	}
	shown := ""
	for range mostRounds {
		if err := turnWheel(ctx, s, e, way, 20); err != nil {
			return err
		}
		state, err := inspect(ctx, e)
		if err != nil || state.Value == shown {
			return err
		}
		shown = state.Value
	}
	return nil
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
