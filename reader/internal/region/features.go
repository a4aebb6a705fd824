package region

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"awr/reader/internal/blocks"
	"awr/reader/internal/dom"
)

// No feature looks at the words of a page, so that none depends on its language. After any
// change here, run 'make train'.

const (
	// ancestors is how many successively larger boxes around a block are described.
	ancestors = 5
	// absent is the value of a feature that does not apply.
	absent = -1
)

// vector gathers the features of a block, and their names if names is not nil.
type vector struct {
	values []float32
	names  *[]string
	prefix string
}

func (v *vector) put(name string, value float32) {
	if v.values = append(v.values, value); v.names != nil {
		*v.names = append(*v.names, v.prefix+name)
	}
}

func (v *vector) group(prefix string, number int) {
	if v.names != nil {
		v.prefix = prefix + strconv.Itoa(number) + "."
	}
}

// FeatureNames lists the features in the order that a pass's [Scorer] is given them.
func FeatureNames(pass int) []string {
	var names []string
	s := newSurvey(nil, blocks.Split(nil, dom.NewElement(0, dom.NewText("sample"))))
	s.describerOf(pass, []float32{0})(&vector{names: &names}, 0)
	return names
}

// surroundings has, for each kind of tag and name, the page share of the smallest box
// around a place that is of that kind.
type surroundings [len(tagGroups) + len(nameGroups)]float32

// describer computes the features of a page's blocks, which it must be given in order.
type describer struct {
	*survey
	// open are the boxes around the last block, outermost first, with their surroundings.
	open   []*blocks.Box
	around []surroundings
	// core is the box with the most prose of its own, and heading the last heading so far.
	core    *blocks.Box
	heading int
	seen    map[uint64]bool
	// pageNames has the share of the page's text that is in boxes of a few telling kinds.
	pageNames [len(pageKinds)]float32
}

var pageKinds = [...]string{"comment", "reply", "product", "card", "review", "post"}

func newDescriber(s *survey) *describer {
	d := &describer{survey: s, core: s.Boxes[0], heading: absent, seen: make(map[uint64]bool, len(s.Blocks))}
	var covered [len(pageKinds)]int
	var kinds [len(pageKinds)]nameSet
	for k, word := range pageKinds {
		kinds[k] = named(word)
	}
	for i, box := range s.Boxes {
		facts := &s.boxes[i]
		if facts.childProse > s.boxes[d.core.Index].childProse {
			d.core = box
		}
		for k, kind := range kinds {
			if facts.names&kind != 0 && facts.likes > 1 && box.First >= covered[k] {
				d.pageNames[k] += share(facts.text, s.page.text)
				covered[k] = box.End
			}
		}
	}
	return d
}

func (d *describer) describe(v *vector, i int) {
	v.values = v.values[:0]
	d.describeBlock(v, i)
	d.describePlace(v, i)
	d.describePage(v)
	d.describeSurroundings(v, d.Blocks[i].Box)
	d.describeNeighbours(v, i)
	d.describeAncestors(v, i)
	if d.seen[d.Blocks[i].Hash] = true; d.Blocks[i].Kind == blocks.Heading {
		d.heading = i
	}
}

var kindOrder = []blocks.Kind{blocks.Controls, blocks.Heading, blocks.Paragraph, blocks.Quote, blocks.List, blocks.Table, blocks.Code}

