package browser

import (
	"context"
	"strings"

	"awr/output"
)

// Do carries out an action, waits for the page to settle and says what changed.
func (t *Tab) Do(ctx context.Context, action Action) (*Result, error) {
	if action.Kind != "navigate" {
		return nil, output.Usage.Errorf("unknown kind %q", action.Kind)
	}
	return inTurn(ctx, t, callLimit, func(ctx context.Context) (*Result, error) {
		if _, err := t.navigate(ctx, action.URL); err != nil {
			return nil, err
		}
		_, err := t.letLoad(ctx, "")
		result := &Result{TargetID: t.id, URL: t.URL(), Changed: true, Status: t.traffic.document().status}
		result.Changes = strings.Join(t.journal.drain(ctx, result), "\n")
		return result, err
	})
}
