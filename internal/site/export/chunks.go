package export

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/internal/site"
	"awr/reader"
)

// chunk is a line of the format "chunks".
type chunk struct {
	ID       string   `json:"id"`
	URL      string   `json:"url"`
	PageID   string   `json:"pageId"`
	Title    string   `json:"title"`
	Headings []string `json:"headings"`
	Text     string   `json:"text"`
	Tokens   int      `json:"tokens"`
	Hash     string   `json:"hash"`
}

func digest(parts ...any) string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// chunksOf names each chunk by its page's address, its headings and its place under them. So an ID
// outlasts changes to its text, and to every other section.
func (w *writer) chunksOf(page *reader.Page) (chunks []chunk) {
	counts := map[string]int{}
	for _, c := range page.Chunks(w.MaxTokens, w.Links) {
		section, headings := digest(cmp.Or(weburl.WithoutFragment(page.SourceURL), page.ID), c.Headings), c.Headings
		if len(headings) > 0 && headings[0] == page.Title {
			headings = headings[1:]
		}
		counts[section]++
		chunks = append(chunks, chunk{
			ID: digest(section, fmt.Sprint(counts[section])), URL: weburl.WithAnchor(page.SourceURL, c.Anchor), PageID: page.ID, Title: page.Title,
			Headings: append([]string{page.Title}, headings...), Text: c.Text, Tokens: text.Tokens(c.Text), Hash: digest(c.Text),
		})
	}
	return chunks
}

func (w *writer) writeChunks(chunks []chunk) error {
	encoder := json.NewEncoder(w.out)
	encoder.SetEscapeHTML(false)
	for _, c := range chunks {
		if err := encoder.Encode(c); err != nil {
			return err
		}
	}
	return nil
}

// writeChanges compares a page with the copy that the last crawl set aside before it touched it.
func (w *writer) writeChanges(ctx context.Context, s saved) error {
	var was, now []chunk
	before, err := reader.LoadFolder(ctx, site.BeforeDir(w.dir, s.id))
	switch {
	case err == nil:
		was = w.chunksOf(before)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case s.change != site.New && s.change != site.Changed:
		return nil
	}
	if s.dir != "" && s.change != site.Gone {
		page, err := reader.LoadFolder(ctx, s.dir)
		if err != nil {
			return err
		}
		now = w.chunksOf(page)
	}
	lines := map[string]string{}
	for _, c := range was {
		lines[c.ID] = fmt.Sprint(c)
	}
	fresh := slices.DeleteFunc(now, func(c chunk) bool {
		defer delete(lines, c.ID)
		return lines[c.ID] == fmt.Sprint(c)
	})
	for _, c := range was {
		if _, isLeft := lines[c.ID]; isLeft {
			fmt.Fprintf(w.out, "{\"id\":%q,\"deleted\":true}\n", c.ID)
		}
	}
	return w.writeChunks(fresh)
}
