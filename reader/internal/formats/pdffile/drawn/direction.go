package drawn

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

func classOf(r rune) bidi.Class {
	properties, _ := bidi.LookupRune(r)
	return properties.Class()
}

// IsRightToLeft reports whether a letter is of a script that runs from the right.
func IsRightToLeft(r rune) bool {
	return r >= 0x590 && (classOf(r) == bidi.R || classOf(r) == bidi.AL)
}

// directionOf reports whether most letters are of a script that runs from the right, and whether any are.
func directionOf(glyphs []Glyph) (most, some bool) {
	balance := 0
	for _, g := range glyphs {
		if IsRightToLeft(g.Char) {
			balance, some = balance+1, true
		} else if unicode.IsLetter(g.Char) {
			balance--
		}
	}
	return balance > 0, some
}

// cluster is the glyphs that stand in one place: a letter with its marks, or a ligature.
type cluster struct {
	glyphs []Glyph
	// level is odd where text runs from the right, as in Unicode's algorithm.
	level int
}

// inReadingOrder orders a line by where its glyphs stand, since the order in which they come
// follows no rule where directions mix.
func inReadingOrder(glyphs []Glyph, isMirrored bool) (ordered []Glyph) {
	clusters := clustersOf(glyphs)
	for len(clusters) > 0 {
		count := 1 // A cell of a table is read by itself.
		for ; count < len(clusters); count++ {
			if next := clusters[count].glyphs[0]; next.Gap(clusters[count-1].glyphs[0].Box) > 2*runGap*next.Pen.Size {
				break
			}
		}
		own := reorder(clusters[:count], isMirrored)
		if clusters = clusters[count:]; isMirrored {
			ordered = append(own, ordered...)
		} else {
			ordered = append(ordered, own...)
		}
	}
	return ordered
}

// clustersOf returns them from left to right, with a space wherever there is a gap.
func clustersOf(glyphs []Glyph) (spaced []cluster) {
	var clusters []cluster
	var marks []Glyph
	for i, g := range glyphs {
		switch last := len(clusters) - 1; {
		case g.Char == ' ' && g.Width() <= 0: // It is not drawn, but guessed.
		case last >= 0 && g.Char != ' ' && g.Box == glyphs[i-1].Box && g.Box == clusters[last].glyphs[0].Box:
			clusters[last].glyphs = append(clusters[last].glyphs, g)
		case unicode.Is(unicode.Mn, g.Char):
			marks = append(marks, g)
		default:
			clusters = append(clusters, cluster{glyphs: []Glyph{g}})
		}
	}
	middle := func(c cluster) float32 { return c.glyphs[0].Left + c.glyphs[0].Right }
	slices.SortStableFunc(clusters, func(a, b cluster) int { return cmp.Compare(middle(a), middle(b)) })
	for _, c := range clusters {
		spellLigature(c.glyphs)
	}
	for _, mark := range marks {
		at, _ := slices.BinarySearchFunc(clusters, (mark.Left+mark.Right)/2, func(c cluster, x float32) int { return cmp.Compare(c.glyphs[0].Right, x) })
		if at = min(at, len(clusters)-1); at >= 0 {
			mark.Box = clusters[at].glyphs[0].Box
			clusters[at].glyphs = append(clusters[at].glyphs, mark)
		}
	}
	for i, c := range clusters {
		if g := c.glyphs[0]; i > 0 && (g.Gap(clusters[i-1].glyphs[0].Box) > wordGap*g.Pen.Size || IsRightToLeft(clusters[i-1].glyphs[0].Char) && unicode.Is(unicode.Latin, g.Char)) {
			g.Char, g.Right = ' ', g.Left
			spaced = append(spaced, cluster{glyphs: []Glyph{g}})
		}
		spaced = append(spaced, c)
	}
	return spaced
}

// spellLigature mends the letters of one, which PDFium turns round with the rest of their word.
func spellLigature(letters []Glyph) {
	if len(letters) > 1 && IsRightToLeft(letters[0].Char) {
		slices.Reverse(letters)
	}
}

// reorder takes clusters from left to right, and undoes what the bidirectional algorithm did.
func reorder(clusters []cluster, isMirrored bool) (ordered []Glyph) {
	setLevels(clusters, isMirrored)
	for level := 2; level > 0; level-- {
		for start := 0; start < len(clusters); start++ {
			end := start
			for end < len(clusters) && clusters[end].level >= level {
				end++
			}
			slices.Reverse(clusters[start:end])
			start = end
		}
	}
	for _, c := range clusters {
		ordered = append(ordered, c.glyphs...)
	}
	faceBrackets(ordered)
	return ordered
}

func setLevels(clusters []cluster, isMirrored bool) {
	const neutral, left, right, number = 0, 1, 2, 3
	kinds, strong := make([]int, len(clusters)), [4]int{}
	for i, c := range clusters {
		switch r := c.glyphs[0].Char; {
		case IsRightToLeft(r) && !unicode.IsDigit(r):
			kinds[i] = right
		case unicode.IsDigit(r):
			kinds[i] = number
		case unicode.IsLetter(r):
			kinds[i] = left
		}
		strong[kinds[i]]++
	}
	// Signs within and beside a number are a part of it.
	for i, c := range clusters {
		after, before := i > 0 && kinds[i-1] == number, i+1 < len(kinds) && kinds[i+1] == number
		if r := c.glyphs[0].Char; after && before && strings.ContainsRune(".,:/-٫٬", r) || after && r == '%' || before && r == '$' {
			kinds[i] = number
		}
	}
	base := left
	if strong[right] > 0 && (isMirrored || strong[right] > strong[left]) {
		base = right
	}
	// sides has the direction of the nearest letter to the left of each cluster, and to its right.
	sides := make([][2]int, len(kinds))
	for i, nearest := 0, [2]int{base, base}; i < len(kinds); i++ {
		for side, at := range [2]int{i, len(kinds) - 1 - i} {
			if kinds[at] == left || kinds[at] == right || kinds[at] == number && side == 0 && nearest[0] == left {
				nearest[side] = map[bool]int{true: right, false: left}[kinds[at] == right]
			}
			sides[at][side] = nearest[side]
		}
	}
	for i, kind := range kinds {
		followsLeft := sides[i][0] == left && (sides[i][1] == left || i+1 < len(kinds) && kinds[i+1] == number)
		switch {
		case base == right && (kind == left || kind == number || followsLeft):
			clusters[i].level = 2
		case base == right, kind == right, sides[i] == [2]int{right, right}:
			clusters[i].level = 1 + map[bool]int{true: 1}[kind == number]
		}
	}
}

// faceBrackets turns each toward the word that it touches, as producers differ in which they name.
func faceBrackets(glyphs []Glyph) {
	const opening, closing = "([{", ")]}"
	for i, g := range glyphs {
		at := max(strings.IndexRune(opening, g.Char), strings.IndexRune(closing, g.Char))
		startsWord := i == 0 || glyphs[i-1].Char == ' '
		endsWord := i == len(glyphs)-1 || strings.ContainsRune(" .,،؛:", glyphs[i+1].Char)
		if at >= 0 && startsWord != endsWord {
			glyphs[i].Char = rune(map[bool]string{true: opening, false: closing}[startsWord][at])
		}
	}
}
