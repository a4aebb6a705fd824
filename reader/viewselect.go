package reader

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader/internal/blocks"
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
	region  string
	section *outlined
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

// selection is what a view shows, before it is cut to a budget.
type selection struct {
	page     *Page
	sections []*outlined
	pieces   []*piece
	// spans has the most wanted first. An offset counts their bytes, so it holds for any budget.
	spans   []span
	notes   []string
	dialect output.Dialect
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
	add := func(kind blocks.Kind, markdown string) *piece {
		p := &piece{order: len(s.pieces), kind: kind, text: markdown, region: region, section: section}
		s.pieces, s.spans = append(s.pieces, p), append(s.spans, whole(p))
		return p
	}
	if source.Level > 0 {
		section.heading = add(blocks.Heading, strings.Repeat("#", source.Level)+" "+source.Heading)
	}
	for _, block := range source.Blocks {
		if block.Markdown != "" {
			add(blocks.Kind(block.Type), block.Markdown)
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

// idMarks matches link IDs and the openings of controls, which are not the page's words.
var idMarks = regexp.MustCompile(`(^|[^\\]) ?\[(?:L\d+\]|[a-z]+#[A-Z]\d+)`)

var linkMarks = regexp.MustCompile(` \[L\d+\]`)

// path names a section by its own heading and those above it.
func (o *outlined) path() string {
	const outerLength, ownLength = 30, 100
	if o.heading == nil {
		return "(no heading)"
	}
	name := func(heading *piece, length int) string {
		_, words, _ := strings.Cut(heading.text, " ")
		words = words[:min(len(words), 20*length)] // Every subsection names it again.
		return text.Clip(linkMarks.ReplaceAllString(words, ""), length)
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

// sectionsOf names the sections of some spans as "sections 2-4,7", which --section reads.
func sectionsOf(spans []span) string {
	numbers := make([]int, len(spans))
	for i, sp := range spans {
		numbers[i] = sp.section.number
	}
	slices.Sort(numbers)
	return listNumbers("section", slices.Compact(numbers))
}

// listNumbers names some things by their rising numbers, as in "pages 2-4,7".
func listNumbers(noun string, numbers []int) string {
	const maxRanges = 8
	if len(numbers) == 1 {
		return noun + " " + strconv.Itoa(numbers[0])
	}
	var ranges []string
	for len(numbers) > 0 && len(ranges) < maxRanges {
		last := 0
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		name := strconv.Itoa(numbers[0])
		if last > 0 {
			name += "-" + strconv.Itoa(numbers[last])
		}
		ranges, numbers = append(ranges, name), numbers[last+1:]
	}
	list := noun + "s " + strings.Join(ranges, ",")
	if len(numbers) > 0 {
		list += fmt.Sprintf(" and %d more", len(numbers))
	}
	return list
}
