package browser

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"awr/internal/base/text"
)

const (
	// changesBudget is about the most bytes that describe what came or changed, and lossesBudget what went.
	changesBudget = 700
	lossesBudget  = 250
	// longestText is the most that is quoted of one run of text.
	longestText = 160
)

// observation is a page at one moment, for comparing with a later one.
type observation struct {
	// nodes are what the page shows, in reading order.
	nodes []*sighting
	ids   *registry
}

// observe looks at the page as it is. The caller has the tab's turn.
func (t *Tab) observe(ctx context.Context) (*observation, error) { return t.outline(ctx, "") }

// outline is [Tab.observe] with the nodes within a selector's matches marked as chosen.
func (t *Tab) outline(ctx context.Context, selector string) (*observation, error) {
	found, err := t.ask(ctx, "outline", func(view *frameView) any {
		return map[string]string{"stamp": view.outline.Stamp, "selector": selector}
	})
	if err != nil {
		return nil, err
	}
	if found.main.Invalid {
		return nil, errBadSelector(selector)
	}
	seen, unused := &observation{ids: &t.view.registry}, maps.Clone(found.byMarker)
	var splice func(nodes []*sighting, around sighting)
	splice = func(nodes []*sighting, around sighting) {
		for _, own := range nodes {
			s := *own // The frame's outline is kept for the next look.
			s.Depth, s.Chosen = max(s.Depth, 0)+around.Depth+1, s.Chosen || around.Chosen
			seen.nodes = append(seen.nodes, &s)
			if inner, ok := unused[s.Frame]; ok {
				delete(unused, s.Frame)
				splice(inner.Nodes, s)
			}
		}
	}
	splice(found.main.Nodes, sighting{Depth: -1})
	t.view.refresh(seen.nodes)
	return seen, nil
}

// describeChanges says in a few lines what content and controls came, went or changed within
// one document. It returns none if nothing did. The caller has the tab's turn.
func describeChanges(before, after *observation) []string {
	was, now := before.content(), after.content()
	ticking := tickingShapes(was)
	earlier := map[string]*sighting{}
	for _, s := range was {
		if s.Kind != "" {
			earlier[s.Key] = s
		}
	}
	var changed []func() string
	paired := map[*sighting]bool{}
	for _, s := range now {
		if old := earlier[s.Key]; old != nil {
			if paired[old], paired[s] = true, true; old.signature(ticking) != s.signature(ticking) {
				changed = append(changed, func() string { return after.ids.label(s) + " " + difference(old, s) })
			}
		}
	}
	// What was only redrawn has neither come nor gone.
	came, went := surplus(now, was, paired, ticking), surplus(was, now, paired, ticking)
	lines := slices.Concat(
		listed("Changed", changesBudget/2, changed),
		listed("Appeared", changesBudget-min(len(changed)*longestLabel, changesBudget/2), mentions(came, after.ids.arrival)),
		listed("Gone", lossesBudget, mentions(went, after.ids.departure)),
	)
	isAlike := func(a, b *sighting) bool { return a.signature(ticking) == b.signature(ticking) }
	if len(lines) == 0 && !slices.EqualFunc(was, now, isAlike) {
		return []string{"The same content is now in another order."}
	}
	return lines
}

// content leaves out the nodes that only hold others, and the options of selects.
func (o *observation) content() []*sighting {
	return slices.DeleteFunc(slices.Clone(o.nodes), func(s *sighting) bool {
		return s.Kind == "" && (s.Name+s.Value == "" || s.Role == "option")
	})
}

// tickingShapes returns the wording of the texts whose numbers change by themselves.
func tickingShapes(nodes []*sighting) map[string]bool {
	shapes := map[string]bool{}
	for _, s := range nodes {
		if s.Ticking {
			shapes[withoutDigits(s.Name)] = true
		}
	}
	return shapes
}

func withoutDigits(s string) string { return strings.Join(strings.FieldsFunc(s, unicode.IsDigit), "0") }

