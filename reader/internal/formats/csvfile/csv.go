// Package csvfile reads tables of text whose cells are parted by commas, semicolons, tabs or bars.
package csvfile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"slices"
	"strings"
	"unicode"

	"awr/internal/base/text"
	"awr/reader/internal/formats/unpack"
)

// separators are in the order in which they win a tie, as commas also occur within values.
const separators = "\t;|,"

// sampleSize is how much of a file shows its separator.
const sampleSize = 64 << 10

// record is a row, and whether an empty line stands before it.
type record struct {
	cells    []string
	isSpaced bool
}

// Unpack implements [unpack.Func].
func Unpack(_ context.Context, job *unpack.Job) error {
	source := text.UnixLines(string(job.Source))
	separator, _ := separatorOf(source)
	// Spreadsheets name the separator on a line of its own.
	if first, rest, _ := strings.Cut(source, "\n"); len(strings.Trim(first, `"`)) == len("sep=;") && strings.HasPrefix(strings.ToLower(strings.Trim(first, `"`)), "sep=") {
		if named := rune(strings.Trim(first, `"`)[len("sep=")]); strings.ContainsRune(separators+":~ ", named) {
			separator, source = named, rest
		}
	}
	job.Budget.CheckNodes(strings.Count(source, string(separator))+2*strings.Count(source, "\n"), "cells")
	records, unclosed := read(source, separator)
	if unclosed > 0 {
		job.Notef(unpack.Unread, "A quotation mark on line %d is not closed, so each line is read as one row.", unclosed)
	}
	for _, r := range records[:titles(records)] {
		job.Out.Paragraph(unpack.Escape(strings.Join(filled(r.cells), " ")))
	}
	var rows [][]unpack.Cell
	for _, r := range records[titles(records):] {
		job.Budget.Check()
		rows = append(rows, make([]unpack.Cell, len(r.cells)))
		for x, cell := range r.cells {
			rows[len(rows)-1][x].Markup = unpack.Escape(strings.TrimSpace(cell))
		}
	}
	job.Out.Table(rows, 1)
	return nil
}

func filled(cells []string) []string { return slices.DeleteFunc(slices.Clone(cells), text.IsBlank) }

// read returns the rows that are not empty. If a quoted cell does not end as it should, it also
// returns that line's number, and lets no cell run past its line.
func read(source string, separator rune) (records []record, unclosed int) {
	records, err := readAll(source, separator, false)
	if errors.Is(err, csv.ErrBareQuote) {
		records, err = readAll(source, separator, true)
		// A lenient reader lets an open quotation swallow the rows after it.
		if lines := strings.Count(strings.TrimSpace(source), "\n"); err == nil && len(records) > 0 && strings.Count(strings.Join(records[len(records)-1].cells, ""), "\n") <= lines/len(records) {
			return records, 0
		}
	} else if err == nil {
		return records, 0
	}
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		unclosed = fault.StartLine
	}
	records = nil
	for line := range strings.Lines(source) {
		own, err := readAll(line, separator, false)
		if err != nil {
			own = []record{{cells: strings.Split(strings.TrimSuffix(line, "\n"), string(separator))}}
		}
		records = append(records, own...)
	}
	return records, max(unclosed, 1)
}

func readAll(source string, separator rune, isLenient bool) (records []record, _ error) {
	reader := csv.NewReader(strings.NewReader(source))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, isLenient, !unicode.IsSpace(separator)
	for isSpaced := false; strings.Trim(source[reader.InputOffset():], "\n") != ""; {
		isSpaced = isSpaced || source[reader.InputOffset()] == '\n'
		cells, err := reader.Read()
		if err != nil {
			return records, err
		}
		if isEmpty := !slices.ContainsFunc(cells, func(cell string) bool { return !text.IsBlank(cell) }); isEmpty {
			isSpaced = true
		} else {
			records, isSpaced = append(records, record{cells, isSpaced}), false
		}
	}
	return records, nil
}

var separatingComma = text.Pattern(`\D,|,\D`)

// separatorOf returns the one that gives the most rows of one width, and their share of all rows.
func separatorOf(source string) (best rune, share float64) {
	const none = '\x1f'
	best, most := none, 0.0
	for _, separator := range separators {
		if separator == ',' && share == 1 && !separatingComma().MatchString(source[:min(len(source), sampleSize)]) {
			break // They are all within numbers.
		}
		records, _ := read(source[:min(len(source), sampleSize)], separator)
		width, count := commonWidth(records, func(r record) int { return len(r.cells) })
		split, strays := 0, 0
		for _, r := range records {
			split += min(len(r.cells)-1, 1)
			strays += min(strings.Count(strings.Join(r.cells, ""), `"`), 1)
		}
		// A separator that is only within quoted cells leaves their marks astray.
		score := (float64(count+split)-float64(strays)/2)/float64(2*max(len(records), 1)) + min(float64(width), 3)/100
		if width > 1 && (2*split > len(records) || count > 1 && 4*split > len(records)) && score > most {
			best, most, share = separator, score, float64(count)/float64(len(records))
		}
	}
	return best, share
}

// commonWidth returns the most common width that is over 1, and how many rows have it.
func commonWidth(records []record, widthOf func(record) int) (width, count int) {
	counts := map[int]int{}
	for _, r := range records {
		if own := widthOf(r); own > 1 {
			if counts[own]++; cmp.Or(counts[own]-count, own-width) > 0 {
				width, count = own, counts[own]
			}
		}
	}
	return width, count
}

// titles counts the rows above the header: those of one cell, and narrower ones before an empty line.
func titles(records []record) (count int) {
	const mostTitles, sample = 20, 200
	width, rows := commonWidth(records[:min(len(records), sample)], func(r record) int { return len(filled(r.cells)) })
	for i := 0; i < min(len(records)-1, mostTitles) && rows*3 > min(len(records), sample)-mostTitles; i++ {
		own := len(filled(records[i].cells))
		switch isLone := own == 1 && !text.IsBlank(records[i].cells[0]); {
		case own >= width:
			return count
		case isLone && count == i, records[i+1].isSpaced && (own < width-1 || len(records[i].cells) < width):
			count = i + 1
		}
	}
	return count
}

// Looks reports whether text with no name is plainly a table.
func Looks(source []byte) bool {
	const leastLines = 3
	sample := text.UnixLines(string(source[:min(len(source), sampleSize)]))
	if len(source) > sampleSize {
		sample = sample[:strings.LastIndexByte(sample, '\n')+1]
	}
	separator, share := separatorOf(sample)
	isProse := 2*strings.Count(sample, string(separator)+" ")+strings.Count(sample, string(separator)+"\n") >= strings.Count(sample, string(separator))
	return share == 1 && !isProse && strings.Count(strings.TrimSpace(sample), "\n")+1 >= leastLines && !bytes.ContainsAny(source[:1], "<{[\t|")
}
