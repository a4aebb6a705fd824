package clean

import (
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/text"
	"awr/reader/internal/dom"
)

// adoptRole gives n the kind that its synonyms, ARIA role and display call for.
func adoptRole(n *html.Node, look look) {
	switch n.DataAtom {
	case atom.Strong:
		n.DataAtom = atom.B
	case atom.Em:
		n.DataAtom = atom.I
	case atom.Del, atom.Strike:
		n.DataAtom = atom.S
	case atom.Kbd, atom.Samp, atom.Tt:
		n.DataAtom = atom.Code
	case atom.Listing, atom.Xmp, atom.Plaintext:
		n.DataAtom = atom.Pre
	case atom.Menu, atom.Dir:
		n.DataAtom = atom.Ul
	case atom.Data, atom.Math:
		n.DataAtom = atom.Span // These kinds are kept for footnote markers and formulas.
	case 0, atom.Div, atom.Span, atom.P, atom.Section:
		n.DataAtom = genericKind(n, look)
	case atom.I:
		if look.role == "img" || isNamedIcon(n) {
			n.DataAtom = atom.Img
		}
	case atom.Li:
		if look.role == "tab" && dom.Find(n, atom.A, atom.Button) == nil {
			tab := dom.NewElement(atom.Button)
			dom.Set(tab, "aria-selected", dom.Attr(n, "aria-selected"))
			dom.WrapChildren(n, tab)
		}
	}
	if look.struck && n.DataAtom != atom.S && n.FirstChild != nil && dom.Is(n, atom.Span, atom.Div, atom.P, atom.Td, atom.Li, atom.A, atom.B, atom.I) {
		dom.WrapChildren(n, dom.NewElement(atom.S))
	}
}

// genericKind returns the kind of an element whose tag says nothing.
func genericKind(n *html.Node, look look) atom.Atom {
	switch kind, hasRole := roleKinds[look.role]; {
	case hasRole:
		return kind
	case look.role == "heading":
		return headingKind(dom.Attr(n, "aria-level"))
	case look.role == "img" && graphicName(n) != "" && !text.HasWord(visibleText(n, maxName)), isNamedIcon(n):
		return atom.Img
	case dom.Has(n, "onclick") && dom.Find(n, atom.A, atom.Button, atom.Input) == nil:
		return atom.Button
	case look.keepsLines && n.DataAtom == atom.Div && (look.monospace && dom.Find(n, atom.Table, atom.Img, atom.H1, atom.H2, atom.H3, atom.H4, atom.Ul, atom.Ol) == nil || declaredLanguage(n) != ""):
		return atom.Pre
	case look.block && !dom.IsBlock(n):
		return atom.Div
	case look.inline && n.DataAtom == atom.Div:
		return atom.Span
	}
	return n.DataAtom
}

// isNamedIcon recognises a glyph that stands alone in a table cell, as its value.
func isNamedIcon(n *html.Node) bool {
	return n.FirstChild == nil && dom.Is(n.Parent, atom.Td) && graphicName(n) != ""
}

var roleKinds = map[string]atom.Atom{
	"button": atom.Button, "tab": atom.Button, "navigation": atom.Nav, "list": atom.Ul, "listitem": atom.Li,
	"table": atom.Table, "grid": atom.Table, "treegrid": atom.Table, "row": atom.Tr, "cell": atom.Td,
	"gridcell": atom.Td, "columnheader": atom.Th, "rowheader": atom.Th,
}

func headingKind(ariaLevel string) atom.Atom {
	level, err := strconv.Atoi(ariaLevel)
	if err != nil {
		level = 2
	}
	return [...]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}[min(max(level, 1), 6)-1]
}
