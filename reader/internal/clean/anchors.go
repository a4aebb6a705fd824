package clean

import (
	"cmp"
	"regexp"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/dom"
)

// anchorAttribute is on each cleaned text node that a fragment leads to, or to just above.
const anchorAttribute = "awr-anchor"

// scopedID matches what a capture makes of the IDs in frames and shadow roots, where no fragment leads.
var scopedID = regexp.MustCompile(`^(frame|s\d+)-`)

// enterAnchor makes n the anchor of the text from here on, if it is a fit one. It reports
// whether that ends with n, as it does not for a heading, a term or an empty target.
func (c *cleaner) enterAnchor(n *html.Node) (ends bool) {
	isTitle := dom.HeadingLevel(n) > 0 || n.DataAtom == atom.Dt
	if !isTitle && !dom.IsBlock(n) && (n.FirstChild != nil || !dom.Is(n, atom.A, atom.Span)) {
		return false
	}
	id := c.fragmentTo(n)
	for inner, left := n.FirstChild, maxNameNodes; isTitle && id == "" && inner != nil && left > 0; inner, left = dom.Next(inner, n), left-1 {
		id = c.fragmentTo(inner)
	}
	if id != "" {
		c.anchor = []html.Attribute{{Key: anchorAttribute, Val: id}}
	}
	return id != "" && !isTitle && dom.IsBlock(n)
}

func (c *cleaner) fragmentTo(n *html.Node) string {
	id := dom.Attr(n, "id")
	if n.DataAtom == atom.A {
		id = cmp.Or(id, dom.Attr(n, "name"))
	}
	if id == "" || len(id) > maxName || cmp.Or(c.byID[id], n) != n || c.Rendered && scopedID.MatchString(id) {
		return ""
	}
	return id
}

// AnchorOf returns the fragment that leads to a cleaned block, or "".
func AnchorOf(block *html.Node) string {
	for n := block; n != nil; n = dom.Next(n, block) {
		if n.Type == html.TextNode && len(n.Attr) > 0 {
			return n.Attr[0].Val
		}
	}
	return ""
}
