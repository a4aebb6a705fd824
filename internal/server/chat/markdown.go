package chat

import (
	"bytes"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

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
		util.Prioritized(parser.NewAutoLinkParser(), 300), util.Prioritized(emphasis{parser.NewEmphasisParser()}, 500),
		util.Prioritized(bareLink{extension.NewLinkifyParser()}, 999),
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(parser.WithBlockParsers(blocks...), parser.WithInlineParsers(inlines...))),
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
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
		case *east.TableRow:
			keepExtraCells(n, written)
		}
	}
	var out strings.Builder
	_ = markdown().Renderer().Render(&out, written, document) // A builder takes any write.
	return out.String()
}

// emphasis departs from CommonMark where that would drop a sign of the answer's, as in 2*3*4 and
// __init__, or would show the stars of bold Korean, Japanese or Chinese, as in **50%**입니다.
type emphasis struct{ parser.InlineParser }

func (e emphasis) Parse(parent ast.Node, block source.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, _ := block.PeekLine()
	node := e.InlineParser.Parse(parent, block, pc)
	run, isRun := node.(*parser.Delimiter)
	if !isRun {
		return node
	}
	after, _ := utf8.DecodeRune(line[run.Length:])
	switch {
	case run.Char == '_':
		run.CanOpen = run.CanOpen && run.Length == 1 && before != ')'
	case unicode.IsDigit(before) && unicode.IsDigit(after):
		run.CanOpen, run.CanClose = false, false
	case run.Length > 1 && isUnspaced(before) && !unicode.IsSpace(after):
		run.CanOpen = true
	case run.Length > 1 && isUnspaced(after) && !unicode.IsSpace(before):
		run.CanClose = true
	case unicode.IsLetter(before) || unicode.IsDigit(before) || before == ')':
		run.CanOpen = false
	}
	return node
}

// bareLink goes on past an address's ASCII part, which alone would lead to another page.
type bareLink struct{ parser.InlineParser }

func (b bareLink) Parse(parent ast.Node, block source.Reader, pc parser.Context) ast.Node {
	const longestRest = 1000
	line, segment := block.PeekLine()
	node := b.InlineParser.Parse(parent, block, pc)
	link, isLink := node.(*ast.AutoLink)
	if !isLink || link.AutoLinkType != ast.AutoLinkURL {
		return node
	}
	label := link.Label(block.Source())
	start := bytes.Index(line, label)
	whole := trimmed(string(candidate().Find(line[start:min(start+len(label)+longestRest, len(line))])))
	rest, goesOn := strings.CutPrefix(whole, string(label))
	if !goesOn || utf8.RuneCountInString(rest) == len(rest) {
		return node
	}
	block.Advance(len(rest))
	longer := ast.NewAutoLink(ast.AutoLinkURL, ast.NewTextSegment(source.NewSegment(segment.Start+start, segment.Start+start+len(whole))))
	longer.Protocol = link.Protocol
	return longer
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Hangul, unicode.Hiragana, unicode.Katakana, unicode.Han)
}

// keepExtraCells adds to a row's last cell those that the table has no column for.
func keepExtraCells(row *east.TableRow, written []byte) {
	last := row.LastChild()
	if last == nil || last.Lines().Len() == 0 {
		return
	}
	rest, _, _ := bytes.Cut(written[last.Lines().At(0).Stop:], []byte("\n"))
	if rest = bytes.Trim(rest, "| \t\r"); len(rest) > 0 {
		last.AppendChild(last, ast.NewString([]byte(" | "+string(rest))))
	}
}

func isWeb(address []byte) bool {
	return strings.HasPrefix(strings.ToLower(string(address)), "http") && weburl.IsWeb(strings.ToLower(string(address)))
}

// keepIfWeb leaves any other link as it was written, since it may be none, as in handlers[0](event).
func keepIfWeb(link *ast.Link) {
	if isWeb(link.Destination) {
		if !link.HasChildren() {
			link.AppendChild(link, ast.NewString(link.Destination))
		}
		return
	}
	parent := link.Parent()
	parent.InsertBefore(parent, link, ast.NewString([]byte("[")))
	for link.HasChildren() {
		parent.InsertBefore(parent, link, link.FirstChild())
	}
	parent.ReplaceChild(parent, link, ast.NewString([]byte("]("+string(link.Destination)+")")))
}
