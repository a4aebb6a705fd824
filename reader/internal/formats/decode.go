package formats

import (
	"bytes"
	"mime"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"awr/output"
	"awr/reader/internal/budget"
)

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

// Document is a source whose format is known.
type Document struct {
	Format *Format
	// Body is in UTF-8, if the format is text.
	Body    []byte
	Charset string
	// Declared is set when the charset came from the user or the server.
	Declared bool
	// Guessed is set when nothing names the charset, and the source is not UTF-8.
	Guessed bool
	// Garbled is set when some bytes were not valid in the charset, or the source names another.
	Garbled bool
}

// Tree parses the body, which is HTML by now if its format is one that is unpacked.
func (d *Document) Tree(b *budget.Budget) (*html.Node, error) {
	if d.Format.Unpack != nil {
		return HTML.Parse(b, d.Body)
	}
	return d.Format.Parse(b, d.Body)
}

// KnownCharset reports whether name is a charset that browsers know.
func KnownCharset(name string) bool {
	encoding, _ := charset.Lookup(name)
	return encoding != nil
}

// fallbackCharset is what browsers take any bytes for.
const fallbackCharset = "windows-1252"

var declaration = regexp.MustCompile(`(?i)<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?\s*([\w:.-]+)`)

// declaredCharset returns the one that markup names for itself, if browsers know it.
func declaredCharset(body []byte) (name string) {
	if match := declaration.FindSubmatch(body); match != nil {
		_, name = charset.Lookup(string(match[1]))
	}
	return name
}

// Decode identifies a source, and converts it to UTF-8 if it is text.
func Decode(source Source) (*Document, error) {
	sniffed := mimetype.Detect(source.Body)
	mediaType, parameters, _ := mime.ParseMediaType(source.ContentType)
	format, err := identify(source, mediaType, sniffed)
	if err != nil {
		return nil, err
	}
	d := &Document{Format: format, Body: source.Body, Charset: "utf-8"}
	if format.IsBinary {
		return d, nil
	}
	label := sniffed.String()
	switch {
	case source.Charset != "":
		label, d.Declared = "text/plain; charset="+source.Charset, true
	case KnownCharset(parameters["charset"]):
		label, d.Declared = source.ContentType, true
	case format == feed && declaredCharset(source.Body[:min(len(source.Body), 200)]) != "":
		label = "text/plain; charset=" + declaredCharset(source.Body)
	case format.Charset != "" && !strings.Contains(label, "charset"):
		label = "text/plain; charset=" + format.Charset
	}
	encoding, name, _ := charset.DetermineEncoding(source.Body, label)
	if name == "utf-8" && utf8.Valid(source.Body) {
		d.Body = bytes.TrimPrefix(source.Body, []byte("\ufeff"))
		return d, nil
	}
	if d.Body, _, err = transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), source.Body); err != nil {
		return nil, output.Failed.Errorf("cannot decode the text as %s: %w", name, err).WithHint("Name its charset with %s.", output.Setting("charset"))
	}
	replacement := []byte(string(utf8.RuneError))
	d.Charset, d.Garbled = name, bytes.Count(d.Body, replacement) > bytes.Count(source.Body, replacement)
	if !d.Declared && (d.Garbled || name == fallbackCharset && !bytes.Equal(d.Body, source.Body)) {
		own := declaredCharset(source.Body)
		d.Guessed, d.Garbled = own == "", d.Garbled || own != "" && own != name
	}
	return d, nil
}
