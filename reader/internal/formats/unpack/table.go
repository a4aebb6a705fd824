package unpack

import (
	"fmt"
	"slices"
	"strings"

	"awr/reader/internal/clean"
)

// Cell is one of a table. It is left out of the rows and columns that it reaches into.
type Cell struct {
	Markup string
	// MoreColumns and MoreRows count those that it spans beyond its own.
	MoreColumns, MoreRows int
}

// IsFilled reports whether the cell shows anything.
func (c Cell) IsFilled() bool { return c.Markup != "" }

// Table writes rows, of which the first few are its header. With 0 headers, [Headers] counts them.
func (h *HTML) Table(rows [][]Cell, headers int) {
	if !slices.ContainsFunc(rows, func(row []Cell) bool { return slices.ContainsFunc(row, Cell.IsFilled) }) {
		return
	}
	if headers == 0 {
		headers = Headers(rows)
	}
	h.Block("<table " + clean.DataAttribute + ">")
	h.Rows(rows, headers)
	h.WriteString("</table>")
}

// Rows writes those of a table. End tags are left out, as each counts toward a page's limit.
func (h *HTML) Rows(rows [][]Cell, headers int) {
	for y, row := range rows {
		h.WriteString("<tr>")
		tag := "<td"
		if y < headers {
			tag = "<th"
		}
		for _, cell := range row {
			if h.WriteString(tag); cell.MoreColumns+cell.MoreRows > 0 {
				fmt.Fprintf(h, ` colspan="%d" rowspan="%d"`, cell.MoreColumns+1, cell.MoreRows+1)
			}
			h.WriteByte('>')
			h.WriteString(cell.Markup)
		}
	}
}

// Headers counts the rows of a table's header: the first, and those that divide its merged cells.
func Headers(rows [][]Cell) int {
	const most = 4
	count, reach := 1, 0
	for ; count < min(len(rows)-1, most); count++ {
		spans := false
		for _, cell := range rows[count-1] {
			reach, spans = max(reach, count+cell.MoreRows), spans || cell.MoreColumns > 0 && cell.IsFilled()
		}
		// A row that has a name of its own is no part of the header, unless the corner is empty.
		isDivided := spans && columnsIn(rows[count]) > 1 && len(rows[count-1]) > 1 && !slices.ContainsFunc(rows[count], isAmount) && !sameSpans(rows[count-1], rows[count]) &&
			(!rows[count][0].IsFilled() || count == 1 && (!rows[0][0].IsFilled() || rows[0][0].MoreColumns > 0))
		if !isDivided && (reach <= count || !spans && slices.ContainsFunc(rows[count], isAmount)) {
			break
		}
	}
	return count
}

func columnsIn(row []Cell) (filled int) {
	for _, cell := range row {
		if cell.IsFilled() {
			filled++
		}
	}
	return filled
}

func sameSpans(a, b []Cell) bool {
	return slices.EqualFunc(a, b, func(a, b Cell) bool { return a.MoreColumns == b.MoreColumns })
}

// isAmount recognises a number that is no year.
func isAmount(c Cell) bool {
	shown := strings.TrimSuffix(strings.TrimPrefix(c.Markup, "<p>"), "</p>")
	isYear := len(shown) == 4 && (strings.HasPrefix(shown, "19") || strings.HasPrefix(shown, "20"))
	return !isYear && strings.ContainsAny(shown, "0123456789") && strings.Trim(shown, "0123456789 .,%$€£¥+-−()") == ""
}
