package act

import (
	"context"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/browser/internal/view"
)

// The functions here watch for effects of input that a page's content does not show. Each
// looks once before the input and once after settling, and says nothing if a look fails.

// watchValidation reports the fields that keep a form near e from being sent.
func watchValidation(ctx context.Context, s *Step, e *view.Element) {
	if _, err := script.Ask[any](ctx, e, "watchValidation", nil); err != nil {
		return
	}
	s.checks = append(s.checks, func(ctx context.Context) {
		for _, field := range s.related(ctx, e.Frame, "invalidFields", nil) {
			if state, _ := inspect(ctx, field); state.Problem != "" {
				s.remark("Validation stopped the form at %s: %s", s.LabelOf(ctx, e.Frame, field), s.Quote(state.Problem))
			}
		}
	})
}

func watchScroll(ctx context.Context, s *Step) {
	main := s.MainFrame()
	before, err := script.Ask[int](ctx, main, "scrollOffset", nil)
	if err != nil {
		return
	}
	s.checks = append(s.checks, func(ctx context.Context) {
		if after, err := script.Ask[int](ctx, main, "scrollOffset", nil); err == nil && after != before && len(s.Remarks) == 0 && !s.hasMoved {
			s.remarkChange("The page scrolled to %d px.", after)
		}
	})
}

// watchValue reports a change to the value of the field that e is.
func watchValue(s *Step, e *view.Element, before control) {
	if before.Kind == "" || before.Kind == "file" || before.Kind == "code" {
		return
	}
	s.checks = append(s.checks, func(ctx context.Context) {
		if after, err := inspect(ctx, e); err == nil && !after.Gone && after.Value != before.Value {
			after.Secret = after.Secret || before.Secret
			s.remarkChange("%s %s.", nameOf(ctx, s, e), describeValue(s, after))
			s.readBack = append(s.readBack, e.Label)
		}
	})
}

// watchFocus reports a move of the focus. It returns the element that has it now, or nil.
func watchFocus(ctx context.Context, s *Step) *view.Element {
	before := focused(ctx, s)
	s.checks = append(s.checks, func(ctx context.Context) {
		after := focused(ctx, s)
		if after == nil || before == nil {
			return
		}
		stayed, _ := pw.Await(ctx, func() (any, error) {
			return after.Evaluate("(now, before) => now === before || now === document.body", before.ElementHandle)
		})
		if stayed != true {
			s.remarkChange("The focus is on %s.", nameOf(ctx, s, after))
		}
	})
	return before
}

// focused returns the element that keys go to, in whichever frame, or nil.
func focused(ctx context.Context, s *Step) (found *view.Element) {
	for frame := s.MainFrame(); frame != nil; {
		active := s.related(ctx, frame, "focused", nil)
		if len(active) == 0 {
			break
		}
		found = &view.Element{ElementHandle: active[0], Frame: frame}
		frame, _ = pw.Await[playwright.Frame](ctx, found.ContentFrame)
	}
	return found
}

func nameOf(ctx context.Context, s *Step, e *view.Element) string {
	if e.Label == "" {
		e.Label = s.LabelOf(ctx, e.Frame, e.ElementHandle)
	}
	return e.Label
}
