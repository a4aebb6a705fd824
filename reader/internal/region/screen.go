package region

import (
	"golang.org/x/net/html/atom"

	"awr/reader/internal/blocks"
	"awr/reader/internal/budget"
	"awr/reader/internal/dom"
	"awr/reader/internal/meta"
)

// SortLive is [Sort] for a live tab, which mostly shows an application's screen. There, only
// landmarks leave the main content, and a form stays whole.
func SortLive(b *budget.Budget, layout *blocks.Layout, kind meta.Kind) []Region {
	hasMain := false
	for _, box := range layout.Boxes {
		hasMain = hasMain || isMainLandmark(box)
	}
	if (kind == meta.Article || !hasMain) && isMostlyProse(layout) {
		return Sort(b, layout, kind)
	}
	type place struct {
		landmark
		inForm bool
	}
	places, regions := make([]place, len(layout.Boxes)), make([]Region, len(layout.Blocks))
	for i, box := range layout.Boxes {
		own := place{landmark: landmark{region: Main}}
		if box.Parent != nil {
			own = places[box.Parent.Index]
		}
		switch isPart := box.End-box.First <= len(layout.Blocks)/2; {
		case isMainLandmark(box):
			own = place{landmark: landmark{Main, true}}
		case own.inForm || own.region != Main:
		case dom.Is(box.Node, atom.Article, atom.Section):
			own.inContent = true
		default:
			own.region = declaredRegion(box.Node, own.inContent)
			// Beside a main landmark, a name is enough.
			if own.region == Main && hasMain && !own.inContent && isPart {
				own.region = namedRegion(box.Node, false)
			}
		}
		// Some frameworks put a form around the whole page.
		own.inForm = own.inForm || box.Node.Data == "form" && dom.Find(box.Node, atom.Nav, atom.Main) == nil
		places[i] = own
	}
	for i, block := range layout.Blocks {
		regions[i] = places[block.Index].region
	}
	return regions
}

func isMainLandmark(box *blocks.Box) bool {
	return box.Node.Data == "main" || dom.Attr(box.Node, "role") == "main"
}

// isMostlyProse recognises a page that is there to be read.
func isMostlyProse(layout *blocks.Layout) bool {
	const leastProse, prosePerControl = 1000, 200
	var prose, controls float32
	for _, block := range layout.Blocks {
		if controls += float32(block.Controls); block.Kind != blocks.Table {
			prose += proseOf(block)
		}
	}
	return prose >= leastProse && prose > controls*prosePerControl
}
