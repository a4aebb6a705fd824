package browser

import (
	"context"

	"github.com/mxschmitt/playwright-go"
)

// The functions here watch for effects of input that a page's content does not show. Each
// looks once before the input and once after settling, and says nothing if a look fails.

// watchValidation reports the fields that keep a form near e from being sent.
func (s *step) watchValidation(ctx context.Context, e *element) {
	if _, err := ask[any](ctx, e, "watchValidation", nil); err != nil {
		return
	}
	s.checks = append(s.checks, func(ctx context.Context) {
		for _, field := range s.related(ctx, e.frame, "invalidFields", nil) {
			if state, _ := ask[control](ctx, field, "inspect", nil); state.Problem != "" {
				s.say("Validation stopped the form at %s: %s", s.tab.labelOf(ctx, e.frame, field), s.quote(state.Problem))
			}
		}
	})
}

func (s *step) watchScroll(ctx context.Context) {
	main := s.tab.page.MainFrame()
	before, err := ask[int](ctx, main, "scrollOffset", nil)
	if err != nil {
		return
	}
	s.checks = append(s.checks, func(ctx context.Context) {
		if after, err := ask[int](ctx, main, "scrollOffset", nil); err == nil && after != before && len(s.lines) == 0 {
			s.changed("The page scrolled to %d px.", after)
		}
	})
}

// watchValue reports a change to the value of the field that e is.
func (s *step) watchValue(e *element, before control) {
	if before.Kind == "" || before.Kind == "file" {
		return
	}
	s.checks = append(s.checks, func(ctx context.Context) {
		if after, err := ask[control](ctx, e, "inspect", nil); err == nil && !after.Gone && after.Value != before.Value {
			after.Secret = after.Secret || before.Secret
			s.changed("%s %s.", s.nameOf(ctx, e), s.describeValue(after))
			s.told = append(s.told, e.label)
		}
	})
}

// watchFocus reports a move of the focus. It returns the element that has it now, or nil.
func (s *step) watchFocus(ctx context.Context) *element {
	before := s.focused(ctx)
	s.checks = append(s.checks, func(ctx context.Context) {
		after := s.focused(ctx)
		if after == nil || before == nil {
			return
		}
		stayed, _ := await(ctx, func() (any, error) {
			return after.Evaluate("(now, before) => now === before || now === document.body", before.ElementHandle)
		})
		if stayed != true {
			s.changed("The focus is on %s.", s.nameOf(ctx, after))
		}
	})
	return before
}

// focused returns the element that keys go to, in whichever frame, or nil.
func (s *step) focused(ctx context.Context) (found *element) {
	for frame := s.tab.page.MainFrame(); frame != nil; {
		active := s.related(ctx, frame, "focused", nil)
		if len(active) == 0 {
			break
		}
		found = &element{ElementHandle: active[0], frame: frame}
		frame, _ = await[playwright.Frame](ctx, found.ContentFrame)
	}
	return found
}

func (s *step) nameOf(ctx context.Context, e *element) string {
	if e.label == "" {
		e.label = s.tab.labelOf(ctx, e.frame, e.ElementHandle)
	}
	return e.label
}
