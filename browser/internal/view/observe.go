package view

import (
	"context"
	"maps"
	"slices"
)

// Observation is a page at one moment, for comparing with a later one.
type Observation struct {
	// Nodes are what the page shows, in reading order.
	Nodes []*Node
	ids   *registry
}

// Observe looks at the page as it is.
func (v *View) Observe(ctx context.Context) (*Observation, error) { return v.Outline(ctx, "") }

// Outline is [View.Observe] with the nodes within a selector's matches marked as chosen.
func (v *View) Outline(ctx context.Context, selector string) (*Observation, error) {
	if err := v.RefuseProbe(selector); err != nil {
		return nil, err
	}
	found, err := v.askFrames(ctx, "outline", func(view *frameView) any {
		return map[string]string{"stamp": view.outline.Stamp, "selector": selector}
	})
	if err != nil {
		return nil, err
	}
	if found.main.Invalid {
		return nil, errBadSelector(selector)
	}
	seen, unused := &Observation{ids: &v.registry}, maps.Clone(found.byMarker)
	var splice func(nodes []*Node, around Node)
	splice = func(nodes []*Node, around Node) {
		for _, own := range nodes {
			s := *own // The frame's outline is kept for the next look.
			s.Depth, s.Chosen = max(s.Depth, 0)+around.Depth+1, s.Chosen || around.Chosen
			seen.Nodes = append(seen.Nodes, &s)
			if inner, ok := unused[s.Frame]; ok {
				delete(unused, s.Frame)
				splice(inner.Nodes, s)
			}
		}
	}
	splice(found.main.Nodes, Node{Depth: -1})
	v.refresh(seen.Nodes)
	if selector != "" && !slices.ContainsFunc(seen.Nodes, func(s *Node) bool { return s.Chosen }) {
		return nil, errNoMatch(selector)
	}
	return seen, nil
}
