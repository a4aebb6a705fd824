package region

import (
	"hash/maphash"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/blocks"
	"awr/reader/internal/budget"
	"awr/reader/internal/dom"
)

// minProse is the least length of a block that reads as running text.
const minProse = 60

// amounts are what a run of blocks holds.
type amounts struct {
	text, link, prose, unclaimed             float32
	links, images, controls, headings, price float32
	repeated                                 float32
}

// plus adds b, or with a sign of -1 takes it away.
func (a amounts) plus(sign float32, b amounts) amounts {
	return amounts{
		a.text + sign*b.text, a.link + sign*b.link, a.prose + sign*b.prose, a.unclaimed + sign*b.unclaimed,
		a.links + sign*b.links, a.images + sign*b.images, a.controls + sign*b.controls, a.headings + sign*b.headings,
		a.price + sign*b.price, a.repeated + sign*b.repeated,
	}
}

// boxFacts are what is known of one box.
type boxFacts struct {
	amounts
	landmark
	names nameSet
	// likes counts the siblings with the box's tag and first class, itself included, and
	// kin all such boxes on the page. kinText and kinProse are what those hold.
	likes, kin        int
	kinText, kinProse float32
	// childProse is the prose in blocks that are the box's own children.
	childProse float32
	depth      int
	// path is the same for boxes that have the same shapes around them.
	path uint64
	// larger is the nearest box around this one that has more blocks, or nil.
	larger *blocks.Box
}

// survey is a page with all that is measured about it.
type survey struct {
	*blocks.Layout
	budget *budget.Budget
	// before has, for each block and for the end, the sum of the blocks before it.
	before []amounts
	page   amounts
	boxes  []boxFacts
	// copies counts the blocks with each text.
	copies map[uint64]int
	// title is the block that heads the page, or -1.
	title int
	// scores are the last model's, once it has run.
	scores []float32
}

func newSurvey(b *budget.Budget, layout *blocks.Layout) *survey {
	s := &survey{Layout: layout, budget: b, boxes: make([]boxFacts, len(layout.Boxes)), copies: make(map[uint64]int, len(layout.Blocks))}
	for i, mark := range findLandmarks(layout) {
		s.boxes[i].landmark = mark
	}
	s.sumBlocks()
	s.measureBoxes()
	s.findTitle()
	return s
}

func (s *survey) sumBlocks() {
	for _, block := range s.Blocks {
		s.copies[block.Hash]++
	}
	s.before = make([]amounts, 1, len(s.Blocks)+1)
	for _, block := range s.Blocks {
		own := amounts{
			text: block.Length, link: block.LinkLength, prose: proseOf(block), price: float32(min(block.Prices, 1)),
			links: float32(block.Links), images: float32(block.Images), controls: float32(block.Controls), headings: flag(block.Kind == blocks.Heading),
		}
		if s.boxes[block.Index].region == Main {
			own.unclaimed = block.Length
		}
		if s.copies[block.Hash] > 1 {
			own.repeated = block.Length
		}
		if block.Parent != nil {
			s.boxes[block.Parent.Index].childProse += own.prose
		}
		s.page = s.page.plus(1, own)
		s.before = append(s.before, s.page)
	}
}

func proseOf(block blocks.Block) float32 {
	if plain := block.Length - block.LinkLength; plain >= minProse && plain > block.LinkLength && block.Kind != blocks.Heading {
		return plain
	}
	return 0
}

// between sums the blocks from first up to end, as far as the page has them.
func (s *survey) between(first, end int) amounts {
	return s.before[min(end, len(s.Blocks))].plus(-1, s.before[max(first, 0)])
}

var shapeSeed = maphash.MakeSeed()

// shapeOf is the same for boxes that one template made.
func shapeOf(n *html.Node) uint64 {
	class, _, _ := strings.Cut(strings.TrimSpace(dom.Attr(n, "class")), " ")
	return maphash.String(shapeSeed, n.Data) ^ 31*maphash.String(shapeSeed, strings.TrimRight(class, "0123456789"))
}

func (s *survey) measureBoxes() {
	type family struct {
		count       int
		text, prose float32
	}
	// A family is the boxes with one path of shapes from the root.
	paths := make([]uint64, len(s.Boxes))
	families, likes := make(map[uint64]family, len(s.Boxes)/2), make(map[[2]uint64]int, len(s.Boxes))
	siblingKey := func(box *blocks.Box) [2]uint64 { return [2]uint64{uint64(box.Parent.Index), paths[box.Index]} }
	for i, box := range s.Boxes {
		s.budget.Check()
		facts := &s.boxes[i]
		facts.amounts, facts.names = s.between(box.First, box.End), namesOf(box.Node)
		if box.Parent == nil || box.First == box.End {
			continue
		}
		parent := &s.boxes[box.Parent.Index]
		if facts.depth, facts.larger = parent.depth+1, box.Parent; box.Parent.End-box.Parent.First == box.End-box.First {
			facts.depth, facts.larger = parent.depth, parent.larger
		}
		paths[i] = paths[box.Parent.Index]*1099511628211 + shapeOf(box.Node)
		f := families[paths[i]]
		families[paths[i]] = family{f.count + 1, f.text + facts.text, f.prose + facts.prose}
		likes[siblingKey(box)]++
	}
	for i, box := range s.Boxes {
		if facts, f := &s.boxes[i], families[paths[i]]; box.Parent != nil {
			facts.path = paths[i]
			facts.likes, facts.kin, facts.kinText, facts.kinProse = likes[siblingKey(box)], f.count, f.text, f.prose
		}
	}
}

// findTitle takes the highest heading, preferring one outside the menus and not a link.
func (s *survey) findTitle() {
	s.title = -1
	best := 0
	for i, block := range s.Blocks {
		level := dom.HeadingLevel(block.Node)
		if level == 0 || block.Length == 0 {
			continue
		}
		rank := 30 - 4*level
		if s.boxes[block.Index].region != Main {
			rank -= 3
		}
		if block.Links > 0 {
			rank -= 2
		}
		if rank > best {
			s.title, best = i, rank
		}
	}
}

// tagGroups are the elements, or the roles that stand for them, that place a block.
var tagGroups = [...]struct {
	tag  atom.Atom
	role string
}{
	{atom.Main, "main"}, {atom.Article, "article"}, {atom.Nav, "navigation"}, {atom.Aside, "complementary"},
	{atom.Header, "banner"}, {atom.Footer, "contentinfo"}, {atom.Section, "region"}, {atom.Form, "form"},
	{atom.Figure, "figure"}, {atom.Details, "tabpanel"}, {atom.Dialog, "dialog"}, {atom.Li, "listitem"},
	{atom.Td, "cell"}, {atom.A, "link"}, {atom.Noscript, "noscript"},
}

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

// share is part over whole, and 0 of nothing.
func share(part, whole float32) float32 {
	if whole <= 0 {
		return 0
	}
	return part / whole
}
