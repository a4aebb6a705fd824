package layout

import (
	"slices"
	"strings"
	"unicode/utf8"

	"awr/internal/base/text"
	"awr/reader/internal/formats/pdffile/drawn"
)

type kind int

const (
	paragraphKind kind = iota
	headingKind
	itemKind
	codeKind
	tableKind
)

// block is a part of the document, which may run over columns and pages.
type block struct {
	kind  kind
	lines []placed
	// level is a heading's, from 1.
	level int
	// isAside is set for a footnote or a stamp, which is never a heading.
	isAside bool
}

// placed is a line with its place in its column.
type placed struct {
	*line
	page int
	// indent and spare are the room before and after it, and space that above it beyond what is usual.
	indent, spare, space float32
	// isFirst is set at the top of a column, and isLast at its foot.
	isFirst, isLast bool
}

func (b *block) last() placed { return b.lines[len(b.lines)-1] }

// flow joins the lines of all columns into blocks.
type flow struct {
	*document
	blocks []*block
	// open is the last block that is no aside. cut is a paragraph that a figure or table may have interrupted.
	open, cut *block
}

const bullets = "•◦▪■●‣○□☐➢❖·∙⁃✓"

var (
	marker  = text.Pattern(`^(?:[` + bullets + `–—*o-]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\[\d+\])$`)
	caption = text.Pattern(`^(?i:table|figure|fig\.|listing|example|tabelle|abbildung|tableau|tabla|figura|표|그림|表|図|图) ?[A-Z]?[\d.-]*\d[.:]?(?: [^a-z]|$)`)
	entry   = text.Pattern(`(?:^| )(?:\d+|[ivxl]+|[A-Z]-\d+)(?:, \d+)*$`)
)

// isMarker reports whether words are a list's bullet or number.
func isMarker(words []word) bool {
	return len(words) <= 2 && len(words[0].Text) < 8 && marker().MatchString(spell(words))
}

func isCaption(words []word) bool { return caption().MatchString(spell(words[:min(len(words), 5)])) }

// isEntry recognises a line of a table of contents.
func (l *line) isEntry() bool {
	at := slices.IndexFunc(l.words, func(w word) bool { return w.Leads })
	return at >= 0 && len(l.runs) <= 4 && (len(l.runs) < 3 || !isNumeric(l.runs[len(l.runs)-2].Words)) && entry().MatchString(spell(l.words[at:]))
}

// startsItem reports whether a line starts with a marker, and whether that alone makes it an item.
func (l *line) startsItem() (may, isSure bool) {
	first, _ := utf8.DecodeRuneInString(l.words[0].Text)
	if strings.ContainsRune(bullets, first) {
		return true, true
	}
	may = len(l.words) > 1 && l.words[1].IsSpaced && isMarker(l.words[:1]) && (!l.words[0].Font.IsMono || !l.isMono)
	if may && first == 'o' {
		may = l.words[0].Font != l.words[1].Font
	}
	return may, may && l.words[1].Gap(l.words[0].Box) > 0.9*l.size
}

func (f *flow) addPage(columns []column, page *drawn.Page, number int) {
	edges := slices.Clone(page.Rules)
	for _, shade := range page.Shades {
		edges = append(edges, box{Left: shade.Left, Top: shade.Top, Right: shade.Right, Bottom: shade.Top}, box{Left: shade.Left, Top: shade.Bottom, Right: shade.Right, Bottom: shade.Bottom})
	}
	across, _ := rulesOf(edges)
	for _, lines := range columns {
		start := f.startOfNotes(lines, page)
		for _, l := range place(f.withAlignedTables(lines[:start], across, number), number) {
			f.add(l)
		}
		f.addNotes(place(lines[start:], number))
	}
	for _, run := range page.Aslant {
		f.addNotes(place([]*line{newLine([]drawn.Run{run})}, number))
	}
	for _, address := range page.BareLinks {
		link := word{Text: "Link", Link: address, Pen: &drawn.Pen{Font: &drawn.Font{}, Size: 1}}
		f.addNotes(place([]*line{newLine([]drawn.Run{{Words: []word{link}}})}, number))
	}
}

