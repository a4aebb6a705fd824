package markdown

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"awr/internal/base/text"
)

// The delimiters of emphasis.
const (
	bold   = "**"
	italic = "*"
	struck = "~~"
)

// separator is white space that is owed, and is paid only if something follows it.
type separator int

const (
	noSeparator separator = iota
	wordGap               // A space, if a word or another ID comes next.
	oneSpace
	newLine
)

type style struct {
	oneLine bool // Breaks become spaces.
	bold    bool // The text is shown in bold as it is.
	inCell  bool
}

// line assembles a run of inline content. What is written to it is page text: it collapses
// the white space and escapes what would read as markup, across element boundaries.
type line struct {
	bytes.Buffer // Page text that is not yet in out.
	style
	out  []byte
	owed separator
	// edges are where marks open and close in out.
	edges []edge
	// delimiters are the open ones. Only the first written of them are in out: the rest
	// wait for text, so that emphasis never begins with a space or encloses nothing.
	delimiters []string
	written    int
	// closed is the delimiter that out ends with, if any.
	closed string
}

func (l *line) reset(s style) *line {
	*l = line{Buffer: l.Buffer, style: s, out: l.out[:0], edges: l.edges[:0], delimiters: l.delimiters[:0]}
	return l
}

// edge opens a mark of a part, or closes the last one if part is 0.
type edge struct {
	at   int
	part Part
}

func (l *line) open(part Part) { l.edges = append(l.edges, edge{len(l.out), part}) }
func (l *line) close()         { l.open(0) }

// syntax appends to out at once.
func (l *line) syntax(markdown string) {
	l.open(Syntax)
	l.out = append(l.out, markdown...)
	l.close()
}

// finish returns the line with its marks in it.
func (l *line) finish() string {
	l.flush()
	var marked strings.Builder
	marked.Grow(len(l.out) + 2*len(l.edges))
	at := 0
	for _, e := range l.edges {
		marked.Write(l.out[at:e.at])
		if at = e.at; e.part == 0 {
			marked.WriteString(closer)
		} else {
			marked.WriteString(opener)
			marked.WriteByte(byte(e.part))
		}
	}
	marked.Write(l.out[at:])
	return marked.String()
}

// add is markup for a part that is not the page's words.
func (l *line) add(part Part, pieces ...string) {
	l.markup(pieces...)
	from := len(l.out)
	for _, piece := range pieces {
		from -= len(piece)
	}
	l.edges = append(l.edges, edge{from, part}, edge{len(l.out), 0})
}

// markup adds text that is markdown already.
func (l *line) markup(pieces ...string) {
	l.flush()
	first, _ := utf8.DecodeRuneInString(pieces[0])
	l.begin(first)
	for _, piece := range pieces {
		l.out = append(l.out, piece...)
	}
}

func (l *line) separate(s separator) {
	l.flush()
	if s == newLine && l.oneLine {
		s = oneSpace
	}
	l.owed = max(l.owed, s)
}

// marked sets what content adds in emphasis, unless it is set so already.
func (l *line) marked(delimiter string, content func()) {
	if slices.Contains(l.delimiters, delimiter) || delimiter == bold && l.bold {
		content()
		return
	}
	l.flush()
	if l.closed == delimiter && l.owed == noSeparator && l.written == len(l.delimiters) {
		l.out, l.edges, l.closed = l.out[:len(l.out)-len(delimiter)], l.edges[:len(l.edges)-2], ""
		l.written++
	}
	l.delimiters = append(l.delimiters, delimiter)
	content()
	l.flush()
	if l.written == len(l.delimiters) {
		l.syntax(delimiter)
		l.closed = delimiter
		l.written--
	}
	l.delimiters = l.delimiters[:len(l.delimiters)-1]
}

// begin writes whatever was waiting for the next visible character.
func (l *line) begin(next rune) {
	switch {
	case len(l.out) == 0:
	case l.owed == newLine:
		l.out = append(l.out, '\n')
	case l.owed == oneSpace,
		l.owed == wordGap && (next == '(' || next == '[' || next == '`' || text.IsWordRune(next) && !text.IsCJK(next)):
		l.out = append(l.out, ' ')
	}
	for ; l.written < len(l.delimiters); l.written++ {
		l.syntax(l.delimiters[l.written])
	}
	l.owed, l.closed = noSeparator, ""
}

func (l *line) flush() {
	pending := l.Bytes()
	for len(pending) > 0 {
		spaces := 0
		for spaces < len(pending) && pending[spaces] <= ' ' {
			spaces++
		}
		end := spaces
		for end < len(pending) && pending[end] > ' ' {
			end++
		}
		first, _ := utf8.DecodeRune(pending[spaces:end])
		if spaces > 0 && !l.isWrappedSentence(pending[:spaces], first) {
			l.owed = max(l.owed, oneSpace)
		}
		if end > spaces {
			l.begin(first)
			l.appendWord(pending[spaces:end])
		}
		pending = pending[end:]
	}
	l.Reset()
}

// isWrappedSentence recognises a line break in the source of a Chinese or Japanese
// sentence, which is no space.
func (l *line) isWrappedSentence(spaces []byte, next rune) bool {
	if next < utf8.RuneSelf || bytes.IndexByte(spaces, '\n') < 0 {
		return false
	}
	last, _ := utf8.DecodeLastRune(l.out)
	return text.IsUnspaced(last) && text.IsUnspaced(next)
}

// Escape makes one line of plain text safe to place in page.md.
func Escape(plain string) string {
	l := line{style: style{oneLine: true}}
	l.WriteString(plain)
	l.flush()
	return string(l.out)
}
