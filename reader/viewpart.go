package reader

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader/internal/blocks"
)

const (
	// gapTokens is the cost of the line ends around a block.
	gapTokens = 2
	// minRoom is the fewest tokens that a header must leave for content.
	minRoom = 40
	// repeatShare is the part of the room that repeated headings may take, and a repeated
	// table header too, so that there is always some for new text.
	repeatShare = 3
	// minClip is the fewest tokens that a title or a heading is clipped to.
	minClip = 12
	// gapMark stands for what is skipped.
	gapMark = "[…]"
	// unlimited is a budget that nothing reaches.
	unlimited = math.MaxInt32
)

// part writes as much of the selection as a budget holds, from an offset.
func (s *selection) part(offset, budget int) (string, error) {
	rest, total := skip(s.spans, offset)
	if offset > 0 {
		if len(rest) == 0 {
			return "", output.NotFound.Errorf("offset %d is past the end of this view of %s", offset, s.page.ID).
				WithHint("Take the offset from the last part's Note, and keep the view the same.")
		}
		s.note("Continued from offset %d.", offset)
	}
	write, extra := s.writeMarkdown, 0
	if s.plain {
		write = s.writePlain
	}
	if s.marksGaps {
		extra = 2 * (text.Tokens(gapMark) + gapTokens)
	}
	all := s.header(unlimited) + write(rest, unlimited)
	if budget == 0 || text.FitTokens(all, budget) == len(all) {
		return all, nil
	}
	// The real note is never longer than this one.
	longest := s.cutNote(text.Tokens(all), regionsOf(rest), total)
	clip := budget
	for clip > minClip && text.Tokens(s.header(clip, longest)) > budget/2 {
		clip /= 2
	}
	room := budget - text.Tokens(s.header(clip, longest))
	if room < minRoom {
		return "", output.Usage.Errorf("a budget of %d tokens leaves no room after the header", budget).WithHint("Allow at least %d.", budget-room+minRoom+minClip)
	}
	taken, length := fill(rest, room, extra, s.page.marker()), 0
	for _, sp := range taken {
		length += sp.to - sp.from
	}
	left, leftLength := skip(rest, length)
	if len(left) == 0 {
		return s.header(clip) + write(taken, room), nil
	}
	leftTokens := 0
	for _, sp := range left {
		leftTokens += text.Tokens(sp.content())
	}
	s.next = total - leftLength + length
	s.notes = append(s.notes, s.cutNote(min(leftTokens, text.Tokens(all)), regionsOf(left), s.next))
	return s.header(clip) + write(taken, room), nil
}

func (s *selection) cutNote(tokens int, regions string, offset int) string {
	return NoteView.Notef("Cut: %d tokens of %s are left.", tokens, regions).
		WithAdvice("For more, ask again with %s.", output.Setting(fmt.Sprint("offset ", offset))).Say(s.dialect)
}

// skip drops the first bytes of some spans. It also returns how many they had in all.
func skip(spans []span, bytes int) (rest []span, total int) {
	for _, sp := range spans {
		skipped := min(max(bytes-total, 0), sp.to-sp.from)
		total += sp.to - sp.from
		if sp.from = runeStart(sp.text, sp.from+skipped); sp.from < sp.to {
			rest = append(rest, sp)
		}
	}
	return rest, total
}

// header writes the page's header with the view's notes. What the page itself supplies is
// clipped to a number of tokens a line.
func (s *selection) header(clip int, notes ...string) string {
	p := *s.page
	p.Title, p.Author, p.Published = clipTokens(p.Title, clip), clipTokens(p.Author, clip), clipTokens(p.Published, clip)
	own := p.Notes.Say(s.dialect)
	for i, note := range own {
		own[i] = clipTokens(note, 2*min(clip, unlimited/2))
	}
	var out strings.Builder
	p.writeHeader(&out, slices.Concat(own, s.notes, notes), s.plain)
	return out.String()
}

// place returns what places a piece: its region and headings, less those that are shown
// already, and the tokens that each heading may take. It marks them as shown.
func place(p *piece, room int, shown map[any]bool) (region string, unshown []*piece, limit int) {
	if !shown[p.region] {
		region = p.region
	}
	headings, limit := p.headings(), minClip
	if len(headings) > 0 {
		limit = max(minClip, room/repeatShare/p.section.root.depth)
	}
	for _, heading := range headings[max(0, len(headings)-room/repeatShare/limit):] {
		if !shown[heading] {
			unshown, shown[heading] = append(unshown, heading), true
		}
	}
	shown[p.region], shown[p] = true, true
	return region, unshown, limit
}

// lead is [place] as lines of markdown.
func lead(p *piece, room int, shown map[any]bool) (lines string) {
	region, headings, limit := place(p, room, shown)
	if region != "" {
		lines = "\n## " + region + "\n"
	}
	for _, heading := range headings {
		lines += "\n" + clipTokens(heading.text, limit) + "\n"
	}
	return lines
}

