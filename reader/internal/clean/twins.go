package clean

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/text"
	"awr/reader/internal/dom"
)

// forSomeScreens matches a class that shows or hides an element by the size of the screen.
var forSomeScreens = text.Pattern(`(?i)^(?:(?:max-)?(?:sm|md|lg|2?xl):(?:hidden|block|flex|grid|inline.*)|d-(?:sm|md|lg|x?xl)-.+|` +
	`(?:is-)?(?:hidden|hide|visible|show)-(?:xs|sm|md|lg|xl|for|on).*|(?:.*[-_])?(?:mobile|desktop)(?:[-_].*)?)$`)

// isTwin reports whether a cleaned element repeats the one just before it, for screens of another size.
func (c *cleaner) isTwin(n *html.Node) bool {
	before := n.PrevSibling
	if before != nil && isSpace(before) {
		before = before.PrevSibling
	}
	if n.Type != html.ElementNode || before == nil || before == c.lastTwin || dom.Is(n, atom.Td, atom.Th, atom.Tr) {
		return false
	}
	own, other := dom.Attr(n, "class"), dom.Attr(before, "class")
	if own == other || !isForSomeScreens(own) || !isForSomeScreens(other) || c.contentOf(n) != c.contentOf(before) {
		return false
	}
	c.lastTwin = before
	return true
}

func isForSomeScreens(classes string) bool {
	for class := range strings.FieldsSeq(classes) {
		// Few classes get as far as the pattern, which is slow.
		mayBe := strings.HasPrefix(class, "d-") || containsAny(class, ":", "hid", "visible-", "show-", "obile", "esktop")
		if mayBe && forSomeScreens().MatchString(class) {
			return true
		}
	}
	return false
}

// contentOf lists the words, targets, pictures and controls of a cleaned element.
func (c *cleaner) contentOf(root *html.Node) string {
	var content strings.Builder
	for n := root; n != nil; n = dom.Next(n, root) {
		switch c.Budget.Check(); {
		case n.Type == html.TextNode:
			content.WriteString(strings.Join(strings.Fields(n.Data), ""))
		case c.Links[n] != nil:
			content.WriteString("\n" + c.Links[n].URL + "\n")
		case c.Controls[n] != nil:
			content.WriteString("\n" + c.Controls[n].Name + "\n" + c.Controls[n].Label + "\n")
		case n.DataAtom == atom.Img:
			content.WriteString("\n" + dom.Attr(n, "alt") + "\n")
		}
	}
	return content.String()
}
