package websearch

import (
	"cmp"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/reader"
)

// mainLines returns the lines of a page's main content in reading order.
func mainLines(page *reader.Page) (lines []reader.Block) {
	for _, block := range page.Content("Main Content") {
		lines = slices.AppendSeq(lines, block.Lines())
	}
	return lines
}

// wordsOf returns what a line says, less its controls.
func wordsOf(line reader.Block) string {
	return text.Line(line.TextWithout(reader.PartLinkID, reader.PartControlID, reader.PartLabel, reader.PartNumber))
}

// entry is what a result page says about one address.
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
	for _, line := range mainLines(page) {
		address, hasLink := "", false
		for _, id := range line.IDs() {
			target, isLink := targets[id]
			address, hasLink = cmp.Or(address, target), hasLink || isLink
		}
		words, isHeading := wordsOf(line), line.Type == "heading"
		key := weburl.WithoutFragment(address)
		if address != "" && known[key] == nil {
			known[key] = &entry{url: address}
			entries = append(entries, known[key])
		}
		switch {
		case address != "" && isHeading && known[key].heading == "":
			current = known[key]
			current.heading = words
		case address != "":
			if known[key].labels = append(known[key].labels, words); current == nil || current.heading == "" {
				current = known[key]
			}
		case isHeading:
			current = nil
		case current != nil && !hasLink:
			current.prose = append(current.prose, words)
		}
	}
	return entries
}

// result takes the heading or else the first label as the title, and the rest as the
// snippet. Lines that only spell out the address are neither.
func (e *entry) result() Result {
	host := strings.TrimPrefix(weburl.Host(e.url), "www.")
	var said []string
	for i, plain := range slices.Concat([]string{e.heading}, e.labels, e.prose) {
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
