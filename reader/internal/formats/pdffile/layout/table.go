package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"awr/reader/internal/formats/pdffile/drawn"
)

// table has a cell for each place, even those that a merged one covers.
type table struct {
	rows [][]cell
	// edges are those between its columns, from its left.
	edges []float32
	// pages has that of each row.
	pages   []int
	isRuled bool
}

type cell struct {
	runs                  []drawn.Run
	moreColumns, moreRows int
	isCovered             bool
	// rest is its text on later pages.
	rest []*line
}

func (c cell) isFilled() bool { return len(c.runs) > 0 }

func (c cell) lines() []*line { return append(linesOf(piecesOf(c.runs)), c.rest...) }

func (c cell) text() string {
	var parts []string
	for _, l := range c.lines() {
		parts = append(parts, spell(l.words))
	}
	return strings.Join(parts, " ")
}

func countFilled(row []cell) (count int) {
	for _, c := range row {
		if c.isFilled() {
			count++
		}
	}
	return count
}

// dropEmptyRows takes out those in which no text starts.
func (t *table) dropEmptyRows() {
	kept := make([]int, len(t.rows)+1) // How many are kept before each.
	for y, row := range t.rows {
		kept[y+1] = kept[y] + min(countFilled(row), 1)
	}
	for y, row := range t.rows {
		for x, c := range row {
			row[x].moreRows = max(kept[min(y+c.moreRows+1, len(t.rows))]-kept[y]-1, 0)
			// What an empty cell of a row that goes covers is free again.
			for i := 0; kept[y+1] == kept[y] && i < c.moreRows*(c.moreColumns+1); i++ {
				t.rows[y+1+i/(c.moreColumns+1)][x+i%(c.moreColumns+1)].isCovered = false
			}
		}
		if kept[y+1] > kept[y] {
			t.rows[kept[y]], t.pages[kept[y]] = row, t.pages[y]
		}
	}
	t.rows, t.pages = t.rows[:kept[len(t.rows)]], t.pages[:kept[len(t.rows)]]
}

// columnAt returns which column a place is in, given the edges between them.
func columnAt(edges []float32, x float32) int {
	at, _ := slices.BinarySearch(edges, x)
	return at
}

func isNumeric(words []word) bool {
	written := spell(words)
	return strings.ContainsAny(written, "0123456789") && !strings.ContainsFunc(written, unicode.IsLetter)
}

func startsLower(words []word) bool {
	first, _ := utf8.DecodeRuneInString(words[0].Text)
	return unicode.IsLower(first)
}

// splitRows parts the lines of a table where no rule does. Most programs draw a cell whole before
// the next, so the order of drawing shows which lines wrap. For the others, the text must.
func splitRows(lines []*line, edges []float32) (rows [][]*line) {
	// firstAfter has the earliest drawing from each line on, and lastBefore the latest so far.
	firstAfter := slices.Repeat([]word{{Order: math.MaxInt}}, len(lines)+1)
	for i, l := range slices.Backward(lines) {
		firstAfter[i] = firstAfter[i+1]
		for _, run := range l.runs {
			if run.Words[0].Order < firstAfter[i].Order {
				firstAfter[i] = run.Words[0]
			}
		}
	}
	lastBefore, isTied, ties, byCell := word{Order: -1}, make([]bool, len(lines)), 0, false
	for i, l := range lines {
		if i > 0 {
			isSameCell := columnAt(edges, firstAfter[i].Left) == columnAt(edges, lastBefore.Left) && columnAt(edges, lastBefore.Left) > 0
			isTied[i] = firstAfter[i].Order < lastBefore.Order || isSameCell && l.Top-lines[i-1].Bottom < l.size || l.Top < lines[i-1].Bottom-l.size/4
			ties, byCell = ties+map[bool]int{true: 1}[isTied[i]], byCell || firstAfter[i].Order < lastBefore.Order
		}
		for _, run := range l.runs {
			if run.Words[0].Order > lastBefore.Order {
				lastBefore = run.Words[0]
			}
		}
	}
	isByColumn := ties == len(lines)-1 && len(lines) > 3 && !slices.ContainsFunc(lines, func(l *line) bool { return len(l.runs) < 2 })
	for i, l := range lines {
		if i == 0 || (!isTied[i] || isByColumn) && (byCell && !isByColumn || !wraps(lines[i-1], l, edges)) {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], l)
	}
	return rows
}

// wraps reports whether a line goes on with the cells above it: it is close, has no number, and
// leaves the first column empty, or another if all its text starts in small letters.
func wraps(above, l *line, edges []float32) bool {
	if l.Top < above.Bottom-l.size/4 {
		return true
	}
	isUnder := func(r drawn.Run) bool {
		return slices.ContainsFunc(above.runs, func(a drawn.Run) bool { return a.Gap(r.Box) < 0 && len(a.Words) > 1 && a.Width() > 0.6*r.Width() })
	}
	for _, run := range l.runs {
		if isNumeric(run.Words) && len(l.runs) > 1 || !isUnder(run) {
			return false
		}
	}
	allLower := !slices.ContainsFunc(l.runs, func(r drawn.Run) bool { return !startsLower(r.Words) })
	return l.Top-above.Bottom < 0.7*l.size && (columnAt(edges, l.Left) > 0 || allLower && len(l.runs) <= len(edges))
}

// join adds the rows of a table that goes on from t, without a header that it repeats.
func (t *table) join(next *table) bool {
	const slack = 12
	isNear := func(a, b float32) bool { return abs(a-b-t.edges[0]+next.edges[0]) < slack }
	if len(t.edges) != len(next.edges) {
		return false
	}
	repeated := 0
	for repeated < min(len(t.rows), len(next.rows), 4) && slices.EqualFunc(t.rows[repeated], next.rows[repeated], func(a, b cell) bool { return a.text() == b.text() }) {
		repeated++
	}
	if repeated == 0 && (t.isRuled != next.isRuled || t.isRuled && !slices.EqualFunc(t.edges, next.edges, isNear) || isHeaderRow(next.rows[0]) && !isHeaderRow(t.rows[len(t.rows)-1])) {
		return false
	}
	rows, last := next.rows[repeated:], t.rows[len(t.rows)-1]
	if len(rows) > 0 && isRestOf(last, rows[0]) {
		for x, c := range rows[0] {
			last[x].rest = append(last[x].rest, c.lines()...)
		}
		rows = rows[1:]
	}
	t.rows, t.pages = append(t.rows, rows...), append(t.pages, next.pages[:len(rows)]...)
	return true
}

func isHeaderRow(row []cell) bool {
	return countFilled(row) > 1 && !slices.ContainsFunc(row, func(c cell) bool { return c.isFilled() && !c.lines()[0].isBold })
}

// isRestOf recognises the part of a row that did not fit on its page.
func isRestOf(last, row []cell) bool {
	for x, c := range row {
		if c.isFilled() && (!last[x].isFilled() || isNumeric(c.runs[0].Words) || x == 0 && !startsLower(c.runs[0].Words)) || c.moreRows > 0 {
			return false
		}
	}
	return !row[0].isFilled() && countFilled(row) < len(row)-1 || countFilled(row) == 1 && len(row) == 2 && !row[0].isFilled() ||
		countFilled(row) < countFilled(last) && !slices.ContainsFunc(row, func(c cell) bool { return c.isFilled() && !startsLower(c.runs[0].Words) }) && countFilled(row) == 1
}
