package clean

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/dom"
)

// isCallout recognises a note, a tip or a warning that stands in a box within the text.
func isCallout(n *html.Node) bool {
	if role := dom.Attr(n, "role"); role == "note" || role == "doc-tip" || role == "doc-notice" {
		return true
	}
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		switch strings.ToLower(class) {
		case "note", "tip", "hint", "warning", "caution", "important", "danger", "attention", "admonition", "admonitionblock", "callout", "alert", "notecard":
			return dom.Is(n, atom.Div, atom.Aside, atom.Section, atom.Blockquote)
		}
	}
	return false
}

// demoteTitle sets the one heading of a cleaned callout in bold. Markdown cannot end a section,
// so the text after the box would stand under it.
func demoteTitle(callout *html.Node) {
	title := callout.FirstChild
	for dom.HeadingLevel(title) == 0 && dom.HoldsBlocks(title) {
		title = title.FirstChild
	}
	if dom.HeadingLevel(title) < 2 {
		return
	}
	for n, left := dom.Skip(title, callout), maxNameNodes; n != nil && left > 0; n, left = dom.Next(n, callout), left-1 {
		if dom.HeadingLevel(n) > 0 {
			return
		}
	}
	title.DataAtom = atom.P
	dom.WrapChildren(title, dom.NewElement(atom.B))
}
