package websearch

import (
	"iter"
	"slices"
	"strings"

	"awr/internal/base/weburl"
	"awr/reader"
)

const mainRegion = "Main Content"

// line is a heading or a line of a block, in markdown.
type line struct {
	markdown  string
	isHeading bool
}

// linesOf yields the lines of the named regions in reading order.
func linesOf(page *reader.Page, regions ...string) iter.Seq[line] {
	return func(yield func(line) bool) {
		for _, region := range page.Regions {
			if slices.Contains(regions, region.Name) && !yieldLines(region.Blocks, region.Sections, yield) {
				return
			}
		}
	}
}

func yieldLines(blocks []reader.Block, sections []reader.Section, yield func(line) bool) bool {
	for _, block := range blocks {
		for markdown := range strings.Lines(block.Markdown) {
			if markdown = strings.TrimSpace(markdown); markdown != "" && !yield(line{markdown: markdown}) {
				return false
			}
		}
	}
	for _, section := range sections {
		if !yield(line{section.Heading, true}) || !yieldLines(section.Blocks, section.Sections, yield) {
			return false
		}
	}
	return true
}

// entry is what a result page says about one address, in markdown.
type entry struct {
	url     string
	heading string
	// labels are the other lines that link to it, and prose the lines that follow.
	labels, prose []string
}

// entriesOf cuts a page's main content at each link to another site. The function target
// returns where a link leads, or "" if it is no result.
func entriesOf(page *reader.Page, target func(link string) string) []*entry {
	targets := map[string]string{}
	for _, link := range page.Links {
		targets[link.ID] = target(link.URL)
	}
	var (
		entries []*entry
		current *entry
		known   = map[string]*entry{}
	)
	for l := range linesOf(page, mainRegion) {
		address, hasLink := "", false
		for _, mark := range idMarks().FindAllStringSubmatch(l.markdown, -1) {
			if hasLink = hasLink || mark[1] != ""; address == "" {
				address = targets[mark[1]]
			}
		}
		key := weburl.WithoutFragment(address)
		if address != "" && known[key] == nil {
			known[key] = &entry{url: address}
			entries = append(entries, known[key])
		}
		switch {
		case address != "" && l.isHeading && known[key].heading == "":
			current = known[key]
			current.heading = l.markdown
		case address != "":
			if known[key].labels = append(known[key].labels, l.markdown); current == nil || current.heading == "" {
				current = known[key]
			}
		case l.isHeading:
			current = nil
		case current != nil && !hasLink:
			current.prose = append(current.prose, l.markdown)
		}
	}
	return entries
}

// result takes the heading or else the first label as the title, and the rest as the
// snippet. Lines that only spell out the address are neither.
func (e *entry) result() Result {
	host := strings.TrimPrefix(weburl.Host(e.url), "www.")
	var said []string
	for i, markdown := range slices.Concat([]string{e.heading}, e.labels, e.prose) {
		plain := markdownText(markdown)
		isAddress := strings.Contains(plain, host) && (strings.Contains(plain, "›") || len(strings.Fields(plain)) <= 2)
		if plain != "" && (i == 0 || !isAddress) && !strings.HasPrefix(plain, "[image") {
			said = append(said, plain)
		}
	}
	if len(said) == 0 {
		return Result{URL: e.url}
	}
	return Result{Title: said[0], URL: e.url, Snippet: strings.Join(said[1:], " ")}
}
