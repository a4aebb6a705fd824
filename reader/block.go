package reader

import (
	"iter"
	"slices"
	"strings"

	"awr/reader/internal/blocks"
	"awr/reader/internal/markdown"
)

// Block is a piece of markdown.
type Block struct {
	// Type is "paragraph", "list", "table", "code", "quote" or "controls", or "heading" from [Page.Content].
	Type     string `json:"type"`
	Markdown string `json:"markdown"`
	// Marks say which bytes of Markdown are not the page's own words, and what they are.
	Marks markdown.Marks `json:"marks,omitempty"`
	// Anchor is the fragment of the page's address that leads to the block or to just above it,
	// if there is one.
	Anchor string `json:"anchor,omitempty"`
	// Turns are set if it runs over pages of a document.
	Turns []Turn `json:"turns,omitempty"`
}

// Part is something in a block that [Block.TextWithout] can leave out.
type Part = markdown.Part

// The parts of a block.
const (
	PartLinkID = markdown.LinkID
	// PartControlID is all of a control but PartLabel, which is its label, state and value.
	PartControlID = markdown.ControlID
	PartLabel     = markdown.Label
	PartImage     = markdown.Image
	// PartNumber is a list item's number or letter.
	PartNumber = markdown.Number
	// PartFootnote is the marker that points to one.
	PartFootnote = markdown.Footnote
)

// Text returns the block's words, with no markup and no IDs. A table keeps its bars, and a
// superscript follows a "^".
func (b Block) Text() string { return b.TextWithout(PartLinkID, PartControlID) }

// TextWithout returns the block without its markup and without the parts that are named.
func (b Block) TextWithout(parts ...Part) string { return b.Marks.Plain(b.Markdown, parts...) }

// IDs lists those of the block's links and controls, in order.
func (b Block) IDs() (ids []string) {
	for _, m := range b.Marks.Slice(0, len(b.Markdown)) {
		written := b.Markdown[m.From:m.To]
		if id := strings.Trim(written[strings.IndexByte(written, '#')+1:], "[]: "); id != "" && (m.Part == PartLinkID || m.Part == PartControlID) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Lines yields each line of the block as a block.
func (b Block) Lines() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		at, count := 0, 0
		for line := range strings.SplitSeq(b.Markdown, "\n") {
			if !yield(Block{b.Type, line, b.Marks.Slice(at, at+len(line)), b.AnchorAt(count), nil}) {
				return
			}
			at, count = at+len(line)+1, count+1
		}
	}
}

// Content returns the headings and blocks of the named regions, or of all, in reading order.
func (p *Page) Content(regions ...string) (all []Block) {
	for _, region := range p.Regions {
		if len(regions) == 0 || slices.Contains(regions, region.Name) {
			all = appendContent(all, region.Blocks, region.Sections)
		}
	}
	return all
}

func appendContent(all, content []Block, sections []Section) []Block {
	all = append(all, content...)
	for _, s := range sections {
		all = appendContent(append(all, Block{string(blocks.Heading), s.Heading, s.Marks, s.Anchor, nil}), s.Blocks, s.Sections)
	}
	return all
}
