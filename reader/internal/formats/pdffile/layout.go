package pdffile

import (
	"cmp"
	"slices"
	"unicode"
)

// Distances are in heights of the text.
const (
	// runGap ends a run of text: it is wider than a space, and narrower than a gutter.
	runGap = 0.8
	// cellGap separates the cells of a table's row.
	cellGap = 1.2
	// proseWidth is the least width of a line in a column, as against a table's cell.
	proseWidth = 8
	// maxSplits is how many times a page is halved into columns.
	maxSplits = 4
	// wrapGap is the most space between the lines of a paragraph, as against a table's rows.
	wrapGap = 0.45
	// turns is how many rotations of text are told apart.
	turns = 8
)

// box is an area of a page. Its top is greater than its bottom.
type box struct{ left, right, bottom, top float32 }

func (b box) height() float32        { return b.top - b.bottom }
func (b box) middle() (x, y float32) { return (b.left + b.right) / 2, (b.bottom + b.top) / 2 }

func (b box) union(o box) box {
	return box{min(b.left, o.left), max(b.right, o.right), min(b.bottom, o.bottom), max(b.top, o.top)}
}

// level reports whether two boxes are on one line.
func (b box) level(o box) bool {
	return min(b.top, o.top)-max(b.bottom, o.bottom) >= min(b.height(), o.height())/2
}

// gap is the horizontal distance between two boxes, which is negative if they overlap.
func (b box) gap(o box) float32 { return max(o.left-b.right, b.left-o.right) }

func (b box) touches(o box) bool {
	return max(b.gap(o), o.bottom-b.top, b.bottom-o.top) < min(b.height(), o.height())
}

type glyph struct {
	box
	char rune
	// spaced is set after a space.
	spaced bool
	link   string
	// turn is the glyph's rotation in eighths of a circle.
	turn int
}

// run is glyphs that follow each other closely on a line.
type run struct {
	box
	glyphs []glyph
}

func (r run) size() float32 { return r.glyphs[len(r.glyphs)/2].height() }
func (r run) isProse() bool { return r.right-r.left >= proseWidth*r.size() }

// line is one run of text, or several if it may be the row of a table.
type line struct {
	box
	cells []run
}

// column is lines from top to bottom.
type column []line

// byTurn parts a page's own text, which comes first, from what is set at an angle to it,
// such as a stamp in the margin or a watermark.
func byTurn(glyphs []glyph) [][]glyph {
	var counts [turns]int
	for _, g := range glyphs {
		counts[g.turn]++
	}
	usual := slices.Index(counts[:], slices.Max(counts[:]))
	groups, group := make([][]glyph, 1+turns), 0
	for i, g := range glyphs {
		switch {
		case g.turn == usual:
			group = 0
		case i > 0 && g.turn == glyphs[i-1].turn:
		case i > 0 && group == 0 && g.touches(glyphs[i-1].box):
			// It is turned within a line, as Latin letters are in vertical Japanese.
		default:
			group = 1 + g.turn
		}
		groups[group] = append(groups[group], g)
	}
	return slices.DeleteFunc(groups, func(group []glyph) bool { return len(group) == 0 })
}

// readingOrder arranges glyphs, in whatever order they were drawn, as a person reads them.
func readingOrder(glyphs []glyph) []column {
	turnUpright(glyphs)
	var runs []run
	for i, g := range glyphs {
		if i == 0 || !g.level(glyphs[i-1].box) || g.gap(runs[len(runs)-1].box) > runGap*max(g.height(), glyphs[i-1].height()) {
			runs = append(runs, run{box: g.box})
		}
		last := &runs[len(runs)-1]
		last.box, last.glyphs = last.union(g.box), append(last.glyphs, g)
	}
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(b.top+b.bottom, a.top+a.bottom) })
	return splitColumns(runs, maxSplits)
}

// turnUpright moves glyphs so that most text goes from left to right, be the page rotated
// or the script vertical or right-to-left.
func turnUpright(glyphs []glyph) {
	var right, left, up, down, mirrored int
	for i := 1; i < len(glyphs); i++ {
		x, y := glyphs[i].middle()
		fromX, fromY := glyphs[i-1].middle()
		switch dx, dy := x-fromX, y-fromY; {
		case dx >= max(dy, -dy):
			right++
		case -dx >= max(dy, -dy):
			left++
		case dy > 0:
			up++
		default:
			down++
		}
		if unicode.In(glyphs[i].char, unicode.Arabic, unicode.Hebrew) {
			mirrored++
		}
	}
	most := max(right, left, up, down)
	for i, g := range glyphs {
		switch {
		case mirrored > len(glyphs)/2:
			glyphs[i].box = box{-g.right, -g.left, g.bottom, g.top}
		case most == right:
			return
		case most == left:
			glyphs[i].box = box{-g.right, -g.left, -g.top, -g.bottom}
		case most == up:
			glyphs[i].box = box{g.bottom, g.top, -g.right, -g.left}
		default:
			glyphs[i].box = box{-g.top, -g.bottom, g.left, g.right}
		}
	}
}

