package region

import "awr/reader/internal/blocks"

const (
	// tinyPage is the most text on a page that has too little for the model to go on.
	tinyPage = 400
	// controlLength is the text that a control outweighs on an app's screen.
	controlLength = 40
)

// isBeyondModel recognises tiny pages and app screens, which the model was not taught. All
// that they have outside their menus is their content.
func (s *survey) isBeyondModel() bool {
	var own amounts
	for i, block := range s.Blocks {
		if region := s.boxes[block.Index].region; region == Main || region == Aside {
			held := s.between(i, i+1)
			if block.Kind == blocks.Table && 2*block.Controls >= block.Items {
				held.prose = 0 // Rows to act on are no running text.
			}
			own = own.plus(1, held)
		}
	}
	isApp := own.prose < tinyPage && s.page.unclaimed > own.text/2 && own.controls*controlLength > own.link+own.prose
	return s.page.unclaimed+own.controls+own.images > 0 && (own.text < tinyPage && s.page.prose < tinyPage || isApp)
}

// mainByLandmarks takes as main content whatever no landmark claims, within the page's
// main landmark if that holds a fair part of it.
func (s *survey) mainByLandmarks() []bool {
	var inContent float32
	for _, block := range s.Blocks {
		if mark := s.boxes[block.Index].landmark; mark.region == Main && mark.inContent {
			inContent += block.Length + controlLength*float32(block.Controls)
		}
	}
	isMain := make([]bool, len(s.Blocks))
	for i, block := range s.Blocks {
		mark := s.boxes[block.Index].landmark
		isMain[i] = mark.region == Main && (mark.inContent || inContent <= s.page.unclaimed/2)
	}
	return isMain
}
