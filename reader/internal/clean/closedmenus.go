package clean

import (
	"fmt"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/text"
	"awr/reader/internal/dom"
)

const (
	// A closed menu with more than mostClosedItems is cut to its first keptClosedItems.
	mostClosedItems, keptClosedItems = 15, 3
	// mostMenuWords is the most bytes of text, for each of its items, that a menu has outside them.
	mostMenuWords = 10
)

// sumUpClosedMenus shortens the long menus of a live tab that are closed. Opening one shows it all.
func (c *cleaner) sumUpClosedMenus() {
	for n := c.Root; n != nil; {
		if c.Budget.Check(); n.Type != html.ElementNode || !isHidden(n) || dom.Is(n, atom.Html, atom.Body) || dom.Attr(n, "role") == "tabpanel" {
			n = dom.Next(n, c.Root)
			continue
		}
		if items, words := c.itemsOf(n); len(items) > mostClosedItems && words <= mostMenuWords*len(items) && dom.Find(n, atom.Textarea) == nil {
			for _, item := range items[keptClosedItems:] {
				for item.Parent != n && item.Parent.DataAtom != atom.Ul && dom.PreviousElement(item) == nil && dom.NextElement(item) == nil {
					item = item.Parent
				}
				item.Parent.RemoveChild(item)
			}
			rest := dom.NewElement(atom.P)
			dom.SetText(rest, fmt.Sprintf("(and %d more in this closed menu)", len(items)-keptClosedItems))
			n.AppendChild(rest)
		}
		n = dom.Skip(n, c.Root)
	}
}

// itemsOf returns the links, buttons and boxes to tick below a node, and the length of its other text.
func (c *cleaner) itemsOf(menu *html.Node) (items []*html.Node, words int) {
	for n := menu.FirstChild; n != nil; {
		if _, isMarked := c.marks[n]; isMarked && (dom.Is(n, atom.A, atom.Button) || dom.Attr(n, "type") == "checkbox") || n.DataAtom == atom.Label && labelledField(n) != nil && dom.Attr(labelledField(n), "type") == "checkbox" {
			items = append(items, n)
			n = dom.Skip(n, menu)
			continue
		}
		if n.Type == html.TextNode {
			words += len(text.Line(n.Data))
		}
		n = dom.Next(n, menu)
	}
	return items, words
}
