package formats

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"awr/output"
	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/csvfile"
)

const leadingSpace = "\ufeff \t\r\n\x00"

// identify weighs the bytes, the media type that a server gave, if any, and the name.
func identify(source Source, mediaType string, sniffed *mimetype.MIME) (*Format, error) {
	if known := find(func(f *Format) bool { return f.Looks != nil && f.Looks(source.Body) }); known != nil {
		return known, nil
	}
	if err := refuseByName(source, sniffed); err != nil {
		return nil, err
	}
	sniffedType, _, _ := strings.Cut(sniffed.String(), ";")
	isText := false
	for kind := sniffed; kind != nil; kind = kind.Parent() {
		isText = isText || kind.Is("text/plain")
	}
	// Text with a stray control code is sniffed as nothing in particular.
	mayBeText := isText || sniffedType == "application/octet-stream"
	format, named := ofType(mediaType), ofName(source.Name)
	switch claimed := cmp.Or(format, named); {
	case claimed != nil && (claimed.IsBinary || claimed == feed || claimed == csv) && sniffedType == "text/html":
		return HTML, nil // Such as a login page in the document's place.
	case claimed != nil && claimed.IsBinary && (!isText || format != nil):
		return claimed, nil // It is damaged, as its reader will say.
	case mediaType == "" || mediaType == "application/octet-stream" || !mayBeText:
		if named != nil && !named.IsBinary && mayBeText {
			return named, nil
		}
		mediaType, format = sniffedType, ofType(sniffedType)
		if isText && (format == nil && !strings.HasSuffix(mediaType, "xml") || format == plainText || format == csv) {
			format = guessText(source)
		}
	case (format == nil || format == plainText) && named != nil && named.ServedAsText:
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

// guessText takes text that has no signature.
func guessText(source Source) *Format {
	switch start := bytes.TrimLeft(source.Body, leadingSpace); {
	case bytes.HasPrefix(start, []byte("<")):
		return HTML
	case csvfile.Looks(source.Body):
		return csv
	}
	return plainText
}

// convertible has the formats that LibreOffice turns into one that awr reads, by their endings.
var convertible = map[string]struct{ name, target string }{
	".doc": {"an old binary Word file (.doc)", "docx"}, ".xls": {"an old binary Excel file (.xls)", "xlsx"}, ".ppt": {"an old binary PowerPoint file (.ppt)", "pptx"},
	".odt": {"an OpenDocument text (.odt)", "docx"}, ".ods": {"an OpenDocument spreadsheet (.ods)", "xlsx"}, ".odp": {"an OpenDocument presentation (.odp)", "pptx"},
	".rtf": {"a rich text file (.rtf)", "docx"}, ".xlsb": {"a binary Excel workbook (.xlsb)", "xlsx"},
}

// refuseByName says what a relative of the Office formats is, and how to convert it.
func refuseByName(source Source, sniffed *mimetype.MIME) error {
	ending := sniffed.Extension()
	hasStream := func(name string) bool { // Their names are in UTF-16.
		return bytes.Contains(source.Body, []byte(strings.Join(strings.Split(name, ""), "\x00")+"\x00\x00\x00"))
	}
	switch isCompound := bytes.HasPrefix(source.Body, []byte("\xd0\xcf\x11\xe0")); {
	case isCompound && hasStream("EncryptedPackage"):
		return output.Unsupported.Errorf("the Office file is encrypted and needs a password").
			WithHint("Save a copy without its password, in its own program or with 'msoffcrypto-tool -p PASSWORD IN OUT'.")
	case isCompound && hasStream("WordDocument") && ending != ".xls" && ending != ".ppt":
		ending = ".doc"
	case isCompound && convertible[ending].name == "":
		ending = cmp.Or(map[bool]string{true: ".xls"}[hasStream("Workbook")], map[bool]string{true: ".ppt"}[hasStream("PowerPoint Document")], strings.ToLower(path.Ext(source.Name)))
	case archive.Holds(source.Body, "xl/workbook.bin"):
		ending = ".xlsb"
	}
	if kind, isKnown := convertible[ending]; isKnown {
		return output.Unsupported.Errorf("cannot convert %s", kind.name).WithHint("Save it as .%s first, as with 'soffice --convert-to %s FILE'.", kind.target, kind.target)
	}
	return nil
}
