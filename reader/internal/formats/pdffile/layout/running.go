package layout

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"awr/internal/base/text"
	"awr/reader/internal/formats/pdffile/drawn"
)

// marginLine is one of the first or the last lines of a page.
type marginLine struct {
	*line
	page int
	// band names its height on the page, and keys what it may share with others there.
	band int
	keys []string
}

var (
	pageNumber = text.Pattern(`(?i)^[\s|–—-]*(page\s+)?(\d{1,4}|[ivxl]{1,7})(\s*(/|of)\s*\d{1,4})?[\s|–—-]*$`)
	digits     = text.Pattern(`\d+(?:\.\d+)*\.?`)
)

// dropRunningText takes out headers, footers and page numbers. They stand apart at an edge, at a height
// where most pages repeat their words or count up.
func (d *document) dropRunningText(pages []*drawn.Page) {
	var candidates []marginLine
	counts := map[string]int{}
	for i, page := range pages {
		d.budget.Check()
		for _, m := range marginLines(page, i, d.bodySize) {
			for _, key := range m.keys {
				counts[fmt.Sprint(m.band, key)]++
			}
			candidates = append(candidates, m)
		}
	}
	// A band's edge may fall among lines of one height.
	near := func(count func(band int) int, band int) int { return count(band-1) + count(band) + count(band+1) }
	least := min(3, max(len(pages)-1, 2))
	all, repeated, sizes, repeats := map[int]int{}, map[int]int{}, map[int]float32{}, make([]bool, len(candidates))
	for i, m := range candidates {
		repeats[i] = slices.ContainsFunc(m.keys, func(key string) bool {
			return near(func(band int) int { return counts[fmt.Sprint(band, key)] }, m.band) >= least
		})
		if all[m.band]++; repeats[i] {
			repeated[m.band], sizes[m.band] = repeated[m.band]+1, max(sizes[m.band], m.size)
		}
	}
	for i, m := range candidates {
		others, alike := near(func(b int) int { return all[b] }, m.band), near(func(b int) int { return repeated[b] }, m.band)
		isRunning := 2*alike > others && (5*alike >= len(pages) || m.size < d.bodySize) &&
			(repeats[i] || alike >= 4 && m.size <= sizes[m.band]+0.5 && m.isOutermost(pages[m.page]))
		if isRunning || pageNumber().MatchString(spell(m.words)) && m.isOutermost(pages[m.page]) {
			pages[m.page].Runs = slices.DeleteFunc(pages[m.page].Runs, func(r drawn.Run) bool {
				return m.Holds(r.Box) && slices.ContainsFunc(m.runs, func(own drawn.Run) bool { return own.Box == r.Box })
			})
		}
	}
}

func (m marginLine) isOutermost(page *drawn.Page) bool {
	return !slices.ContainsFunc(page.Runs, func(r drawn.Run) bool {
		return m.band >= 0 && r.Bottom < m.Top || m.band < 0 && r.Top > m.Bottom
	})
}

// marginLines returns up to three lines at each edge that a gap parts from the rest.
func marginLines(page *drawn.Page, index int, bodySize float32) (found []marginLine) {
	const most, share, bandHeight = 3, 0.19, 2
	lines := linesOf(piecesOf(page.Runs))
	for _, isTop := range []bool{true, false} {
		count := 0
		for i, l := range lines[:min(len(lines), most)] {
			depth := map[bool]float32{true: l.Bottom - page.Top, false: page.Bottom - l.Top}[isTop]
			if depth > share*page.Height() || l.size > 1.3*bodySize {
				break
			}
			if i+1 == len(lines) || max(lines[i+1].Top-l.Bottom, l.Top-lines[i+1].Bottom) > 0.9*l.size && !isRowAbove(l, lines[i+1]) {
				count = i + 1
			}
		}
		for _, l := range lines[:count] {
			m := marginLine{line: l, page: index, band: int(math.Round(float64(l.Bottom-page.Top) / bandHeight)), keys: keysOf(l, index)}
			if !isTop {
				m.band = -2 - int(math.Round(float64(page.Bottom-l.Bottom)/bandHeight))
			}
			found = append(found, m)
		}
		lines = lines[count:]
		slices.Reverse(lines)
	}
	return found
}

// isRowAbove recognises the header that a long table repeats, by the row beside it.
func isRowAbove(l, next *line) bool {
	return len(l.runs) > 1 && max(next.Top-l.Bottom, l.Top-next.Bottom) < 2*l.size &&
		slices.EqualFunc(l.runs, next.runs, func(a, b drawn.Run) bool { return a.Gap(b.Box) < 2*l.size })
}

// keysOf returns a line's words, and how far each of its outer numbers is from the page's own.
func keysOf(l *line, page int) []string {
	written := text.Clip(spell(l.words), 300)
	keys, numbers := []string{" " + written}, digits().FindAllString(written, -1)
	for i, number := range numbers {
		if value, err := strconv.Atoi(number); err == nil && (i < 1 || i >= len(numbers)-2) {
			keys = append(keys, fmt.Sprint("+", value-page))
		}
	}
	if last := l.words[len(l.words)-1].Text; strings.Trim(last, "ivxl") == "" || strings.Trim(l.words[0].Text, "ivxl") == "" {
		keys = append(keys, "roman")
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
