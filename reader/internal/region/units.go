package region

import (
	"awr/reader/internal/blocks"
	"awr/reader/internal/dom"
)

// maxCard is the most text in a repeated box that is a card rather than a section.
const maxCard = 400

// units divides the page into the runs of blocks that must not be parted.
func (s *survey) units() []unit {
	var units []unit
	next := 0
	posts := named("post", "comment", "reply", "review")
	for _, box := range s.Boxes {
		isBlock := box.First < box.End && s.Blocks[box.First].Box == box
		if box.First == next && box.End > next && (isBlock || s.isWhole(box, posts)) {
			facts := &s.boxes[box.Index]
			isPost := !isBlock && facts.kin > 1 && (facts.names&posts != 0 || box.Node.Data == "article")
			units, next = append(units, unit{first: box.First, end: box.End, isPost: isPost}), box.End
		}
	}
	return units
}

// isWhole reports whether a box is a form, a figure, a post or a card, as opposed to a
// part of the page's layout that has the same tag.
func (s *survey) isWhole(box *blocks.Box, posts nameSet) bool {
	facts := &s.boxes[box.Index]
	holdsTitle := box.First <= s.title && s.title < box.End
	switch tag := box.Node.Data; {
	case tag == "figure", tag == "details":
		return facts.text < s.page.text/2
	case tag == "form", tag == "fieldset":
		return facts.controls > 0 && !holdsTitle && facts.prose <= s.page.prose/2
	case holdsTitle:
		return false
	case tag == "dl": // A term stays with its definition.
		return true
	case tag == "article" || facts.names&posts != 0 || dom.Attr(box.Node, "role") == "article":
		// A lone post is told from the page's one article by its size.
		isOneOfMany := facts.kin > 1 || facts.text < s.page.text/3
		return isOneOfMany && (facts.kinProse > 0 || facts.link < facts.text/2) && facts.headings < 4
	}
	return facts.likes > 2 && facts.text < maxCard && facts.links+facts.price > 0
}
