package reader

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"awr/internal/base/text"
	"awr/reader/internal/markdown"
)

// frame is a table or a fence within a piece. A cut inside it needs mending on both sides.
type frame struct {
	// start is where the frame begins, body where its rows or code do, and end where it ends.
	start, body, end int
	// opening is the table's header or the opening fence, and closing the closing fence.
	opening, closing string
	// margin is the indentation and quote marks of its lines.
	margin string
}

func (p *piece) findFrames() []frame {
	frames, isOpen := []frame{}, false
	lineStart := func(at int) int { return strings.LastIndexByte(p.text[:max(at, 0)], '\n') + 1 }
	for _, m := range p.marks {
		if m.Part != markdown.Fence && m.Part != markdown.Rule {
			continue
		}
		start, written := lineStart(m.From), p.text[m.From:m.To]
		margin := strings.Map(func(r rune) rune {
			if r != '>' {
				return ' ' // In place of a list's marker.
			}
			return r
		}, p.text[start:m.From])
		switch {
		case isOpen:
			frames[len(frames)-1].end, isOpen = m.To, false
		case m.Part == markdown.Fence:
			closing := margin + strings.Repeat("`", strings.Count(written, "`"))
			frames, isOpen = append(frames, frame{start, m.To + 1, m.To + 1, margin + written, closing, margin}), true
		default:
			header, end := lineStart(start-1), m.To
			for row := range strings.SplitSeq(p.text[min(end+1, len(p.text)):], "\n") {
				if !strings.HasPrefix(strings.TrimLeft(row, "> "), "|") {
					break
				}
				end += 1 + len(row)
			}
			frames = append(frames, frame{header, m.To + 1, end, p.text[header:m.To], "", margin})
		}
	}
	return frames
}

// frameAt returns the frame that a cut at a position would split, or nil.
func (p *piece) frameAt(position int) *frame {
	if position == 0 || position == len(p.text) {
		return nil
	}
	if p.frames == nil {
		p.frames = p.findFrames()
	}
	i := sort.Search(len(p.frames), func(i int) bool { return p.frames[i].end > position })
	if i < len(p.frames) && p.frames[i].start < position {
		return &p.frames[i]
	}
	return nil
}

// opening is what must come before a span for it to read as it did in its piece.
func (sp span) opening(maxHeader int) (repeated, lineStart string) {
	f := sp.frameAt(sp.from)
	if f != nil && sp.from >= f.body {
		if repeated = f.opening + "\n"; f.closing == "" {
			repeated = clipTokens(f.opening, maxHeader) + "\n"
		}
	}
	switch {
	case sp.from == 0 || sp.text[sp.from-1] == '\n':
		return repeated, ""
	case f != nil && f.closing != "":
		return repeated, f.margin
	}
	return repeated, "… " // It also keeps the rest of a line from passing as a heading.
}

// tableHeader returns the header of the table in whose rows the span begins, or an empty span.
func (sp span) tableHeader() span {
	if f := sp.frameAt(sp.from); f != nil && f.closing == "" && sp.from >= f.body {
		return span{sp.piece, f.start, f.body}
	}
	return span{piece: sp.piece}
}

// closing is what must come after a span.
func (sp span) closing() string {
	if f := sp.frameAt(sp.to); f != nil && f.closing != "" && sp.to >= f.body {
		return "\n" + f.closing
	}
	return ""
}

// cut returns where to end a start of the span that is within a number of tokens: between
// list items or lines if it can, else between sentences, words or characters. It reports
// whether it found the end of a line. The start is never empty.
func (sp span) cut(tokens int) (end int, atLineEnd bool) {
	fits := sp.content()[:text.FitTokens(sp.content(), tokens)]
	if len(fits) == sp.to-sp.from {
		return sp.to, true
	}
	if end := sp.lastLineEnd(fits); end > sp.from {
		return end, true
	}
	if open := strings.LastIndexByte(fits, '['); open > 0 && !strings.Contains(fits[open:], "]") {
		fits = fits[:max(1, open-1)] // Keep an ID whole, and with the word before it.
	}
	for _, marks := range [][]string{{". ", "? ", "! ", "。", "？", "！"}, {" ", "、", "，"}} {
		best := 0
		for _, mark := range marks {
			if i := strings.LastIndex(fits, mark); i >= 0 {
				best = max(best, i+len(mark))
			}
		}
		if best > len(fits)/2 {
			return sp.from + best, false
		}
	}
	return runeStart(sp.text, sp.from+max(1, len(fits))), false
}

// lastLineEnd returns the position after the best line end in a start of the span, or 0.
func (sp span) lastLineEnd(fits string) int {
	fallback := 0
	for i := strings.LastIndexByte(fits, '\n'); i >= 0; i = strings.LastIndexByte(fits[:i], '\n') {
		end := sp.from + i + 1
		if f := sp.frameAt(end); f != nil && (end <= f.body || f.closing != "" && end+len(f.closing) >= f.end) {
			continue // One side would be a header with no row, or an empty fence.
		}
		if fallback = max(fallback, end); i < len(fits)/2 {
			break
		}
		if !strings.HasPrefix(sp.text[end:], " ") || sp.frameAt(end) != nil {
			return end
		}
	}
	return fallback
}

// runeStart moves a position forward to the start of a character.
func runeStart(s string, position int) int {
	for position < len(s) && !utf8.RuneStart(s[position]) {
		position++
	}
	return position
}

func clipTokens(s string, tokens int) string {
	if text.FitTokens(s, tokens) == len(s) {
		return s
	}
	kept := s[:text.FitTokens(s, max(tokens-text.Tokens("…"), len("######")))]
	if open := strings.LastIndexByte(kept, '['); open > 0 && !strings.Contains(kept[open:], "]") {
		kept = kept[:open]
	}
	return kept + "…"
}

// inPageOrder sorts spans and joins those that touch.
func inPageOrder(spans []span) []span {
	sorted := slices.SortedFunc(slices.Values(spans), func(a, b span) int {
		if a.piece == b.piece {
			return a.from - b.from
		}
		return a.order - b.order
	})
	joined := sorted[:0]
	for _, sp := range sorted {
		if last := len(joined) - 1; last >= 0 && joined[last].piece == sp.piece && joined[last].to == sp.from {
			joined[last].to = sp.to
		} else {
			joined = append(joined, sp)
		}
	}
	return joined
}
