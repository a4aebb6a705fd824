package layout

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"awr/internal/base/text"
)

const (
	// headingSize is how much larger than the body text a heading is, unless it is bold.
	headingSize = 1.12
	// maxHeading is the most characters in a heading, and maxHeadingLines the most lines.
	maxHeading, maxHeadingLines = 200, 3
)

var (
	numbering    = text.Pattern(`^(?:(?i:chapter|appendix|part|section|kapitel|anhang|chapitre|capítulo) (?:\d+|[A-Z]|[IVX]+|(?i:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen))\b[.:]?|第 ?\d+ ?[章部節]|제? ?\d+ ?장|(?:\d+|[A-Z])(?:\.\d+)+\.?|\d+\.?(?: |$)|[A-Z]\. |[IVX]+\. ) ?`)
	numberedPage = text.Pattern(`(?i)^(page|slide|seite)? ?\d+$`)
)

// keyOf is what a title and its bookmark have in common.
func keyOf(title string) string {
	return strings.ToLower(text.Letters(numbering().ReplaceAllString(text.Line(title), "")))
}

// markBookmarks makes headings of the lines that tags call so, and of those that bookmarks lead to.
func markBookmarks(pages [][]column, bookmarks []Bookmark) {
	const mostOnPage = 200
	counts := map[int]int{}
	for _, bookmark := range bookmarks {
		key := keyOf(bookmark.Title)
		if counts[bookmark.Page]++; key == "" || numberedPage().MatchString(bookmark.Title) || counts[bookmark.Page] > mostOnPage {
			continue
		}
		// A bookmark may lead to the end of the page before.
		for _, columns := range pages[min(bookmark.Page-1, len(pages)):min(bookmark.Page+1, len(pages))] {
			if lines := findTitle(columns, key); lines != nil {
				own := &heading{bookmark.Level}
				for _, l := range lines {
					l.heading = own
				}
				break
			}
		}
	}
	for _, columns := range pages {
		for _, lines := range columns {
			for i, l := range lines {
				if l.table != nil || l.heading != nil || l.words[0].Heading == 0 || l.words[len(l.words)-1].Heading == 0 {
					continue
				}
				if l.heading = (&heading{l.words[0].Heading}); i > 0 && lines[i-1].heading != nil && lines[i-1].size == l.size && l.Top-lines[i-1].Bottom < 0.6*l.size {
					l.heading = lines[i-1].heading
				}
			}
		}
	}
}

// findTitle returns the lines that say a title and no more. Of several, it takes the first in the largest type.
func findTitle(columns []column, key string) (best []*line) {
	weight := func(l *line) float32 { return l.size + map[bool]float32{true: 0.5}[l.isBold] }
	for _, lines := range columns {
		for i, first := range lines {
			written := ""
			for k := i; k < min(i+maxHeadingLines+1, len(lines)) && lines[k].table == nil && lines[k].heading == nil && !lines[k].isEntry(); k++ {
				if k > i && keyOf(written) == "" && !numbering().MatchString(written) {
					break
				}
				written += spell(lines[k].words) + " "
				own, whole := keyOf(written), strings.ToLower(text.Letters(written))
				// An entry of a reference has its summary beside its name, and again as a call in a listing.
				isEntry := k == i && len(first.runs) == 2 && keyOf(spell(first.runs[0].Words)) == key
				isCall := first.isMono && !first.isBold && strings.Contains(written, "(") && first.size < 11
				if (own == key || whole == key || len(whole) > 1 && whole[1:] == key || isEntry) && !isCall && (best == nil || weight(lines[k]) > weight(best[len(best)-1])) {
					best = lines[i : k+1]
				}
				if !strings.HasPrefix(key, own) && !strings.HasPrefix(key, whole) || own == key || first.isMono && k > i {
					break
				}
			}
		}
	}
	return best
}

// style is the type that a heading is set in.
type style struct {
	size   float32
	isBold bool
	// depth counts the parts of its number.
	depth int
}

func (b *block) text() string {
	var parts []string
	for _, l := range b.lines[:min(len(b.lines), maxHeadingLines+1)] {
		parts = append(parts, spell(l.words))
	}
	return strings.Join(parts, " ")
}

func (b *block) style() style {
	number := strings.Trim(numbering().FindString(b.text()), ". ")
	return style{b.last().size, b.last().isBold, strings.Count(number, ".")}
}