func place(lines []*line, page int) []placed {
	if len(lines) == 0 {
		return nil
	}
	var gaps, rights []float32
	left := lines[0].Left
	for i, l := range lines {
		if left = min(left, l.Left); l.table == nil && !l.isMono {
			if rights = append(rights, l.Right); i > 0 && lines[i-1].table == nil && lines[i-1].size == l.size && startsLower(l.words) {
				gaps = append(gaps, (l.Top-lines[i-1].Bottom)/l.size)
			}
		}
	}
	// Without lines that plainly wrap, the closest ones show the leading.
	leading := quantile(gaps, 0.4)
	if len(gaps) == 0 {
		for i, l := range lines[1:] {
			gaps = append(gaps, (l.Top-lines[i].Bottom)/l.size)
		}
		leading = min(quantile(gaps, 0.25), 0.9)
	}
	right, all := quantile(rights, 1), make([]placed, len(lines))
	if len(rights) > 10 { // A long address may stick out.
		right = quantile(rights, 0.93)
	}
	for i, l := range lines {
		all[i] = placed{line: l, page: page, indent: l.Left - left, spare: right - l.Right, isFirst: i == 0, isLast: i == len(lines)-1}
		if i > 0 {
			all[i].space = (l.Top-lines[i-1].Bottom)/l.size - min(max(leading, 0), 1.5)
		}
		// A quotation or a box has a margin of its own, which its full lines share.
		for _, other := range lines[max(i-2, 0):min(i+3, len(lines))] {
			if other != l && abs(other.Right-l.Right) < 0.3 && l.Width() > 0.6*(right-left) {
				all[i].spare = 0
			}
		}
	}
	return all
}

// startOfNotes returns where the footnotes of a column start: small print at its foot, under a mark.
func (d *document) startOfNotes(lines []*line, page *drawn.Page) int {
	start := len(lines)
	for i := len(lines) - 1; i > 0 && lines[i].table == nil && lines[i].heading == nil && lines[i].size < 0.93*d.bodySize; i-- {
		if l := lines[i]; l.startsNote() && l.Top-lines[i-1].Bottom > 0.5*l.size && lines[len(lines)-1].Bottom > page.Top+0.7*page.Height() {
			start = i
		}
	}
	return start
}

var noteMark = text.Pattern(`^(?:\d{1,3}[.)]?|\d{1,2}\p{Lu}\pL*|[*∗†‡§¶⋆]+|[⁰¹²³⁴⁵⁶⁷⁸⁹]+.*)$`)

func (l *line) startsNote() bool {
	return len(l.words) > 1 && !l.words[0].Font.IsMono && len(l.runs) <= 2 && noteMark().MatchString(l.words[0].Text)
}

func (f *flow) addNotes(lines []placed) {
	for i, l := range lines {
		if i == 0 || l.startsNote() && (l.words[0].Size < 0.9*l.size || endsSentence(lines[i-1].words) || lines[i-1].spare > 3*l.size) {
			f.blocks = append(f.blocks, &block{isAside: true})
		}
		note := f.blocks[len(f.blocks)-1]
		note.lines = append(note.lines, l)
	}
}

func (f *flow) add(l placed) {
	f.budget.Check()
	if f.open != nil && f.joins(f.open, l) {
		if l.table == nil {
			f.open.lines = append(f.open.lines, l)
		}
		return
	}
	if f.open != nil && f.open.kind == paragraphKind && f.open.last().isLast && !endsSentence(f.open.last().words) && f.open.last().spare < 4*l.size {
		f.cut = f.open
	}
	b := &block{lines: []placed{l}}
	switch {
	case l.table != nil:
		b.kind = tableKind
	case l.heading != nil:
		b.kind, b.level, f.cut = headingKind, l.heading.level, nil
	case l.isEntry():
		b.kind = itemKind
	case l.isMono && !strings.ContainsAny(l.words[0].Text, bullets) && (len(l.words) > 1 || !isMarker(l.words)):
		b.kind = codeKind
	case f.cut != nil && l.page <= f.cut.last().page+1 && l.size == f.cut.last().size && startsLower(l.words) && l.spare < 4*l.size && l.indent < l.size:
		f.cut.lines = append(f.cut.lines, l)
		f.open, f.cut = f.cut, nil
		return
	default:
		if may, _ := l.startsItem(); may {
			b.kind = itemKind
		}
	}
	f.blocks, f.open = append(f.blocks, b), b
}