func (d *describer) describeBlock(v *vector, i int) {
	block := &d.Blocks[i]
	facts := &d.boxes[block.Index]
	v.put("kind", float32(slices.Index(kindOrder, block.Kind)))
	v.put("level", float32(dom.HeadingLevel(block.Node)))
	v.put("p", flag(block.Node.Data == "p"))
	v.put("classed", flag(dom.Has(block.Node, "class")))
	v.put("length", block.Length)
	v.put("share", share(block.Length, d.page.text))
	v.put("linked", share(block.LinkLength, block.Length))
	v.put("bold", share(block.BoldLength, block.Length))
	v.put("links", float32(block.Links))
	v.put("anchors", share(float32(block.Anchors), float32(block.Links)))
	v.put("images", float32(block.Images))
	v.put("controls", float32(block.Controls))
	v.put("items", float32(block.Items))
	v.put("itemLength", share(block.Length, float32(block.Items)))
	v.put("stops", share(float32(block.Stops), block.Length))
	v.put("commas", share(float32(block.Commas), block.Length))
	v.put("digits", share(float32(block.Digits), block.Length))
	v.put("prices", float32(block.Prices))
	v.put("sentence", flag(block.EndsSentence))
	v.put("copyright", flag(block.Copyright))
	v.put("copies", float32(d.copies[block.Hash]))
	v.put("seen", flag(d.seen[block.Hash]))
	v.put("kin", float32(facts.kin))
	v.put("kinText", share(facts.kinText, d.page.text))
	v.put("kinProse", share(facts.kinProse, d.page.prose))
	v.put("kinLength", share(facts.kinText, float32(facts.kin)))
	v.put("landmark", float32(facts.region))
	v.put("inContent", flag(facts.inContent))
	v.put("depth", float32(facts.depth))
}

func (d *describer) describePlace(v *vector, i int) {
	box, before := d.Blocks[i].Box, d.before[i]
	v.put("index", share(float32(i), float32(len(d.Blocks))))
	v.put("textBefore", share(before.text, d.page.text))
	v.put("proseBefore", share(before.prose, d.page.prose))
	v.put("proseAfter", d.page.prose-d.before[i+1].prose)
	v.put("unclaimedBefore", share(before.unclaimed, d.page.unclaimed))

	title := max(d.title, 0)
	fromTitle := before.plus(-1, d.before[title])
	v.put("title.blocks", float32(i-title))
	v.put("title.prose", fromTitle.prose)
	v.put("title.links", fromTitle.links)
	v.put("title.controls", fromTitle.controls)
	v.put("title.headings", fromTitle.headings)
	common, steps := d.commonBox(box, title, title+1)
	v.put("title.steps", steps)
	v.put("title.common", share(common.text, d.page.text))
	v.put("title.commonProse", share(common.prose, d.page.prose))

	common, steps = d.commonBox(box, d.core.First, d.core.End)
	v.put("core.steps", steps)
	v.put("core.common", share(d.boxes[d.core.Index].text, common.text))
	v.put("core.blocks", float32(max(i-d.core.End+1, 0)+min(i-d.core.First, 0)))
	v.put("core.depth", float32(d.boxes[box.Index].depth-d.boxes[d.core.Index].depth))

	heading := &d.Blocks[max(d.heading, 0)]
	v.put("heading.blocks", float32(i-d.heading))
	v.put("heading.level", float32(dom.HeadingLevel(heading.Node)))
	v.put("heading.length", heading.Length)
	v.put("heading.linked", share(heading.LinkLength, heading.Length))
	v.put("heading.kin", float32(d.boxes[heading.Index].kin))
}

// commonBox finds the smallest box that holds both box and a run of blocks.
func (s *survey) commonBox(box *blocks.Box, first, end int) (common amounts, steps float32) {
	for s.boxes[box.Index].larger != nil && (box.First > first || box.End < end) {
		box, steps = s.boxes[box.Index].larger, steps+1
	}
	return s.boxes[box.Index].amounts, steps
}

func (d *describer) describePage(v *vector) {
	core := &d.boxes[d.core.Index]
	v.put("page.prose", d.page.prose)
	v.put("page.proseShare", share(d.page.prose, d.page.unclaimed))
	v.put("page.unclaimed", d.page.unclaimed)
	v.put("page.prices", d.page.price)
	v.put("page.core", share(core.childProse, d.page.prose))
	v.put("page.coreProse", core.childProse)
	for k, kind := range pageKinds {
		v.put(kind, d.pageNames[k])
	}
}

