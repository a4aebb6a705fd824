package act

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/browser/internal/view"
	"awr/output"
)

const (
	slowKeyDelay  = 30 * time.Millisecond
	longestByKeys = 200
	// shortestMasked keeps a short password from blanking out every number and word like it.
	shortestMasked = 6
)

// typeInto replaces the text of a field. All text that is typed passes through here.
func typeInto(ctx context.Context, s *Step, e *entry) error {
	e.want = strings.ReplaceAll(e.want, "\r\n", "\n")
	typed := e.want
	if e.before.Kind == "line" { // A line break would send the form.
		typed = strings.NewReplacer("\n", " ", "\r", " ").Replace(typed)
	}
	if e.before.Secret {
		hide(s, typed)
		if e.before.MaxLength > 0 {
			hide(s, string([]rune(typed)[:min(e.before.MaxLength, utf8.RuneCountInString(typed))]))
		}
	}
	prepare := "selectContent"
	if e.field.Append {
		prepare = "placeCaret"
	} else if isEditor := e.before.Kind == "code" || e.before.Kind == "editor" && strings.Contains(typed, "\n"); isEditor && !e.field.Slowly {
		return typeInEditor(ctx, s, e)
	}
	if hasFocus, err := script.Ask[bool](ctx, e, prepare, nil); err != nil || !hasFocus {
		return focusErrorOr(err, e.Element)
	}
	keyboard := s.Keyboard()
	if e.before.Kind == "code" && !e.field.Append {
		if err := pressKey(ctx, s, "ControlOrMeta+a", 1, 0); err != nil {
			return err
		}
	}
	if !e.field.Append && (typed == "" || e.field.Slowly && e.before.Value != "") {
		if err := pw.Do(ctx, func() error { return keyboard.Press("Delete") }); err != nil || typed == "" {
			return err
		}
	}
	// A terminal that is built on a plain input may listen only for keys.
	byKeys := e.field.Slowly || e.field.Append && e.before.Kind == "line" && len(typed) <= longestByKeys
	if !byKeys {
		return insert(ctx, s, e, typed)
	}
	// One call a key, so that no key follows the end of the turn.
	for _, key := range typed {
		options := playwright.KeyboardTypeOptions{}
		if e.field.Slowly {
			options.Delay = new(float64(slowKeyDelay.Milliseconds()))
		}
		if err := pw.Do(ctx, func() error { return keyboard.Type(string(key), options) }); err != nil {
			return err
		}
	}
	return nil
}

func focusErrorOr(err error, e *view.Element) error {
	if err != nil {
		return err
	}
	return focusError(e)
}

func focusError(e *view.Element) error {
	return output.NotActionable.Errorf("%s does not take the focus", e.Label).WithHint("Close any dialog, or click it first.")
}

func hide(s *Step, password string) {
	if utf8.RuneCountInString(password) >= shortestMasked {
		s.HidePassword(password)
	}
}

// readBack says what a field holds now, and how that differs from what it was given.
func readBack(ctx context.Context, s *Step, e *entry) {
	now, err := inspect(ctx, e)
	if err == nil && now.Gone {
		brief, cancel := context.WithTimeout(ctx, page.FrameTimeout)
		defer cancel()
		if twin, missing := s.find(brief, e.field.Target); missing == nil {
			now, err = inspect(ctx, twin)
		}
	}
	if err != nil || now.Gone {
		s.remarkChange("%s left the page before it could be read back.", e.Label)
		return
	}
	switch s.readBack = append(s.readBack, e.Label); {
	case e.field.isSecret():
		readBackSecret(s, e, now)
	case e.picks():
		readBackChoice(s, e, now)
	case e.field.Append && now.Kind == "code":
		readBackScreen(ctx, s, e, now)
	case e.field.Append:
		s.Changed = s.Changed || now.Value != e.before.Value
		s.remark("%s %s.", e.Label, describeValue(s, now))
	case e.fillsBoxes() && now.Secret:
		s.remarkChange("The code was typed into the boxes from %s on.", e.Label)
	case e.before.IsCell && now.takesText():
		s.remarkChange("The page has not taken the value: %s is still open for editing.", e.Label)
	case e.fillsBoxes() || now.Code == e.want && now.Value != e.want && e.want != "":
		s.Changed = s.Changed || now.Code != e.before.Code
		s.remark("The boxes from %s on hold %s.", e.Label, s.Quote(now.Code))
	case now.Kind == "code":
		readBackCode(ctx, s, e, now)
	default:
		readBackValue(s, e, now)
	}
	if now.Problem != "" && !e.field.submits {
		s.remark("%s is not valid: %s", e.Label, s.Quote(now.Problem))
	}
}

func readBackValue(s *Step, e *entry, now control) {
	if now.Secret = now.Secret || e.before.Secret; now.Secret && now.Value != e.before.Value {
		hide(s, now.Value)
	}
	s.Changed = s.Changed || now.Value != e.before.Value
	switch held, wanted := e.comparable(now.Value), e.comparable(e.want); {
	case held == wanted:
		s.remark("%s %s.", e.Label, describeValue(s, now))
	case now.takesText() && held != "" && strings.HasPrefix(wanted, held):
		s.missed("The page cut the text to %d of %d characters: %s %s.", utf8.RuneCountInString(held), utf8.RuneCountInString(wanted), e.Label, describeValue(s, now))
	case now.Value == e.before.Value:
		s.missed("The page did not take the value: %s %s, as before.", e.Label, describeValue(s, now))
	default:
		s.missed("The page altered the value: %s %s.", e.Label, describeValue(s, now))
	}
}

// comparable drops the differences that come from how a field stores a value.
func (e *entry) comparable(value string) string {
	switch {
	case e.before.Kind == "editor":
		return strings.Join(strings.Fields(value), " ")
	case e.before.Kind == "stepper":
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
	case e.before.Type == "color":
		return strings.ToLower(value)
	}
	return value
}

func describeValue(s *Step, c control) string {
	switch {
	case c.toggles() && c.Value == "true":
		return "is checked"
	case c.toggles():
		return "is not checked"
	case strings.TrimRight(c.Value, "\n") == "":
		return "is empty"
	case s.Mask.ShowsSecret(c.Value):
		return "holds a secret"
	case c.Secret:
		return fmt.Sprintf("holds %d hidden characters", utf8.RuneCountInString(c.Value))
	}
	return "holds " + s.Quote(c.Value)
}
