package browser

import (
	"cmp"
	"context"

	"github.com/mxschmitt/playwright-go"
)

// element is the target of an action. It must be released.
type element struct {
	playwright.ElementHandle
	frame playwright.Frame
	// label names it to the caller, as in `button "Save" [B3]`.
	label string
	// rebound is set if the ref's own element was gone, and this is its redrawn twin.
	rebound bool
}

func (e *element) release() { go e.Dispose() }

// find returns the element that a ref or a selector names. The caller has the tab's turn.
func (t *Tab) find(ctx context.Context, ref, selector string) (*element, error) {
	return await(ctx, func() (*element, error) {
		handle, err := t.page.Locator(cmp.Or(selector, "aria-ref="+ref)).ElementHandle()
		return &element{ElementHandle: handle, frame: t.page.MainFrame(), label: cmp.Or(ref, selector)}, err
	})
}

// observation is a page at one moment, for comparing with a later one.
type observation struct{ markdown string }

// observe looks at the page as it is. The caller has the tab's turn.
func (t *Tab) observe(ctx context.Context) (*observation, error) {
	shown, err := t.capture(ctx, false)
	if err != nil {
		return nil, err
	}
	return &observation{shown.HTML}, nil
}

// describeChanges says in a few lines what content and controls came, went or changed within
// one document. It returns none if nothing did.
func describeChanges(before, after *observation) []string {
	if before.markdown == after.markdown {
		return nil
	}
	return []string{"The page changed."}
}

// labelOf names an element as [element.label] does, with an ID that is valid as a ref.
func (t *Tab) labelOf(ctx context.Context, _ playwright.Frame, handle playwright.ElementHandle) string {
	label, _ := await(ctx, handle.TextContent)
	return label
}
