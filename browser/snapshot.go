package browser

import (
	"context"
	"strings"
	"unicode/utf8"

	"awr/browser/internal/view"
	"awr/internal/base/text"
	"awr/output"
	"awr/reader"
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
func (t *Tab) Snapshot(ctx context.Context, options SnapshotOptions) (*Snapshot, error) {
	return whenSettled(ctx, t, func(ctx context.Context, notes reader.Notes) (*Snapshot, error) {
		seen, err := t.view.Outline(ctx, options.Selector)
		if err != nil {
			return nil, err
		}
		t.lookWhenIdle()
		return t.writeSnapshot(options.narrow(seen.Nodes), options.MaxChars, append(notes, undrawnNotes(seen.Undrawn)...).Say(output.Shell)), nil
	})
}

// narrow returns the nodes that the options keep, each at its depth among those.
func (o SnapshotOptions) narrow(nodes []*view.Node) (kept []view.Node) {
	var open []int // The former depths of the kept nodes around the current one.
	for _, s := range nodes {
		for len(open) > 0 && open[len(open)-1] >= s.Depth {
			open = open[:len(open)-1]
		}
		isContainer := s.Kind == "" && s.Name+s.Value == ""
		if o.Selector != "" && !s.Chosen || o.Interactive && s.Kind == "" || o.Compact && isContainer || o.Depth > 0 && len(open) >= o.Depth {
			continue
		}
		kept = append(kept, *s)
		kept[len(kept)-1].Depth, open = len(open), append(open, s.Depth)
	}
	return kept
}

func (t *Tab) writeSnapshot(nodes []view.Node, maxChars int, notes []string) *Snapshot {
	var (
		snapshot = &Snapshot{Nodes: []Node{}}
		out      strings.Builder
		size     int
	)
	fits := func(lines string) bool {
		if size += utf8.RuneCountInString(lines); maxChars > 0 && size > maxChars+len("\n") {
			snapshot.Truncated = true
			return false
		}
		out.WriteString(lines)
		return true
	}
	for _, note := range notes {
		fits("# Note: " + note + "\n")
	}
	// isChild reports whether the node at i lies within the one at parent.
	isChild := func(i, parent int) bool { return i < len(nodes) && nodes[i].Depth > nodes[parent].Depth }
	for i := 0; i < len(nodes); i++ {
		s := &nodes[i]
		added := []Node{{Role: s.Role, Name: s.Name, Value: s.Value, Depth: s.Depth, Interactive: s.Kind != ""}}
		if s.Key != "" {
			added[0].Ref = t.view.RefOf(s)
		}
		inline, isParent := s.Value, isChild(i+1, i)
		// An only text goes on its parent's line.
		if inline+s.URL == "" && isParent && nodes[i+1].Role == "text" && !isChild(i+2, i) {
			i++
			inline, isParent = nodes[i].Name, false
			added = append(added, Node{Role: "text", Name: inline, Depth: nodes[i].Depth})
		}
		if !fits(snapshotLines(s, added[0].Ref, inline, isParent)) {
			break
		}
		snapshot.Nodes = append(snapshot.Nodes, added...)
	}
	snapshot.Text = strings.TrimSuffix(out.String(), "\n")
	return snapshot
}

func snapshotLines(s *view.Node, ref, inline string, isParent bool) string {
	indent := strings.Repeat("  ", s.Depth)
	line := indent + "- " + s.Role
	if s.Role == "text" && ref == "" {
		inline = s.Name
	} else if s.Name != "" {
		line += " " + view.Quoted(withoutRefs(s.Name))
	}
	for _, state := range s.States {
		line += " [" + text.Line(state) + "]"
	}
	if s.Active {
		line += " [active]"
	}
	if ref != "" {
		line += " [ref=" + ref + "]"
	}
	if inline != "" {
		line += ": " + withoutRefs(inline)
	} else if isParent || s.URL != "" {
		line += ":"
	}
	if s.URL != "" {
		line += "\n" + indent + "  - /url: " + withoutRefs(s.URL)
	}
	return line + "\n"
}

// withoutRefs keeps the page's own text from passing for a ref.
func withoutRefs(shown string) string { return strings.ReplaceAll(shown, "[ref=", "[ref =") }
