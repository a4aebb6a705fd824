package clean

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/text"
	"awr/reader/internal/budget"
	"awr/reader/internal/dom"
)

// lineCost is what the nodes of a line count as, in bytes.
const lineCost = 50

// breakLines turns the newlines of an element's own text into breaks.
func breakLines(b *budget.Budget, n *html.Node) {
	for child := range n.ChildNodes() {
		if child.Type != html.TextNode || text.IsBlank(child.Data) {
			continue
		}
		b.Spend(strings.Count(child.Data, "\n")*lineCost, "line breaks")
		for line, rest, ok := strings.Cut(child.Data, "\n"); ok; line, rest, ok = strings.Cut(rest, "\n") {
			n.InsertBefore(dom.NewText(line), child)
			n.InsertBefore(dom.NewElement(atom.Br), child)
			child.Data = rest
		}
	}
}

func spaceChildren(n *html.Node) {
	for child := range n.ChildNodes() {
		if child.PrevSibling != nil && child.Type == html.ElementNode {
			n.InsertBefore(dom.NewText(" "), child)
		}
	}
}

// joinReadings makes one reading of those that follow a group of ruby bases.
func joinReadings(ruby *html.Node) {
	var reading *html.Node
	for child := range ruby.ChildNodes() {
		switch {
		case child.DataAtom == atom.Rt && reading != nil:
			dom.MoveChildren(child, reading)
		case child.DataAtom == atom.Rt:
			reading = child
		case child.DataAtom != atom.Rp && !isSpace(child):
			reading = nil
		}
	}
}

// scriptMark stands for a superscript or subscript in code, which can hold no tag.
func scriptMark(n *html.Node) string {
	if n.DataAtom == atom.Sup {
		return "^"
	}
	return "_"
}

// showGauge writes out the reading of a progress bar or a meter.
func showGauge(n *html.Node) {
	if value := dom.Attr(n, "value"); value != "" {
		dom.SetText(n, " "+value+"/"+cmp.Or(dom.Attr(n, "max"), "1")+" ")
	}
}
