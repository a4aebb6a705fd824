package xlsxfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"awr/reader/internal/formats/unpack"
)

// maxCuts is how often a sheet is divided along its empty rows and columns.
const maxCuts = 3

// block is cells in the order of their rows, with the corners around them.
type block struct {
	cells       []cell
	first, last place
}

func (b *block) add(cells ...cell) {
	for _, c := range cells {
		if len(b.cells) == 0 {
			b.first, b.last = c.first, c.last
		}
		b.cells = append(b.cells, c)
		for axis := range b.first {
			b.first[axis], b.last[axis] = min(b.first[axis], c.first[axis]), max(b.last[axis], c.last[axis])
		}
	}
}

// separate finds the tables and the lone texts among cells. Empty rows and columns part them,
// unless they only space one table out.
func separate(cells []cell, cuts int) (tables [][]cell) {
	var bands []block
	for _, band := range divide(cells, row, continuesBelow) {
		bands = append(bands, splitAtCorner(band)...)
	}
	for _, band := range bands {
		sides := divide(band.cells, column, continuesBeside)
		for _, side := range sides {
			if len(sides) == 1 || cuts == 0 {
				tables = append(tables, side.cells)
			} else {
				tables = append(tables, separate(side.cells, cuts-1)...)
			}
		}
	}
	return tables
}

// splitAtCorner parts a table from one that starts diagonally below it.
func splitAtCorner(whole block) []block {
	var above, below block
	for rest := whole.cells; len(rest) > 0; {
		var top []cell
		if top, rest = topRow(rest); len(above.cells) > 3 && len(top) > 1 && top[0].first[column] > above.last[column] {
			if below.add(whole.cells[len(above.cells):]...); below.first[column] > above.last[column] {
				return []block{above, below}
			}
			break
		}
		above.add(top...)
	}
	return []block{whole}
}

func divide(cells []cell, axis int, continues func(before, after block) bool) (joined []block) {
	var parts []block
	for _, c := range slices.SortedStableFunc(slices.Values(cells), func(a, b cell) int { return cmp.Compare(a.first[axis], b.first[axis]) }) {
		if len(parts) == 0 || c.first[axis] > parts[len(parts)-1].last[axis]+1 {
			parts = append(parts, block{})
		}
		parts[len(parts)-1].add(c)
	}
	inOrder := func(b block) {
		slices.SortStableFunc(b.cells, func(a, b cell) int { return compare(a.first, b.first) })
	}
	for _, part := range parts {
		if inOrder(part); len(joined) > 0 && continues(joined[len(joined)-1], part) {
			joined[len(joined)-1].add(part.cells...)
		} else {
			joined = append(joined, part)
		}
	}
	for _, b := range joined {
		inOrder(b)
	}
	return joined
}

// topRow returns the first row of cells, and the rest.
func topRow(cells []cell) (top, rest []cell) {
	count := 0
	for count < len(cells) && cells[count].first[row] == cells[0].first[row] {
		count++
	}
	return cells[:count], cells[count:]
}

func isNumber(c cell) bool { return c.isNumber }
func isPlain(c cell) bool  { return !c.isBold }

// continuesBelow reports whether rows under a table are more of it, and have no header of their own.
func continuesBelow(before, after block) bool {
	if after.first[column] < before.first[column] || after.last[column] > before.last[column] || before.first[column] == before.last[column] {
		return false
	}
	top, rest := topRow(after.cells)
	for len(top) == 1 && len(rest) > 0 { // A title, or the name of a group of rows.
		top, rest = topRow(rest)
	}
	latest := before.cells[max(len(before.cells)-(before.last[column]-before.first[column]+1), 0):]
	next, _ := topRow(rest)
	gap := after.first[row] - before.last[row] - 1
	switch {
	case len(top) == 1 || len(before.cells) == 1 || gap > 2:
		return false
	case !slices.ContainsFunc(top, isPlain) && slices.ContainsFunc(next, isPlain):
		return false
	case len(rest) > 0 && !top[0].isNumber && len(top) > 2 && !slices.ContainsFunc(top[1:], isNoYear), len(rest) > 0 && top[0].markup == headerOf(before.cells).markup:
		return false
	case slices.ContainsFunc(top, isNumber):
		return before.first[row] == before.last[row] || slices.ContainsFunc(latest, isNumber)
	}
	return gap == 1 && after.first[column] == before.first[column] && after.last[column] == before.last[column] &&
		!slices.ContainsFunc(latest, isNumber) && !slices.ContainsFunc(next, isNumber)
}

func isNoYear(c cell) bool {
	year, err := strconv.Atoi(c.markup)
	return err != nil || year < 1900 || year > 2100
}

