package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"awr/internal/base/text"
	"awr/reader/internal/formats/pdffile/drawn"
)

const (
	// cellGap is the least gap that suggests a table, and channelGap the least that still parts its columns.
	cellGap, channelGap = 0.9, 0.3
	maxColumns          = 60
)

// span is a stretch across a page.
type span struct{ from, to float32 }

// aligner finds the tables of a column that have no grid. Lines across, and the edges of shaded rows,
// say where one starts and ends and which lines make a row.
type aligner struct {
	lines []*line
	rules []rule
	page  int
}

// withAlignedTables returns a column's lines, with each such table as one.
func (d *document) withAlignedTables(lines []*line, rules []rule, page int) (result []*line) {
	splitAtSharedEdges(lines)
	a, done := aligner{lines, rules, page}, 0
	for i := 0; i < len(lines); i++ {
		if d.budget.Check(); !a.maySeed(i) {
			continue
		}
		end := a.extend(i)
		start := a.extendUp(i, end, done)
		t := a.table(start, end)
		if t == nil {
			i = max(i, end-4) // To try each line of a long stretch again would take quadratic time.
			continue
		}
		whole := &line{box: lines[start].Union(lines[end-1].box), table: t, size: lines[i].size}
		result, done, i = append(append(result, lines[done:start]...), whole), end, end-1
	}
	return append(result, lines[done:]...)
}

// splitAtSharedEdges parts runs where several rows start a word at one place after a wide space,
// as where a column that is set to the right meets one that is set to the left.
func splitAtSharedEdges(lines []*line) {
	const leastRows = 3
	counts := map[float32]int{}
	startsCell := func(before, w word) bool { return w.Left-before.Right > channelGap*w.Size && w.Pen != before.Pen }
	rows := slices.DeleteFunc(slices.Clone(lines), func(l *line) bool { return len(l.runs) < 2 || l.isMono })
	for _, l := range rows {
		for i, w := range l.words[1:] {
			if startsCell(l.words[i], w) {
				counts[rounded(w.Left)]++
			}
		}
	}
	for _, l := range rows {
		var runs []drawn.Run
		for _, run := range l.runs {
			for i, w := range run.Words {
				if i == 0 || counts[rounded(w.Left)] >= leastRows && startsCell(run.Words[i-1], w) {
					runs = append(runs, drawn.Run{Box: w.Box})
				}
				last := &runs[len(runs)-1]
				last.Box, last.Words = last.Union(w.Box), append(last.Words, w)
			}
		}
		l.runs = runs
	}
}

// ruleAbove reports whether a line across stands just over a line of text, and spans most of an area.
func (a aligner) ruleAbove(i int, area box) bool {
	var from, to float32
	if i < len(a.lines) {
		from, to = a.lines[i].Top-1.5*a.lines[i].size, a.lines[i].Top+a.lines[i].size/4
	}
	if i == len(a.lines) {
		from, to = a.lines[i-1].Bottom-1, a.lines[i-1].Bottom+1.5*a.lines[i-1].size
	} else if i > 0 {
		from = a.lines[i-1].Bottom - 1
	}
	at, _ := slices.BinarySearchFunc(a.rules, from, func(r rule, y float32) int { return cmp.Compare(r.at, y) })
	var covered float32
	for ; at < len(a.rules) && a.rules[at].at <= to; at++ {
		if at > 0 && a.rules[at].at != a.rules[at-1].at {
			covered = 0
		}
		if covered += max(min(a.rules[at].to, area.Right)-max(a.rules[at].from, area.Left), 0); covered > 0.85*area.Width() {
			return true
		}
	}
	return false
}

func (l *line) mayBeRow() bool {
	return l.table == nil && l.heading == nil && !l.isEntry() && len(l.runs) <= maxColumns
}

func (a aligner) maySeed(i int) bool {
	l := a.lines[i]
	if !l.mayBeRow() || l.isMono || len(l.runs) < 2 {
		return false
	}
	least := float32(cellGap)
	if a.ruleAbove(i, l.box) {
		least = 0
	}
	for k := 1; k < len(l.runs); k++ {
		if l.runs[k].Left-l.runs[k-1].Right > least*l.size && (k > 1 || !isMarker(l.runs[0].Words)) {
			return true
		}
	}
	return false
}

