package act

import (
	"cmp"
	"context"
	"math"
	"time"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/browser/internal/view"
	"awr/internal/base/web"
)

const (
	// dragStart is past the distance at which libraries tell a drag from a click.
	dragStart = 12
	// Libraries look at the pointer once a frame, or on a timer, and ignore it while items slide.
	dragSteps, dragPause, dropPause = 10, 20 * time.Millisecond, 120 * time.Millisecond
)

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
	watchPlace(ctx, s, from)
	mouse := s.Mouse()
	err = pw.Do(ctx, func() error { return mouse.Down() })
	if err == nil {
		err = carry(ctx, s, start, to)
	}
	return cmp.Or(err, pw.Do(ctx, func() error { return mouse.Up() }))
}

// watchPlace reports where an item has come to stand in its list.
func watchPlace(ctx context.Context, s *Step, e *view.Element) {
	type place struct{ Before, After string }
	was, _ := script.Ask[place](ctx, e, "neighbours", nil)
	s.checks = append(s.checks, func(ctx context.Context) {
		switch now, err := script.Ask[place](ctx, e, "neighbours", nil); {
		case err != nil || now == was:
		case now.Before != "":
			s.remarkChange("%s now comes after %s.", e.Label, s.Quote(now.Before))
		case now.After != "":
			s.remarkChange("%s now comes first, before %s.", e.Label, s.Quote(now.After))
		}
	})
}

// carry moves a pressed mouse to where an element was when the drag began. Items make way meanwhile.
func carry(ctx context.Context, s *Step, start point, to *view.Element) error {
	end, err := reach(ctx, s, to, false)
	if err != nil {
		return err
	}
	if to.At == nil {
		offset, _ := script.Ask[point](ctx, to, "dropPoint", point{X: end.X - start.X, Y: end.Y - start.Y}) // Without it, the middle will do.
		end = point{X: end.X + offset.X, Y: end.Y + offset.Y}
	}
	along := func(share float64) point {
		return point{X: start.X + share*(end.X-start.X), Y: start.Y + share*(end.Y-start.Y)}
	}
	move := func(to point, steps int, pause time.Duration) {
		if err == nil {
			err = cmp.Or(moveMouse(ctx, s, to, steps), web.Sleep(ctx, pause))
		}
	}
	begun := min(dragStart/max(math.Hypot(end.X-start.X, end.Y-start.Y), 1), 1)
	move(along(begun), 3, dropPause)
	for i := 1; i <= dragSteps; i++ {
		move(along(begun+(1-begun)*float64(i)/dragSteps), 1, dragPause)
	}
	// A page accepts a drop only after further moves over the target.
	for range 2 {
		move(point{X: end.X + 1, Y: end.Y}, 1, dropPause/2)
		move(end, 1, dropPause/2)
	}
	return err
}
