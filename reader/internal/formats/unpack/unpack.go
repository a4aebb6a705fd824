// Package unpack has what the formats of documents share: each is given a [Job], and writes plain
// HTML to it.
package unpack

import (
	"bytes"
	"context"
	"fmt"
	"html"
	"time"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader/internal/budget"
)

// maxHTML is the most bytes that a document may unpack to.
const maxHTML = 100 << 20

// Job is one document on its way to HTML.
type Job struct {
	Source []byte
	Budget *budget.Budget
	// Languages are those of the text in pictures, as Tesseract names them.
	Languages string
	// Progress counts the pages that have been read, and Allow adds to the time limit.
	Progress func(done, total int)
	Allow    func(time.Duration)

	Out   HTML
	Notes []Note
	// Pages is how many pages or slides the document has, if it has such.
	Pages int
}

// Func unpacks a format.
type Func func(ctx context.Context, job *Job) error

// Note tells the reader how the text differs from the document.
type Note struct {
	Kind, Text string
	Advice     output.Hint
}

// The kinds of note, which package reader names too.
const (
	Unread     = "unread"
	Recognised = "recognised"
	Revised    = "revised"
)

// Notef adds a note, and returns it for its advice to be set.
func (j *Job) Notef(kind, format string, args ...any) *Note {
	j.Notes = append(j.Notes, Note{Kind: kind, Text: fmt.Sprintf(format, args...)})
	return &j.Notes[len(j.Notes)-1]
}

// CheckSize fails once the HTML is past its limit.
func (j *Job) CheckSize() error {
	if j.Out.Len() > maxHTML {
		return output.TooLarge.Errorf("the text of the document is larger than the limit of %d MB", maxHTML>>20).WithHint("Split the document.")
	}
	return nil
}

// HTML is a run of blocks. Its methods take markup, so text must go through [Escape] or a [Line].
type HTML struct {
	bytes.Buffer
	lists []openList
}

// Escape makes markup of text, and keeps its lines.
func Escape(s string) string {
	var l Line
	l.Write(s, Style{})
	return l.String()
}

// Head starts a document. date is in ISO 8601.
func (h *HTML) Head(title, author, date string) {
	plain := func(s string) string { return html.EscapeString(text.Line(s)) }
	fmt.Fprintf(h, `<title>%s</title><meta name="author" content="%s"><meta name="date" content="%s"><body>`, plain(title), plain(author), plain(date))
}

// Block writes markup that is a block already.
func (h *HTML) Block(markup string) {
	if markup != "" {
		h.EndLists()
		h.WriteString(markup)
	}
}

// Paragraph writes one, unless it is empty.
func (h *HTML) Paragraph(markup string) {
	if !text.IsBlank(markup) {
		h.Block("<p>" + markup + "</p>")
	}
}

// Heading writes one of a level from 1. Any id becomes its anchor.
func (h *HTML) Heading(level int, id, markup string) {
	h.Block(fmt.Sprintf(`<h%d id="%s">%s</h%[1]d>`, min(max(level, 1), 6), html.EscapeString(id), markup))
}

// Listing writes lines of code, which are text.
func (h *HTML) Listing(code string) { h.Block("<pre>\n" + html.EscapeString(code) + "</pre>") }

const (
	// PageAttribute has the page on which the block in an element starts.
	PageAttribute = "awr-page"
	// TurnsAttribute lists where that block goes on to further pages, each as "line:page".
	TurnsAttribute = "awr-turns"
)

// OnPages writes one block, given the page of each line of its markdown and then of its end.
func (h *HTML) OnPages(pages []int, markup string) {
	turns, page := "", pages[0]
	for line, own := range pages {
		if own > page {
			turns, page = turns+fmt.Sprintf(" %d:%d", line, own), own
		}
	}
	h.Block(fmt.Sprintf(`<div %s="%d" %s="%s">%s</div>`, PageAttribute, pages[0], TurnsAttribute, turns, markup))
}

// Picture returns the markup of one, or "" if it has no description.
func Picture(description string) string {
	if text.IsBlank(description) {
		return ""
	}
	return ` <img alt="` + html.EscapeString(text.Line(description)) + `"> `
}

// Markup returns all that has been written.
func (h *HTML) Markup() string {
	h.EndLists()
	return h.String()
}
