package browser

import (
	"cmp"
	"context"
	"encoding/json"

	"awr/internal/base/text"
	"awr/output"
)

// command posts one of the page's own commands to it, and waits for the result.
func (s *step) command(ctx context.Context) error {
	if err := s.begin(ctx, true); err != nil {
		return err
	}
	params := json.RawMessage(cmp.Or(s.Params, "{}"))
	request := map[string]any{"action": s.Command, "params": params, "timeoutMs": s.timeout.Milliseconds()}
	reply, err := ask[struct{ JSON, Error string }](ctx, s.tab.page.MainFrame(), "command", request)
	switch {
	case isLate(err):
		return s.tab.unlessHung(output.Timeout.Errorf("the page did not answer the command within %s", s.timeout).WithHint("It may offer no commands."))
	case err != nil:
		return err
	case reply.Error != "":
		return output.ScriptError.Errorf("the page refused the command: %s", text.Clip(text.Line(s.tab.masked(reply.Error)), 500))
	}
	return s.setValue(reply.JSON)
}
