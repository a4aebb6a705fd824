package act

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/browser/internal/view"
	"awr/internal/base/text"
	"awr/output"
)

// longestResult is the most characters of JSON that evaluate returns.
const longestResult = 100_000

// Evaluate runs a caller's script, which gets the element if one is named.
type Evaluate struct {
	Target
	Fn string
}

// Run implements [Action].
func (e Evaluate) Run(ctx context.Context, s *Step) error {
	in, err := s.beginAtOrInPage(ctx, e.Target)
	if err != nil {
		return err
	}
	encoded, err := runScript(ctx, s, in, e.Fn, false)
	if pw.IsLate(err) && s.EndHungScript(page.FrameTimeout) {
		return output.Timeout.Errorf("a script hung the page, and was ended").WithHint("Read the page again, or load another.")
	}
	if pw.IsLate(err) {
		return s.UnlessHung(output.Timeout.Errorf("the script did not finish within %s", s.Timeout).WithHint("Allow more time with %s.", output.Setting("timeout")))
	}
	if err != nil {
		return err
	}
	return setValue(s, encoded)
}

// setValue puts JSON from the page into the result.
func setValue(s *Step, encoded string) (err error) {
	var value any
	decoder := json.NewDecoder(strings.NewReader(encoded))
	decoder.UseNumber()
	if len([]rune(encoded)) > longestResult || decoder.Decode(&value) != nil {
		s.remark("The result was cut to %d characters, and is given as a string.", longestResult)
		value = text.Clip(s.Mask.Apply(encoded), longestResult)
	}
	s.Value, err = json.Marshal(maskedValue(s, value))
	return err
}

// runScript returns the value of the caller's script as JSON. Every such script runs here.
func runScript(ctx context.Context, s *Step, in script.Scope, source string, asCondition bool) (string, error) {
	frame := s.MainFrame()
	target, hasTarget := in.(*view.Element)
	if hasTarget {
		frame = target.Frame
	}
	ended, err := s.AdmitScript(ctx, frame)
	if err != nil {
		return "", err
	}
	defer ended()
	// The page sends more than is kept, so that a password across the cut is still masked.
	request := map[string]any{"source": source, "hasTarget": hasTarget, "asCondition": asCondition, "longest": 4 * longestResult}
	outcome, err := script.Ask[struct{ JSON, Thrown string }](ctx, in, "evaluate", request)
	switch {
	case pw.LeftPage(err) || s.ClosedItself(err):
		return "null", nil
	case outcome.Thrown != "":
		return "", output.ScriptError.Errorf("the script threw %s", text.Clip(text.Line(s.Mask.Apply(outcome.Thrown)), 500))
	}
	return outcome.JSON, err
}

// maskedValue masks decoded JSON, where no escape can disguise a password.
func maskedValue(s *Step, value any) any {
	switch value := value.(type) {
	case string:
		return s.Mask.Apply(value)
	case json.Number:
		if masked := s.Mask.Apply(string(value)); masked != string(value) {
			return masked
		}
	case []any:
		for i, item := range value {
			value[i] = maskedValue(s, item)
		}
	case map[string]any:
		masked := make(map[string]any, len(value))
		for key, item := range value {
			masked[s.Mask.Apply(key)] = maskedValue(s, item)
		}
		return masked
	}
	return value
}

// Command posts one of the page's own commands to it, and waits for the result.
type Command struct{ Name, Params string }

// Run implements [Action].
func (c Command) Run(ctx context.Context, s *Step) error {
	if err := s.begin(ctx, true); err != nil {
		return err
	}
	params := json.RawMessage(cmp.Or(c.Params, "{}"))
	request := map[string]any{"action": c.Name, "params": params, "timeoutMs": s.Timeout.Milliseconds()}
	reply, err := script.Ask[struct{ JSON, Error string }](ctx, s.MainFrame(), "command", request)
	switch {
	case pw.IsLate(err):
		return s.UnlessHung(output.Timeout.Errorf("the page did not answer the command within %s", s.Timeout).WithHint("It may offer no commands."))
	case err != nil:
		return err
	case reply.Error != "":
		return output.ScriptError.Errorf("the page refused the command: %s", text.Clip(text.Line(s.Mask.Apply(reply.Error)), 500))
	}
	return setValue(s, reply.JSON)
}