var continued = text.Pattern(`(?i)continue[ds]|cont['’]?d|fortsetzung|suite|계속|続き`)

// joins reports whether a line goes on with a block. It adds the rows of a table that does.
func (f *flow) joins(b *block, l placed) bool {
	before := b.last()
	switch {
	case b.kind == tableKind && l.table == nil:
		return (l.isFirst || l.isLast) && len(l.words) < 10 && continued().MatchString(spell(l.words))
	case b.kind == tableKind:
		return l.page > b.lines[0].table.pages[len(b.lines[0].table.pages)-1] && b.lines[0].table.join(l.table)
	case l.table != nil || l.heading != before.heading:
		return false
	case b.kind == headingKind:
		return true
	case b.kind == codeKind:
		return continuesListing(b, l)
	}
	return !before.isEntry() && continuesText(b, l)
}

func endsSentence(words []word) bool {
	last := words[len(words)-1]
	if len(words) > 1 && last.Size < 0.85*words[len(words)-2].Size { // A footnote's marker.
		last = words[len(words)-2]
	}
	end, _ := utf8.DecodeLastRuneInString(strings.TrimRight(last.Text, `”’")»`))
	return strings.ContainsRune(".!?:。！？：؟", end)
}

// widthOfFirst is that of what would have had to fit on the line before.
func widthOfFirst(l placed) float32 {
	if first, _ := utf8.DecodeRuneInString(l.words[0].Text); text.IsUnspaced(first) {
		return 2 * l.size
	}
	end := 1
	for end < len(l.words) && !l.words[end].IsSpaced {
		end++
	}
	return abs(l.words[end-1].Right - l.words[0].Left)
}

// continuesText reports whether a line belongs to a paragraph or an item.
func continuesText(b *block, l placed) bool {
	before, first := b.last(), b.lines[0]
	isEnded := endsSentence(before.words)
	// A line that had room for the next word was ended on purpose.
	hadRoom := before.spare > widthOfFirst(l)+l.size
	mayBeItem, isItem := l.startsItem()
	shift := (l.indent - before.indent) / l.size
	isOtherType := max(l.size, before.size) > 1.06*min(l.size, before.size) && !l.isMono && !before.isMono
	switch {
	case len(before.runs) > 1 && before.runs[len(before.runs)-1].Left-before.runs[len(before.runs)-2].Right > 5*l.size && !startsLower(l.words):
		return false // It ends in a page's number, a date or a price.
	case isOtherType, isItem, mayBeItem && (isEnded || hadRoom || b.kind == itemKind && abs(l.indent-first.indent) < l.size):
		return false
	case l.isBold != before.isBold && !l.isMono && (hadRoom || isEnded && l.isBold || first.isBold && !startsLower(l.words) && len(b.lines) < 3 && shift <= 0 && before.spare > l.size):
		return false
	case l.isMono && (isEnded || hadRoom && before.spare > l.Width() || l.space > 0.2 || shift > 0.5 && len(b.lines) > 1):
		return false
	case l.isFirst:
		return !isCaption(l.words) && (!isEnded && (!hadRoom || startsLower(l.words) && before.Width() > proseWidth*l.size) ||
			isEnded && before.spare < 0.1*l.size && abs(shift) < 0.5 && len(b.lines) > 1 && l.spare < l.size)
	case l.space > 0.28:
		return !isEnded && !hadRoom && startsLower(l.words) && l.space < 0.6
	case b.kind == itemKind && l.indent < first.indent+l.size/3 && (isEnded || hadRoom), len(b.lines) > 1 && abs(shift) > 0.8 && (isEnded || hadRoom):
		return false
	case isEnded && len(b.lines) == 1 && b.kind != itemKind && (shift > 0.5 || shift < -0.5 && isNumeric(l.words[:1])):
		return false
	case isEnded:
		return !hadRoom
	}
	isCentred := abs(l.Left+l.Right-before.Left-before.Right) < l.size && l.indent > l.size
	return !hadRoom || isCentred && l.isBold == before.isBold || startsLower(l.words) && before.Width() > proseWidth*l.size && before.spare < before.Width() && shift > -0.5
}
