// Package reader turns a web page into compact markdown whose links and controls are
// short IDs.
//
// It links no browser. To read pages that need one, set [Options.Renderer] to a
// browser.Renderer from awr/browser.
package reader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"awr/internal/base/live"
	"awr/internal/base/weburl"
	"awr/output"
	"awr/reader/internal/fetch"
	"awr/reader/internal/formats"
)

// ConvertURL fetches an http or https address and converts it.
func ConvertURL(ctx context.Context, address string, options Options) (*Page, error) {
	canonical, ok := weburl.Normalize(address)
	if !ok || !weburl.IsWeb(canonical) {
		return nil, output.Usage.Errorf("not a valid http or https address")
	}
	page, err := convertURL(ctx, canonical, weburl.Origin(canonical), options)
	if err == nil && options.BaseURL == "" {
		page.startedAt(weburl.Origin(canonical))
	}
	return page, err
}

func (p *Page) startedAt(origin string) {
	if origin != weburl.Origin(p.SourceURL) {
		p.StartOrigin = origin
	}
}

// follow converts a link on the web page from, of a walk that began at the origin start.
func follow(ctx context.Context, link, from, start string, options Options) (*Page, error) {
	var withheld []string
	if start != weburl.Origin(from) {
		options.Header, withheld = options.Header.Clone(), credentialsIn(options.Header)
		for _, name := range withheld {
			delete(options.Header, name)
		}
	}
	page, err := convertURL(ctx, link, weburl.Origin(from), options)
	if len(withheld) > 0 {
		why := strings.Join(withheld, ", ") + " was not sent, because the link is on a page of an origin that you never named. To send it, convert the link's address."
		if page.note(NoteWithheld.Notef("%s", why)); err != nil {
			err = output.KindOf(err).Errorf("%w", err).WithHint("%s", why)
		}
	}
	if err == nil {
		page.startedAt(start)
	}
	return page, err
}

func convertURL(ctx context.Context, address, headerOrigin string, options Options) (*Page, error) {
	address, user := weburl.SplitCredentials(address)
	return run(ctx, address, options, func(c *conversion) (*Page, error) {
		c.headerOrigin = headerOrigin
		c.signIn(address, user)
		if c.Session != "" {
			return c.fromWebSignedIn(ctx, address)
		}
		return c.fromWeb(ctx, address)
	})
}

// ConvertHTML converts HTML that the caller already has. Links resolve against sourceURL,
// which may be empty.
func ConvertHTML(ctx context.Context, html, sourceURL string, options Options) (*Page, error) {
	return convertHTML(ctx, html, sourceURL, nil, options)
}

// ConvertCapture converts what awr/browser captured of a live tab, with the tab's own IDs.
func ConvertCapture(ctx context.Context, html, sourceURL string, tab live.Tab) (*Page, error) {
	return convertHTML(ctx, html, sourceURL, tab, Options{Render: RenderNever})
}

func convertHTML(ctx context.Context, html, sourceURL string, tab live.Tab, options Options) (*Page, error) {
	if sourceURL != "" {
		options.BaseURL = sourceURL
	}
	return run(ctx, "", options, func(c *conversion) (*Page, error) {
		body, err := fetch.ReadAll(strings.NewReader(html))
		if err != nil {
			return nil, err
		}
		c.Charset = "utf-8"
		return c.fromLocal(ctx, source{body: body, contentType: "text/html", rendered: tab != nil, tab: tab})
	})
}

// ConvertReader converts a stream in any format that awr reads.
func ConvertReader(ctx context.Context, stream io.Reader, options Options) (*Page, error) {
	body, err := fetch.ReadAll(stream)
	if err != nil {
		return nil, err
	}
	if len(body) == 0 {
		return nil, output.Failed.Errorf("the input is empty")
	}
	return run(ctx, "", options, func(c *conversion) (*Page, error) {
		return c.fromLocal(ctx, source{body: body})
	})
}

// IsDocument reports whether a file's name is that of a document in a format that awr reads.
func IsDocument(name string) bool { return formats.IsDocument(name) }

// IsFileName reports whether a name ends as that of a file in any format that awr reads.
func IsFileName(name string) bool { return formats.IsFileName(name) }

// ConvertFile converts a local file, named by a path or a file: address.
func ConvertFile(ctx context.Context, path string, options Options) (*Page, error) {
	path = localPath(path)
	return run(ctx, path, options, func(c *conversion) (*Page, error) {
		body, err := readFile(ctx, path)
		if err != nil {
			return nil, err
		}
		return c.fromLocal(ctx, source{body: body, name: path, url: fileURL(path)})
	})
}

// OpenLink converts what a link of a saved page leads to. Unless options name a page ID,
// the page gets the next one that is free in stateDir.
//
// A link on a web page never opens a local file, and [Options.Header] goes only to the
// origin of the page that holds the link. A credential among them goes only to the origin at
// which the walk began, however many links and redirects have led away from it.
func OpenLink(ctx context.Context, stateDir, pageID, linkID string, options Options) (*Page, error) {
	from, link, err := findLink(stateDir, pageID, linkID)
	if err != nil {
		return nil, err
	}
	if options.PageID == "" {
		if options.PageID, err = nextPageID(stateDir); err != nil {
			return nil, err
		}
	}
	switch scheme := weburl.Scheme(link.URL); {
	case weburl.IsWeb(link.URL):
		if !weburl.IsWeb(from) {
			from = link.URL
		}
		start := weburl.Origin(from)
		if holder, err := loadPage(stateDir, pageID); err == nil && holder.StartOrigin != "" {
			start = holder.StartOrigin
		}
		return follow(ctx, link.URL, from, start, options)
	case scheme == "file" && weburl.Scheme(from) == "file" && weburl.Host(link.URL) == "":
		return ConvertFile(ctx, link.URL, options)
	case scheme == "file":
		return nil, output.Forbidden.Errorf("%s leads to a local file, which a link on a web page never opens", link.ID)
	case scheme == "":
		return nil, output.Unsupported.Errorf("%s is the relative address %q", link.ID, link.URL).
			WithHint("Convert its page again with %s.", output.Setting("base-url"))
	default:
		return nil, output.Unsupported.Errorf("%s is a %s: link, not a page", link.ID, scheme).
			WithHint("'awr resolve' prints its address.")
	}
}

// run carries out one conversion within its time limit, naming the source in any error.
func run(ctx context.Context, name string, options Options, convert func(*conversion) (*Page, error)) (*Page, error) {
	c, err := newConversion(options)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.deadline = time.Now().Add(c.Timeout)
	page, err := c.guarded(convert)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = output.Timeout.Errorf("timed out after %s", c.Timeout.Round(time.Millisecond))
	}
	if err != nil && name != "" {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return page, err
}

func readFile(ctx context.Context, path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, output.NotFound.Errorf("no such file").WithHint("Check the path. For a web page, start the address with https://.")
	}
	var body []byte
	if err == nil {
		defer file.Close()
		defer context.AfterFunc(ctx, func() { _ = file.Close() })() // It may be a pipe that has stalled.
		if body, err = fetch.ReadAll(file); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, failure.Err // The caller names the file.
	}
	return body, err
}

func localPath(name string) string {
	if !strings.HasPrefix(strings.ToLower(name), "file://") {
		return name
	}
	address, err := url.Parse(name)
	if err != nil {
		return name
	}
	if runtime.GOOS == "windows" {
		return filepath.FromSlash(strings.TrimPrefix(address.Path, "/"))
	}
	return address.Path
}

func fileURL(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return ""
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}
	canonical, _ := weburl.Normalize(address.String())
	return canonical
}
