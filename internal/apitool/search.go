package apitool

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"awr/internal/base/rank"
	"awr/internal/base/text"
)

// DefaultLimit is how many tools a search lists, unless told otherwise.
const DefaultLimit = 8

// How much a hit's score is multiplied by.
const (
	sameIntent, otherIntent = 1.4, 0.4
	deprecatedWeight        = 0.8
	// weakShare of the best score is too little to keep a supplier out of the list.
	weakShare = 0.5
)

type hit struct {
	*Tool
	score float64
}

// Search returns at most limit tools: those that match best, and then those that supply their
// required arguments.
func (c Catalog) Search(query string, limit int) []Summary {
	hits := rankTools(c.Tools(), query)
	strong := 0
	for strong < min(len(hits), limit-limit/6) && hits[strong].score >= weakShare*hits[0].score {
		strong++
	}
	found := []Summary{}
	add := func(tool *Tool, supplies string) {
		isListed := func(s Summary) bool { return s.Name == tool.Name && s.Collection == tool.Collection.Name }
		if at := slices.IndexFunc(found, isListed); at >= 0 {
			found[at].Supplies = cmp.Or(found[at].Supplies, supplies)
		} else if len(found) < limit {
			found = append(found, tool.Summarise())
			found[len(found)-1].Supplies = supplies
		}
	}
	for _, h := range hits[:strong] {
		add(h.Tool, "")
	}
	for _, h := range hits[:min(strong, mostSupplied)] {
		for _, s := range h.suppliers() {
			add(s.tool, h.Name+"."+s.argument)
		}
	}
	for _, h := range hits[strong:] {
		add(h.Tool, "")
	}
	return found
}

// rankTools orders tools by BM25, by how much of each one's name the query spells out, and by
// whether it does what the query's verb asks.
func rankTools(tools []*Tool, query string) []hit {
	var texts, names rank.Index
	for _, tool := range tools {
		subject := tool.subject()
		properties, _ := tool.Source.Properties(tool.Input)
		names.Add(subject)
		texts.Add(tool.Name, subject, tool.Path(), tool.Summary, text.Clip(tool.Description, 400), strings.Join(tool.Tags, " "),
			text.Clip(strings.Join(slices.Sorted(maps.Keys(properties)), " "), 60))
	}
	wanted, coverage := intentOf(rank.Words(query)), names.Coverage(query)
	var hits []hit
	for _, match := range texts.Search(query) {
		tool := tools[match.Index]
		score := match.Score * (0.5 + coverage[match.Index])
		if own := tool.intent(); wanted != unknown && own != unknown {
			score *= map[bool]float64{true: sameIntent, false: otherIntent}[own == wanted]
		}
		if tool.Deprecated {
			score *= deprecatedWeight
		}
		if strings.EqualFold(tool.Name, strings.TrimSpace(query)) {
			score *= 10
		}
		hits = append(hits, hit{tool, score})
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	return hits
}

// subject is what a tool acts on: the words of its name, without the verbs.
func (t *Tool) subject() string {
	return strings.Join(slices.DeleteFunc(rank.Words(t.Name), func(word string) bool { return intents()[rank.Key(word)] != unknown }), " ")
}
