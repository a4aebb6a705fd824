package reader

import (
	"slices"

	"awr/internal/base/text"
	"awr/reader/internal/blocks"
)

// edgeBlocks is how many blocks at each end of the main content may be the site's and not the page's.
const edgeBlocks = 5

// edges returns the lists of blocks with which the main content starts and ends.
func (p *Page) edges() (first, last *[]Block) {
	at := slices.IndexFunc(p.Regions, func(r Region) bool { return r.Name == regionNames["main"] })
	if at < 0 {
		return new([]Block), new([]Block)
	}
	main := &p.Regions[at]
	if first, last = &main.Blocks, &main.Blocks; len(main.Blocks) == 0 && len(main.Sections) > 0 {
		first = &main.Sections[0].Blocks
	}
	for sections := main.Sections; len(sections) > 0; sections = sections[len(sections)-1].Sections {
		last = &sections[len(sections)-1].Blocks
	}
	return first, last
}

func (b Block) edgeText() string {
	if b.Type == string(blocks.Code) || b.Type == string(blocks.Table) {
		return ""
	}
	return text.Line(b.Text())
}

// EdgeTexts returns the words of the blocks with which the main content starts and ends.
func (p *Page) EdgeTexts() (texts []string) {
	first, last := p.edges()
	for _, block := range slices.Concat((*first)[:min(len(*first), edgeBlocks)], (*last)[max(len(*last)-edgeBlocks, 0):]) {
		if words := block.edgeText(); words != "" {
			texts = append(texts, words)
		}
	}
	return texts
}

// SetAside moves what a site repeats from the ends of the main content to Aside, and reports whether
// there was any. It leaves no hole in a text, and no page empty.
func (p *Page) SetAside(isRepeated func(edgeText string) bool) bool {
	first, last := p.edges()
	own := slices.DeleteFunc(p.Content(regionNames["main"]), func(b Block) bool { return b.Type == string(blocks.Heading) || isRepeated(b.edgeText()) })
	var before, after []Block
	for len(own) > 0 && len(*first) > 0 && isRepeated((*first)[0].edgeText()) {
		before, *first = append(before, (*first)[0]), (*first)[1:]
	}
	for end := len(*last) - 1; len(own) > 0 && end >= 0 && isRepeated((*last)[end].edgeText()); end-- {
		after, *last = slices.Insert(after, 0, (*last)[end]), (*last)[:end]
	}
	if len(before)+len(after) == 0 {
		return false
	}
	at := 1 + slices.IndexFunc(p.Regions, func(r Region) bool { return r.Name == regionNames["main"] })
	if at == len(p.Regions) || p.Regions[at].Name != regionNames["aside"] {
		p.Regions = slices.Insert(p.Regions, at, Region{Name: regionNames["aside"]})
	}
	p.Regions[at].Blocks = slices.Concat(before, after, p.Regions[at].Blocks)
	return true
}
