package research

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/reader"
	"awr/research/internal/support"
)

// evidence is a quote that was found in its page. It is written once, and known by its ID from then on.
type evidence struct {
	id     string
	source *source
	quote  string
	place
}

// place is what a quote is taken with.
type place struct {
	// row is the table's row that it stands in, each cell after its header. sentence is the one around it.
	row, sentence, headings, anchor string
}

// quotedLine is a line of a page, folded, and how to work out its place.
type quotedLine struct {
	folded string
	block  reader.Block
	// header is that of a table's row.
	header   []string
	headings string
}

func linesOf(page *reader.Page) (lines []quotedLine) {
	var add func(blocks []reader.Block, sections []reader.Section, headings string)
	add = func(blocks []reader.Block, sections []reader.Section, headings string) {
		for _, block := range blocks {
			var header []string
			for line := range block.Lines() {
				if words := line.Text(); !text.IsBlank(words) {
					lines = append(lines, quotedLine{fold(words), line, header, headings})
				}
				if block.Type == "table" && header == nil {
					header = cellsOf(line.Markdown, line.Text())
				}
			}
		}
		for _, s := range sections {
			heading := reader.Block{Markdown: s.Heading, Marks: s.Marks, Anchor: s.Anchor}
			add(append([]reader.Block{heading}, s.Blocks...), s.Sections, strings.TrimPrefix(headings+" > "+text.Clip(heading.Text(), 150), " > "))
		}
	}
	for _, region := range page.Regions {
		add(region.Blocks, region.Sections, "")
	}
	return lines
}

// cellsOf parts a row's words, unless a cell has a bar of its own.
func cellsOf(markdown, words string) []string {
	if strings.Contains(markdown, `\|`) {
		return []string{}
	}
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(words), "|"), "|"), "|")
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

// locate finds the place of a quote that its page has. One that is short must be a cell, in one row only.
func (s *source) locate(quote string) (found place, fault string) {
	wanted := coreOf(quote)
	isShort := text.Length(wanted) < shortestQuote || len(strings.Fields(tidyQuote(quote))) < 2 && !strings.ContainsFunc(wanted, text.IsUnspaced)
	var holders, cells []quotedLine
	for _, line := range s.lines() {
		if !saysIn(line.folded, wanted) && (len(line.folded) < 20 || !strings.HasPrefix(wanted, line.folded)) {
			continue
		}
		isCell := func(cell string) bool { return coreOf(cell) == wanted }
		if holders = append(holders, line); line.header != nil && slices.ContainsFunc(cellsOf(line.block.Markdown, line.block.Text()), isCell) {
			cells = append(cells, line)
		}
	}
	switch {
	case len(cells) > 1 && len(cells) == len(holders), len(cells) > 1 && isShort:
		return found, fmt.Sprintf("is in %d rows: quote it with the start of its row", len(cells))
	case len(cells) == 0 && isShort:
		return found, "is too short: quote the whole phrase, or a table's row"
	case len(holders) == 0: // It runs over short lines.
		return found, ""
	}
	line := append(cells, holders...)[0]
	found = place{headings: line.headings, anchor: line.block.Anchor}
	if line.header == nil {
		found.sentence = sentenceAround(line.block.Text(), wanted)
		return found, ""
	}
	var labelled []string
	for i, cell := range cellsOf(line.block.Markdown, line.block.Text()) {
		if i < len(line.header) && line.header[i] != "" && cell != "" {
			cell = line.header[i] + ": " + cell
		}
		labelled = append(labelled, cell)
	}
	found.row = text.Clip(cmp.Or(strings.Join(slices.DeleteFunc(labelled, text.IsBlank), "; "), line.block.Text()), longestQuote)
	return found, ""
}

var sentence = text.Pattern(`(?s).*?(?:[.!?] +|[。！？]|$)`)

