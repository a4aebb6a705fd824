// Package lexicon tells the words that programmers choose from data and credentials, by their spelling.
package lexicon

import (
	"strings"
	"unicode"

	"awr/internal/base/text"
)

// Among reports whether a list of words, with a space around each, has this one.
func Among(list, word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}

// Words splits a name at punctuation and at capitals, and puts it in lower case.
func Words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name[:min(len(name), longestPhrase)] {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !text.IsWordRune(r) })
}

// Last is the last word, or "".
func Last(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[len(list)-1]
}

// IsPlural goes by English endings.
func IsPlural(word string) bool { return Singular(word) != word }

// Singular takes an English plural's ending off.
func Singular(word string) string {
	for _, rule := range [][2]string{{"people", "person"}, {"ies", "y"}, {"sses", "ss"}, {"liases", "lias"}, {"tatuses", "tatus"}, {"xes", "x"}, {"ches", "ch"}, {"ss", "ss"}, {"us", "us"}, {"is", "is"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(word, rule[0]); ok && word != "s" {
			return stem + rule[1]
		}
	}
	return word
}

// CamelCase joins words into a name.
func CamelCase(parts []string) string {
	var name strings.Builder
	for i, part := range parts {
		if i > 0 {
			part = Capitalised(part)
		}
		name.WriteString(part)
	}
	return name.String()
}

// Capitalised raises the first letter.
func Capitalised(s string) string {
	for _, r := range s {
		return string(unicode.ToUpper(r)) + s[len(string(r)):]
	}
	return s
}
