package crawl

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"awr/internal/base/text"
	"awr/internal/site"
	"awr/reader"
)

func digest(s string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(s))) }

// contentOf returns the main content, or all of a page that has none.
func contentOf(page *reader.Page) []reader.Block {
	if main := page.Content("Main Content"); len(main) > 0 {
		return main
	}
	return page.Content()
}

func seenOf(page *reader.Page) site.Seen {
	targets := make(map[string]string, len(page.Links))
	for _, link := range page.Links {
		targets[link.ID] = link.URL
	}
	words, links := sha256.New(), sha256.New()
	fmt.Fprintln(words, page.Title)
	for _, block := range contentOf(page) {
		fmt.Fprintln(words, block.Type, block.Marks.Omit(block.Markdown, reader.PartLinkID, reader.PartControlID))
		for _, id := range block.IDs() {
			fmt.Fprintln(links, targets[id])
		}
	}
	return site.Seen{
		Version: page.Visit.Version, Text: fmt.Sprintf("%.12x", words.Sum(nil)), Links: fmt.Sprintf("%.6x", links.Sum(nil)),
		FromBrowser: page.Visit.FromBrowser, NoFollow: page.Visit.NoFollow,
	}
}

var (
	dateWords = text.Pattern(`^(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)$`)
	datedPath = text.Pattern(`(?i)calendar|[?&](date|day|week|month|year)=|\b(19|2\d)\d\d[-/]\d\d?\b`)
)

// skeletonOf sums up a short page without its numbers, its dates and any echo of its own address.
// A long page has none.
func skeletonOf(page *reader.Page) string {
	const longest = 5000
	var said strings.Builder
	for _, block := range contentOf(page) {
		if said.WriteString(block.Text() + " "); said.Len() > longest {
			return digest(page.SourceURL)
		}
	}
	shown := page.Title + " " + said.String()
	if own, err := url.Parse(page.SourceURL); err == nil && len(own.Path) > 1 {
		name := own.Path[strings.LastIndexByte(strings.TrimSuffix(own.Path, "/"), '/')+1:]
		shown = strings.NewReplacer(page.SourceURL, "", own.RequestURI(), "", own.Path, "", own.Path[1:], "", `"`+name+`"`, "", "'"+name+"'", "").Replace(shown)
	}
	var kept []string
	for _, word := range strings.FieldsFunc(strings.ToLower(shown), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if !dateWords().MatchString(word) {
			kept = append(kept, word)
		}
	}
	return digest(strings.Join(kept, " "))
}

// isEndless recognises a page that says nothing new at the end of a chain of like ones: the months
// of a calendar, or the empty pages of a list.
func isEndless(j job, skeleton string) bool {
	const mostDated, mostNumbered = 2, 10
	if skeleton != j.skeleton {
		return false
	}
	return j.streak >= mostDated && datedPath().MatchString(j.key) || j.streak >= mostNumbered && strings.Contains(j.key, "?")
}
