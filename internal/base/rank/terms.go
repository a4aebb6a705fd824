package rank

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"awr/internal/base/text"
)

const stopWords = "a an and are as at be by can did do does for from how i in is it of on or that the this to was were what when where which who why with"

// queryTerms returns the distinct terms of a query.
func queryTerms(query string) []string {
	all := terms(query, true)
	slices.Sort(all)
	all = slices.Compact(all)
	common := terms(stopWords, true)
	if rare := slices.DeleteFunc(slices.Clone(all), func(term string) bool { return slices.Contains(common, term) }); len(rare) > 0 {
		return rare
	}
	return all
}

// terms cuts s into what is matched: words, and pairs of letters where there are no words.
func terms(s string, isQuery bool) []string {
	var found []string
	runes := []rune(norm.NFKC.String(s))
	for start, end := 0, 0; start < len(runes); start = end {
		if end++; !text.IsWordRune(runes[start]) {
			continue
		}
		paired := isPaired(runes[start])
		for end < len(runes) && (unicode.IsMark(runes[end]) || text.IsWordRune(runes[end]) && isPaired(runes[end]) == paired || inNumber(runes, end)) {
			end++
		}
		if paired {
			found = appendPairs(found, runes[start:end], isQuery)
		} else {
			found = appendWord(found, runes[start:end])
		}
	}
	return found
}

func isPaired(r rune) bool {
	return r >= 0xe00 && (text.IsCJK(r) || unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// inNumber reports whether runes[i] is a comma that groups thousands.
func inNumber(runes []rune, i int) bool {
	return runes[i] == ',' && unicode.IsDigit(runes[i-1]) && i+3 < len(runes) &&
		!slices.ContainsFunc(runes[i+1:i+4], func(r rune) bool { return !unicode.IsDigit(r) })
}

// appendPairs adds each two neighbours. Single letters are indexed for queries of one letter.
func appendPairs(found []string, run []rune, isQuery bool) []string {
	for i := range run {
		if !isQuery || len(run) == 1 {
			found = append(found, string(run[i]))
		}
		if i > 0 {
			found = append(found, string(run[i-1:i+1]))
		}
	}
	return found
}

// appendWord adds a word, and the parts of one such as "listUsers" or "HTTPServer".
func appendWord(found []string, word []rune) []string {
	found = append(found, stem(fold(string(word))))
	if parts := camelParts(word); len(parts) > 1 {
		for _, part := range parts {
			found = append(found, stem(fold(string(part))))
		}
	}
	return found
}

func camelParts(word []rune) (parts [][]rune) {
	start := 0
	for i := 1; i < len(word); i++ {
		beforeWord := i+2 < len(word) && unicode.IsLower(word[i+1])
		if unicode.IsUpper(word[i]) && (unicode.IsLower(word[i-1]) || beforeWord) {
			parts, start = append(parts, word[start:i]), i
		}
	}
	return append(parts, word[start:])
}

// fold drops letter case, accents and the commas in a number.
func fold(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
		word = norm.NFD.String(cases.Fold().String(word))
	}
	return strings.Map(func(r rune) rune {
		if r == ',' || r >= 0x300 && r <= 0x36f || r >= 0x64b && r <= 0x655 || r == 0x640 { // Arabic has vowel marks and a stretch.
			return -1
		}
		return unicode.ToLower(r)
	}, word)
}

// stem gives the forms of an English word one spelling, which need not be a word.
func stem(word string) string {
	if first, _ := utf8.DecodeRuneInString(word); first >= 0x600 && first <= 0x6ff {
		return withoutArabicPrefix(word)
	}
	if len(word) < 4 || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	if base, ok := strings.CutSuffix(word, "s"); ok && word != "news" && !strings.ContainsAny(base[len(base)-1:], "su") {
		word = base
	}
	for _, ending := range [...]string{"ing", "ed"} {
		if base, ok := strings.CutSuffix(word, ending); ok && len(base) >= 3 && strings.ContainsAny(base, "aeiouy") && !strings.HasSuffix(word, "eed") {
			if word = base; isShortSyllable(base) {
				return base + "e"
			}
			break
		}
	}
	last := len(word) - 1
	switch {
	case strings.HasSuffix(word, "ie"):
		return word[:last-1] + "y"
	case word[last] == 'i' && last >= 2:
		return word[:last] + "y"
	case word[last] == 'e' && last >= 3 && !isShortSyllable(word[:last]), last >= 3 && word[last] == word[last-1]:
		return word[:last]
	}
	return word
}

// isShortSyllable reports whether a final "e" makes another word of s, as of "far" or "plan".
func isShortSyllable(s string) bool {
	vowel := strings.IndexAny(s, "aeiou")
	return vowel > 0 && vowel == len(s)-2 && !strings.ContainsAny(s[vowel+1:], "aeiouswxy")
}

// withoutArabicPrefix drops the conjunction, the preposition and the article that are written as part of a word.
func withoutArabicPrefix(word string) string {
	const leastLetters = 3
	for _, prefixes := range [...][]string{{"و", "ف"}, {"بال", "كال", "لل", "ال"}} {
		for _, prefix := range prefixes {
			if rest, ok := strings.CutPrefix(word, prefix); ok && utf8.RuneCountInString(rest) >= leastLetters {
				word = rest
				break
			}
		}
	}
	return word
}
