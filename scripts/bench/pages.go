package main

import (
	"compress/gzip"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

var pagesDir = flag.String("pages", "", "`folder` that holds real pages as html/*.html.gz")

var errNoPages = errors.New(`not run, since it needs real pages: make bench PAGES=DIR, with pages as DIR/html/*.html.gz.
Use the development split of WCXB by Murrough Foley (CC BY 4.0), from
https://github.com/Murrough-Foley/web-content-extraction-benchmark`)

// realPages unpacks the pages into the scratch folder, and returns their paths there.
func (b *toolbox) realPages() ([]string, error) {
	if *pagesDir == "" {
		return nil, errNoPages
	}
	packed, err := filepath.Glob(filepath.Join(*pagesDir, "html", "*.html.gz"))
	if err != nil || len(packed) == 0 {
		return nil, fmt.Errorf("%s holds no html/*.html.gz", *pagesDir)
	}
	names := make([]string, len(packed))
	for i, path := range packed {
		names[i] = strings.TrimSuffix(filepath.Base(path), ".gz")
		if err := unpack(path, filepath.Join(b.scratch, names[i])); err != nil {
			return nil, err
		}
	}
	fmt.Println(len(names), "pages")
	return names, nil
}

func unpack(from, to string) error {
	packed, err := os.Open(from)
	if err != nil {
		return err
	}
	defer packed.Close()
	content, err := gzip.NewReader(packed)
	if err != nil {
		return fmt.Errorf("%s: %w", from, err)
	}
	page, err := io.ReadAll(content)
	if err != nil {
		return fmt.Errorf("%s: %w", from, err)
	}
	return os.WriteFile(to, page, 0o666)
}

// converting runs awr without a browser, each time into a new folder.
func (b *toolbox) converting(ctx context.Context, name string, args ...string) entrant {
	out := filepath.Join(b.scratch, "out")
	e := b.awr().entrant(ctx, name, append([]string{"convert", "--render", "never", "--out", out}, args...)...)
	return entrant{name, func() (usage, error) {
		used, err := e.run()
		return used, errors.Join(err, os.RemoveAll(out))
	}}
}
