// Package region sorts a page's blocks into regions.
package region

import (
	"slices"

	"awr/reader/internal/blocks"
	"awr/reader/internal/budget"
	"awr/reader/internal/meta"
)

// Region is a part of page.md. Regions appear in the order of their values.
type Region int

// The regions. Dialog is for live tabs.
const (
	Dialog Region = iota
	Navigation
	Main
	Aside
	Footer
	Count
)

func (r Region) String() string {
	return [...]string{"Dialog", "Navigation", "Main Content", "Aside", "Footer"}[r]
}

// Sort returns the region of each block.
func Sort(b *budget.Budget, layout *blocks.Layout, kind meta.Kind) []Region {
	if len(layout.Blocks) == 0 {
		return nil
	}
	s := newSurvey(b, layout)
	units := s.units()
	if s.isBeyondModel() {
		return s.place(units, s.mainByLandmarks())
	}
	s.scores = s.score()
	isMain := s.choose(units)
	s.dropSurroundings(units, isMain)
	switch kind {
	case meta.Article:
		s.dropSequels(units, isMain)
	case meta.Thread:
		s.keepReplies(units, isMain)
	}
	s.mend(units, isMain)
	s.dropLastFooter(units, isMain)
	units = s.dropSignatures(units, isMain)
	return s.place(units, isMain)
}

// place finds a region for each unit that is not main content: that of its landmark, or
// else the one that its position suggests.
func (s *survey) place(units []unit, isMain []bool) []Region {
	regions := make([]Region, len(s.Blocks))
	firstMain := slices.Index(isMain, true)
	inFooter := false
	for _, u := range units {
		mark := s.boxes[s.boxAround(u.first, u.end).Index].landmark
		region := Aside
		switch {
		case slices.Contains(isMain[u.first:u.end], true):
			region, inFooter = Main, false
		case mark.region == Footer && !mark.inContent && u.first > firstMain:
			region, inFooter = Footer, true
		case mark.region == Navigation && !inFooter, mark.region != Aside && u.first < firstMain && !mark.inContent:
			region = Navigation
		case mark.region != Aside && inFooter:
			region = Footer
		}
		for i := u.first; i < u.end; i++ {
			regions[i] = region
		}
	}
	// Outside the main content too, a heading goes where its text does.
	for i := len(regions) - 2; i >= 0; i-- {
		isPair := s.Blocks[i].Kind == blocks.Heading && s.boxes[s.Blocks[i].Index].region == Main
		if isPair && regions[i] != Main && regions[i+1] != Main {
			regions[i] = regions[i+1]
		}
	}
	return regions
}
