package decode

import (
	"bytes"
	"io"
	"iter"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/output"
	"awr/reader/internal/budget"
	"awr/reader/internal/dom"
)

// maxTags bounds the memory of a parsed page, which is about 400 bytes a tag.
const maxTags = 2_000_000

func errTooMany(what string) error {
	return output.TooLarge.Errorf("the page has more than the limit of %d %s", maxTags, what)
}

// Parse builds the tree of a decoded source, whatever its format. Since no script runs,
// the content of noscript elements is parsed like any other.
func (t *Text) Parse(b *budget.Budget) (*html.Node, error) {
	switch t.Format {
	case Markdown:
		return parseMarkdown(b, []byte(lineEnds.Replace(string(t.UTF8))))
	case Plain:
		return plainTree(b, lineEnds.Replace(string(t.UTF8)))
	case JSON:
		code := dom.NewElement(atom.Pre, dom.NewText(string(t.UTF8)))
		dom.Set(code, "data-lang", "json")
		return dom.NewElement(atom.Body, code), nil
	default:
		return ParseHTML(b, t.UTF8)
	}
}

// ParseHTML builds the tree of HTML in UTF-8, within the limits of a page.
func ParseHTML(b *budget.Budget, source []byte) (*html.Node, error) {
	if bytes.Count(source, []byte("<")) > maxTags {
		return nil, errTooMany("tags")
	}
	if bytes.HasPrefix(source, []byte("<?xml")) {
		source = selfClosed.ReplaceAll(source, []byte("<$1$2></$1>"))
	}
	chargeRepeats(b, source)
	root, err := html.ParseWithOptions(watchedReader{bytes.NewReader(source), b}, html.ParseOptionEnableScripting(false))
	if b.Check(); err != nil { // The parser turns the budget's panic into an error of its own.
		return nil, output.Unsupported.Errorf("the HTML nests deeper than the limit of 512 elements: %w", err).
			WithHint("A browser can read it: use --render always.")
	}
	return root, nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// watchedReader feeds the parser in small pieces, and checks the budget before each.
type watchedReader struct {
	io.Reader
	budget *budget.Budget
}

func (w watchedReader) Read(p []byte) (int, error) {
	w.budget.Check()
	return w.Reader.Read(p[:min(len(p), 1024)])
}

// plainTree keeps the paragraphs and lines of plain text. A paragraph that is laid out with
// spaces becomes a listing, which keeps them.
func plainTree(b *budget.Budget, source string) (*html.Node, error) {
	if strings.Count(source, "\n") > maxTags {
		return nil, errTooMany("lines")
	}
	body := dom.NewElement(atom.Body)
	for paragraph := range paragraphs(source) {
		b.Check()
		if laidOut.MatchString(paragraph) {
			body.AppendChild(dom.NewElement(atom.Pre, dom.NewText(paragraph)))
			continue
		}
		lines := dom.NewElement(atom.P)
		for line := range strings.Lines(paragraph) {
			b.Check()
			lines.AppendChild(dom.NewText(line))
			lines.AppendChild(dom.NewElement(atom.Br))
		}
		body.AppendChild(lines)
	}
	return body, nil
}

// paragraphs yields the stretches of text between blank lines.
func paragraphs(source string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for gap := blankLines.FindStringIndex(source); gap != nil; gap = blankLines.FindStringIndex(source) {
			if !yield(source[:gap[0]]) {
				return
			}
			source = source[gap[1]:]
		}
		yield(source)
	}
}

var (
	blankLines = regexp.MustCompile(`\n(?:[ \t]*\n)+`)
	laidOut    = regexp.MustCompile(`\n(?:  |\t)[ \t]*\S|\S(?:   |\t)[ \t]*\S`)
	// selfClosed matches the XHTML tags that HTML would read as open for the rest of the page.
	selfClosed = regexp.MustCompile(`<(script|title|textarea|style|iframe|a|span|div)(\s[^<>]*)?/>`)
)
