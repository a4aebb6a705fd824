package region

// findLead finds where the page's text starts: the likeliest prose, preferring what comes first.
func (p *placer) findLead() {
	const decay = 0.3
	p.doubts = make([]float32, 1, len(p.Blocks)+1)
	var best float32
	for i, block := range p.Blocks {
		p.doubts = append(p.doubts, p.doubts[i]+(1-p.scores[i])*flag(block.Length > 0))
		rank := p.scores[i] * min(proseOf(block)/(2*minProse), 1) * (1 - decay*share(p.masses[i].main, p.total.main))
		if rank > best {
			p.lead, best = i, rank
		}
	}
}

// describeLead tells what parts a block from the start of the text. Comments and teasers are
// prose too, but they stand beyond a break, and in boxes of another kind.
func (p *placer) describeLead(v *vector, i int) {
	block, lead := &p.Blocks[i], &p.Blocks[p.lead]
	first, end := min(i, p.lead), max(i, p.lead)
	between, held := p.between(first, end), p.massOf(first, end)
	v.group("lead", 0)
	v.put("blocks", float32(i-p.lead))
	v.put("score", p.scores[p.lead])
	v.put("doubts", p.doubts[end]-p.doubts[first])
	v.put("density", held.density())
	v.put("links", between.links)
	v.put("controls", between.controls)
	v.put("kin", flag(p.boxes[block.Index].path == p.boxes[lead.Index].path))
	v.put("depth", float32(p.boxes[block.Index].depth-p.boxes[lead.Index].depth))
	common, steps := p.commonBox(lead.Box, i, i+1)
	v.put("steps", steps)
	v.put("common", share(common.text, p.page.text))
	_, steps = p.commonBox(block.Box, p.lead, p.lead+1)
	v.put("ownSteps", steps)
	flow := lead.Box
	if larger := p.boxes[lead.Index].larger; larger != nil {
		flow = larger
	}
	v.put("flow", p.massOf(flow.First, flow.End).main)
	v.put("flowLikes", float32(p.boxes[flow.Index].kin))
	v.put("fromFlow", float32(max(i-flow.End+1, 0)+min(i-flow.First, 0)))
	v.put("flowDoubts", max(p.doubts[i]-p.doubts[flow.End], 0))
	v.put("titleSide", flag(flow.First <= p.title && p.title < flow.End))
	v.put("fromTitle", float32(p.lead-p.title))
}
