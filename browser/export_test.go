package browser

import "awr/browser/internal/launch"

// Running lets a test crash the renderer's browser.
func (r *Renderer) Running() *launch.Chromium {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.running
}
