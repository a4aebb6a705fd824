// Package blocks cuts a cleaned page into the pieces that are sorted into regions.
package blocks

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/budget"
	"awr/reader/internal/dom"
)

// Kind is the markdown construct that a block becomes.
type Kind string

// The kinds of block.
const (
	Heading   Kind = "heading"
	Paragraph Kind = "paragraph"
	List      Kind = "list"
	Table     Kind = "table"
	Code      Kind = "code"
	Quote     Kind = "quote"
	Controls  Kind = "controls"
)

// Box is an element together with the blocks inside it.
type Box struct {
	Node   *html.Node
	Parent *Box
	// Index is the box's place in [Layout.Boxes].
	Index int
	// First and End bound the box's blocks, as in Layout.Blocks[First:End].
	First, End int
}

// Block is a piece of a page that is never split: a whole list or table, or one paragraph.
type Block struct {
	*Box
	Kind Kind
	Stats
}

// Layout is a page as a sequence of blocks within nested boxes, both in document order.
type Layout struct {
	Blocks []Block
	Boxes  []*Box
}

// Split lays out the cleaned tree below root.
func Split(b *budget.Budget, root *html.Node) *Layout {
	layout := &Layout{}
	layout.add(b, root, nil, false)
	return layout
}

func (l *Layout) add(b *budget.Budget, n *html.Node, parent *Box, linked bool) {
	b.Check()
	box := &Box{Node: n, Parent: parent, Index: len(l.Boxes), First: len(l.Blocks)}
	l.Boxes = append(l.Boxes, box)
	linked = linked || n.Data == "a"
	if kind, isBlock := kindOf(n); !isBlock {
		for child := range n.ChildNodes() {
			l.add(b, child, box, linked)
		}
	} else if stats := measure(n, linked); !stats.isEmpty() {
		if kind == Paragraph && stats.Length == 0 && stats.Links+stats.Images == 0 {
			kind = Controls
		}
		l.Blocks = append(l.Blocks, Block{Box: box, Kind: kind, Stats: stats})
	}
	box.End = len(l.Blocks)
}

func kindOf(n *html.Node) (kind Kind, isBlock bool) {
	switch n.DataAtom {
	case atom.Ul, atom.Ol, atom.Dl:
		return List, true
	case atom.Table:
		return Table, true
	case atom.Pre:
		return Code, true
	case atom.Blockquote:
		return Quote, true
	}
	if dom.HeadingLevel(n) > 0 {
		return Heading, true
	}
	return Paragraph, !dom.HoldsBlocks(n)
}