// headerOf returns the first cell below any titles.
func headerOf(cells []cell) cell {
	const mostTitles = 10
	for i := range min(len(cells)-1, mostTitles) {
		if cells[i].first[row] == cells[i+1].first[row] {
			return cells[i]
		}
	}
	return cells[0]
}

// tables takes those that the sheet declares as they are, and finds the others.
func (s *sheet) tables() (tables [][]cell) {
	rest := s.filled
	for _, part := range s.part.All("table") {
		from, to, _ := strings.Cut(part.Root().Attr("ref"), ":")
		first, last := placeOf(from), placeOf(to)
		var own []cell
		s.job.Budget.Check()
		rest = slices.DeleteFunc(slices.Clone(rest), func(c cell) bool {
			isInside := c.first[row] >= first[row] && c.first[row] <= last[row] && c.first[column] >= first[column] && c.first[column] <= last[column]
			if isInside {
				own = append(own, c)
			}
			return isInside
		})
		if len(own) > 0 {
			tables = append(tables, own)
		}
	}
	declared := len(tables)
	if tables = append(tables, separate(rest, maxCuts)...); declared > 0 {
		slices.SortStableFunc(tables, func(a, b []cell) int { return compare(a[0].first, b[0].first) })
	}
	return tables
}

// continuesBeside reports whether columns next to a table are more of it, and name no rows of their own.
func continuesBeside(before, after block) bool {
	isLevel := after.first[row] == before.first[row] && after.last[row] == before.last[row]
	isWithin := after.first[row] >= before.first[row]-1 && after.last[row] <= before.last[row]
	if before.first[column] == before.last[column] || before.first[row] == before.last[row] {
		return isWithin && (isLevel || after.first[row] < after.last[row])
	}
	if !isLevel || after.first[column]-before.last[column] > 2 || after.cells[0].markup == before.cells[0].markup {
		return false
	}
	_, rest := topRow(after.cells)
	return after.first[column] == after.last[column] || len(rest) > 0 && rest[0].isNumber
}

// writeTable writes any titles apart from the rows.
func (s *sheet) writeTable(cells []cell) {
	out, all := &s.job.Out, block{}
	all.add(cells...)
	isList := len(cells) > 2 && !slices.ContainsFunc(cells, func(c cell) bool { return c.first[column] != all.first[column] })
	for len(cells) > 0 && !isList {
		top, rest := topRow(cells)
		// A merged cell over some of the columns is a part of the header.
		isTitle := len(top) == 1 && (top[0].first[column] == all.first[column] || top[0].first == top[0].last)
		if !isTitle || len(rest) > 0 && top[0].last[row] >= rest[0].first[row] {
			break
		}
		out.Paragraph(top[0].markup)
		cells = rest
	}
	if len(cells) == 0 {
		return
	}
	// A first row that starts with a plain number is no header.
	grid, headers := s.gridOf(cells), 0
	if top, _ := topRow(cells); len(grid) > 1 && top[0].isNumber && !top[0].isBold && top[0].first[column] == all.first[column] {
		grid, headers = append([][]unpack.Cell{{{}}}, grid...), 1
	}
	out.Table(grid, headers)
}

// gridOf leaves out the rows and columns in which no cell starts.
func (s *sheet) gridOf(cells []cell) [][]unpack.Cell {
	var used [2][]int
	for axis := range used {
		for _, c := range cells {
			used[axis] = append(used[axis], c.first[axis])
		}
		slices.Sort(used[axis])
		used[axis] = slices.Compact(used[axis])
	}
	index := func(axis, at int) int {
		i, _ := slices.BinarySearch(used[axis], at+1)
		return i - 1
	}
	s.cells += len(used[row]) * (len(used[column]) + 1)
	s.job.Budget.CheckNodes(s.cells, "cells")
	grid, coveredTo := make([][]unpack.Cell, len(used[row])), make([]int, len(used[column]))
	for y := range grid {
		var own []cell
		own, cells = topRow(cells)
		for x := 0; len(own) > 0 && x < len(coveredTo); x++ {
			// A value that lies under a merged cell is not shown.
			for len(own) > 0 && own[0].first[column] < used[column][x] {
				own = own[1:]
			}
			if coveredTo[x] > y {
				continue
			}
			shown := unpack.Cell{}
			if len(own) > 0 && own[0].first[column] == used[column][x] {
				shown = unpack.Cell{Markup: own[0].markup, MoreColumns: index(column, own[0].last[column]) - x, MoreRows: index(row, own[0].last[row]) - y}
			}
			for more := range shown.MoreColumns + 1 {
				coveredTo[x+more] = y + shown.MoreRows + 1
			}
			grid[y] = append(grid[y], shown)
		}
	}
	return grid
}
