package clean

import (
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/dom"
)

const (
	// entryAttribute is on each term that starts an entry. Its value counts the entries around it, from 1.
	entryAttribute = "awr-entry"
	// maxDefinition is the most bytes of a definition in several blocks that still reads as a list's item.
	maxDefinition = 600
	maxTerm       = 1000
)

// EntryDepth is 1 for the term of a reference entry, 2 for one within that, and 0 for any other block.
func EntryDepth(block *html.Node) int {
	if block.DataAtom != atom.Dt {
		return 0
	}
	depth, _ := strconv.Atoi(dom.Attr(block, entryAttribute))
	return depth
}

// list keeps a list unless its items are whole sections, which read better unindented.
func (c *cleaner) list(n *html.Node) content {
	depth, isLinkedTo := 1, false
	if n.DataAtom == atom.Dl {
		defer enter(&c.inside.definitions)()
		depth, isLinkedTo = c.inside.definitions, hasTermWithID(n)
	}
	kept := c.container(n)
	if kept != block {
		return kept
	}
	if !dom.HoldsBlocks(n) || holdsSections(n) || n.DataAtom == atom.Dl && holdsEntries(n, isLinkedTo) {
		markEntries(n, depth)
		n.DataAtom = atom.Div
	}
	return block
}

// termsOf returns a definition list's terms and definitions, looking through wrappers.
func termsOf(list *html.Node) (parts []*html.Node) {
	for n := list.FirstChild; n != nil; {
		if n.DataAtom == atom.Div && n.Data == "div" && n.FirstChild != nil {
			n = n.FirstChild
			continue
		}
		if dom.Is(n, atom.Dt, atom.Dd) {
			parts = append(parts, n)
		}
		n = dom.Skip(n, list)
	}
	return parts
}

func hasTermWithID(list *html.Node) bool {
	for _, part := range termsOf(list) {
		for n, left := part, maxNameNodes; part.DataAtom == atom.Dt && n != nil && left > 0; n, left = dom.Next(n, part), left-1 {
			if dom.Has(n, "id") || n.DataAtom == atom.A && dom.Has(n, "name") {
				return true
			}
		}
	}
	return false
}

// holdsEntries tells a reference, whose terms can be linked to or have much to say, from a list of facts.
func holdsEntries(list *html.Node, isLinkedTo bool) bool {
	for _, part := range termsOf(list) {
		if part.DataAtom == atom.Dd && dom.HoldsBlocks(part) &&
			(isLinkedTo || part.FirstChild != part.LastChild && len(visibleText(part, maxDefinition)) > maxDefinition) {
			return true
		}
	}
	return false
}

func markEntries(list *html.Node, depth int) {
	for _, part := range termsOf(list) {
		if part.DataAtom == atom.Dt && !dom.HoldsBlocks(part) && len(visibleText(part, maxTerm)) <= maxTerm {
			dom.Set(part, entryAttribute, strconv.Itoa(depth))
		}
	}
}

func holdsSections(list *html.Node) bool {
	for n := list.FirstChild; n != nil; {
		level := dom.HeadingLevel(n)
		switch {
		case level == 1, dom.Is(n, atom.Main, atom.Article),
			level > 0 && list.DataAtom != atom.Ol,
			list.DataAtom == atom.Dl && (dom.Is(n, atom.Pre, atom.Dl, atom.Table) || EntryDepth(n) > 0):
			return true
		case dom.HoldsBlocks(n) && !dom.Is(n, atom.Ul, atom.Ol):
			n = n.FirstChild
		default:
			n = dom.Skip(n, list)
		}
	}
	return false
}
