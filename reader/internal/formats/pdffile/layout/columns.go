package layout

import (
	"cmp"
	"slices"

	"awr/reader/internal/formats/pdffile/drawn"
)

const (
	// proseWidth is the least width of a line in a column, as against a table's cell.
	proseWidth = 8
	// maxSplits is how many times a page is halved into columns.
	maxSplits = 4
)

// column is lines from top to bottom.
type column []*line

// readPage arranges what a page draws, in whatever order, as a person reads it.
func (d *document) readPage(page *drawn.Page, number int) (columns []column) {
	d.budget.Check()
	addBullets(page)
	tables := d.takeRuledTables(page, number)
	for _, pieces := range splitColumns(fromTop(append(piecesOf(page.Runs), tables...)), maxSplits) {
		columns = append(columns, linesOf(pieces))
	}
	return columns
}

// addBullets makes text of the dots that are drawn before lines.
func addBullets(page *drawn.Page) {
	const mostDots = 200
	for _, dot := range page.Dots[:min(len(page.Dots), mostDots)] {
		at := slices.IndexFunc(page.Runs, func(r drawn.Run) bool { return r.IsLevel(dot) && r.Gap(dot) < 1.5*r.Words[0].Size })
		if at < 0 || page.Runs[at].Left < dot.Right || dot.Height() > 0.55*page.Runs[at].Words[0].Size {
			continue
		}
		run, bullet := &page.Runs[at], page.Runs[at].Words[0]
		bullet.Text, bullet.Link, bullet.Left, bullet.Right, run.Left = "•", "", dot.Left, dot.Right, dot.Left
		bullet.Pen = &drawn.Pen{Font: &drawn.Font{}, Size: bullet.Size, Y: bullet.Y}
		run.Words = append([]word{bullet}, run.Words...)
	}
}

func (p piece) isProse() bool {
	return p.table != nil || p.Width() >= proseWidth*p.size()
}

// splitColumns reads pieces, sorted from the top, on each side of a gutter in turn. One that
// crosses the gutter, as a title does, ends the columns above it.
func splitColumns(pieces []piece, splits int) (columns [][]piece) {
	if len(pieces) == 0 {
		return nil
	}
	for _, find := range []func([]piece) (float32, bool){findGutter, findJump} {
		if gutter, ok := find(pieces); ok && splits > 0 {
			if columns := splitAt(gutter, pieces, splits); columns != nil {
				return columns
			}
		}
	}
	return [][]piece{pieces}
}

// findJump returns the place where drawing goes on far up and to the right, as with an index's next column.
func findJump(pieces []piece) (gutter float32, ok bool) {
	const leastLines = 8
	inOrder := slices.SortedFunc(slices.Values(pieces), func(a, b piece) int { return cmp.Compare(a.Words[0].Order, b.Words[0].Order) })
	for i, p := range inOrder[1:] {
		if before := inOrder[i]; p.Left > before.Right && before.Top-p.Top > leastLines*p.size() {
			gutter = p.Left
			for _, after := range inOrder[i+1:] {
				if after.Left > p.Left-3*p.size() {
					gutter = min(gutter, after.Left)
				}
			}
			return gutter, true
		}
	}
	return 0, false
}

// splitAt returns nil if a gutter parts no columns.
func splitAt(gutter float32, pieces []piece, splits int) (columns [][]piece) {
	done := 0
	for start := 0; start < len(pieces); {
		var left, right []piece
		end := start
		for ; end < len(pieces) && (pieces[end].Right <= gutter || pieces[end].Left >= gutter); end++ {
			if pieces[end].Left >= gutter {
				right = append(right, pieces[end])
			} else {
				left = append(left, pieces[end])
			}
		}
		above, left := splitAbove(left, right)
		left, below := splitBelow(left, right)
		if areColumns(left, right) {
			for _, part := range [][]piece{slices.Concat(pieces[done:start], above), left, right, below} {
				columns = append(columns, splitColumns(part, splits-1)...)
			}
			done = end
		}
		start = end + 1
	}
	if done == 0 {
		return nil
	}
	return append(columns, splitColumns(pieces[done:], splits-1)...)
}

