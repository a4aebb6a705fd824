package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader/internal/blocks"
	"awr/reader/internal/markdown"
)

// outlineEntry is the kind of piece that an outline is made of.
const outlineEntry blocks.Kind = "outline"

// outlined is a numbered section. What comes before a region's first heading is one too.
type outlined struct {
	number int
	region string
	// heading is nil at the start of a region.
	heading *piece
	parent  *outlined
	// root is the outermost section around this one, and its depth the most levels in it.
	root  *outlined
	depth int
}

// piece is a block or a heading.
type piece struct {
	// order is the piece's place on the page.
	order   int
	kind    blocks.Kind
	text    string
	marks   markdown.Marks
	anchor  string
	turns   []pageTurn
	region  string
	section *outlined
	// isFirst and isLast are set on those blocks of a section.
	isFirst, isLast bool
	// frames is filled in when it is first needed.
	frames []frame
}

// span is the text[from:to] of a piece.
type span struct {
	*piece
	from, to int
}

func whole(p *piece) span { return span{p, 0, len(p.text)} }

func (sp span) content() string { return sp.text[sp.from:sp.to] }

// plain returns the span without markup, link IDs and any other parts that are named.
func (sp span) plain(without ...Part) string {
	return sp.marks.Slice(sp.from, sp.to).Plain(sp.content(), append(without, PartLinkID)...)
}

// within returns as much of the span's start as a number of tokens holds.
func (sp span) within(tokens int) span {
	sp.to = sp.from + text.FitTokens(sp.content(), tokens)
	return sp
}

// selection is what a view shows, before it is cut to a budget.
type selection struct {
	page     *Page
	sections []*outlined
	pieces   []*piece
	// spans has the most wanted first. An offset counts their bytes, so it holds for any budget.
	spans   []span
	notes   []string
	dialect output.Dialect
	// plain is set if the view is written without markup.
	plain bool
	// marksGaps is set if what is skipped within a section is marked.
	marksGaps bool
	// next is the offset of what a cut left, or 0.
	next int
}

func selectAll(p *Page) *selection {
	s := &selection{page: p}
	for _, region := range p.Regions {
		if len(region.Blocks) > 0 {
			s.addSection(region.Name, nil, Section{Blocks: region.Blocks})
		}
		for _, section := range region.Sections {
			s.addSection(region.Name, nil, section)
		}
	}
	s.spans = mainFirst(s.spans)
	return s
}

func (s *selection) addSection(region string, parent *outlined, source Section) {
	section := &outlined{number: len(s.sections) + 1, region: region, parent: parent}
	if section.root = section; parent != nil {
		section.root = parent.root
	}
	section.root.depth = max(section.root.depth, source.Level-2)
	s.sections = append(s.sections, section)
	add := func(kind blocks.Kind, written string, marks markdown.Marks) *piece {
		p := &piece{order: len(s.pieces), kind: kind, text: written, marks: marks, region: region, section: section}
		s.pieces, s.spans = append(s.pieces, p), append(s.spans, whole(p))
		return p
	}
	if source.Level > 0 {
		prefix := strings.Repeat("#", source.Level) + " "
		marks := append(markdown.Marks{{Part: markdown.Syntax, To: len(prefix)}}, source.Marks.Slice(-len(prefix), len(source.Heading))...)
		section.heading = add(blocks.Heading, prefix+source.Heading, marks)
		section.heading.anchor = source.Anchor
	}
	for i, block := range source.Blocks {
		if block.Markdown != "" {
			p := add(blocks.Kind(block.Type), block.Markdown, block.Marks.Slice(0, len(block.Markdown)))
			p.anchor, p.turns, p.isFirst, p.isLast = block.Anchor, turnsIn(block), i == 0, i == len(source.Blocks)-1
		}
	}
	for _, child := range source.Sections {
		s.addSection(region, section, child)
	}
}

func (s *selection) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// mainFirst moves up the main content, and any dialog that stands in its way.
func mainFirst(spans []span) []span {
	first, rest := partition(spans, func(sp span) bool { return sp.region == regionNames["main"] || sp.region == regionNames["dialog"] })
	return append(first, rest...)
}

func partition(spans []span, keep func(span) bool) (kept, dropped []span) {
	for _, sp := range spans {
		if keep(sp) {
			kept = append(kept, sp)
		} else {
			dropped = append(dropped, sp)
		}
	}
	return kept, dropped
}

// headings lists those above a piece, outermost first.
func (p *piece) headings() []*piece {
	var above []*piece
	for section := p.section; section != nil; section = section.parent {
		if section.heading != nil && section.heading != p {
			above = append(above, section.heading)
		}
	}
	slices.Reverse(above)
	return above
}

// path names a section by its own heading and those above it.
func (o *outlined) path(plain bool) string {
	const outerLength, ownLength = 30, 100
	if o.heading == nil {
		return "(no heading)"
	}
	name := func(heading *piece, length int) string {
		from := heading.marks[0].To
		sp := span{heading, from, min(len(heading.text), from+20*length)} // Every subsection names it again.
		if plain {
			return text.Clip(sp.plain(), length)
		}
		return text.Clip(cmp.Or(sp.marks.Slice(sp.from, sp.to).Omit(sp.content(), PartLinkID), sp.content()), length)
	}
	var names []string
	for _, heading := range o.heading.headings() {
		names = append(names, name(heading, outerLength))
	}
	return strings.Join(append(names, name(o.heading, ownLength)), " > ")
}

func regionsOf(spans []span) string {
	var names []string
	for _, sp := range spans {
		if !slices.Contains(names, sp.region) {
			names = append(names, sp.region)
		}
	}
	return strings.Join(names, ", ")
}

// sectionsOf names the sections of some spans as "sections 2-4,7".
func sectionsOf(spans []span) string {
	numbers := make([]int, len(spans))
	for i, sp := range spans {
		numbers[i] = sp.section.number
	}
	slices.Sort(numbers)
	return text.ListNumbers("section", slices.Compact(numbers))
}
