package layout

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"awr/internal/base/text"
	"awr/reader/internal/formats/unpack"
)

func (d *document) write(out *unpack.HTML, blocks []*block) {
	blocks = slices.DeleteFunc(blocks, func(b *block) bool { return len(b.lines) == 0 })
	for len(blocks) > 0 {
		d.budget.Check()
		b, count := blocks[0], 1
		var own unpack.HTML
		pages := []int{b.lines[0].page}
		switch b.kind {
		case headingKind:
			own.Heading(b.level, "", d.markup(b.plainLines(), true))
		case itemKind:
			count = gatherItems(blocks)
			pages = d.writeList(&own, blocks[:count])
		case codeKind:
			var code []string
			code, pages = listingOf(b.lines)
			own.Listing(strings.Join(code, "\n"))
			pages = slices.Insert(pages, 0, pages[0]) // For its fence.
		case tableKind:
			pages = d.writeTable(&own, b.lines[0].table)
		default:
			if b.isAside && b.lines[0].startsNote() {
				setOffMark(b.lines[0].line)
			}
			own.Paragraph(d.markup(b.plainLines(), false))
		}
		out.OnPages(append(pages, blocks[count-1].last().page), own.Markup())
		blocks = blocks[count:]
	}
}

// gatherItems counts the items at the start, after moving the footnotes among them to their end.
func gatherItems(blocks []*block) int {
	var items, asides []*block
	for _, b := range blocks {
		if b.isAside {
			asides = append(asides, b)
			continue
		} else if b.kind != itemKind {
			break
		}
		items = append(items, b)
	}
	copy(blocks, append(items, asides...))
	return len(items)
}

// setOffMark puts a space after the mark that starts a footnote.
func setOffMark(l *line) {
	if rest := strings.TrimLeft(l.words[0].Text, "0123456789"); text.HasWord(rest) && rest != l.words[0].Text {
		l.words[0].Text = strings.TrimSuffix(l.words[0].Text, rest) + " " + rest
	} else {
		l.words[1].IsSpaced = true
	}
}

func (b *block) plainLines() (lines []*line) {
	for _, l := range b.lines {
		lines = append(lines, l.line)
	}
	return lines
}

// writeList nests items by their indents, and returns the page of each.
func (d *document) writeList(out *unpack.HTML, items []*block) (pages []int) {
	var indents []float32
	for _, item := range items {
		first, lines, label := item.lines[0], item.plainLines(), ""
		for len(indents) > 0 && first.indent < indents[len(indents)-1]-0.7*first.size {
			indents = indents[:len(indents)-1]
		}
		if len(indents) == 0 || first.indent > indents[len(indents)-1]+0.7*first.size {
			indents = append(indents, first.indent)
		}
		if may, _ := first.startsItem(); may {
			rest := *first.line
			rest.words = slices.Clone(rest.words)
			if mark := rest.words[0].Text; strings.ContainsAny(mark, ".)]") && isMarker(rest.words[:1]) {
				label, rest.words = mark, rest.words[1:]
			} else if sign, size := utf8.DecodeRuneInString(mark); sign != '✓' && sign != '☐' {
				rest.words[0].Text = mark[size:]
			}
			lines[0] = &rest
		}
		if markup := d.markup(lines, false); !text.IsBlank(markup) {
			out.Item(len(indents), label, markup)
			pages = append(pages, first.page)
		}
	}
	return pages
}

// writeTable returns the page of each line that the table becomes.
func (d *document) writeTable(out *unpack.HTML, t *table) (pages []int) {
	var rows [][]unpack.Cell
	t.dropEmptyRows()
	for _, row := range t.rows {
		var cells []unpack.Cell
		for _, c := range row {
			if !c.isCovered {
				cells = append(cells, unpack.Cell{Markup: d.markup(c.lines(), len(rows) == 0), MoreColumns: c.moreColumns, MoreRows: c.moreRows})
			}
		}
		rows = append(rows, cells)
	}
	if len(rows) == 1 {
		for _, c := range rows[0] {
			out.Paragraph(c.Markup)
		}
		return t.pages
	}
	const longestHeader = 100
	if !isHeaderRow(t.rows[0]) && slices.ContainsFunc(t.rows[0], func(c cell) bool { return len(c.text()) > longestHeader }) {
		out.Table(slices.Insert(rows, 0, []unpack.Cell{{}}), 1)
		return append([]int{t.pages[0], t.pages[0]}, t.pages...)
	}
	headers := unpack.Headers(rows)
	out.Table(rows, headers)
	pages = []int{t.pages[0], t.pages[0]}
	return append(pages, t.pages[headers:]...)
}

