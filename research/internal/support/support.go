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
	// Question may lend names, but no number other than a product's version.
	Question string
	// Uses reports whether the pages have a word in just this spelling.
	Uses func(word string) bool
}

// Fault says what in a claim does not follow from a basis, or returns "".
func Fault(claim string, b Basis) string {
	claim = plain(claim)
	known := plain(strings.Join(b.Quotes, "\n") + "\n" + withoutStrayNumbers(plain(b.Setting), claim))
	for _, product := range productVersion().FindAllStringSubmatch(plain(b.Question), -1) {
		if strings.Contains(claim, product[1]) && unitOf(product[2]) == "" {
			known += "\n" + product[1]
		}
	}
	if fault := numberFault(claim, known); fault != "" {
		return fault
	}
	said := wordsOf(strings.Join(append([]string{known, plain(b.Question), b.Question}, b.Quotes...), "\n"))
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
	unmarked  = strings.NewReplacer("**", "", "__", "", `\`, "", "<br>", " ", "−", "-", "’", "'", "\u202f", " ", "\u00a0", " ")
	power     = text.Pattern(`[⁰¹²³⁴-⁹]+`)
	starPower = text.Pattern(`(\d)\*\*(\d+)\b([^*]|$)`)
	dashSign  = text.Pattern("(^|[ (\\[`])–(\\d)")
	// numberedName parts TLSv1.2, SHA-256 and v3 from their numbers.
	numberedName   = text.Pattern(`\b(?:([A-Z]{2,})[v-]?|v)(\d[\d.]*)\b`)
	productVersion = text.Pattern(`\pL (\p{Lu}\pL+ \d{1,2}(?:\.\d+)*)\b ?(\pL*)`)
	settingNumber  = text.Pattern(`(?:(\pL+) )?(?:\b[A-Z]\.)?(\d+(?:[-.,/]\d+)*)( ?[\pL%]+)?`)
)

func plain(s string) string {
	s = unmarked.Replace(dashSign().ReplaceAllString(starPower().ReplaceAllString(s, "$1^$2$3"), "$1-$2"))
	return numberedName().ReplaceAllString(norm.NFKC.String(power().ReplaceAllString(s, "^$0")), "$1 $2")
}

// withoutStrayNumbers leaves titles and headings their dates and amounts, and a number that a claim has
// after the same word, as in "PostgreSQL 15". Any other, such as a section's, is no figure.
func withoutStrayNumbers(setting, claim string) string {
	claim = strings.ToLower(claim)
	return settingNumber().ReplaceAllStringFunc(setting, func(match string) string {
		parts := settingNumber().FindStringSubmatch(match)
		word, isLong := strings.ToLower(parts[1]), len(parts[2]) > 3 && !strings.Contains(parts[2], ".")
		isVersion := word != "" && word != "chapter" && (strings.Contains(claim, "version ") || strings.ContainsFunc(claim, text.IsCJK))
		if isLong || isVersion || unitOf(strings.TrimSpace(parts[3])) != "" || word != "" && strings.Contains(claim, word+" "+parts[2][:1]) || !strings.ContainsAny(claim, "0123456789") ||
			slices.ContainsFunc(months, func(month string) bool { return strings.Contains(match, month) }) {
			return match
		}
		return parts[1] + " " + parts[3]
	})
}

// UnitIn returns the first unit that a table's header names, or "".
func UnitIn(header string) string {
	for _, word := range spelledWords(header) {
		if len(word) > 1 && unitOf(word) != "" {
			return word
		}
	}
	return ""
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

var commonAcronyms = strings.Fields("API CPU RAM SQL URL")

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
		isBrand := unicode.IsUpper(first) && word != strings.ToUpper(word) && strings.ContainsFunc(word[len(string(first)):], unicode.IsUpper)
		isCapital := unicode.IsUpper(first) && len([]rune(word)) > 2 && (!startsSentence || isBrand) && unitOf(word) == "" && !uses(strings.ToLower(word)) &&
			!slices.Contains(commonAcronyms, strings.TrimSuffix(word, "s"))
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
			said := own
			if len(sentences) == 1 && len(own) > 3 { // The quote may have "it" for the subject.
				said = own[1:]
			}
			if len(own) < 2 || slices.ContainsFunc(said, func(stem string) bool { return !slices.Contains(theirs, stem) }) || 2*len(own) < len(theirs) {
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
