package mcpserver

import (
	"reflect"
	"strings"
)

// schema is the part of JSON Schema that every model's API accepts: no unions and no references.
type schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitempty"`
}

// schemaOf describes a type by the tags json, doc, enum and required. A field with the tag
// unlisted is accepted, and costs the tool list nothing.
func schemaOf(t reflect.Type) *schema {
	if t == reflect.TypeFor[freeObject]() {
		return &schema{Type: "object"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Slice:
		return &schema{Type: "array", Items: schemaOf(t.Elem())}
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Int:
		return &schema{Type: "integer"}
	case reflect.String:
		return &schema{Type: "string"}
	}
	object := &schema{Type: "object", Properties: map[string]*schema{}}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" || field.Tag.Get("unlisted") == "true" {
			continue
		}
		property := schemaOf(field.Type)
		property.Description, property.Enum = field.Tag.Get("doc"), strings.Fields(field.Tag.Get("enum"))
		object.Properties[name] = property
		if field.Tag.Get("required") == "true" {
			object.Required = append(object.Required, name)
		}
	}
	return object
}
