package websearch

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
)

// languageSlot stands for the query's language in a base address.
const languageSlot = "{lang}"

func (b *backend) wikipedia(ctx context.Context, query, position string) (found listing, err error) {
	offset, err := number(position, 0)
	if err != nil {
		return found, err
	}
	var answer struct {
		Continue struct{ Sroffset int }
		Query    struct {
			Search []struct{ Title, Snippet, Timestamp string }
		}
	}
	site := b.address(languageOf(query))
	err = b.call(ctx, get(site+"/w/api.php", url.Values{
		"action": {"query"}, "list": {"search"}, "format": {"json"},
		"srsearch": {query}, "srlimit": {strconv.Itoa(PageSize)}, "sroffset": {strconv.Itoa(offset)},
	}).with("User-Agent", cmp.Or(b.options.UserAgent, contactAgent())), "query", &answer)
	// The address is spelt as in Wikipedia's own links, so that one article has one address.
	escape := strings.NewReplacer(" ", "_", "%", "%25", "?", "%3F", "#", "%23", "&", "%26", "+", "%2B", "=", "%3D", "'", "%27", `\`, "%5C")
	site, _ = weburl.SplitCredentials(site + "/wiki/")
	for _, r := range answer.Query.Search {
		found.items = append(found.items, Result{r.Title, site + escape.Replace(r.Title), htmlText(r.Snippet), r.Timestamp})
	}
	if answer.Continue.Sroffset > offset {
		found.next = strconv.Itoa(answer.Continue.Sroffset)
	}
	return found, err
}

// contactAgent names the operator, whom Wikimedia then allows more requests, or is "".
func contactAgent() string {
	if contact := text.Line(setting("AWR_CONTACT")); contact != "" {
		return "awr (" + contact + ")"
	}
	return ""
}

// languageOf guesses a query's language from its script. Latin letters tell nothing, and
// lose to another script unless that is only a symbol or a name among them.
func languageOf(query string) string {
	scripts := []struct {
		letters  *unicode.RangeTable
		language string
	}{
		{unicode.Hangul, "ko"}, {unicode.Hiragana, "ja"}, {unicode.Katakana, "ja"}, {unicode.Han, "zh"},
		{unicode.Cyrillic, "ru"}, {unicode.Arabic, "ar"}, {unicode.Hebrew, "he"}, {unicode.Greek, "el"},
		{unicode.Thai, "th"}, {unicode.Devanagari, "hi"}, {unicode.Bengali, "bn"}, {unicode.Tamil, "ta"},
		{unicode.Georgian, "ka"}, {unicode.Armenian, "hy"},
	}
	var latin, other float32
	for _, r := range query {
		if unicode.Is(unicode.Latin, r) {
			latin++
		} else if unicode.IsLetter(r) {
			other += text.Weight(r)
		}
	}
	for _, script := range scripts {
		if 3*other < latin || !strings.ContainsFunc(query, func(r rune) bool { return unicode.Is(script.letters, r) }) {
			continue
		}
		switch {
		case script.language == "ru" && strings.ContainsAny(strings.ToLower(query), "іїєґ"):
			return "uk"
		case script.language == "ar" && strings.ContainsAny(query, "پچژگکی"):
			return "fa"
		}
		return script.language
	}
	return "en"
}
