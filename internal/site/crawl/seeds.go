package crawl

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/internal/site/robots"
	"awr/output"
	"awr/reader"
)

const (
	// mostSitemaps bounds the files that an index may lead to, and largestSitemap is the protocol's own limit.
	mostSitemaps   = 1000
	largestSitemap = 50 << 20
)

// fetch gets a file of the site that is no page.
func (r *run) fetch(ctx context.Context, address string) ([]byte, error) {
	options := r.optionsFor(address)
	options.Admit = func(string) error { return r.pace.wait(ctx) }
	return reader.Fetch(ctx, address, options)
}

// readRobots follows RFC 9309: with no such file all is allowed, and while it cannot be reached nothing is.
func (r *run) readRobots(ctx context.Context) error {
	if r.scope.Origin == localOrigin {
		return nil
	}
	content, err := r.fetch(ctx, r.scope.Origin+"/robots.txt")
	status, isRefusal := errors.AsType[reader.StatusError](err)
	isMissing := isRefusal && status.Status < http.StatusInternalServerError && status.Status != http.StatusTooManyRequests
	switch rules := robots.Parse(content); {
	case ctx.Err() != nil:
		return ctx.Err()
	case r.IgnoreRobots:
		r.scope.robots = robots.Rules{Sitemaps: rules.Sitemaps}
	case err != nil && !isMissing:
		return output.KindOf(err).Errorf("%w", err).WithHint("Without robots.txt nothing may be crawled. Try again later«, or pass %s if the site is yours».", output.Setting("ignore-robots"))
	default:
		r.scope.robots = rules
		if r.pace.setDelay(rules.Delay); rules.Delay > 0 {
			r.Remark(fmt.Sprintf("robots.txt asks for %s between requests.", rules.Delay))
		}
	}
	return nil
}

// seed adds the addresses that the site lists in its sitemaps and in llms.txt. It need have neither.
func (r *run) seed(ctx context.Context, from job) {
	if r.Depth == 0 {
		return
	}
	add := func(address string) { r.enqueue(address, job{wave: from.wave + 1, depth: 1}) }
	folders := slices.Compact([]string{r.scope.Origin + "/", r.scope.Origin + r.scope.Folder})
	sitemaps := slices.Clone(r.scope.robots.Sitemaps)
	for _, folder := range folders {
		sitemaps = append(sitemaps, folder+"sitemap.xml")
		if r.scope.robots.Allows(folder + "llms.txt") {
			listed, _ := r.fetch(ctx, folder+"llms.txt")
			resolver := weburl.NewResolver(folder, "utf-8")
			for _, match := range markdownLink().FindAllSubmatch(listed, -1) {
				address, _ := resolver.Resolve(string(match[1]))
				add(address)
			}
		}
	}
	for i := 0; i < min(len(sitemaps), mostSitemaps) && ctx.Err() == nil; i++ {
		address, _ := weburl.NewResolver(folders[0], "utf-8").Resolve(sitemaps[i])
		if weburl.Origin(address) != r.scope.Origin || slices.Contains(sitemaps[:i], sitemaps[i]) || !r.scope.robots.Allows(address) {
			continue
		}
		content, err := r.fetch(ctx, address)
		if err != nil && !strings.HasSuffix(address, "/sitemap.xml") {
			r.Remark(fmt.Sprintf("A sitemap was not read: %v", err))
		}
		readSitemap(content, func(address string, isSitemap bool) {
			if isSitemap {
				sitemaps = append(sitemaps, address)
			} else if address, ok := weburl.Normalize(address); ok {
				add(address)
			}
		})
	}
}

var markdownLink = text.Pattern(`\]\(\s*<?((?:[^\s()<>]|\([^\s()]*\))+)`)

// readSitemap takes XML or a list of addresses, with or without gzip. It keeps what comes before a fault.
func readSitemap(content []byte, found func(address string, isSitemap bool)) {
	if unzipped, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
		content, _ = io.ReadAll(io.LimitReader(unzipped, largestSitemap))
	}
	if content = bytes.TrimLeft(content, "\ufeff \t\r\n"); bytes.HasPrefix(content, []byte("http")) {
		for line := range strings.FieldsSeq(string(content)) {
			found(line, false)
		}
		return
	}
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if start, ok := token.(xml.StartElement); ok && (start.Name.Local == "url" || start.Name.Local == "sitemap") {
			var entry struct {
				Loc string `xml:"loc"`
			}
			if decoder.DecodeElement(&entry, &start) == nil {
				found(strings.TrimSpace(entry.Loc), start.Name.Local == "sitemap")
			}
		}
	}
}
