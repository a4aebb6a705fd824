package pdffile

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"awr/internal/base/text"
)

const (
	// headingSize is how much larger than the page's body a heading is.
	headingSize = 1.15
	// maxHeading is the most characters in a heading.
	maxHeading = 150
	bullets    = "•◦▪■●‣"
)

var (
	marker   = regexp.MustCompile(`^(?:[` + bullets + `–*-]|\(?(?:\d{1,2}|[a-z])[.)]|\[\d+\])$`)
	compound = regexp.MustCompile(`\pL+(?:-\pL+)+`)
)

// isMarker reports whether a word is a list's bullet or number.
func isMarker(word []glyph) bool { return len(word) < 6 && marker.MatchString(spell(word)) }

func spell(glyphs []glyph) string {
	var out strings.Builder
	for i, g := range glyphs {
		if g.spaced && i > 0 {
			out.WriteByte(' ')
		}
		out.WriteRune(g.char)
	}
	return out.String()
}

func firstWord(glyphs []glyph) []glyph {
	end := 1
	for end < len(glyphs) && !glyphs[end].spaced && !text.IsUnspaced(glyphs[end].char) {
		end++
	}
	return glyphs[:end]
}

// pageWriter joins lines into paragraphs, headings and tables.
type pageWriter struct {
	out      *bytes.Buffer
	bodySize float32
	// compounds has the words that the page spells with a hyphen within a line.
	compounds map[string]bool
	paragraph []glyph
	// last is the paragraph's last line, and spare the room that was left at its end.
	last  line
	spare float32
}

func writePage(out *bytes.Buffer, glyphs []glyph) {
	for i, group := range byTurn(glyphs) {
		if isSlanted := group[0].turn%2 == 1; isSlanted && i > 0 {
			(&pageWriter{out: out}).element("p", group)
		} else {
			writeColumns(out, readingOrder(group))
		}
	}
}

func writeColumns(out *bytes.Buffer, columns []column) {
	w := pageWriter{out: out, compounds: map[string]bool{}}
	var sizes []float32
	for _, l := range slices.Concat(columns...) {
		for _, cell := range l.cells {
			sizes = append(sizes, slices.Repeat([]float32{cell.size()}, len(cell.glyphs))...)
			for _, word := range compound.FindAllString(spell(cell.glyphs), -1) {
				w.compounds[strings.ToLower(word)] = true
			}
		}
	}
	w.bodySize = quantile(sizes, 2)
	for _, c := range columns {
		w.column(c)
	}
	w.endParagraph()
}

// quantile returns the value that one part in so many is below.
func quantile(values []float32, parts int) float32 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[(len(values)-1)/parts]
}

func (w *pageWriter) column(lines column) {
	var gaps []float32
	edge := lines[0].right
	for i := 1; i < len(lines); i++ {
		gaps, edge = append(gaps, lines[i-1].bottom-lines[i].top), max(edge, lines[i].right)
	}
	leading := min(max(quantile(gaps, 4), 0), w.bodySize)
	for i := 0; i < len(lines); i++ {
		if rows := tableRows(lines[i:]); len(rows) > 1 {
			w.table(rows)
			i += len(rows) - 1
			continue
		}
		if len(w.paragraph) > 0 && !w.continues(lines[i], i == 0, leading) {
			w.endParagraph()
		}
		for _, cell := range lines[i].cells {
			w.join(cell.glyphs)
		}
		w.last, w.spare = lines[i], edge-lines[i].right
	}
}

// continues reports whether a line belongs to the open paragraph.
func (w *pageWriter) continues(l line, startsColumn bool, leading float32) bool {
	size, lastSize := l.cells[0].size(), w.last.cells[0].size()
	word := firstWord(l.cells[0].glyphs)
	end := w.paragraph[len(w.paragraph)-1].char
	endsSentence := strings.ContainsRune(".!?:。！？", end)
	// A line that had room for the next word was ended on purpose.
	hadRoom := w.spare > word[len(word)-1].right-word[0].left+size
	switch {
	case max(size, lastSize) > headingSize*min(size, lastSize) && max(size, lastSize) > headingSize*w.bodySize,
		strings.ContainsRune(bullets, word[0].char), isMarker(word) && (endsSentence || isMarker(firstWord(w.paragraph))):
		return false
	case startsColumn:
		return !endsSentence && (!hadRoom || unicode.IsLower(word[0].char))
	case w.last.bottom-l.top > leading+size/3:
		return false
	case endsSentence && unicode.IsDigit(word[0].char) && l.left < w.last.left-size/2:
		return false // A bare number hangs before a list's next item.
	case endsSentence:
		return !hadRoom && (l.left < w.last.left+size/2 || isMarker(firstWord(w.paragraph)))
	}
	return !hadRoom || unicode.IsLower(word[0].char) && w.last.cells[0].isProse() && w.spare < 2*(w.last.right-w.last.left) || size > headingSize*w.bodySize
}

