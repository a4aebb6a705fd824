// Package rank orders texts by how well they match a query, with BM25. It reads any script:
// Chinese, Japanese and Korean need no spaces, and letter case, Latin accents and English
// endings do not count.
package rank

import (
	"cmp"
	"math"
	"slices"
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
		rarity := math.Log(1 + (count-float64(len(list))+0.5)/(float64(len(list))+0.5))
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
