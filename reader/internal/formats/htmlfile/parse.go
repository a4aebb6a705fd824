// Package htmlfile reads HTML.
package htmlfile

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"runtime/metrics"

	"golang.org/x/net/html"

	"awr/output"
	"awr/reader/internal/budget"
)

// Parse builds the tree of HTML in UTF-8, within the limits of a page. Since no script runs,
// the content of noscript elements is parsed like any other.
func Parse(b *budget.Budget, source []byte) (*html.Node, error) {
	tags := bytes.Count(source, []byte("<"))
	b.CheckNodes(tags, "tags")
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

// selfClosed matches the XHTML tags that HTML would read as open for the rest of the page.
var selfClosed = regexp.MustCompile(`<(script|title|textarea|style|iframe|a|span|div)(\s[^<>]*)?/>`)
