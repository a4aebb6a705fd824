// Package formats works out what a source's bytes are, and turns them into a tree of HTML.
// Each format has a row in the table here, and a folder of its own.
package formats

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html"

	"awr/output"
	"awr/reader/internal/budget"
	"awr/reader/internal/formats/htmlfile"
	"awr/reader/internal/formats/jsonfile"
	"awr/reader/internal/formats/markdownfile"
	"awr/reader/internal/formats/pdffile"
	"awr/reader/internal/formats/textfile"
)

// Format is a kind of source that awr reads.
type Format struct {
	Name string
	// Types are its media types, as patterns of [path.Match]. Extensions name it when no server does.
	Types, Extensions []string
	// Signature starts every source in the format, and beats what a server says.
	Signature string
	// ServedAsText is set if servers often call it plain text, so that its extension counts.
	ServedAsText bool
	// Charset is that of a source which names none. The default is to guess.
	Charset string

	// Prepare, if set, starts what the format needs. Its time does not count toward the limit.
	Prepare func(ctx context.Context) error
	// Unpack is set if the format is not text. It returns what Parse takes, and a sentence for each loss.
	Unpack func(ctx context.Context, source []byte) (unpacked []byte, losses []string, err error)
	// Parse builds the tree of text in UTF-8.
	Parse func(b *budget.Budget, source []byte) (*html.Node, error)
}

// HTML is the one format that has regions, and that a browser can render.
var HTML = &Format{Name: "HTML", Types: []string{"text/html", "application/xhtml+xml"}, Extensions: []string{".html", ".htm", ".xhtml"}, Parse: htmlfile.Parse}

var plainText = &Format{Name: "plain text", Types: []string{"text/plain"}, Extensions: []string{".txt"}, Parse: textfile.Parse}

var table = []*Format{
	HTML,
	{Name: "markdown", Types: []string{"text/markdown", "text/x-markdown"}, Extensions: []string{".md", ".markdown"}, ServedAsText: true, Parse: markdownfile.Parse},
	plainText,
	{Name: "JSON", Types: []string{"application/json", "text/json", "application/x-ndjson", "*/*+json"}, Extensions: []string{".json"}, Charset: "utf-8", Parse: jsonfile.Parse},
	{Name: "PDF", Types: []string{"application/pdf"}, Signature: "%PDF-", Prepare: pdffile.Prepare, Unpack: pdffile.Unpack, Parse: htmlfile.Parse},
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

// identify weighs the bytes, the media type that a server gave, if any, and the name.
func identify(source Source, mediaType string, sniffed *mimetype.MIME) (*Format, error) {
	sniffedType, _, _ := strings.Cut(sniffed.String(), ";")
	isText := false
	for kind := sniffed; kind != nil; kind = kind.Parent() {
		isText = isText || kind.Is("text/plain")
	}
	// Text with a stray control code is sniffed as nothing in particular.
	mayBeText := isText || sniffedType == "application/octet-stream"
	start, extension := bytes.TrimLeft(source.Body, "\ufeff \t\r\n\x00"), path.Ext(source.Name)
	signed := find(func(f *Format) bool { return f.Signature != "" && bytes.HasPrefix(start, []byte(f.Signature)) })
	named := find(func(f *Format) bool { return slices.Contains(f.Extensions, strings.ToLower(extension)) })
	format := ofType(mediaType)
	switch {
	case signed != nil:
		return signed, nil
	case format != nil && format.Unpack != nil && sniffedType == "text/html":
		return HTML, nil // Such as a login page in the document's place.
	case mediaType == "" || mediaType == "application/octet-stream" || !mayBeText:
		if named != nil && mayBeText {
			return named, nil
		}
		mediaType, format = sniffedType, ofType(sniffedType)
		if isText && (format == nil && !strings.HasSuffix(mediaType, "xml") || format == plainText) && extension != ".csv" {
			if format = plainText; bytes.HasPrefix(start, []byte("<")) {
				format = HTML // A fragment has no signature.
			}
		}
	case format == plainText && named != nil && named.ServedAsText:
		return named, nil
	}
	if format != nil {
		return format, nil
	}
	if strings.HasSuffix(mediaType, "/xml") && bytes.Contains(source.Body[:min(len(source.Body), 1024)], []byte("<html")) {
		return HTML, nil
	}
	var names []string
	for _, f := range table {
		names = append(names, f.Name)
	}
	last := len(names) - 1
	return nil, output.Unsupported.Errorf("cannot convert %s", mediaType).WithHint("awr reads %s and %s.", strings.Join(names[:last], ", "), names[last])
}

// IsDocument reports whether a file's ending is that of a format for people to read. JSON is data.
func IsDocument(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension != ".json" && find(func(f *Format) bool { return slices.Contains(f.Extensions, extension) }) != nil
}
