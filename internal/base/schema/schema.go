// Package schema describes Go structs in JSON Schema, and reads JSON into them, both by these tags:
//
//	json      the member's name; a field without one is no member
//	doc       its description
//	enum      its values, with spaces between them
//	required  "true" if it must be given
//	unlisted  "true" if it is accepted, but left out of the schema
package schema

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// rawObject is JSON that is passed on for someone else to judge.
var rawObject = reflect.TypeFor[json.RawMessage]()

// Member is a field of a struct under its JSON name.
type Member struct {
	reflect.StructField
	Name string
}

// Members lists a struct's members in order, with those of the structs that it embeds. An outer
// field hides an inner one of the same name, in Go or in JSON.
func Members(structure reflect.Type) (members []Member) {
	for _, field := range reflect.VisibleFields(structure) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			members = append(members, Member{field, name})
		}
	}
	return slices.DeleteFunc(slices.Clone(members), func(inner Member) bool {
		return slices.ContainsFunc(members, func(m Member) bool { return m.Name == inner.Name && len(m.Index) < len(inner.Index) })
	})
}

// Required reports whether the member must be given.
func (m Member) Required() bool { return m.Tag.Get("required") == "true" }

// Choices lists the values that the member may take, or is empty if it takes any.
func (m Member) Choices() []string { return strings.Fields(m.Tag.Get("enum")) }

// For describes a type in the part of JSON Schema that every model's API accepts: no unions, nulls
// or references, which [jsonschema.For] would write. A [json.RawMessage] is any object.
func For(t reflect.Type) *jsonschema.Schema {
	switch zero := reflect.Zero(t); {
	case t == rawObject || t.Kind() == reflect.Map:
		return &jsonschema.Schema{Type: "object"}
	case t.Kind() == reflect.Pointer:
		return For(t.Elem())
	case t.Kind() == reflect.Slice:
		return &jsonschema.Schema{Type: "array", Items: For(t.Elem())}
	case t.Kind() == reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case zero.CanInt():
		return &jsonschema.Schema{Type: "integer"}
	case zero.CanFloat():
		return &jsonschema.Schema{Type: "number"}
	case t.Kind() != reflect.Struct:
		return &jsonschema.Schema{Type: "string"}
	}
	object := Object()
	for _, m := range Members(t) {
		if m.Tag.Get("unlisted") != "true" {
			property := For(m.Type)
			property.Description, property.Enum = m.Tag.Get("doc"), Enum(m.Choices())
			Add(object, m.Name, property, m.Required())
		}
	}
	return object
}

// Object is an object with no properties yet.
func Object() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
}

// Add gives an object a new last property. Order matters, since a model writes keys in the schema's.
func Add(object *jsonschema.Schema, name string, property *jsonschema.Schema, required bool) {
	object.Properties[name], object.PropertyOrder = property, append(object.PropertyOrder, name)
	if required {
		object.Required = append(object.Required, name)
	}
}

// Enum is a list of strings as a schema holds it.
func Enum(values []string) (enum []any) {
	for _, value := range values {
		enum = append(enum, value)
	}
	return enum
}

// Close makes a schema, and the objects in it, refuse the properties that they do not list.
func Close(s *jsonschema.Schema) *jsonschema.Schema {
	if s.Items != nil {
		Close(s.Items)
	}
	for _, property := range s.Properties {
		Close(property)
	}
	if s.Properties != nil {
		s.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	}
	return s
}
