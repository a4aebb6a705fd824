package drawn

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"awr/internal/base/text"
)

// Distances are in sizes of the text.
const (
	// runGap ends a run. It is wider than a space, and monoGap than one in a font for code.
	runGap, monoGap = 0.62, 0.8
	// wordGap is the narrowest space, and ascent the part of a line that is above its baseline.
	wordGap, ascent = 0.17, 0.8
)

// Arrange fills a page with the runs that its glyphs make, and turns it upright.
func (p *Page) Arrange(glyphs []Glyph) {
	usual, isVertical := p.turnUpright(glyphs)
	fitToBaselines(glyphs, usual, isVertical)
	isMirrored, hasRightToLeft := directionOf(glyphs)
	order := 0
	for len(glyphs) > 0 {
		isAslant := glyphs[0].Pen.Turn != usual
		count := runLength(glyphs, usual, isVertical, hasRightToLeft)
		own := glyphs[:count]
		if glyphs = glyphs[count:]; hasRightToLeft && !isAslant {
			own = inReadingOrder(own, isMirrored)
		}
		if !isAslant && !hasRightToLeft {
			own = respace(own)
		}
		words := wordsOf(own)
		for i := range words {
			if words[i].Order, order = order, order+1; isMirrored {
				words[i].Box = mirror(words[i].Box)
			}
		}
		if isAslant {
			p.Aslant = append(p.Aslant, runsOf(words, false)...)
		} else {
			p.Runs = append(p.Runs, runsOf(words, true)...)
		}
	}
	if isMirrored {
		p.move(mirror)
	}
}

func mirror(b Box) Box { return Box{-b.Right, b.Top, -b.Left, b.Bottom} }

func (p *Page) move(to func(Box) Box) {
	p.Box = to(p.Box)
	for _, shapes := range [][]Box{p.Rules, p.Shades, p.Dots} {
		for i := range shapes {
			shapes[i] = to(shapes[i])
		}
	}
}

// turnUpright rotates the page so that most text runs across it, and returns the turn of that text.
func (p *Page) turnUpright(glyphs []Glyph) (usual int, isVertical bool) {
	var counts [Turns]int
	down := 0
	for i, g := range glyphs {
		if counts[g.Pen.Turn]++; i > 0 && text.IsCJK(g.Char) && glyphs[i-1].Char != ' ' && g.Gap(glyphs[i-1].Box) < -g.Width()/2 && g.Top > glyphs[i-1].Top+g.Width()/2 {
			down++
		}
	}
	usual = slices.Index(counts[:], slices.Max(counts[:]))
	quarters := usual / 2
	if isVertical = usual == 0 && 2*down > len(glyphs); isVertical {
		quarters = 3
	}
	rotate := func(b Box) Box {
		for range quarters {
			b = Box{-b.Bottom, b.Left, -b.Top, b.Right}
		}
		return b
	}
	p.move(rotate)
	moved := map[*Pen]bool{}
	for i := 0; quarters > 0 && i < len(glyphs); i++ {
		if glyphs[i].Box = rotate(glyphs[i].Box); !moved[glyphs[i].Pen] {
			pen := glyphs[i].Pen
			origin := rotate(Box{pen.X, pen.Y, pen.X, pen.Y})
			pen.X, pen.Y, moved[pen] = origin.Left, origin.Top, true
		}
		if isVertical { // Latin letters lie on their side in it.
			glyphs[i].Pen.Turn = 0
		}
	}
	return usual, isVertical
}

