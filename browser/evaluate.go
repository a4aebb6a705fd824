package browser

import (
	"context"
	"encoding/json"
	"strings"

	"awr/internal/base/text"
	"awr/output"
)

// longestResult is the most characters of JSON that evaluate returns.
const longestResult = 100_000

func (s *step) evaluate(ctx context.Context) error {
	in, err := s.targetOrPage(ctx)
	if err != nil {
		return err
	}
	encoded, err := s.runScript(ctx, in, false)
	if isLate(err) {
		return s.tab.unlessHung(output.Timeout.Errorf("the script did not finish within %s", s.timeout).WithHint("Allow more time with %s.", output.Setting("timeout")))
	}
	if err != nil {
		return err
	}
	return s.setValue(encoded)
}

// setValue puts JSON from the page into the result.
func (s *step) setValue(encoded string) (err error) {
	var value any
	decoder := json.NewDecoder(strings.NewReader(encoded))
	decoder.UseNumber()
	if len([]rune(encoded)) > longestResult || decoder.Decode(&value) != nil {
		s.say("The result was cut to %d characters, and is given as a string.", longestResult)
		value = text.Clip(s.tab.masked(encoded), longestResult)
	}
	s.result.Value, err = json.Marshal(s.maskedValue(value))
	return err
}

// runScript returns the value of the caller's script as JSON. Every such script runs here.
func (s *step) runScript(ctx context.Context, in scope, asCondition bool) (string, error) {
	frame := s.tab.page.MainFrame()
	if target, ok := in.(*element); ok {
		frame = target.frame
	}
	if err := s.tab.admitScript(ctx, frame); err != nil {
		return "", err
	}
	// The script may turn out to run in a document that arrives meanwhile.
	defer func() { _ = s.tab.claimForScript(reachOf(frame), false) }()
	// The page sends more than is kept, so that a password across the cut is still masked.
	request := map[string]any{"source": s.Fn, "hasTarget": s.hasTarget() && !asCondition, "asCondition": asCondition, "longest": 4 * longestResult}
	outcome, err := ask[struct{ JSON, Thrown string }](ctx, in, "evaluate", request)
	switch {
	case leftPage(err) || s.tab.closedItself(err):
		return "null", nil
	case outcome.Thrown != "":
		return "", output.ScriptError.Errorf("the script threw %s", text.Clip(text.Line(s.tab.masked(outcome.Thrown)), 500))
	}
	return outcome.JSON, err
}

// maskedValue masks decoded JSON, where no escape can disguise a password.
func (s *step) maskedValue(value any) any {
	switch value := value.(type) {
	case string:
		return s.tab.masked(value)
	case json.Number:
		if masked := s.tab.masked(string(value)); masked != string(value) {
			return masked
		}
	case []any:
		for i, item := range value {
			value[i] = s.maskedValue(item)
		}
	case map[string]any:
		masked := make(map[string]any, len(value))
		for key, item := range value {
			masked[s.tab.masked(key)] = s.maskedValue(item)
		}
		return masked
	}
	return value
}
