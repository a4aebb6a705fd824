package clean

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/text"
	"awr/reader/internal/dom"
)

// standsApart reports whether a cleaned element needs a space before it, though the source has none.
func (c *cleaner) standsApart(n *html.Node) bool {
	before := n.PrevSibling
	if before == nil || c.inside.code > 0 {
		return false
	}
	last, first := lastRune(before), firstRune(n)
	if !text.IsWordRune(first) || unicode.IsSpace(last) {
		return !c.Rendered && runsTogether(n)
	}
	// Whatever the screen shows, a number does not go on in a link.
	isNewNumber := n.DataAtom == atom.A && unicode.IsDigit(last) && unicode.IsDigit(first)
	return isNewNumber || isAnnotation(n) || isAnnotation(before) && text.IsWordRune(last) || !c.Rendered && runsTogether(n)
}

// isAnnotation recognises a tooltip, and words that are only for screen readers.
func isAnnotation(n *html.Node) bool {
	if n.Type != html.ElementNode {
		return false
	}
	class := dom.Keyword(n, "class")
	return dom.Attr(n, "role") == "tooltip" || class != "" && containsAny(class, "tooltip", "sr-only", "sronly", "visually", "screen-reader", "screenreader", "offscreen", "a11y") &&
		!containsAny(class, "trigger", "toggle", "has-tooltip", "wrap", "container")
}

func firstRune(n *html.Node) (r rune) {
	for n.FirstChild != nil {
		n = n.FirstChild
	}
	if n.Type == html.TextNode {
		r, _ = utf8.DecodeRuneInString(n.Data)
	}
	return r
}

func lastRune(n *html.Node) rune {
	for n.LastChild != nil {
		n = n.LastChild
	}
	if n.Type != html.TextNode {
		return ' '
	}
	r, _ := utf8.DecodeLastRuneInString(n.Data)
	return r
}

// runsTogether guesses, with no stylesheet to ask, that n and the element before it are
// separate labels such as "Price" and "12", which the page's CSS keeps apart.
func runsTogether(n *html.Node) bool {
	before := n.PrevSibling
	if n.Type != html.ElementNode || before == nil || before.Type != html.ElementNode || isRunningText(n) ||
		dom.Is(n, atom.Sup, atom.Sub) || dom.Is(before, atom.Sup, atom.Sub) ||
		!dom.Has(n, "class") && !dom.Has(before, "class") {
		return false
	}
	for before.LastChild != nil {
		before = before.LastChild
	}
	for n.FirstChild != nil {
		n = n.FirstChild
	}
	if before.Type != html.TextNode || n.Type != html.TextNode || len(before.Data) < 2 && len(n.Data) < 2 {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(before.Data)
	first, _ := utf8.DecodeRuneInString(n.Data)
	startsWord := unicode.IsUpper(first) || unicode.Is(unicode.Sc, first)
	if last == '.' || last == '!' || last == '?' {
		// One word with a dot is the start of a name, as in "subprocess.Popen".
		return startsWord && (last != '.' || strings.Contains(strings.TrimSpace(before.Data), " "))
	}
	if strings.HasSuffix(before.Data, "::") {
		return false
	}
	return (unicode.IsLower(last) || unicode.IsDigit(last) || last == ':') && (startsWord || unicode.IsDigit(first))
}

// isRunningText reports whether n is a run within prose, which editors split anywhere.
func isRunningText(n *html.Node) bool {
	return n.Parent.Data == "p" && n.Data == "span" && n.PrevSibling.Data == "span"
}
