package act

import (
	"cmp"
	"context"
	"strings"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/internal/base/text"
)

// typeInEditor selects by key, which also takes the lines that are not drawn, and pastes.
func typeInEditor(ctx context.Context, s *Step, e *entry) error {
	if hasFocus, err := script.Ask[bool](ctx, e, "takeFocus", nil); err != nil || !hasFocus {
		return focusErrorOr(err, e.Element)
	}
	if err := pressKey(ctx, s, "ControlOrMeta+a", 1, 0); err != nil {
		return err
	}
	if e.want == "" {
		return pressKey(ctx, s, "Delete", 1, 0)
	}
	return insert(ctx, s, e, e.want)
}

// insert puts text at the caret. An editor would indent lines that are typed, and close brackets.
func insert(ctx context.Context, s *Step, e *entry, typed string) error {
	if typed == "" {
		return nil
	}
	if e.before.Kind == "code" || e.before.Kind == "editor" && strings.Contains(typed, "\n") {
		if taken, err := script.Ask[bool](ctx, e, "paste", typed); err != nil || taken {
			return err
		}
	}
	return pw.Do(ctx, func() error { return s.Keyboard().InsertText(typed) })
}

// wholeText returns all of a code editor's text, by selecting and copying it. ok is false if it gives none.
func wholeText(ctx context.Context, s *Step, e *entry) (whole string, ok bool) {
	if hasFocus, _ := script.Ask[bool](ctx, e, "takeFocus", nil); !hasFocus || pressKey(ctx, s, "ControlOrMeta+a", 1, 0) != nil {
		return "", false
	}
	copied, _ := script.Ask[*string](ctx, e, "copyAll", nil)
	if _ = pressKey(ctx, s, "ArrowRight", 1, 0); copied == nil {
		return "", false
	}
	return strings.ReplaceAll(*copied, "\r\n", "\n"), true
}

// readBackScreen gives the last lines of a terminal, or of an editor that was typed in at its caret.
func readBackScreen(ctx context.Context, s *Step, e *entry, now control) {
	const mostLines, longestLine = 40, 300
	screen := now.Value
	if screen == "" {
		screen = paintedText(ctx, s, e)
	}
	lines := strings.Split(strings.TrimRight(s.Mask.Apply(screen), " \n"), "\n")
	lines = lines[max(len(lines)-mostLines, 0):]
	for i, line := range lines {
		lines[i] = "> " + text.Clip(strings.TrimRight(line, " "), longestLine)
	}
	if s.Changed = s.Changed || e.want != "" || e.field.submits; screen == "" {
		s.remark("The text was sent to %s, which does not tell what it shows.", e.Label)
	} else {
		s.remark("%s shows:\n%s", e.Label, strings.Join(lines, "\n"))
	}
}

// paintedText selects a terminal's screen with the mouse and copies it, as a person would.
func paintedText(ctx context.Context, s *Step, e *entry) string {
	size, _ := script.Ask[*point](ctx, e, "paintedSize", nil)
	middle, err := aim(ctx, s, e.Element, false)
	if size == nil || err != nil || middle.State != "ready" {
		return ""
	}
	mouse, across, down := s.Mouse(), size.X/2-2, size.Y/2-2
	err = pw.Do(ctx, func() error {
		return cmp.Or(mouse.Move(middle.X-across, middle.Y-down), mouse.Down(), mouse.Move(middle.X+across, middle.Y+down), mouse.Up())
	})
	copied, _ := script.Ask[string](ctx, e, "copyAll", nil)
	if err == nil { // While text is selected, Control+c would copy it and interrupt nothing.
		_ = pw.Do(ctx, func() error { return mouse.Click(middle.X+across, middle.Y+down) })
	}
	return copied
}

// readBackCode compares all of an editor's text with what it was given, though it may draw only a part.
func readBackCode(ctx context.Context, s *Step, e *entry, now control) {
	s.Changed = s.Changed || now.Value != e.before.Value
	held, isKnown := now.Value, now.Value == e.want
	if !isKnown {
		held, isKnown = wholeText(ctx, s, e)
	}
	switch lines := strings.Count(strings.TrimSuffix(held, "\n"), "\n") + 1; {
	case !isKnown:
		s.remarkChange("The text was sent to %s, which does not tell what it holds.", e.Label)
	case held == e.want && lines > 1:
		s.remark("%s holds exactly the %d lines given.", e.Label, lines)
	default:
		now.Value = held
		readBackValue(s, e, now)
	}
}
