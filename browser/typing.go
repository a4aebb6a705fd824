package browser

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mxschmitt/playwright-go"

	"awr/output"
)

const (
	slowKeyDelay = 30 * time.Millisecond
	// shortestMasked keeps a short password from blanking out every number and word like it.
	shortestMasked = 6
)

func (s *step) typeText(ctx context.Context) error {
	e, err := s.setTarget(ctx, s.Text)
	if err != nil || !s.Submit {
		return err
	}
	s.readBack(ctx, e)
	s.watchValidation(ctx, e.element)
	return s.sendInput(ctx, func() error { return s.tab.page.Keyboard().Press("Enter") })
}

// typeInto replaces the text of a field. All text that is typed passes through here.
func (s *step) typeInto(ctx context.Context, e *entry) error {
	e.want = strings.ReplaceAll(e.want, "\r\n", "\n")
	typed := e.want
	if e.before.Kind == "line" { // A line break would send the form.
		typed = strings.NewReplacer("\n", " ", "\r", " ").Replace(typed)
	}
	if e.before.Secret {
		s.hide(typed)
		if e.before.MaxLength > 0 {
			s.hide(string([]rune(typed)[:min(e.before.MaxLength, utf8.RuneCountInString(typed))]))
		}
	}
	if hasFocus, err := ask[bool](ctx, e, "selectContent", nil); err != nil {
		return err
	} else if !hasFocus {
		return focusError(e.element)
	}
	keyboard := s.tab.page.Keyboard()
	if typed == "" || s.Slowly && e.before.Value != "" {
		if err := do(ctx, func() error { return keyboard.Press("Delete") }); err != nil || typed == "" {
			return err
		}
	}
	if !s.Slowly {
		return do(ctx, func() error { return keyboard.InsertText(typed) })
	}
	// One call a key, so that no key follows the end of the turn.
	for _, key := range typed {
		options := playwright.KeyboardTypeOptions{Delay: new(float64(slowKeyDelay.Milliseconds()))}
		if err := do(ctx, func() error { return keyboard.Type(string(key), options) }); err != nil {
			return err
		}
	}
	return nil
}

func focusError(e *element) error {
	return output.NotActionable.Errorf("%s does not take the focus", e.label).WithHint("Close any dialog, or click it first.")
}

func (s *step) hide(password string) {
	if utf8.RuneCountInString(password) >= shortestMasked {
		s.tab.process.owner.mask.Add(password)
		_ = s.tab.process.profile.expectSecret() // A folder that takes no file takes no history either.
	}
}

// readBack says what a field holds now, and how that differs from what it was given.
func (s *step) readBack(ctx context.Context, e *entry) {
	now, err := ask[control](ctx, e, "inspect", nil)
	if err == nil && now.Gone {
		brief, cancel := context.WithTimeout(ctx, frameTimeout)
		defer cancel()
		if twin, missing := s.find(brief, e.field.Ref, e.field.Selector); missing == nil {
			now, err = ask[control](ctx, twin, "inspect", nil)
		}
	}
	if err != nil || now.Gone {
		s.changed("%s left the page before it could be read back.", e.label)
		return
	}
	if _, isSecret := e.field.secretRef(); isSecret {
		s.readBackSecret(e, now)
		return
	}
	if now.Secret = now.Secret || e.before.Secret; now.Secret && now.Value != e.before.Value {
		s.hide(now.Value)
	}
	s.result.Changed, s.told = s.result.Changed || now.Value != e.before.Value, append(s.told, e.label)
	switch held, wanted := e.comparable(now.Value), e.comparable(e.want); {
	case held == wanted:
		s.say("%s %s.", e.label, s.describeValue(now))
	case now.takesText() && held != "" && strings.HasPrefix(wanted, held):
		s.say("The page cut the text to %d of %d characters: %s %s.", utf8.RuneCountInString(held), utf8.RuneCountInString(wanted), e.label, s.describeValue(now))
	case now.Value == e.before.Value:
		s.say("The page did not take the value: %s %s, as before.", e.label, s.describeValue(now))
	default:
		s.say("The page altered the value: %s %s.", e.label, s.describeValue(now))
	}
	if now.Problem != "" && !s.Submit {
		s.say("%s is not valid: %s", e.label, s.quote(now.Problem))
	}
}

// comparable drops the differences that come from how a field stores a value.
func (e *entry) comparable(value string) string {
	switch {
	case e.before.Kind == "editor":
		return strings.Join(strings.Fields(value), " ")
	case e.before.Type == "color":
		return strings.ToLower(value)
	}
	return value
}

func (s *step) describeValue(c control) string {
	switch {
	case c.toggles() && c.Value == "true":
		return "is checked"
	case c.toggles():
		return "is not checked"
	case strings.TrimRight(c.Value, "\n") == "":
		return "is empty"
	case s.tab.mask().ShowsSecret(c.Value):
		return "holds a secret"
	case c.Secret:
		return fmt.Sprintf("holds %d hidden characters", utf8.RuneCountInString(c.Value))
	}
	return "holds " + s.quote(c.Value)
}

func (s *step) press(ctx context.Context) error {
	if err := s.focusTarget(ctx); err != nil {
		return err
	}
	s.watchScroll(ctx)
	if active := s.watchFocus(ctx); active != nil {
		s.watchValidation(ctx, active)
		if before, err := ask[control](ctx, active, "inspect", nil); err == nil {
			if err := s.refuseEdit(before); err != nil {
				return err
			}
			s.watchValue(active, before)
		}
	}
	keyboard := s.tab.page.Keyboard()
	return s.sendInput(ctx, func() error {
		if s.Key[0] >= utf8.RuneSelf { // Playwright's keyboard has no such key.
			return keyboard.Type(s.Key)
		}
		return keyboard.Press(s.Key, playwright.KeyboardPressOptions{Delay: new(float64(s.DelayMS))})
	})
}

func (s *step) focusTarget(ctx context.Context) error {
	if !s.hasTarget() {
		return s.begin(ctx, true)
	}
	e, err := s.target(ctx)
	if err != nil {
		return err
	}
	if state, err := ask[control](ctx, e, "inspect", nil); err == nil && state.Disabled {
		return disabledError(e)
	}
	if _, err := s.reach(ctx, e, true); err != nil {
		return err
	}
	hasFocus, err := ask[bool](ctx, e, "takeFocus", nil)
	if err == nil && !hasFocus {
		return focusError(e)
	}
	return err
}
