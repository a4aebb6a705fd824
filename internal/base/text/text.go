// Package text cleans and measures human text in any script.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable drops what a reader cannot see but a terminal or a model might obey: control
// codes, direction overrides, zero-width and tag characters, and icon-font glyphs.
// Newlines and tabs stay, and unusual spaces become plain ones.
func Printable(s string) string {
	for i := range len(s) {
		if c := s[i]; c >= 0x7f || c < ' ' && c != '\n' && c != '\t' {
			return strings.Map(printable, s)
		}
	}
	return s
}

func printable(r rune) rune {
	switch {
	case r >= ' ' && r < 0x7f, r == '\n', r == '\t':
		return r
	case r == '\r':
		return -1
	case r == '\u3000':
		return r // The ideographic space is part of CJK typography.
	case unicode.IsSpace(r):
		return ' '
	case r < 0xa0, r == '\u00ad', r == '\u200b', r == '\u200e', r == '\u200f', r == '\ufeff',
		r >= '\u202a' && r <= '\u202e', r >= '\u2060' && r <= '\u2069',
		r >= '\ue000' && r <= '\uf8ff', r >= 0xe0000 && r <= 0xe007f, r >= 0xf0000:
		return -1
	}
	return r
}

// Line makes s one printable line, with single spaces and none at either end.
func Line(s string) string {
	s = strings.TrimSpace(Printable(s))
	if !strings.ContainsAny(s, "\n\t") && !strings.Contains(s, "  ") {
		return s
	}
	return strings.Join(strings.Fields(s), " ")
}

// Clip shortens s to at most limit characters, marking a cut with an ellipsis.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	count, cut := 0, 0
	for i := range s {
		if count == limit-1 {
			cut = i
		}
		if count++; count > limit {
			return strings.TrimRight(s[:cut], " ") + "…"
		}
	}
	return s
}

// IsBlank reports whether s holds nothing but white space.
func IsBlank(s string) bool { return strings.TrimSpace(s) == "" }

// HasWord reports whether s holds a letter or a digit.
func HasWord(s string) bool { return strings.IndexFunc(s, IsWordRune) >= 0 }

// IsWordRune reports whether r is a letter or a digit.
func IsWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// IsCJK reports whether r is a Chinese, Japanese or Korean letter.
func IsCJK(r rune) bool { return r >= 0x1100 && (isHan(r) || isKana(r) || isHangul(r)) }

// IsUnspaced reports whether r belongs to writing that puts no space between words.
func IsUnspaced(r rune) bool {
	return r >= 0x3001 && r <= 0x303f || r >= 0xff01 && r <= 0xff60 || isHan(r) || isKana(r)
}

func isHan(r rune) bool { return r >= 0x2e80 && unicode.Is(unicode.Han, r) }
func isKana(r rune) bool {
	return r >= 0x3041 && r <= 0x30ff && r != '・' || r >= 0xff66 && r <= 0xff9f
}
func isHangul(r rune) bool { return unicode.Is(unicode.Hangul, r) }

// Weight is how many Latin letters it takes to say as much as r does.
func Weight(r rune) float32 {
	switch {
	case r <= ' ', r == '\u3000':
		return 0
	case r < 0x1100:
		return 1
	case isHan(r):
		return 2.6
	case isHangul(r):
		return 2.1
	case isKana(r):
		return 1.5
	}
	return 1
}

// Length measures s in Latin letters, so that a text and its translation come out alike.
func Length(s string) float32 {
	var length float32
	for _, r := range s {
		length += Weight(r)
	}
	return length
}

// SplitsWord reports whether a cut at a byte offset falls between two letters or digits of one word.
func SplitsWord(s string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:at])
	after, _ := utf8.DecodeRuneInString(s[at:])
	return JoinsWords(before) && JoinsWords(after)
}

// JoinsWords reports whether r makes one word with a letter or digit that touches it.
func JoinsWords(r rune) bool { return IsWordRune(r) && !IsCJK(r) && !IsUnspaced(r) }

// UnixLines ends each line of s with a line feed alone.
func UnixLines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// Letters returns the letters and digits of s.
func Letters(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !IsWordRune(r) }), "")
}
