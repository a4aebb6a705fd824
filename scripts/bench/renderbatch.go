package main

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"
)

func init() { register("render-batch", renderBatch) }

// renderBatchTarget is the most of crawl4ai's time that awr may take.
const renderBatchTarget = 0.7

var batchSize = flag.Int("batch", 60, "in render-batch, the number of `pages`")

// renderBatch times an even sample of a site's pages, each of them in the browser. Each tool runs once.
func renderBatch(ctx context.Context, tools *toolbox) error {
	if *siteDir == "" {
		return errNoSite
	}
	peer, err := tools.crawl4ai()
	if err != nil {
		return err
	}
	server := httptest.NewServer(http.FileServer(http.Dir(*siteDir)))
	defer server.Close()
	var pages []string
	err = fs.WalkDir(os.DirFS(*siteDir), ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".html") {
			pages = append(pages, server.URL+"/"+path)
		}
		return err
	})
	if err != nil {
		return err
	}
	pages = evenSample(pages, *batchSize)
	list := filepath.Join(tools.scratch, "batch.txt")
	if err := os.WriteFile(list, []byte(strings.Join(pages, "\n")), 0o666); err != nil {
		return err
	}
	started := time.Now()
	if _, err := tools.awr().run(ctx, "convert", "--from", list, "--render", "always", "--out", "batch"); err != nil {
		return err
	}
	ours := time.Since(started)
	fmt.Printf("awr took %.1f s for %d pages.\n", ours.Seconds(), len(pages))
	theirs, err := tools.timeCrawl4ai(ctx, peer, pages)
	if err != nil {
		return err
	}
	fmt.Printf("awr takes %.2f× the time of crawl4ai (target: at most %.1f×).\n", ratio(ours, theirs), renderBatchTarget)
	return verdict(ratio(ours, theirs) <= renderBatchTarget)
}
