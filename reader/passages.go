package reader

import (
	"cmp"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/reader/internal/blocks"
)

// Passage is what [View.Find] matches as one, in a form that an index of many pages can keep.
type Passage struct {
	Headings []string `json:"h,omitempty"`
	Anchor   string   `json:"a,omitempty"`
	// Text is markdown with no IDs. It leaves out the headings, and a row has its table's header.
	Text string `json:"t"`
	// Titles may define a name: its headings, a row's first cell, or an item's term.
	Titles []Title `json:"d,omitempty"`
	IsSide bool    `json:"s,omitempty"`
}

// Title is a line that may name what a passage is about, and how surely it would.
type Title struct {
	Text   string  `json:"t"`
	Weight float64 `json:"w"`
}

// Passages cuts up the main content and the asides. Menus would match every page of a site, so they
// count only where there is nothing else.
func (p *Page) Passages() (all []Passage) {
	spans := selectAll(p.restyled(LinksNone, PartControlID, PartLabel)).spans
	if own, _ := partition(spans, func(sp span) bool { return sp.region == regionNames["main"] || sp.region == regionNames["aside"] }); len(own) > 0 {
		spans = own
	}
	found, isIndex := passagesOf(spans), p.isIndex()
	for i, own := range found {
		first, shown := own.spans[0], own.spans
		if last := shown[len(shown)-1]; first.kind == blocks.Heading && !own.hasProse() {
			description := descriptionAfter(found, i, last.section)
			if description == nil && last.kind == blocks.Heading && i+1 < len(found) {
				description = []int{i + 1} // Its first member says more than nothing.
			}
			for _, next := range description {
				shown = slices.Concat(shown, found[next].spans)
			}
		}
		if own.isRecord && !text.HasWord(first.plain()) {
			continue
		}
		var pieces []string
		for j, sp := range shown {
			if sp.kind != blocks.Heading {
				pieces = append(pieces, sp.standingAlone())
			} else if j > 0 { // Another term for the same text.
				pieces = append(pieces, strings.TrimLeft(sp.content(), "# "))
			}
		}
		all = append(all, Passage{first.headingPath(), first.place(), strings.Join(pieces, "\n\n"), own.titles(), isIndex || !own.isMain()})
	}
	return all
}

// isIndex recognises a page of short lines that link elsewhere. It has every name, and defines none.
func (p *Page) isIndex() bool {
	const leastLinked, longestEntry = 0.8, 120
	lines, entries := 0, 0
	for _, block := range p.Content(regionNames["main"]) {
		for line := range block.Lines() {
			if line.Markdown != "" {
				lines++
			}
			if len(line.Markdown) <= longestEntry && len(line.IDs()) > 0 {
				entries++
			}
		}
	}
	return float64(entries) > leastLinked*float64(lines)
}

// Names returns those that a passage may define, without what stands before a dot.
func (p Passage) Names() (names []string) {
	for _, title := range p.Titles {
		names = append(names, lastParts(titleNames(title.Text))...)
	}
	return names
}

// NamesAsked returns those of a query, in the form of [Passage.Names].
func NamesAsked(query string) []string { return lastParts(namesAsked(query)) }

func lastParts(names []string) (parts []string) {
	for _, name := range names {
		parts = append(parts, name[strings.LastIndexByte(name, '.')+1:])
	}
	return parts
}

// Match is a passage that an index has found, with its BM25 score.
type Match struct {
	Passage
	Score float64
	// Key is the caller's own.
	Key int64

	sureness float64
}

// Rank orders matches as [View.Find] does: the definitions of a name that is asked for, and then by score.
func Rank(query string, matches []Match) {
	names, weigh := namesAsked(query), weigher(query)
	for i, m := range matches {
		own := m.Text
		if len(m.Headings) > 0 {
			own = m.Headings[len(m.Headings)-1] + "\n" + own
		}
		if matches[i].Score *= weigh(strings.ReplaceAll(own, `\`, ""), !m.IsSide); !m.IsSide {
			matches[i].sureness = sureness(m.Titles, names)
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(b.sureness, a.sureness), cmp.Compare(b.Score, a.Score))
	})
}
