package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"
)

// crawlLimit is the longest that one crawl may take.
const crawlLimit = time.Hour

// crawling runs 'awr crawl' into a folder of the scratch folder. A site may have broken links.
func (b *toolbox) crawling(ctx context.Context, name, address, out string, flags ...string) entrant {
	awr := b.awr()
	awr.limit, awr.mayBePartial = crawlLimit, true
	return awr.entrant(ctx, name, append([]string{"crawl", address, "--out", out}, flags...)...)
}

// record is a line of a crawl's index.
type record struct {
	OK                bool
	SourceURL, Change string
}

// crawled returns the records of the pages that a crawl converted or kept.
func (b *toolbox) crawled(out string) (records []record, _ error) {
	index, err := os.Open(filepath.Join(b.scratch, out, "index.jsonl"))
	if err != nil {
		return nil, err
	}
	defer index.Close()
	for lines := json.NewDecoder(index); lines.More(); {
		var r record
		if err := lines.Decode(&r); err != nil {
			return nil, err
		}
		if r.OK {
			records = append(records, r)
		}
	}
	return records, nil
}
