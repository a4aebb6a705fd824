// Package support finds what a claim says that its quotes do not, as far as code can tell: numbers,
// units, dates, names and a plain denial.
package support

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"awr/internal/base/text"
)

// Basis is what a claim may draw on.
type Basis struct {
	// Quotes are taken with their row and header, and Sentences are the whole ones around them.
	Quotes, Sentences []string
	// Setting has the titles and headings over the quotes.
	Setting string
	// Question may lend names, but no numbers.
	Question string
	// Uses reports whether the pages have a word in just this spelling.
	Uses func(word string) bool
}

// Fault says what in a claim does not follow from a basis, or returns "".
func Fault(claim string, b Basis) string {
	claim = plain(claim)
	known := plain(strings.Join(b.Quotes, "\n") + "\n" + b.Setting)
	if fault := numberFault(claim, known); fault != "" {
		return fault
	}
	said := wordsOf(known + "\n" + plain(b.Question))
	for _, name := range namesIn(claim, b.Uses) {
		if !hasName(said, name) && !isDateWord(name, known) {
			return fmt.Sprintf("%q is not in its quotes", name)
		}
	}
	for _, word := range spelledWords(claim) {
		if isDateName(word) && !hasName(wordsOf(known), word) && !isDateWord(word, known) && b.Uses != nil && sharesLanguage(claim, b.Uses) {
			return fmt.Sprintf("%q is not in its quotes", word)
		}
	}
	if contradicts(claim, b.Sentences) {
		return "it denies what its quote says, or says what that denies"
	}
	return ""
}

// HasFigure reports whether a text has a number of its own.
func HasFigure(s string) bool { return len(amountsIn(plain(s))) > 0 }

var (
	unmarked = strings.NewReplacer("**", "", "__", "", `\`, "", "<br>", " ", "−", "-", "’", "'", "\u202f", " ", "\u00a0", " ")
	power    = text.Pattern(`[⁰¹²³⁴-⁹]+`)
)

func plain(s string) string {
	return norm.NFKC.String(power().ReplaceAllString(unmarked.Replace(s), "^$0"))
}

func spelledWords(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !text.JoinsWords(r) && r != '_' })
}

func wordsOf(s string) []string { return spelledWords(strings.ToLower(s)) }

// hasName allows for the endings that grammar adds.
func hasName(words []string, name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(words, func(word string) bool {
		short, long := word, name
		if len(short) > len(long) {
			short, long = long, short
		}
		ending, extends := strings.CutPrefix(long, short)
		return extends && (ending == "" || ending == "s" || len(short) > 4 && len(ending) <= 2 && !strings.ContainsAny(ending, "0123456789"))
	})
}

var (
	sentenceStart = text.Pattern(`(?:^|[.!?:;|*"“(\n—-])\s*$`)
	wordWithPlace = text.Pattern(`[\p{Latin}\p{Cyrillic}\p{Greek}\d_]+`)
	german        = text.Pattern(`\b(der|das|und|ist|nicht|eine?|wird|für)\b`)
)

// namesIn returns the words that are plainly names: identifiers, and capitals that no rule of writing explains.
func namesIn(claim string, uses func(string) bool) (names []string) {
	if uses == nil {
		return nil
	}
	// A translation has its own names for places and months, and German gives all nouns a capital.
	capitalsCount := sharesLanguage(claim, uses) && !german().MatchString(claim)
	for _, at := range wordWithPlace().FindAllStringIndex(claim, -1) {
		word := claim[at[0]:at[1]]
		first := []rune(word)[0]
		isIdentifier := !unicode.IsDigit(first) && (strings.Contains(strings.Trim(word, "_"), "_") || strings.ContainsAny(word, "0123456789"))
		startsSentence := sentenceStart().MatchString(claim[max(at[0]-8, 0):at[0]])
		isCapital := unicode.IsUpper(first) && len([]rune(word)) > 2 && !startsSentence && unitOf(word) == "" && !uses(strings.ToLower(word))
		if isIdentifier || isCapital && capitalsCount {
			names = append(names, word)
		}
	}
	return names
}

// sharesLanguage reports whether the pages have a fair share of a claim's ordinary words.
func sharesLanguage(claim string, uses func(string) bool) bool {
	balance := 0
	for _, word := range spelledWords(claim) {
		if first := []rune(word)[0]; unicode.IsLower(first) && uses(word) {
			balance += 2
		} else if unicode.IsLower(first) {
			balance--
		}
	}
	return balance >= 0 && !strings.ContainsFunc(claim, text.IsCJK)
}

var (
	months   = strings.Fields("January February March April May June July August September October November December")
	weekdays = strings.Fields("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
)

func isDateName(word string) bool {
	return word != "May" && slices.Contains(months, word) || slices.Contains(weekdays, word)
}

// isDateWord reports whether a text has a month or a day in a shorter form, or as a date's number.
func isDateWord(word, known string) bool {
	month := slices.Index(months, word) + 1
	if month == 0 && !slices.Contains(weekdays, word) {
		return false
	}
	for _, date := range numericDate().FindAllStringSubmatch(known, -1) {
		if slices.ContainsFunc(date[1:], func(part string) bool { return part != "" && strings.TrimPrefix(part, "0") == fmt.Sprint(month) }) {
			return true
		}
	}
	return slices.Contains(spelledWords(known), word[:3]) || word == "September" && slices.Contains(spelledWords(known), "Sept")
}

var numericDate = text.Pattern(`\b\d{4}[-/.](\d\d?)\b|\b(\d\d?)[/.](\d\d?)[/.]\d{2,4}\b`)

var denial = text.Pattern(`(?i)\b(?:not|no|never|cannot|without|neither|nor|none)\b|n't\b`)

// contradicts recognises a claim that repeats a sentence's words, with a denial more or less.
func contradicts(claim string, sentences []string) bool {
	stems := func(s string) (stems []string) {
		for _, word := range wordsOf(denial().ReplaceAllString(strings.NewReplacer("cannot", "can", "can't", "can", "won't", "will").Replace(s), " ")) {
			if word = strings.TrimSuffix(word, "s"); len(word) > 2 && word != "doe" && word != "did" && word != "the" {
				stems = append(stems, word)
			}
		}
		return stems
	}
	// A leading "No," answers the question.
	claim = answerWord().ReplaceAllString(claim, "")
	own, isContradicted := stems(claim), false
	for _, sentence := range sentences {
		for _, clause := range clauseEnd().Split(plain(sentence), -1) {
			theirs := stems(clause)
			if len(own) < 2 || slices.ContainsFunc(own, func(stem string) bool { return !slices.Contains(theirs, stem) }) || 2*len(own) < len(theirs) {
				continue
			}
			if denial().MatchString(claim) == denial().MatchString(clause) {
				return false
			}
			isContradicted = true
		}
	}
	return isContradicted
}

var (
	answerWord = text.Pattern(`^(?:No|Yes)[,.:] `)
	clauseEnd  = text.Pattern(`[,;:] |[.!?] | but | unless `)
)
