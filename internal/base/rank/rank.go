// Package rank orders texts by how well they match a query, with BM25. It reads any script:
// Chinese, Japanese and Korean need no spaces, and letter case, Latin accents and English
// endings do not count.
package rank

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"awr/internal/base/text"
)

// BM25's usual constants: how fast repeats stop counting, and how much length does.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

// Index holds texts to search. The zero value is empty. Searches may run in parallel.
type Index struct {
	postings map[string][]posting
	lengths  []int
	total    int
}

type posting struct{ text, count int32 }

// Hit is a text that matches a query.
type Hit struct {
	// Index counts the texts that were added before this one.
	Index int
	// Score is positive, and comparable only within one search.
	Score float64
}

// Add indexes one text, made of any number of fields. Repeat a field to give it more weight.
func (x *Index) Add(fields ...string) {
	if x.postings == nil {
		x.postings = map[string][]posting{}
	}
	id, length := int32(len(x.lengths)), 0
	for _, field := range fields {
		for _, term := range terms(field, false) {
			length++
			if list := x.postings[term]; len(list) > 0 && list[len(list)-1].text == id {
				list[len(list)-1].count++
			} else {
				x.postings[term] = append(list, posting{id, 1})
			}
		}
	}
	x.lengths, x.total = append(x.lengths, length), x.total+length
}

// Search returns the texts that share a word with the query: best first, and equals in the
// order that they were added. Words such as "the" count only if the query has no other.
func (x *Index) Search(query string) []Hit {
	scores := map[int32]float64{}
	count := float64(len(x.lengths))
	for _, term := range queryTerms(query) {
		list := x.postings[term]
		rarity := x.rarity(list)
		for _, p := range list {
			relativeLength := float64(x.lengths[p.text]) * count / float64(x.total)
			repeats := float64(p.count)
			scores[p.text] += rarity * repeats * (saturation + 1) / (repeats + saturation*(1-lengthWeight+lengthWeight*relativeLength))
		}
	}
	hits := make([]Hit, 0, len(scores))
	for id, score := range scores {
		hits = append(hits, Hit{int(id), score})
	}
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Index-b.Index) })
	return hits
}

// Coverage returns, for each text, the share of it that a query has too, with rare words
// counting for more. It tells a name that the query spells out from a longer one.
func (x *Index) Coverage(query string) []float64 {
	asked := queryTerms(query)
	shares, totals := make([]float64, len(x.lengths)), make([]float64, len(x.lengths))
	for _, term := range slices.Sorted(maps.Keys(x.postings)) { // In order, since sums round.
		list := x.postings[term]
		for _, p := range list {
			if totals[p.text] += x.rarity(list); slices.Contains(asked, term) {
				shares[p.text] += x.rarity(list)
			}
		}
	}
	for i, total := range totals {
		if total > 0 {
			shares[i] /= total
		}
	}
	return shares
}

func (x *Index) rarity(list []posting) float64 {
	return math.Log(1 + (float64(len(x.lengths)-len(list))+0.5)/(float64(len(list))+0.5))
}

// Terms returns what a text is indexed by, for an index that is kept elsewhere.
func Terms(s string) []string { return terms(s, false) }

// QueryTerms returns what a query is looked up by in such an index.
func QueryTerms(query string) []string { return queryTerms(query) }

// Key is the same for the forms of a word or a name, such as "order_ids" and "OrderID".
func Key(name string) string { return strings.Join(terms(strings.Join(Words(name), " "), true), "") }

// Words splits a name such as "listHTTPServers" or "chat.post_message" into its words.
func Words(name string) (words []string) {
	for _, run := range strings.FieldsFunc(name, func(r rune) bool { return !text.IsWordRune(r) }) {
		for _, part := range camelParts([]rune(run)) {
			words = append(words, string(part))
		}
	}
	return words
}
