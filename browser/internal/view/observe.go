package view

import (
	"context"
	"maps"
	"slices"

	"awr/browser/internal/script"
	"awr/internal/base/text"
)

// Observation is a page at one moment, for comparing with a later one.
type Observation struct {
	// Nodes are what the page shows, in reading order.
	Nodes []*Node
	// Messages are its alerts, errors and status messages.
	Messages []string
	Undrawn  []Undrawn
	// Copied and Restyled are what an action has put on the clipboard, and whose looks it has changed.
	Copied   *string
	Restyled []Restyled
	ids      *registry
}

// Restyled is an element that looks different, and how.
type Restyled struct {
	Node *Node
	How  string
}

// outlineRequest is the argument of outline in view.js.
type outlineRequest struct {
	Stamp    string `json:"stamp"`
	Selector string `json:"selector"`
	Phase    string `json:"phase"`
}

// ObserveBefore is [View.Observe] at the start of an action.
func (v *View) ObserveBefore(ctx context.Context) (*Observation, error) {
	return v.outline(ctx, outlineRequest{Phase: "before"})
}

// ObserveAfter is [View.Observe] at the end of an action, with the effects that no outline shows.
func (v *View) ObserveAfter(ctx context.Context) (*Observation, error) {
	return v.outline(ctx, outlineRequest{Phase: "after"})
}

// Arrival returns the title and the messages of a document that has just been loaded.
func (v *View) Arrival(ctx context.Context) (title string, messages []string) {
	reply, _ := script.Call[struct { // A page that has moved on again has none.
		Title string
		frameReply
	}](ctx, v.In(v.MainFrame()), "arrival", nil)
	return text.Clip(text.Line(v.Mask.Apply(reply.Title)), 200), v.tidied(reply.frameReply, v.MainFrame()).Messages
}

// Observe looks at the page as it is.
func (v *View) Observe(ctx context.Context) (*Observation, error) { return v.Outline(ctx, "") }

// Outline is [View.Observe] with the nodes within a selector's matches marked as chosen.
func (v *View) Outline(ctx context.Context, selector string) (*Observation, error) {
	if err := v.RefuseProbe(selector); err != nil {
		return nil, err
	}
	return v.outline(ctx, outlineRequest{Selector: selector})
}

func (v *View) outline(ctx context.Context, request outlineRequest) (*Observation, error) {
	selector := request.Selector
	found, err := v.askFrames(ctx, "outline", func(view *frameView) any {
		own := request
		own.Stamp = view.outline.Stamp
		return own
	})
	if err != nil {
		return nil, err
	}
	if found.main.Invalid {
		return nil, errBadSelector(selector)
	}
	seen := &Observation{Messages: found.messages, Undrawn: found.undrawn, Copied: found.effects.Copied, ids: &v.registry}
	for _, restyled := range found.effects.Restyled {
		if restyled.Node != nil {
			seen.Restyled = append(seen.Restyled, Restyled{restyled.Node, text.Clip(text.Line(v.Mask.Apply(restyled.How)), longestLabel)})
		}
	}
	unused := maps.Clone(found.byMarker)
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
