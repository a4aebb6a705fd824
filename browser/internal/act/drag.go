package act

import (
	"cmp"
	"context"

	"awr/browser/internal/pw"
	"awr/browser/internal/view"
)

const dragSteps = 8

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
