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
	// depth counts the lines between it and its edge. isApart is set if a gap parts it from the next.
	depth   int
	isApart bool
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
	running := 0 // How many lines from the edge are so.
	for i, m := range candidates {
		others, alike := near(func(b int) int { return all[b] }, m.band), near(func(b int) int { return repeated[b] }, m.band)
		isRunning := 2*alike > others && (5*alike >= len(pages) || m.size < d.bodySize) &&
			(repeats[i] || alike >= 4 && m.size <= sizes[m.band]+0.5 && m.depth == 0)
		if running = min(running, m.depth); running == m.depth && (isRunning || m.depth == 0 && m.isOwnNumber(repeats[i])) {
			running++
		}
		if running > m.depth && m.isApart {
			for _, outer := range candidates[i-m.depth : i+1] {
				pages[m.page].Runs = slices.DeleteFunc(pages[m.page].Runs, func(r drawn.Run) bool {
					return slices.ContainsFunc(outer.runs, func(own drawn.Run) bool { return own.Box == r.Box })
				})
			}
		}
	}
}

// isOwnNumber recognises a line that only numbers its page.
func (m marginLine) isOwnNumber(repeats bool) bool {
	written := spell(m.words)
	value, err := strconv.Atoi(written)
	return pageNumber().MatchString(written) && (repeats || err != nil || value == m.page+1)
}

// marginLines returns up to three lines at each edge that a gap parts from the rest.
func marginLines(page *drawn.Page, index int, bodySize float32) (found []marginLine) {
	const most, share, bandHeight = 3, 0.19, 2
	lines := linesOf(piecesOf(page.Runs))
	_, walls := rulesOf(page.Rules)
	isInGrid := func(l *line) bool {
		_, y := l.Middle()
		return len(slices.DeleteFunc(slices.Clone(walls), func(r rule) bool { return y < r.from || y > r.to })) > 2
	}
	for _, isTop := range []bool{true, false} {
		count, isApart := 0, [most]bool{}
		for i, l := range lines[:min(len(lines), most)] {
			depth := map[bool]float32{true: l.Bottom - page.Top, false: page.Bottom - l.Top}[isTop]
			if depth > share*page.Height() || l.size > 1.3*bodySize || isInGrid(l) {
				break
			}
			if i+1 == len(lines) || standsApart(l, lines[i+1]) {
				count, isApart[i] = i+1, true
			}
		}
		for i, l := range lines[:count] {
			m := marginLine{line: l, depth: i, isApart: isApart[i], page: index, band: int(math.Round(float64(l.Bottom-page.Top) / bandHeight)), keys: keysOf(l, index)}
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

// standsApart is false for the header that a long table repeats, which the row beside it shows.
func standsApart(l, next *line) bool {
	gap := max(next.Top-l.Bottom, l.Top-next.Bottom) / l.size
	isRow := len(l.runs) > 1 && gap < 2 && slices.EqualFunc(l.runs, next.runs, func(a, b drawn.Run) bool { return a.Gap(b.Box) < 2*l.size })
	return !isRow && (gap > 0.9 || gap > 0 && l.size < 0.9*next.size)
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
