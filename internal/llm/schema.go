package llm

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"awr/internal/base/schema"
	"awr/internal/base/text"
)

// Action is something that a model may choose to do.
type Action struct {
	Name, Description string
	Fields            []Field // In the order that the model writes them. None is named "action".
}

// Field is a named argument.
type Field struct {
	Name, Description string
	Type              Type
	// Default stands for a value that is left out. Unlike [Nullable] it
	// costs no union, of which some providers take only a few.
	Default any
}

// Type is the shape of a value, within the part of JSON Schema that every server takes.
type Type = *jsonschema.Schema

// The plain types.
var (
	String  = &jsonschema.Schema{Type: "string"}
	Integer = &jsonschema.Schema{Type: "integer"}
	Boolean = &jsonschema.Schema{Type: "boolean"}
)

// ListOf is a list of items.
func ListOf(item Type) Type { return &jsonschema.Schema{Type: "array", Items: item} }

// Object is an object with just these fields.
func Object(fields ...Field) Type {
	object := schema.Close(schema.Object())
	for _, field := range fields {
		property := *field.Type
		property.Description = field.Description
		if field.Default != nil {
			property.Default = json.RawMessage(schema.JSON(field.Default))
		}
		schema.Add(object, field.Name, &property, true)
	}
	return object
}

// Enum is a string that is one of these values.
func Enum(values ...string) Type {
	return &jsonschema.Schema{Type: "string", Enum: schema.Enum(values)}
}

// Nullable also allows null, which is how a strict schema says "optional".
func Nullable(t Type) Type { return &jsonschema.Schema{AnyOf: []Type{t, {Type: "null"}}} }

// branch is the object by which a model chooses the action.
func (a Action) branch() Type {
	branch := Object(append([]Field{{Name: "action", Type: Enum(a.Name)}}, a.Fields...)...)
	branch.Description = a.Description
	return branch
}

func schemaOf(actions []Action) Type {
	decision := new(jsonschema.Schema)
	for _, action := range actions {
		decision.AnyOf = append(decision.AnyOf, action.branch())
	}
	root := Object(Field{Name: "decision", Type: decision}).CloneSchemas()
	dropDefaults(root)
	return root
}

// dropDefaults leaves out a keyword that strict servers refuse.
func dropDefaults(t Type) {
	t.Default = nil
	for _, inner := range slices.Concat(t.AnyOf, slices.Collect(maps.Values(t.Properties)), []Type{t.Items}) {
		if inner != nil {
			dropDefaults(inner)
		}
	}
}

// Describe says in a prompt what the schema says, since many servers never show it to the model.
func Describe(actions []Action) string {
	if len(actions) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("Reply with one JSON object and nothing else. It chooses one action, in one of these shapes.\n")
	for _, action := range actions {
		fmt.Fprintf(&b, "\n%s\n{\"decision\": %s}\n", strings.TrimSuffix(action.Name+": "+action.Description, ": "), shape(action.branch()))
		describeFields(&b, action.branch(), "")
	}
	return b.String()
}

func shape(t Type) string {
	switch {
	case t.AnyOf != nil:
		return schema.Join(t.AnyOf, " | ", shape)
	case t.Enum != nil:
		return schema.Join(t.Enum, " | ", schema.JSON)
	case t.Items != nil:
		return "[" + shape(t.Items) + ", ...]"
	case t.Properties != nil:
		return "{" + schema.Join(t.PropertyOrder, ", ", func(name string) string { return schema.JSON(name) + ": " + shape(t.Properties[name]) }) + "}"
	}
	return t.Type
}

func describeFields(b *strings.Builder, t Type, path string) {
	if t.AnyOf != nil {
		t = t.AnyOf[0]
	}
	if t.Items != nil {
		describeFields(b, t.Items, path+"[]")
	}
	for _, name := range t.PropertyOrder {
		field, place := t.Properties[name], strings.TrimPrefix(path+"."+name, ".")
		if field.Description != "" {
			fmt.Fprintf(b, "- %s: %s\n", place, field.Description)
		}
		describeFields(b, field, place)
	}
}

// SchemaTokens estimates what the schema adds to a prompt. It errs high.
func SchemaTokens(actions []Action) int {
	if len(actions) == 0 {
		return 0
	}
	return text.Tokens(schema.JSON(schemaOf(actions)))
}
