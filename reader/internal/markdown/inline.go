package markdown

import (
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/text"
	"awr/reader/internal/dom"
)

// maxScript is the most bytes in a superscript that is notation rather than small print.
const maxScript = 60

func (w *Writer) inline(ctx converter.Context, l *line, n *html.Node) {
	children := func() { ctx.RenderChildNodes(ctx, l, n) }
	switch n.DataAtom {
	case atom.Br:
		l.separate(newLine)
	case atom.B:
		l.marked(bold, children)
	case atom.I:
		l.marked(italic, children)
	case atom.S:
		l.marked(struck, children)
	case atom.A:
		children()
		w.linkID(l, n)
	case atom.Input:
		w.control(l, n)
	case atom.Img:
		l.separate(oneSpace)
		l.add(Image, "[image: ", escapeLabel(dom.Attr(n, "alt")), "]")
		l.separate(wordGap)
	case atom.Data:
		l.add(Footnote, "[^", w.doc.Footnotes[n], "]")
		l.separate(wordGap)
	case atom.Code:
		w.codeSpan(l, n)
	case atom.Math:
		formula(l, n)
	case atom.Sup, atom.Sub:
		script(l, n, children)
	default:
		children()
	}
}

func formula(l *line, n *html.Node) {
	source := escapeTeX(dom.Text(n))
	if !dom.Has(n, "display") {
		l.markup("$", source, "$")
		return
	}
	l.separate(newLine)
	l.markup("$$", source, "$$")
	l.separate(newLine)
}

// script keeps the tag of a superscript or subscript wherever dropping it could change
// the meaning, which it does not for "1st" or a trade mark.
func script(l *line, n *html.Node, children func()) {
	content := strings.TrimSpace(dom.Text(n))
	switch content {
	case "st", "nd", "rd", "th", "®", "™", "©", "*", "†", ",", "":
		children()
		return
	}
	if len(content) > maxScript && text.HasWord(content) {
		l.separate(oneSpace)
		children()
		return
	}
	opening, closing := Superscript, Gap
	isNote := content[0] == '[' && content[len(content)-1] == ']'
	if isNote || n.DataAtom == atom.Sub {
		opening, closing = Syntax, Syntax
	}
	if l.add(opening, "<", n.DataAtom.String(), ">"); isNote {
		l.open(Footnote)
		defer l.close()
	}
	children()
	l.flush()
	owed := l.owed
	l.owed = noSeparator
	l.add(closing, "</", n.DataAtom.String(), ">")
	l.owed = owed
}