// join adds a line to the paragraph, mending a word that was broken over the two.
func (w *pageWriter) join(next []glyph) {
	if last := len(w.paragraph) - 1; last >= 0 {
		end := w.paragraph[last]
		isBroken := (end.char == '-' || end.char == '‐') && !end.spaced && last > 0
		next[0].spaced = !isBroken && (!text.IsUnspaced(end.char) || !text.IsUnspaced(next[0].char))
		if isBroken && unicode.IsLower(next[0].char) && unicode.IsLetter(w.paragraph[last-1].char) && !w.isCompound(next) {
			w.paragraph = w.paragraph[:last]
		}
	}
	w.paragraph = append(w.paragraph, next...)
}

// isCompound reports whether the hyphen that ends the paragraph is a part of its word.
func (w *pageWriter) isCompound(next []glyph) bool {
	const maxWord = 80
	start := len(w.paragraph) - 1
	for start > max(0, len(w.paragraph)-maxWord) && !w.paragraph[start].spaced {
		start--
	}
	word := spell(w.paragraph[start:]) + spell(firstWord(next))
	return strings.Count(word, "-") > 1 || strings.Contains(word, "/") || w.compounds[strings.ToLower(compound.FindString(word))]
}

func (w *pageWriter) endParagraph() {
	glyphs := w.paragraph
	switch w.paragraph = nil; {
	case len(glyphs) == 0:
	case len(glyphs) <= maxHeading && glyphs[len(glyphs)/2].height() > headingSize*w.bodySize && len(glyphs) > 1:
		w.element("h3", glyphs)
	case strings.ContainsRune(bullets, glyphs[0].char):
		if bytes.HasSuffix(w.out.Bytes(), []byte("</ul>")) {
			w.out.Truncate(w.out.Len() - len("</ul>"))
		} else {
			w.out.WriteString("<ul>")
		}
		w.element("li", glyphs[1:])
		w.out.WriteString("</ul>")
	default:
		w.element("p", glyphs)
	}
}

// tableRows returns the cells of the first lines, as far as they stand under each other.
func tableRows(lines []line) [][]run {
	rows := [][]run{lines[0].cells}
	for full := rows[0]; len(rows) < len(lines) && len(full) > 1; {
		cells := lines[len(rows)].cells
		if slices.EqualFunc(cells, full, func(a, b run) bool { return a.gap(b.box) < 2*a.size() }) {
			full = cells
		} else if cells = withEmptyCells(cells, full); cells == nil {
			break
		}
		rows = append(rows, cells)
	}
	return rows
}

// withEmptyCells puts each cell in the one column of a full row that it stands under, or returns nil.
func withEmptyCells(cells, full []run) []run {
	if len(cells) < 2 {
		return nil
	}
	row, placed := make([]run, len(full)), 0
	for i, above := range full {
		if placed < len(cells) && cells[placed].gap(above.box) < 0 && (i+1 == len(full) || cells[placed].right < full[i+1].left) {
			row[i] = cells[placed]
			placed++
		}
	}
	if placed < len(cells) {
		return nil
	}
	return row
}

func (w *pageWriter) table(rows [][]run) {
	w.endParagraph()
	w.out.WriteString("<table>")
	tag := "th"
	for _, row := range rows {
		w.out.WriteString("<tr>")
		for _, cell := range row {
			w.element(tag, cell.glyphs)
		}
		tag = "td"
	}
	w.out.WriteString("</table>")
}

func (w *pageWriter) element(tag string, glyphs []glyph) {
	w.out.WriteString("<" + tag + ">")
	for len(glyphs) > 0 {
		first, count := glyphs[0], 1
		for count < len(glyphs) && glyphs[count].link == first.link {
			count++
		}
		words := html.EscapeString(plainLetters(spell(glyphs[:count])))
		if first.link != "" {
			words = `<a href="` + html.EscapeString(first.link) + `">` + words + "</a>"
		}
		if first.spaced {
			w.out.WriteByte(' ')
		}
		w.out.WriteString(words)
		glyphs = glyphs[count:]
	}
	w.out.WriteString("</" + tag + ">")
}

// plainLetters spells out the ligatures, shaped forms and radicals that fonts put for letters.
func plainLetters(s string) string {
	var out strings.Builder
	for _, r := range s {
		if r >= 0xfb00 && r <= 0xfeff || r >= 0x2f00 && r <= 0x2fdf {
			out.WriteString(norm.NFKC.String(string(r)))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
