package httpapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"awr/internal/base/text"
	"awr/output"
)

// maxBodyBytes limits a request's body and a config file.
const maxBodyBytes = 1 << 20

func tooLarge() error {
	return output.TooLarge.Errorf("the JSON is larger than 1 MB").WithHint("Send less. Files go by their path in the file folder.")
}

// readObject reads one JSON object. No text at all counts as an empty one.
func readObject(source io.Reader) (map[string]any, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxBodyBytes+1))
	if len(data) > maxBodyBytes || isTooLarge(err) {
		return nil, tooLarge()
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
	var object map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if decoder.Decode(&object) != nil || object == nil {
		return nil, output.Usage.Errorf("the JSON is not an object").WithHint(`Write it as {"name": value}.`)
	}
	return object, nil
}

// member is a field of a struct under its JSON name.
type member struct {
	reflect.StructField
	name string
}

func membersOf(structure reflect.Type) (members []member) {
	for _, field := range reflect.VisibleFields(structure) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			members = append(members, member{field, name})
		}
	}
	return members
}

func (m member) isRequired() bool { return m.Tag.Get("required") == "true" }

// choices lists the values that the member may take, or is empty if it takes any.
func (m member) choices() []string { return strings.Fields(m.Tag.Get("enum")) }

// assign stores a JSON value, or a string from a query or the environment, in a Go value. It
// is lenient about types, as the clients of this API expect, and strict about names, since a
// misspelt targetId would act on the wrong tab. Errors call the value by name.
func assign(to reflect.Value, value any, name string) error {
	if value == nil {
		return nil
	}
	switch to.Kind() {
	case reflect.Pointer:
		if value == "" && to.Type().Elem().Kind() == reflect.Int {
			return nil
		}
		to.Set(reflect.New(to.Type().Elem()))
		return assign(to.Elem(), value, name)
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
		if err := assign(to.Index(i), item, name+"["+strconv.Itoa(i)+"]"); err != nil {
			return err
		}
	}
	return nil
}

func assignMap(to reflect.Value, object map[string]any, name string) error {
	to.Set(reflect.MakeMap(to.Type()))
	for key, value := range object {
		entry := reflect.New(to.Type().Elem()).Elem()
		if err := assign(entry, value, name+"."+key); err != nil {
			return err
		}
		to.SetMapIndex(reflect.ValueOf(key), entry)
	}
	return nil
}

func assignStruct(to reflect.Value, object map[string]any, name string) error {
	members := membersOf(to.Type())
	path := func(key string) string { return strings.TrimPrefix(name+"."+key, ".") }
	given := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		at := slices.IndexFunc(members, func(m member) bool { return strings.EqualFold(m.name, key) })
		if at < 0 {
			var known []string
			for _, m := range members {
				known = append(known, m.name)
			}
			return output.Usage.Errorf("unknown field %q", text.Clip(path(key), 80)).
				WithHint("The fields are: %s.", cmp.Or(strings.Join(known, ", "), "none"))
		}
		m := members[at]
		if given[m.name] {
			return output.Usage.Errorf("%s is given twice", path(m.name)).WithHint("Remove one of them.")
		}
		given[m.name] = object[key] != nil
		field := to.FieldByIndex(m.Index)
		if err := assign(field, object[key], path(m.name)); err != nil {
			return err
		}
		if choices := m.choices(); len(choices) > 0 && !field.IsZero() {
			at := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, field.String()) })
			if at < 0 {
				return output.Usage.Errorf("unknown %s %q", path(m.name), text.Clip(field.String(), 60)).WithHint("Use one of: %s.", strings.Join(choices, ", "))
			}
			field.SetString(choices[at])
		}
	}
	for _, m := range members {
		if m.isRequired() && (!given[m.name] || m.Type.Kind() == reflect.String && to.FieldByIndex(m.Index).IsZero()) {
			return output.Usage.Errorf("%s is required", path(m.name))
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
		truth, ok := parseBool(written)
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

func parseBool(written string) (truth, ok bool) {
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
