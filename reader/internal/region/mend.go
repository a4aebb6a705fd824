package region

import (
	"slices"

	"awr/reader/internal/blocks"
	"awr/reader/internal/dom"
)

// mend makes a choice of main content readable, whatever that does to its score.
func (s *survey) mend(units []unit, isMain []bool) {
	s.completeSeries(units, isMain)
	s.completeThread(units, isMain)
	s.fillGaps(units, isMain)
	s.keepStandfirst(units, isMain)
	s.completeDocument(units, isMain)
	s.placeTextless(units, isMain)
	s.keepOffer(units, isMain)
	s.dropPromotions(units, isMain)
	s.attachHeadings(units, isMain)
}

func (u unit) set(isMain []bool, value bool) {
	for i := u.first; i < u.end; i++ {
		isMain[i] = value
	}
}

// completeSeries brings back the short members of a series, such as a thread's one-word
// replies, when nearly all of its text is main content.
func (s *survey) completeSeries(units []unit, isMain []bool) {
	const minShare, minMembers = 0.8, 2
	type series struct {
		parent *blocks.Box
		shape  uint64
	}
	type tally struct {
		text, main float32
		chosen     int
		short      []*blocks.Box
	}
	mainBefore, tallies := s.mainBefore(isMain), map[series]tally{}
	for _, box := range s.Boxes {
		facts := &s.boxes[box.Index]
		if facts.likes <= minMembers || box.End-box.First < 2 || facts.region != Main || dom.Attr(box.Node, "class") == "" {
			continue
		}
		key, main := series{box.Parent, shapeOf(box.Node)}, mainBefore[box.End]-mainBefore[box.First]
		t := tallies[key]
		if t.text, t.main = t.text+facts.text, t.main+main; main > 0 {
			t.chosen++
		}
		if facts.text < maxCard && facts.link < facts.text && facts.headings == 0 {
			t.short = append(t.short, box)
		}
		tallies[key] = t
	}
	missing := make([]bool, len(s.Blocks))
	for _, t := range tallies {
		if t.chosen >= minMembers && t.main >= minShare*t.text {
			for _, box := range t.short {
				unit{first: box.First, end: box.End}.set(missing, true)
			}
		}
	}
	for _, u := range units {
		if missing[u.first] && missing[u.end-1] {
			u.set(isMain, true)
		}
	}
}

// afterTitle returns up to a count of the units that follow the title.
func (s *survey) afterTitle(units []unit, count int) []unit {
	title := slices.IndexFunc(units, func(u unit) bool { return u.first == s.title })
	if title < 0 {
		return nil
	}
	return units[title+1 : min(title+1+count, len(units))]
}

// keepStandfirst keeps the summary that stands between a title and its text.
func (s *survey) keepStandfirst(units []unit, isMain []bool) {
	const reach, unlikely = 12, 0.2
	after := s.afterTitle(units, reach)
	start := slices.IndexFunc(after, func(u unit) bool { return isMain[u.first] && s.between(u.first, u.end).prose > 0 })
	for _, u := range after[:max(start, 0)] {
		kind := s.Blocks[u.first].Kind
		isLine := u.end == u.first+1 && (kind == blocks.Paragraph || kind == blocks.Heading)
		if isLine && s.isSentenceLong(u.first) && u.likelihood() >= unlikely {
			u.set(isMain, true)
			return
		}
	}
}

func (s *survey) isSentenceLong(block int) bool {
	return s.Blocks[block].Length-s.Blocks[block].LinkLength >= minProse
}

// keepOffer keeps the price that follows a product's name, and all up to the form that buys it.
func (s *survey) keepOffer(units []unit, isMain []bool) {
	const reach = 8
	var offer []unit
	for _, u := range s.afterTitle(units, reach) {
		facts := &s.boxes[s.boxAround(u.first, u.end).Index]
		isPrice := facts.price > 0 && facts.text < minProse && facts.links == 0
		if facts.region != Main || !isPrice && len(offer) == 0 {
			continue
		}
		offer = append(offer, u)
		if facts.controls > 0 && facts.text < maxCard {
			for _, part := range offer {
				part.set(isMain, true)
			}
			return
		}
	}
}

// dropPromotions takes out the small boxes that call themselves an advert or a sign-up form.
func (s *survey) dropPromotions(units []unit, isMain []bool) {
	adverts, signUps := named("ad"), named("newsletter")
	promoted := make([]bool, len(s.Blocks))
	for _, box := range s.Boxes {
		facts := &s.boxes[box.Index]
		isPromotion := facts.names&adverts != 0 && facts.prose == 0 || facts.names&signUps != 0 && facts.controls > 0
		if isPromotion && facts.region == Aside && facts.text < min(maxCard, s.page.text/4) {
			unit{first: box.First, end: box.End}.set(promoted, true)
		}
	}
	s.drop(units, promoted, isMain)
}

