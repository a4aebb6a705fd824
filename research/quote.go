package research

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"awr/internal/base/text"
	"awr/reader"
)

// A quote that is shorter than this, in Latin letters, shows nothing unless it is a table's cell.
const (
	shortestQuote = 6
	longestQuote  = 1500
)

var quoting = sync.OnceValue(func() (p struct{ copied, raised, brokenWord, power, operator *regexp.Regexp }) {
	// copied is what a model may copy into a quote from around the words: IDs, and the marks of lists.
	p.copied = regexp.MustCompile(`(?m) ?\[(?:P\d+\.)?L\d+\]|^[ >]*(?:#+|[-*+]) |^\|(?: --- \|)+$`)
	p.raised = regexp.MustCompile(`(\pL)\^(\d)\b`)
	p.brokenWord = regexp.MustCompile(`(\p{Ll})-[ \n](\p{Ll})`)
	p.power = regexp.MustCompile(`(\d)([⁰¹²³⁴-⁹⁻])`)
	p.operator = regexp.MustCompile(`\d\\?[*~]\d`)
	return p
})

// H<sub>2</sub>O is H2O, but 10<sup>3</sup> is not 103.
var withoutTags = strings.NewReplacer("<sub>", "", "</sub>", "", "<sup>", "^", "</sup>", " ", "<br>", " ")

// fold reduces text to what counts when a quote is compared with its source. Letter case,
// emphasis, the style of quotation marks and dashes, and spaces that divide no words do not.
func fold(words string) string {
	// 10³ is not 103, nor is 2*3 23.
	words = quoting().power.ReplaceAllString(withoutTags.Replace(words), "$1^$2")
	words = quoting().operator.ReplaceAllStringFunc(words, strings.NewReplacer("*", "×", "~", "-").Replace)
	var out strings.Builder
	previous, spaced := ' ', false
	folded := strings.ToLower(norm.NFKC.String(text.Printable(words)))
	for i, r := range folded {
		size := utf8.RuneLen(r)
		switch {
		case strings.ContainsRune("*_`\\~", r):
			continue
		case unicode.IsSpace(r) || r == '|' || r == '^' && !isPower(previous, folded[i+size:]):
			spaced = true
			continue
		case strings.ContainsRune(`"‘’‚“”„«»`, r):
			r = '\''
		case unicode.Is(unicode.Pd, r) || r == '−':
			r = '-'
		}
		startsNegative := r == '-' && unicode.IsDigit(firstRune(folded[i+size:]))
		if spaced && (text.JoinsWords(previous) && text.JoinsWords(r) || strings.ContainsRune(".,-", previous) && unicode.IsDigit(r) || startsNegative) {
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		previous, spaced = r, false
	}
	return out.String()
}

// quotableText is the folded text of a page, followed, if that differs, by its text as a person
// would copy it: without footnote marks, images and the numbers of lists, and with words that a
// line break divided made whole.
func quotableText(page *reader.Page) string {
	written := []string{page.Title, page.Author, page.Published}
	copied := slices.Clone(written)
	for _, block := range page.Content() {
		written = append(written, block.TextWithout(reader.PartLinkID))
		copied = append(copied, block.TextWithout(reader.PartLinkID, reader.PartFootnote, reader.PartImage, reader.PartNumber))
	}
	p, all := quoting(), strings.Join(written, "\n")
	if read := p.brokenWord.ReplaceAllString(p.raised.ReplaceAllString(strings.Join(copied, "\n"), "$1$2"), "$1$2"); read != all {
		return fold(all) + "\n" + fold(read) // No folded quote holds a line break.
	}
	return fold(all)
}

func trimmed(folded string) string {
	return strings.TrimRight(strings.TrimPrefix(strings.Trim(folded, "' "), "..."), ".。")
}

// coreOf is what must be in the page for a quote to hold.
func coreOf(quote string) string { return trimmed(fold(quoting().copied.ReplaceAllString(quote, " "))) }

// quoteFault says why a quote is not in this source, or returns "".
func (s *source) quoteFault(quote string) string {
	switch wanted := coreOf(quote); {
	case !text.HasWord(wanted):
		return "is too short: quote the whole phrase"
	case utf8.RuneCountInString(quote) > longestQuote:
		return "is too long: quote a sentence or two"
	case !saysIn(s.quotable, wanted) && !saysIn(s.quotable, trimmed(fold(quote))): // In code, such marks are the page's own.
		return "is not in " + s.ID + ": copy one unbroken passage exactly, in its own language"
	}
	return ""
}

func saysIn(quotable, folded string) bool {
	for from := 0; ; from++ {
		at := strings.Index(quotable[from:], folded)
		if at < 0 {
			return false
		}
		if from += at; !splitsWord(quotable, from) && !splitsWord(quotable, from+len(folded)) {
			return true
		}
	}
}

// splitsWord reports whether a cut at this offset falls inside a word or a number, as it
// would if "5 euros" were taken from "15 euros" or "2.5 euros".
func splitsWord(s string, at int) bool {
	before, size := utf8.DecodeLastRuneInString(s[:at])
	after, afterSize := utf8.DecodeRuneInString(s[at:])
	beforeThat, _ := utf8.DecodeLastRuneInString(s[:at-size])
	afterThat, _ := utf8.DecodeRuneInString(s[at+afterSize:])
	isPoint := func(left, middle, right rune) bool {
		return unicode.IsDigit(left) && (middle == '.' || middle == ',') && unicode.IsDigit(right)
	}
	isSign := before == '-' && unicode.IsDigit(after) && !text.JoinsWords(beforeThat)
	isDenied := strings.HasSuffix(s[:at], "non-")
	return text.SplitsWord(s, at) || isSign || isDenied || isPoint(beforeThat, before, after) || isPoint(before, after, afterThat)
}

// tidyQuote is a checked quote as the answer shows it. One of several lines keeps them, as it may be code.
func tidyQuote(quote string) string {
	if quote = strings.TrimSpace(text.Printable(quote)); strings.Contains(quote, "\n") {
		return quote
	}
	return text.Line(quoting().copied.ReplaceAllString(strings.ReplaceAll(quote, "<br>", " "), ""))
}

func isPower(base rune, exponent string) bool {
	return unicode.IsDigit(base) && unicode.IsDigit(firstRune(strings.TrimLeft(exponent, "-−")))
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}
