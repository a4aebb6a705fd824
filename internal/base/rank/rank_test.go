package rank

import "testing"

func TestSearch(t *testing.T) {
	var index Index
	for _, text := range []string{"The ferry stopped", "겨울에는 요금이 오른다", "東京都の天気", "CAFÉ Straße", "listUsers", "the fare is 1,200", "far away"} {
		index.Add(text)
	}
	for query, want := range map[string]int{"the ferries": 0, "stopping": 0, "요금": 1, "天気": 2, "都": 2, "cafe": 3, "STRASSE": 3, "user": 4, "1200": 5, "fares": 5} {
		if hits := index.Search(query); len(hits) != 1 || hits[0].Index != want {
			t.Errorf("%q finds %v, want only text %d", query, hits, want)
		}
	}
}
