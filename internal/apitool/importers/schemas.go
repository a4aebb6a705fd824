package importers

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"awr/internal/apitool"
	"awr/internal/base/schema"
)

// schemas turns the dialects of Swagger and OpenAPI into JSON Schema 2020-12. A keyword that a
// validator would refuse is dropped, since that only makes the schema more lenient.
type schemas struct {
	refs *references
	defs map[string]apitool.Schema
	// names are those of the definitions, by their references' keys.
	names map[string]string
	taken apitool.NameSet
	// pending definitions are named but not converted, so that long chains need no deep recursion.
	pending []definition
	// budget counts the definitions, and the tools that refer to them.
	budget apitool.Budget
	// faults are those of references that became "any value".
	faults []error
}

type definition struct {
	name  string
	value any
}

// finish converts the definitions that are referred to.
func (s *schemas) finish() {
	for ; len(s.pending) > 0 && s.budget.Err() == nil; s.pending = s.pending[1:] {
		s.defs[s.pending[0].name] = s.convert(s.pending[0].value)
		s.budget.Add(s.defs[s.pending[0].name])
	}
}

func (s *schemas) define(ref string) (name string, err error) {
	value, key, err := s.refs.find(ref)
	if err != nil || s.names[key] != "" {
		return s.names[key], err
	}
	if _, err := s.refs.follow(value); errors.Is(err, errRefLoop) {
		return "", err
	}
	file, pointer, _ := strings.Cut(key, "#")
	file, _, _ = strings.Cut(file, "?")
	wanted := apitool.PlainDefName(path.Base(cmp.Or(pointer, strings.TrimSuffix(file, path.Ext(file)))))
	name = s.taken.Claim(wanted)
	s.names[key], s.defs[name] = name, apitool.Schema{}
	s.pending = append(s.pending, definition{name, value})
	return name, nil
}

func (s *schemas) convert(value any) apitool.Schema {
	if value == false {
		return apitool.Schema{"not": apitool.Schema{}}
	}
	in, out := asObject(value), apitool.Schema{}
	s.refs.steps += 1 + len(in) + len(asList(in["enum"]))
	// In order, so that definitions which want one name always get the same ones.
	for _, keyword := range keysOf(in) {
		if converted := s.keyword(keyword, in[keyword]); converted != nil {
			out[keyword] = converted
		}
	}
	if constant, has := in["const"]; has {
		out["const"] = constant
	}
	if tuple := asList(in["items"]); len(tuple) > 0 {
		out["prefixItems"] = s.keyword("prefixItems", tuple)
	}
	for exclusive, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if in[exclusive] == true && out[bound] != nil {
			out[exclusive] = out[bound]
			delete(out, bound)
		}
	}
	if in["type"] == "file" || in["contentMediaType"] != nil && in["contentEncoding"] == nil && in["type"] == nil {
		out["type"], out["format"] = "string", "binary"
	}
	if example := asText(in["example"]); example != "" && out["examples"] == nil {
		out["examples"] = []any{in["example"]}
	}
	// OpenAPI requires a read-only field of replies only, and requests are what is validated.
	required := slices.DeleteFunc(asList(out["required"]), func(name any) bool {
		return asObject(asObject(out["properties"])[asText(name)])["readOnly"] == true
	})
	if out["required"] = required; len(required) == 0 {
		delete(out, "required")
	}
	if in["nullable"] == true || in["x-nullable"] == true {
		return orNull(out)
	}
	return out
}

// keyword returns a keyword's converted value, or nil to drop it.
func (s *schemas) keyword(keyword string, value any) any {
	switch keyword {
	case "$ref":
		if ref, isText := value.(string); isText {
			name, err := s.define(ref)
			if err == nil {
				return schema.DefsPrefix + name
			}
			s.faults = append(s.faults, err)
		}
	case "type":
		return knownTypes(value)
	case "properties", "patternProperties", "dependentSchemas":
		converted := object{}
		for _, name := range keysOf(asObject(value)) {
			if keyword != "patternProperties" || compiles(name) {
				converted[name] = s.convert(asObject(value)[name])
			}
		}
		return converted
	case "allOf", "anyOf", "oneOf", "prefixItems":
		var converted []any
		for _, entry := range asList(value) {
			converted = append(converted, s.convert(entry))
		}
		return unlessEmpty(converted)
	case "additionalProperties", "unevaluatedProperties", "unevaluatedItems", "items", "contains", "propertyNames", "not", "if", "then", "else":
		if asObject(value) != nil {
			return s.convert(value)
		}
		return ifType[bool](value)
	case "required":
		names := slices.Compact(slices.Sorted(slices.Values(asTexts(value))))
		return unlessEmpty(schema.Enum(names))
	case "enum", "examples":
		return unlessEmpty(slices.Clone(asList(value)))
	case "default":
		return value
	case "pattern":
		if pattern, isText := value.(string); isText && compiles(pattern) {
			return pattern
		}
	case "title", "description", "format", "contentMediaType", "contentEncoding":
		return ifType[string](value)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		return ifType[float64](value)
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "minContains", "maxContains":
		if count, isNumber := value.(float64); isNumber && count >= 0 && count == float64(int32(count)) {
			return count
		}
	case "uniqueItems", "readOnly", "writeOnly", "deprecated":
		return ifType[bool](value)
	}
	return nil
}

func knownTypes(value any) any {
	var types []any
	for _, name := range append(asTexts(value), asText(value)) {
		switch name = strings.ToLower(name); name {
		case "string", "number", "integer", "boolean", "array", "object", "null":
			types = append(types, name)
		}
	}
	if len(types) == 1 {
		return types[0]
	}
	return unlessEmpty(types)
}

// orNull widens a schema to take null.
func orNull(schema apitool.Schema) apitool.Schema {
	if firstOf(schema, "$ref", "allOf", "anyOf", "oneOf") != nil {
		return apitool.Schema{"anyOf": []any{schema, apitool.Schema{"type": "null"}}}
	}
	if name, isSingle := schema["type"].(string); isSingle && name != "null" {
		schema["type"] = []any{name, "null"}
	}
	if values := asList(schema["enum"]); values != nil && !slices.Contains(values, nil) {
		schema["enum"] = append(values, nil)
	}
	return schema
}

func compiles(pattern string) bool {
	_, err := regexp.Compile(pattern)
	return err == nil
}

func ifType[T any](value any) any {
	if _, ok := value.(T); ok {
		return value
	}
	return nil
}

func unlessEmpty(list []any) any {
	if len(list) == 0 {
		return nil
	}
	return list
}

// pruneDefs drops the definitions that no tool reaches.
func pruneDefs(source *apitool.Source) {
	reached := map[string]apitool.Schema{}
	var queue []any
	for _, tool := range source.Tools {
		queue = append(queue, tool.Input, tool.Output)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		eachRef(queue[0], func(_ object, ref string) {
			name := strings.TrimPrefix(ref, schema.DefsPrefix)
			if target := source.Defs[name]; target != nil && reached[name] == nil {
				reached[name] = target
				queue = append(queue, target)
			}
		})
	}
	source.Defs = reached
}
