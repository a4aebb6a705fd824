package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader/internal/blocks"
	"awr/reader/internal/dom"
	"awr/reader/internal/formats/unpack"
)

// The anchors of a document's blocks start so, and end with a number.
const pageAnchor, slideAnchor = "page=", "slide="

// Turn says that a block goes on to another page of its document.
type Turn struct {
	// Line counts the block's lines that start before that page.
	Line int `json:"line"`
	Page int `json:"page"`
}

// pagesOf reads the anchor and the turns that a format has put around a block.
func pagesOf(block *html.Node) (anchor string, turns []Turn) {
	if block.Parent == nil || !dom.Has(block.Parent, unpack.PageAttribute) {
		return "", nil
	}
	for written := range strings.FieldsSeq(dom.Attr(block.Parent, unpack.TurnsAttribute)) {
		var turn Turn
		if _, err := fmt.Sscanf(written, "%d:%d", &turn.Line, &turn.Page); err == nil {
			turns = append(turns, turn)
		}
	}
	return pageAnchor + dom.Attr(block.Parent, unpack.PageAttribute), turns
}

// AnchorAt returns the fragment that leads to a line of the block, counted from 0.
func (b Block) AnchorAt(line int) string {
	anchor := b.Anchor
	for _, turn := range b.Turns {
		if turn.Line <= line {
			anchor = pageAnchor + strconv.Itoa(turn.Page)
		}
	}
	return anchor
}

// pageTurn is a [Turn] by the bytes of a piece.
type pageTurn struct{ at, page int }

func turnsIn(b Block) (turns []pageTurn) {
	at, line := 0, 0
	for _, turn := range b.Turns {
		for ; line < turn.Line && at < len(b.Markdown); line++ {
			at += strings.IndexByte(b.Markdown[at:]+"\n", '\n') + 1
		}
		turns = append(turns, pageTurn{min(at, len(b.Markdown)), turn.Page})
	}
	return turns
}

// place returns the fragment that leads to the start of a span.
func (sp span) place() string {
	count, _ := slices.BinarySearchFunc(sp.turns, sp.from+1, func(t pageTurn, at int) int { return cmp.Compare(t.at, at) })
	if count == 0 {
		return sp.anchor
	}
	return pageAnchor + strconv.Itoa(sp.turns[count-1].page)
}

// pageMarker writes a mark wherever what is shown is from another page than what came before.
type pageMarker struct {
	isPaged bool
	last    string
}

func (p *Page) marker() *pageMarker { return &pageMarker{isPaged: p.Pages > 1} }

// mark returns a paragraph to stand before what has an anchor, or "".
func (m *pageMarker) mark(anchor string) string {
	number, isPage := strings.CutPrefix(anchor, pageAnchor)
	if !m.isPaged || !isPage || anchor == m.last {
		return ""
	}
	m.last = anchor
	return "\n[page " + number + "]\n"
}

// keepPages keeps what is on some pages or slides. A paragraph that runs over is kept whole.
func (s *selection) keepPages(numbers []int) error {
	if s.page.Pages == 0 {
		return output.Usage.Errorf("%s has no pages to choose from", s.page.ID).WithHint("Only a PDF or a presentation has. %s lists its sections.", output.Setting("outline"))
	} else if first := slices.Min(numbers); first > s.page.Pages {
		return output.NotFound.Errorf("%s has no page %d: it has %d", s.page.ID, first, s.page.Pages).WithHint("Pages are counted from 1 in the file, whatever is printed on them.")
	}
	chosen := map[int]bool{}
	for _, number := range numbers {
		chosen[number] = number <= s.page.Pages
	}
	var kept []span
	for _, sp := range s.spans {
		page, _ := strconv.Atoi(strings.TrimPrefix(strings.TrimPrefix(sp.anchor, pageAnchor), slideAnchor))
		from := sp.from
		for _, turn := range append(slices.Clone(sp.turns), pageTurn{at: sp.to}) {
			if !sp.isListed() && sp.kind != blocks.Code {
				turn.at = map[bool]int{true: sp.to, false: from}[chosen[page]]
			}
			if last := len(kept) - 1; chosen[page] && turn.at > from && last >= 0 && kept[last].piece == sp.piece && kept[last].to == from {
				kept[last].to = turn.at
			} else if chosen[page] && turn.at > from {
				kept = append(kept, span{sp.piece, from, turn.at})
			}
			from, page = turn.at, turn.page
		}
	}
	shown := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(numbers))), func(number int) bool { return !chosen[number] })
	if s.spans = kept; len(kept) == 0 {
		s.note("Nothing is on %s of %d.", text.ListNumbers("page", shown), s.page.Pages)
	} else {
		s.note("Only %s of %d.", text.ListNumbers("page", shown), s.page.Pages)
	}
	return nil
}
