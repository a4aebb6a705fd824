package site

import (
	"slices"
	"strings"
	"unicode/utf8"

	"awr/internal/base/rank"
	"awr/internal/base/text"
	"awr/internal/site/find"
	"awr/internal/websearch"
)

// passageBytes is the most of a page that is matched as one. Two fit in a snippet.
const passageBytes = websearch.MaxSnippet / 2

var withoutMarkup = strings.NewReplacer(`\\`, `\`, `\*`, "*", `\`, "", "**", "", "`", "")

// snippetOf returns the words of a hit, from the piece on that best matches a query.
func snippetOf(hit find.Hit, query string) string {
	var pieces []string
	for _, rest := range slices.Concat(hit.Headings[max(len(hit.Headings)-1, 0):], strings.Split(withoutMarkup.Replace(hit.Text), "\n")) {
		rest = text.Line(rest)
		for rest != "" {
			end := pieceEnd(rest)
			pieces, rest = append(pieces, rest[:end]), strings.TrimLeft(rest[end:], " ")
		}
	}
	var index rank.Index
	for _, piece := range pieces {
		index.Add(piece)
	}
	best := 0
	if hits := index.Search(query); len(hits) > 0 {
		best = hits[0].Index
	}
	// What follows is added, since a match is often a heading or the start of a thought.
	var passage string
	for _, piece := range pieces[best:] {
		if passage != "" && len(passage)+len(piece) >= websearch.MaxSnippet {
			break
		}
		passage += piece + " "
	}
	return passage
}

// pieceEnd returns where the first piece of s ends: after a sentence, or else a word.
func pieceEnd(s string) int {
	if len(s) <= passageBytes {
		return len(s)
	}
	end := passageBytes
	for !utf8.RuneStart(s[end]) {
		end--
	}
	for _, stop := range [...]string{". ", "。", " "} {
		if at := strings.LastIndex(s[:end], stop); at > 0 {
			return at + len(stop)
		}
	}
	return end
}
