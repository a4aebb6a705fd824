package region

import "awr/reader/internal/blocks"

// mainByRules takes as main content whatever no landmark claims, within the page's main
// landmark if that holds a fair part of it.
func mainByRules(layout *blocks.Layout, landmarks []landmark) []bool {
	var inContent, unclaimed float32
	for _, block := range layout.Blocks {
		if mark := landmarks[block.Index]; mark.region == Main {
			if unclaimed += block.Length; mark.inContent {
				inContent += block.Length
			}
		}
	}
	isMain := make([]bool, len(layout.Blocks))
	for i, block := range layout.Blocks {
		mark := landmarks[block.Index]
		isMain[i] = mark.region == Main && (mark.inContent || inContent <= unclaimed/2)
	}
	return isMain
}
