package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"awr/internal/base/text"
	"awr/output"
)

// MaxBytes limits a request's body and a config file.
const MaxBytes = 1 << 20

// TooLarge is the error for JSON over [MaxBytes].
func TooLarge() error {
	return output.TooLarge.Errorf("the JSON is larger than 1 MB").WithHint("Send less. Files go by their path in the file folder.")
}

// ReadObject reads one JSON object. No text at all counts as an empty one.
func ReadObject(source io.Reader) (map[string]any, error) {
	data, err := io.ReadAll(io.LimitReader(source, MaxBytes+1))
	if _, cut := errors.AsType[*http.MaxBytesError](err); cut || len(data) > MaxBytes {
		return nil, TooLarge()
	}
	if err != nil {
		return nil, err
	}
	if data, err = text.Decode(data); err != nil || !utf8.Valid(data) {
		return nil, output.Usage.Errorf("the JSON is not in UTF-8").WithHint(`Save it as UTF-8, or write other letters as \uXXXX.`)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return map[string]any{}, nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, output.Usage.Errorf("bad JSON in line %d: %v", line, syntax).WithHint("JSON needs double quotes, and allows no comments or trailing commas.")
	}
	value, _ := Parse(data) // It is valid.
	object, isObject := value.(map[string]any)
	if !isObject {
		return nil, output.Usage.Errorf("the JSON is not an object").WithHint(`Write it as {"name": value}.`)
	}
	return object, nil
}

// Assign stores a JSON value, or a string from a query or the environment, in a Go value. It
// is lenient about types, as the clients of this API expect, and strict about names, since a
// misspelt targetId would act on the wrong tab. Errors call the value by name.
func Assign(to reflect.Value, value any, name string) error {
	if value == nil {
		return nil
	}
	if to.Type() == rawObject {
		encoded, err := json.Marshal(value)
		to.SetBytes(encoded)
		return err
	}
	switch to.Kind() {
	case reflect.Pointer:
		if value == "" && to.Type().Elem().Kind() == reflect.Int {
			return nil
		}
		to.Set(reflect.New(to.Type().Elem()))
		return Assign(to.Elem(), value, name)
	case reflect.Slice:
		return assignList(to, value, name)
	case reflect.Struct, reflect.Map:
		object, ok := value.(map[string]any)
		if !ok {
			return mismatch(name, "an object", value)
		}
		if to.Kind() == reflect.Map {
			return assignMap(to, object, name)
		}
		return assignStruct(to, object, name)
	default:
		return assignScalar(to, value, name)
	}
}

func assignList(to reflect.Value, value any, name string) error {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	to.Set(reflect.MakeSlice(to.Type(), len(items), len(items)))
	for i, item := range items {
		if err := Assign(to.Index(i), item, name+"["+strconv.Itoa(i)+"]"); err != nil {
			return err
		}
	}
	return nil
}

func assignMap(to reflect.Value, object map[string]any, name string) error {
	to.Set(reflect.MakeMap(to.Type()))
	for key, value := range object {
		entry := reflect.New(to.Type().Elem()).Elem()
		if err := Assign(entry, value, name+"."+key); err != nil {
			return err
		}
		to.SetMapIndex(reflect.ValueOf(key), entry)
	}
	return nil
}

func assignStruct(to reflect.Value, object map[string]any, name string) error {
	members := Members(to.Type())
	path := func(key string) string { return strings.TrimPrefix(name+"."+key, ".") }
	given := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		at := slices.IndexFunc(members, func(m Member) bool { return strings.EqualFold(m.Name, key) })
		if at < 0 {
			known := Join(members, ", ", func(m Member) string { return m.Name })
			return output.Usage.Errorf("unknown field %q", text.Clip(path(key), 80)).
				WithHint("The fields are: %s.", cmp.Or(known, "none"))
		}
		m := members[at]
		if given[m.Name] {
			return output.Usage.Errorf("%s is given twice", path(m.Name)).WithHint("Remove one of them.")
		}
		given[m.Name] = object[key] != nil
		field := to.FieldByIndex(m.Index)
		if err := Assign(field, object[key], path(m.Name)); err != nil {
			return err
		}
		if choices := m.Choices(); len(choices) > 0 && !field.IsZero() {
			at := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, field.String()) })
			if at < 0 {
				return output.Usage.Errorf("unknown %s %q", path(m.Name), text.Clip(field.String(), 60)).WithHint("Use one of: %s.", strings.Join(choices, ", "))
			}
			field.SetString(choices[at])
		}
	}
	for _, m := range members {
		if m.Required() && (!given[m.Name] || m.Type.Kind() == reflect.String && to.FieldByIndex(m.Index).IsZero()) {
			return output.Usage.Errorf("%s is required", path(m.Name))
		}
	}
	return nil
}

func assignScalar(to reflect.Value, value any, name string) error {
	var written string
	switch value := value.(type) {
	case string:
		written = value
	case json.Number:
		written = value.String()
	case bool:
		written = strconv.FormatBool(value)
	default:
		return mismatch(name, "a single value", value)
	}
	if to.Kind() == reflect.String {
		to.SetString(written)
		return nil
	}
	if written = strings.TrimSpace(written); written == "" {
		return nil
	}
	if to.Kind() == reflect.Bool {
		truth, ok := ParseBool(written)
		if !ok {
			return mismatch(name, "true or false", value)
		}
		to.SetBool(truth)
		return nil
	}
	number, err := strconv.ParseFloat(written, 64)
	switch {
	case err != nil || math.IsNaN(number) || math.IsInf(number, 0):
		return mismatch(name, "a number", value)
	case to.CanFloat():
		to.SetFloat(number)
	case number != math.Trunc(number) || math.Abs(number) > 1e9:
		return mismatch(name, "a whole number up to a billion", value)
	default:
		to.SetInt(int64(number))
	}
	return nil
}

// ParseBool reads true and false as people write them.
func ParseBool(written string) (truth, ok bool) {
	switch strings.ToLower(written) {
	case "true", "1", "yes", "on":
		return true, true
	case "false", "0", "no", "off":
		return false, true
	}
	return false, false
}

func mismatch(name, want string, value any) error {
	var got string
	switch value.(type) { // A list or an object could hold a password.
	case []any:
		got = "a list"
	case map[string]any:
		got = "an object"
	default:
		encoded, _ := json.Marshal(value)
		got = text.Clip(string(encoded), 60)
	}
	return output.Usage.Errorf("%s must be %s, not %s", text.Clip(name, 80), want, got)
}
