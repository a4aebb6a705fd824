package websearch

import (
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
)

// The most results on a page, and the most characters in each part of one.
const (
	maxResults = 30
	maxTitle   = 200
	maxURL     = 2000
	MaxSnippet = 500
	maxDate    = 40
)

// PageSize is how many results are asked for, where there is a choice.
const PageSize = 10

// The errors of any [Engine].
var (
	ErrNoQuery   = output.Usage.Errorf("the search query is empty")
	ErrBadCursor = output.Usage.Errorf("the cursor is not one that this engine gave").WithHint("Search again from the first page.")
)

// number reads a position that is a count. The empty position is first.
func number(position string, first int) (int, error) {
	if position == "" {
		return first, nil
	}
	n, err := strconv.ParseUint(position, 10, 24)
	if err != nil {
		return 0, ErrBadCursor
	}
	return int(n), nil
}

// clipQuery shortens a query to limit characters, between words unless that loses much.
func clipQuery(query string, limit int) string {
	runes := []rune(query)
	if len(runes) <= limit {
		return query
	}
	for end := limit; end > limit/2; end-- {
		if runes[end] == ' ' {
			return string(runes[:end])
		}
	}
	return string(runes[:limit])
}

// tidy keeps the first result for each web page, and makes its text safe to show.
func tidy(items []Result) []Result {
	var kept []Result
	seen := map[string]bool{}
	for _, item := range items {
		address, ok := weburl.Normalize(item.URL)
		if !ok || !weburl.IsWeb(address) || len(address) > maxURL {
			continue
		}
		item.URL, _ = weburl.SplitCredentials(address)
		if page := weburl.WithoutFragment(item.URL); !seen[page] && len(kept) < maxResults {
			seen[page], kept = true, append(kept, item.Clipped())
		}
	}
	return kept
}

// Clipped puts each part of a result on one line and within its limit, and cuts a timestamp to its day.
func (r Result) Clipped() Result {
	if n := len(time.DateOnly); len(r.Date) > n && r.Date[n] == 'T' && r.Date[4] == '-' {
		r.Date = r.Date[:n]
	}
	if r.Title = text.Line(r.Title); r.Title == "" {
		r.Title = r.URL
	}
	return Result{text.Clip(r.Title, maxTitle), r.URL, text.Clip(text.Line(r.Snippet), MaxSnippet), text.Clip(text.Line(r.Date), maxDate)}
}

// htmlText returns the text of a piece of HTML.
func htmlText(markup string) string {
	var out strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(markup)); ; {
		switch tokens.Next() {
		case html.ErrorToken:
			return out.String()
		case html.TextToken:
			out.Write(tokens.Text())
		}
	}
}
