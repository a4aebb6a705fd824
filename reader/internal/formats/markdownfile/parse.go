// Package markdownfile reads markdown.
package markdownfile

import (
	"bufio"
	"bytes"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"

	"awr/internal/base/text"
	"awr/reader/internal/budget"
	"awr/reader/internal/formats/htmlfile"
	"awr/reader/internal/formats/textfile"
)

const (
	// maxMarkdownRun bounds a markdown paragraph's brackets and a line's nesting, which
	// take the markdown parser quadratic time.
	maxMarkdownRun = 5000
	// cellCost is what a cell that fills out a short row counts as, in bytes.
	cellCost = 40
	// cheapPairs is how many pairs the parser compares in the time that a byte is converted.
	cheapPairs = 20
	// cheapMoves is the same for the lines that it moves up, once for each link reference.
	cheapMoves = 500
)

var (
	frontMatter = text.Pattern(`(?s)\A---[ \t]*\n(\w[\w-]*:.*?)\n---[ \t]*\n`)
	definition  = text.Pattern(`^ {0,3}\[[^\[\]]{1,999}\]: *[^\s\[\]]+(?: +"[^"\[\]]*")?\s*$`)
	// blockStart ends the paragraph before it.
	blockStart = text.Pattern(`^ *(?:$|\n|[-*+] |\d{1,9}[.)] |#{1,6} |\|)`)
	frontField = text.Pattern(`(?m)^(title|author|date): *["']?(.*?)["']?[ \t]*$`)
)

// Parse builds the tree of markdown.
func Parse(b *budget.Budget, source []byte) (*html.Node, error) {
	source = []byte(text.UnixLines(string(source)))
	page := chargedBuffer{budget: b, free: 2 * len(source)}
	if match := frontMatter().FindSubmatch(source); match != nil {
		source = source[len(match[0]):]
		for _, field := range frontField().FindAllSubmatch(match[1], -1) {
			name := strings.Replace(string(field[1]), "title", "og:title", 1)
			page.content.WriteString(`<meta name="` + name + `" content="` + html.EscapeString(string(field[2])) + `">`)
		}
	}
	b.CheckNodes(count(source, "\n", "|", "[", "*", "_", "`", "<", ">", "~", "- ", "+ ", ". ", ") "), "lines and marks")
	if isTangled(source) {
		return textfile.Parse(b, source)
	}
	// The parser compares every footnote with every other, and so the escaped bars in tables.
	notes, bars := count(source, "[^"), count(source, `\|`)
	b.Spend(notes*notes/cheapPairs, "the search for its footnotes")
	b.Spend(bars*min(bars, count(source, "`"))/cheapPairs, "the search for its escaped bars")

	// Raw HTML is safe here: it goes through the same cleaning as any page.
	first := util.Prioritized(watcher{b}, 0)
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Footnote),
		goldmark.WithParserOptions(parser.WithInlineParsers(first), parser.WithParagraphTransformers(first)),
		goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	tree := markdown.Parser().Parse(watchedLines{mdtext.NewReader(source), b})
	if err := markdown.Renderer().Render(bufio.NewWriter(&page), source, tree); err != nil {
		return nil, err
	}
	return htmlfile.Parse(b, page.content.Bytes())
}

func count(source []byte, marks ...string) (sum int) {
	for _, mark := range marks {
		sum += bytes.Count(source, []byte(mark))
	}
	return sum
}

// chargedBuffer spends what markdown grows by as HTML, where each use of a reference repeats its address.
type chargedBuffer struct {
	content bytes.Buffer
	budget  *budget.Budget
	free    int
}

func (c *chargedBuffer) Write(p []byte) (int, error) {
	c.budget.Spend(len(p)-c.free, "its link references and markup")
	c.free = max(0, c.free-len(p))
	return c.content.Write(p)
}

// watchedLines checks the budget on each line of the parser's first pass.
type watchedLines struct {
	mdtext.Reader
	budget *budget.Budget
}

func (w watchedLines) AdvanceLine() {
	w.budget.Check()
	w.Reader.AdvanceLine()
}

// watcher is a part of the markdown parser that parses nothing, and only minds the budget.
type watcher struct{ budget *budget.Budget }

func (watcher) Trigger() []byte { return []byte(" ![]*_`<~") }

func (w watcher) Parse(ast.Node, mdtext.Reader, parser.Context) ast.Node {
	w.budget.Check()
	return nil
}

// Transform spends the cells that a table would add to its short rows.
func (w watcher) Transform(paragraph *ast.Paragraph, reader mdtext.Reader, _ parser.Context) {
	columns, marks, definitions := 0, 0, 0
	for i := range paragraph.Lines().Len() {
		segment := paragraph.Lines().At(i)
		line := segment.Value(reader.Source())
		cells := count(line, "|") + 1
		w.budget.Spend((columns-cells-2)*cellCost, "empty cells in the short rows of a table")
		if len(bytes.Trim(line, "-|: \t\n\v\f")) == 0 && bytes.Contains(line, []byte("-")) {
			columns = max(columns, cells)
		}
		if definition().Match(line) {
			definitions++
		} else {
			marks += count(line, "[", "*", "_", "`", "<", "~")
		}
	}
	w.budget.Spend(definitions*definitions/cheapMoves, "its link references")
	if columns == 0 && marks > maxMarkdownRun { // Its lines only look like rows or items.
		w.budget.Spend(marks*marks/cheapPairs, "the search for the ends of its markup")
	}
}

// isTangled reports whether some stretch of markdown has too much markup to parse.
func isTangled(source []byte) bool {
	markup := 0
	for line := range bytes.Lines(source) {
		content := bytes.TrimLeft(line, "> \t-*+")
		if len(line)-len(content) > 200 && len(bytes.TrimSpace(content)) > 0 {
			return true
		}
		if definition().Match(line) {
			continue
		} else if blockStart().Match(line) {
			markup = 0
		}
		for _, mark := range [...]string{"[", "*", "_", "`", "<", "~"} {
			markup += bytes.Count(content, []byte(mark))
		}
		if markup > maxMarkdownRun {
			return true
		}
	}
	return false
}