// fitToBaselines gives glyphs the height of their size, whatever their font claims.
func fitToBaselines(glyphs []Glyph, usual int, isVertical bool) {
	for _, g := range glyphs {
		if g.Pen.Turn == usual && g.Char != ' ' {
			g.Pen.Font.measure(g)
		}
	}
	var last *Pen
	for i, g := range glyphs {
		// A font of bitmaps may have any unit.
		if scale := g.Pen.Font.tallest; g.Pen != last && g.Pen.Font.Name == "" && scale > 0 && (scale < 0.4 || scale > 2.5) {
			g.Pen.Size *= scale
		}
		if last = g.Pen; isVertical {
			g.Pen.Y = g.Top + ascent*g.Height()
		} else if g.Pen.Turn == usual {
			glyphs[i].Top, glyphs[i].Bottom = g.Pen.Y-ascent*g.Pen.Size, g.Pen.Y+(1-ascent)*g.Pen.Size
		}
	}
}

// runLength counts the first glyphs that are on one line, or at one slant.
func runLength(glyphs []Glyph, usual int, isVertical, anyOrder bool) int {
	first, last := glyphs[0], glyphs[0]
	for i, g := range glyphs {
		if g.Char == ' ' {
			continue
		} else if last.Char == ' ' {
			first, last = g, g
		}
		size := max(g.Pen.Size, last.Pen.Size)
		isApart := !g.IsLevel(last.Box) || !anyOrder && !isVertical && g.Left < last.Left-size
		if first.Pen.Turn != usual {
			isApart = max(g.Gap(last.Box), g.Top-last.Bottom, last.Top-g.Bottom) > size
		}
		if i > 0 && (g.Pen.Turn != first.Pen.Turn || isApart) {
			return i
		}
		last = g
	}
	return len(glyphs)
}

// respace puts a line's spaces where its gaps are. Some producers draw a space to move a letter
// closer, and part words by spacing their letters.
func respace(glyphs []Glyph) []Glyph {
	var inWords, atSpaces []float32
	gapAt := func(i, back int) float32 { return (glyphs[i].Left - glyphs[i-back].Right) / glyphs[i].Pen.Size }
	isLetter := func(i int) bool {
		return i >= 0 && glyphs[i].Char != ' ' && !text.IsCJK(glyphs[i].Char) && !text.IsUnspaced(glyphs[i].Char)
	}
	for i := range glyphs {
		if isLetter(i) && isLetter(i-1) {
			inWords = append(inWords, gapAt(i, 1))
		} else if isLetter(i) && isLetter(i-2) && glyphs[i-1].Char == ' ' {
			atSpaces = append(atSpaces, gapAt(i, 2))
		}
	}
	tracking, spacesAreWide := max(median(inWords), 0), median(atSpaces) > wordGap
	respaced := make([]Glyph, 0, len(glyphs))
	for i, g := range glyphs {
		if isLetter(i) && isLetter(i-1) && gapAt(i, 1) > tracking+wordGap && glyphs[i-1].Pen.Y == g.Pen.Y {
			respaced = append(respaced, Glyph{Char: ' ', Pen: g.Pen})
		} else if spacesAreWide && i > 1 && glyphs[i-1].Char == ' ' && unicode.IsLower(g.Char) && unicode.IsLetter(glyphs[i-2].Char) && glyphs[i-2].Char != 'f' && g.Char != 'f' && gapAt(i, 2) < 0.03 {
			respaced = respaced[:len(respaced)-1]
		}
		respaced = append(respaced, g)
	}
	return respaced
}

func median(values []float32) float32 {
	if slices.Sort(values); len(values) == 0 {
		return 0
	}
	return values[len(values)/2]
}

// accents has the combining form of each that old fonts draw by itself, over its letter.
var accents = map[rune]rune{'´': 0x301, '`': 0x300, '¨': 0x308, 'ˆ': 0x302, '˜': 0x303, '¸': 0x327, 'ˇ': 0x30c, '˚': 0x30a, '˘': 0x306, '˙': 0x307, '˝': 0x30b}

