// Package textfile reads plain text.
package textfile

import (
	"iter"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/text"
	"awr/reader/internal/budget"
	"awr/reader/internal/dom"
)

// Parse keeps the paragraphs and lines of plain text. A paragraph that is laid out with
// spaces becomes a listing, which keeps them.
func Parse(b *budget.Budget, content []byte) (*html.Node, error) {
	source := text.UnixLines(string(content))
	b.CheckNodes(strings.Count(source, "\n"), "lines")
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
)
