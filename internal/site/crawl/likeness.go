package crawl

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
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

// briefText returns all that a page says in its title and content, if that is little, or else "".
func briefText(page *reader.Page) string {
	const longest = 1500
	said := page.Title
	for _, block := range contentOf(page) {
		if said += " " + block.Text(); len(said) > longest {
			return ""
		}
	}
	return said
}

var (
	saysEmpty  = text.Pattern(`(?i)\bno (more )?(posts?|results?|events?|entries|items|articles|records|matches)\b|\bnothing (was )?(found|here|to show)`)
	saysOutage = text.Pattern(`(?i)maintenance|back (soon|shortly)|(temporarily|currently|service) (unavailable|down|offline)|try again later|something went wrong|server error|session (has )?expired`)
	figure     = text.Pattern(`\d+`)
)

// emptySeries starts the name of a series whose pages hold nothing.
const emptySeries = "empty "

// seriesOf names the run of like pages that one may belong to, as the months of a calendar or
// the empty pages of a list do. It is "" for a page that has something of its own.
func seriesOf(page *reader.Page, skeleton string) string {
	const mostDays = 31
	address, brief := clean(page.SourceURL), briefText(page)
	isNumbered := strings.ContainsAny(strings.TrimPrefix(address, weburl.Origin(address)), "0123456789?")
	if isNumbered && saysEmpty().MatchString(brief) {
		return emptySeries + skeleton
	} else if !datedPath().MatchString(address) && !strings.Contains(address, "?") {
		return ""
	}
	for _, block := range contentOf(page) {
		for _, written := range figure().FindAllString(block.Text(), -1) {
			if value, _ := strconv.Atoi(written); value > mostDays && (value < 1900 || value > 2100) && !strings.Contains(address, written) {
				return ""
			}
		}
	}
	return skeleton
}

// isEndless counts a page in its series, and reports whether that has had its share.
func (r *run) isEndless(j job, series string) bool {
	const mostDated, mostNumbered = 3, 10
	if series != "" && (strings.HasPrefix(series, emptySeries) || datedPath().MatchString(j.key)) {
		return r.store.count(series, 1) > mostDated
	}
	return series != "" && series == j.skeleton && j.streak >= mostNumbered
}

// mayStandIn reports whether a page is brief and has another title than its last copy, as what a
// site shows in an outage or to a stranger has. isSure is set if it says so, or asks for a password.
func mayStandIn(page *reader.Page, earlier site.Record) (may, isSure bool) {
	brief := briefText(page)
	may = earlier.Dir != "" && brief != "" && page.Title != earlier.Title
	asksPassword := slices.ContainsFunc(page.Elements, func(e reader.Element) bool { return e.InputType == "password" })
	return may, may && (asksPassword || saysOutage().MatchString(brief))
}
