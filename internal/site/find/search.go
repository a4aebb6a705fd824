package find

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"awr/internal/base/rank"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
	"awr/reader"
)

const (
	// candidates is how many passages each look-up hands on to be ranked.
	candidates = 100
	// mostScored bounds a look-up's time. Past it, the passages of later pages are not compared.
	mostScored = 20_000
	mostTerms  = 40
)

// Hit is a passage that matches a query.
type Hit struct {
	PageID string `json:"pageId"`
	Title  string `json:"title"`
	// URL has the passage's anchor, if it has one.
	URL      string   `json:"url"`
	Headings []string `json:"headings"`
	Text     string   `json:"text"`

	Page Page `json:"-"`
}

// Search returns the passages that best match a query, best first.
func (x *Index) Search(query string) ([]Hit, error) {
	if !text.HasWord(query) {
		return nil, output.Usage.Errorf("the query %q has no word to find", query)
	}
	terms := rank.QueryTerms(query)
	terms = terms[:min(len(terms), mostTerms)]
	names := nameTerms(reader.NamesAsked(query))
	scores := map[int64]float64{}
	// A term that a passage lacks adds nothing to its score, so the scores of all three compare.
	if len(names) > 0 {
		x.lookUp(scores, fmt.Sprintf("(%s) AND (%s)", quoted(names[:min(len(names), mostTerms)], "OR"), quoted(terms, "OR")))
	}
	if x.lookUp(scores, quoted(terms, "AND")) < candidates && len(terms) > 1 {
		x.lookUp(scores, quoted(terms, "OR"))
	}
	var matches []reader.Match
	pages := map[int64]Page{}
	for _, id := range slices.Sorted(maps.Keys(scores)) {
		match, page, stored := reader.Match{Score: scores[id], Key: id}, Page{}, ""
		x.db.Get("SELECT passage, "+pageColumns+" FROM passages JOIN pages ON pages.id = page WHERE passages.id = ?", []any{id}, append([]any{&stored}, page.fields()...)...)
		if json.Unmarshal([]byte(stored), &match.Passage) == nil {
			matches, pages[id] = append(matches, match), page
		}
	}
	reader.Rank(query, matches)
	hits := make([]Hit, len(matches))
	for i, m := range matches {
		page := pages[m.Key]
		hits[i] = Hit{page.ID, page.Title, weburl.WithAnchor(page.URL, m.Anchor), append([]string{}, m.Headings...), m.Text, page}
	}
	return hits, x.db.Err()
}

func quoted(terms []string, operator string) string {
	return `"` + strings.Join(terms, `" `+operator+` "`) + `"` // A term is only letters and digits.
}

// lookUp adds the best passages for an FTS5 query to scores, and returns how many there were.
func (x *Index) lookUp(scores map[int64]float64, query string) (count int) {
	var id int64
	var score float64
	x.db.Each(`SELECT id, score FROM (SELECT rowid AS id, -bm25(terms, 0, 2, 1, 0.5) AS score FROM terms WHERE terms MATCH ? LIMIT ?)
		ORDER BY score DESC, id LIMIT ?`, []any{query, mostScored, candidates}, func() { scores[id] = score; count++ }, &id, &score)
	return count
}
