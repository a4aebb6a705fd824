package mcpserver

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"awr/internal/base/text"
	"awr/internal/service"
	"awr/output"
	"awr/reader"
)

const (
	mostPages     = 64
	mostPageBytes = 64 << 20
)

// fetched is a page that fetch_page has read. Its HTML is kept only if it was asked for.
type fetched struct {
	service.Fetched
	size int
}

// pageCache keeps the pages that were used last. An ID is never given out twice.
type pageCache struct {
	mu sync.Mutex
	// pages has the most recently used last.
	pages []*fetched
	added int
}

// add gives a page its ID.
func (c *pageCache) add(page *fetched) {
	page.size = len(page.Markdown()) + len(page.HTML)
	for _, link := range page.Links {
		page.size += len(link.URL) + len(link.Text) + len(link.SourcePath)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.added++
	page.ID = "P" + strconv.Itoa(c.added)
	c.pages = append(c.pages, page)
	size := page.size
	for i := len(c.pages) - 2; i >= 0; i-- {
		if size += c.pages[i].size; size > mostPageBytes || len(c.pages)-i > mostPages {
			c.pages = slices.Delete(c.pages, 0, i+1)
			return
		}
	}
}

func (c *pageCache) get(id string) (*fetched, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	at := slices.IndexFunc(c.pages, func(page *fetched) bool { return isID(id, page.ID) })
	if at < 0 {
		return nil, output.NotFound.Errorf("page %q was not fetched, or is no longer kept", text.Clip(id, 40)).
			WithHint("Fetch it by url. In a live browser, follow a link with browse_click.")
	}
	page := c.pages[at]
	c.pages = append(slices.Delete(c.pages, at, at+1), page)
	return page, nil
}

func (f *fetched) link(id string) (reader.Link, error) {
	at := slices.IndexFunc(f.Links, func(link reader.Link) bool { return isID(id, link.ID) })
	if at < 0 {
		return reader.Link{}, output.NotFound.Errorf("%s has no link %q: it has %d", f.ID, text.Clip(id, 40), len(f.Links))
	}
	return f.Links[at], nil
}

// isID accepts "l23" and "[L23]" for L23.
func isID(written, id string) bool { return strings.EqualFold(strings.Trim(written, "[] "), id) }
