package act

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/script"
	"awr/output"
)

// Press presses a key or a chord, in an element or wherever the focus is.
type Press struct {
	Target
	Key            string
	Count, DelayMS int
}

// Run implements [Action].
func (p Press) Run(ctx context.Context, s *Step) error {
	if err := p.refuseLeak(s); err != nil {
		return err
	}
	if err := p.focus(ctx, s); err != nil {
		return err
	}
	watchScroll(ctx, s)
	if active := watchFocus(ctx, s); active != nil {
		watchValidation(ctx, s, active)
		if before, err := inspect(ctx, active); err == nil {
			if err := p.refuseEdit(s, before); err != nil {
				return err
			}
			watchValue(s, active, before)
		}
	}
	if command, event := clipboardKey(p.Key); command != "" {
		return p.useClipboard(ctx, s, command, event)
	}
	return pressKey(ctx, s, p.Key, max(p.Count, 1), p.DelayMS)
}

// pressKey makes one call a press, so that no key follows the end of the turn.
func pressKey(ctx context.Context, s *Step, key string, count, delayMS int) (err error) {
	keyboard := s.Keyboard()
	for ; count > 0 && err == nil; count-- {
		if err = ctx.Err(); err != nil {
			break
		}
		err = sendInput(ctx, s, func() error {
			if key[0] >= utf8.RuneSelf { // Playwright's keyboard has no such key.
				return keyboard.Type(key)
			}
			return keyboard.Press(key, playwright.KeyboardPressOptions{Delay: new(float64(delayMS))})
		})
	}
	return err
}

func (p Press) focus(ctx context.Context, s *Step) error {
	if !p.isSet() {
		return s.begin(ctx, true)
	}
	e, err := s.beginAt(ctx, p.Target)
	if err != nil {
		return err
	}
	if state, err := inspect(ctx, e); err == nil && state.Disabled {
		return disabledError(e)
	}
	if _, err := reach(ctx, s, e, true); err != nil {
		return err
	}
	hasFocus, err := script.Ask[bool](ctx, e, "takeFocus", nil)
	if err == nil && !hasFocus {
		return focusError(e)
	}
	return err
}

// refuseLeak refuses keys that could carry a secret elsewhere.
func (p Press) refuseLeak(s *Step) error {
	switch command, _ := clipboardKey(p.Key); {
	case command == "" || !s.Mask.HasSecrets():
		return nil
	case command == "paste":
		return errPaste()
	}
	return s.Refuse("copying")
}

// errPaste holds for the whole browser, since a page's own button may have copied the secret.
func errPaste() error {
	return output.Forbidden.Errorf("pasting is refused in a browser that was given a secret").WithHint("Use type instead.")
}

// refuseEdit lets keys leave a field that holds a secret, but not change it.
func (p Press) refuseEdit(s *Step, state control) error {
	holds := state.Value != "" && (state.Secret && s.HoldsSecret() || s.Mask.ShowsSecret(state.Value))
	if holds && !slices.Contains([]string{"Enter", "NumpadEnter", "Tab", "Shift+Tab", "Escape"}, p.Key) {
		return output.Forbidden.Errorf("the field with the focus holds a secret, and takes only Enter, Tab and Escape").WithHint("Use type to replace its value.")
	}
	return nil
}
