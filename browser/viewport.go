package browser

import "context"

func (s *step) scroll(ctx context.Context) error {
	in, err := s.targetOrPage(ctx)
	if err != nil {
		return err
	}
	type position struct{ From, To, Room int }
	scrollPane := func(ctx context.Context, measureOnly bool) (position, error) {
		return ask[position](ctx, in, "scrollPane", map[string]any{"direction": s.Direction, "amount": s.Amount, "measureOnly": measureOnly})
	}
	moved, err := scrollPane(ctx, false)
	s.checks = append(s.checks, func(ctx context.Context) {
		now, err := scrollPane(ctx, true) // A feed may have grown meanwhile.
		if err != nil {
			now = moved
		}
		switch {
		case moved.To == moved.From:
			s.say("It scrolls no further %s, at %d of %d px.", s.Direction, now.To, now.Room)
		case now.To >= now.Room-1:
			s.changed("Scrolled to the end, at %d px.", now.To)
		default:
			s.changed("Scrolled to %d of %d px.", now.To, now.Room)
		}
	})
	return err
}

func (s *step) scrollIntoView(ctx context.Context) error {
	e, err := s.target(ctx)
	if err != nil {
		return err
	}
	outcome, err := ask[struct{ Hidden, Moved bool }](ctx, e, "bringIntoView", nil)
	if outcome.Hidden {
		return s.refusal(ctx, e, approach{State: "hidden"})
	}
	s.result.Changed = outcome.Moved
	s.say("%s is in view.", e.label)
	return err
}

func (s *step) resize(ctx context.Context) error {
	if err := s.begin(ctx, true); err != nil {
		return err
	}
	page := s.tab.page
	before := page.ViewportSize()
	s.result.Changed = before == nil || before.Width != s.Width || before.Height != s.Height
	s.say("The viewport is %d by %d px.", s.Width, s.Height)
	return do(ctx, func() error { return page.SetViewportSize(s.Width, s.Height) })
}
