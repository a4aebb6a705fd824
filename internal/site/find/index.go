// Package find searches all pages of a folder, from an index on disk that follows the pages.
package find

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"awr/internal/site/sitedb"
	"awr/output"
)

// version changes with the schema, and with what a page is indexed by.
const version = 1

const schema = `
CREATE TABLE IF NOT EXISTS state(stamp TEXT);
CREATE TABLE IF NOT EXISTS pages(id INTEGER PRIMARY KEY, dir TEXT UNIQUE, stamp TEXT, pageId TEXT, url TEXT, title TEXT, digest TEXT, first INTEGER, last INTEGER);
CREATE TABLE IF NOT EXISTS passages(id INTEGER PRIMARY KEY, page INTEGER, passage TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(names, heading, body, context, content='', contentless_delete=1, tokenize=ascii)`

// Index is that of one folder. It must be closed.
type Index struct {
	dir string
	db  *sitedb.DB
}

// Open returns a folder's index, which it first builds or brings up to date if need be.
func Open(ctx context.Context, dir string) (*Index, error) {
	if !holdsPages(dir) {
		return nil, output.NotFound.Errorf("no converted pages in %s", dir).WithHint("Name a folder that '%s' or '%s' wrote.", output.Command("crawl"), output.Command("convert"))
	}
	x, err := openIn(ctx, dir, dir)
	if _, isOwn := errors.AsType[*output.Error](err); err != nil && !isOwn && ctx.Err() == nil {
		return openIn(ctx, dir, "") // The folder may be read-only.
	}
	return x, err
}

func openIn(ctx context.Context, dir, home string) (*Index, error) {
	db, err := sitedb.Open(ctx, home, "find.db", version, schema)
	if err != nil {
		return nil, err
	}
	x, known := &Index{dir, db}, ""
	stamp := stampOf(dir) + stampOf(filepath.Join(dir, "index.jsonl")) + stampOf(filepath.Join(dir, "page.json"))
	// Without a list of its pages, a folder does not show that one of them was replaced.
	if db.Get("SELECT stamp FROM state", nil, &known); known != stamp || stampOf(filepath.Join(dir, "index.jsonl")) == "" {
		err = x.update(ctx, stamp)
	}
	if err = errors.Join(err, db.Err()); err != nil {
		_ = db.Close()
		return nil, err
	}
	return x, nil
}

// Close closes the index.
func (x *Index) Close() error { return x.db.Close() }

func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.ModTime().UnixNano(), "-", info.Size(), " ")
}

func holdsPages(dir string) (found bool) {
	_ = eachFolder(dir, func(name string) error {
		if found = stampOf(filepath.Join(dir, name, "links.json")) != ""; found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// eachFolder visits "." and the folders in dir, a few at a time, as there may be a million.
func eachFolder(dir string, visit func(name string) error) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	for err = visit("."); err == nil; {
		var entries []fs.DirEntry
		entries, err = folder.ReadDir(1000)
		for _, entry := range entries {
			if err == nil && entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				err = visit(entry.Name())
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// update indexes the pages that are new or were saved again, and drops those that are gone.
func (x *Index) update(ctx context.Context, stamp string) error {
	db := x.db
	db.Do("BEGIN IMMEDIATE")
	db.Do("CREATE TEMP TABLE present(dir TEXT PRIMARY KEY, stamp TEXT) WITHOUT ROWID")
	err := eachFolder(x.dir, func(name string) error {
		if saved := stampOf(filepath.Join(x.dir, name, "page.json")); saved != "" && stampOf(filepath.Join(x.dir, name, "page.md")) != "" {
			db.Do("INSERT INTO present VALUES (?, ?)", name, saved)
		}
		return ctx.Err()
	})
	for record := range output.ReadJSONL[struct{ Dir, Change string }](filepath.Join(x.dir, "index.jsonl")) {
		if record.Change == "gone" {
			db.Do("DELETE FROM present WHERE dir = ?", record.Dir)
		}
	}
	var id, first, last int64
	for err == nil && db.Get("SELECT id, first, last FROM pages WHERE id > ? AND (dir, stamp) NOT IN (SELECT dir, stamp FROM present WHERE dir = pages.dir) ORDER BY id LIMIT 1", []any{id}, &id, &first, &last) {
		db.Do("DELETE FROM terms WHERE rowid BETWEEN ? AND ?", first, last)
		db.Do("DELETE FROM passages WHERE id BETWEEN ? AND ?", first, last)
		db.Do("DELETE FROM pages WHERE id = ?", id)
	}
	db.Do("CREATE TEMP TABLE missing AS SELECT dir, stamp FROM present WHERE dir NOT IN (SELECT dir FROM pages) ORDER BY length(dir), dir")
	if err == nil {
		err = x.addMissing(ctx)
	}
	if err == nil {
		db.Do("DELETE FROM state")
		db.Do("INSERT INTO state VALUES (?)", stamp)
		db.Do("COMMIT")
	}
	return err
}

// Page is one that the index has.
type Page struct {
	// Dir is its folder, and Digest a checksum of its text.
	Dir, ID, URL, Title, Digest string
}

const pageColumns = "dir, pageId, url, title, digest"

func (p *Page) fields() []any { return []any{&p.Dir, &p.ID, &p.URL, &p.Title, &p.Digest} }

// Pages lists them all, in the order of their numbers.
func (x *Index) Pages() (pages []Page, _ error) {
	var p Page
	x.db.Each("SELECT "+pageColumns+" FROM pages ORDER BY length(dir), dir", nil, func() { pages = append(pages, p) }, p.fields()...)
	return pages, x.db.Err()
}

// Summary returns the first page, and the number of all.
func (x *Index) Summary() (first Page, count int) {
	x.db.Get("SELECT "+pageColumns+" FROM pages ORDER BY length(dir), dir LIMIT 1", nil, first.fields()...)
	x.db.Get("SELECT count(*) FROM pages", nil, &count)
	return first, count
}