// mainBefore has, for each block and for the end, the length of the main content before it.
func (s *survey) mainBefore(isMain []bool) []float32 {
	lengths := make([]float32, len(s.Blocks)+1)
	for i, block := range s.Blocks {
		lengths[i+1] = lengths[i] + block.Length*flag(isMain[i])
	}
	return lengths
}

// fillGaps brings back what stands between two pieces of main content and reads as part of them.
func (s *survey) fillGaps(units []unit, isMain []bool) {
	last := -1
	for u, after := range units {
		if !isMain[after.first] {
			continue
		}
		if last >= 0 && u > last+1 {
			before := units[last]
			flow := s.boxAround(before.end-1, after.first+1)
			for _, gap := range units[last+1 : u] {
				gap.set(isMain, s.continues(flow, gap))
			}
		}
		last = u
	}
}

// boxAround returns the smallest box that holds a run of blocks.
func (s *survey) boxAround(first, end int) *blocks.Box {
	box := s.Blocks[first].Box
	for box.End < end {
		box = s.boxes[box.Index].larger
	}
	return box
}

// continues reports whether a unit in a gap belongs to the text that flows through a box.
func (s *survey) continues(flow *blocks.Box, gap unit) bool {
	const unlikely = 0.4
	own := &s.boxes[s.boxAround(gap.first, gap.end).Index]
	outer := &s.boxes[flow.Index]
	isRunningText := own.larger == flow && own.link <= own.text/2 && own.headings == 0
	if own.region != outer.region || own.text == 0 || !isRunningText && gap.likelihood() < unlikely {
		return false
	}
	isArticle := outer.childProse > outer.prose/3
	if own.larger == flow {
		return isArticle || own.prose > 0
	}
	return isArticle && own.link < own.text/2
}

// placeTextless puts pictures and controls with the text that surrounds them.
func (s *survey) placeTextless(units []unit, isMain []bool) {
	mainBefore := s.mainBefore(isMain)
	first, last := slices.Index(isMain, true), len(isMain)-1
	for last > 0 && !isMain[last] {
		last--
	}
	for _, u := range units {
		if u.length > 0 {
			continue
		}
		own := s.boxAround(u.first, u.end)
		box := own
		for s.boxes[box.Index].text == 0 && s.boxes[box.Index].larger != nil {
			box = s.boxes[box.Index].larger
		}
		facts := &s.boxes[box.Index]
		isInside := first < u.first && u.first < last || facts.text < s.page.text || s.boxes[own.Index].inContent
		u.set(isMain, isInside && s.boxes[own.Index].region == facts.region && mainBefore[box.End]-mainBefore[box.First] > facts.text/2)
	}
}

// attachHeadings keeps each heading with its text. It goes backwards, so that a heading
// over subheadings follows those.
func (s *survey) attachHeadings(units []unit, isMain []bool) {
	// nextMain is the first main block after the heading, and nextOfLevel the first heading
	// of each level or a higher one.
	nextMain := len(s.Blocks)
	nextOfLevel := [7]int(slices.Repeat([]int{len(s.Blocks)}, 7))
	for _, u := range slices.Backward(units) {
		if level := dom.HeadingLevel(s.Blocks[u.first].Node); level > 0 && u.end == u.first+1 {
			end := nextOfLevel[level]
			switch {
			case isMain[u.first] && (u.first == s.title || s.isSentenceLong(u.first)): // It says something itself.
			case end == u.end && end < len(s.Blocks): // It has no text of its own.
				isMain[u.first] = isMain[u.first] && nextMain == end
			case u.first == s.title:
				isMain[u.first] = nextMain < len(s.Blocks) && s.boxes[s.Blocks[u.first].Index].region == Main
			case isMain[u.first]:
				isMain[u.first] = nextMain < end || u.end == len(s.Blocks)
			case u.end < len(s.Blocks):
				isMain[u.first] = nextMain == u.end && s.boxes[s.Blocks[u.first].Index].region == s.boxes[s.Blocks[u.end].Index].region
			}
			for lower := level; lower < len(nextOfLevel); lower++ {
				nextOfLevel[lower] = u.first
			}
		}
		if isMain[u.first] {
			nextMain = u.first
		}
	}
}