// findHeadings adds those that only their type shows, and gives each type a level below the larger ones.
func (d *document) findHeadings(blocks []*block) {
	levels := map[style]int{}
	for _, b := range blocks {
		if b.kind == headingKind {
			levels[b.style()] = cmp.Or(levels[b.style()], b.level)
		}
	}
	known := maps.Clone(levels)
	for i, b := range blocks {
		if d.budget.Check(); b.kind != headingKind && b.kind != tableKind && !b.isAside && d.looksLikeHeading(blocks, i, known) {
			b.kind, levels[b.style()] = headingKind, levels[b.style()]
		}
	}
	level := 0
	for _, s := range slices.SortedFunc(maps.Keys(levels), compareStyles) {
		if levels[s] == 0 {
			levels[s] = level + 1
			// A title over the chapters is no level of its own.
			if len(known) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(known)), func(k style) bool { return k.size >= s.size }) {
				levels[s] = 1
			}
		}
		level = levels[s]
	}
	for i, b := range blocks {
		if b.kind != headingKind {
			continue
		}
		if b.level = cmp.Or(b.level, levels[b.style()], 1); i > 0 && leadsInto(blocks[i-1], b) {
			b.lines, blocks[i-1].lines = append(blocks[i-1].lines, b.lines...), nil
		}
	}
}

// leadsInto reports whether a block is the start of a heading after it, as "Chapter 1" is.
func leadsInto(before, b *block) bool {
	if len(before.lines) == 0 || len(before.lines) > 2 || before.kind > headingKind || before.last().page != b.lines[0].page {
		return false
	}
	written := before.text()
	return keyOf(written) == "" && strings.ContainsFunc(written, unicode.IsLetter) || keyOf(written+" "+b.text()) == "" ||
		before.kind == headingKind && before.last().heading == nil && before.style() == b.style() && startsLower(b.lines[0].words) && b.lines[0].space < 1
}

func compareStyles(a, b style) int {
	return cmp.Or(cmp.Compare(b.size, a.size), cmp.Compare(a.depth, b.depth), map[[2]bool]int{{true, false}: -1, {false, true}: 1}[[2]bool{a.isBold, b.isBold}])
}

// looksLikeHeading judges a block by its type. known has those of the headings that the document names.
func (d *document) looksLikeHeading(blocks []*block, at int, known map[style]int) bool {
	b, first := blocks[at], blocks[at].lines[0]
	written := b.text()
	_, isItem := first.startsItem()
	switch last := first.runs[len(first.runs)-1]; {
	case len(b.lines) > maxHeadingLines || text.Length(written) > maxHeading || at == len(blocks)-1 && at > 0,
		!strings.ContainsFunc(written, unicode.IsLetter) || len(text.Letters(written)) < 2 || isCaption(first.words),
		first.isEntry() || len(first.runs) > 1 && entry().MatchString(spell(last.Words)) && last.Left-first.runs[len(first.runs)-2].Right > 2*first.size,
		isItem && !numbering().MatchString(written), len(first.runs) > 3, strings.HasSuffix(written, ","):
		return false
	}
	own, isNumbered := b.style(), numbering().MatchString(written)
	isSentence := strings.ContainsAny(written[len(written)-1:], ".;") || strings.HasSuffix(written, "。")
	isApart := first.isFirst || first.space > 0.2
	if own.size >= headingSize*d.bodySize {
		return !isSentence || own.isBold && text.Length(written) < 60 || known[own] > 0
	} else if b.kind == codeKind || !own.isBold || !first.isBold || d.isBodyBold || own.size < 0.85*d.bodySize || !isApart || isSentence || len(b.lines) > 2 {
		return false
	}
	if isNumbered && b.kind != itemKind || known[own] > 0 && !startsLower(first.words) {
		return true
	}
	// Where the document names its headings, other bold lines are mostly labels and terms.
	next := blocks[min(at+1, len(blocks)-1)].lines[0]
	start, _ := utf8.DecodeRuneInString(written)
	isTerm := !text.IsWordRune(start) || unicode.IsLower(start) || strings.Contains(written, "_")
	return !isTerm && (len(known) == 0 || own.size > d.bodySize) && !strings.HasSuffix(written, ":") && own.size >= 0.95*d.bodySize && (b.kind != itemKind || next.indent < first.indent+first.size)
}
