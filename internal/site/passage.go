package site

import (
	"strings"
	"unicode/utf8"

	"awr/internal/base/rank"
	"awr/internal/websearch"
	"awr/reader"
)

// passageBytes is the most of a page that is matched as one. Two fit in a snippet.
const passageBytes = websearch.MaxSnippet / 2

// bestPassage returns the part of a page that best matches a query, or else its opening.
func bestPassage(page *reader.Page, query string) string {
	var pieces []string
	for _, rest := range contentOf(page) {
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
