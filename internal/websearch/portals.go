package websearch

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"awr/internal/base/weburl"
	"awr/output"
	"awr/reader"
)

// portal describes a search site that is read as a visitor sees it.
type portal struct {
	path       string
	parameters url.Values
	// offset is the parameter that counts results, from first.
	offset string
	first  int
	// own lists the hosts of the site's tools, accounts and advertisements.
	own []string
	// unwrap returns the target of one of the site's redirect links, or "".
	unwrap func(link *url.URL) string
	// opaque is the path of the site's links whose target only a redirect tells, if it has such.
	opaque string
	// nothingFound lists the ways in which the site says so.
	nothingFound []string
}

func (b *backend) google(ctx context.Context, query, position string) (listing, error) {
	return b.browse(ctx, position, portal{
		path: "/search", parameters: url.Values{"q": {query}, "hl": {"en"}}, offset: "start", opaque: "/goto",
		own: []string{
			"www.google.com", "accounts.google.com", "maps.google.com", "policies.google.com", "translate.google.com",
			"googleadservices.com", "webcache.googleusercontent.com",
		},
		unwrap: func(link *url.URL) string {
			if !strings.HasSuffix(link.Path, "/url") {
				return ""
			}
			return cmp.Or(link.Query().Get("url"), link.Query().Get("q"))
		},
		nothingFound: []string{"did not match any documents"},
	})
}

func (b *backend) bing(ctx context.Context, query, position string) (listing, error) {
	return b.browse(ctx, position, portal{
		path: "/search", parameters: url.Values{"q": {query}, "setlang": {"en"}}, offset: "first", first: 1,
		own: []string{"bing.com", "go.microsoft.com", "login.live.com"},
		unwrap: func(link *url.URL) string {
			encoded, ok := strings.CutPrefix(link.Query().Get("u"), "a1")
			target, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(encoded, "="))
			if !ok || err != nil || !strings.HasSuffix(link.Path, "/ck/a") {
				return ""
			}
			return string(target)
		},
		nothingFound: []string{"There are no results for"},
	})
}

func (b *backend) naver(ctx context.Context, query, position string) (listing, error) {
	return b.browse(ctx, position, portal{
		path: "/search.naver", parameters: url.Values{"query": {query}, "where": {"web"}}, offset: "start", first: 1,
		own: []string{
			"www.naver.com", "search.naver.com", "nid.naver.com", "help.naver.com", "keep.naver.com", "policy.naver.com",
			"ader.naver.com", "adcr.naver.com",
		},
		unwrap:       func(*url.URL) string { return "" },
		nothingFound: []string{"검색결과가 없습니다", "검색 결과가 없습니다"},
	})
}

func (b *backend) browse(ctx context.Context, position string, site portal) (found listing, err error) {
	offset, err := number(position, site.first)
	if err != nil {
		return found, err
	}
	if offset != site.first {
		site.parameters.Set(site.offset, strconv.Itoa(offset))
	}
	address := b.address("") + site.path + "?" + site.parameters.Encode()
	page, err := reader.ConvertURL(ctx, address, b.browserOptions(address))
	if failed, _ := errors.AsType[reader.StatusError](err); errors.Is(err, output.HTTPStatus) && (failed.Status == http.StatusForbidden || failed.Status == http.StatusTooManyRequests) {
		return found, output.Blocked.Errorf("turned away: %v", err)
	}
	if err != nil {
		return found, err
	}
	targets, err := b.resolveOpaque(ctx, page, site.opaque)
	if err != nil {
		return found, err
	}
	entries := entriesOf(page, func(link string) string { return site.target(cmp.Or(targets[link], link), page.SourceURL) })
	// Where the site gives its results headings, the links between them are extras.
	headed := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.heading == "" })
	switch {
	case isWall(page):
		return found, output.Blocked.Errorf("blocked by a bot check or a consent page")
	case len(headed) > 0:
		entries = headed
	case site.saysNothingFound(page, entries):
		return found, nil
	case len(entries) == 0:
		return found, errUnknownLayout()
	}
	for _, e := range entries {
		found.items = append(found.items, e.result())
	}
	found.next = site.nextOffset(page, offset)
	return found, nil
}

// resolveOpaque asks the site where each of its links with a path leads, and goes to none of those places.
func (b *backend) resolveOpaque(ctx context.Context, page *reader.Page, path string) (map[string]string, error) {
	const mostLinks = 60
	targets := map[string]string{}
	for _, link := range page.Links {
		address, _, _ := strings.Cut(link.URL, "?")
		if path == "" || !strings.HasSuffix(address, path) || weburl.Origin(link.URL) != weburl.Origin(page.SourceURL) || len(targets) == mostLinks {
			continue
		}
		got, err := b.send(context.WithValue(ctx, staysAtRedirect{}, true), request{url: link.URL, header: http.Header{}})
		if err != nil {
			return nil, err
		} else if got.status == http.StatusForbidden || got.status == http.StatusTooManyRequests {
			return nil, b.refusal(got)
		}
		targets[link.URL], _ = weburl.Normalize(got.header.Get("Location"))
	}
	return targets, nil
}

// browserOptions keeps how the user reaches the web, and drops what was meant for other sites.
func (b *backend) browserOptions(address string) reader.Options {
	o := b.options
	return reader.Options{
		Timeout: o.Timeout, UserAgent: o.UserAgent, Proxy: o.Proxy,
		PublicOnly: o.PublicOnly, AllowedOrigins: append(slices.Clone(o.AllowedOrigins), address),
		Render: reader.RenderAlways, Renderer: o.Renderer, BrowserOnly: true, Scroll: reader.Scroll{Off: true},
	}
}

func isWall(page *reader.Page) bool {
	at, err := url.Parse(page.SourceURL)
	return err == nil && (strings.Contains(at.Path, "/sorry/") || strings.HasPrefix(at.Host, "consent.")) || page.BotWall != ""
}

// target returns the page that a link on the result page at home leads to, or "" if that
// is the site's own.
func (p portal) target(link, home string) string {
	parsed, err := url.Parse(link)
	if err != nil || !weburl.IsWeb(link) {
		return ""
	}
	if weburl.Origin(link) != weburl.Origin(home) && !slices.ContainsFunc(p.own, func(host string) bool { return within(parsed.Hostname(), host) }) {
		return link
	}
	inner, _ := weburl.Normalize(p.unwrap(parsed))
	return p.target(inner, home)
}

// saysNothingFound looks for the site's words above the first entry, since a snippet may
// quote them.
func (p portal) saysNothingFound(page *reader.Page, entries []*entry) bool {
	var lines []string
	for _, block := range page.Content() {
		lines = append(lines, wordsOf(block))
	}
	said := strings.Join(lines, "\n")
	if len(entries) > 0 && entries[0].labels[0] != "" {
		said, _, _ = strings.Cut(said, entries[0].labels[0])
	}
	return slices.ContainsFunc(p.nothingFound, func(words string) bool { return strings.Contains(said, words) })
}

// nextOffset returns the nearest later offset that the page links to, or "".
func (p portal) nextOffset(page *reader.Page, offset int) string {
	var later []int
	for _, link := range page.Links {
		if parsed, err := url.Parse(link.URL); err == nil && link.Kind == "internal" {
			if n, err := number(parsed.Query().Get(p.offset), 0); err == nil && n > offset {
				later = append(later, n)
			}
		}
	}
	if len(later) == 0 {
		return ""
	}
	return strconv.Itoa(slices.Min(later))
}
