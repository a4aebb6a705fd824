package chat

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
)

// markdown has no parser for HTML, which so stays text, and none for definitions, which would vanish.
var markdown = sync.OnceValue(func() goldmark.Markdown {
	blocks := []util.PrioritizedValue{
		util.Prioritized(parser.NewSetextHeadingParser(), 100), util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300), util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500), util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700), util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	}
	inlines := []util.PrioritizedValue{
		util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewLinkParser(), 200),
		util.Prioritized(parser.NewAutoLinkParser(), 300), util.Prioritized(parser.NewEmphasisParser(), 500),
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(parser.WithBlockParsers(blocks...), parser.WithInlineParsers(inlines...))),
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Linkify),
		goldmark.WithRendererOptions(html.WithHardWraps()),
	)
})

// drawn is an answer as HTML that loads nothing, and links only to the web.
func drawn(answer string) string {
	written := []byte(answer)
	document := markdown().Parser().Parse(source.NewReader(written))
	var nodes []ast.Node
	_ = ast.Walk(document, func(n ast.Node, isEntering bool) (ast.WalkStatus, error) { // This walker never fails.
		if isEntering {
			nodes = append(nodes, n)
		}
		return ast.WalkContinue, nil
	})
	for _, n := range nodes {
		switch n := n.(type) {
		case *ast.Heading:
			n.Level = min(max(n.Level, 2)+1, 6)
		case *ast.Image:
			link := ast.NewLink()
			for n.HasChildren() {
				link.AppendChild(link, n.FirstChild())
			}
			link.Destination = n.Destination
			n.Parent().ReplaceChild(n.Parent(), n, link)
			keepIfWeb(link)
		case *ast.Link:
			keepIfWeb(n)
		case *ast.AutoLink:
			if !isWeb(n.URL(written)) {
				n.Parent().ReplaceChild(n.Parent(), n, ast.NewString(n.Label(written)))
			}
		case *ast.Emphasis:
			before, _ := n.PreviousSibling().(*ast.Text)
			after, _ := n.NextSibling().(*ast.Text)
			if before != nil && after != nil && !before.SoftLineBreak() && betweenOperands().Match(append(append(before.Segment.Value(written)[:before.Segment.Len():before.Segment.Len()], 0), after.Segment.Value(written)...)) {
				unwrap(n, strings.Repeat("*", n.Level))
			}
		}
	}
	var out strings.Builder
	_ = markdown().Renderer().Render(&out, written, document) // A builder takes any write.
	return out.String()
}

// betweenOperands recognises the text around stars that multiply, as in 2*3*4, with a zero byte for them.
var betweenOperands = text.Pattern(`[\w)]\x00[\w(]`)

func isWeb(address []byte) bool {
	return strings.HasPrefix(strings.ToLower(string(address)), "http") && weburl.IsWeb(strings.ToLower(string(address)))
}

func keepIfWeb(link *ast.Link) {
	if !isWeb(link.Destination) {
		unwrap(link, "")
	} else if !link.HasChildren() {
		link.AppendChild(link, ast.NewString(link.Destination))
	}
}

// unwrap puts a node's content in its place, between two marks.
func unwrap(n ast.Node, mark string) {
	parent := n.Parent()
	parent.InsertBefore(parent, n, ast.NewString([]byte(mark)))
	for n.HasChildren() {
		parent.InsertBefore(parent, n, n.FirstChild())
	}
	parent.ReplaceChild(parent, n, ast.NewString([]byte(mark)))
}
