package reader

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/output"
	"awr/reader/internal/fetch"
	"awr/reader/internal/meta"
)

// Version tells one state of a web page from another.
type Version struct {
	URL          string `json:"url,omitempty"`
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"lastModified,omitempty"`
	// Sum is a checksum of the bytes that the server sent.
	Sum string `json:"sum,omitempty"`
}

// ErrUnchanged is the error for a page that is still at [Options.Known].
var ErrUnchanged = errors.New("the page has not changed")

// Visit is what a conversion learnt beside the page. None of it is saved with the page.
type Visit struct {
	Version Version
	// HasMoved is set if permanent redirects led to the page.
	HasMoved bool
	// Rendered is set if a browser loaded the page, and FromBrowser if the page is what that showed.
	Rendered, FromBrowser bool
	// SkippedAs is the kind that [Triage] took the page for, if it spared it the browser.
	SkippedAs string
	// Canonical, NoIndex and NoFollow are what the page asks of crawlers.
	Canonical         string
	NoIndex, NoFollow bool
	// MoreLinks are those of a rendering that was set aside.
	MoreLinks []Link
}

// Traits are what could make a page grow in a browser: its scripts, and the places that they could fill.
type Traits struct {
	Origin string
	meta.Traits
	// Load returns the source of one of the site's own scripts, or nothing.
	Load func(address string) []byte
}

func (c *conversion) loadScript(ctx context.Context, address string) []byte {
	ctx, cancel := context.WithDeadline(ctx, c.deadline)
	defer cancel()
	sameOrigin := func(hop string) error {
		if weburl.Origin(hop) != weburl.Origin(address) {
			return output.Forbidden.Errorf("the script is another site's")
		}
		return nil
	}
	response, err := c.get(ctx, fetch.Request{URL: address, Header: c.Header, HeaderOrigin: c.headerOrigin, UserAgent: c.UserAgent, Proxy: c.proxy, Admit: sameOrigin, NoRetry: true})
	if err != nil {
		return nil
	}
	return response.Body
}

// Triage learns which pages of a site gain nothing from the browser. It is called from many goroutines.
type Triage interface {
	// Skip returns a name for the page's kind if it needs no browser, and else "".
	Skip(Traits) string
	// Learn takes in whether rendering a page made a difference to its main content.
	Learn(traits Traits, differed bool)
}

func (v Version) conditions() http.Header {
	header := http.Header{}
	if v.ETag != "" {
		header.Set("If-None-Match", v.ETag)
	}
	if v.LastModified != "" {
		header.Set("If-Modified-Since", v.LastModified)
	}
	return header
}

func versionOf(response *fetch.Response) Version {
	v := Version{response.URL, response.Header.Get("ETag"), response.Header.Get("Last-Modified"), fmt.Sprintf("%.12x", sha256.Sum256(response.Body))}
	if v.LastModified == response.Header.Get("Date") { // It could change again within that second.
		v.LastModified = ""
	}
	return v
}

// readRobots takes in a robots meta tag or header.
func (v *Visit) readRobots(rules ...string) {
	for _, rule := range rules {
		if agent, rest, isNamed := strings.Cut(strings.ToLower(rule), ":"); isNamed && strings.TrimSpace(agent) == "awr" {
			rule = rest
		} else if isNamed && !strings.ContainsAny(agent, ",-_") {
			continue // It is for another crawler.
		}
		for word := range strings.FieldsSeq(strings.NewReplacer(",", " ", ": ", ":").Replace(strings.ToLower(rule))) {
			v.NoIndex, v.NoFollow = v.NoIndex || word == "noindex" || word == "none", v.NoFollow || word == "nofollow" || word == "none"
		}
	}
}

// choose teaches the triage what rendering did, and returns the page to keep. Where it made no
// difference that is the page as served, so that a sample reads as its neighbours do.
func (c *conversion) choose(static *draft, rendered *Page) *Page {
	// A style sheet may hide a few words, such as the labels of icons.
	const hiddenShare = 0.02
	added, _ := wordsBeyond(rendered, static.Page)
	hidden, all := wordsBeyond(static.Page, rendered)
	differed := added > 0 || float64(hidden) > hiddenShare*float64(all) || all == 0 || rendered.SourceURL != static.SourceURL
	if c.Triage.Learn(static.traits, differed); differed {
		rendered.Visit.Canonical = static.Visit.Canonical
		return rendered
	}
	static.Visit.Rendered, static.Visit.MoreLinks = true, rendered.Links
	return static.Page
}

// wordsBeyond counts the letters in a page's main content, and those of its lines that another page lacks.
func wordsBeyond(page, other *Page) (lacking, all int) {
	lettersOf := func(block Block) string {
		return text.Letters(block.TextWithout(PartLinkID, PartControlID, PartLabel, PartNumber))
	}
	known := map[string]bool{}
	var whole strings.Builder
	for _, block := range other.Content() {
		for line := range block.Lines() {
			known[lettersOf(line)] = true
			whole.WriteString(lettersOf(line))
		}
	}
	const mostSearches = 200
	searches := 0
	for _, block := range page.Content("Main Content") {
		for line := range block.Lines() {
			letters := lettersOf(line)
			if all += len(letters); known[letters] {
				continue
			}
			// A browser may break the same words into other lines.
			if searches++; searches > mostSearches || !strings.Contains(whole.String(), letters) {
				lacking += len(letters)
			}
		}
	}
	return lacking, all
}

// Fetch returns the bytes at an address, such as a site's robots.txt, with the options' headers,
// login and proxy. A refusal is a [StatusError].
func Fetch(ctx context.Context, address string, options Options) (body []byte, err error) {
	address, user := weburl.SplitCredentials(address)
	_, err = run(ctx, address, options, func(c *conversion) (*Page, error) {
		c.headerOrigin = weburl.Origin(address)
		c.signIn(address, user)
		limited, cancel := context.WithDeadline(ctx, c.deadline)
		defer cancel()
		if err := c.loadLogin(); err != nil {
			return nil, err
		}
		response, err := c.get(limited, fetch.Request{URL: address, Header: c.Header, HeaderOrigin: c.headerOrigin, UserAgent: c.UserAgent, Proxy: c.proxy, Admit: c.Admit})
		if err != nil {
			return nil, err
		} else if response.Status >= http.StatusBadRequest {
			return nil, output.HTTPStatus.Errorf("%w", StatusError{response.Status})
		}
		body = response.Body
		return &Page{}, nil
	})
	return body, err
}
