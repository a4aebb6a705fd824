package postman

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"awr/internal/base/schema"
)

// item is a collection, a folder or a request. Many of its parts have a short form too.
type item struct {
	Name        string
	Description prose
	Item        []json.RawMessage
	Variable    pairs
	Auth        *auth
	Request     request
	Response    []struct {
		Code int
		Body string
	}
	ProtocolProfileBehavior struct{ DisableBodyPruning *bool }
}

type request struct {
	Method          string
	URL             address
	Description     prose
	Header, Headers pairs
	Auth            *auth
	Body            *body
}

func (r *request) UnmarshalJSON(data []byte) error {
	type long request
	if data[0] == '"' {
		return json.Unmarshal(data, &r.URL)
	}
	return json.Unmarshal(data, (*long)(r))
}

type address struct {
	Raw, Protocol   string
	Port            json.Number
	Host, Path      any
	Query, Variable pairs
}

func (u *address) UnmarshalJSON(data []byte) error {
	type long address
	if data[0] == '"' {
		return json.Unmarshal(data, &u.Raw)
	}
	return json.Unmarshal(data, (*long)(u))
}

func (u *address) written() string {
	if u.Raw != "" || u.Host == nil && u.Path == nil {
		return strings.TrimSpace(u.Raw)
	}
	join := func(value any, separator string) string {
		whole, _ := value.(string)
		return strings.TrimPrefix(whole+schema.Join(schema.ListOf[any](value), separator, func(part any) string { return fmt.Sprint(part) }), separator)
	}
	server := strings.TrimSuffix(join(u.Host, ".")+":"+u.Port.String(), ":")
	return strings.TrimPrefix(u.Protocol+"://", "://") + server + "/" + join(u.Path, "/")
}

type body struct {
	Mode, Raw            string
	Disabled             bool
	URLEncoded, FormData pairs
	Options              struct{ Raw struct{ Language string } }
	GraphQL              struct {
		Query     string
		Variables any
	}
}

type prose string

func (t *prose) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, &struct{ Content *prose }{t})
	}
	return json.Unmarshal(data, (*string)(t))
}

type pair struct {
	Key, Type, ContentType string
	Value                  any
	Description            prose
	// A collection says Disabled, and an environment Enabled.
	Disabled bool
	Enabled  *bool
}

func (p pair) isOn() bool { return !p.Disabled && (p.Enabled == nil || *p.Enabled) }

func (p pair) text() string {
	if p.Value == nil {
		return ""
	}
	if written, isText := p.Value.(string); isText {
		return written
	}
	return schema.JSON(p.Value)
}

const mostLines = 1000

// pairs are written as a list, as an object or as lines of "key: value".
type pairs []pair

func (p *pairs) UnmarshalJSON(data []byte) error {
	var short any
	if data[0] == '[' || json.Unmarshal(data, &short) != nil {
		return json.Unmarshal(data, (*[]pair)(p))
	}
	object, _ := short.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		*p = append(*p, pair{Key: key, Value: object[key]})
	}
	lines, _ := short.(string)
	for line := range strings.Lines(lines) {
		if len(*p) == mostLines {
			return errors.New("too many lines")
		}
		key, value, _ := strings.Cut(line, ":")
		*p = append(*p, pair{Key: strings.TrimSpace(key), Value: strings.TrimSpace(value)})
	}
	return nil
}
