package region

import (
	"slices"

	"awr/reader/internal/blocks"
	"awr/reader/internal/dom"
)

// mend makes a choice of main content readable, whatever that does to its score.
func (s *survey) mend(units []unit, isMain []bool) {
	s.fillGaps(units, isMain)
	s.placeTextless(units, isMain)
	s.attachHeadings(units, isMain)
}

func (u unit) set(isMain []bool, value bool) {
	for i := u.first; i < u.end; i++ {
		isMain[i] = value
	}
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
	own := &s.boxes[s.boxAround(gap.first, gap.end).Index]
	outer := &s.boxes[flow.Index]
	if own.region != outer.region || own.text == 0 {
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
	mainBefore := make([]float32, len(s.Blocks)+1)
	for i, block := range s.Blocks {
		mainBefore[i+1] = mainBefore[i] + block.Length*flag(isMain[i])
	}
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
			case end == u.end && end < len(s.Blocks): // It has no text of its own.
				isMain[u.first] = isMain[u.first] && nextMain == end
			case u.first == s.title:
				isMain[u.first] = nextMain < len(s.Blocks) && (isMain[u.first] || s.boxes[s.Blocks[u.first].Index].region == Main)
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
