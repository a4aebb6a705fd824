// Package view looks at a live page: it gives out IDs, finds their elements again, and tells what
// has changed.
package view

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/custody"
	"awr/browser/internal/page"
	"awr/browser/internal/script"
	"awr/internal/base/live"
	"awr/internal/base/text"
)

// unreadFrame stands for a frame that did not answer, which the reader notes.
const unreadFrame = "<iframe srcdoc></iframe>"

// View is what is remembered of a page between looks at it. Only one call may use it at a time.
type View struct {
	*custody.Page
	registry
	frames map[playwright.Frame]*frameView
}

// frameView is what is remembered of one frame.
type frameView struct {
	// marker stands for the frame in its parent, once that has been told.
	marker string
	// outline is the latest, which the page need not list again while it stays true.
	outline frameReply
}

// frameReply is a frame's answer to a method of view.js.
type frameReply struct {
	HTML, Stamp string
	Nodes       []*Node
	Messages    []string
	Undrawn     []Undrawn
	Effects     effects
	// Invalid is set if the selector is not CSS.
	Invalid bool
}

// Undrawn says that a grid or an editor draws only some of its "rows", "columns" or "lines",
// or that its text is "painted" on a canvas.
type Undrawn struct {
	What string
	// Total is 0 if it is not known.
	Shown, Total int
}

// effects are those of an action that no outline shows.
type effects struct {
	Copied   *string
	Restyled []struct {
		Node *Node
		How  string
	}
}

// replies has an answer for the main frame and for each other that gave one, in the page's order.
type replies struct {
	main     frameReply
	byMarker map[string]frameReply
	nodes    []*Node
	messages []string
	undrawn  []Undrawn
	effects  effects
}

// askFrames calls a method of view.js in every frame. A frame that fails to answer is left out.
func (v *View) askFrames(ctx context.Context, method string, argument func(*frameView) any) (*replies, error) {
	frames, main := v.LoadedFrames(), v.MainFrame()
	known := make(map[playwright.Frame]*frameView, len(frames))
	for _, frame := range frames {
		known[frame] = cmp.Or(v.frames[frame], &frameView{})
	}
	v.frames = known
	v.EachFrame(ctx, frames, func(ctx context.Context, _ int, frame playwright.Frame) {
		if view := known[frame]; frame != main && view.marker == "" {
			if marker := "<!--" + rand.Text() + "-->"; script.MarkFrame(ctx, frame, marker) == nil {
				view.marker = marker
			}
		}
	})
	answers, failures := make([]frameReply, len(frames)), make([]error, len(frames))
	v.EachFrame(ctx, frames, func(ctx context.Context, i int, frame playwright.Frame) {
		answers[i], failures[i] = script.Call[frameReply](ctx, v.In(frame), method, argument(known[frame]))
	})
	all := &replies{byMarker: map[string]frameReply{}}
	for i, frame := range frames {
		answer, view := v.tidied(answers[i], frame), known[frame]
		all.effects = effects{cmp.Or(answer.Effects.Copied, all.effects.Copied), append(all.effects.Restyled, answer.Effects.Restyled...)}
		if answer.Stamp != "" && answer.Stamp == view.outline.Stamp {
			answer = view.outline
		} else if answer.Stamp != "" {
			view.outline = answer
		}
		all.messages, all.undrawn = append(all.messages, answer.Messages...), append(all.undrawn, answer.Undrawn...)
		switch all.nodes = append(all.nodes, answer.Nodes...); {
		case frame == main && failures[i] != nil:
			return nil, failures[i]
		case frame == main:
			all.main = answer
		case view.marker != "":
			all.byMarker[view.marker] = answer
		}
	}
	return all, nil
}

// tidied makes a frame's answer safe to show.
func (v *View) tidied(answer frameReply, frame playwright.Frame) frameReply {
	kept := answer.Nodes[:0]
	for _, s := range answer.Nodes {
		if s != nil {
			s.frame = frame
			s.tidy(v.Mask.Apply)
			kept = append(kept, s)
		}
	}
	answer.Nodes = kept
	for i, message := range answer.Messages {
		answer.Messages[i] = text.Clip(text.Line(v.Mask.Apply(message)), page.LongestEntry)
	}
	for _, restyled := range answer.Effects.Restyled {
		if s := restyled.Node; s != nil {
			s.frame, s.twinned = frame, true
			s.tidy(v.Mask.Apply)
		}
	}
	return answer
}

// html returns the main frame's capture with those of the others spliced in.
func (r *replies) html() string {
	unused := maps.Clone(r.byMarker)
	var splice func(capture string) string
	splice = func(capture string) string {
		for marker, inner := range unused {
			if before, after, found := strings.Cut(capture, marker); found {
				delete(unused, marker)
				capture = before + splice(cmp.Or(inner.HTML, unreadFrame)) + after
			}
		}
		return capture
	}
	return splice(r.main.HTML)
}

// Capture is the page and its frames, flattened into HTML.
type Capture struct {
	HTML string
	// IDs answers the reader's questions about that.
	IDs     live.Tab
	Undrawn []Undrawn
}

// Capture looks at the page for the reader.
func (v *View) Capture(ctx context.Context) (*Capture, error) {
	shown, err := v.askFrames(ctx, "read", func(*frameView) any { return nil })
	if err != nil {
		return nil, err
	}
	v.refresh(shown.nodes)
	read := reading{v, make(map[string]*Node, len(shown.nodes))}
	for _, s := range shown.nodes {
		read.byKey[s.Key] = s
	}
	return &Capture{cmp.Or(shown.html(), "<!DOCTYPE html>"), read, shown.undrawn}, nil
}

// reading answers the reader's questions about one capture.
type reading struct {
	view  *View
	byKey map[string]*Node
}

func (r reading) ID(key string) string {
	if s := r.byKey[key]; s != nil && key != "" {
		return r.view.idOf(s)
	}
	return ""
}

func (r reading) Mask(shown string) string { return r.view.Mask.Apply(shown) }
