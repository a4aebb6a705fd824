package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"strconv"
	"strings"
)

func init() { register("crawl-scale", crawlScale) }

const (
	// crawlMemoryTarget is the most that the larger site may multiply peak memory by.
	crawlMemoryTarget = 1.5
	// findTarget is the most that 'awr find' may take, in times of 'awr resolve'.
	findTarget = 10.0
)

var (
	smallSite = flag.Int("small-site", 10_000, "`pages` of the smaller site in crawl-scale")
	largeSite = flag.Int("large-site", 100_000, "`pages` of the larger site in crawl-scale")
)

// crawlScale crawls two generated sites once each, and then searches the larger.
func crawlScale(ctx context.Context, tools *toolbox) error {
	if *smallSite < 1 || *largeSite <= *smallSite {
		return errors.New("-small-site must be at least 1, and -large-site more than that")
	}
	sizes := []int{*smallSite, *largeSite}
	var crawls []entrant
	for _, size := range sizes {
		server := httptest.NewServer(generatedSite(size))
		defer server.Close()
		crawls = append(crawls, tools.crawling(ctx, fmt.Sprint(size, " pages"), server.URL+"/", scaleDir(size), "--render", "never", "--max-pages", strconv.Itoa(2*size)))
	}
	used, err := measure(1, crawls...)
	if err != nil {
		return err
	}
	// The indexes are read only now, so that they do not count toward a crawl's memory.
	for _, size := range sizes {
		if records, err := tools.crawled(scaleDir(size)); err != nil {
			return err
		} else if len(records) != size {
			return fmt.Errorf("the crawl saved %d of %d pages", len(records), size)
		}
	}
	larger := ratio(used[1].peakBytes, used[0].peakBytes)
	fmt.Printf("%d pages take %.2f× the memory of %d (target: at most %.1f×).\n", *largeSite, larger, *smallSite, crawlMemoryTarget)
	return errors.Join(findAtScale(ctx, tools, *largeSite), verdict(larger <= crawlMemoryTarget))
}

func scaleDir(size int) string { return fmt.Sprint("scale-", size) }

// findAtScale times the cheapest kind of search, and one with many pages to rank.
func findAtScale(ctx context.Context, tools *toolbox, size int) error {
	awr, state := tools.awr(), scaleDir(size)
	rare, common := pageName(size-1), word(10)+" "+word(100)+" "+word(1000)
	for query, want := range map[string]string{rare: pagePath(size - 1), common: word(100)} {
		if hits, err := awr.run(ctx, "find", query, "--state", state); err != nil {
			return err
		} else if !strings.Contains(hits, want) {
			return fmt.Errorf("the hits for %q lack %s:\n%s", query, want, hits)
		}
	}
	// The runs are short, so it takes more of them to see past the noise.
	used, err := measure(*rounds*3,
		awr.entrant(ctx, "resolve", "resolve", "P1", "L1", "--state", state),
		awr.entrant(ctx, "find a word of one page", "find", rare, "--state", state),
		awr.entrant(ctx, "find three common words", "find", common, "--state", state),
	)
	if err != nil {
		return err
	}
	forRare, forCommon := ratio(used[1].wall, used[0].wall), ratio(used[2].wall, used[0].wall)
	fmt.Printf("find takes %.1f× and %.1f× the time of resolve (target: at most %.0f×).\n", forRare, forCommon, findTarget)
	return verdict(max(forRare, forCommon) <= findTarget)
}