// markup joins lines, and mends the words that were broken over them.
func (d *document) markup(lines []*line, isTitle bool) string {
	var (
		words  []word
		shifts []int
	)
	for _, l := range lines {
		if len(l.words) == 0 {
			continue
		}
		start := len(words)
		if words = append(words, l.words...); start > 0 {
			d.mend(&words[start-1], &words[start])
		}
		for _, w := range l.words {
			shifts = append(shifts, shiftOf(w, l))
		}
	}
	var (
		out  unpack.Line
		last unpack.Style
	)
	for i, w := range words {
		style := unpack.Style{Bold: w.Font.IsBold && !isTitle && !d.isBodyBold && shifts[i] == 0, Code: w.Font.IsMono, Raised: shifts[i] < 0, Lowered: shifts[i] > 0, Link: w.Link}
		if style.Raised && strings.HasPrefix(w.Link, "#") {
			style.Link = ""
		}
		if i > 0 && w.IsSpaced {
			out.Write(" ", shared(last, style))
		}
		if out.Write(w.Text, style); w.Leads && i+1 < len(words) && !strings.Contains(w.Text, "…") {
			out.Write(" …", unpack.Style{Link: style.Link})
		}
		last = style
	}
	return out.String()
}

// shiftOf is negative for small text above a line's baseline, and positive below.
func shiftOf(w word, l *line) int {
	if w.Size >= 0.85*l.size || len(w.Text) >= 20 || w.Font.IsMono {
		return 0
	}
	at := slices.IndexFunc(l.words[:min(len(l.words), 50)], func(other word) bool { return rounded(other.Size) == l.size })
	if at < 0 {
		return 0
	}
	return int((w.Y - l.words[at].Y) / (0.12 * l.size))
}

// shared is the style of the space between two words.
func shared(a, b unpack.Style) unpack.Style {
	if a.Link != b.Link {
		return unpack.Style{}
	}
	return unpack.Style{Bold: a.Bold && b.Bold, Code: a.Code && b.Code, Raised: a.Raised && b.Raised, Lowered: a.Lowered && b.Lowered, Link: a.Link}
}

var endsCompound = text.Pattern(`-(based|driven|specific|oriented|related|defined|friendly)$|[a-z]{4}ly-[a-z]{3,}ed$`)

// mend joins the last word of a line to the first of the next. A hyphen stays if the document
// spells the word with it elsewhere, or if it is code.
func (d *document) mend(last, next *word) {
	end, _ := utf8.DecodeLastRuneInString(last.Text)
	start, _ := utf8.DecodeRuneInString(next.Text)
	stem := strings.TrimRight(last.Text, "-‐")
	isBroken := stem != last.Text && (stem != "" || !last.IsSpaced)
	isAddress := last.Link != "" && last.Link == next.Link && strings.Contains(last.Link, last.Text+strings.TrimRight(next.Text, ".,)")) ||
		last.Font.IsMono && next.Font.IsMono && strings.ContainsRune("/_.", end) && len(last.Text) > 1 && unicode.IsLower(start)
	// Korean may break anywhere in a word.
	if unicode.Is(unicode.Hangul, end) && unicode.Is(unicode.Hangul, start) && !last.EndsSpaced {
		next.IsSpaced = 10*d.spacedEnds < d.runs && d.spellings[spellingOf(last.Text+next.Text)] == 0
		return
	}
	next.IsSpaced = !isBroken && !isAddress && (!text.IsUnspaced(end) || !text.IsUnspaced(start))
	before, _ := utf8.DecodeLastRuneInString(stem)
	if isBroken && !isAddress && last.Link != "" && strings.Contains(last.Link, strings.TrimLeft(stem, "(")+strings.TrimRight(next.Text, ".,)")) {
		last.Text = stem
		return
	}
	if !isBroken || isAddress || last.Font.IsMono || !unicode.IsLetter(before) || !unicode.IsLower(start) && !unicode.IsUpper(before) {
		return
	}
	head, tail := spellingOf(stem), spellingOf(next.Text)
	joined, compound := d.spellings[head+tail], d.spellings[fmt.Sprint(head, "-", tail)]
	areWords := d.spellings[head] > 0 && d.spellings[tail] > 1 && min(len(head), len(tail)) > 3 || endsCompound().MatchString(head+"-"+tail)
	if joined > compound || compound == 0 && !areWords && unicode.IsLower(start) && !strings.ContainsAny(head+tail, "-/") {
		last.Text = stem
	}
}