// sentenceAround returns the one that holds a folded quote and says more than it, or "".
func sentenceAround(line, wanted string) string {
	for _, own := range sentence().FindAllString(line, -1) {
		if folded := coreOf(own); strings.Contains(folded, wanted) && len(folded) > len(wanted) && len(own) < 2*longestQuote {
			return strings.TrimSpace(own)
		}
	}
	return ""
}

// admit checks a quote, and gives it an ID unless it has one.
func (l *library) admit(from *source, quote string) (_ *evidence, fault string) {
	if fault := from.quoteFault(quote); fault != "" {
		return nil, fault
	}
	found, fault := from.locate(quote)
	if fault != "" {
		return nil, fault
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, known := range l.evidence {
		if known.source == from && known.quote == tidyQuote(quote) {
			return known, ""
		}
	}
	e := &evidence{"E" + strconv.Itoa(len(l.evidence)+1), from, tidyQuote(quote), found}
	l.evidence = append(l.evidence, e)
	return e, ""
}

// evidenceOf returns what has an ID, or nil.
func (l *library) evidenceOf(id string) *evidence {
	l.mu.Lock()
	defer l.mu.Unlock()
	if at := slices.IndexFunc(l.evidence, func(e *evidence) bool { return e.id == tidyID(id) }); at >= 0 {
		return l.evidence[at]
	}
	return nil
}

// String is the evidence as a model reads it.
func (e *evidence) String() string {
	written := fmt.Sprintf("[%s] %s, %s: “%s”", e.id, e.source.ID, text.Clip(strings.Join(slices.Compact(strings.Split(strings.TrimSuffix(e.source.Title+" > "+e.headings, " > "), " > ")), " > "), 250), e.quote)
	if e.row != "" {
		written += " Its row: " + e.row
	} else if e.sentence != "" {
		written += " Its sentence: " + e.sentence
	}
	return written
}

// link leads to the passage: by its page, or by its anchor and its first words.
func (e *evidence) link() string {
	const mostWords = 8
	address := weburl.WithAnchor(weburl.WithoutFragment(e.source.address), e.anchor)
	words := strings.Fields(strings.NewReplacer("`", "", `\*`, "*", "*", "", `\`, "").Replace(e.quote))
	if e.source.Pages > 0 || e.row != "" || !weburl.IsWeb(address) || len(words) == 0 || strings.Contains(e.quote, "\n") {
		return address
	}
	if e.anchor == "" {
		address += "#"
	}
	return address + ":~:text=" + strings.NewReplacer("-", "%2D", "+", "%20").Replace(url.QueryEscape(text.Clip(strings.Join(words[:min(len(words), mostWords)], " "), longestQuote)))
}

// faultOf says what code finds in a claim that its evidence does not bear out.
func (l *library) faultOf(claim string, cited []*evidence) string {
	basis := support.Basis{Question: l.question, Uses: func(word string) bool {
		return slices.ContainsFunc(cited, func(e *evidence) bool { return e.source.words()[word] })
	}}
	for _, e := range cited {
		basis.Quotes, basis.Sentences = append(basis.Quotes, e.quote, e.row), append(basis.Sentences, cmp.Or(e.sentence, e.quote))
		basis.Setting += strings.Join([]string{e.source.Title, e.headings, e.source.Author, e.source.Published, hostName(e.source.address)}, "\n") + "\n"
	}
	return support.Fault(claim, basis)
}

// hostName leaves out the numbers of an address, which are no facts.
func hostName(address string) string {
	return strings.Join(strings.FieldsFunc(weburl.Host(address), func(r rune) bool { return r >= '0' && r <= ':' }), " ")
}

func wordsIn(page *reader.Page) map[string]bool {
	words := map[string]bool{}
	for _, block := range page.Content() {
		for word := range strings.FieldsFuncSeq(block.Text(), func(r rune) bool { return !text.IsWordRune(r) }) {
			words[word] = true
		}
	}
	return words
}
