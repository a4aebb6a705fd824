package htmlfile

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// skimmer splits HTML where [html.Tokenizer] does. It copies nothing and leaps over texts and
// values, since a second pass of the tokenizer would add a sixth to the time of a conversion.
type skimmer struct {
	rest []byte
	// rawText is the element just opened, if its content is not markup.
	rawText atom.Atom
}

// token is a piece of the source. A doctype counts as a comment.
type token struct {
	kind       html.TokenType
	name       atom.Atom
	raw        []byte
	attributes int
}

func (s *skimmer) next() (t token) {
	rest, end := s.rest, 0
	if s.rawText != 0 {
		end, s.rawText = rawTextEnd(rest, s.rawText), 0
	}
	if end == 0 {
		end = textEnd(rest)
	}
	switch {
	case len(rest) == 0:
	case end > 0:
		t.kind = html.TextToken
	case isLetter(rest[1]):
		t, end = readTag(rest, 1)
		switch t.name {
		case atom.Iframe, atom.Noembed, atom.Noframes, atom.Noscript, atom.Plaintext, atom.Script, atom.Style, atom.Textarea, atom.Title, atom.Xmp:
			s.rawText = t.name
		}
	case rest[1] == '/' && isLetter(rest[2]):
		if t, end = readTag(rest, 2); t.kind != html.ErrorToken {
			t.kind = html.EndTagToken
		}
	default:
		t.kind, end = html.CommentToken, commentEnd(rest)
	}
	t.raw, s.rest = rest[:end], rest[end:]
	return t
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isSpace(c byte) bool {
	return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f')
}

func endsName(c byte) bool { return c <= '>' && (c == '>' || c == '/' || isSpace(c)) }

// after returns the place past the next c, or the end of source.
func after(source []byte, from int, c byte) int {
	if i := bytes.IndexByte(source[from:], c); i >= 0 {
		return from + i + 1
	}
	return len(source)
}

func skipSpace(source []byte, i int) int {
	for i < len(source) && isSpace(source[i]) {
		i++
	}
	return i
}

func textEnd(source []byte) int {
	for i := after(source, 0, '<'); i < len(source); i = after(source, i, '<') {
		if c := source[i]; isLetter(c) || c == '!' || c == '?' || c == '/' && i+1 < len(source) {
			return i - 1
		}
	}
	return len(source)
}

func commentEnd(source []byte) int {
	for i := after(source, 0, '>'); ; i = after(source, i, '>') {
		if i == len(source) || !bytes.HasPrefix(source, []byte("<!--")) ||
			bytes.HasSuffix(source[:i], []byte("-->")) || bytes.HasSuffix(source[len("<!--"):i], []byte("--!>")) {
			return i
		}
	}
}

func rawTextEnd(source []byte, name atom.Atom) int {
	spelled := []byte(name.String())
	for i := after(source, 0, '<'); i < len(source) && name != atom.Plaintext; i = after(source, i, '<') {
		if name == atom.Script && bytes.HasPrefix(source[i:], []byte("!--")) { // The rules from here are intricate, and rarely needed.
			tokens := html.NewTokenizer(io.MultiReader(strings.NewReader("<script>"), bytes.NewReader(source)))
			tokens.Next()
			tokens.Next()
			return min(len(source), len(tokens.Raw()))
		}
		if end := i + 1 + len(spelled); source[i] == '/' && end < len(source) && endsName(source[end]) && bytes.EqualFold(source[i+1:end], spelled) {
			return i - 1
		}
	}
	return len(source)
}

// readTag reads a tag whose name starts at i. One that never ends is an [html.ErrorToken].
func readTag(source []byte, i int) (t token, end int) {
	name := make([]byte, 0, 32)
	for ; i < len(source) && !endsName(source[i]); i++ {
		c := source[i]
		if isLetter(c) {
			c |= 0x20
		}
		name = append(name, c)
	}
	t.kind, t.name = html.StartTagToken, atom.Lookup(name)
	for i = skipSpace(source, i); i < len(source); i = skipSpace(source, i) {
		switch source[i] {
		case '>':
			if t.kind == html.StartTagToken && source[i-1] == '/' { // Whether the slash ends a value turns on repeated names.
				t.kind = html.NewTokenizer(bytes.NewReader(source[:i+1])).Next()
			}
			return t, i + 1
		case '/':
			if i++; i < len(source) && source[i] == '>' {
				t.kind = html.SelfClosingTagToken
			}
		default:
			t.attributes++
			i = attributeEnd(source, i+1)
		}
	}
	return token{}, len(source)
}

func attributeEnd(source []byte, i int) int {
	for i < len(source) && source[i] != '=' && !endsName(source[i]) {
		i++
	}
	if i = skipSpace(source, i); i == len(source) || source[i] != '=' {
		return i
	}
	if i = skipSpace(source, i+1); i < len(source) && (source[i] == '"' || source[i] == '\'') {
		return after(source, i+1, source[i])
	}
	for i < len(source) && source[i] != '>' && !isSpace(source[i]) {
		i++
	}
	return i
}
