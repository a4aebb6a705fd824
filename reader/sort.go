package reader

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/text"
	"awr/reader/internal/blocks"
	"awr/reader/internal/clean"
	"awr/reader/internal/dom"
	"awr/reader/internal/formats"
	"awr/reader/internal/meta"
	"awr/reader/internal/region"
)

// maxTeaser is the most main content that a much longer text in the JSON-LD can stand in for.
const maxTeaser = 1000

// sortedPage is a cleaned page with the region of each of its blocks.
type sortedPage struct {
	doc            *clean.Document
	layout         *blocks.Layout
	regions        []region.Region
	fromLinkedData bool
}

// sortPage takes a source without regions, such as markdown, as all main content.
func sortPage(root *html.Node, options clean.Options, hasRegions bool, kind meta.Kind) *sortedPage {
	page := &sortedPage{doc: clean.Page(root, options)}
	page.layout = blocks.Split(options.Budget, page.doc.Root)
	switch {
	case options.Live:
		page.regions = region.SortLive(options.Budget, page.layout, kind)
	case hasRegions:
		page.regions = region.Sort(options.Budget, page.layout, kind)
	default:
		page.regions = slices.Repeat([]region.Region{region.Main}, len(page.layout.Blocks))
	}
	for _, box := range page.layout.Boxes {
		if !hasRegions && box.Node.DataAtom == atom.Footer && dom.Is(box.Node.Parent, atom.Body) { // A document's running text.
			copy(page.regions[box.First:box.End], slices.Repeat([]region.Region{region.Footer}, box.End-box.First))
		}
		if box.Node.Parent == root && slices.Contains(page.doc.Dialogs, box.Node) {
			for i := box.First; i < box.End; i++ {
				page.regions[i] = region.Dialog
			}
		}
	}
	return page
}

func (p *sortedPage) mainLength() (length float32) {
	for i, block := range p.layout.Blocks {
		if p.regions[i] == region.Main {
			length += block.Length - block.LinkLength
		}
	}
	return length
}

// orLinkedBody returns the page with body, the text of its JSON-LD, as its main content if
// it has too little of its own and does not show that text.
func (p *sortedPage) orLinkedBody(body string, source *formats.Document, options clean.Options) *sortedPage {
	if body == "" {
		return p
	}
	linked, err := formats.HTML.Parse(options.Budget, []byte(body))
	if err != nil {
		return p
	}
	linked = dom.Find(linked, atom.Body, atom.Frameset)
	own, said := p.mainLength(), dom.Text(linked)
	if length := text.Length(said); length <= own || own >= minContent && length < 4*own || strings.Contains(text.Letters(dom.Text(p.doc.Root)), ending(text.Letters(said))) {
		return p
	}
	// Cleaning has spent the first tree.
	root, err := source.Tree(options.Budget)
	if err != nil {
		return p
	}
	linked.Parent.RemoveChild(linked)
	linked.DataAtom, linked.Data = atom.Main, "main"
	root.AppendChild(linked)
	page := sortPage(root, options, false, meta.Other)
	page.fromLinkedData = true
	// The page's own blocks come first, as before.
	for i, was := range p.regions[:min(len(p.regions), len(page.regions))] {
		if page.regions[i] = was; was == region.Main {
			page.regions[i] = region.Aside
			if block := p.layout.Blocks[i]; block.LinkLength > block.Length/2 {
				page.regions[i] = region.Navigation
			}
		}
	}
	return page
}

// ending is the part of a text that a teaser lacks.
func ending(s string) string { return s[max(0, len(s)-40):] }
