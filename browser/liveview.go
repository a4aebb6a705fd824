package browser

import (
	"context"

	"awr/reader"
)

// liveView is what a tab remembers of the IDs that it has given out.
type liveView struct{}

// Read waits for the page to settle and returns it. Its IDs are valid as [Action.Ref].
func (t *Tab) Read(ctx context.Context) (*reader.Page, error) {
	return inTurn(ctx, t, callLimit, func(ctx context.Context) (*reader.Page, error) {
		shown, err := t.capture(ctx, false)
		if err != nil {
			return nil, err
		}
		return reader.ConvertHTML(ctx, t.masked(shown.HTML), t.URL(), reader.Options{})
	})
}
