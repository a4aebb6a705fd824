package region

import "slices"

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
		s.drop(units, outside, isMain)
	}
}

// dropLastFooter takes out a short footer that follows the page's own main landmark, however
// little that holds, as on a page of links.
func (s *survey) dropLastFooter(units []unit, isMain []bool) {
	const maxFooter = 1000
	var length float32
	footer := make([]bool, len(s.Blocks))
	for i, block := range slices.Backward(s.Blocks) {
		mark := s.boxes[block.Index].landmark
		if mark.inContent && isMain[i] && length < maxFooter {
			s.drop(units, footer, isMain)
			return
		}
		footer[i] = mark.region == Footer && !mark.inContent
		length += block.Length * flag(isMain[i])
	}
}

// dropSequels takes out the comments, and any series of links to other stories, that follow the
// box with an article's title and text.
func (s *survey) dropSequels(units []unit, isMain []bool) {
	const minMembers, sure = 3, 0.7
	if s.title < 0 {
		return
	}
	story := s.Blocks[s.title].Box
	for s.boxes[story.Index].prose < minStory && s.boxes[story.Index].larger != nil {
		story = s.boxes[story.Index].larger
	}
	article := story
	for article != nil && article.Node.Data != "article" {
		article = article.Parent
	}
	sequels, comments := make([]bool, len(s.Blocks)), named("comment")
	for _, box := range s.Boxes {
		facts := &s.boxes[box.Index]
		if box.First < story.End || box.End-box.First < 2 || sequels[box.First] {
			continue
		}
		whole := unit{first: box.First, end: box.End}
		isTeaser := facts.likes >= minMembers && facts.text < maxCard && facts.price == 0 && s.leadsElsewhere(box)
		// On an index page, they are what the article consists of.
		isCard := isTeaser && article != nil && box.End <= article.End && s.weighed(whole).likelihood() > sure
		if isTeaser && !isCard || facts.names&comments != 0 {
			whole.set(sequels, true)
		}
	}
	s.drop(units, sequels, isMain)
}

// drop takes out the units that are marked at both ends, and in most of their text.
func (s *survey) drop(units []unit, marked, isMain []bool) {
	for _, u := range units {
		if !marked[u.first] || !marked[u.end-1] {
			continue
		}
		var balance float32
		for i := u.first; i < u.end; i++ {
			balance += (s.Blocks[i].Length + 1) * (2*flag(marked[i]) - 1)
		}
		if balance > 0 {
			u.set(isMain, false)
		}
	}
}
