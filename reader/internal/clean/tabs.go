package clean

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/rank"
	"awr/reader/internal/dom"
)

// tabReach is how many levels above its tabs the panels of a set are looked for.
const tabReach = 4

// labelPanels repeats each tab's label at the top of its panel, since all panels are kept and
// only the labels tell them apart.
func (c *cleaner) labelPanels() {
	tabs := c.tabs
	for _, label := range c.labels {
		radio := c.byID[dom.Attr(label, "for")]
		if radio != nil && dom.Keyword(radio, "type") == "radio" && (isNamed(label.Parent, "tab") || isNamed(radio.Parent, "tab")) {
			tabs = append(tabs, label)
		}
	}
	for start, end := 0, 0; start < len(tabs); start = end {
		for end++; end < len(tabs) && barOf(tabs[end]) == barOf(tabs[start]); {
			end++
		}
		set := tabs[start:end]
		for i, panel := range c.panelsOf(set) {
			dom.Set(panel, "role", "tabpanel")
			tab := set[i]
			if id, ok := dom.Lookup(panel, "aria-labelledby"); ok {
				tab = cmp.Or(c.byID[id], tab)
			}
			if name := visibleText(tab, maxName); name != "" && len(name) <= maxName && !strings.HasPrefix(visibleText(panel, maxName), name) {
				panel.InsertBefore(dom.NewElement(atom.P, dom.NewElement(atom.B, dom.NewText(name))), panel.FirstChild)
			}
		}
	}
}

// isNamed reports whether a word of an element's class or ID starts in one of these ways.
func isNamed(n *html.Node, starts ...string) bool {
	names := dom.Attr(n, "class") + " " + dom.Attr(n, "id")
	return slices.ContainsFunc(rank.Words(names[:min(len(names), maxName)]), func(word string) bool {
		word = strings.ToLower(word)
		return !strings.HasPrefix(word, "tabl") && slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(word, start) })
	})
}

func barOf(tab *html.Node) *html.Node {
	if tab.Parent.DataAtom == atom.Li {
		return tab.Parent.Parent
	}
	return tab.Parent
}

// panelsOf returns a panel with content for each tab of a set, or none at all.
func (c *cleaner) panelsOf(set []*html.Node) (panels []*html.Node) {
	if len(set) < 2 {
		return nil
	}
	isPanel := func(n *html.Node) bool {
		return n != nil && n.FirstChild != nil && dom.Is(n, atom.Div, atom.Section, atom.Article, atom.Li, 0) &&
			(dom.Attr(n, "role") == "tabpanel" || hasPanelClass(n) || set[0].DataAtom == atom.Label && isNamed(n, "tab", "pane", "content"))
	}
	for _, tab := range set {
		if panel := c.byID[dom.Attr(tab, "aria-controls")]; dom.Has(tab, "aria-controls") && isPanel(panel) {
			panels = append(panels, panel)
		} else if next := elementFrom(tab.NextSibling); tab.DataAtom == atom.Label && isPanel(next) {
			panels = append(panels, next)
		}
	}
	// Otherwise they follow the last tab in the same order, perhaps in a box.
	for at, level := set[len(set)-1], 0; len(panels) != len(set) && at != nil && level < tabReach; at, level = at.Parent, level+1 {
		first := elementFrom(at.NextSibling)
		for depth := 0; len(panels) != len(set) && first != nil && depth < 3; first, depth = elementFrom(first.FirstChild), depth+1 {
			panels = nil
			for n := first; isPanel(n) && len(panels) <= len(set); n = elementFrom(n.NextSibling) {
				panels = append(panels, n)
			}
		}
	}
	if len(panels) != len(set) {
		return nil
	}
	return panels
}

// elementFrom returns n or the element soon after it, so that many searches cannot share a long walk.
func elementFrom(n *html.Node) *html.Node {
	const reach = 8
	for left := reach; n != nil && left > 0; n, left = n.NextSibling, left-1 {
		if n.Type == html.ElementNode {
			return n
		}
	}
	return nil
}
