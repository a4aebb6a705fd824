package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
)

func init() { register("crawl", crawl) }

const (
	// recrawlTarget is the share of the first crawl's time that the second must stay under.
	recrawlTarget = 0.2
	// crawlPeerTarget is how many times as fast as crawl4ai a crawl must be.
	crawlPeerTarget = 5.0
)

var siteDir = flag.String("site", "", "`folder` of HTML that crawl serves, with index.html as its start page")

var errNoSite = errors.New("not run, since it needs a site: make bench SITE=DIR, with a folder of HTML such as Python's manual")

// crawl times a default crawl, a second one into the same folder, and crawl4ai. Each runs once.
func crawl(ctx context.Context, tools *toolbox) error {
	if *siteDir == "" {
		return errNoSite
	}
	server := httptest.NewServer(http.FileServer(http.Dir(*siteDir)))
	defer server.Close()
	used, err := measure(1, tools.crawling(ctx, "first crawl", server.URL+"/", "site"), tools.crawling(ctx, "second crawl", server.URL+"/", "site"))
	if err != nil {
		return err
	}
	records, err := tools.crawled("site")
	if err != nil {
		return err
	}
	var pages []string
	changed := 0
	for _, r := range records {
		if r.Change != "same" {
			changed++
		}
		// crawl4ai's browser would take a linked document for a download.
		if strings.HasSuffix(r.SourceURL, ".html") || strings.HasSuffix(r.SourceURL, "/") {
			pages = append(pages, r.SourceURL)
		}
	}
	if len(pages) == 0 {
		return fmt.Errorf("the crawl found no HTML in %s", *siteDir)
	}
	again := ratio(used[1].wall, used[0].wall)
	fmt.Printf("Of %d pages, the second crawl finds %d new or changed (target: none), in %.2f× the time (target: under %.1f×).\n", len(records), changed, again, recrawlTarget)
	met := changed == 0 && again < recrawlTarget

	peer, err := tools.crawl4ai()
	if err != nil {
		fmt.Println("The comparison is skipped, since", err)
		return verdict(met)
	}
	theirs, err := tools.timeCrawl4ai(ctx, peer, pages)
	if err != nil {
		return err
	}
	speedUp := ratio(theirs, used[0].wall)
	fmt.Printf("The first crawl is %.1f× as fast as crawl4ai (target: at least %.0f×).\n", speedUp, crawlPeerTarget)
	return verdict(met && speedUp >= crawlPeerTarget)
}
