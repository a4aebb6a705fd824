package layout

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"awr/internal/base/text"
)

// continuesListing reports whether a line is more code. One may have a comment in another font.
func continuesListing(b *block, l placed) bool {
	before := b.last()
	if l.isFirst {
		return l.isMono && abs(l.size-before.size) < 1
	}
	space := (l.Top - before.Bottom) / before.size
	if l.isMono {
		return space < 4 && abs(l.size-before.size) < 1
	}
	mono := 0
	for _, w := range l.words {
		if w.Font.IsMono {
			mono += 2 * len(w.Text)
		}
		mono -= len(w.Text)
	}
	isIndented := l.indent > b.lines[0].indent-l.size/2 && l.indent > l.size/2
	return space < 0.6 && isIndented && (mono > 0 || l.words[0].Font.IsMono && l.spare > 3*l.size && len(b.lines) > 1 || !text.HasWord(spell(l.words)))
}

// listingOf sets lines on the grid of their font, and returns the page of each.
func listingOf(lines []placed) (code []string, pages []int) {
	var widths, steps []float32
	for i, l := range lines {
		for _, w := range l.words {
			if count := utf8.RuneCountInString(w.Text); w.Font.IsMono && count == len(w.Text) && count > 1 {
				widths = append(widths, w.Width()/float32(count))
			}
		}
		if i > 0 && !l.isFirst {
			steps = append(steps, l.Bottom-lines[i-1].Bottom)
		}
	}
	width, step := max(quantile(widths, 0.5), lines[0].size*0.4), min(max(quantile(steps, 0.2), lines[0].size), 1.7*lines[0].size)
	if len(widths) == 0 {
		width = lines[0].size * 0.6
	}
	const mostSpaces = 200
	spaces := func(distance float32) string {
		return strings.Repeat(" ", min(max(int(math.Round(float64(distance/width))), 0), mostSpaces))
	}
	margin, isWrapped := slices.MinFunc(lines, func(a, b placed) int { return int(8 * (a.indent - b.indent)) }).indent, false
	for i, l := range lines {
		var out strings.Builder
		for k, w := range l.words {
			if gap := w.Left - l.words[max(k-1, 0)].Right; k > 0 && (w.IsSpaced && gap > width/3 || gap > width) {
				out.WriteString(" " + spaces(gap-width))
			}
			out.WriteString(w.Text)
		}
		// A line that was too long for the page ends in an arrow.
		written := strings.TrimRight(out.String(), "←↩↪⤶ -")
		wraps := strings.ContainsAny(out.String()[len(written):], "←↩⤶")
		if !wraps {
			written = out.String()
		}
		if isWrapped {
			code[len(code)-1] += " " + written
		} else {
			if i > 0 && !l.isFirst && l.Bottom-lines[i-1].Bottom > 1.6*step {
				code, pages = append(code, ""), append(pages, l.page)
			}
			code, pages = append(code, spaces(l.indent-margin)+written), append(pages, l.page)
		}
		isWrapped = wraps
	}
	return code, pages
}
