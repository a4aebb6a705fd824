package reader

import (
	"cmp"
	"slices"
	"strings"

	"awr/internal/base/rank"
	"awr/internal/base/text"
	"awr/reader/internal/blocks"
)

const (
	// passageTokens is the most of a section that is matched as one.
	passageTokens = 300
	// maxPassages is the most passages that are kept. Rows and list items have no limit.
	maxPassages = 8
	// maxAliases is the most headings that are matched with one text.
	maxAliases = 8
	// minShare is the part of the best score that a match needs.
	minShare = 0.5
	// phraseBonus multiplies the score of a text that has the query word for word.
	phraseBonus = 2
	// sideShare multiplies a score outside the main content, as menus repeat its words.
	sideShare = 0.6
	// partShare multiplies the score of a text that has only parts of a name such as work_mem.
	partShare = 0.3
)

// passage is what is matched as one: a short section, some of a long one, or a record.
type passage struct {
	spans []span
	// isRecord is set for a table's row or a long list's item.
	isRecord bool
}

func (p passage) isMain() bool {
	return p.spans[0].region == regionNames["main"] || p.spans[0].region == regionNames["dialog"]
}

// find keeps the passages that best match a query, best first.
func (s *selection) find(query string) {
	passages := passagesOf(s.spans)
	hits := search(passages, query)
	s.spans = nil
	s.marksGaps = true
	taken := map[int]bool{}
	take := func(index int) {
		if !taken[index] {
			s.spans, taken[index] = append(s.spans, passages[index].spans...), true
		}
	}
	for _, index := range definitions(passages, hits, query) {
		take(index)
	}
	hasMain := len(hits) > 0 && (len(taken) > 0 || passages[hits[0].Index].isMain())
	kept, prose := 0, 0
	for _, hit := range hits {
		match := passages[hit.Index]
		isMenu := hasMain && !match.isMain() && match.spans[0].region != regionNames["aside"]
		if !match.isRecord && !isMenu {
			prose++
		}
		if !isMenu && hit.Score >= minShare*hits[0].Score && (match.isRecord || prose <= maxPassages) {
			take(hit.Index)
		}
		if taken[hit.Index] {
			kept++
		}
	}
	quoted := `"` + clipTokens(text.Line(query), 2*minClip) + `"`
	switch {
	case kept == 0:
		s.note("Nothing matches %s. Try other words, or the outline.", quoted)
	case kept == len(hits):
		s.note("Only the matches for %s, in %s.", quoted, sectionsOf(s.spans))
	default:
		s.note("Only the best %d of %d matches for %s, in %s.", kept, len(hits), quoted, sectionsOf(s.spans))
	}
}

func search(passages []passage, query string) []rank.Hit {
	// contextTokens bounds the text that is indexed again with each passage under it.
	const contextTokens = 100
	var index rank.Index
	words := make([]string, len(passages))
	for i, p := range passages {
		var own strings.Builder
		for _, sp := range p.spans {
			own.WriteString(sp.plain(PartControlID) + "\n")
		}
		words[i] = own.String()
		context := p.spans[0].tableHeader().within(contextTokens).plain(PartControlID)
		if heading := p.spans[0].section.heading; heading != nil {
			context += "\n" + whole(heading).within(contextTokens).plain(PartControlID)
		}
		index.Add(words[i], context)
	}
	hits := index.Search(query)
	weigh := weigher(query)
	for i, hit := range hits {
		hits[i].Score *= weigh(words[hit.Index], passages[hit.Index].isMain())
	}
	slices.SortStableFunc(hits, func(a, b rank.Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits
}

// weigher returns what multiplies the score of a passage that has some words.
func weigher(query string) func(words string, isMain bool) float64 {
	phrase, compounds := asPhrase(query), slices.DeleteFunc(namesIn(query), func(name string) bool { return !isCompound(name) })
	return func(words string, isMain bool) float64 {
		weight := 1.0
		if strings.Contains(asPhrase(words), phrase) {
			weight *= phraseBonus
		}
		if !isMain {
			weight *= sideShare
		}
		if len(compounds) > 0 && !slices.ContainsFunc(compounds, func(name string) bool { return mentions(words, name) }) {
			weight *= partShare
		}
		return weight
	}
}

// asPhrase leaves the words of s, in small letters, with a space on each side.
func asPhrase(s string) string {
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !text.IsWordRune(r) }), " ") + " "
}

func passagesOf(spans []span) []passage {
	var (
		passages []passage
		section  *outlined // That of the last passage, if it can take more.
		size     int
	)
	for _, sp := range spans {
		if sp.kind == blocks.Table || sp.kind == blocks.List && text.Tokens(sp.text) > passageTokens {
			for _, record := range sp.records() {
				passages = append(passages, passage{[]span{record}, true})
			}
			section = nil
			continue
		}
		for sp.from < sp.to {
			start, _ := sp.start(passageTokens)
			tokens := text.Tokens(start.content())
			// Terms that share one definition are headings with nothing between them.
			sharesText := section != nil && size == 0 && len(passages[len(passages)-1].spans) < maxAliases && section.parent == sp.section.parent && section.region == sp.region && section.number+1 == sp.section.number
			last := len(passages) - 1
			startsEntry := size > 0 && start.startsEntry(passages[last].spans[len(passages[last].spans)-1])
			if sp.section != section && !sharesText || size+tokens > passageTokens && size > 0 || startsEntry {
				passages, size = append(passages, passage{}), 0
			}
			section = sp.section
			open := &passages[len(passages)-1]
			if open.spans, sp.from = append(open.spans, start), start.to; sp.kind != blocks.Heading {
				size += tokens
			}
		}
	}
	return passages
}

// records splits a whole table into its rows, or a list into its outermost items. An item
// that is too long for a passage is split into its own items.
func (sp span) records() []span {
	var records []span
	at, size := 0, 0
	for line := range strings.Lines(sp.text) {
		f := sp.frameAt(at)
		isNested := (line[0] == ' ' || line[0] == '\n') && (size < passageTokens || f != nil || line[0] == '\n')
		if at == 0 || !isNested && (f == nil || at >= f.body) {
			records, size = append(records, span{sp.piece, at, at}), 0
		}
		at, size = at+len(line), size+text.Tokens(line)
		records[len(records)-1].to = at
	}
	if sp.kind == blocks.Table && len(records) > 1 {
		return records[1:] // Each row brings the header with it.
	}
	return records
}
