package region

// minStory is the least text of a document that needs nothing from around it.
const minStory = 200

// dropSurroundings takes out the sidebars and footers beside the box that holds the document,
// however much prose they have, unless most of the main content is there.
func (s *survey) dropSurroundings(units []unit, isMain []bool) {
	var inside, around float32
	outside, first, end := make([]bool, len(s.Blocks)), len(s.Blocks), 0
	for i, block := range s.Blocks {
		mark := s.boxes[block.Index].landmark
		if outside[i] = (mark.region == Aside || mark.region == Footer) && !mark.inContent; outside[i] {
			around += block.Length * flag(isMain[i])
		} else if isMain[i] {
			inside, first, end = inside+block.Length, min(first, i), i+1
		}
	}
	if inside >= minStory && inside > around/2 {
		document := s.boxAround(first, end)
		clear(outside[document.First:document.End])
		drop(units, outside, isMain)
	}
}

// dropTeasers takes out a series of links to other stories that follows the box with an article's
// title and text.
func (s *survey) dropTeasers(units []unit, isMain []bool) {
	const minMembers = 3
	if s.title < 0 {
		return
	}
	story := s.Blocks[s.title].Box
	for s.boxes[story.Index].prose < minStory && s.boxes[story.Index].larger != nil {
		story = s.boxes[story.Index].larger
	}
	teasers := make([]bool, len(s.Blocks))
	for _, box := range s.Boxes {
		facts := &s.boxes[box.Index]
		if facts.likes >= minMembers && facts.text < maxCard && facts.price == 0 && box.First >= story.End && box.End-box.First > 1 && s.leadsElsewhere(box) {
			unit{first: box.First, end: box.End}.set(teasers, true)
		}
	}
	drop(units, teasers, isMain)
}

// drop takes out the units whose blocks are marked.
func drop(units []unit, marked, isMain []bool) {
	for _, u := range units {
		if marked[u.first] && marked[u.end-1] {
			u.set(isMain, false)
		}
	}
}
