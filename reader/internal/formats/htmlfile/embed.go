package htmlfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/budget"
	"awr/reader/internal/dom"
)

// Embedding says how one piece of HTML fits among others, as a chapter does in a book.
type Embedding struct {
	// Prefix starts each of its IDs, and Link gives each address a new form.
	Prefix string
	Link   func(address string) string
	// Demote is added to the levels of its headings.
	Demote int
}

// Embed returns the body of some HTML as markup that cannot affect what is around it, and
// the level of its first heading, or 0.
func Embed(b *budget.Budget, source []byte, e Embedding) (markup string, firstLevel int, err error) {
	root, err := Parse(b, source)
	if err != nil || dom.Find(root, atom.Body) == nil {
		return "", 0, err
	}
	body := dom.Find(root, atom.Body)
	for _, n := range slices.Collect(dom.Elements(body)) {
		if dom.Is(n, atom.Meta, atom.Base, atom.Link, atom.Script, atom.Style, atom.Noembed, atom.Noframes) || n.DataAtom == atom.Title && n.Namespace == "" {
			n.Parent.RemoveChild(n)
		}
		if level := dom.HeadingLevel(n); level > 0 {
			firstLevel, n.Data = cmp.Or(firstLevel, level), "h"+strconv.Itoa(min(level+e.Demote, 6))
		} else if dom.Is(n, atom.Plaintext, atom.Xmp) {
			n.Data = "pre"
		} else if n.DataAtom == atom.Footer {
			n.Data = "div"
		}
		for i, attribute := range n.Attr {
			switch key := attribute.Key; {
			case key == "id" || key == "name" && n.DataAtom == atom.A:
				n.Attr[i].Val = e.Prefix + attribute.Val
			case key == "href" || key == "src":
				n.Attr[i].Val = e.Link(strings.TrimSpace(attribute.Val))
				b.Spend(len(n.Attr[i].Val)-len(attribute.Val), "the addresses of its links")
			case key == "epub:type" && strings.Contains(attribute.Val, "noteref"):
				n.Attr[i] = html.Attribute{Key: "role", Val: "doc-noteref"}
			}
		}
	}
	var out strings.Builder
	body.Data, body.Attr = "div", nil
	err = html.Render(&out, body)
	return out.String(), firstLevel, err
}