// splitAbove takes from a left column the line that ends a wide paragraph over both.
func splitAbove(left, right []piece) (above, column []piece) {
	if len(left) > 1 && len(right) > 0 && left[0].Bottom < right[0].Top && left[1].Top-left[0].Bottom > left[0].size() && left[1].Bottom > right[0].Top {
		return left[:1], left[1:]
	}
	return nil, left
}

// splitBelow takes from a left column what stands apart beneath both, such as a narrow table.
func splitBelow(left, right []piece) (column, below []piece) {
	for i := 1; i < len(left) && len(right) > 0; i++ {
		if left[i].Top > right[len(right)-1].Bottom && left[i].Top-left[i-1].Bottom > left[i].size() {
			if isMostlyProse(left[i:]) {
				break
			}
			return left[:i], left[i:]
		}
	}
	return left, nil
}

// areColumns tells two columns of text from two of a table or of a listing. The order of drawing
// helps: columns are drawn one after the other, and a table row by row.
func areColumns(left, right []piece) bool {
	if len(left) < 2 || len(right) == 0 {
		return false
	}
	type drawing struct{ order, side int }
	var all []drawing
	for side, pieces := range [][]piece{left, right} {
		for _, p := range pieces {
			all = append(all, drawing{p.Words[0].Order, side})
		}
	}
	slices.SortFunc(all, func(a, b drawing) int { return cmp.Compare(a.order, b.order) })
	returns := 0
	for i := 1; i < len(all); i++ {
		returns += max(all[i-1].side-all[i].side, 0)
	}
	switch isProse := isMostlyProse(left) && isMostlyProse(right); {
	case returns == 0 && min(len(left), len(right)) >= 8:
		return isProse || !areLevel(left, right) || isWide(left) && isWide(right)
	case returns == 0 || 10*returns < min(len(left), len(right)):
		return isProse
	default:
		return isProse && returns >= min(len(left), len(right))-1 && isTight(left) && isTight(right) && !left[0].Words[0].Font.IsMono
	}
}

// isTight reports whether most lines follow each other as those of a paragraph do, and are full.
func isTight(pieces []piece) bool {
	const wrapGap = 0.45
	around, tight := pieces[0].Box, 0
	for _, p := range pieces {
		around = around.Union(p.Box)
	}
	for i, p := range pieces[1:] {
		if p.Top-pieces[i].Bottom < wrapGap*p.size() && pieces[i].Width() > 0.8*around.Width() {
			tight++
		}
	}
	return 3*tight >= 2*(len(pieces)-1)
}

// areLevel reports whether each line on the right has one beside it, as in a table that was drawn by columns.
func areLevel(left, right []piece) bool {
	for _, p := range right {
		for len(left) > 0 && left[0].Bottom < p.Bottom-1 {
			left = left[1:]
		}
		if len(left) == 0 || left[0].Bottom > p.Bottom+1 {
			return false
		}
	}
	return true
}

func isWide(pieces []piece) bool {
	count := 0
	for _, p := range pieces {
		if p.isProse() {
			count++
		}
	}
	return count >= 5
}

func isMostlyProse(pieces []piece) bool {
	var balance float32
	for _, p := range pieces {
		if p.isProse() {
			balance += p.Width()
		} else {
			balance -= p.Width()
		}
	}
	return balance > 0
}

// findGutter returns the place with the most lines of prose wholly on each side.
func findGutter(pieces []piece) (gutter float32, ok bool) {
	var lefts, rights []float32
	for _, p := range pieces {
		if p.isProse() {
			lefts, rights = append(lefts, p.Left), append(rights, p.Right)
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
