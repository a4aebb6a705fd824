package risk

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"awr/internal/base/text"
)

//go:embed words.txt
var wordsFile string

// lists has the terms of words.txt, spelled as they occur in a [phrase].
var lists = sync.OnceValue(func() map[string][]string {
	all, name := map[string][]string{}, ""
	for line := range strings.Lines(wordsFile) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			name = strings.Trim(line, "[]")
		default:
			for term := range strings.SplitSeq(line, ", ") {
				all[name] = append(all[name], spell(term))
			}
		}
	}
	return all
})

func spell(term string) string {
	words := fold(term)
	letters := []rune(words)
	edge := func(isAnchored, isOpen bool, anchored string) string {
		if isAnchored {
			return anchored
		} else if isOpen {
			return ""
		}
		return " "
	}
	return edge(term[0] == '^', term[0] == '*' || isUnparted(letters[0]), "^ ") + words +
		edge(strings.HasSuffix(term, "$"), strings.HasSuffix(term, "*") || isUnparted(letters[len(letters)-1]), " $")
}

// isUnparted reports whether spaces are no guide to where words of this letter's script end.
func isUnparted(r rune) bool { return text.IsCJK(r) || r == 'ー' }

// fold leaves the words of a text in lower case and without accents, parted by single spaces.
func fold(s string) string {
	bare := strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f || unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(s))
	var (
		out      strings.Builder
		last     rune
		isParted bool
	)
	for _, r := range norm.NFC.String(strings.NewReplacer("ß", "ss", "ı", "i").Replace(bare)) {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '🗑' {
			isParted = true
			continue
		}
		if last != 0 && (isUnparted(r) != isUnparted(last) || isParted && !isUnparted(r) || last == '🗑' || r == '🗑') {
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		last, isParted = r, false
	}
	return out.String()
}

// phrase is a folded text between the marks of its start and its end.
type phrase string

func phraseOf(s string) phrase { return phrase("^ " + fold(s) + " $") }

var camelCase = text.Pattern(`(\p{Ll})(\p{Lu})`)

// identifier is [phraseOf] for a name such as deleteAccount.
func identifier(s string) phrase { return phraseOf(camelCase().ReplaceAllString(s, "$1 $2")) }

func (p phrase) words() []string { return strings.Fields(strings.Trim(string(p), "^$")) }

// length is about how many words it has, in any script. Numbers do not count.
func (p phrase) length() (count int) {
	for _, word := range p.words() {
		if letters := []rune(word); isUnparted(letters[0]) {
			count += (len(letters) + 2) / 3
		} else if !unicode.IsDigit(letters[0]) {
			count++
		}
	}
	return count
}

// has reports whether a term of one of the lists occurs in it.
func (p phrase) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.ContainsFunc(lists()[name], func(term string) bool { return strings.Contains(string(p), term) })
	})
}

// is reports whether it is one term of a list, and no more.
func (p phrase) is(name string) bool {
	return slices.Contains(lists()[name], strings.Trim(string(p), "^$"))
}

// startsWith reports whether its first word is in one of the lists, in a script that has words.
func (p phrase) startsWith(names ...string) bool {
	words := p.words()
	return len(words) > 0 && !isUnparted([]rune(words[0])[0]) && phraseOf(words[0]).has(names...)
}

// without blanks out the terms of a list.
func (p phrase) without(name string) phrase {
	for _, term := range lists()[name] {
		p = phrase(strings.ReplaceAll(string(p), term, " _ "))
	}
	return p
}

// clauses parts "Review and pay" into its two verbs.
func (p phrase) clauses() (clauses []phrase) {
	for clause := range strings.SplitSeq(string(p.without("and")), "_") {
		clauses = append(clauses, phraseOf(clause))
	}
	return clauses
}

// stake is what its verb does.
func (p phrase) stake() Stake {
	p = p.without("innocent")
	switch {
	case p.has("deletes"):
		return Deletes
	case p.has("ends"), p.has("stop") && p.has("holding"):
		return Ends
	case p.has("pays"):
		return Pays
	case p.has("orders"), p.has("finish") && p.has("deal"):
		return Orders
	case p.has("publishes"):
		return Publishes
	case p.has("sends"):
		return Sends
	}
	return None
}

// labelStake is what a control with this label says that it does.
func labelStake(label string) Stake {
	whole := phraseOf(strings.NewReplacer("&", " and ", "+", " and ", ", ", " and ", " – ", " and ", " — ", " and ", " - ", " and ").Replace(label))
	isQuestion := strings.HasSuffix(label, "?") && whole.length() > 3
	if whole.length() > longestLabel || isQuestion {
		return None
	}
	for _, clause := range whole.clauses() {
		switch stake := clause.stake(); {
		case stake == None:
		case !clause.has("lasting") && (stake == Deletes && clause.has("trifle") || stake == Sends && clause.has("code", "searches")):
		case stake == Deletes && clause.startsWith("deletes", "clears"):
			return stake
		case clause.has("looks"):
		case clause.startsWith("searches"):
		default:
			return stake
		}
	}
	return None
}

var prices = text.Pattern(`\p{Sc} ?\d|\d ?(\p{Sc}|원|円|元|zł|kr\b|Kč|руб|(USD|EUR|GBP|CHF|KRW|JPY|CNY)\b)|\b(USD|EUR|GBP|CHF|KRW|JPY|CNY) ?\d`)

func hasPrice(s string) bool { return prices().MatchString(s) }
