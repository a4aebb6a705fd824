package websearch

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"net/url"
	"strconv"
	"strings"

	"awr/output"
)

func (b *backend) brave(ctx context.Context, query, position string) (found listing, err error) {
	const maxWords, lastOffset = 50, 9
	offset, err := number(position, 0) // It counts pages.
	if err != nil {
		return found, err
	}
	words := strings.Fields(query)
	var answer struct {
		Query struct {
			More bool `json:"more_results_available"`
		}
		Web struct {
			Results []struct {
				Title, URL, Description, Age string
				PageAge                      string `json:"page_age"`
			}
		}
	}
	err = b.call(ctx, get(b.base+"/res/v1/web/search", url.Values{
		"q":     {strings.Join(words[:min(len(words), maxWords)], " ")},
		"count": {strconv.Itoa(PageSize)}, "offset": {strconv.Itoa(offset)}, "text_decorations": {"false"},
	}).with("X-Subscription-Token", b.key), "query", &answer)
	for _, r := range answer.Web.Results {
		found.items = append(found.items, Result{html.UnescapeString(r.Title), r.URL, html.UnescapeString(r.Description), cmp.Or(r.PageAge, r.Age)})
	}
	if answer.Query.More && offset < lastOffset {
		found.next = strconv.Itoa(offset + 1)
	}
	return found, err
}

func (b *backend) tavily(ctx context.Context, query, position string) (found listing, err error) {
	if position != "" {
		return found, ErrBadCursor
	}
	r := postJSON(b.base+"/search", map[string]any{"query": query, "max_results": PageSize, "search_depth": "basic"})
	if b.key == "" {
		r = r.with("X-Tavily-Access-Mode", "keyless")
	} else {
		r = r.with("Authorization", "Bearer "+b.key)
	}
	var answer struct {
		Results []struct{ Title, URL, Content string }
	}
	err = b.call(ctx, r, "results", &answer)
	for _, r := range answer.Results {
		found.items = append(found.items, Result{Title: r.Title, URL: r.URL, Snippet: r.Content})
	}
	return found, err
}

func (b *backend) serper(ctx context.Context, query, position string) (found listing, err error) {
	page, err := number(position, 1)
	if err != nil {
		return found, err
	}
	var answer struct {
		Organic []struct{ Title, Link, Snippet, Date string }
	}
	err = b.call(ctx, postJSON(b.base+"/search", map[string]any{"q": query, "page": page}).with("X-API-KEY", b.key), "organic", &answer)
	for _, r := range answer.Organic {
		found.items = append(found.items, Result{r.Title, r.Link, r.Snippet, r.Date})
	}
	// Nothing marks the last page, and Google's earlier ones are often a few results short.
	if len(found.items) > PageSize/2 {
		found.next = strconv.Itoa(page + 1)
	}
	return found, err
}

func (b *backend) exa(ctx context.Context, query, position string) (found listing, err error) {
	if position != "" {
		return found, ErrBadCursor
	}
	var answer struct {
		Results []struct {
			Title, URL, PublishedDate string
			Highlights                []string
		}
	}
	err = b.call(ctx, postJSON(b.base+"/search", map[string]any{
		"query": query, "type": "auto", "numResults": PageSize,
		"contents": map[string]any{"highlights": map[string]any{"maxCharacters": MaxSnippet}},
	}).with("X-Api-Key", b.key), "results", &answer)
	for _, r := range answer.Results {
		found.items = append(found.items, Result{r.Title, r.URL, strings.Join(r.Highlights, " … "), r.PublishedDate})
	}
	return found, err
}

func (b *backend) searxng(ctx context.Context, query, position string) (found listing, err error) {
	page, err := number(position, 1)
	if err != nil {
		return found, err
	}
	var answer struct {
		Results      []struct{ Title, URL, Content, PublishedDate string }
		Unresponsive [][]any `json:"unresponsive_engines"`
	}
	address := strings.TrimSuffix(b.base, "/search") + "/search" // People paste either.
	err = b.call(ctx, get(address, url.Values{"q": {query}, "format": {"json"}, "pageno": {strconv.Itoa(page)}}), "results", &answer)
	if err == nil && len(answer.Results) == 0 && len(answer.Unresponsive) > 0 {
		return found, output.Failed.Errorf("the instance's engines did not answer: %s", b.quote(fmt.Sprint(answer.Unresponsive))).
			WithHint("Try again later, or enable other engines in its settings.yml.")
	}
	for _, r := range answer.Results {
		found.items = append(found.items, Result{r.Title, r.URL, r.Content, r.PublishedDate})
	}
	found.next = strconv.Itoa(page + 1) // There is no total, so only an empty page ends the list.
	return found, err
}