func (d *describer) describeSurroundings(v *vector, box *blocks.Box) {
	around := d.enter(box)
	if v.names == nil {
		v.values = append(v.values, around[:]...)
		return
	}
	for k, group := range tagGroups {
		v.put("tag."+group.tag.String(), around[k])
	}
	for k, group := range nameGroups {
		v.put("name."+strings.Fields(group)[0], around[len(tagGroups)+k])
	}
}

// enter returns the surroundings of a box, reusing those of the boxes that are still open.
func (d *describer) enter(box *blocks.Box) *surroundings {
	for len(d.open) > 0 && d.open[len(d.open)-1].End <= box.First {
		d.open, d.around = d.open[:len(d.open)-1], d.around[:len(d.around)-1]
	}
	if len(d.open) > 0 && d.open[len(d.open)-1] == box {
		return &d.around[len(d.around)-1]
	}
	var around surroundings
	if box.Parent == nil {
		copy(around[:], slices.Repeat([]float32{absent}, len(around)))
	} else {
		around = *d.enter(box.Parent)
	}
	facts, role := &d.boxes[box.Index], dom.Attr(box.Node, "role")
	size := share(facts.text, d.page.text)
	for k, group := range tagGroups {
		if box.Node.Data == group.tag.String() || role == group.role {
			around[k] = size
		}
	}
	for names := uint64(facts.names); names != 0; names &= names - 1 {
		around[len(tagGroups)+bits.TrailingZeros64(names)] = size
	}
	d.open, d.around = append(d.open, box), append(d.around, around)
	return &d.around[len(d.around)-1]
}

func (d *describer) describeNeighbours(v *vector, i int) {
	for _, offset := range [...]int{-2, -1, 1, 2} {
		v.group("next", offset)
		other := &blocks.Block{Box: d.Boxes[0], Stats: blocks.Stats{Length: absent}}
		if at := i + offset; at >= 0 && at < len(d.Blocks) {
			other = &d.Blocks[at]
		}
		v.put("kind", float32(slices.Index(kindOrder, other.Kind)))
		v.put("length", other.Length)
		v.put("linked", share(other.LinkLength, other.Length))
		v.put("depth", float32(d.boxes[other.Index].depth-d.boxes[d.Blocks[i].Index].depth))
	}
	for _, reach := range [...]int{-20, -5, 5, 20} {
		v.group("run", reach)
		run := d.between(i+min(reach, 0)+max(0, min(reach, 1)), i+max(reach+1, 0))
		v.put("prose", run.prose)
		v.put("linked", share(run.link, run.text))
		v.put("controls", run.controls)
	}
}

func (d *describer) describeAncestors(v *vector, i int) {
	box := d.Blocks[i].Box
	for level := range ancestors {
		// The template that repeats may be any of the wrappers with the same blocks.
		likes := d.boxes[box.Index].likes
		for box.Parent != nil && box.Parent != d.boxes[box.Index].larger {
			box = box.Parent
			likes = max(likes, d.boxes[box.Index].likes)
		}
		if box.Parent != nil {
			box = box.Parent
		}
		facts, count := &d.boxes[box.Index], float32(box.End-box.First)
		v.group("box", level+1)
		v.put("likes", float32(likes))
		v.put("text", facts.text)
		v.put("share", share(facts.text, d.page.text))
		v.put("prose", share(facts.prose, d.page.prose))
		v.put("proseDensity", share(facts.prose, facts.text))
		v.put("childProse", share(facts.childProse, d.page.prose))
		v.put("linked", share(facts.link, facts.text))
		v.put("blockLength", share(facts.text, count))
		v.put("position", share(d.before[i].text-d.before[box.First].text, facts.text))
		v.put("links", share(facts.links, count))
		v.put("images", share(facts.images, count))
		v.put("controls", share(facts.controls, count))
		v.put("headings", share(facts.headings, count))
		v.put("prices", share(facts.price, count))
		v.put("repeated", share(facts.repeated, facts.text))
		v.put("kin", float32(facts.kin))
		v.put("kinText", share(facts.kinText, d.page.text))
	}
}
