package markdown

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/text"
	"awr/reader/internal/clean"
	"awr/reader/internal/dom"
)

const (
	// maxOptions and maxValue bound what page.md shows of a control. elements.json has all.
	maxOptions = 12
	maxValue   = 300
)

// Link is a link with its ID.
type Link struct {
	ID string
	*clean.Link
}

// Control is a control with its ID.
type Control struct {
	ID string
	*clean.Control
}

// linkID writes a link's ID. Links to one address share an ID, except in a live tab.
func (w *Writer) linkID(l *line, n *html.Node) {
	link := w.doc.Links[n]
	identity, id := link.URL, "L"+strconv.Itoa(len(w.Links)+1)
	if w.Tab != nil {
		if identity, id = link.Key, w.Tab.ID(link.Key); id == "" {
			return
		}
	}
	index, seen := w.linkIndex[identity]
	if !seen {
		index = len(w.Links)
		w.linkIndex[identity] = index
		w.Links = append(w.Links, Link{id, link})
	} else if w.Links[index].Text == "" {
		w.Links[index].Link = link
	}
	l.separate(oneSpace)
	l.add(LinkID, "[", w.Links[index].ID, "]")
	if link.State != "" {
		l.markup(" (", link.State, ")")
	}
	l.separate(wordGap)
}

func (w *Writer) control(l *line, n *html.Node) {
	control := w.doc.Controls[n]
	w.counts[control.Type]++
	id := strings.ToUpper(control.Type[:1]) + strconv.Itoa(w.counts[control.Type])
	if w.Tab != nil {
		if id = w.Tab.ID(control.Key); id == "" {
			return
		}
	}
	w.Controls = append(w.Controls, Control{id, control})

	l.separate(oneSpace)
	if w.nesting+w.cells == 0 && followsControl(n, l) {
		l.separate(newLine)
	}
	if description := describe(control); description != "" {
		l.add(ControlID, "[", control.Type, "#", id, ": ")
		l.add(Label, escapeLabel(description))
		l.add(ControlID, "]")
	} else {
		l.add(ControlID, "[", control.Type, "#", id, "]")
	}
	l.separate(wordGap)
}

// followsControl reports whether the current line holds one control and nothing else.
func followsControl(n *html.Node, l *line) bool {
	before := n.PrevSibling
	for before != nil && before.Type == html.TextNode && text.IsBlank(before.Data) {
		before = before.PrevSibling
	}
	return len(l.out) > 0 && l.out[0] == '[' && l.out[len(l.out)-1] == ']' &&
		(before == nil || dom.Is(before, atom.Input, atom.Label))
}

// describe gives a control's label, then its state in parentheses, then its value.
func describe(control *clean.Control) string {
	var parts, state []string
	if control.Label != "" && !control.LabelShown {
		parts = append(parts, control.Label)
	}
	if control.InputType != "" && control.InputType != "text" && control.InputType != "search" {
		state = append(state, control.InputType)
	}
	for _, flag := range []struct {
		set  bool
		name string
	}{
		{control.Checked, "checked"}, {control.Active != "", control.Active}, {control.Required, "required"},
		{control.ReadOnly, "read-only"}, {control.Disabled, "disabled"}, {control.State != "", control.State},
	} {
		if flag.set {
			state = append(state, flag.name)
		}
	}
	if options := control.Options; len(options) > maxOptions {
		state = append(state, fmt.Sprintf("options: %s; and %d more", strings.Join(options[:maxOptions], "; "), len(options)-maxOptions))
	} else if len(options) > 0 {
		state = append(state, "options: "+strings.Join(options, "; "))
	}
	if len(state) > 0 {
		parts = append(parts, "("+strings.Join(state, ", ")+")")
	}
	if control.Value != "" {
		parts = append(parts, "= "+text.Clip(control.Value, maxValue))
	}
	return strings.Join(parts, " ")
}
