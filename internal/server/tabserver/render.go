package tabserver

import (
	"context"
	"net/http"
	"time"

	"awr/output"
	"awr/reader"
)

// Install starts the profile's browser. With [Client.Render], it makes a [reader.Renderer].
func (c *Client) Install(ctx context.Context) error {
	return c.Call(ctx, http.MethodPost, "/render", nil, renderCall{}, nil)
}

// Render reads a page in the profile's browser, and leaves its tabs alone.
func (c *Client) Render(ctx context.Context, request reader.RenderRequest) (*reader.Rendering, error) {
	if request.Proxy != nil {
		return nil, output.Usage.Errorf("a profile's browser cannot change its proxy").WithHint("Leave out %s or %s.", output.Setting("profile"), output.Setting("proxy"))
	}
	deadline, limited := ctx.Deadline()
	if !limited {
		deadline = time.Now().Add(time.Hour)
	}
	var shown reader.Rendering
	return &shown, c.Call(ctx, http.MethodPost, "/render", nil, renderCall{&request, deadline}, &shown)
}