// fill takes spans until the room is used up. It cuts a table between rows, and any other
// block only if no part could hold it whole. Each run of spans costs extra tokens more.
func fill(spans []span, room, extra int, marker *pageMarker) []span {
	var taken []span
	shown, left := map[any]bool{}, room
	for _, sp := range spans {
		repeated, lineStart := sp.opening(room / repeatShare)
		alone := text.Tokens(lead(sp.piece, room, map[any]bool{})+repeated+lineStart) + gapTokens
		if last := len(taken) - 1; (last < 0 || !sp.follows(taken[last])) && (!shown[sp.piece] || !sp.isListed()) {
			left, alone = left-extra, alone+extra
		}
		// Spans that are not in the page's order may each need their mark.
		if last := len(taken) - 1; last >= 0 && sp.order < taken[last].order {
			marker.last = ""
		}
		mark := text.Tokens(marker.mark(sp.place()))
		if left, alone = left-mark, alone+mark; shown[sp.piece] && sp.kind == blocks.Table {
			repeated = ""
		}
		left -= text.Tokens(lead(sp.piece, room, shown)+repeated+lineStart) + gapTokens
		cost := text.Tokens(sp.content() + sp.closing())
		if cost <= left {
			taken, left = append(taken, sp), left-cost
			continue
		}
		start, atLineEnd := sp.start(left)
		hasBlock := slices.ContainsFunc(taken, func(sp span) bool { return sp.kind != blocks.Heading })
		fits := text.Tokens(start.content()+start.closing()) <= left
		switch tooLarge := alone+cost > room; {
		case len(taken) == 0, fits && atLineEnd && (tooLarge || sp.kind == blocks.Table), fits && tooLarge && !hasBlock && left >= minClip:
			return append(taken, start)
		}
		// A heading goes with its text, into the next part.
		for hasBlock && taken[len(taken)-1].kind == blocks.Heading {
			taken = taken[:len(taken)-1]
		}
		break
	}
	return taken
}

// start returns a start of the span that is within a number of tokens once it is closed.
func (sp span) start(tokens int) (start span, atLineEnd bool) {
	start = sp
	for reserved := 0; ; {
		start.to, atLineEnd = sp.cut(tokens - reserved)
		needed := text.Tokens(start.closing())
		if needed <= reserved {
			return start, atLineEnd
		}
		reserved = needed
	}
}

// isListed reports whether the span is rows or items, between which nothing else may stand.
func (sp span) isListed() bool { return sp.kind == blocks.Table || sp.kind == blocks.List }

// follows reports whether nothing of a section lies between two spans.
func (sp span) follows(before span) bool {
	if sp.piece == before.piece {
		return sp.from == before.to
	}
	return before.piece != nil && sp.section == before.section && sp.order == before.order+1 && sp.from == 0 && before.to == len(before.text)
}

// gapsAround reports whether text of its section is skipped before and after one of the spans,
// which are in the page's order.
func (s *selection) gapsAround(spans []span, i int) (before, after bool) {
	sp := spans[i]
	if !s.marksGaps || sp.kind == outlineEntry {
		return false, false
	}
	if i == 0 || spans[i-1].section != sp.section || spans[i-1].kind == blocks.Heading {
		before = sp.kind != blocks.Heading && (!sp.isFirst || sp.from > 0 && sp.kind != blocks.Table)
	} else {
		before = !sp.follows(spans[i-1]) && (sp.piece != spans[i-1].piece || !sp.isListed())
	}
	endsSection := i == len(spans)-1 || spans[i+1].section != sp.section
	return before, endsSection && sp.kind != blocks.Heading && (!sp.isLast || sp.to < len(sp.text) && sp.kind != blocks.Table)
}

// writeMarkdown lays spans out as page.md does, in the page's order and under their headings.
func (s *selection) writeMarkdown(spans []span, room int) string {
	var (
		out      strings.Builder
		previous span
	)
	marker := s.page.marker()
	shown, spans := map[any]bool{}, inPageOrder(spans)
	for i, sp := range spans {
		gapBefore, gapAfter := s.gapsAround(spans, i)
		repeated, lineStart := sp.opening(room / repeatShare)
		placed := lead(sp.piece, room, shown)
		if sp.piece != previous.piece {
			placed += marker.mark(sp.place())
		}
		if gapBefore {
			placed += "\n" + gapMark + "\n"
		}
		out.WriteString(placed)
		switch {
		case sp.piece == previous.piece && sp.kind == blocks.Table:
			repeated = ""
		case sp.piece == previous.piece && sp.kind == blocks.List:
		case placed == "" && sp.kind == previous.kind && (sp.kind == blocks.Controls || sp.kind == outlineEntry):
		default:
			out.WriteByte('\n')
		}
		out.WriteString(repeated + lineStart + strings.TrimSuffix(sp.content(), "\n") + sp.closing() + "\n")
		if previous = sp; gapAfter {
			out.WriteString("\n" + gapMark + "\n")
		}
	}
	return out.String()
}

// writePlain is [writeMarkdown] without markup and link IDs.
func (s *selection) writePlain(spans []span, room int) string {
	var lines []string
	shown, spans := map[any]bool{}, inPageOrder(spans)
	for i, sp := range spans {
		gapBefore, gapAfter := s.gapsAround(spans, i)
		isNew := !shown[sp.piece]
		region, headings, limit := place(sp.piece, room, shown)
		lines = append(lines, region)
		for _, heading := range headings {
			lines = append(lines, whole(heading).within(limit).plain())
		}
		if gapBefore {
			lines = append(lines, gapMark)
		}
		if isNew {
			lines = append(lines, sp.tableHeader().within(room/repeatShare).plain())
		}
		if lines = append(lines, sp.plain()); gapAfter {
			lines = append(lines, gapMark)
		}
	}
	return strings.Join(slices.DeleteFunc(lines, text.IsBlank), "\n")
}
