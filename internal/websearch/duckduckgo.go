package websearch

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"awr/output"
)

// duckduckgo reads the result page for browsers without scripts. A position is the Next
// form, encoded: asking for a later page in any other way brings a challenge.
func (b *backend) duckduckgo(ctx context.Context, query, position string) (found listing, err error) {
	form := url.Values{"q": {query}, "b": {""}, "kl": {"wt-wt"}}
	if position != "" {
		if form, err = url.ParseQuery(position); err != nil || !form.Has("vqd") {
			return found, ErrBadCursor
		}
	}
	got, err := b.send(ctx, request{b.base + "/html/", http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, []byte(form.Encode())})
	if err != nil {
		return found, err
	}
	page, err := goquery.NewDocumentFromReader(bytes.NewReader(got.body))
	if err != nil {
		return found, errUnknownLayout()
	}
	for _, result := range page.Find("div.web-result:not(.result--ad)").EachIter() {
		link := result.Find("a.result__a").First()
		if target := duckTarget(link.AttrOr("href", "")); target != "" {
			found.items = append(found.items, Result{Title: link.Text(), URL: target, Snippet: result.Find(".result__snippet").Text()})
		}
	}
	// Pages repeat the query, so only markup is trusted to tell the outcome.
	switch {
	case len(found.items) > 0:
		found.next = nextForm(page)
		return found, nil
	case got.status == http.StatusAccepted || page.Find(`form#challenge-form, form[action*="anomaly.js"]`).Length() > 0:
		return found, output.Blocked.Errorf("blocked by a bot check").Hinting(b.hintAfterBlock())
	case got.status != http.StatusOK:
		return found, b.refusal(got)
	case page.Find(".no-results__message, .no-results, .result--ad").Length() > 0:
		return found, nil
	default:
		return found, errUnknownLayout()
	}
}

func errUnknownLayout() error {
	return output.Failed.Errorf("the page has neither results nor word that there are none").
		WithHint("Its layout may have changed. Choose another %s.", output.Setting("engine"))
}

// duckTarget returns where a result's link leads, or "" for an advertisement.
func duckTarget(href string) string {
	link, err := url.Parse(href)
	switch {
	case err != nil || link.Host != "" && !within(link.Hostname(), "duckduckgo.com"):
		return href
	case link.Path == "/l/":
		return duckTarget(link.Query().Get("uddg"))
	case link.Path == "/y.js":
		return ""
	default:
		return href
	}
}

// nextForm encodes the hidden fields of the form that leads on, or returns "".
func nextForm(page *goquery.Document) string {
	fields := url.Values{}
	for _, input := range page.Find(`form:has(input[type=submit][value^="Next"])`).First().Find("input[type=hidden][name]").EachIter() {
		fields.Set(input.AttrOr("name", ""), input.AttrOr("value", ""))
	}
	if !fields.Has("vqd") {
		return ""
	}
	return fields.Encode()
}

// within reports whether host is domain or one of its subdomains.
func within(host, domain string) bool {
	return host == domain || strings.HasSuffix(host, "."+domain)
}
