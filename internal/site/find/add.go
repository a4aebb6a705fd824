package find

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"awr/internal/base/rank"
	"awr/internal/base/text"
	"awr/reader"
)

// readAhead is how many pages are read while an earlier one is written.
const readAhead = 8

// entry is a saved page, ready for the index.
type entry struct {
	Page
	stamp    string
	passages []passageRow
	err      error
}

type passageRow struct{ stored, names, heading, body, context string }

// addMissing indexes the pages of the table "missing", in its order.
func (x *Index) addMissing(ctx context.Context) error {
	var reading []chan entry
	for row := 1; ; row++ {
		var name, stamp string
		if x.db.Get("SELECT dir, stamp FROM missing WHERE rowid = ?", []any{row}, &name, &stamp) {
			done := make(chan entry, 1)
			go func() { done <- x.read(ctx, name, stamp) }()
			if reading = append(reading, done); len(reading) < readAhead {
				continue
			}
		} else if len(reading) == 0 {
			return nil
		}
		switch e := <-reading[0]; {
		case e.err == nil:
			x.write(e)
		case !errors.Is(e.err, fs.ErrNotExist): // Such a folder is not awr's, or is being replaced.
			return e.err
		}
		reading = reading[1:]
	}
}

func (x *Index) read(ctx context.Context, name, stamp string) entry {
	page, err := reader.LoadFolder(ctx, filepath.Join(x.dir, name))
	if err != nil {
		return entry{err: err}
	}
	e, digest := entry{Page: Page{Dir: name, ID: page.ID, URL: page.SourceURL, Title: page.Title}, stamp: stamp}, sha256.New()
	for i, passage := range page.Passages() {
		digest.Write([]byte(passage.Text))
		stored, _ := json.Marshal(passage) // Plain structs always encode.
		own := max(len(passage.Headings)-1, 0)
		context := append([]string{page.Title}, passage.Headings[:own]...)
		if i == 0 {
			context = append(context, page.Description)
		}
		e.passages = append(e.passages, passageRow{
			string(stored), strings.Join(nameTerms(passage.Names()), " "), termsOf(passage.Headings[own:]...), termsOf(passage.Text), termsOf(context...),
		})
	}
	e.Digest = fmt.Sprintf("%.12x", digest.Sum(nil))
	return e
}

func (x *Index) write(e entry) {
	id := x.db.Do("INSERT INTO pages(dir, stamp, pageId, url, title, digest, first, last) VALUES (?, ?, ?, ?, ?, ?, 0, -1)", e.Dir, e.stamp, e.ID, e.URL, e.Title, e.Digest)
	var row int64
	for _, p := range e.passages {
		row = x.db.Do("INSERT INTO passages(page, passage) VALUES (?, ?)", id, p.stored)
		x.db.Do("INSERT INTO terms(rowid, names, heading, body, context) VALUES (?, ?, ?, ?, ?)", row, p.names, p.heading, p.body, p.context)
	}
	x.db.Do("UPDATE pages SET first = ?, last = ? WHERE id = ?", row-int64(len(e.passages))+1, row, id)
}

func termsOf(texts ...string) string { return strings.Join(rank.Terms(strings.Join(texts, "\n")), " ") }

// nameTerms keeps each name whole, and apart from the words of the text.
func nameTerms(names []string) (terms []string) {
	for _, name := range names {
		terms = append(terms, "0"+strings.ToLower(text.Letters(name)))
	}
	return terms
}
