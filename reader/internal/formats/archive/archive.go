// Package archive reads the ZIP files and the XML that Office documents and e-books are made of.
package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"awr/output"
	"awr/reader/internal/budget"
)

// maxExpanded is the most bytes that an archive may hold, and that may be read from it.
const maxExpanded = 500 << 20

// Archive is an open ZIP file.
type Archive struct {
	Budget *budget.Budget
	// files are keyed in small letters, as Office takes them.
	files       map[string]*zip.File
	read, nodes int
}

var errTooLarge = output.TooLarge.Errorf("the archive expands past the limit of %d MB", maxExpanded>>20).WithHint("Split the document.")

// Damaged is the error for a document that cannot be read, with its cause.
func Damaged(cause error) error {
	if _, isOwn := errors.AsType[*output.Error](cause); isOwn || cause == nil {
		return cause
	}
	return output.Failed.Errorf("the document is damaged or cut short: %v", cause).WithHint("Get the file again, or open it in its own program and save it anew.")
}

// Open reads an archive's list of files.
func Open(b *budget.Budget, source []byte) (*Archive, error) {
	reader, err := zip.NewReader(bytes.NewReader(source), int64(len(source)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, Damaged(err)
	}
	a, size := &Archive{Budget: b, files: map[string]*zip.File{}}, uint64(0)
	for _, file := range reader.File {
		// Package zip holds each file to the size that it declares.
		if size += min(file.UncompressedSize64, maxExpanded+1); size > maxExpanded {
			return nil, errTooLarge
		}
		a.files[key(file.Name)] = file
	}
	return a, nil
}

func key(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// Holds reports whether source is an archive that lists a file whose name starts so. It expands nothing.
func Holds(source []byte, start string) bool {
	if !bytes.HasPrefix(source, []byte("PK\x03\x04")) {
		return false
	}
	reader, err := zip.NewReader(bytes.NewReader(source), int64(len(source)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return false
	}
	for _, file := range reader.File {
		if strings.HasPrefix(key(file.Name), start) {
			return true
		}
	}
	return false
}

// Has reports whether there is a file of a name.
func (a *Archive) Has(name string) bool { return a.files[key(name)] != nil }

// Open returns one file.
func (a *Archive) Open(name string) (io.ReadCloser, error) {
	const encrypted = 1
	file := a.files[key(name)]
	switch a.Budget.Check(); {
	case file == nil:
		return nil, fmt.Errorf("%.80q: %w", name, fs.ErrNotExist)
	case file.Flags&encrypted != 0:
		return nil, output.Unsupported.Errorf("the archive is encrypted").WithHint("Save the document without its password first.")
	}
	// A document may name one file many times.
	if a.read += int(file.UncompressedSize64); a.read > maxExpanded { //nolint:gosec // Open has bounded it.
		return nil, errTooLarge
	}
	return file.Open()
}

// Resolve returns the name of the file that an address within another leads to.
func Resolve(from, address string) string {
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	if strings.HasPrefix(address, "/") {
		return address[1:]
	}
	return path.Join(path.Dir(from), address)
}
