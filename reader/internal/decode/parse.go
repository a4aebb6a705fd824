package decode

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/output"
	"awr/reader/internal/dom"
)

const (
	// maxTags bounds the memory of a parsed page, which is about 400 bytes a tag.
	maxTags = 2_000_000
	// maxMarkdownRun bounds a markdown paragraph's brackets and a line's nesting, which
	// take the markdown parser quadratic time.
	maxMarkdownRun = 5000
)

// Parse builds the tree of a decoded source, whatever its format. Since no script runs,
// the content of noscript elements is parsed like any other.
func (t *Text) Parse() (*html.Node, error) {
	switch t.Format {
	case Markdown:
		return parseMarkdown([]byte(lineEnds.Replace(string(t.UTF8))))
	case Plain:
		return plainTree(lineEnds.Replace(string(t.UTF8))), nil
	case JSON:
		code := dom.NewElement(atom.Pre, dom.NewText(string(t.UTF8)))
		dom.Set(code, "data-lang", "json")
		return dom.NewElement(atom.Body, code), nil
	default:
		return parseHTML(t.UTF8)
	}
}

func parseHTML(source []byte) (*html.Node, error) {
	if bytes.Count(source, []byte("<")) > maxTags {
		return nil, output.TooLarge.Errorf("the page has more than the limit of %d tags", maxTags)
	}
	if bytes.HasPrefix(source, []byte("<?xml")) {
		source = selfClosed.ReplaceAll(source, []byte("<$1$2></$1>"))
	}
	root, err := html.ParseWithOptions(bytes.NewReader(source), html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, output.Unsupported.Errorf("the HTML nests deeper than the limit of 512 elements: %w", err).
			WithHint("A browser can read it: use --render always.")
	}
	return root, nil
}

var (
	frontMatter = regexp.MustCompile(`(?s)\A---[ \t]*\n(\w[\w-]*:.*?)\n---[ \t]*\n`)
	frontField  = regexp.MustCompile(`(?m)^(title|author|date): *["']?(.*?)["']?[ \t]*$`)
	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

func parseMarkdown(source []byte) (*html.Node, error) {
	var page bytes.Buffer
	if match := frontMatter.FindSubmatch(source); match != nil {
		source = source[len(match[0]):]
		for _, field := range frontField.FindAllSubmatch(match[1], -1) {
			name := strings.Replace(string(field[1]), "title", "og:title", 1)
			page.WriteString(`<meta name="` + name + `" content="` + html.EscapeString(string(field[2])) + `">`)
		}
	}
	if isTangled(source) {
		return plainTree(string(source)), nil
	}
	// Raw HTML is safe here: it goes through the same cleaning as any page.
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Footnote),
		goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	if err := parser.Convert(source, &page); err != nil {
		return nil, err
	}
	return parseHTML(page.Bytes())
}

// isTangled reports whether some stretch of markdown has too much markup to parse.
func isTangled(source []byte) bool {
	markup := 0
	for line := range bytes.Lines(source) {
		content := bytes.TrimLeft(line, "> \t-*+")
		if len(line)-len(content) > 200 && len(bytes.TrimSpace(content)) > 0 {
			return true
		}
		if first := bytes.TrimLeft(line, " \r\n"); len(first) == 0 || bytes.HasPrefix(first, []byte("- ")) || bytes.HasPrefix(first, []byte("* ")) || first[0] == '|' {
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

// plainTree keeps the paragraphs and lines of plain text. A paragraph that is laid out with
// spaces becomes a listing, which keeps them.
func plainTree(source string) *html.Node {
	body := dom.NewElement(atom.Body)
	for _, paragraph := range blankLines.Split(source, -1) {
		if laidOut.MatchString(paragraph) {
			body.AppendChild(dom.NewElement(atom.Pre, dom.NewText(paragraph)))
			continue
		}
		lines := dom.NewElement(atom.P)
		for line := range strings.Lines(paragraph) {
			lines.AppendChild(dom.NewText(line))
			lines.AppendChild(dom.NewElement(atom.Br))
		}
		body.AppendChild(lines)
	}
	return body
}

var (
	blankLines = regexp.MustCompile(`\n(?:[ \t]*\n)+`)
	laidOut    = regexp.MustCompile(`\n(?:  |\t)[ \t]*\S|\S(?:   |\t)[ \t]*\S`)
	// selfClosed matches the XHTML tags that HTML would read as open for the rest of the page.
	selfClosed = regexp.MustCompile(`<(script|title|textarea|style|iframe|a|span|div)(\s[^<>]*)?/>`)
)
