// Package export prints a folder of pages for other programs: as chunks, or as one text.
package export

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/internal/site"
	"awr/output"
	"awr/reader"
)

// Formats lists the values of [Options.Format].
func Formats() []string { return []string{"chunks", "markdown", "llms-txt"} }

// leastTokens is the smallest chunk that holds a sentence.
const leastTokens = 50

// Options say what to print.
type Options struct {
	Format string
	// MaxTokens is the size of a chunk, and Changed keeps to those that the last crawl touched.
	MaxTokens int
	Changed   bool
	Links     reader.LinkStyle
}

// Write prints the pages of a folder in the order of their numbers, but for those that are gone.
func Write(ctx context.Context, out io.Writer, dir string, o Options) error {
	switch o.Format = strings.ToLower(o.Format); {
	case !slices.Contains(Formats(), o.Format):
		return output.Usage.Errorf("unknown format %q", o.Format).WithHint("Use one of: %s.", strings.Join(Formats(), ", "))
	case o.MaxTokens < leastTokens:
		return output.Usage.Errorf("a chunk of %d tokens is too small", o.MaxTokens).WithHint("Allow at least %d.", leastTokens)
	case o.Changed && o.Format != "chunks":
		return output.Usage.Errorf("only chunks can be limited to what changed")
	}
	if err := o.Links.Validate(); err != nil {
		return err
	}
	pages, err := pagesIn(dir)
	if err != nil {
		return err
	}
	if o.Changed && !slices.ContainsFunc(pages, func(p saved) bool { return p.change != "" }) {
		return output.Usage.Errorf("no crawl has written %s, so nothing says what changed", dir).WithHint("Export it whole.")
	}
	w := &writer{Options: o, out: bufio.NewWriter(out), dir: dir}
	for _, page := range pages {
		if err := cmp.Or(ctx.Err(), w.write(ctx, page)); err != nil {
			return err
		}
	}
	return w.out.Flush()
}

type saved struct {
	id, dir string
	change  site.Change
}

func pagesIn(dir string) ([]saved, error) {
	byNumber := map[int]saved{}
	for record, err := range site.ReadIndex(dir) {
		if errors.Is(err, fs.ErrNotExist) {
			return loosePages(dir)
		} else if err != nil {
			return nil, err
		}
		byNumber[record.Number()] = saved{record.PageID, record.Dir, record.Change}
	}
	var pages []saved
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		pages = append(pages, byNumber[number])
	}
	return pages, nil
}

func loosePages(dir string) (pages []saved, _ error) {
	folders, err := site.LooseFolders(dir)
	for _, folder := range folders {
		pages = append(pages, saved{dir: folder})
	}
	return pages, err
}

type writer struct {
	Options
	out *bufio.Writer
	dir string
	// count is that of the pages written so far.
	count int
}

func (w *writer) write(ctx context.Context, s saved) (err error) {
	if _, err := os.Stat(s.dir); errors.Is(err, fs.ErrNotExist) {
		s.dir = "" // The user has removed it.
	}
	if w.Changed {
		return w.writeChanges(ctx, s)
	} else if s.dir == "" || s.change == site.Gone {
		return nil
	}
	page, err := reader.LoadFolder(ctx, s.dir)
	if err != nil {
		return err
	}
	switch w.count++; w.Format {
	case "chunks":
		return w.writeChunks(w.chunksOf(page))
	case "markdown":
		_, err = fmt.Fprintf(w.out, "# %s\n\nSource: %s\n\n%s\n\n", escape(page.Title), cmp.Or(page.SourceURL, page.ID), page.MainMarkdown(w.Links))
	default:
		err = w.writeEntry(page)
	}
	return err
}

var escaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "*", `\*`, "`", "\\`")

func escape(words string) string { return escaper.Replace(text.Line(words)) }

// writeEntry writes a page's line of llms.txt. The first page stands for the site too.
func (w *writer) writeEntry(page *reader.Page) error {
	const longestSummary = 160
	summary := page.Description
	if text.Length(summary) <= 30 || strings.Contains(page.Title, summary) || strings.HasPrefix(summary, page.Title) && len(summary) < 2*len(page.Title) {
		summary = "" // Generators put a label there.
	}
	for _, block := range page.Content("Main Content") {
		if words := block.TextWithout(reader.PartLinkID, reader.PartControlID, reader.PartLabel, reader.PartImage); summary == "" && block.Type == "paragraph" && text.Length(words) > 30 {
			summary = words
		}
	}
	summary = escape(text.Clip(text.Line(summary), longestSummary))
	if w.count == 1 {
		fmt.Fprintf(w.out, "# %s\n\n%s## Pages\n\n", escape(page.Title), strings.TrimPrefix("> "+summary+"\n\n", "> \n\n"))
	}
	target := strings.NewReplacer("(", "%28", ")", "%29").Replace(page.SourceURL)
	_, err := fmt.Fprintln(w.out, strings.TrimSuffix(fmt.Sprintf("- [%s](%s): %s", escape(page.Title), target, summary), ": "))
	return err
}
