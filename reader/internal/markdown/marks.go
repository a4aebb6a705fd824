package markdown

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Part is what a stretch of markdown is, if not the page's own words.
type Part byte

// The parts, as the letters that page.json stores.
const (
	Syntax      Part = 'S' // Escapes, emphasis, bullets, indents and the like.
	Fence       Part = 'F' // The line that opens or closes a listing.
	Rule        Part = 'R' // The line under a table's header.
	Gap         Part = 'G' // A tag that keeps words apart.
	Superscript Part = 'U' // The tag that opens one.
	LinkID      Part = 'L'
	ControlID   Part = 'C' // All of a control but its label.
	Label       Part = 'T' // A control's label, state and value.
	Image       Part = 'I'
	Number      Part = 'N' // A list item's number or letter.
	Footnote    Part = 'O' // The marker that points to one.
)

// Mark says what the bytes [From:To] of some markdown are.
type Mark struct {
	Part     Part
	From, To int
}

// Marks are in order and do not overlap. As text they are "S0-2 L7-11".
type Marks []Mark

// Slice returns the marks of markdown[from:to].
func (marks Marks) Slice(from, to int) (within Marks) {
	for _, m := range marks[sort.Search(len(marks), func(i int) bool { return marks[i].To > from }):] {
		if m.From >= to {
			break
		}
		within = append(within, Mark{m.Part, max(m.From, from) - from, min(m.To, to) - from})
	}
	return within
}

// Omit returns markdown without some of its parts, and without the lines that this empties.
func (marks Marks) Omit(markdown string, parts ...Part) string {
	out, at := make([]byte, 0, len(markdown)), 0
	for _, m := range marks {
		if !slices.Contains(parts, m.Part) || m.To > len(markdown) {
			continue
		}
		out, at = append(out, markdown[at:m.From]...), m.To
		last, next := byte('\n'), (markdown[at:min(at+1, len(markdown))] + " ")[0]
		if len(out) > 0 {
			last = out[len(out)-1]
		}
		switch {
		case m.Part == Superscript:
			out = append(out, '^')
		case m.Part == Gap && strings.IndexByte(" \n.,;:)", next) < 0:
			out = append(out, ' ')
		case m.Part == LinkID && last == ' ':
			out = out[:len(out)-1]
		case next == '\n' && last == '\n':
			at++
		}
	}
	return strings.TrimSuffix(string(append(out, markdown[at:]...)), "\n")
}

// Plain is [Marks.Omit] for all syntax, and for the parts that are named.
func (marks Marks) Plain(markdown string, without ...Part) string {
	return marks.Omit(markdown, slices.Concat(without, []Part{Syntax, Fence, Rule, Gap, Superscript})...)
}

// MarshalText implements [encoding.TextMarshaler].
func (marks Marks) MarshalText() ([]byte, error) {
	out := make([]byte, 0, 10*len(marks))
	for _, m := range marks {
		out = strconv.AppendInt(append(out, ' ', byte(m.Part)), int64(m.From), 10)
		out = strconv.AppendInt(append(out, '-'), int64(m.To), 10)
	}
	return out[min(1, len(out)):], nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (marks *Marks) UnmarshalText(stored []byte) error {
	end := 0
	for word := range strings.FieldsSeq(string(stored)) {
		first, last, _ := strings.Cut(word[1:], "-")
		from, err := strconv.Atoi(first)
		to, _ := strconv.Atoi(last)
		if err != nil || from < end || to <= from {
			return fmt.Errorf("the mark %.20q is out of order", word)
		}
		*marks, end = append(*marks, Mark{Part(word[0]), from, to}), to
	}
	return nil
}

// While a block is put together, its marks travel in the string, so that lists and tables can
// move text about. A mark is opener, its part, its text and closer. No cleaned text has these bytes.
const opener, closer = "\x01", "\x02"

func (p Part) around(markdown string) string {
	if markdown == "" {
		return ""
	}
	return opener + string(p) + markdown + closer
}

// separateMarks takes the marks out of a string. One within another interrupts it.
func separateMarks(marked []byte) (string, Marks) {
	var marks Marks
	open, out, from := make([]Part, 0, 4), marked[:0], 0
	for i := 0; i < len(marked); i++ {
		c := marked[i]
		if c != opener[0] && c != closer[0] {
			out = append(out, c)
			continue
		}
		if len(open) > 0 && from < len(out) {
			marks = append(marks, Mark{open[len(open)-1], from, len(out)})
		}
		if from = len(out); c == opener[0] && i+1 < len(marked) {
			i++
			open = append(open, Part(marked[i]))
		} else if len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	return string(out), marks
}

// width is the length that a marked string has in page.md.
func width(marked string) int { return len(marked) - 3*strings.Count(marked, opener) }

// startsWith looks past the marks that open a string.
func startsWith(marked string, prefixes ...string) bool {
	for len(marked) > 1 && marked[0] == opener[0] {
		marked = marked[2:]
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(marked, prefix) })
}
