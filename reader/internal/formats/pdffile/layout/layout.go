// Package layout finds a document's headings, paragraphs, lists, listings and tables in what its
// pages draw. Unless a name says otherwise, a distance is in sizes of the text beside it.
package layout

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/reader/internal/budget"
	"awr/reader/internal/formats/pdffile/drawn"
	"awr/reader/internal/formats/unpack"
)

type (
	box  = drawn.Box
	word = drawn.Word
)

// Bookmark is an entry of a document's outline. Level and Page count from 1.
type Bookmark struct {
	Title       string
	Level, Page int
}

// document has what is known of all pages.
type document struct {
	budget *budget.Budget
	// bodySize is that of running text, and isBodyBold is set if that is bold too.
	bodySize   float32
	isBodyBold bool
	// spellings counts its words in small letters, to tell a compound from a broken word.
	spellings map[string]int
	// runs counts them, and spacedEnds those whose last space was drawn.
	runs, spacedEnds int
}

// Write writes pages as HTML. Each block names its page as its anchor.
func Write(b *budget.Budget, out *unpack.HTML, pages []*drawn.Page, bookmarks []Bookmark) {
	d := &document{budget: b, spellings: map[string]int{}}
	drawn.SettleFonts(pages)
	d.survey(pages)
	d.dropRunningText(pages)
	columns := make([][]column, len(pages))
	for i, page := range pages {
		columns[i] = d.readPage(page, i+1)
	}
	markBookmarks(columns, bookmarks)
	f := flow{document: d}
	for i, page := range pages {
		f.addPage(columns[i], page, i+1)
		columns[i], pages[i] = nil, nil
	}
	d.findHeadings(f.blocks)
	d.write(out, f.blocks)
}

// survey finds the body text. Where nearly all is in a font for code, none of it is code.
func (d *document) survey(pages []*drawn.Page) {
	sizes, monoSizes, all, mono, bold := map[float32]int{}, map[float32]int{}, 0, 0, 0
	for _, page := range pages {
		d.budget.Check()
		for _, run := range page.Runs {
			if d.runs++; run.Words[len(run.Words)-1].EndsSpaced {
				d.spacedEnds++
			}
			for _, w := range run.Words {
				if all += len(w.Text); w.Font.IsMono {
					mono, monoSizes[rounded(w.Size)] = mono+len(w.Text), monoSizes[rounded(w.Size)]+len(w.Text)
					continue
				}
				if sizes[rounded(w.Size)] += len(w.Text); w.Font.IsBold {
					bold += len(w.Text)
				}
				d.spellings[spellingOf(w.Text)]++
			}
		}
	}
	if d.isBodyBold = 2*bold > all-mono; 100*mono > 95*all {
		sizes, mono = monoSizes, 0
		for _, page := range pages {
			for _, font := range page.Fonts {
				font.IsMono = false
			}
		}
	}
	// Notes and tables in small print may outweigh it.
	for _, size := range slices.Sorted(maps.Keys(sizes)) {
		if sizes[size] > sizes[d.bodySize] || 5*sizes[size] > all-mono && sizes[size] > 60 {
			d.bodySize = size
		}
	}
}

func spellingOf(s string) string { return strings.ToLower(strings.Trim(s, `.,;:!?()[]"“”‘’'`)) }

func rounded(size float32) float32 { return float32(math.Round(float64(size)*4) / 4) }

func abs(x float32) float32 { return max(x, -x) }

// piece is a run of text, or a whole table.
type piece struct {
	drawn.Run
	table *table
}

func (p piece) size() float32 { return p.Words[len(p.Words)/2].Size }

// line is what stands level in a column, or a table.
type line struct {
	box
	runs  []drawn.Run
	words []word
	table *table
	// size is that of most of its text. isBold and isMono are set if all of it is.
	size           float32
	isBold, isMono bool
	// heading is set if a bookmark or a tag makes it one, or a part of one.
	heading *heading
}

type heading struct{ level int }

// linesOf takes pieces from the top.
func linesOf(pieces []piece) (lines []*line) {
	for len(pieces) > 0 {
		if pieces[0].table != nil {
			lines, pieces = append(lines, &line{box: pieces[0].Box, table: pieces[0].table, size: pieces[0].size()}), pieces[1:]
			continue
		}
		// The longest so far says where the line is, since a raised mark may come first.
		runs, widest := []drawn.Run{pieces[0].Run}, pieces[0].Box
		for _, p := range pieces[1:] {
			if p.table != nil || !p.IsLevel(widest) || p.Height() < widest.Height()/2.5 && p.Width() > widest.Width() || overlapsAny(p.Box, runs) {
				break
			}
			if runs = append(runs, p.Run); p.Width() > widest.Width() {
				widest = p.Box
			}
		}
		lines, pieces = append(lines, newLine(runs)), pieces[len(runs):]
	}
	return lines
}

// overlapsAny reports whether a run lies over one of the last few, as no neighbour on a line does.
func overlapsAny(b box, runs []drawn.Run) bool {
	return slices.ContainsFunc(runs[max(len(runs)-20, 0):], func(r drawn.Run) bool {
		return b.Gap(r.Box) < -3*b.Height() && abs(b.Bottom-r.Bottom) > b.Height()/4
	})
}

func newLine(runs []drawn.Run) *line {
	slices.SortStableFunc(runs, func(a, b drawn.Run) int { return cmp.Compare(a.Left, b.Left) })
	l := &line{box: runs[0].Box, runs: runs, words: runs[0].Words}
	for i, run := range runs[1:] {
		run.Words[0].IsSpaced = abs(run.Left-runs[i].Right) > run.Words[0].Size/8
		if l.box = l.Union(run.Box); i == 0 {
			l.words = slices.Clone(l.words)
		}
		l.words = append(l.words, run.Words...)
	}
	sizes, most := map[float32]int{}, 0
	l.isBold, l.isMono = true, true
	hasMono := false
	for _, w := range l.words {
		size := rounded(w.Size)
		if sizes[size] += len(w.Text) * map[bool]int{true: 1, false: 8}[w.Font.IsMono]; sizes[size] > most {
			l.size, most = max(size, 0.25), sizes[size]
		}
		// Signs and CJK characters come from other fonts.
		isNeutral := !strings.ContainsFunc(w.Text, text.JoinsWords)
		l.isBold = l.isBold && (w.Font.IsBold || w.Font.IsMono || !text.HasWord(w.Text) || w.Size < 0.8*l.size)
		l.isMono, hasMono = l.isMono && (w.Font.IsMono || isNeutral && (hasMono || !text.HasWord(w.Text))), hasMono || w.Font.IsMono
	}
	l.isMono = l.isMono && hasMono
	l.isBold = l.isBold && slices.ContainsFunc(l.words, func(w word) bool { return w.Font.IsBold })
	return l
}

func spell(words []word) string {
	var out strings.Builder
	for i, w := range words {
		if w.IsSpaced && i > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(w.Text)
	}
	return out.String()
}

func piecesOf(runs []drawn.Run) []piece {
	pieces := make([]piece, len(runs))
	for i, run := range runs {
		pieces[i].Run = run
	}
	return fromTop(pieces)
}

func fromTop(pieces []piece) []piece {
	height := func(p piece) float32 {
		if p.table != nil {
			return 2 * p.Top
		}
		return p.Top + p.Bottom
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(height(a), height(b)) })
	return pieces
}

// quantile returns the value that a share of them is below.
func quantile(values []float32, share float32) float32 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[int(float32(len(values)-1)*share)]
}
