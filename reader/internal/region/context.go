package region

import (
	"math/bits"
	"slices"

	"awr/reader/internal/blocks"
	"awr/reader/internal/dom"
)

// The second model sees where the first one's scores lie in the page's structure. So it can keep
// a weak block within a document, and drop a strong one beside it. After any change here, run
// 'make train'.

// contextLevels is how many successively larger boxes around a block it is told of.
const contextLevels = 4

// mass is an amount of text, and the part of it that the first model takes for main content.
type mass struct{ text, main float32 }

func (m mass) plus(sign float32, other mass) mass {
	return mass{m.text + sign*other.text, m.main + sign*other.main}
}

func (m mass) density() float32 {
	if m.text < 1 {
		return absent
	}
	return m.main / m.text
}

// placer computes the second model's features.
type placer struct {
	*survey
	scores []float32
	// masses, and the counts of listings and terms, are those before each block and the end.
	masses          []mass
	listings, terms []float32
	total           mass
	// document is the box that comes closest to holding the main content and nothing else.
	document *blocks.Box
	fit      float32
	families map[uint64]mass
	// lead is the first block of likely prose after the title, and doubts has, before each block
	// and the end, the sum of the scores' distance from 1.
	lead   int
	doubts []float32
	// foreign has, for each box, the names of the boxes around it within the document.
	foreign      []nameSet
	foreignKinds [4]nameSet
}

func newPlacer(s *survey, scores []float32) *placer {
	p := &placer{survey: s, scores: scores, document: s.Boxes[0], families: map[uint64]mass{}, foreignKinds: foreignKinds()}
	p.masses, p.listings, p.terms = make([]mass, 1, len(scores)+1), make([]float32, 1, len(scores)+1), make([]float32, 1, len(scores)+1)
	for i, block := range s.Blocks {
		own, path := mass{block.Length, block.Length * scores[i]}, s.boxes[block.Index].path
		p.total, p.families[path] = p.total.plus(1, own), p.families[path].plus(1, own)
		p.masses = append(p.masses, p.total)
		p.listings = append(p.listings, p.listings[i]+flag(block.Kind == blocks.Code))
		p.terms = append(p.terms, p.terms[i]+flag(block.Node.Data == "dt" || block.Node.Data == "dl"))
	}
	p.findLead()
	for _, box := range s.Boxes {
		if held := p.massOf(box.First, box.End); share(2*held.main, held.text+p.total.main) >= p.fit {
			p.document, p.fit = box, share(2*held.main, held.text+p.total.main)
		}
	}
	p.foreign = s.namesWithin(p.document)
	return p
}

func (p *placer) massOf(first, end int) mass {
	return p.masses[min(max(end, 0), len(p.Blocks))].plus(-1, p.masses[min(max(first, 0), len(p.Blocks))])
}

func (p *placer) describe(v *vector, i int) {
	v.values = v.values[:0]
	block := &p.Blocks[i]
	facts, own := &p.boxes[block.Index], p.massOf(i, i+1)
	v.put("score", p.scores[i])
	v.put("kind", float32(slices.Index(kindOrder, block.Kind)))
	v.put("length", block.Length)
	v.put("linked", share(block.LinkLength, block.Length))
	v.put("sentence", flag(block.EndsSentence))
	v.put("copies", float32(p.copies[block.Hash]))
	v.put("landmark", float32(facts.region))
	v.put("inContent", flag(facts.inContent))
	v.put("family", p.families[facts.path].plus(-1, own).density())
	v.put("mainBefore", share(p.masses[i].main, p.total.main))
	v.put("mainAfter", share(p.total.main-p.masses[i+1].main, p.total.main))
	v.put("main", p.total.main)
	v.put("page.prices", p.page.price)
	v.put("page.proseShare", share(p.page.prose, p.page.unclaimed))
	v.put("prices", float32(block.Prices))
	v.put("kin", float32(facts.kin))
	for _, reach := range [...]int{1, 3, 12} {
		v.group("run", reach)
		before, after := p.massOf(i-reach, i).density(), p.massOf(i+1, i+1+reach).density()
		v.put("before", before)
		v.put("after", after)
		v.put("between", min(before, after))
	}
	p.describeLead(v, i)
	p.describeDocument(v, i)
	p.describeBoxes(v, i)
}

func (p *placer) describeDocument(v *vector, i int) {
	doc, box := p.document, p.Blocks[i].Box
	facts, count := &p.boxes[doc.Index], float32(doc.End-doc.First)
	v.group("document", 0)
	v.put("inside", flag(doc.First <= i && i < doc.End))
	v.put("fit", p.fit)
	v.put("density", p.massOf(doc.First, doc.End).density())
	v.put("share", share(facts.text, p.page.text))
	v.put("blocks", count)
	v.put("depth", float32(p.boxes[box.Index].depth-facts.depth))
	v.put("fromStart", float32(i-doc.First))
	v.put("fromEnd", float32(doc.End-i))
	v.put("linked", share(facts.link, facts.text))
	v.put("images", share(facts.images, count))
	v.put("controls", share(facts.controls, count))
	v.put("listings", share(p.listings[doc.End]-p.listings[doc.First], count))
	v.put("terms", share(p.terms[doc.End]-p.terms[doc.First], count))
	v.put("page.images", share(p.page.images+p.page.controls, float32(len(p.Blocks))))
	v.put("page.outside", p.page.links-facts.links)
	for k, kind := range p.foreignKinds {
		v.group("foreign", k)
		v.put("names", float32(bits.OnesCount64(uint64(p.foreign[box.Index]&kind))))
	}
}

func (p *placer) describeBoxes(v *vector, i int) {
	box := p.Blocks[i].Box
	for level := range contextLevels {
		inner := box
		if larger := p.boxes[box.Index].larger; larger != nil {
			box = larger
		}
		held, facts := p.massOf(box.First, box.End), &p.boxes[box.Index]
		v.group("box", level+1)
		v.put("density", held.density())
		v.put("rest", held.plus(-1, p.massOf(inner.First, inner.End)).density())
		v.put("before", p.massOf(box.First, inner.First).density())
		v.put("after", p.massOf(inner.End, box.End).density())
		v.put("share", share(held.main, p.total.main))
		v.put("linked", share(facts.link, facts.text))
		v.put("likes", float32(facts.likes))
		v.put("teaser", flag(p.leadsElsewhere(box)))
	}
}

// leadsElsewhere reports whether a box starts with a heading that is a link to another page.
func (s *survey) leadsElsewhere(box *blocks.Box) bool {
	return slices.ContainsFunc(s.Blocks[box.First:min(box.First+2, box.End)], func(first blocks.Block) bool {
		return dom.HeadingLevel(first.Node) > 0 && first.LinkLength > first.Length/2 && first.Anchors == 0
	})
}
