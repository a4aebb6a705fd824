package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"awr/internal/base/text"
)

// MaxRefChain ends a chain of references that leads back to itself.
const MaxRefChain = 32

// Follow returns what a schema refers to, or the schema itself if it is no reference.
func Follow(schema map[string]any, defs map[string]map[string]any) map[string]any {
	for range MaxRefChain {
		ref, _ := schema["$ref"].(string)
		target, ok := defs[strings.TrimPrefix(ref, DefsPrefix)]
		if ref == "" || !ok {
			break
		}
		schema = target
	}
	return schema
}

// ListOf reads a list of a schema, whether it was built in Go or decoded.
func ListOf[T any](value any) []T {
	if list, ok := value.([]T); ok {
		return list
	}
	var list []T
	decoded, _ := value.([]any)
	for _, entry := range decoded {
		if typed, ok := entry.(T); ok {
			list = append(list, typed)
		}
	}
	return list
}

// Parse decodes the JSON value that a text starts with. Numbers stay as they were written.
func Parse(data []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// Walk visits a decoded value and all within it, inner ones first and fields in order of name.
// Each comes with the name of the field that holds it or its list.
func Walk(name string, value any, visit func(name string, value any)) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			Walk(key, value[key], visit)
		}
	case []any:
		for _, item := range value {
			Walk(name, item, visit)
		}
	}
	visit(name, value)
}

// Rewrite copies a decoded value, with it and all within it passed through change, inner ones first.
func Rewrite(value any, change func(any) any) any {
	switch value := value.(type) {
	case map[string]any:
		copied := make(map[string]any, len(value))
		for key, field := range value {
			copied[key] = Rewrite(field, change)
		}
		return change(copied)
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = Rewrite(item, change)
		}
		return change(copied)
	}
	return change(value)
}

// JSON writes a value that is known to have a JSON form.
func JSON[T any](value T) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(b.String(), "\n")
}

// Brief shows a value to whoever wrote it. A long one is left out, not cut, so that redaction
// never meets half a key.
func Brief(value any) string {
	shown := text.Line(JSON(value))
	if len(shown) <= 80 {
		return shown
	}
	return "that long " + cmp.Or(map[byte]string{'"': "string", '[': "list", '{': "object"}[shown[0]], "number")
}

// Join formats items and puts a separator between them.
func Join[T any](items []T, separator string, format func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = format(item)
	}
	return strings.Join(parts, separator)
}
