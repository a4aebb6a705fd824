package traffic

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"awr/internal/apitool"
	"awr/internal/apitool/lexicon"
	"awr/internal/base/schema"
)

// deepest is the depth below which a value is not described.
const deepest = 24

// shape is the structure that some values share.
type shape struct {
	types         map[string]bool
	fields        map[string]*shape
	items, others *shape
}

func typeOf(value any) string {
	switch value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case formText:
		return "text"
	case upload:
		return "file"
	case json.Number:
		return "number"
	case bool:
		return "boolean"
	}
	return "null"
}

// merge adds the value of a field to a shape, which may be nil.
func (v values) merge(s *shape, field string, value any, depth int) *shape {
	if s == nil {
		s = &shape{types: map[string]bool{}, fields: map[string]*shape{}}
	}
	if s.types[typeOf(value)] = true; depth == deepest {
		return s
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.items = v.merge(s.items, "", item, depth+1)
		}
	case map[string]any:
		data := v.dataKeys(field, value)
		for key, child := range value {
			if data[key] {
				s.others = v.merge(s.others, "", child, depth+1)
			} else {
				s.fields[key] = v.merge(s.fields[key], key, child, depth+1)
			}
		}
	case formText: // An address does not tell 7 from "7", so a call may give either.
		if decoded, _ := decodeJSON(string(value)); lexicon.Among(" number boolean ", typeOf(decoded)) {
			s.types[typeOf(decoded)] = true
		}
	}
	return s
}

// schema requires nothing, since samples cannot show that a field is needed.
func (s *shape) schema() apitool.Schema {
	described := apitool.Schema{}
	if s == nil {
		return described
	}
	names := map[string]bool{}
	for name := range s.types {
		names[strings.NewReplacer("text", "string", "file", "string").Replace(name)] = true
	}
	types := schema.Enum(slices.Sorted(maps.Keys(names)))
	if len(types) > 1 {
		described["type"] = types
	} else if !names["null"] { // A field that was only ever null may hold anything.
		described["type"] = types[0]
	}
	if s.types["file"] {
		described["format"] = "binary"
	}
	if s.items != nil {
		described["items"] = s.items.schema()
	}
	if s.others != nil {
		described["additionalProperties"] = s.others.schema()
	}
	if len(s.fields) > 0 {
		properties := map[string]any{}
		for name, field := range s.fields {
			properties[name] = field.schema()
		}
		described["properties"] = properties
	}
	return described
}
