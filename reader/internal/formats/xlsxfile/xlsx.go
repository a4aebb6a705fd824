// Package xlsxfile reads Excel workbooks.
package xlsxfile

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"awr/internal/base/text"
	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/numberformat"
	"awr/reader/internal/formats/office"
	"awr/reader/internal/formats/unpack"
)

// workbook has what its sheets share.
type workbook struct {
	*office.Part
	job      *unpack.Job
	strings  []string
	styles   []cellStyle
	from1904 bool
	// cells counts those of all tables, and unsolved the formulas that have no result.
	cells, unsolved int
}

type cellStyle struct {
	format numberformat.Format
	isBold bool
}

// Unpack implements [unpack.Func].
func Unpack(_ context.Context, job *unpack.Job) error {
	main, err := office.Open(job)
	if err != nil {
		return err
	}
	w := &workbook{Part: main, job: job, from1904: main.Root().Get("workbookPr").Is("date1904")}
	if main.Root().Get("sheets") == nil {
		main.Package.Fail(archive.Damaged(errors.New("it has no sheets")))
	}
	w.readStyles()
	if shared := main.First("sharedStrings"); shared != nil {
		_, err := main.Package.Stream(shared.Name, "si", func(n *archive.Node) {
			w.strings = append(w.strings, stringOf(n))
			job.Budget.CheckNodes(len(w.strings), "cells")
		})
		main.Package.Fail(err)
	}
	var hidden, partlyHidden, missing []string
	for entry := range main.Root().Get("sheets").Each("sheet") {
		switch name, part := entry.Attr("name"), main.Related(entry.Attr(":id")); {
		case strings.HasSuffix(entry.Attr("state"), "idden"):
			hidden = append(hidden, name)
		case part == nil:
			missing = append(missing, name)
		case !main.Package.Failed():
			job.Out.Heading(2, "sheet="+name, unpack.Escape(name))
			s := &sheet{workbook: w, part: part}
			if s.write(); s.hides {
				partlyHidden = append(partlyHidden, name)
			}
		}
	}
	w.noteSheets(unpack.Unread, "Hidden sheets were left out: %s.", hidden)
	w.noteSheets(unpack.Revised, "Rows or columns that are hidden are shown here, in: %s.", partlyHidden)
	w.noteSheets(unpack.Unread, "The file is damaged, and lacks these sheets: %s.", missing)
	if w.unsolved > 0 {
		job.Notef(unpack.Unread, "Formulas that were saved with no result stand in its place: %d. Open the workbook in a spreadsheet program and save it.", w.unsolved)
	}
	return main.Package.Close()
}

func (w *workbook) noteSheets(kind, format string, names []string) {
	if len(names) > 0 {
		w.job.Notef(kind, format, text.Clip(text.Line(strings.Join(names, ", ")), 500))
	}
}

func (w *workbook) readStyles() {
	root, codes, parsed := w.First("styles").Root(), map[int]string{}, map[int]numberformat.Format{}
	for n := range root.Get("numFmts").Each("numFmt") {
		codes[n.Int("numFmtId")] = n.Attr("formatCode")
	}
	bold := map[int]bool{}
	for font := range root.Get("fonts").Each("font") {
		bold[len(bold)] = font.Get("b") != nil && font.Val("b") != "0" && font.Val("b") != "false"
	}
	for n := range root.Get("cellXfs").Each("xf") {
		id := n.Int("numFmtId")
		if w.job.Budget.Check(); parsed[id] == nil {
			parsed[id] = numberformat.Parse(cmp.Or(codes[id], numberformat.BuiltIn(id)))
		}
		w.styles = append(w.styles, cellStyle{parsed[id], bold[n.Int("fontId")]})
	}
	w.styles = append(w.styles, cellStyle{format: numberformat.Parse("")})
}

// style falls back on the last, which is the general one.
func (w *workbook) style(index int) cellStyle {
	if index < 0 || index >= len(w.styles) {
		index = len(w.styles) - 1
	}
	return w.styles[index]
}

var escapedCharacter = text.Pattern(`_x[0-9A-Fa-f]{4}_`)

// stringOf returns the text of a string item, without its phonetic guide.
func stringOf(n *archive.Node) string {
	var joined strings.Builder
	joined.WriteString(n.Get("t").Text())
	for run := range n.Each("r") {
		joined.WriteString(run.Get("t").Text())
	}
	if !strings.Contains(joined.String(), "_x") {
		return joined.String()
	}
	return escapedCharacter().ReplaceAllStringFunc(joined.String(), func(escaped string) string {
		code, _ := strconv.ParseUint(escaped[2:6], 16, 16)
		return string(rune(code))
	})
}
