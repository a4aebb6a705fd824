package text

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader reads a file as users save it: a byte order mark is dropped, and UTF-16 that has
// one becomes UTF-8. Anything else passes unchanged.
func NewReader(file io.Reader) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop))
}

// Decode is [NewReader] for a file that has been read.
func Decode(content []byte) ([]byte, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return decoded, err
}
