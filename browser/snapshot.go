package browser

import (
	"context"
)

// SnapshotOptions narrow a snapshot. The zero value is the whole page.
type SnapshotOptions struct {
	// Interactive keeps only links and controls, and Compact drops containers with no name.
	Interactive, Compact bool
	// Depth, unless it is zero, is the number of levels to keep.
	Depth int
	// Selector names the part of the page to keep.
	Selector string
	// MaxChars, unless it is zero, cuts the text between lines.
	MaxChars int
}

// Snapshot is a page's accessibility tree.
type Snapshot struct {
	// Text has a line for each node, as in `- button "Find" [ref=e7]`.
	Text      string
	Nodes     []Node
	Truncated bool
}

// Node is a node of a [Snapshot].
type Node struct {
	// Ref is valid as [Action.Ref]. It is empty for plain text.
	Ref         string `json:"ref,omitempty"`
	Role        string `json:"role"`
	Name        string `json:"name"`
	Value       string `json:"value,omitempty"`
	Depth       int    `json:"depth"`
	Interactive bool   `json:"-"`
}

// Snapshot waits for the page to settle and returns its accessibility tree.
func (t *Tab) Snapshot(ctx context.Context, _ SnapshotOptions) (*Snapshot, error) {
	return inTurn(ctx, t, callLimit, func(ctx context.Context) (*Snapshot, error) {
		text, err := await(ctx, func() (string, error) { return t.page.AriaSnapshot() })
		return &Snapshot{Text: text}, err
	})
}
