package markdown

import (
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/dom"
)

type item struct {
	marker string
	// parts are the item's own content and any blocks that the page left beside it.
	parts []string
}

func (w *Writer) list(ctx converter.Context, n *html.Node) string {
	defer enter(&w.nesting)()
	defer enter(&w.tight)()
	entries := entriesOf(n)
	counter := newCounter(n, entries)
	var items []item
	for i, entry := range entries {
		if entry.DataAtom == atom.Li || entry.DataAtom == atom.Dt || len(items) == 0 {
			marker := counter.marker(entry)
			if label, isNote := w.doc.Footnotes[entry]; isNote {
				marker = "[^" + label + "]: "
			}
			items = append(items, item{marker: marker})
		}
		content := w.entry(ctx, entry)
		switch last := &items[len(items)-1]; {
		case content == "":
		case len(last.parts) == 1 && entry.DataAtom == atom.Dd && entries[i-1].DataAtom == atom.Dt && !startsOwnLine(content):
			last.parts[0] = strings.TrimRight(last.parts[0], ":：") + ": " + content
		default:
			last.parts = append(last.parts, content)
		}
	}
	var lines []string
	for _, it := range items {
		if len(it.parts) > 0 {
			lines = append(lines, w.item(it))
		}
	}
	return strings.Join(lines, "\n")
}

func (w *Writer) entry(ctx converter.Context, n *html.Node) string {
	if dom.Is(n, atom.Li, atom.Dt, atom.Dd) {
		return w.contents(ctx, n)
	}
	var out strings.Builder
	ctx.RenderNodes(ctx, &out, n)
	return strings.TrimRight(out.String(), "\n")
}

func (w *Writer) item(it item) string {
	content := strings.Join(it.parts, "\n")
	if it.marker == "- " && startsWith(content, "- ") && len(it.parts) == 1 {
		return content // An item that is only a list adds no level.
	}
	part := Number
	if it.marker == "- " && w.cells == 0 { // In a cell, nothing else parts the items.
		part = Syntax
	}
	if w.nesting > maxNesting {
		return part.around(it.marker) + content
	}
	indent := strings.Repeat(" ", min(len(it.marker), len("999999999. ")))
	if first := it.marker[0]; first != '-' && (first < '0' || first > '9') && startsOwnLine(content) {
		return part.around(strings.TrimSpace(it.marker)) + "\n" + w.prefixLines(content, Syntax.around(indent), indent)
	}
	return w.prefixLines(content, part.around(it.marker), indent)
}

func startsOwnLine(content string) bool { return startsWith(content, "```", "- ", "1. ", "|", ">") }

// entriesOf returns the children of a list, looking through wrappers around its items.
func entriesOf(list *html.Node) []*html.Node {
	var entries []*html.Node
	for n := list.FirstChild; n != nil; {
		if n.DataAtom == atom.Div && dom.HoldsBlocks(n) && dom.Is(n.FirstChild, atom.Li, atom.Dt, atom.Dd, atom.Div) {
			n = n.FirstChild
			continue
		}
		entries = append(entries, n)
		n = dom.Skip(n, list)
	}
	return entries
}

// counter numbers the items of an ordered list as a browser does.
type counter struct {
	ordered    bool
	kind       string
	next, step int
}

// listStyles are the CSS names of the type attribute's values.
var listStyles = [...]struct{ name, kind string }{
	{"lower-alpha", "a"}, {"lower-latin", "a"}, {"upper-alpha", "A"}, {"upper-latin", "A"}, {"lower-roman", "i"}, {"upper-roman", "I"},
}

func newCounter(list *html.Node, entries []*html.Node) counter {
	c := counter{ordered: list.DataAtom == atom.Ol, kind: dom.Attr(list, "type"), next: 1, step: 1}
	for _, style := range listStyles {
		if strings.Contains(dom.Attr(list, "style"), style.name) {
			c.kind = style.kind
		}
	}
	if dom.Has(list, "reversed") {
		c.next, c.step = len(entries), -1
	}
	c.restart(dom.Attr(list, "start"))
	return c
}

func (c *counter) restart(number string) {
	if number == "" {
		return
	}
	if start, err := strconv.ParseInt(strings.TrimSpace(number), 10, 32); err == nil {
		c.next = int(start)
	}
}

func (c *counter) marker(item *html.Node) string {
	if !c.ordered || item.DataAtom != atom.Li {
		return "- "
	}
	c.restart(dom.Attr(item, "value"))
	number := c.next
	c.next += c.step
	label := strconv.Itoa(number)
	switch kind := strings.ToLower(c.kind); {
	case kind == "a" && number >= 1 && number <= 26:
		label = string(rune('a' + number - 1))
	case kind == "i" && number >= 1 && number < 40:
		label = strings.Repeat("x", number/10) + [...]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}[number%10]
	}
	if c.kind == "A" || c.kind == "I" {
		label = strings.ToUpper(label)
	}
	return label + ". "
}
