package reader

import (
	"strings"

	"awr/internal/base/text"
	"awr/reader/internal/blocks"
)

// Chunk is a section of a page's main content, or a part of one that is too long.
type Chunk struct {
	// Headings are those above it, outermost first, and Anchor the fragment that leads to it, if any.
	Headings []string
	Anchor   string
	// Part counts the chunks of its section that come before it.
	Part int
	// Text is markdown, with no controls.
	Text string
}

// forExport returns the page's main content alone, with no controls.
func (p *Page) forExport(links LinkStyle) *selection {
	s := selectAll(p.restyled(links, PartControlID, PartLabel))
	s.spans, _ = partition(s.spans, func(sp span) bool { return sp.region == regionNames["main"] })
	return s
}

// MainMarkdown returns the main content with no controls. Its outermost headings are "##".
func (p *Page) MainMarkdown(links LinkStyle) string {
	var pieces []string
	for _, sp := range p.forExport(links).spans {
		if pieces = append(pieces, sp.text); sp.kind == blocks.Heading {
			pieces[len(pieces)-1] = sp.text[1:]
		}
	}
	return strings.Join(pieces, "\n\n")
}

// Chunks cuts the main content along its sections. A long table is cut between rows and keeps its
// header, and a long listing is cut between lines into whole fences. Only a row or a line of code
// that is too long by itself makes a chunk larger than maxTokens.
func (p *Page) Chunks(maxTokens int, links LinkStyle) (chunks []Chunk) {
	var section *outlined
	room, part := 0, 0
	for _, sp := range withBareHeadings(p.forExport(links).spans) {
		for sp.kind != blocks.Heading && sp.from < sp.to {
			if sp.section != section {
				section, room, part = sp.section, 0, 0
			}
			written := sp.standingAlone()
			if room > 0 && text.FitTokens(written, room) == len(written) {
				chunks[len(chunks)-1].Text += "\n\n" + written
				room, sp.from = room-text.Tokens(written)-gapTokens, sp.to
				continue
			}
			start := sp.chunkStart(maxTokens)
			chunk := Chunk{Headings: sp.headingPath(), Anchor: sp.place(), Part: part, Text: start.standingAlone()}
			if part == 0 && section.heading != nil && section.heading.anchor != "" {
				chunk.Anchor = section.heading.anchor
			}
			chunks, part, room, sp.from = append(chunks, chunk), part+1, maxTokens-text.Tokens(chunk.Text)-gapTokens, start.to
		}
	}
	return chunks
}

// withBareHeadings makes text of the headings that have none, such as a function's other signatures.
// They go with the next section beside them, or else stand alone.
func withBareHeadings(spans []span) []span {
	for i := len(spans) - 1; i >= 0; i-- {
		own, next := *spans[i].piece, spans[min(i+1, len(spans)-1)]
		if own.kind != blocks.Heading || i < len(spans)-1 && (next.section == own.section || next.section.parent == own.section) {
			continue
		}
		if next.section.parent == own.section.parent {
			own.section = next.section
		}
		start := own.marks[0].To
		own.kind, own.text, own.marks = blocks.Paragraph, own.text[start:], own.marks.Slice(start, len(own.text))
		spans[i] = whole(&own)
	}
	return spans
}

// standingAlone returns the span with the table header or the fences that it needs.
func (sp span) standingAlone() string {
	repeated, lineStart := sp.opening(unlimited)
	return repeated + strings.TrimPrefix(lineStart, "… ") + strings.TrimSuffix(sp.content(), "\n") + sp.closing()
}

// chunkStart returns as much of a span as a chunk holds, in whole rows and lines of code.
func (sp span) chunkStart(tokens int) span {
	repeated, _ := sp.opening(unlimited)
	start, atLineEnd := sp.start(max(tokens-text.Tokens(repeated)-1, 1))
	if f := sp.frameAt(start.to); f != nil && !atLineEnd {
		from := min(max(start.to, f.body), sp.to)
		if start.to = sp.to; strings.Contains(sp.text[from:sp.to], "\n") {
			start.to = from + strings.IndexByte(sp.text[from:], '\n') + 1
		}
		if f.closing != "" && start.to+len(f.closing) >= f.end {
			start.to = min(f.end, sp.to)
		}
	}
	return start
}

// headingPath returns the words of the headings above a piece, and its own if it is one.
func (p *piece) headingPath() (path []string) {
	const longest = 100
	headings := p.headings()
	if p.kind == blocks.Heading {
		headings = append(headings, p)
	}
	for _, heading := range headings {
		path = append(path, text.Line(whole(heading).within(longest).plain(PartControlID, PartLabel)))
	}
	return path
}