// splitColumns reads runs, sorted from the top, on each side of a gutter in turn. A run
// that crosses the gutter, as a title does, ends the columns above it.
func splitColumns(runs []run, splits int) []column {
	if len(runs) == 0 {
		return nil
	}
	gutter, ok := findGutter(runs)
	if !ok || splits == 0 {
		return []column{linesOf(runs)}
	}
	var columns []column
	done := 0
	for start := 0; start < len(runs); {
		var left, right []run
		end := start
		for ; end < len(runs) && (runs[end].right <= gutter || runs[end].left >= gutter); end++ {
			if runs[end].left >= gutter {
				right = append(right, runs[end])
			} else {
				left = append(left, runs[end])
			}
		}
		left, below := splitBelow(left, right)
		if len(left) > 1 && mostlyProse(left) && mostlyProse(right) && !areRows(left, right) {
			columns = append(columns, splitColumns(runs[done:start], splits-1)...)
			columns = append(append(columns, splitColumns(left, splits-1)...), splitColumns(right, splits-1)...)
			columns, done = append(columns, splitColumns(below, splits-1)...), end
		}
		start = end + 1
	}
	return append(columns, splitColumns(runs[done:], splits-1)...)
}

// splitBelow takes from a left column what stands apart beneath both, such as a narrow
// table or the page's number.
func splitBelow(left, right []run) (column, below []run) {
	for i := 1; i < len(left) && len(right) > 0; i++ {
		if left[i].top < right[len(right)-1].bottom && left[i-1].bottom-left[i].top > left[i].size() {
			if mostlyProse(left[i:]) {
				break
			}
			return left[:i], left[i:]
		}
	}
	return left, nil
}

// areRows reports whether two sides are a table's: their long lines are level with each
// other, end well short of the other side, and are too far apart to have wrapped.
func areRows(left, right []run) bool {
	isShort := func(r run) bool { return !r.isProse() }
	left, right = slices.DeleteFunc(slices.Clone(left), isShort), slices.DeleteFunc(slices.Clone(right), isShort)
	for i, r := range left {
		if i >= len(right) || !r.level(right[i].box) || r.gap(right[i].box) < 2*cellGap*r.size() ||
			i > 0 && left[i-1].bottom-r.top < wrapGap*r.size() {
			return false
		}
	}
	return true
}

func mostlyProse(runs []run) bool {
	balance := 0
	for _, r := range runs {
		if r.isProse() {
			balance += len(r.glyphs)
		} else {
			balance -= len(r.glyphs)
		}
	}
	return balance > 0
}

// findGutter returns the place with the most lines of prose wholly on each side.
func findGutter(runs []run) (gutter float32, ok bool) {
	var lefts, rights []float32
	for _, r := range runs {
		if r.isProse() {
			lefts, rights = append(lefts, r.left), append(rights, r.right)
		}
	}
	slices.Sort(lefts)
	slices.Sort(rights)
	best := 0
	for i, edge := range lefts {
		before, _ := slices.BinarySearch(rights, edge)
		if score := before * (len(lefts) - i); score > best {
			best, gutter = score, (edge+rights[before-1])/2
		}
	}
	return gutter, best > 1
}

func linesOf(runs []run) column {
	var lines column
	for len(runs) > 0 {
		count := 1
		for count < len(runs) && runs[count].level(runs[0].box) {
			count++
		}
		level := slices.SortedStableFunc(slices.Values(runs[:count]), func(a, b run) int { return cmp.Compare(a.left, b.left) })
		l := line{level[0].box, level[:1:1]}
		for _, r := range level[1:] {
			last := &l.cells[len(l.cells)-1]
			l.box = l.union(r.box)
			if gap := r.gap(last.box); gap > cellGap*r.size() && (len(l.cells) > 1 || !isMarker(last.glyphs)) {
				l.cells = append(l.cells, r)
			} else {
				r.glyphs[0].spaced = r.glyphs[0].spaced || gap > r.size()/8 || gap < -r.size()
				last.box, last.glyphs = last.union(r.box), append(last.glyphs, r.glyphs...)
			}
		}
		lines, runs = append(lines, l), runs[count:]
	}
	return lines
}
