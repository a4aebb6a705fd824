// Package region sorts a page's blocks into regions.
package region

import (
	"slices"

	"awr/reader/internal/blocks"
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
func Sort(layout *blocks.Layout) []Region {
	landmarks := findLandmarks(layout)
	return place(layout, landmarks, mainByRules(layout, landmarks))
}

// place finds a region for each block that is not main content: that of its landmark, or
// else the one that its position suggests.
func place(layout *blocks.Layout, landmarks []landmark, isMain []bool) []Region {
	regions := make([]Region, len(layout.Blocks))
	firstMain := slices.Index(isMain, true)
	inFooter := false
	for i, block := range layout.Blocks {
		mark := landmarks[block.Index]
		switch {
		case isMain[i]:
			regions[i], inFooter = Main, false
		case mark.region == Footer && !mark.inContent && i > firstMain:
			regions[i], inFooter = Footer, true
		case mark.region == Navigation:
			regions[i] = Navigation
		case mark.region != Aside && i < firstMain && !mark.inContent:
			regions[i] = Navigation
		case mark.region != Aside && inFooter:
			regions[i] = Footer
		default:
			regions[i] = Aside
		}
	}
	return regions
}
