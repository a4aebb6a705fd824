package lexicon

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"awr/internal/base/schema"
	"awr/internal/base/text"
)

const (
	hidden = "…"
	// A value outside these lengths is not looked for in text.
	shortestSecret, longestSecret = 5, 4096
	// inAddress matches a character that does not end an address.
	inAddress   = "[^\\s\"'`<>()]"
	secretNames = " key apikey token secret password passwd pwd pass passphrase auth authorization signature sig session sid cookie credential jwt "
)

var (
	// addressPattern matches a word that has a scheme, a host with a path, or a query.
	addressPattern = text.Pattern(inAddress + `*(?:://|(?:\w\.\w+|localhost|\}\})(?::\d+)?/|\?[\w.%\[\]-]+=|\w:[^\s@/]+@\w)` + inAddress + `*|\B/\w` + inAddress + `*`)
	// credentialPattern matches a value with the word before it that may say what it is.
	credentialPattern = text.Pattern(`(?i)(?:(?:key|token|secret|password|passwd|pwd|signature|authorization)["'*]*\s*[:=]\s*(?:bearer |basic |token )?|\bbearer |\s(?:-u|--user) )["'` + "`" + `]?([^\s"'` + "`" + `<>,;&()]+)`)
	// personPattern matches an email address, a phone number, and a word with a digit that is called a password.
	personPattern   = text.Pattern(`[\w.+-]+@[\w-]+\.[\w.-]*\w|\+\d[\d ()-]{7,}\d|((?i:password) (?:is )?)\w*\d\w*`)
	longWordPattern = text.Pattern(`[\w-]{16,}`)
)

// Prose takes credentials out of the names and descriptions that people give to requests.
type Prose struct {
	secrets  map[string]bool
	replacer *strings.Replacer
}

// IsSecretName reports whether a field, header or variable of this name holds a credential.
func IsSecretName(name string) bool {
	return CredentialIn(name) || Among(secretNames, Singular(Last(Words(name))))
}

// Hide notes a credential, to be taken out wherever it stands. It may start with its scheme.
func (p *Prose) Hide(value string) {
	value = value[strings.LastIndex(value, " ")+1:]
	if len(value) < shortestSecret || len(value) > longestSecret || IsBlankToFill(value) {
		return
	}
	if p.secrets == nil {
		p.secrets = map[string]bool{}
	}
	p.secrets[value], p.replacer = true, nil
}

// IsBlankToFill reports whether a value only stands for a credential, as YOUR_API_KEY does.
func IsBlankToFill(value string) bool {
	return strings.ContainsAny(value[:1], "{<[$") || !slices.ContainsFunc(Words(value), func(word string) bool {
		return !IsOrdinary(word) && !Among(" your string bearer here ", word)
	})
}

// Learn notes the credentials among the fields of a JSON value.
func (p *Prose) Learn(field string, value any) {
	schema.Walk(field, value, func(field string, value any) {
		if written, isText := value.(string); isText && IsSecretName(field) {
			p.Hide(written)
		}
	})
}

// Clean returns text without the credentials that were noted, and without what looks like one.
func (p *Prose) Clean(text string) string {
	if p.replacer == nil {
		var pairs []string
		for _, secret := range slices.SortedFunc(maps.Keys(p.secrets), func(a, b string) int { return len(b) - len(a) }) {
			pairs = append(pairs, secret, hidden)
		}
		p.replacer = strings.NewReplacer(pairs...)
	}
	var cleaned strings.Builder
	for line := range strings.Lines(text) {
		cleaned.WriteString(p.cleanLine(line))
	}
	return cleaned.String()
}

func (p *Prose) cleanLine(text string) string {
	if strings.ContainsAny(text, "/?@") { // Most lines need no search.
		text = addressPattern().ReplaceAllStringFunc(text, cleanAddress)
	}
	text = credentialPattern().ReplaceAllStringFunc(p.replacer.Replace(text), func(match string) string {
		value := credentialPattern().FindStringSubmatch(match)[1]
		isWord := strings.TrimFunc(strings.TrimRight(value, ".:"), unicode.IsLetter) == "" && !MayBeToken(value, false)
		if len(value) < shortestSecret || isWord || IsBlankToFill(value) {
			return match
		}
		return strings.TrimSuffix(match, value) + hidden
	})
	return longWordPattern().ReplaceAllStringFunc(personPattern().ReplaceAllString(text, "${1}"+hidden), func(word string) string {
		if LooksLikeKey(word) {
			return hidden
		}
		return word
	})
}

// LooksLikeKey reports whether a word has a long run of digits mixed with letters.
func LooksLikeKey(word string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(word, func(r rune) bool { return r == '_' || r == '-' }), func(run string) bool {
		isMixed := strings.ContainsFunc(run, unicode.IsLetter) && strings.ContainsFunc(run, unicode.IsDigit)
		return len(run) >= 12 && isMixed && LooksLikeData(run)
	})
}

// cleanAddress drops an address's credentials, the values of its query, and the tokens in its path.
func cleanAddress(address string) string {
	end := strings.IndexAny(address+"?", "?#")
	place, rest := address[:end], address[end:]
	scheme, afterScheme, hasScheme := strings.Cut(place, "://")
	if scheme += "://"; !hasScheme {
		scheme, afterScheme = "", place
	}
	segments := strings.Split(afterScheme, "/")
	segments[0] = segments[0][strings.LastIndex(segments[0], "@")+1:]
	for _, i := range tokensIn(segments[1:]) {
		segments[1+i] = hidden
	}
	pairs := strings.Split(rest, "&")
	for i, pair := range pairs {
		if name, value, _ := strings.Cut(pair, "="); value != "" && !strings.ContainsAny(value[:1], "{<$") {
			pairs[i] = name + "=" + hidden
		}
	}
	return scheme + strings.Join(segments, "/") + strings.Join(pairs, "&")
}

func tokensIn(segments []string) (places []int) {
	afterBearer := false
	for i, segment := range segments {
		isName := segment == "" || strings.ContainsAny(segment[:1], "{:") || IsVersion(segment)
		if !isName && (MayBeToken(segment, afterBearer) || LooksLikeKey(segment)) {
			places = append(places, i)
		}
		afterBearer = afterBearer || BearsToken(segment)
	}
	return places
}

// IsAddress reports whether a request's name is only its address, as Postman makes it by default.
func IsAddress(name string) bool {
	parts := strings.Fields(name)
	if len(parts) > 1 && Among(" get post put patch delete head options ", strings.ToLower(parts[0])) {
		parts = parts[1:]
	}
	if len(parts) == 0 || addressPattern().FindString(parts[0]) == "" {
		return false
	}
	return len(parts) == 1 || strings.Contains(parts[0], "=") // A query's value may have spaces.
}
