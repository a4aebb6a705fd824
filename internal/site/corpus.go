package site

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"awr/internal/base/rank"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/internal/websearch"
	"awr/output"
	"awr/reader"
)

// corpusName is a corpus's name as an engine, and the scheme of pages with no address.
const corpusName = "corpus"

// Corpus is an [websearch.Engine] over saved pages. It holds only their index in memory.
type Corpus struct {
	index rank.Index
	pages []savedPage
	// places maps each address of a page to its place in pages.
	places map[string]int
}

type savedPage struct {
	dir, id, url string
	// digest tells a second copy of a page from another page at the same address.
	digest [sha256.Size]byte
}

// OpenCorpus indexes the folder of a bulk convert or of a single one.
func OpenCorpus(ctx context.Context, dir string) (*Corpus, error) {
	records, err := recordsIn(dir)
	if err != nil {
		return nil, err
	}
	c := &Corpus{places: map[string]int{}}
	aliases := map[string]int{}
	for _, record := range records {
		page, err := reader.LoadPage(ctx, record.Dir, record.PageID)
		if err != nil {
			return nil, err
		}
		place := c.add(record.Dir, page)
		for _, address := range [...]string{canonical(page.SourceURL), canonical(record.Source)} {
			for _, alias := range [...]string{address, weburl.WithoutFragment(address)} {
				if _, taken := aliases[alias]; !taken && alias != "" {
					aliases[alias] = place
				}
			}
		}
	}
	if len(c.pages) == 0 {
		return nil, output.NotFound.Errorf("no converted pages in %s", dir).WithHint("Pass %s the folder that '%s' wrote.", output.Setting("corpus"), output.Command("convert %s", output.Setting("out")))
	}
	for alias, place := range aliases {
		if _, taken := c.places[alias]; !taken {
			c.places[alias] = place
		}
	}
	return c, nil
}

// recordsIn lists the pages of a batch, or else those in dir and in its folders.
func recordsIn(dir string) ([]Record, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, output.NotFound.Errorf("%s is not a folder", dir).WithHint("Pass %s the folder that '%s' wrote.", output.Setting("corpus"), output.Command("convert %s", output.Setting("out")))
	}
	var records []Record
	for record, err := range ReadIndex(dir) {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return looseRecords(dir)
		case err != nil:
			return nil, err
		case record.Dir != "": // A source that failed may have its last good copy.
			records = append(records, Record{Source: record.Source, PageID: record.PageID, Dir: record.Dir})
		}
	}
	return records, nil
}

func looseRecords(dir string) ([]Record, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	folders := []string{dir}
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			folders = append(folders, filepath.Join(dir, entry.Name()))
		}
	}
	var records []Record
	for _, folder := range folders {
		content, err := os.ReadFile(filepath.Join(folder, "links.json"))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var saved struct{ PageID string }
		if err == nil {
			err = json.Unmarshal([]byte(strings.TrimPrefix(string(content), "\ufeff")), &saved)
		}
		if err != nil {
			return nil, output.Failed.Errorf("cannot read the page in %s: %w", folder, err).WithHint("Convert the page again.")
		}
		records = append(records, Record{PageID: saved.PageID, Dir: folder})
	}
	return records, nil
}

// add indexes a page unless it is a copy of an earlier one, and returns its place.
func (c *Corpus) add(dir string, page *reader.Page) int {
	body := strings.Join(contentOf(page), "\n")
	saved := savedPage{dir, page.ID, canonical(page.SourceURL), sha256.Sum256([]byte(body))}
	place, taken := c.places[saved.url]
	if taken && c.pages[place].digest == saved.digest {
		return place
	}
	place = len(c.pages)
	if taken || saved.url == "" {
		saved.url = corpusName + "://pages/" + strconv.Itoa(place+1)
	}
	c.places[saved.url], c.pages = place, append(c.pages, saved)
	c.index.Add(page.Title, page.Title, page.Description, body)
	return place
}

// contentOf returns the lines that a page is found by. Menus would match every page of a
// site, so they count only where there is nothing else.
func contentOf(page *reader.Page) (lines []string) {
	content := page.Content("Main Content", "Aside")
	if len(content) == 0 {
		content = page.Content()
	}
	for _, block := range content {
		for line := range strings.Lines(block.TextWithout(reader.PartLinkID, reader.PartControlID, reader.PartLabel)) {
			lines = append(lines, text.Line(line))
		}
	}
	return lines
}

// canonical returns the canonical form of an address, or "" if it is none.
func canonical(address string) string {
	address, ok := weburl.Normalize(address)
	if !ok {
		return ""
	}
	address, _ = weburl.SplitCredentials(address)
	return address
}

// Search ranks the pages by the words that they share with the query.
func (c *Corpus) Search(ctx context.Context, query, cursor string) (websearch.Results, error) {
	if query = text.Line(query); query == "" {
		return websearch.Results{}, websearch.ErrNoQuery
	}
	position, ok := strings.CutPrefix(cursor, corpusName+":")
	from, err := strconv.Atoi(cmp.Or(position, "0"))
	if err != nil || from < 0 || from > len(c.pages) || cursor != "" && !ok {
		return websearch.Results{}, websearch.ErrBadCursor
	}
	hits := c.index.Search(query)
	results := websearch.Results{Engine: corpusName}
	for _, hit := range hits[min(from, len(hits)):min(from+websearch.PageSize, len(hits))] {
		page, err := c.load(ctx, hit.Index)
		if err != nil {
			return websearch.Results{}, err
		}
		snippet := cmp.Or(bestPassage(page, query), page.Description)
		results.Items = append(results.Items, websearch.Result{Title: page.Title, URL: page.SourceURL, Snippet: snippet, Date: page.Published}.Clipped())
	}
	if from+websearch.PageSize < len(hits) {
		results.Next = corpusName + ":" + strconv.Itoa(from+websearch.PageSize)
	}
	return results, ctx.Err()
}

// Page returns a fresh copy of the page at a result's or a link's address. Its SourceURL is
// the address that results give it.
func (c *Corpus) Page(ctx context.Context, address string) (*reader.Page, error) {
	exact := canonical(address)
	for _, key := range [...]string{exact, weburl.WithoutFragment(exact)} {
		if place, ok := c.places[key]; ok {
			return c.load(ctx, place)
		}
	}
	return nil, output.NotFound.Errorf("%s is not in the corpus", text.Clip(text.Line(cmp.Or(exact, address)), 200)).
		WithHint("Only pages that were converted can be read.")
}

func (c *Corpus) load(ctx context.Context, place int) (*reader.Page, error) {
	saved := c.pages[place]
	page, err := reader.LoadPage(ctx, saved.dir, saved.id)
	if err != nil {
		return nil, err
	}
	page.SourceURL = saved.url
	return page, nil
}
