package region

import (
	"slices"

	"awr/reader/internal/blocks"
)

// completeDocument keeps all that is in the box of a manual's text, unless a landmark or a name calls
// it foreign, or the model is sure of that. A line too many there costs a reader less than a hole.
func (s *survey) completeDocument(units []unit, isMain []bool) {
	const ruledOut = 0.02
	first, end := slices.Index(isMain, true), len(isMain)
	if first < 0 {
		return
	}
	for !isMain[end-1] {
		end--
	}
	document := s.boxAround(first, end)
	if !s.isManual(document, isMain) {
		return
	}
	names, foreign := s.namesWithin(document), anyForeign()
	for _, u := range units {
		own := s.boxAround(u.first, u.end)
		isInside := document.First <= u.first && u.end <= document.End && s.boxes[own.Index].region == s.boxes[document.Index].region
		if isInside && u.likelihood() >= ruledOut && names[own.Index]&foreign == 0 {
			u.set(isMain, true)
		}
	}
}

// isManual recognises a text that is mostly chosen, and has listings or a page with little else.
func (s *survey) isManual(document *blocks.Box, isMain []bool) bool {
	const maxFrame, maxControls, minShare = 500, 4, 0.6
	var main, listings float32
	for i := document.First; i < document.End; i++ {
		main += s.Blocks[i].Length * flag(isMain[i])
		listings += flag(s.Blocks[i].Kind == blocks.Code)
	}
	facts := &s.boxes[document.Index]
	isPlain := s.page.text-facts.text < maxFrame && s.page.controls <= maxControls
	return (listings > 0 || isPlain) && main > facts.text*minShare
}

// foreignKinds are the names of the parts that a document may hold and that are not of it.
func foreignKinds() [4]nameSet {
	return [...]nameSet{
		named("ad", "promo", "newsletter", "share", "cta", "modal"), named("related", "recent", "card", "carousel", "widget", "sidebar"),
		named("comment", "reply"), named("nav", "menu", "breadcrumb", "pagination", "toc", "footer", "meta", "tag", "author", "caption"),
	}
}

func anyForeign() (names nameSet) {
	for _, kind := range foreignKinds() {
		names |= kind
	}
	return names
}

// namesWithin returns, for each box, its names and those of the boxes around it that are
// smaller than the document or beside it.
func (s *survey) namesWithin(document *blocks.Box) []nameSet {
	names := make([]nameSet, len(s.Boxes))
	for _, box := range s.Boxes {
		if box.Parent != nil && (box.First > document.First || box.End < document.End) {
			names[box.Index] = names[box.Parent.Index] | s.boxes[box.Index].names
		}
	}
	return names
}
