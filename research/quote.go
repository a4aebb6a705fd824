package research

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"awr/internal/base/text"
	"awr/reader"
)

// A quote that is shorter than this, in Latin letters, is on too many pages to show anything.
const (
	shortestQuote = 6
	longestQuote  = 600
)

// markup matches what page.md adds to a page's words: link IDs, tags, and the marks of lists.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m) ?\[(?:P\d+\.)?L\d+\]|</?su[bp]>|<br>|^[ >]*(?:#+|[-*+]) |^\|(?: --- \|)+$`)
})

// The patterns of what a quote may leave out, and of signs that keep two numbers apart.
var quoting = sync.OnceValue(func() (p struct{ aside, raised, brokenWord, power, operator *regexp.Regexp }) {
	p.aside = regexp.MustCompile(`(?m)<sup>(?:\\?\[[^\]\n]{1,30}\] ?)+</sup>| ?\[image: [^\]\n]*\]|^[ >]*\d{1,3}\. `)
	p.raised = regexp.MustCompile(`(\pL)<sup>(\d)</sup>`)
	p.brokenWord = regexp.MustCompile(`(\p{Ll})-[ \n](\p{Ll})`)
	p.power = regexp.MustCompile(`(\d)(?:<sup>([-−]?\d)|([⁰¹²³⁴-⁹⁻]))`)
	p.operator = regexp.MustCompile(`\d\\?[*~]\d`)
	return p
})

// asRead is a page's text as a person would copy it: without footnote marks, images and the
// numbers of lists, and with words that a line break divided made whole.
func asRead(markdown string) string {
	p := quoting()
	return p.brokenWord.ReplaceAllString(p.raised.ReplaceAllString(p.aside.ReplaceAllString(markdown, " "), "$1$2"), "$1$2")
}

// plain reduces text to what counts when a quote is compared with its source. Letter case,
// markup, the style of quotation marks and dashes, and spaces that divide no words do not.
func plain(markdown string) string {
	// 10³ is not 103, nor is 2*3 23.
	markdown = quoting().power.ReplaceAllString(markdown, "$1^$2$3")
	markdown = quoting().operator.ReplaceAllStringFunc(markdown, strings.NewReplacer("*", "×", "~", "-").Replace)
	unmarked := markup().ReplaceAllStringFunc(markdown, func(mark string) string {
		if mark == "<sub>" || mark == "</sub>" { // H<sub>2</sub>O is H2O, but 10<sup>3</sup> is not 103.
			return ""
		}
		return " "
	})
	var out strings.Builder
	previous, spaced := ' ', false
	folded := strings.ToLower(norm.NFKC.String(text.Printable(unmarked)))
	for i, r := range folded {
		size := utf8.RuneLen(r)
		switch {
		case strings.ContainsRune("*_`\\~", r):
			continue
		case unicode.IsSpace(r) || r == '|':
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

// plainPage is the text of a page without the header that awr wrote for it, followed by
// its text as read if that differs.
func plainPage(page *reader.Page) string {
	parts := []string{page.Title, page.Author, page.Published}
	var add func([]reader.Block, []reader.Section)
	add = func(blocks []reader.Block, sections []reader.Section) {
		for _, block := range blocks {
			parts = append(parts, block.Markdown)
		}
		for _, section := range sections {
			parts = append(parts, section.Heading)
			add(section.Blocks, section.Sections)
		}
	}
	for _, region := range page.Regions {
		add(region.Blocks, region.Sections)
	}
	written := strings.Join(parts, "\n")
	if read := asRead(written); read != written {
		return plain(written) + "\n" + plain(read) // No plain quote holds a line break.
	}
	return plain(written)
}

// quoteFault says why a quote is no evidence from this source, or returns "".
func (s *source) quoteFault(quote string) string {
	wanted := strings.TrimRight(strings.TrimPrefix(strings.Trim(plain(quote), "' "), "..."), ".。")
	switch length := text.Length(wanted); {
	case length < shortestQuote || !text.HasWord(wanted):
		return "is too short: quote the whole phrase"
	case utf8.RuneCountInString(quote) > longestQuote:
		return "is too long: quote one sentence"
	}
	for from := 0; ; from++ {
		at := strings.Index(s.plain[from:], wanted)
		if at < 0 {
			return "is not in " + s.ID + ": copy one unbroken passage exactly, in its own language"
		}
		if from += at; !splitsWord(s.plain, from) && !splitsWord(s.plain, from+len(wanted)) {
			return ""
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

// tidyQuote is a checked quote as the answer shows it.
func tidyQuote(quote string) string {
	return text.Line(markup().ReplaceAllStringFunc(quote, func(mark string) string {
		if strings.Contains(mark, "su") {
			return mark
		}
		if strings.HasSuffix(mark, "]") {
			return ""
		}
		return " "
	}))
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}
