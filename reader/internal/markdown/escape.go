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

const (
	specials          = "[(<*_~`"
	longestListNumber = len("123456789.")
)

// appendWord appends one word of page text. It escapes only what would change the meaning
// of page.md, since every backslash costs a token.
func (l *line) appendWord(word []byte) {
	if !l.inCell && !l.oneLine && (len(l.out) == 0 || l.out[len(l.out)-1] == '\n') {
		if rest := bytes.TrimLeft(word, "0123456789"); len(word) > 1 && len(word) <= longestListNumber && (string(rest) == "." || string(rest) == ")") {
			l.out, word = append(l.out, word[:len(word)-1]...), rest
			l.syntax(`\`)
		} else if startsBlock(word) {
			l.syntax(`\`)
		}
	}
	// TeX that no script has typeset stays as it is.
	isTeX := word[0] == '$' && bytes.Count(word, []byte("$")) == 2 && !bytes.ContainsAny(word, "[<`")
	start := 0
	for !isTeX {
		next := bytes.IndexAny(word[start:], specials)
		if next < 0 {
			break
		}
		at := start + next
		if l.out = append(l.out, word[start:at]...); needsEscape(l.out, word, at) {
			backslashes := len(l.out) - len(bytes.TrimRight(l.out, `\`))
			l.syntax(`\\`[:1+backslashes%2])
		}
		l.out, start = append(l.out, word[at]), at+1
	}
	l.out = append(l.out, word[start:]...)
}

func startsBlock(word []byte) bool {
	switch word[0] {
	case '#':
		return len(bytes.TrimLeft(word, "#")) == 0
	case '-', '=':
		return string(word) != "=" && len(bytes.TrimLeft(word, "-=")) == 0
	case '+', '*':
		return len(word) == 1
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

var (
	backslash    = Syntax.around(`\`)
	labelEscaper = strings.NewReplacer(`\`, backslash+`\`, "[", backslash+"[", "]", backslash+"]", "`", backslash+"`", "<", backslash+"<")
)

// escapeLabel makes text safe inside the brackets of a control or an image.
func escapeLabel(label string) string { return labelEscaper.Replace(label) }

var idInTeX = regexp.MustCompile(`\[(L\d+\]|[a-z]+#)`)

// escapeTeX breaks up what looks like an ID with a space, which TeX ignores.
func escapeTeX(source string) string { return idInTeX.ReplaceAllString(source, "[ $1") }
