package region

import (
	"slices"

	"golang.org/x/net/html/atom"

	"awr/reader/internal/blocks"
	"awr/reader/internal/dom"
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
	foreign, least := anyForeign(), float32(ruledOut)
	if reference := s.referenceAround(document, units, isMain); reference != nil {
		document, foreign, least = reference, foreignToReference(), 0
	} else if !s.isManual(document, isMain) {
		return
	}
	s.keepFootnotes(document, isMain)
	names := s.namesWithin(document)
	for _, u := range units {
		own := s.boxAround(u.first, u.end)
		isInside := document.First <= u.first && u.end <= document.End && s.boxes[own.Index].region == s.boxes[document.Index].region
		if isInside && u.likelihood() >= least && names[own.Index]&foreign == 0 {
			u.set(isMain, true)
		}
	}
}

// referenceAround returns the main landmark around the chosen text, if the model left out code there
// that no name calls foreign. The signatures and members of an API have too little prose for it.
func (s *survey) referenceAround(chosen *blocks.Box, units []unit, isMain []bool) *blocks.Box {
	if !s.boxes[chosen.Index].inContent {
		return nil
	}
	whole := chosen
	for whole.Parent != nil && s.boxes[whole.Parent.Index].inContent {
		whole = whole.Parent
	}
	names, foreign, hasCode := s.namesWithin(whole), foreignToReference(), false
	for _, u := range units {
		if isMain[u.first] || u.first < whole.First || u.end > whole.End {
			continue
		}
		own := s.boxAround(u.first, u.end)
		if s.boxes[own.Index].region != Main || names[own.Index]&foreign != 0 {
			continue
		}
		if u.isPost {
			return nil
		}
		hasCode = hasCode || s.Blocks[u.first].Kind == blocks.Code || dom.Find(own.Node, atom.Code) != nil
	}
	if !hasCode {
		return nil
	}
	return whole
}

// foreignToReference allows for the captions of tables, and for members that are a type's.
func foreignToReference() nameSet { return anyForeign() &^ named("caption", "member") }

// keepFootnotes keeps the box of notes that follows a manual's text.
func (s *survey) keepFootnotes(document *blocks.Box, isMain []bool) {
	for _, box := range s.Boxes[document.Index:] {
		if box.First != document.End || s.boxes[box.Index].region != Main {
			continue
		}
		for word := range nameWords(box.Node) {
			if word == "footnote" || word == "footnotes" {
				unit{first: box.First, end: box.End}.set(isMain, true)
				return
			}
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
