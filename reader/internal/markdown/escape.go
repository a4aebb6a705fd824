package markdown

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"awr/internal/base/text"
)

// idLike matches the start of anything in brackets that page.md gives a meaning.
var idLike = regexp.MustCompile(`^\[(?:[Ll]\d+\]|[a-z]+#[A-Z]\d|image[:\]]|\^|(?:[Ll]\d+|[a-z]+#[A-Z]?)$)`)

const specials = "[(<*_~`"

// appendEscaped appends one word of page text to out. It escapes only what would change
// the meaning of page.md, since every backslash costs a token.
func appendEscaped(out, word []byte, mayStartBlock bool) []byte {
	if mayStartBlock && (len(out) == 0 || out[len(out)-1] == '\n') && startsBlock(word) {
		out = append(out, '\\')
	}
	if word[0] == '$' && bytes.Count(word, []byte("$")) == 2 && !bytes.ContainsAny(word, "[<`") {
		return append(out, word...) // TeX that no script has typeset.
	}
	for start := 0; start < len(word); {
		next := bytes.IndexAny(word[start:], specials)
		if next < 0 {
			return append(out, word[start:]...)
		}
		at := start + next
		if out = append(out, word[start:at]...); needsEscape(out, word, at) {
			if backslashes := len(out) - len(bytes.TrimRight(out, `\`)); backslashes%2 == 1 {
				out = append(out, '\\')
			}
			out = append(out, '\\')
		}
		out, start = append(out, word[at]), at+1
	}
	return out
}

func startsBlock(word []byte) bool {
	switch word[0] {
	case '#':
		return len(bytes.TrimLeft(word, "#")) == 0
	case '-', '=':
		return len(word) > 1 && len(bytes.TrimLeft(word, "-=")) == 0
	case '>', '|':
		return true
	}
	return false
}

func needsEscape(out, word []byte, at int) bool {
	before, _ := utf8.DecodeLastRune(out)
	rest := word[at+1:]
	switch word[at] {
	case '[':
		return len(rest) > 0 && idLike.Match(word[at:min(len(word), at+32)])
	case '(':
		return before == ']'
	case '<':
		return len(rest) > 0 && (rest[0] == '/' || rest[0] == '!' || rest[0] == '?' || rest[0]|0x20 >= 'a' && rest[0]|0x20 <= 'z')
	case '*':
		// Without a star that can open emphasis, those that could close it are harmless.
		return len(rest) > 0 || before == '*'
	case '_':
		return len(rest) > 0 && !text.IsWordRune(before) && before != '}' && (before != '_' || bytes.HasSuffix(out, []byte(`\_`)))
	case '~':
		return len(rest) > 0 && rest[0] == '~'
	}
	return true
}

var labelEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "`", "\\`", "<", `\<`)

// escapeLabel makes text safe inside the brackets of a control or an image.
func escapeLabel(label string) string { return labelEscaper.Replace(label) }

var idInTeX = regexp.MustCompile(`\[(L\d+\]|[a-z]+#)`)

// escapeTeX breaks up what looks like an ID with a space, which TeX ignores.
func escapeTeX(source string) string { return idInTeX.ReplaceAllString(source, "[ $1") }
