package importers

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/pb33f/go-yaml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"awr/internal/apitool"
	"awr/output"
)

const (
	maxDescriptionBytes = 50 << 20
	// Aliases may make a document this many times its size, plus the allowance.
	aliasGrowth    = 4
	aliasAllowance = 4 << 20
	// maxNesting leaves room under the depth at which a stored collection could not be read again.
	maxNesting = 500
)

func errTooLarge() error {
	return apitool.TooLarge("the description is larger than %d MB", maxDescriptionBytes>>20)
}

func readLimited(stream io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(stream, maxDescriptionBytes+1))
	if len(data) > maxDescriptionBytes {
		return nil, errTooLarge()
	}
	return data, err
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, output.NotFound.Errorf("there is no file %s", path)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return readLimited(file)
}

// plainText undoes gzip, UTF-16, a byte order mark and CRLF.
func plainText(data []byte) (_ []byte, err error) {
	if len(data) > maxDescriptionBytes {
		return nil, errTooLarge()
	}
	if bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		unpacked, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = readLimited(unpacked)
		}
		if errors.Is(err, output.TooLarge) {
			return nil, err
		} else if err != nil {
			return nil, output.Failed.Errorf("the gzip data is damaged: %w", err)
		}
	}
	// A description starts with ASCII, so a zero byte there is UTF-16 without a mark.
	var unmarked transform.Transformer = transform.Nop
	if len(data) > 1 && data[0] == 0 {
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	} else if len(data) > 1 && data[1] == 0 {
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(unmarked), data)
	plain := data[:0] // In place, since one more copy of a large file may not fit.
	for i, b := range data {
		if b != '\r' || i+1 == len(data) || data[i+1] != '\n' {
			plain = append(plain, b)
		}
	}
	return plain, err
}

// parse reads JSON or YAML into the values that encoding/json would make.
func parse(data []byte) (any, error) {
	trimmed := bytes.TrimSpace(data)
	if len(trimmed) == 0 {
		return nil, output.Failed.Errorf("the description is empty")
	} else if trimmed[0] == '<' {
		return nil, errUnrecognised
	}
	var value any
	if utf8.Valid(data) && json.Unmarshal(data, &value) == nil { // It takes a fraction of the YAML parser's memory.
		if depthOf(value) > maxNesting {
			return nil, output.TooLarge.Errorf("the description is nested more than %d deep", maxNesting)
		}
		return value, nil
	}
	var notJSON error // For a file that was meant as JSON, it says more than YAML's complaint.
	if syntax := (*json.SyntaxError)(nil); apitool.StartsAsJSON(data) && errors.As(json.Unmarshal(data, &ignored{}), &syntax) {
		notJSON = errAtOffset(data, syntax.Offset, syntax.Error())
	}
	if countYAMLValues(data) > mostYAMLValues {
		return nil, cmp.Or(notJSON, errTooManyYAMLValues())
	}
	var root yaml.Node
	if err := yaml.Unmarshal(data, &root); err != nil {
		return nil, cmp.Or[error](notJSON, output.Failed.Errorf("%w", err))
	}
	if len(root.Content) == 0 {
		return nil, errUnrecognised
	}
	sizes := expansion{limit: aliasGrowth*len(data) + aliasAllowance, anchors: map[*yaml.Node]extent{}}
	if _, err := sizes.measure(&root); err != nil {
		return nil, err
	}
	return valueOf(root.Content[0]), nil
}

func errAtOffset(data []byte, offset int64, cause string) error {
	before := data[:min(max(int(offset)-1, 0), len(data))]
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return output.Failed.Errorf("line %d, column %d: %s", bytes.Count(before, []byte("\n"))+1, column, cause)
}

// object is a mapping of a description. The as functions give a zero value for one of another type.
type object = map[string]any

func asObject(value any) object {
	fields, _ := value.(object)
	return fields
}

func asList(value any) []any {
	list, _ := value.([]any)
	return list
}

// asText also takes a number, which is what YAML makes of an unquoted version or name.
func asText(value any) string {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	written, _ := value.(string)
	return written
}

func asTexts(value any) (texts []string) {
	for _, entry := range asList(value) {
		if written := asText(entry); written != "" {
			texts = append(texts, written)
		}
	}
	return texts
}

func keysOf(fields object) []string { return slices.Sorted(maps.Keys(fields)) }

// firstOf returns the value of the first of the keys that has one.
func firstOf(fields object, keys ...string) any {
	for _, key := range keys {
		if fields[key] != nil {
			return fields[key]
		}
	}
	return nil
}