// wordsOf parts glyphs at spaces, at gaps and where their style changes.
func wordsOf(glyphs []Glyph) (words []Word) {
	var letters []rune
	end := func() {
		if len(letters) > 0 {
			words[len(words)-1].Text, letters = plainLetters(letters), letters[:0]
		}
	}
	isSpaced := true
	for i, g := range glyphs {
		if g.Char == ' ' {
			isSpaced = true
			continue
		}
		if len(letters) > 0 && !isSpaced {
			open, before := &words[len(words)-1], glyphs[i-1]
			gap, last := g.Gap(open.Box)/g.Pen.Size, len(letters)-1
			if isOver := g.Gap(before.Box) < -min(g.Width(), before.Width())/2; isOver && before.Char > 0x5f && accents[before.Char] != 0 && unicode.IsLetter(g.Char) {
				letters[last], g.Char = map[bool]rune{true: 'i', false: g.Char}[g.Char == 'ı'], accents[before.Char]
			}
			isAlike := g.Link == open.Link && (g.Pen == open.Pen || g.Pen.Font == open.Font && g.Pen.Size == open.Size && g.Pen.Y == open.Y)
			if isSpaced = gap > runGap; !isSpaced && (isAlike || unicode.IsMark(g.Char) || g.Pen.Turn%2 == 1) {
				open.Box, letters = open.Union(g.Box), append(letters, g.Char)
				continue
			}
		}
		end()
		words, letters, isSpaced = append(words, Word{Box: g.Box, Link: g.Link, Pen: g.Pen, IsSpaced: isSpaced}), append(letters, g.Char), false
	}
	if end(); len(words) > 0 {
		words[len(words)-1].EndsSpaced = isSpaced
	}
	return words
}

// plainLetters spells out the ligatures, shaped forms and radicals that fonts put for letters.
func plainLetters(letters []rune) string {
	if slices.Max(letters) < 0x300 {
		return string(letters)
	}
	var out strings.Builder
	for _, r := range letters {
		if r >= 0xfb00 && r <= 0xfeff || r >= 0x2f00 && r <= 0x2fdf {
			out.WriteString(strings.TrimPrefix(norm.NFKC.String(string(r)), " "))
		} else {
			out.WriteRune(r)
		}
	}
	return norm.NFC.String(out.String())
}

// runsOf parts the words of a line at wide gaps.
func runsOf(words []Word, isUpright bool) (runs []Run) {
	words, start := withoutLeaders(words), 0
	var around Box
	for i, w := range words {
		gap := float32(runGap)
		if w.Font.IsMono || i > 0 && words[i-1].Font.IsMono {
			gap = monoGap
		}
		if i > 0 && isUpright && (w.Gap(around) > gap*max(w.Size, words[i-1].Size) || words[i-1].Leads) {
			runs, start = append(runs, Run{around, words[start:i:i]}), i
		}
		if around = around.Union(w.Box); i == start {
			around = w.Box
		}
	}
	if len(words) > 0 {
		runs = append(runs, Run{around, words[start:]})
	}
	return runs
}

// withoutLeaders takes out the dots that lead the eye from an entry to its number.
func withoutLeaders(words []Word) []Word {
	const leastDots, dots = 5, ".·…"
	kept := words[:0]
	for i := 0; i < len(words); i++ {
		end, count := i, 0
		for ; end < len(words) && strings.Trim(words[end].Text, dots) == "" && !words[end].Font.IsMono; end++ {
			count += len(words[end].Text)
		}
		w := words[i]
		before, after, isInside := strings.Cut(w.Text, ".....")
		switch share := w.Width() / float32(len(w.Text)); {
		case count >= leastDots && len(kept) > 0:
			kept[len(kept)-1].Leads, i = true, end-1
		case isInside && before != "" && !w.Font.IsMono && len(kept) < i+1 && strings.Trim(after, dots) == "":
			w.Text, w.Right, w.Leads = before, w.Left+share*float32(len(before)), true
			kept = append(kept, w)
		case isInside && !w.Font.IsMono && strings.Trim(after, dots) != "":
			w.Text, w.Leads = strings.TrimSpace(before+" … "+strings.TrimLeft(after, dots)), true
			kept = append(kept, w)
		default:
			kept = append(kept, w)
		}
	}
	return kept
}
