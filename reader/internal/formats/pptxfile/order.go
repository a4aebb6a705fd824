package pptxfile

import (
	"cmp"
	"slices"

	"awr/reader/internal/formats/archive"
)

// maxCuts is how often a slide is divided into rows and columns.
const maxCuts = 6

// The axes of an area.
const across, down = 0, 1

// area has the start and the end of a shape on each axis.
type area [2][2]int

type shape struct {
	area
	// made is its place in the order in which the slide was made.
	made   int
	markup string
}

// areaOf takes a fifth off each side, since the boxes of neighbours often overlap.
func areaOf(lineage []*archive.Node) area {
	for _, n := range lineage {
		if place := cmp.Or(n.Get("spPr", "xfrm"), n.Get("grpSpPr", "xfrm"), n.Get("xfrm")); place != nil {
			x, y, width, height := place.Get("off").Int("x"), place.Get("off").Int("y"), place.Get("ext").Int("cx"), place.Get("ext").Int("cy")
			return area{{x + width/5, x + width - width/5}, {y + height/5, y + height - height/5}}
		}
	}
	return area{}
}

// inReadingOrder reads shapes in rows from the top. Where they were made column by column, as in a
// comparison, it reads the columns.
func inReadingOrder(shapes []shape, cuts int) (ordered []shape) {
	if len(shapes) < 2 || cuts == 0 {
		return shapes
	}
	parts, rows := divide(shapes, across), divide(shapes, down)
	if len(rows) > 1 && (len(parts) == 1 || !areColumns(parts)) {
		parts = joinColumns(rows)
	}
	if len(parts) == 1 {
		return rows[0]
	}
	for _, part := range parts {
		ordered = append(ordered, inReadingOrder(part, cuts-1)...)
	}
	return ordered
}

// joinColumns makes one of neighbouring rows that are columns together.
func joinColumns(rows [][]shape) (joined [][]shape) {
	const mostShapes = 100
	for _, row := range rows {
		if last := len(joined) - 1; last >= 0 && len(joined[last]) > 1 && len(joined[last]) < mostShapes {
			both := slices.Concat(joined[last], row)
			if columns := divide(both, across); len(columns) > 1 && areColumns(columns) {
				joined[last] = both
				continue
			}
		}
		joined = append(joined, row)
	}
	return joined
}

// divide parts shapes wherever a line across an axis meets none.
func divide(shapes []shape, axis int) (parts [][]shape) {
	end := 0
	for i, s := range slices.SortedStableFunc(slices.Values(shapes), func(a, b shape) int { return cmp.Compare(a.area[axis][0], b.area[axis][0]) }) {
		if i == 0 || s.area[axis][0] > end {
			parts, end = append(parts, nil), s.area[axis][1]
		}
		parts[len(parts)-1], end = append(parts[len(parts)-1], s), max(end, s.area[axis][1])
	}
	return parts
}

// areColumns reports whether each is a label over a larger box, or they were made one after the other.
func areColumns(columns [][]shape) bool {
	height := func(s shape) int { return s.area[down][1] - s.area[down][0] }
	isUnheaded := func(column []shape) bool {
		column = slices.SortedFunc(slices.Values(column), func(a, b shape) int { return cmp.Compare(a.area[down][0], b.area[down][0]) })
		return len(column) != 2 || 3*height(column[0]) > 2*height(column[1])
	}
	if !slices.ContainsFunc(columns, isUnheaded) {
		return true
	}
	earlier := func(a, b shape) int { return cmp.Compare(a.made, b.made) }
	for i := 1; i < len(columns); i++ {
		if slices.MaxFunc(columns[i-1], earlier).made > slices.MinFunc(columns[i], earlier).made {
			return false
		}
	}
	return true
}