// signature is all that a visitor sees of a node.
func (s *sighting) signature(ticking map[string]bool) string {
	name := s.Name
	if s.Ticking && ticking[withoutDigits(name)] {
		name = withoutDigits(name)
	}
	return strings.Join(append([]string{s.Role, name, s.Value}, s.States...), "\x00")
}

// surplus returns the unpaired nodes that have no like among the others. Likes in the same
// record count first, so that the button that went is that of the row that went.
func surplus(nodes, others []*sighting, paired map[*sighting]bool, ticking map[string]bool) []*sighting {
	isPaired := func(s *sighting) bool { return paired[s] }
	nodes, others = slices.DeleteFunc(slices.Clone(nodes), isPaired), slices.DeleteFunc(slices.Clone(others), isPaired)
	inRecord := func(s *sighting) string { return s.signature(ticking) + "\x00" + s.Record }
	nodes, others = subtract(nodes, others, inRecord), subtract(others, nodes, inRecord)
	// A control in a record with other text has a new ID, which the caller needs.
	return subtract(nodes, slices.DeleteFunc(others, func(s *sighting) bool { return s.Kind != "" }), func(s *sighting) string { return s.signature(ticking) })
}

func subtract(nodes, others []*sighting, keyOf func(*sighting) string) (rest []*sighting) {
	counts := make(map[string]int, len(others))
	for _, s := range others {
		counts[keyOf(s)]++
	}
	for _, s := range nodes {
		key := keyOf(s)
		if counts[key]--; counts[key] < 0 {
			rest = append(rest, s)
		}
	}
	return rest
}

// difference says how a control has changed.
func difference(was, now *sighting) string {
	var parts []string
	if was.Name != now.Name || was.Role != now.Role {
		parts = append(parts, "was "+was.String())
	}
	if was.Value != now.Value {
		parts = append(parts, "= "+quoted(text.Clip(now.Value, longestLabel)))
	}
	for _, state := range now.States {
		if !slices.Contains(was.States, state) {
			parts = append(parts, "is now "+text.Line(state))
		}
	}
	for _, state := range was.States {
		if !slices.Contains(now.States, state) && state != "expanded" && state != "collapsed" {
			parts = append(parts, "is no longer "+text.Line(state))
		}
	}
	return strings.Join(parts, ", ")
}

func (r *registry) arrival(s *sighting) string {
	if s.Kind == "" {
		return s.quotation()
	}
	label := r.label(s)
	if len(s.States) > 0 {
		label += " (" + text.Line(strings.Join(s.States, ", ")) + ")"
	}
	if s.Value != "" {
		label += " = " + quoted(text.Clip(s.Value, longestLabel))
	}
	return label
}

// departure names what is gone, with the ID that the caller knew it by, if any.
func (r *registry) departure(s *sighting) string {
	if s.Kind == "" {
		return s.quotation()
	}
	if known := r.byKey[s.Key]; known != nil && known.id != "" {
		return r.label(s)
	}
	return s.String()
}

func (s *sighting) quotation() string {
	words := quoted(text.Clip(strings.TrimSpace(s.Name+" "+s.Value), longestText))
	if s.Role == "text" {
		return words
	}
	return s.Role + " " + words
}

// mentions puts off the wording, since that gives out IDs and most nodes may not fit.
func mentions(nodes []*sighting, word func(*sighting) string) []func() string {
	all := make([]func() string, len(nodes))
	for i, s := range nodes {
		all[i] = func() string { return word(s) }
	}
	return all
}

// listed returns a line with as many items as fit in about budget bytes, or none for no items.
func listed(heading string, budget int, items []func() string) []string {
	if len(items) == 0 {
		return nil
	}
	var parts []string
	for i, item := range items {
		if budget <= longestLabel/2 {
			parts = append(parts, fmt.Sprintf("and %d more", len(items)-i))
			break
		}
		parts = append(parts, item())
		budget -= len(parts[i]) + len("; ")
	}
	return []string{heading + ": " + strings.Join(parts, "; ")}
}
