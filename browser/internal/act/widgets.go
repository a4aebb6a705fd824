package act

import (
	"context"
	"math"
	"strconv"
	"strings"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/browser/internal/view"
	"awr/output"
)

// mostKeySteps bounds the keys that move a slider.
const mostKeySteps = 400

func checkNumber(e *entry) error {
	number, err := strconv.ParseFloat(strings.TrimSpace(e.want), 64)
	switch least, most := e.before.Least, e.before.Most; {
	case err != nil || math.IsNaN(number) || math.IsInf(number, 0):
		return output.Usage.Errorf("%s takes a number such as 1234.5", e.Label)
	case least != nil && most != nil && (number < *least || number > *most):
		return output.Usage.Errorf("%s takes a number from %g to %g", e.Label, *least, *most)
	}
	e.want = strconv.FormatFloat(number, 'f', -1, 64)
	return nil
}

// stepTo moves an ARIA slider or spinner with keys, in large steps and then in small ones. It
// learns the size of each by trying it, and stops at the nearest value that they reach.
func stepTo(ctx context.Context, s *Step, e *entry) error {
	if hasFocus, err := script.Ask[bool](ctx, e, "takeFocus", nil); err != nil || !hasFocus {
		return focusErrorOr(err, e.Element)
	}
	want, _ := strconv.ParseFloat(e.want, 64)
	now, _ := strconv.ParseFloat(e.before.Value, 64)
	press := func(key string, count int) (moved float64, err error) {
		if err := pressKey(ctx, s, key, count, 0); err != nil {
			return 0, err
		}
		value, err := script.Ask[float64](ctx, e, "steppedValue", nil)
		moved, now = math.Abs(value-now), value
		return moved, err
	}
	for _, keys := range [][2]string{{"PageUp", "PageDown"}, {"ArrowUp", "ArrowDown"}, {"ArrowRight", "ArrowLeft"}} {
		toward := func() string { return keys[map[bool]int{true: 1}[now > want]] }
		// A step that meets the end of the range is cut short, so each is measured more than once.
		for tries := 0; tries < 3 && now != want; tries++ {
			size, err := press(toward(), 1)
			count := min(int(math.Round(math.Abs(want-now)/size)), mostKeySteps)
			if err == nil && size > 0 && count > 0 {
				_, err = press(toward(), count)
			}
			if err != nil {
				return err
			}
			if size == 0 || math.Abs(want-now) <= size/2 {
				break
			}
		}
	}
	return nil
}

func checkCode(e *entry) error {
	if e.want = strings.NewReplacer(" ", "", "-", "").Replace(e.want); len([]rune(e.want)) > e.before.Boxes {
		return output.Usage.Errorf("%s starts a row of %d boxes, and the code has %d characters", e.Label, e.before.Boxes, len([]rune(e.want)))
	}
	return nil
}

// typeCode gives each of a row of boxes its character, whether or not the page moves the focus on.
func typeCode(ctx context.Context, s *Step, e *entry) error {
	if e.before.Secret {
		hide(s, e.want)
	}
	boxes := s.related(ctx, e, "codeBoxes", nil)
	for i, key := range []rune(e.want) {
		if i < len(boxes) {
			s.readBack = append(s.readBack, s.LabelOf(ctx, e.Frame, boxes[i]))
			if _, err := script.Ask[bool](ctx, boxes[i], "selectContent", nil); err != nil {
				return err
			}
		}
		if err := pw.Do(ctx, func() error { return s.Keyboard().Type(string(key)) }); err != nil {
			return err
		}
	}
	return nil
}

// editCell opens a grid's cell as a person does, and replaces the text of the field that appears.
func editCell(ctx context.Context, s *Step, e *entry) error {
	err := pointAt(ctx, s, e.Element)
	if err == nil {
		err = Click{Double: true}.press(ctx, s)
	}
	if err != nil {
		return err
	}
	var field *view.Element
	var state control
	opened := pw.Poll(ctx, popupPatience, func() bool {
		if field = focused(ctx, s); field != nil {
			state, _ = inspect(ctx, field)
		}
		return state.takesText()
	})
	if !opened {
		return output.NotActionable.Errorf("%s opened no field on a double click", e.Label).WithHint("It may not be editable. Read the page to see what the click did.")
	}
	field.Label = e.Label
	if err := typeInto(ctx, s, &entry{Element: field, before: state, want: e.want}); err != nil {
		return err
	}
	return pressKey(ctx, s, "Enter", 1, 0)
}
