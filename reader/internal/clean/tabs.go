package clean

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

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
		if radio != nil && dom.Keyword(radio, "type") == "radio" && namesTabs(dom.Attr(label.Parent, "class")+" "+dom.Attr(radio.Parent, "class")) {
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
			if name := visibleText(set[i], maxName); name != "" && len(name) <= maxName && !strings.HasPrefix(visibleText(panel, maxName), name) {
				panel.InsertBefore(dom.NewElement(atom.P, dom.NewElement(atom.B, dom.NewText(name))), panel.FirstChild)
			}
		}
	}
}

func namesTabs(classes string) bool {
	return strings.Contains(strings.ReplaceAll(strings.ToLower(classes), "table", ""), "tab")
}

func barOf(tab *html.Node) *html.Node {
	if tab.Parent.DataAtom == atom.Li {
		return tab.Parent.Parent
	}
	return tab.Parent
}

// panelsOf returns a panel with content for each tab of a set, or none at all.
func (c *cleaner) panelsOf(set []*html.Node) (panels []*html.Node) {
	isPanel := func(n *html.Node) bool {
		return n != nil && n.FirstChild != nil && dom.Is(n, atom.Div, atom.Section, atom.Article, atom.Li, 0) &&
			(set[0].DataAtom == atom.Label || dom.Attr(n, "role") == "tabpanel" || hasPanelClass(n))
	}
	for _, tab := range set {
		if panel := c.byID[dom.Attr(tab, "aria-controls")]; dom.Has(tab, "aria-controls") && isPanel(panel) {
			panels = append(panels, panel)
		} else if next := dom.NextElement(tab); tab.DataAtom == atom.Label && isPanel(next) {
			panels = append(panels, next)
		}
	}
	// Otherwise they follow the last tab in the same order, perhaps in a box.
	for at, level := set[len(set)-1], 0; len(panels) != len(set) && at != nil && level < tabReach; at, level = at.Parent, level+1 {
		first := dom.NextElement(at)
		for depth := 0; len(panels) != len(set) && first != nil && depth < 3; first, depth = firstElement(first), depth+1 {
			panels = nil
			for n := first; isPanel(n) && len(panels) <= len(set); n = dom.NextElement(n) {
				panels = append(panels, n)
			}
		}
	}
	if len(set) < 2 || len(panels) != len(set) {
		return nil
	}
	return panels
}

func firstElement(parent *html.Node) *html.Node {
	if first := parent.FirstChild; first == nil || first.Type == html.ElementNode {
		return first
	}
	return dom.NextElement(parent.FirstChild)
}
