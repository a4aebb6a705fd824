package crawl

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"awr/internal/site"
	"awr/internal/site/sitedb"
	"awr/output"
)

const schema = `
CREATE TABLE IF NOT EXISTS state(id INTEGER PRIMARY KEY, state TEXT);
CREATE TABLE IF NOT EXISTS frontier(key TEXT PRIMARY KEY, wave INTEGER, depth INTEGER, flags INTEGER, skeleton TEXT, streak INTEGER, done INTEGER) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS queue ON frontier(wave, length(key), key) WHERE NOT done;
CREATE TABLE IF NOT EXISTS counts(name TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS pages(number INTEGER PRIMARY KEY, key TEXT, text TEXT, sum TEXT, skippedAs TEXT DEFAULT '', listed INTEGER, record TEXT);
CREATE INDEX IF NOT EXISTS byKey ON pages(key);
CREATE INDEX IF NOT EXISTS byText ON pages(text);
CREATE INDEX IF NOT EXISTS bySum ON pages(sum);
CREATE TABLE IF NOT EXISTS edges(number INTEGER, text TEXT, moved INTEGER, PRIMARY KEY (number, text)) WITHOUT ROWID`

// The waves after those that links make: pages of earlier crawls, and addresses that had to wait for all others.
const recalledWave, lastWave = 1 << 30, 1 << 31

// state is what a crawl needs to go on after a kill.
type state struct {
	// Request sums up what was asked for.
	Request                           string
	HasBegun, HasRecalled, IsFinished bool
	Scope                             Place
	// Missing is the skeleton of what the site answers where it has no page, if that is no error.
	// FellBackToStart is set if that is its start page.
	Missing         string
	FellBackToStart bool
	// Highest is the greatest page number in use.
	Highest   int
	Misjudged []string
	Tally     Tally
}

// job is an address that waits its turn.
type job struct {
	key         string
	wave, depth int
	// isTarget is set if a redirect led here, hasWaited if it was put off once, and isRedo if it needs the browser after all.
	isStart, isTarget, hasWaited, isRedo bool
	// skeleton is that of the page that links here, and streak counts the like pages before that.
	skeleton string
	streak   int
}

// store keeps the frontier and the records on disk. index.jsonl follows it.
type store struct {
	*sitedb.DB
	dir   string
	index *os.File
}

func openStore(ctx context.Context, dir string) (*store, error) {
	db, err := sitedb.Open(ctx, dir, "crawl.db", 2, schema)
	return &store{DB: db, dir: dir}, err
}

func (s *store) close() error {
	if s.index != nil {
		return errors.Join(s.index.Close(), s.Close())
	}
	return s.Close()
}

func encode(value any) string {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Plain structs always encode.
	return line.String()
}

func (s *store) state() (was state) {
	stored := "{}"
	s.Get("SELECT state FROM state", nil, &stored)
	_ = json.Unmarshal([]byte(stored), &was) // Without it, a crawl starts anew.
	return was
}

func (s *store) setState(now state) { s.Do("INSERT OR REPLACE INTO state VALUES (1, ?)", encode(now)) }

// takeStock reads the index, which a batch may have changed. For a crawl that was killed, the
// store's own records are the newer ones.
func (s *store) takeStock(resumes bool) error {
	if s.dir == "" {
		return nil
	}
	output.RemoveDrafts(s.dir)
	s.Do("BEGIN")
	s.Do("UPDATE pages SET listed = ?", resumes)
	err := site.ScanIndex(s.dir, func(record site.Record) error {
		var one int
		if !resumes || !s.Get("SELECT 1 FROM pages WHERE number = ?", []any{record.Number()}, &one) {
			s.put(record)
		}
		return nil
	})
	s.Do("DELETE FROM pages WHERE NOT listed")
	s.Do("DELETE FROM edges WHERE number NOT IN (SELECT number FROM pages)")
	s.Do("COMMIT")
	return cmp.Or(err, s.Err())
}

func (s *store) highest() (number int) {
	s.Get("SELECT coalesce(max(number), 0) FROM pages", nil, &number)
	return number
}

// put stores a record. Only a page that is there can be found by its text, or by its bytes if they alone make it.
func (s *store) put(record site.Record) {
	var text, sum any
	if record.Dir != "" && record.Change != site.Gone && record.Seen.Text != "" {
		if text = record.Seen.Text; !record.Seen.FromBrowser && record.Seen.Sum != "" {
			sum = record.Seen.Sum
		}
	}
	s.Do(`INSERT INTO pages(number, key, text, sum, listed, record) VALUES (?1, ?2, ?3, ?4, 1, ?5)
		ON CONFLICT DO UPDATE SET key = ?2, text = ?3, sum = ?4, listed = 1, record = ?5`, record.Number(), cmp.Or(record.Key, record.SourceURL), text, sum, encode(record))
}

// find returns the first record whose column "key", "text" or "sum" has a value.
func (s *store) find(column, value string) (record site.Record, found bool) {
	var stored string
	found = s.Get("SELECT record FROM pages WHERE "+column+" = ? ORDER BY number LIMIT 1", []any{value}, &stored)
	return record, found && json.Unmarshal([]byte(stored), &record) == nil
}

// eachRecord visits a few at a time, so that visit may use the store.
func (s *store) eachRecord(visit func(site.Record)) {
	for after := 0; ; {
		var records []site.Record
		var stored string
		s.Each("SELECT number, record FROM pages WHERE number > ? ORDER BY number LIMIT 500", []any{after}, func() {
			records = append(records, site.Record{})
			_ = json.Unmarshal([]byte(stored), &records[len(records)-1]) // It was encoded here.
		}, &after, &stored)
		if len(records) == 0 {
			return
		}
		for _, record := range records {
			visit(record)
		}
	}
}

func (s *store) eachKey(visit func(key string)) {
	s.eachRecord(func(record site.Record) { visit(cmp.Or(record.Key, record.SourceURL)) })
}

// publish replaces index.jsonl with the store's records, and has later ones appended to it.
func (s *store) publish() error {
	if s.dir == "" || s.Err() != nil {
		return s.Err()
	}
	s.Do("SAVEPOINT publish") // A failure may have left a transaction open.
	s.Do("ROLLBACK")
	staged, err := os.Create(filepath.Join(s.dir, "."+site.IndexFile+".new"))
	if err != nil {
		return err
	}
	out, line := bufio.NewWriter(staged), ""
	s.Each("SELECT record FROM pages ORDER BY number", nil, func() { _, _ = out.WriteString(line) }, &line)
	if s.index != nil {
		_ = s.index.Close() // Windows renames no file that is open.
		s.index = nil
	}
	if err := errors.Join(s.Err(), out.Flush(), staged.Sync(), staged.Close()); err != nil {
		return err
	}
	path := filepath.Join(s.dir, site.IndexFile)
	if err := os.Rename(staged.Name(), path); err != nil {
		return err
	}
	s.index, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return err
}

func (s *store) appendToIndex(record site.Record) (err error) {
	if s.index != nil {
		_, err = s.index.WriteString(encode(record))
	}
	return err
}
