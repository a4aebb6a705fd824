package crawl

import (
	"cmp"
	"context"
	"path/filepath"

	"awr/internal/site"
	"awr/reader"
)

const (
	// What starts or ends the main content of this share of a site's pages, and of at least so many, is the site's.
	repeatedShare, leastRepeats = 0.9, 5
)

// finish does what needs the whole site.
func (r *run) finish(ctx context.Context) (err error) {
	if r.Dir != "" {
		err = cmp.Or(r.setAsideRepeated(ctx), r.prune())
	}
	if err == nil {
		r.state.IsFinished = true
		r.store.setState(r.state)
	}
	return cmp.Or(err, unwritable(r.store.Err()))
}

func (s *store) putEdges(number int, page *reader.Page) {
	s.Do("DELETE FROM edges WHERE number = ?", number)
	for _, words := range page.EdgeTexts() {
		s.Do("INSERT OR IGNORE INTO edges VALUES (?, ?, 0)", number, digest(words))
	}
}

// setAsideRepeated takes what the site repeats out of each page's main content. It counts over all
// pages, so the order in which they came makes no difference.
func (r *run) setAsideRepeated(ctx context.Context) (err error) {
	var pages int
	r.store.Get("SELECT count(text) FROM pages", nil, &pages)
	repeated, words := map[string]bool{}, ""
	r.store.Each("SELECT text FROM edges GROUP BY text HAVING count(*) >= ?", []any{max(repeatedShare*float64(pages), leastRepeats)}, func() { repeated[words] = true }, &words)
	if len(repeated) == 0 {
		return nil
	}
	r.store.eachRecord(func(record site.Record) {
		isDue := false
		r.store.Each("SELECT text FROM edges WHERE number = ? AND NOT moved", []any{record.Number()}, func() { isDue = isDue || repeated[words] }, &words)
		if err = cmp.Or(err, ctx.Err()); err != nil || !isDue {
			return
		}
		if err = r.setAsideIn(ctx, record, repeated); err == nil {
			for words := range repeated {
				r.store.Do("UPDATE edges SET moved = 1 WHERE number = ? AND text = ?", record.Number(), words)
			}
		}
	})
	return err
}

func (r *run) setAsideIn(ctx context.Context, record site.Record, repeated map[string]bool) error {
	dir := filepath.Join(r.Dir, record.PageID)
	page, err := reader.LoadFolder(ctx, dir)
	// A page that the user has removed or edited stays so, and a save would lose a screenshot.
	if folder, _ := reader.ReadFolder(dir); err != nil || folder == nil || folder.CheckReplace(false) != nil || folder.HasScreenshot() {
		return ctx.Err()
	}
	if !page.SetAside(func(words string) bool { return words != "" && repeated[digest(words)] }) {
		return nil
	}
	if record.Change != site.New {
		err = r.setAsideCopy(ctx, record)
	}
	return cmp.Or(err, page.SaveView(dir, r.View))
}

// prune removes the pages that are gone. Their records keep their IDs.
func (r *run) prune() (err error) {
	if !r.Prune {
		return nil
	}
	r.store.eachRecord(func(record site.Record) {
		if err != nil || record.Change != site.Gone || record.Dir == "" {
			return
		}
		var folder *reader.Folder
		if folder, err = reader.ReadFolder(filepath.Join(r.Dir, record.PageID)); err == nil {
			err = folder.Remove()
		}
		if record.Dir = ""; err == nil {
			r.store.put(record)
		}
	})
	return err
}
