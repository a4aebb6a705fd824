package view

import (
	"cmp"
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

// Mention is text, a link or a control that came, went or changed.
type Mention struct {
	// ID is empty for text, and for a control that is gone and never had one.
	ID, Role, Name, Value string
	States                []string
	// Change says how it has changed, if it has.
	Change string
}

// Label names it, as in `button "Save" [B3]`.
func (m Mention) Label() string {
	label := Description{Role: m.Role, Name: m.Name}.String()
	if m.ID != "" {
		label += " [" + m.ID + "]"
	}
	return label
}

// String adds what else is known of it to its label.
func (m Mention) String() string {
	switch {
	case m.Change != "":
		return m.Label() + " " + m.Change
	case m.Role == "text":
		return Quoted(m.Name)
	case m.ID == "":
		return strings.TrimSuffix(m.Role+" "+Quoted(m.Name), ` ""`)
	}
	label := m.Label()
	if len(m.States) > 0 {
		label += " (" + text.Line(strings.Join(m.States, ", ")) + ")"
	}
	if m.Value != "" {
		label += " = " + Quoted(m.Value)
	}
	return label
}

// Mentions are as many as fit in a few lines, and the count of the others.
type Mentions struct {
	Listed []Mention
	More   int
}

// Difference is how a document has changed between two looks.
type Difference struct {
	// Messages are the alerts, errors and status messages that are new.
	Messages                []string
	Updated, Appeared, Gone Mentions
	// Restyled is set if only the look of something has.
	Restyled Mentions
	// IsReordered is set if only the order of its content has.
	IsReordered bool
}

// Since compares an observation with an earlier one of the same document.
func (o *Observation) Since(before *Observation) (d Difference) {
	was, now := before.content(), o.content()
	ticking := tickingShapes(was)
	earlier := map[string]*Node{}
	for _, s := range was {
		if s.Kind != "" {
			earlier[s.Key] = s
		}
	}
	var changed []*Node
	paired := map[*Node]bool{}
	for _, s := range now {
		if old := earlier[s.Key]; old != nil {
			if paired[old], paired[s] = true, true; old.signature(ticking) != s.signature(ticking) {
				changed = append(changed, s)
			}
		}
	}
	d.Updated = mention(changed, changesBudget/2, func(s *Node) Mention {
		return Mention{ID: o.ids.idOf(s), Role: s.Role, Name: text.Clip(s.Name, longestLabel), Change: difference(earlier[s.Key], s)}
	})
	// What was only redrawn has neither come nor gone.
	came, went := surplus(now, was, paired, ticking), surplus(was, now, paired, ticking)
	slices.SortStableFunc(came, func(a, b *Node) int { return cmp.Compare(a.rank(), b.rank()) })
	slices.SortStableFunc(went, func(a, b *Node) int { return cmp.Compare(a.rank(), b.rank()) })
	for _, message := range o.Messages {
		isOld := func(old string) bool {
			return old == message || ticking[withoutDigits(old)] && ticking[withoutDigits(message)]
		}
		if !slices.ContainsFunc(before.Messages, isOld) {
			d.Messages = append(d.Messages, message)
		}
	}
	d.Appeared = mention(came, changesBudget-min(len(changed)*longestLabel, changesBudget/2), o.ids.arrival)
	d.Gone = mention(went, lossesBudget, o.ids.departure)
	isAlike := func(a, b *Node) bool { return a.signature(ticking) == b.signature(ticking) }
	d.IsReordered = len(changed)+len(came)+len(went) == 0 && !slices.EqualFunc(was, now, isAlike)
	if len(changed)+len(came)+len(went) > 0 || d.IsReordered {
		return d
	}
	for _, restyled := range o.Restyled {
		s := restyled.Node
		told := Mention{Role: strings.Replace(s.Role, "generic", "element", 1), Name: text.Clip(cmp.Or(s.Name, s.Value), longestLabel), Change: restyled.How}
		if s.Kind != "" {
			told.ID = o.ids.idOf(s)
		}
		d.Restyled.Listed = append(d.Restyled.Listed, told)
	}
	return d
}

// rank puts a tool bar's buttons, and those with only an icon, after all else.
func (s *Node) rank() int {
	switch {
	case s.Minor:
		return 2
	case s.Kind == "button" && s.Stated != nil && *s.Stated == "":
		return 1
	}
	return 0
}

// Arrivals returns the links and controls that an earlier observation lacks, or had under another name.
func (o *Observation) Arrivals(before *Observation) []*Node {
	names := map[string]string{}
	for _, s := range before.Nodes {
		names[s.Key] = "=" + s.Name
	}
	return o.elements(func(s *Node) bool { return s.Kind != "" && names[s.Key] != "="+s.Name })
}

// mention describes as many nodes as fit in about budget bytes, and no more, since that gives out IDs.
func mention(nodes []*Node, budget int, describe func(*Node) Mention) (all Mentions) {
	for i, s := range nodes {
		if budget <= longestLabel/2 {
			break
		}
		all.Listed = append(all.Listed, describe(s))
		budget -= len(all.Listed[i].String()) + len("; ")
	}
	all.More = len(nodes) - len(all.Listed)
	return all
}

func (r *registry) arrival(s *Node) Mention {
	if s.Kind == "" {
		return Mention{Role: s.Role, Name: text.Clip(strings.TrimSpace(s.Name+" "+s.Value), longestText)}
	}
	return Mention{ID: r.idOf(s), Role: s.Role, Name: text.Clip(s.Name, longestLabel), Value: text.Clip(s.Value, longestLabel), States: s.States}
}

// departure names what is gone, with the ID that the caller knew it by, if any.
func (r *registry) departure(s *Node) Mention {
	if s.Kind == "" {
		return r.arrival(s)
	}
	return Mention{ID: cmp.Or(r.byKey[s.Key], &identity{}).id, Role: s.Role, Name: text.Clip(s.Name, longestLabel)}
}

// content leaves out the nodes that only hold others, and the options of selects.
func (o *Observation) content() []*Node {
	return slices.DeleteFunc(slices.Clone(o.Nodes), func(s *Node) bool {
		return s.Kind == "" && (s.Name+s.Value == "" || s.Role == "option")
	})
}

// tickingShapes returns the wording of the texts whose numbers change by themselves.
func tickingShapes(nodes []*Node) map[string]bool {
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
func (s *Node) signature(ticking map[string]bool) string {
	name := s.Name
	if s.Ticking && ticking[withoutDigits(name)] {
		name = withoutDigits(name)
	}
	return strings.Join(append([]string{s.Role, name, s.Value}, s.States...), "\x00")
}

// surplus returns the unpaired nodes that have no like among the others. Likes in the same
// record count first, so that the button that went is that of the row that went.
func surplus(nodes, others []*Node, paired map[*Node]bool, ticking map[string]bool) []*Node {
	isPaired := func(s *Node) bool { return paired[s] }
	nodes, others = slices.DeleteFunc(slices.Clone(nodes), isPaired), slices.DeleteFunc(slices.Clone(others), isPaired)
	inRecord := func(s *Node) string { return s.signature(ticking) + "\x00" + s.Record }
	nodes, others = subtract(nodes, others, inRecord), subtract(others, nodes, inRecord)
	// A control in a record with other text has a new ID, which the caller needs.
	return subtract(nodes, slices.DeleteFunc(others, func(s *Node) bool { return s.Kind != "" }), func(s *Node) string { return s.signature(ticking) })
}

func subtract(nodes, others []*Node, keyOf func(*Node) string) (rest []*Node) {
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
func difference(was, now *Node) string {
	var parts []string
	if tail := []rune(now.Name); was.Name != now.Name && was.String() == now.String() {
		parts = append(parts, "now ends "+Quoted(string(tail[max(len(tail)-longestText, 0):])))
	} else if was.Name != now.Name || was.Role != now.Role {
		parts = append(parts, "was "+was.String())
	}
	if was.Value != now.Value {
		parts = append(parts, "= "+Quoted(text.Clip(now.Value, longestLabel)))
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
