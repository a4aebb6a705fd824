// Package formats works out what a source's bytes are, and turns them into a tree of HTML.
// Each format has a row in the table here, and a folder of its own.
package formats

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"awr/reader/internal/budget"
	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/csvfile"
	"awr/reader/internal/formats/docxfile"
	"awr/reader/internal/formats/epubfile"
	"awr/reader/internal/formats/feedfile"
	"awr/reader/internal/formats/htmlfile"
	"awr/reader/internal/formats/imagefile"
	"awr/reader/internal/formats/jsonfile"
	"awr/reader/internal/formats/markdownfile"
	"awr/reader/internal/formats/pdffile"
	"awr/reader/internal/formats/pptxfile"
	"awr/reader/internal/formats/textfile"
	"awr/reader/internal/formats/unpack"
	"awr/reader/internal/formats/xlsxfile"
)

// Format is a kind of source that awr reads.
type Format struct {
	Name string
	// Types are its media types, as patterns of [path.Match]. Extensions name it when no server does.
	Types, Extensions []string
	// Looks recognises a source by its content, which beats what a server says.
	Looks func(source []byte) bool
	// IsBinary is set if it is not text. IsData is set if a crawl has no use for it.
	IsBinary, IsData bool
	// ServedAsText is set if servers often call it plain text, so that its extension counts.
	ServedAsText bool
	// Charset is that of a source which names none. The default is to guess.
	Charset string

	// Prepare, if set, starts what the format needs. Its time does not count toward the limit.
	Prepare func(ctx context.Context) error
	// A format has Unpack, which writes HTML, or else Parse, which builds the tree of text in UTF-8.
	Unpack unpack.Func
	Parse  func(b *budget.Budget, source []byte) (*html.Node, error)
}

// HTML is the one format that has regions, and that a browser can render.
var HTML = &Format{Name: "HTML", Types: []string{"text/html", "application/xhtml+xml"}, Extensions: []string{".html", ".htm", ".xhtml"}, Parse: htmlfile.Parse}

var (
	plainText = &Format{Name: "plain text", Types: []string{"text/plain"}, Extensions: []string{".txt"}, Parse: textfile.Parse}
	csv       = &Format{Name: "CSV", Types: []string{"*/csv", "text/x-csv", "text/tab-separated-values"}, Extensions: []string{".csv", ".tsv"}, ServedAsText: true, Unpack: csvfile.Unpack}
	feed      = &Format{
		Name: "feeds", Types: []string{"application/rss+xml", "application/atom+xml", "application/feed+json"}, Extensions: []string{".rss", ".atom"},
		Looks: feedfile.Looks, IsData: true, Charset: "utf-8", Unpack: feedfile.Unpack,
	}
)

var table = []*Format{
	HTML,
	{Name: "PDF", Types: []string{"application/pdf"}, Extensions: []string{".pdf"}, Looks: isPDF, IsBinary: true, Prepare: pdffile.Prepare, Unpack: pdffile.Unpack},
	zipped("DOCX", "word/document", docxfile.Unpack, "*/*.wordprocessingml.*", ".docx", ".docm", ".dotx"),
	zipped("XLSX", "xl/workbook.xml", xlsxfile.Unpack, "*/*.spreadsheetml.*", ".xlsx", ".xlsm", ".xltx"),
	zipped("PPTX", "ppt/presentation.xml", pptxfile.Unpack, "*/*.presentationml.*", ".pptx", ".pptm", ".ppsx"),
	zipped("EPUB", "meta-inf/container.xml", epubfile.Unpack, "application/epub+zip", ".epub"),
	csv,
	feed,
	{Name: "markdown", Types: []string{"text/markdown", "text/x-markdown"}, Extensions: []string{".md", ".markdown"}, ServedAsText: true, Parse: markdownfile.Parse},
	plainText,
	{Name: "JSON", Types: []string{"application/json", "text/json", "application/x-ndjson", "*/*+json"}, Extensions: []string{".json"}, IsData: true, Charset: "utf-8", Parse: jsonfile.Parse},
	{Name: "pictures of text", Looks: imagefile.Looks, IsBinary: true, IsData: true, Unpack: imagefile.Unpack},
}

// zipped is a format of archives that each hold a certain file.
func zipped(name, holds string, read unpack.Func, mediaType string, extensions ...string) *Format {
	looks := func(source []byte) bool { return archive.Holds(source, holds) }
	return &Format{Name: name, Types: []string{mediaType}, Extensions: extensions, Looks: looks, IsBinary: true, Unpack: read}
}

func isPDF(source []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(source, leadingSpace), []byte("%PDF-"))
}

func find(fits func(*Format) bool) *Format {
	if at := slices.IndexFunc(table, fits); at >= 0 {
		return table[at]
	}
	return nil
}

func ofType(mediaType string) *Format {
	return find(func(f *Format) bool {
		return slices.ContainsFunc(f.Types, func(pattern string) bool {
			matches, _ := path.Match(pattern, mediaType)
			return matches
		})
	})
}

func ofName(name string) *Format {
	return find(func(f *Format) bool { return slices.Contains(f.Extensions, strings.ToLower(path.Ext(name))) })
}

// IsDocument reports whether a file's ending is that of a format for people to read.
func IsDocument(name string) bool { return ofName(name) != nil && !ofName(name).IsData }

// IsFileName reports whether a name ends as that of a file in a format that awr reads.
func IsFileName(name string) bool { return ofName(name) != nil }
