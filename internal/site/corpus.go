package site

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/internal/site/find"
	"awr/internal/websearch"
	"awr/output"
	"awr/reader"
)

// corpusName is a corpus's name as an engine, and the scheme of pages with no address.
const corpusName = "corpus"

// Corpus is an [websearch.Engine] over the index of a folder of pages.
type Corpus struct {
	dir string
	// pages have the addresses that results give them.
	pages []find.Page
	// places maps each address of a page, and byDir its folder, to its place in pages.
	places, byDir map[string]int
}

// OpenCorpus opens the folder of a crawl, a batch or a single convert.
func OpenCorpus(ctx context.Context, dir string) (*Corpus, error) {
	index, err := find.Open(ctx, dir)
	if errors.Is(err, output.NotFound) {
		return nil, output.NotFound.Errorf("%w", err).WithHint("Pass %s the folder that '%s' wrote.", output.Setting("corpus"), output.Command("convert %s", output.Setting("out")))
	} else if err != nil {
		return nil, err
	}
	defer index.Close()
	pages, err := index.Pages()
	if err != nil {
		return nil, err
	}
	c := &Corpus{dir: dir, places: map[string]int{}, byDir: map[string]int{}}
	for _, page := range pages {
		c.byDir[page.Dir] = c.add(page)
	}
	for _, page := range pages {
		c.alias(page.URL, page.Dir)
	}
	for record, err := range ReadIndex(dir) {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		c.alias(record.Source, filepath.Base(record.Dir))
	}
	return c, nil
}

// add lists a page unless it is a copy of an earlier one, and returns its place.
func (c *Corpus) add(page find.Page) int {
	page.URL = canonical(page.URL)
	place, taken := c.places[page.URL]
	if taken && c.pages[place].Digest == page.Digest {
		return place
	}
	if place = len(c.pages); taken || page.URL == "" {
		page.URL = corpusName + "://pages/" + strconv.Itoa(place+1)
	}
	c.places[page.URL], c.pages = place, append(c.pages, page)
	return place
}

// alias has another address lead to the page in a folder, unless it leads to one already.
func (c *Corpus) alias(address, dir string) {
	place, isKnown := c.byDir[dir]
	for _, alias := range [...]string{canonical(address), weburl.WithoutFragment(canonical(address))} {
		if _, taken := c.places[alias]; isKnown && !taken && alias != "" {
			c.places[alias] = place
		}
	}
}

// canonical returns the canonical form of an address, or "" if it is none.
func canonical(address string) string {
	address, ok := weburl.Normalize(address)
	if !ok {
		return ""
	}
	address, _ = weburl.SplitCredentials(address)
	return address
}

// Search ranks the pages by their best passages.
func (c *Corpus) Search(ctx context.Context, query, cursor string) (websearch.Results, error) {
	if query = text.Line(query); !text.HasWord(query) {
		return websearch.Results{}, websearch.ErrNoQuery
	}
	position, ok := strings.CutPrefix(cursor, corpusName+":")
	from, err := strconv.Atoi(cmp.Or(position, "0"))
	if err != nil || from < 0 || from > len(c.pages) || cursor != "" && !ok {
		return websearch.Results{}, websearch.ErrBadCursor
	}
	index, err := find.Open(ctx, c.dir)
	if err != nil {
		return websearch.Results{}, err
	}
	defer index.Close()
	hits, err := index.Search(query)
	listed := map[int]bool{}
	hits = slices.DeleteFunc(hits, func(hit find.Hit) bool {
		place, isKnown := c.byDir[hit.Page.Dir]
		defer func() { listed[place] = listed[place] || isKnown }()
		return !isKnown || listed[place]
	})
	results := websearch.Results{Engine: corpusName}
	for _, hit := range hits[min(from, len(hits)):min(from+websearch.PageSize, len(hits))] {
		page, err := c.load(ctx, c.byDir[hit.Page.Dir])
		if err != nil {
			return websearch.Results{}, err
		}
		results.Items = append(results.Items, websearch.Result{Title: page.Title, URL: page.SourceURL, Snippet: cmp.Or(snippetOf(hit, query), page.Description), Date: page.Published}.Clipped())
	}
	if from+websearch.PageSize < len(hits) {
		results.Next = corpusName + ":" + strconv.Itoa(from+websearch.PageSize)
	}
	return results, cmp.Or(err, ctx.Err())
}

// Page returns a fresh copy of the page at a result's or a link's address. Its SourceURL is
// the address that results give it.
func (c *Corpus) Page(ctx context.Context, address string) (*reader.Page, error) {
	exact := canonical(address)
	for _, key := range [...]string{exact, weburl.WithoutFragment(exact)} {
		if place, ok := c.places[key]; ok {
			return c.load(ctx, place)
		}
	}
	return nil, output.NotFound.Errorf("%s is not in the corpus", text.Clip(text.Line(cmp.Or(exact, address)), 200)).
		WithHint("Only pages that were converted can be read.")
}

func (c *Corpus) load(ctx context.Context, place int) (*reader.Page, error) {
	saved := c.pages[place]
	page, err := reader.LoadFolder(ctx, filepath.Join(c.dir, saved.Dir))
	if err != nil {
		return nil, err
	}
	page.SourceURL = saved.URL
	return page, nil
}
