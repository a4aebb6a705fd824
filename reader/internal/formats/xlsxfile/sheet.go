package xlsxfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/office"
	"awr/reader/internal/formats/unpack"
)

// The axes of a place.
const row, column = 0, 1

// place is a cell's row and column, from 1.
type place [2]int

// cell is one that shows something.
type cell struct {
	// first and last are its corners, which differ if it is merged.
	first, last      place
	markup           string
	isNumber, isBold bool
}

type sheet struct {
	*workbook
	part   *office.Part
	filled []cell
	// hides is set if a row or a column is hidden.
	hides bool
}

func (s *sheet) write() {
	y := 0
	root, err := s.Package.Stream(s.part.Name, "row", func(n *archive.Node) {
		y = cmp.Or(n.Int("r"), y+1)
		s.readRow(n, y)
	})
	s.Package.Fail(err)
	slices.SortStableFunc(s.filled, func(a, b cell) int { return compare(a.first, b.first) })
	for n := range root.Get("cols").Each("col") {
		s.hides = s.hides || n.Is("hidden") && slices.ContainsFunc(s.filled, func(c cell) bool { return c.first[column] == n.Int("min") })
		s.job.Budget.Check()
	}
	for n := range root.Get("mergeCells").Each("mergeCell") {
		first, last, _ := strings.Cut(n.Attr("ref"), ":")
		if c := s.at(placeOf(first)); c != nil {
			c.last = place{max(placeOf(last)[row], c.first[row]), max(placeOf(last)[column], c.first[column])}
		}
	}
	for n := range root.Get("hyperlinks").Each("hyperlink") {
		first, _, _ := strings.Cut(n.Attr("ref"), ":")
		if c, target := s.at(placeOf(first)), s.part.Link(n.Attr(":id")); c != nil && target != "" && !strings.HasPrefix(c.markup, "<a ") {
			var linked unpack.Line
			linked.Markup(c.markup, target)
			c.markup = linked.String()
		}
	}
	for _, table := range s.tables() {
		s.writeTable(table)
	}
	s.writeDrawings()
	s.writeComments()
	s.Package.Embedded += len(s.part.All("oleObject")) + len(s.part.All("package"))
}

func compare(a, b place) int { return slices.Compare(a[:], b[:]) }

func (s *sheet) at(p place) *cell {
	if i, found := slices.BinarySearchFunc(s.filled, p, func(c cell, p place) int { return compare(c.first, p) }); found {
		return &s.filled[i]
	}
	return nil
}

// placeOf reads a reference such as "AB12".
func placeOf(reference string) (p place) {
	const longest = 12
	for _, r := range strings.ToUpper(reference[:min(len(reference), longest)]) {
		if r >= 'A' && r <= 'Z' {
			p[column] = p[column]*26 + int(r-'A') + 1
		} else if r >= '0' && r <= '9' {
			p[row] = p[row]*10 + int(r-'0')
		}
	}
	return p
}

func (s *sheet) readRow(n *archive.Node, y int) {
	x := 0
	for c := range n.Each("c") {
		x = cmp.Or(placeOf(c.Attr("r"))[column], x+1)
		style := s.style(c.Int("s"))
		if shown, isNumber := s.valueOf(c, style); strings.TrimSpace(shown) != "" {
			s.job.Budget.Spend(len(shown)-longCell, "the text of its cells")
			s.filled = append(s.filled, cell{place{y, x}, place{y, x}, unpack.Escape(strings.TrimSpace(shown)), isNumber, style.isBold})
			s.hides = s.hides || n.Is("hidden")
		}
	}
	s.job.Budget.CheckNodes(s.cells+len(s.filled), "cells")
}

// longCell is the length past which a cell's text counts as repeated, since many may share one.
const longCell = 100

func (s *sheet) valueOf(c *archive.Node, style cellStyle) (shown string, isNumber bool) {
	value, kind := c.Get("v").Text(), c.Attr("t")
	switch index, err := strconv.Atoi(value); {
	case kind == "inlineStr":
		return stringOf(c.Get("is")), false
	case value == "" && c.Get("f").Text() != "" && kind != "str":
		s.unsolved++
		return "=" + c.Get("f").Text(), true
	case kind == "s" && err == nil && index >= 0 && index < len(s.strings):
		return s.strings[index], false
	case kind == "b":
		return map[string]string{"0": "FALSE", "1": "TRUE"}[value], true
	case kind == "d":
		if moment, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(value, "Z")); err == nil {
			const unixDay = 25569
			return style.format.Number(float64(moment.UnixMilli())/86_400_000+unixDay, false), true
		}
	case kind == "" || kind == "n":
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			return style.format.Number(number, s.from1904), true
		}
	}
	return value, false
}

func (s *sheet) writeDrawings() {
	out := &s.job.Out
	for _, part := range s.part.All("drawing") {
		for anchor := range part.Root().Each("") {
			anchor = office.Chosen(anchor)
			for picture := range anchor.All("pic") {
				out.Paragraph(office.Description(picture.Find("cNvPr")))
			}
			for box := range anchor.All("txBody") {
				out.Paragraph(part.Lines(box))
			}
			for data := range anchor.All("graphicData") {
				part.WriteGraphic(out, data)
			}
		}
	}
}

// writeComments takes a thread in place of the note that stands for it in older programs.
func (s *sheet) writeComments() {
	names, threaded := map[string]string{}, map[string]bool{}
	write := func(reference, author, when, words string) {
		about := "Comment on " + unpack.Escape(reference)
		if c := s.at(placeOf(reference)); c != nil && len(c.markup) < longCell {
			about += " (" + c.markup + ")"
		}
		s.job.Out.Item(0, "", about+": "+office.Comment(author, when, unpack.Escape(strings.TrimSpace(strings.TrimPrefix(words, author+":")))))
	}
	for person := range s.First("person").Root().Each("person") {
		names[person.Attr("id")] = person.Attr("displayName")
	}
	for n := range s.part.First("threadedComment").Root().Each("threadedComment") {
		threaded[n.Attr("ref")] = true
		write(n.Attr("ref"), names[n.Attr("personId")], n.Attr("dT"), n.Get("text").Text())
	}
	notes := s.part.First("comments").Root()
	for i, author := range slices.Collect(notes.All("author")) {
		names[strconv.Itoa(i)] = author.Text()
	}
	for n := range notes.All("comment") {
		if !threaded[n.Attr("ref")] {
			write(n.Attr("ref"), names[n.Attr("authorId")], "", stringOf(n.Get("text")))
		}
	}
}
