package research

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"awr/internal/base/weburl"
	"awr/internal/site"
	"awr/internal/websearch"
	"awr/output"
	"awr/reader"
)

var (
	errNoSearches = errors.New("the run has used all its searches")
	errNoExplores = errors.New("the run has opened all the pages that it may")
)

// library holds everything that a run has seen, under IDs that all its researchers share: R1
// for a result or a starting address, P1 for a page, and P1.L2 for a link on it.
type library struct {
	budget *budget
	// engine is nil if there is nothing to search.
	engine websearch.Engine
	fetch  func(ctx context.Context, address string, admit func(hop string) error) (*reader.Page, error)

	searches once[listing]
	fetches  once[*source]

	mu       sync.Mutex
	question string
	results  []lead
	sources  []*source
	evidence []*evidence
}

// lead is an address that a researcher may ask to have opened.
type lead struct {
	id string
	websearch.Result
}

// listing is a page of search results.
type listing struct {
	leads []lead
	next  string
}

// source is a page that was read.
type source struct {
	*reader.Page
	// address is where the page is: its own, or the one that it was asked for by.
	address string
	// quotable is the page's text as quotes are compared with it.
	quotable string
	lines    func() []quotedLine
	// words has each in its own spelling.
	words func() map[string]bool
}

func newSource(page *reader.Page, address string) *source {
	return &source{
		Page: page, address: address, quotable: quotableText(page),
		lines: sync.OnceValue(func() []quotedLine { return linesOf(page) }), words: sync.OnceValue(func() map[string]bool { return wordsIn(page) }),
	}
}

func newLibrary(b *budget, question string) *library { return &library{budget: b, question: question} }

// connect sets up searching and fetching as the options say.
func (l *library) connect(ctx context.Context, options Options, notify func(string)) (err error) {
	if options.Engine != "" && options.Corpus != "" {
		return output.Usage.Errorf("both an engine and a corpus are named").WithHint("Choose one of %s and %s.", output.Setting("engine"), output.Setting("corpus"))
	}
	pages := &fetcher{options: options.Reader, allowPrivate: options.AllowPrivate}
	pages.options.Render = cmp.Or(pages.options.Render, reader.RenderIfEmpty)
	if err := pages.options.Validate(); err != nil {
		return err
	}
	for _, typed := range options.URLs {
		address, err := pages.allow(typed)
		if err != nil {
			return err
		}
		l.list([]websearch.Result{{URL: address}})
	}
	if err := pages.options.CheckOrigins(pages.origins...); err != nil {
		return err
	}
	l.fetch = pages.fetch
	switch {
	case options.Corpus != "":
		pages.corpus, err = site.OpenCorpus(ctx, options.Corpus)
		l.engine = pages.corpus
	case options.Engine != "" || len(options.URLs) == 0:
		forEngine := pages.options
		forEngine.Header, forEngine.WaitFor = nil, ""
		l.engine, err = websearch.New(websearch.Config{Name: options.Engine, Reader: forEngine, Notify: notify})
	}
	return err
}

// search sends a query, unless it was sent before.
func (l *library) search(ctx context.Context, query, cursor string) (listing, error) {
	key := strings.ToLower(query) + "\n" + cursor
	return l.searches.do(ctx, key, func() (listing, error) {
		if !l.budget.takeSearch() {
			return listing{}, errNoSearches
		}
		found, err := l.engine.Search(ctx, query, cursor)
		return listing{l.list(found.Items), found.Next}, err
	})
}

// list gives results their IDs. An address keeps the ID that it got first.
func (l *library) list(results []websearch.Result) []lead {
	l.mu.Lock()
	defer l.mu.Unlock()
	var leads []lead
	for _, result := range results {
		at := slices.IndexFunc(l.results, func(known lead) bool { return known.URL == result.URL })
		if at < 0 {
			at = len(l.results)
			l.results = append(l.results, lead{"R" + strconv.Itoa(at+1), result})
		}
		leads = append(leads, lead{l.results[at].id, result})
	}
	return leads
}

// open reads a page, unless it was read before.
func (l *library) open(ctx context.Context, address string) (*source, error) {
	return l.fetches.do(ctx, weburl.WithoutFragment(address), func() (*source, error) {
		if !l.budget.takeExplore() {
			return nil, errNoExplores
		}
		var known *source
		page, err := l.fetch(ctx, address, func(hop string) error {
			if known = l.fetches.peek(weburl.WithoutFragment(hop)); known != nil {
				return context.Canceled // A redirect leads to a page that is read already.
			}
			return nil
		})
		if known != nil {
			return known, nil
		} else if err != nil {
			return nil, err
		}
		shelved := l.shelve(newSource(page, cmp.Or(page.SourceURL, address)))
		l.fetches.offer(weburl.WithoutFragment(shelved.address), shelved)
		return shelved, nil
	})
}

// canOpen reports whether opening an address is within the limits.
func (l *library) canOpen(address string) bool {
	_, _, explores := l.budget.left()
	return explores > 0 || l.fetches.has(weburl.WithoutFragment(address))
}

// shelve gives a page its ID, or returns the copy that another address led to.
func (l *library) shelve(s *source) *source {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, known := range l.sources {
		if known.address == s.address && known.quotable == s.quotable {
			return known
		}
	}
	s.ID = "P" + strconv.Itoa(len(l.sources)+1)
	l.sources = append(l.sources, s)
	return s
}

func (l *library) read() []*source {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.sources)
}

func (l *library) listed() []lead {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.results)
}

func tidyID(id string) string { return strings.ToUpper(strings.Trim(id, "[] \t\n")) }

// source returns the page that was read under an ID or at an address, or nil.
func (l *library) source(name string) *source {
	id := tidyID(name)
	for _, result := range l.listed() {
		if result.id == id {
			name = result.URL
		}
	}
	for _, s := range l.read() {
		if s.ID == id || s.address == name {
			return s
		}
	}
	return nil
}

// lead returns what an ID stands for. A bare link ID belongs to here, which may be nil.
func (l *library) lead(name string, here *source) (lead, error) {
	id := tidyID(name)
	if strings.HasPrefix(id, "L") && here != nil {
		id = here.ID + "." + id
	}
	for _, result := range l.listed() {
		if result.id == id || result.URL == name {
			return result, nil
		}
	}
	pageID, linkID, isLink := strings.Cut(id, ".")
	if s := l.source(pageID); s != nil && !isLink {
		return lead{s.ID, websearch.Result{Title: s.Title, URL: s.address}}, nil
	} else if s != nil {
		if at := slices.IndexFunc(s.Links, func(link reader.Link) bool { return link.ID == linkID }); at >= 0 {
			return lead{s.ID + "." + linkID, websearch.Result{Title: s.Links[at].Text, URL: s.Links[at].URL}}, nil
		}
	}
	return lead{}, fmt.Errorf("%s is not the ID of a result (R1), a page (P1) or a link (P1.L2) that has been shown", quoted(name))
}
