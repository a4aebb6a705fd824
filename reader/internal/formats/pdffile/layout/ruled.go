package layout

import (
	"cmp"
	"slices"

	"awr/reader/internal/formats/pdffile/drawn"
)

const (
	// touch is how near, in points, lines must be to meet or to count as one.
	touch = 3.5
	// With more lines in either direction, a page holds a drawing.
	maxRules = 1500
)

// rule is a straight line: where it is on one axis, and its ends on the other.
type rule struct{ at, from, to float32 }

func (r rule) covers(place float32) bool { return place >= r.from-touch && place <= r.to+touch }

// rulesOf returns a page's lines across and down, each joined from its pieces.
func rulesOf(boxes []box) (across, down []rule) {
	for _, b := range boxes {
		if x, y := b.Middle(); b.Width() >= b.Height() {
			across = append(across, rule{y, b.Left, b.Right})
		} else {
			down = append(down, rule{x, b.Top, b.Bottom})
		}
	}
	return joinRules(across), joinRules(down)
}

func joinRules(rules []rule) (joined []rule) {
	slices.SortFunc(rules, func(a, b rule) int { return cmp.Compare(a.at, b.at) })
	for i := 1; i < len(rules); i++ {
		if rules[i].at-rules[i-1].at < touch {
			rules[i].at = rules[i-1].at
		}
	}
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.from, b.from)) })
	for _, r := range rules {
		if last := len(joined) - 1; last >= 0 && joined[last].at == r.at && joined[last].covers(r.from) {
			joined[last].to = max(joined[last].to, r.to)
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

// grid is lines that meet, with the places of all those across and down.
type grid struct {
	box
	across, down []rule
	xs, ys       []float32
	// unruled has the xs that only the text shows.
	unruled map[float32]bool
}

// gridsOf returns the smaller first, as one may stand in another's frame.
func gridsOf(across, down []rule) (grids []*grid) {
	if max(len(across), len(down)) > maxRules {
		return nil
	}
	for across, down = slices.Clone(across), slices.Clone(down); len(down) > 0; {
		g := &grid{down: []rule{down[0]}, box: box{Left: down[0].at, Top: down[0].from, Right: down[0].at, Bottom: down[0].to}, unruled: map[float32]bool{}}
		down = down[1:]
		for a, d := 0, 0; a < len(g.across) || d < len(g.down); {
			if d < len(g.down) {
				g.box = g.Union(box{Left: g.down[d].at, Top: g.down[d].from, Right: g.down[d].at, Bottom: g.down[d].to})
				across, d = takeCrossing(g.down[d], across, &g.across), d+1
			} else {
				g.box = g.Union(box{Left: g.across[a].from, Top: g.across[a].at, Right: g.across[a].to, Bottom: g.across[a].at})
				down, a = takeCrossing(g.across[a], down, &g.down), a+1
			}
		}
		if g.xs, g.ys = placesOf(g.down, g.Left, g.Right), placesOf(g.across, g.Top, g.Bottom); len(g.xs) > 2 && len(g.across) > 0 && len(g.xs)*len(g.ys) < 20_000 {
			grids = append(grids, g)
		}
	}
	slices.SortStableFunc(grids, func(a, b *grid) int { return cmp.Compare(a.Width()*a.Height(), b.Width()*b.Height()) })
	return grids
}

func takeCrossing(r rule, from []rule, into *[]rule) []rule {
	return slices.DeleteFunc(from, func(o rule) bool {
		crosses := r.covers(o.at) && o.covers(r.at)
		if crosses {
			*into = append(*into, o)
		}
		return crosses
	})
}

func placesOf(rules []rule, first, last float32) []float32 {
	places := []float32{first, last}
	for _, r := range rules {
		places = append(places, r.at)
	}
	slices.Sort(places)
	return slices.CompactFunc(places, func(a, b float32) bool { return abs(a-b) < touch+1 })
}

func isDrawn(rules []rule, at, place float32) bool {
	return slices.ContainsFunc(rules, func(r rule) bool { return abs(r.at-at) <= 2*touch && place >= r.from && place <= r.to })
}

// takeRuledTables takes the text that stands in grids out of a page.
func (d *document) takeRuledTables(page *drawn.Page, number int) (tables []piece) {
	for _, g := range gridsOf(rulesOf(page.Rules)) {
		d.budget.Check()
		isInside := func(r drawn.Run) bool { return g.Holds(r.Box) }
		var inside []drawn.Run
		for _, run := range page.Runs {
			if isInside(run) {
				inside = append(inside, g.cut(run)...)
			}
		}
		if len(inside) < 2 || slices.ContainsFunc(tables, func(p piece) bool { return g.Holds(p.Box) }) {
			continue
		}
		g.addUnruledColumns(inside)
		g.addUnruledRows(inside)
		turned := slices.DeleteFunc(slices.Clone(page.Aslant), func(r drawn.Run) bool { return !isInside(r) })
		if t := g.table(d, append(inside, turned...)); t != nil {
			t.pages = slices.Repeat([]int{number}, len(t.rows))
			tables = append(tables, piece{drawn.Run{Box: g.box, Words: inside[0].Words}, t})
			page.Runs, page.Aslant = slices.DeleteFunc(page.Runs, isInside), slices.DeleteFunc(page.Aslant, isInside)
		}
	}
	return tables
}

// cut parts a run where a line passes between its words.
func (g *grid) cut(run drawn.Run) (parts []drawn.Run) {
	_, y := run.Middle()
	for i, w := range run.Words {
		x, _ := w.Middle()
		if last := len(parts) - 1; i > 0 {
			before, _ := run.Words[i-1].Middle()
			if at := columnAt(g.xs, min(x, before)); at == columnAt(g.xs, max(x, before)) || !isDrawn(g.down, g.xs[at], y) || !w.IsSpaced && w.Gap(run.Words[i-1].Box) < 1 {
				parts[last] = drawn.Run{Box: parts[last].Union(w.Box), Words: append(parts[last].Words, w)}
				continue
			}
		}
		parts = append(parts, drawn.Run{Box: w.Box, Words: []word{w}})
	}
	return parts
}

// addUnruledColumns divides the columns in which most lines have a gap at one place.
func (g *grid) addUnruledColumns(runs []drawn.Run) {
	byColumn := make([][]drawn.Run, len(g.xs)+1)
	for _, run := range runs {
		if at := columnAt(g.xs, run.Left+1); at == columnAt(g.xs, run.Right-1) {
			byColumn[at] = append(byColumn[at], run)
		}
	}
	for _, own := range byColumn {
		lines := linesOf(piecesOf(own))
		split := slices.DeleteFunc(slices.Clone(lines), func(l *line) bool {
			return len(l.runs) < 2 || isMarker(l.runs[0].Words) || len(spell(l.runs[0].Words)) == 1 && !isNumeric(l.runs[0].Words)
		})
		if edges, _ := columnsOf(split); len(split) > 1 && 3*len(split) >= 2*len(lines) {
			for _, x := range edges {
				g.xs, g.unruled[x] = append(g.xs, x), true
			}
		}
	}
	slices.Sort(g.xs)
}

// addUnruledRows divides the bands between two lines that hold several rows.
func (g *grid) addUnruledRows(runs []drawn.Run) {
	bands, edges := make([][]drawn.Run, len(g.ys)+1), g.xs[1:len(g.xs)-1]
	for _, run := range runs {
		_, y := run.Middle()
		bands[columnAt(g.ys, y)] = append(bands[columnAt(g.ys, y)], run)
	}
	for i, band := range bands {
		rows, full, numeric := splitRows(linesOf(piecesOf(band)), edges), 0, 0
		for _, row := range rows {
			if slices.ContainsFunc(row, func(l *line) bool { return columnAt(edges, l.Left) < columnAt(edges, l.runs[len(l.runs)-1].Left) }) {
				full++
			}
			if slices.ContainsFunc(row[0].runs[1:], func(r drawn.Run) bool { return isNumeric(r.Words) }) {
				numeric++
			}
		}
		isBody := 2*len(band) > len(runs) && full > 2 || i > 1 && numeric > 1
		for y := 1; y < len(rows) && isBody && 3*full >= 2*len(rows); y++ {
			above := rows[y-1][len(rows[y-1])-1]
			g.across = append(g.across, rule{(above.Bottom + rows[y][0].Top) / 2, g.Left, g.Right})
			g.ys = append(g.ys, g.across[len(g.across)-1].at)
		}
	}
	slices.Sort(g.ys)
}

// table puts runs in the grid's cells. It returns nil for what is more like a figure or a frame.
func (g *grid) table(d *document, runs []drawn.Run) *table {
	width, height := len(g.xs)-1, len(g.ys)-1
	if height < 1 {
		return nil
	}
	t := &table{rows: make([][]cell, height), edges: g.xs[1:width], isRuled: true}
	for y := range t.rows {
		t.rows[y] = make([]cell, width)
	}
	struck, crossed := 0, map[[2]int]bool{}
	for _, run := range runs {
		x, y := run.Middle()
		row := columnAt(g.ys[1:height], y)
		c := &t.rows[row][columnAt(t.edges, x)]
		c.runs = append(c.runs, run)
		for at := columnAt(t.edges, run.Left+touch); at < columnAt(t.edges, run.Right-touch); at++ {
			if crossed[[2]int{row, at}] = true; isDrawn(g.down, t.edges[at], y) {
				struck++
			}
		}
	}
	cells, filled, mostRuns := 0, 0, 0
	for y := range t.rows {
		d.budget.Check()
		for x := range t.rows[y] {
			if c := &t.rows[y][x]; !c.isCovered {
				g.merge(t, x, y, crossed)
				cells, filled, mostRuns = cells+1, filled+min(len(c.runs), 1), max(mostRuns, len(c.runs))
			}
		}
	}
	hasPair := slices.ContainsFunc(t.rows, func(row []cell) bool { return countFilled(row) > 1 })
	if !hasPair || 6*filled < cells || 5*struck > len(runs) || filled <= 6 && mostRuns > 25 {
		return nil
	}
	return t
}

// merge lets a cell take in its neighbours as far as no line parts them.
func (g *grid) merge(t *table, x, y int, crossed map[[2]int]bool) {
	c, middle := &t.rows[y][x], func(places []float32, at int) float32 { return (places[at] + places[at+1]) / 2 }
	for right := x + 1; right < len(t.rows[y]) && !t.rows[y][right].isCovered; right++ {
		standApart := c.isFilled() && t.rows[y][right].isFilled() || g.unruled[g.xs[right]]
		if isDrawn(g.down, g.xs[right], middle(g.ys, y)) || standApart && !crossed[[2]int{y, right - 1}] {
			break
		}
		c.moreColumns, c.runs = c.moreColumns+1, append(c.runs, t.rows[y][right].runs...)
		t.rows[y][right] = cell{isCovered: true}
	}
	for below := y + 1; below < len(t.rows); below++ {
		under := t.rows[below][x : x+c.moreColumns+1]
		// Where only some columns are ruled, each row of the others has its own text.
		startsAnew := c.isFilled() && under[0].isFilled() && (len(c.runs) < 3 && len(c.runs[0].Words) < 4 && isNumeric(under[0].runs[0].Words) ||
			under[0].runs[0].Top-c.runs[len(c.runs)-1].Bottom > 0.7*under[0].runs[0].Height())
		if isDrawn(g.across, g.ys[below], middle(g.xs, x)) || startsAnew || slices.ContainsFunc(under, func(c cell) bool { return c.isCovered }) {
			break
		}
		for i := range under {
			c.runs, under[i] = append(c.runs, under[i].runs...), cell{isCovered: true}
		}
		c.moreRows++
	}
}
