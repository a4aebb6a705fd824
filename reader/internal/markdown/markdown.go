// Package markdown writes cleaned blocks as the markdown of page.md, giving IDs to links
// and controls in the order that they appear.
package markdown

import (
	"bytes"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/live"
	"awr/reader/internal/budget"
	"awr/reader/internal/clean"
	"awr/reader/internal/dom"
)

// maxNesting is the depth past which lists and quotes are no longer indented.
const maxNesting = 8

// Writer converts the blocks of one page. It is an html-to-markdown plugin, and stands in
// for that library's own, whose output and running time do not suit page.md.
type Writer struct {
	// Links and Controls are those written so far, in the order of their IDs.
	Links    []Link
	Controls []Control
	// Tab, if set, gives the IDs: one for each element.
	Tab    live.Tab
	Budget *budget.Budget

	doc       *clean.Document
	converter *converter.Converter
	linkIndex map[string]int
	counts    map[string]int
	scratch   line

	// nesting counts the lists and quotes around the current node, tight those of them
	// that are lists, and cells the table cells.
	nesting, tight, cells int
}

// NewWriter returns a writer for the blocks of doc.
func NewWriter(doc *clean.Document) *Writer {
	w := &Writer{doc: doc, linkIndex: map[string]int{}, counts: map[string]int{}}
	w.converter = converter.NewConverter(converter.WithPlugins(w), converter.WithEscapeMode(converter.EscapeModeDisabled))
	return w
}

// Name implements [converter.Plugin].
func (*Writer) Name() string { return "awr" }

// Init implements [converter.Plugin].
func (w *Writer) Init(conv *converter.Converter) error {
	// One renderer, since the converter sorts its renderers anew for every node.
	conv.Register.Renderer(w.render, converter.PriorityStandard)
	return nil
}

// Block converts one block. A heading comes without its "#" marks, since its level
// depends on its region.
func (w *Writer) Block(n *html.Node) (string, Marks, error) {
	converted, err := w.converter.ConvertNode(n)
	markdown, marks := separateMarks(bytes.TrimRight(converted, "\n"))
	return markdown, marks, err
}

func (w *Writer) render(ctx converter.Context, out converter.Writer, n *html.Node) converter.RenderStatus {
	w.Budget.Check()
	if l, isInline := out.(*line); isInline {
		w.inline(ctx, l, n)
	} else {
		w.emit(out, w.block(ctx, out, n))
	}
	return converter.RenderSuccess
}

// block returns the markdown of n, or writes a mere container's children to out.
func (w *Writer) block(ctx converter.Context, out converter.Writer, n *html.Node) string {
	switch n.DataAtom {
	case atom.Ul, atom.Ol, atom.Dl:
		return w.list(ctx, n)
	case atom.Table:
		return w.table(ctx, n)
	case atom.Pre:
		return w.codeBlock(ctx, n)
	case atom.Blockquote:
		return w.quote(ctx, n)
	}
	if dom.HeadingLevel(n) > 0 {
		return w.heading(ctx, n)
	}
	if !dom.HoldsBlocks(n) {
		return w.paragraph(ctx, n)
	}
	ctx.RenderChildNodes(ctx, out, n)
	return ""
}

func (w *Writer) emit(out converter.Writer, block string) {
	if block == "" {
		return
	}
	_, _ = out.WriteString(block)
	_ = out.WriteByte('\n')
	if w.tight+w.cells == 0 || w.cells == 0 && block[0] == '|' {
		_ = out.WriteByte('\n')
	}
}

// contents converts what is inside n, be it blocks or text.
func (w *Writer) contents(ctx converter.Context, n *html.Node) string {
	if !dom.HoldsBlocks(n) {
		return w.paragraph(ctx, n)
	}
	var out bytes.Buffer
	ctx.RenderChildNodes(ctx, &out, n)
	return string(bytes.TrimRight(out.Bytes(), "\n"))
}

func (w *Writer) paragraph(ctx converter.Context, n *html.Node) string {
	l := w.scratch.reset(style{inCell: w.cells > 0, bold: w.cells > 0 && n.DataAtom == atom.Th})
	ctx.RenderChildNodes(ctx, l, n)
	return l.finish()
}

// heading sets a heading within a list, quote or cell in bold, as it starts no section.
func (w *Writer) heading(ctx converter.Context, n *html.Node) string {
	nested := w.nesting+w.cells > 0
	l := w.scratch.reset(style{oneLine: true, bold: !nested, inCell: w.cells > 0})
	l.marked(bold, func() { ctx.RenderChildNodes(ctx, l, n) })
	return l.finish()
}

func (w *Writer) quote(ctx converter.Context, n *html.Node) string {
	defer enter(&w.nesting)()
	quoted := w.contents(ctx, n)
	if quoted == "" || w.nesting > maxNesting {
		return quoted
	}
	return w.prefixLines(quoted, Syntax.around("> "), "> ")
}

func enter(depth *int) (leave func()) {
	*depth++
	return func() { *depth-- }
}

// prefixLines takes first with its mark.
func (w *Writer) prefixLines(text, first, rest string) string {
	if !strings.Contains(text, "\n") {
		return first + text
	}
	w.Budget.Spend(strings.Count(text, "\n")*len(rest), "the indents of nested lists and quotes")
	var out strings.Builder
	prefix, indent, blank := first, Syntax.around(rest), Syntax.around(strings.TrimRight(rest, " "))
	for line := range strings.Lines(text) {
		if line == "\n" {
			prefix = blank
		}
		out.WriteString(prefix)
		out.WriteString(line)
		prefix = indent
	}
	return out.String()
}
