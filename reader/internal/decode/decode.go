// Package decode works out what a source's bytes are and turns them into HTML.
package decode

import (
	"bytes"
	"mime"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"awr/output"
)

// Format is a kind of source that awr reads.
type Format int

// The formats.
const (
	HTML Format = iota
	Markdown
	Plain
	JSON
	// PDF is not text. [Decode] only identifies it, and [Text.Parse] takes the HTML made from it.
	PDF
)

var formatOfType = map[string]Format{
	"text/html": HTML, "application/xhtml+xml": HTML,
	"text/markdown": Markdown, "text/x-markdown": Markdown,
	"text/plain":       Plain,
	"application/pdf":  PDF,
	"application/json": JSON, "text/json": JSON, "application/x-ndjson": JSON,
}

var formatOfExtension = map[string]Format{
	".html": HTML, ".htm": HTML, ".xhtml": HTML, ".md": Markdown, ".markdown": Markdown, ".txt": Plain, ".json": JSON,
}

// Source is bytes and what is known about them.
type Source struct {
	Body []byte
	// ContentType is the server's header, if there was a server.
	ContentType string
	// Name is the file's name or the address's path.
	Name string
	// Charset is the user's choice, which beats any declaration but a byte order mark.
	Charset string
}

// Text is a decoded source.
type Text struct {
	Format  Format
	UTF8    []byte
	Charset string
	// Declared is set when the charset came from the user, the server or a byte order mark.
	Declared bool
	// Garbled is set when some bytes were not valid in the charset.
	Garbled bool
}

// KnownCharset reports whether name is a charset that browsers know.
func KnownCharset(name string) bool {
	encoding, _ := charset.Lookup(name)
	return encoding != nil
}

// Decode identifies a source and converts it to UTF-8.
func Decode(source Source) (*Text, error) {
	sniffed := mimetype.Detect(source.Body)
	mediaType, parameters, _ := mime.ParseMediaType(source.ContentType)
	label := sniffed.String()
	if source.Charset != "" {
		label = "text/plain; charset=" + source.Charset
	} else if KnownCharset(parameters["charset"]) {
		label = source.ContentType
	}
	format, err := identify(source, mediaType, sniffed)
	if err != nil {
		return nil, err
	}
	if format == PDF {
		return &Text{Format: PDF}, nil
	}
	encoding, name, _ := charset.DetermineEncoding(source.Body, label)
	if format == JSON && label == sniffed.String() && !strings.Contains(label, "charset") {
		encoding, name = unicode.UTF8, "utf-8" // JSON has no other default.
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), source.Body)
	if err != nil {
		return nil, output.Failed.Errorf("cannot decode the text as %s: %w", name, err).WithHint("Name its charset with %s.", output.Setting("charset"))
	}
	replacement := []byte(string(utf8.RuneError))
	return &Text{
		Format: format, UTF8: decoded, Charset: name, Declared: label != sniffed.String(),
		Garbled: bytes.Count(decoded, replacement) > bytes.Count(source.Body, replacement) ||
			label == sniffed.String() && looksMisread(decoded, name),
	}, nil
}

// looksMisread reports whether text read in the fallback charset has long runs of
// accented letters and signs, as no Western language does.
func looksMisread(decoded []byte, charsetName string) bool {
	if charsetName != "windows-1252" {
		return false
	}
	run := 0
	for _, r := range string(decoded) {
		if run++; r <= '\u00a0' {
			run = 0
		}
		if run >= 6 {
			return true
		}
	}
	return false
}

func identify(source Source, mediaType string, sniffed *mimetype.MIME) (Format, error) {
	sniffedType, _, _ := strings.Cut(sniffed.String(), ";")
	isText := false
	for kind := sniffed; kind != nil; kind = kind.Parent() {
		isText = isText || kind.Is("text/plain")
	}
	named, hasExtension := formatOfExtension[strings.ToLower(path.Ext(source.Name))]
	// Text with a stray control code is sniffed as nothing in particular.
	isUnknown := sniffedType == "application/octet-stream"
	switch {
	case bytes.HasPrefix(bytes.TrimLeft(source.Body, "\ufeff \t\r\n"), []byte("%PDF-")):
		return PDF, nil
	case mediaType == "application/pdf" && sniffedType == "text/html":
		return HTML, nil // Such as a login page in the document's place.
	case mediaType == "" || mediaType == "application/octet-stream" || !isText && !isUnknown:
		if hasExtension && (isText || isUnknown) {
			return named, nil
		}
		mediaType = sniffedType
		if _, known := formatOfType[mediaType]; isText && (!known || mediaType == "text/plain") && path.Ext(source.Name) != ".csv" && !strings.Contains(mediaType, "xml") {
			return formatOfBareText(source.Body), nil
		}
	case mediaType == "text/plain" && named == Markdown:
		return Markdown, nil
	}
	if format, ok := formatOfType[mediaType]; ok {
		return format, nil
	}
	if strings.HasSuffix(mediaType, "+json") {
		return JSON, nil
	}
	if strings.HasSuffix(mediaType, "/xml") && bytes.Contains(source.Body[:min(len(source.Body), 1024)], []byte("<html")) {
		return HTML, nil
	}
	return 0, output.Unsupported.Errorf("cannot convert %s", mediaType).WithHint("awr reads HTML, markdown, plain text, JSON and PDF.")
}

// formatOfBareText tells a fragment of HTML, which has no signature, from plain text.
func formatOfBareText(body []byte) Format {
	if bytes.HasPrefix(bytes.TrimLeft(body, "\ufeff \t\r\n\x00"), []byte("<")) {
		return HTML
	}
	return Plain
}
