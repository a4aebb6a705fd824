package decode

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"regexp"
	"runtime/metrics"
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
	tags := bytes.Count(source, []byte("<"))
	if tags > maxTags {
		return nil, errTooMany("tags")
	}
	if bytes.HasPrefix(source, []byte("<?xml")) {
		source = selfClosed.ReplaceAll(source, []byte("<$1$2></$1>"))
	}
	chargeRepeats(b, source)
	root, err := html.ParseWithOptions(&watchedReader{Reader: bytes.NewReader(source), budget: b, heapLimit: heapSize() + spareHeap + 1000*tags + 4*len(source)}, html.ParseOptionEnableScripting(false))
	if b.Check(); errors.Is(err, output.TooLarge) { // The parser turns the budget's panic into an error of its own.
		return nil, err
	} else if err != nil {
		return nil, output.Unsupported.Errorf("the HTML nests deeper than the limit of 512 elements: %w", err).
			WithHint("A browser can read it«: use %s».", output.Setting("render always"))
	}
	return root, nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// spareHeap leaves room for what the rest of the process does while one page is parsed.
const spareHeap = 256 << 20

// watchedReader feeds the parser in small pieces, and checks the budget before each. It also
// watches the heap, since markup can be written to mislead [chargeRepeats].
type watchedReader struct {
	io.Reader
	budget           *budget.Budget
	heapLimit, reads int
}

func (w *watchedReader) Read(p []byte) (int, error) {
	if w.reads++; w.reads%4 == 0 && heapSize() > w.heapLimit {
		return 0, output.TooLarge.Errorf("the page would grow past its limit, by repeating its unclosed formatting tags")
	}
	w.budget.Check()
	return w.Reader.Read(p[:min(len(p), 1024)])
}

func heapSize() int {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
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
