package browser

import (
	"context"

	"awr/browser/internal/launch"
)

// Running lets a test crash the renderer's browser.
func (r *Renderer) Running() *launch.Chromium {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.running
}

// MaskedPictureOf takes one of another tab, as a hand-off of this one does.
func (t *Tab) MaskedPictureOf(ctx context.Context, other *Tab) ([]byte, error) {
	return t.Internals().masked(ctx, other.page)
}
