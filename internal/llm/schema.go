package llm

import (
	"encoding/json"
	"fmt"
	"strings"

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
}

// Type is the shape of a value, within the part of JSON Schema that every server takes.
type Type struct {
	kind     string
	nullable bool
	values   []string
	item     *Type
	fields   []Field
}

// The plain types.
var (
	String  = Type{kind: "string"}
	Integer = Type{kind: "integer"}
	Boolean = Type{kind: "boolean"}
)

// ListOf is a list of items.
func ListOf(item Type) Type { return Type{kind: "array", item: &item} }

// Object is an object with just these fields.
func Object(fields ...Field) Type { return Type{kind: "object", fields: fields} }

// Enum is a string that is one of these values.
func Enum(values ...string) Type { return Type{kind: "string", values: values} }

// Nullable also allows null, which is how a strict schema says "optional".
func Nullable(t Type) Type {
	t.nullable = true
	return t
}

// branch is the object by which a model chooses the action.
func (a Action) branch() Type {
	return Object(append([]Field{{Name: "action", Type: Enum(a.Name)}}, a.Fields...)...)
}

// schemaOf is written as text because a model writes keys in the schema's order, and a map has none.
func schemaOf(actions []Action) json.RawMessage {
	branches := join(actions, ",", func(a Action) string { return a.branch().schema(a.Description) })
	return json.RawMessage(`{"type":"object","properties":{"decision":{"anyOf":[` + branches +
		`]}},"required":["decision"],"additionalProperties":false}`)
}

func (t Type) schema(description string) string {
	keywords := `"type":` + encode(t.kind)
	switch {
	case t.nullable:
		t.nullable = false
		keywords = `"anyOf":[` + t.schema("") + `,{"type":"null"}]`
	case len(t.values) > 0:
		keywords += `,"enum":` + encode(t.values)
	case t.kind == "array":
		keywords += `,"items":` + t.item.schema("")
	case t.kind == "object":
		keywords += fmt.Sprintf(`,"properties":{%s},"required":[%s],"additionalProperties":false`,
			join(t.fields, ",", func(f Field) string { return encode(f.Name) + ":" + f.Type.schema(f.Description) }),
			join(t.fields, ",", func(f Field) string { return encode(f.Name) }))
	}
	if description != "" {
		keywords += `,"description":` + encode(description)
	}
	return "{" + keywords + "}"
}

// Describe says in a prompt what the schema says, since many servers never show it to the model.
func Describe(actions []Action) string {
	if len(actions) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("Reply with one JSON object and nothing else. It chooses one action, in one of these shapes.\n")
	for _, action := range actions {
		fmt.Fprintf(&b, "\n%s\n{\"decision\": %s}\n", strings.TrimSuffix(action.Name+": "+action.Description, ": "), action.branch().shape())
		Object(action.Fields...).describeFields(&b, "")
	}
	return b.String()
}

func (t Type) shape() string {
	shape := t.kind
	switch {
	case len(t.values) > 0:
		shape = join(t.values, " | ", encode[string])
	case t.kind == "array":
		shape = "[" + t.item.shape() + ", ...]"
	case t.kind == "object":
		shape = "{" + join(t.fields, ", ", func(f Field) string { return encode(f.Name) + ": " + f.Type.shape() }) + "}"
	}
	if t.nullable {
		shape += " | null"
	}
	return shape
}

func (t Type) describeFields(b *strings.Builder, path string) {
	if t.item != nil {
		t.item.describeFields(b, path+"[]")
	}
	for _, field := range t.fields {
		name := strings.TrimPrefix(path+"."+field.Name, ".")
		if field.Description != "" {
			fmt.Fprintf(b, "- %s: %s\n", name, field.Description)
		}
		field.Type.describeFields(b, name)
	}
}

// SchemaTokens estimates what the schema adds to a prompt. It errs high.
func SchemaTokens(actions []Action) int {
	if len(actions) == 0 {
		return 0
	}
	return text.Tokens(string(schemaOf(actions)))
}

func join[T any](items []T, separator string, format func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = format(item)
	}
	return strings.Join(parts, separator)
}

// encode writes a value that is known to have a JSON form.
func encode[T any](value T) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(b.String(), "\n")
}
