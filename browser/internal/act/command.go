package act

import (
	"cmp"
	"context"
	"encoding/json"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
	"awr/internal/base/text"
	"awr/output"
)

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
