package custody

import (
	"context"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/weburl"
)

// frameTree is a frame as DevTools lists it.
type frameTree struct {
	Frame       struct{ ID, URL string }
	ChildFrames []frameTree
}

// showing returns the IDs of the frames that show an address.
func (f frameTree) showing(address string) (ids []string) {
	if f.Frame.URL == address {
		ids = append(ids, f.Frame.ID)
	}
	for _, child := range f.ChildFrames {
		ids = append(ids, child.showing(address)...)
	}
	return ids
}

// TrueOrigin returns the origin of a frame's address if its document really has that origin, which
// a sandboxed one has not, and else "". It asks in a world that the page's scripts cannot reach.
func (t *Page) TrueOrigin(ctx context.Context, frame playwright.Frame) (string, error) {
	address, _, _ := strings.Cut(frame.URL(), "#")
	if !weburl.IsWeb(address) {
		return "", nil
	}
	session := t.Session
	// Only a frame that runs in another process than its parent has a session.
	for at := frame; at.ParentFrame() != nil; at = at.ParentFrame() {
		if own, err := pw.NewSession(ctx, t.Context(), at); err == nil {
			defer pw.Detach(own)
			session = own
			break
		}
	}
	tree, err := pw.Send[struct{ FrameTree frameTree }](ctx, session, "Page.getFrameTree", nil)
	if err != nil {
		return "", err
	}
	origin := ""
	// Playwright does not tell a frame's ID, so all with its address must agree.
	for _, id := range tree.FrameTree.showing(address) {
		world, err := pw.Send[struct{ ExecutionContextID int }](ctx, session, "Page.createIsolatedWorld", map[string]any{"frameId": id, "worldName": "awr-origin"})
		if err != nil {
			return "", err
		}
		reply, err := pw.Send[struct{ Result struct{ Value string } }](ctx, session, "Runtime.evaluate", map[string]any{"expression": "origin", "contextId": world.ExecutionContextID})
		if origin = reply.Result.Value; err != nil || origin != page.OriginOf(address) {
			return "", err
		}
	}
	return origin, nil
}
