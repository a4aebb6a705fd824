package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var peerSample = flag.Int("peer-sample", 0, "in crawl, give crawl4ai only this many `pages`, and scale its time (default: all)")

func (b *toolbox) crawl4ai() (tool, error) {
	python := filepath.Join(b.root, ".tools", "crawl4ai", "bin", "python")
	if _, err := os.Stat(python); err != nil {
		return tool{}, errors.New("crawl4ai is not installed: run scripts/install-peers.sh, which puts the peers in .tools/")
	}
	// No telemetry, no download of LiteLLM's price list, and no files in the user's home.
	env := []string{"DO_NOT_TRACK=1", "HF_HUB_OFFLINE=1", "LITELLM_LOCAL_MODEL_COST_MAP=True", "CRAWL4_AI_BASE_DIRECTORY=" + b.scratch}
	return tool{name: "crawl4ai", path: python, dir: b.scratch, env: env, limit: crawlLimit}, nil
}

// timeCrawl4ai returns how long the peer takes to convert the pages, which it need not discover.
func (b *toolbox) timeCrawl4ai(ctx context.Context, peer tool, pages []string) (time.Duration, error) {
	sample := evenSample(pages, *peerSample)
	list := filepath.Join(b.scratch, "crawl4ai.txt")
	if err := os.WriteFile(list, []byte(strings.Join(sample, "\n")), 0o666); err != nil {
		return 0, err
	}
	started := time.Now()
	out, err := peer.run(ctx, filepath.Join(b.root, "scripts", "bench", "peers", "run_crawl4ai.py"), b.browser, list)
	if err != nil {
		return 0, err
	}
	whole := time.Since(started)
	converting, err := time.ParseDuration(strings.TrimSpace(out) + "s")
	if err != nil {
		return 0, fmt.Errorf("crawl4ai's driver printed no time: %w", err)
	}
	if len(sample) == len(pages) {
		fmt.Printf("crawl4ai took %.1f s for the %d HTML pages.\n", whole.Seconds(), len(pages))
		return whole, nil
	}
	// Its start is paid once, whatever the number of pages.
	scaled := whole - converting + converting*time.Duration(len(pages))/time.Duration(len(sample))
	fmt.Printf("crawl4ai took %.1f s for a sample of %d of the %d HTML pages, and %.1f s to start and stop. Scaled by count, that is an estimated %.1f s.\n",
		converting.Seconds(), len(sample), len(pages), (whole - converting).Seconds(), scaled.Seconds())
	return scaled, nil
}

// evenSample picks the same pages whatever order they were crawled in.
func evenSample(pages []string, size int) []string {
	if size <= 0 || size >= len(pages) {
		return pages
	}
	sorted, sample := slices.Sorted(slices.Values(pages)), make([]string, size)
	for i := range sample {
		sample[i] = sorted[(2*i+1)*len(sorted)/(2*size)]
	}
	return sample
}