// extend returns the end of the lines that keep the gaps of a first one open.
func (a aligner) extend(start int) (end int) {
	first := a.lines[start]
	var gaps []span
	for k := 1; k < len(first.runs); k++ {
		gaps = append(gaps, span{first.runs[k-1].Right, first.runs[k].Left})
	}
	area, end := first.box, start+1
	for i := start + 1; i < len(a.lines); i++ {
		l, above := a.lines[i], a.lines[i-1]
		space := l.Top - above.Bottom
		if !l.mayBeRow() || space > 2.6*l.size || l.size > 1.12*first.size && len(l.runs) < 3 || len(l.runs) == 1 && isCaption(l.words) {
			break
		}
		open := slices.Clone(gaps)
		for k, gap := range gaps {
			open[k] = widestFree(gap, l.runs)
		}
		open = slices.DeleteFunc(open, func(s span) bool { return s.to-s.from < channelGap*l.size })
		if len(open) == 0 || len(open) < len(gaps) && (len(l.runs) == 1 || 2*len(open) < len(gaps)) {
			break
		}
		// A lone text is a part of the table if it wraps a cell, or if more rows follow.
		isWrapped := end == i && space < 0.6*l.size && (l.Left > open[0].from || drawnBefore(l, above) || a.ruleAbove(i+1, area) && !a.ruleAbove(i, area))
		if area = area.Union(l.box); len(l.runs) > 1 || isWrapped {
			end, gaps = i+1, open
		} else if i-end >= 3 {
			break
		}
	}
	return end
}

// drawnBefore reports whether a line was begun before another was finished.
func drawnBefore(l, other *line) bool {
	return l.words[0].Order < other.words[len(other.words)-1].Order
}

func widestFree(gap span, runs []drawn.Run) (widest span) {
	from := gap.from
	for _, run := range runs {
		if to := min(run.Left, gap.to); to-from > widest.to-widest.from {
			widest = span{from, to}
		}
		from = max(from, run.Right)
	}
	if gap.to-from > widest.to-widest.from {
		widest = span{from, gap.to}
	}
	return widest
}

// extendUp takes in the lines of a header that have no gap of their own.
func (a aligner) extendUp(seed, end, least int) (start int) {
	area := a.lines[seed].box
	for _, l := range a.lines[seed:end] {
		area = area.Union(l.box)
	}
	start = seed
	for i := seed - 1; i >= max(least, seed-3) && !a.ruleAbove(i+1, area); i-- {
		l, below := a.lines[i], a.lines[i+1]
		if !l.mayBeRow() || isCaption(l.words) || below.Top-l.Bottom > l.size || l.Width() > 0.8*area.Width() {
			break
		}
		if a.ruleAbove(i, area) && a.ruleAbove(end, area) || below.Top < l.Bottom-l.size/4 || l.Left > a.lines[seed].runs[0].Right && l.words[0].Order > below.words[0].Order {
			start = i
		}
	}
	return start
}

// columnsOf returns the edges between the columns that lines suggest, and counts the runs that cross one.
// The fullest lines go first, so that a header over several columns does not fuse them.
func columnsOf(lines []*line) (edges []float32, crossings int) {
	var columns []span
	for _, l := range slices.SortedStableFunc(slices.Values(lines), func(a, b *line) int { return cmp.Compare(len(b.runs), len(a.runs)) }) {
		for _, run := range l.runs[:min(len(l.runs), maxColumns)] {
			first, _ := slices.BinarySearchFunc(columns, run.Left, func(s span, x float32) int { return cmp.Compare(s.to, x) })
			end, _ := slices.BinarySearchFunc(columns, run.Right, func(s span, x float32) int { return cmp.Compare(s.from, x) })
			if end <= first && len(l.runs) > 1 {
				columns = slices.Insert(columns, first, span{run.Left, run.Right})
			} else if end == first+1 {
				columns[first] = span{min(columns[first].from, run.Left), max(columns[first].to, run.Right)}
			}
		}
	}
	for k := 1; k < len(columns); k++ {
		x, parted, crossed := (columns[k-1].to+columns[k].from)/2, 0, 0
		// A header that is set off from its column stands over none.
		before, after := 0, 0
		for _, l := range lines {
			if slices.ContainsFunc(l.runs, func(r drawn.Run) bool { return r.Left < x && r.Right > x }) {
				crossed++
			} else if l.Left < x && l.Right > x {
				parted++
			}
			has := func(s span) bool {
				return slices.ContainsFunc(l.runs, func(r drawn.Run) bool { return r.Left < s.to && r.Right > s.from })
			}
			switch {
			case has(columns[k-1]) && has(columns[k]):
				before, after = 2, 2
			case has(columns[k-1]):
				before++
			case has(columns[k]):
				after++
			}
		}
		if parted > crossed && (min(before, after) > 1 || columns[k].from-columns[k-1].to > 4*lines[0].size) {
			edges, crossings = append(edges, x), crossings+crossed
		}
	}
	return edges, crossings
}

