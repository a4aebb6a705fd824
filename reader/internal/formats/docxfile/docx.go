// Package docxfile reads Word documents.
package docxfile

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"awr/internal/base/text"
	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/office"
	"awr/reader/internal/formats/unpack"
)

// document is a Word file while it is read.
type document struct {
	main   *office.Part
	styles styles
	lists  *numbering
	notes  notes
	// isRevised is set once a tracked change has been met.
	isRevised bool
}

// story is a run of paragraphs: the body, a cell, a text box or a note.
type story struct {
	*document
	part *office.Part
	out  *unpack.HTML
	// isNested is set where a heading starts no section.
	isNested bool
	// open is the paragraph being read, code the listing, and fields those that have begun.
	open   *paragraph
	code   []string
	fields []field
}

// Unpack implements [unpack.Func].
func Unpack(_ context.Context, job *unpack.Job) error {
	main, err := office.Open(job)
	if err != nil {
		return err
	}
	body := main.Root().Get("body")
	if body == nil {
		main.Package.Fail(archive.Damaged(errors.New("it has no body")))
	}
	d := &document{main: main, styles: readStyles(main.First("styles").Root())}
	d.lists = readNumbering(main.First("numbering").Root(), d.styles)
	(&story{document: d, part: main, out: &job.Out}).read(body)
	d.writeNotes(&job.Out)
	d.writeMargins(&job.Out)
	if d.isRevised {
		job.Notef(unpack.Revised, "The document has tracked changes, which are read as if they had been accepted.")
	}
	return main.Package.Close()
}

func (s *story) read(n *archive.Node) {
	s.blocks(n)
	if s.open != nil {
		s.endParagraph(nil)
	}
	s.endListing()
	s.out.EndLists()
}

// nested returns the markup of a story within another. A lone paragraph has no tag around it.
func (d *document) nested(part *office.Part, n *archive.Node) string {
	inner := story{document: d, part: part, out: &unpack.HTML{}, isNested: true}
	inner.read(n)
	markup := inner.out.Markup()
	if content, ok := strings.CutPrefix(markup, "<p>"); ok && strings.Index(content, "</p>") == len(content)-len("</p>") {
		return strings.TrimSuffix(content, "</p>")
	}
	return markup
}

func (s *story) blocks(parent *archive.Node) {
	for n := range parent.Each("") {
		switch s.part.Package.Budget.Check(); n.Name {
		case "p":
			s.paragraph(n)
		case "tbl":
			s.endListing()
			s.table(n)
		case "altChunk":
			s.part.Package.Embedded++
		case "del", "moveFrom":
			s.isRevised = true
		case "sdtPr", "tcPr", "sectPr":
		default:
			s.blocks(office.Chosen(n))
		}
	}
}

func (s *story) endListing() {
	if len(s.code) > 0 {
		s.out.Listing(strings.Join(s.code, "\n"))
	}
	s.code = nil
}

// writeMargins puts the headers and footers of the pages at the end, each once.
func (d *document) writeMargins(out *unpack.HTML) {
	seen := map[string]bool{}
	for _, part := range append(d.main.All("header"), d.main.All("footer")...) {
		words := part.Root().Texts("t", "")
		if strings.Trim(text.Letters(words), "0123456789") != "" && !seen[words] {
			seen[words] = true
			out.Block("<footer>" + d.nested(part, part.Root()) + "</footer>")
		}
	}
}

// notes are the footnotes, endnotes and comments that the text has pointed to, in that order.
type notes struct {
	cited  []citedNote
	labels map[citedNote]string
	counts map[string]int
}

// citedNote has a kind such as "footnote".
type citedNote struct{ kind, id string }

func (n *notes) label(note citedNote) string {
	if n.labels == nil {
		n.labels, n.counts = map[citedNote]string{}, map[string]int{}
	}
	if n.labels[note] == "" {
		n.counts[note.kind]++
		n.labels[note] = fmt.Sprint(map[string]string{"endnote": "e", "comment": "c"}[note.kind], n.counts[note.kind])
		n.cited = append(n.cited, note)
	}
	return n.labels[note]
}

func (d *document) writeNotes(out *unpack.HTML) {
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		part, byID := d.main.First(kind+"s"), map[string]*archive.Node{}
		var uncited []*archive.Node
		for note := range part.Root().Each(kind) {
			if byID[note.Attr("id")] = note; kind == "comment" && d.notes.labels[citedNote{kind, note.Attr("id")}] == "" {
				uncited = append(uncited, note)
			}
		}
		if d.notes.counts[kind]+len(uncited) > 0 {
			out.Heading(1, "", strings.ToUpper(kind[:1])+kind[1:]+"s")
		}
		for _, note := range d.notes.cited {
			if n := byID[note.id]; note.kind == kind && n != nil {
				out.Footnote(d.notes.labels[note], office.Comment(n.Attr("author"), n.Attr("date"), d.nested(part, n)))
			}
		}
		for _, n := range uncited {
			out.Item(0, "", office.Comment(n.Attr("author"), n.Attr("date"), d.nested(part, n)))
		}
	}
}
