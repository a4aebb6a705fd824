// Package pptxfile reads PowerPoint presentations.
package pptxfile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/office"
	"awr/reader/internal/formats/unpack"
)

// slide is one that is being written.
type slide struct {
	*office.Part
	layout, master *archive.Node
	out            *unpack.HTML
	title          *archive.Node
}

// Unpack implements [unpack.Func].
func Unpack(_ context.Context, job *unpack.Job) error {
	main, err := office.Open(job)
	if err != nil {
		return err
	}
	authors := map[string]string{}
	for _, part := range append(main.All("commentAuthors"), main.All("authors")...) {
		for author := range part.Root().Each("") {
			authors[author.Attr("id")] = author.Attr("name")
		}
	}
	var hidden, missing []int
	seen := map[*office.Part]bool{}
	for entry := range main.Root().Get("sldIdLst").Each("sldId") {
		job.Pages++
		switch part := main.Related(entry.Attr(":id")); {
		case part == nil || seen[part]:
			missing = append(missing, job.Pages)
		case part.Root().Attr("show") != "" && !part.Root().Is("show"):
			hidden = append(hidden, job.Pages)
		case !main.Package.Failed():
			layout := part.First("slideLayout")
			s := slide{Part: part, layout: layout.Root(), master: layout.First("slideMaster").Root(), out: &job.Out}
			s.write(job.Pages)
			s.writeRemarks(authors)
			seen[part] = true
		}
	}
	if len(hidden) > 0 {
		job.Notef(unpack.Unread, "Hidden, and left out: %s.", text.ListNumbers("slide", hidden))
	}
	if len(missing) > 0 {
		job.Notef(unpack.Unread, "The file is damaged: it lacks %s.", text.ListNumbers("slide", missing))
	}
	return main.Package.Close()
}

func (s *slide) write(number int) {
	tree, heading := s.Root().Get("cSld", "spTree"), fmt.Sprint("Slide ", number)
	for shape := range tree.All("sp") {
		if words := s.Lines(shape); words != "" && roleOf(shape) == "title" {
			s.title, heading = shape, heading+": "+strings.ReplaceAll(words, "<br>", " ")
			break
		}
	}
	s.out.Heading(2, fmt.Sprint("slide=", number), heading)
	s.writeGroup(tree)
}

// writeRemarks writes the speaker's notes and any comments.
func (s *slide) writeRemarks(authors map[string]string) {
	notes := s.First("notesSlide")
	for shape := range notes.Root().All("sp") {
		if words := notes.Lines(shape); words != "" && roleOf(shape) == "body" {
			s.out.Paragraph("<b>Speaker's notes:</b> " + words)
		}
	}
	for _, part := range s.All("comments") {
		for comment := range part.Root().Each("cm") {
			for level, n := range append([]*archive.Node{comment}, slices.Collect(comment.All("reply"))...) {
				words := cmp.Or(unpack.Escape(n.Get("text").Text()), part.Lines(n.Get("txBody")))
				s.out.Item(min(level, 1), "", office.Comment("Comment by "+cmp.Or(authors[n.Attr("authorId")], "someone"), cmp.Or(n.Attr("dt"), n.Attr("created")), words))
			}
		}
	}
}

func namingOf(shape *archive.Node) *archive.Node {
	for n := range shape.Each("") {
		if strings.HasPrefix(n.Name, "nv") {
			return n
		}
	}
	return nil
}

// roleOf returns the kind of placeholder that a shape fills, as the master names it, or "".
func roleOf(shape *archive.Node) string {
	switch placeholder := namingOf(shape).Get("nvPr", "ph"); placeholder.Attr("type") {
	case "ctrTitle":
		return "title"
	case "", "obj":
		if placeholder == nil {
			return ""
		}
		return "body"
	default:
		return placeholder.Attr("type")
	}
}

// lineage returns a shape, and the placeholders of the layout and the master that it fills.
func (s *slide) lineage(shape *archive.Node) []*archive.Node {
	lineage, role := []*archive.Node{shape}, roleOf(shape)
	if role == "" {
		return lineage
	}
	index := func(n *archive.Node) string { return namingOf(n).Get("nvPr", "ph").Attr("idx") }
	for _, source := range []*archive.Node{s.layout, s.master} {
		for n := range source.Get("cSld", "spTree").Each("") {
			if s.Package.Budget.Check(); source == s.layout && roleOf(n) != "" && index(n) == index(shape) || source == s.master && roleOf(n) == role {
				lineage = append(lineage, n)
				break
			}
		}
	}
	return lineage
}

func (s *slide) writeGroup(group *archive.Node) {
	var shapes []shape
	for n := range group.Each("") {
		if n.Name == "AlternateContent" {
			n = cmp.Or(office.Chosen(n).Children...)
		}
		role := roleOf(n)
		if namingOf(n) == nil || n == s.title || namingOf(n).Get("cNvPr").Is("hidden") || role == "sldNum" || role == "dt" || role == "ftr" {
			continue
		}
		// Each is written by itself, as only those that say something count for the order.
		own := *s
		own.out = &unpack.HTML{}
		if own.writeShape(n); own.out.Len() > 0 {
			shapes = append(shapes, shape{areaOf(s.lineage(n)), len(shapes), own.out.Markup()})
		}
	}
	for _, shape := range inReadingOrder(shapes, maxCuts) {
		s.out.Block(shape.markup)
	}
}

func (s *slide) writeShape(n *archive.Node) {
	naming := namingOf(n).Get("cNvPr")
	var picture unpack.Line
	if n.Get("txBody").Find("t") == nil {
		picture.Markup(office.Description(naming), s.Link(naming.Get("hlinkClick").Attr(":id")))
	}
	switch s.out.Paragraph(picture.String()); n.Name {
	case "grpSp":
		s.writeGroup(n)
	case "graphicFrame":
		s.WriteGraphic(s.out, n.Get("graphic", "graphicData"))
	default:
		s.writeText(n)
	}
}