// table returns nil where it is unsure, since plain lines mislead less than a wrong table.
func (a aligner) table(start, end int) *table {
	lines, area := a.lines[start:end], a.lines[start].box
	for _, l := range lines {
		area = area.Union(l.box)
	}
	edges, _ := columnsOf(lines)
	if len(edges) == 0 {
		return nil
	}
	t, misfits := &table{edges: edges}, 0
	for y, row := range a.rowsOf(start, end, edges, area) {
		cells := make([]cell, len(edges)+1)
		for _, l := range row {
			for _, run := range l.runs {
				first, last := columnAt(edges, run.Left), columnAt(edges, run.Right)
				for first > 0 && cells[first].isCovered {
					first--
				}
				c := &cells[first]
				c.runs, c.moreColumns = append(c.runs, run), max(c.moreColumns, last-first)
				for x := first + 1; x <= last; x++ {
					c.runs, c.moreColumns = append(c.runs, cells[x].runs...), max(c.moreColumns, x+cells[x].moreColumns-first)
					cells[x] = cell{isCovered: true}
				}
				if last > first && y > 1 && len(l.runs) > 1 {
					misfits++
				}
			}
		}
		t.rows, t.pages = append(t.rows, cells), append(t.pages, a.page)
	}
	isFramed := a.ruleAbove(end, area) && (a.ruleAbove(start, area) || a.ruleAbove(start+1, area))
	// The wide spaces of a few justified lines may fall under each other.
	isNarrow := func(l *line) bool {
		return len(l.runs) > 1 && l.runs[1].Left-l.runs[0].Right < 1.5*l.size && len(l.words) > 7
	}
	if !isFramed && isFormula(lines) || !isFramed && len(lines) < 4 && slices.ContainsFunc(lines, isNarrow) || 5*misfits > len(t.rows) || !t.isPlausible(isFramed) {
		return nil
	}
	return t
}

// isFormula recognises lines of single signs, with one that only mathematics has.
func isFormula(lines []*line) bool {
	balance, isMath := 0, false
	for _, l := range lines {
		for _, w := range l.words {
			balance, isMath = balance+min(2-utf8.RuneCountInString(w.Text), 1), isMath || strings.ContainsAny(w.Text, "=∑∫√∂")
		}
	}
	return isMath && balance > 0
}

// rowsOf follows the rules if there is one for nearly every row.
func (a aligner) rowsOf(start, end int, edges []float32, area box) (rows [][]*line) {
	var bands [][]*line
	for i := start; i < end; i++ {
		if i == start || a.ruleAbove(i, area) {
			bands = append(bands, nil)
		}
		bands[len(bands)-1] = append(bands[len(bands)-1], a.lines[i])
	}
	for _, band := range bands {
		rows = append(rows, splitRows(band, edges)...)
	}
	if len(bands) > 3 && 3*len(bands) > 2*len(rows) {
		return bands
	}
	return rows
}

var equationNumber = text.Pattern(`^\([\dA-Z][\d.]*[a-z]?\)$`)

// isPlausible tells a table from a list, from numbered equations and from the labels of a figure.
func (t *table) isPlausible(isFramed bool) bool {
	full, filled, items := 0, 0, 0
	for _, row := range t.rows {
		if count := countFilled(row); count > 1 {
			full, filled = full+1, filled+count
			last := row[len(row)-1]
			if count == 2 && row[0].isFilled() && isMarker(row[0].runs[0].Words) || count <= 3 && len(row) <= 3 && !isHeaderRow(t.rows[0]) && equationNumber().MatchString(last.text()) {
				items++
			}
		}
	}
	if full < 2 || 2*items > full {
		return false
	}
	return isFramed || 2*full > len(t.rows) && 2*filled > full*len(t.rows[0]) && t.isAligned(full)
}

// isAligned reports whether the cells of most columns share an edge or their middle.
func (t *table) isAligned(full int) bool {
	aligned := 0
	for x := range t.rows[0] {
		var previous []drawn.Run
		pairs, matches := 0, 0
		for _, row := range t.rows {
			if c := row[x]; c.isFilled() && c.moreColumns == 0 {
				if previous != nil {
					a, b, slack := previous[0], c.runs[0], c.runs[0].Height()/3
					if pairs++; min(abs(a.Left-b.Left), abs(a.Right-b.Right), abs(a.Left+a.Right-b.Left-b.Right)/2) < slack || isNumeric(a.Words) && isNumeric(b.Words) {
						matches++
					}
				}
				previous = c.runs
			}
		}
		if 2*matches >= pairs {
			aligned++
		}
	}
	return aligned == len(t.rows[0]) || full > 3 && 4*aligned >= 3*len(t.rows[0])
}
