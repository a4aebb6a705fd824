package htmlfile

import (
	"bytes"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/budget"
)

const (
	// nodeCost and attributeCost are what a copied element and each of its attributes count as, in bytes.
	nodeCost, attributeCost = 16, 8
	// maxAlike is how many identical formatting elements a parser reopens.
	maxAlike = 3
	// maxOpen is the most elements that the parser keeps open.
	maxOpen = 512
	// cheapCopies is how many bytes are copied in the time of one that is converted.
	cheapCopies = 500
)

// formatting is an element such as b that has not been closed.
type formatting struct {
	name atom.Atom
	tag  []byte
	cost int
}

// scope is an element from within which no formatting element outside it can be closed.
type scope struct {
	name atom.Atom
	// first is where its own formatting elements start, and cell those of its open cell, or -1.
	first, cell int
}

// forecast follows the tags of a page, to learn what parsing it would repeat.
type forecast struct {
	open   []formatting
	scopes []scope
	// cost is that of copying all of open.
	cost int
}

// chargeRepeats spends, before the parser starts, an estimate of what it will repeat, which
// errs high. HTML reopens each unclosed formatting element in every later block, so 32 KB
// can make millions of nodes. And the parser goes over a text, or the attributes of the body,
// each time that it adds to them.
func chargeRepeats(b *budget.Budget, source []byte) {
	f := forecast{scopes: []scope{{cell: -1}}}
	tokens := skimmer{rest: source}
	// closed is set if a tag may have closed a block since the last text.
	closed, text, merged := false, 0, 0
	for t := tokens.next(); t.kind != html.ErrorToken; t = tokens.next() {
		kind, name, raw := t.kind, t.name, t.raw
		if closed && kind != html.EndTagToken {
			b.Spend(f.cost, "its unclosed formatting tags")
			closed = false
		}
		switch kind {
		case html.TextToken:
			b.Spend(text/cheapCopies, "text between stray tags")
			text += len(raw)
			continue
		case html.EndTagToken:
			f.end(name)
		case html.StartTagToken, html.SelfClosingTagToken:
			if inner := f.scopes[len(f.scopes)-1].name; name == atom.Noscript || inner == atom.Svg || inner == atom.Math {
				tokens.rawText = 0
			}
			f.start(name, raw, t.attributes, kind == html.SelfClosingTagToken)
			if name == atom.Html || name == atom.Body {
				b.Spend(merged, "the attributes of its html and body tags")
				merged += t.attributes
			}
			if !isIgnorable(name) {
				text = 0
			}
		}
		closed = closed || name != atom.Br && name != atom.Img && (kind == html.EndTagToken || name != atom.Span && !isFormatting(name))
		b.Check()
	}
}

func isFormatting(name atom.Atom) bool {
	switch name {
	case atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}

// isIgnorable reports whether a start tag may leave the texts around it next to each other.
func isIgnorable(name atom.Atom) bool {
	return name == atom.Html || name == atom.Head || name == atom.Body || name == atom.Frame || name == atom.Col
}

func (f *forecast) start(name atom.Atom, tag []byte, attributes int, selfClosing bool) {
	inner := &f.scopes[len(f.scopes)-1]
	switch name {
	case atom.Td, atom.Th:
		if inner.name == atom.Table {
			f.closeCell(inner)
			inner.cell = len(f.open)
		}
	case atom.Tr:
		f.closeCell(inner)
	case atom.Table, atom.Select, atom.Object, atom.Applet, atom.Marquee, atom.Template, atom.Svg, atom.Math:
		if !selfClosing || name != atom.Svg && name != atom.Math {
			f.scopes = append(f.scopes, scope{name, len(f.open), -1})
		}
	case atom.A:
		f.end(name)
	}
	if !isFormatting(name) || len(f.open) > maxOpen {
		return
	}
	alike := 0
	for _, other := range f.open[max(inner.first, inner.cell):] {
		if bytes.Equal(other.tag, tag) {
			alike++
		}
	}
	if alike < maxAlike {
		cost := nodeCost + len(tag) + attributeCost*attributes
		f.open, f.cost = append(f.open, formatting{name, tag, cost}), f.cost+cost
	}
}

func (f *forecast) end(name atom.Atom) {
	inner := &f.scopes[len(f.scopes)-1]
	switch {
	case name == inner.name && len(f.scopes) > 1:
		f.closeCell(inner)
		f.scopes = f.scopes[:len(f.scopes)-1]
	case name == atom.Td || name == atom.Th || name == atom.Tr:
		f.closeCell(inner)
	case isFormatting(name):
		for i := len(f.open) - 1; i >= max(inner.first, inner.cell); i-- {
			if f.open[i].name == name {
				f.cost -= f.open[i].cost
				f.open = slices.Delete(f.open, i, i+1)
				return
			}
		}
	}
}

// closeCell forgets what was left open in a cell, as the parser does.
func (f *forecast) closeCell(table *scope) {
	if table.cell < 0 {
		return
	}
	for _, element := range f.open[table.cell:] {
		f.cost -= element.cost
	}
	f.open, table.cell = f.open[:table.cell], -1
}
