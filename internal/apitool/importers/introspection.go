package importers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"awr/internal/apitool"
	"awr/output"
)

func introspectionQuery() string {
	return `query IntrospectionQuery { __schema { queryType { name } mutationType { name } subscriptionType { name }
types { kind name description inputFields { ...Input } enumValues(includeDeprecated: true) { name } possibleTypes { name }
fields(includeDeprecated: true) { name description isDeprecated args { ...Input } type { ...Type } } } } }
fragment Input on __InputValue { name description defaultValue type { ...Type } }
fragment Type on __Type { kind name` + strings.Repeat(" ofType { kind name", 7) + strings.Repeat(" }", 8)
}

type introspection struct {
	QueryType, MutationType, SubscriptionType struct{ Name string }
	Types                                     []struct {
		Kind, Name, Description   string
		Fields, InputFields       []introspectedField
		EnumValues, PossibleTypes []struct{ Name string }
	}
}

type introspectedField struct {
	Name, Description string
	IsDeprecated      bool
	DefaultValue      *string
	Args              []introspectedField
	Type              *introspectedType
}

type introspectedType struct {
	Kind, Name string
	OfType     *introspectedType
}

func (t *introspectedType) ast() *ast.Type {
	switch {
	case t == nil:
		return &ast.Type{NamedType: "?"}
	case t.Kind == "NON_NULL":
		inner := t.OfType.ast()
		inner.NonNull = true
		return inner
	case t.Kind == "LIST":
		return &ast.Type{Elem: t.OfType.ast()}
	}
	return &ast.Type{NamedType: cmp.Or(t.Name, "?")}
}

func (f introspectedField) ast() *ast.FieldDefinition {
	field := &ast.FieldDefinition{Name: f.Name, Description: f.Description, Type: f.Type.ast()}
	if f.DefaultValue != nil {
		field.DefaultValue = &ast.Value{Kind: ast.EnumValue, Raw: *f.DefaultValue} // This kind prints as it was written.
	}
	if f.IsDeprecated {
		field.Directives = ast.DirectiveList{{Name: "deprecated"}}
	}
	for _, given := range f.Args {
		arg := given.ast()
		field.Arguments = append(field.Arguments, &ast.ArgumentDefinition{Name: arg.Name, Description: arg.Description, Type: arg.Type, DefaultValue: arg.DefaultValue})
	}
	return field
}

// ast builds the schema without judging it, since servers run schemas that break today's rules.
func (i *introspection) ast() *ast.Schema {
	schema := &ast.Schema{Types: map[string]*ast.Definition{}, PossibleTypes: map[string][]*ast.Definition{}}
	for _, name := range []string{"String", "Int", "Float", "Boolean", "ID"} {
		schema.Types[name] = &ast.Definition{Kind: ast.Scalar, Name: name}
	}
	for _, t := range i.Types {
		definition := &ast.Definition{Kind: ast.DefinitionKind(t.Kind), Name: t.Name, Description: t.Description}
		for _, field := range append(t.Fields, t.InputFields...) {
			definition.Fields = append(definition.Fields, field.ast())
		}
		for _, value := range t.EnumValues {
			definition.EnumValues = append(definition.EnumValues, &ast.EnumValueDefinition{Name: value.Name})
		}
		schema.Types[t.Name] = definition
	}
	for _, t := range i.Types {
		if t.Kind == string(ast.Object) {
			schema.AddPossibleType(t.Name, schema.Types[t.Name])
		}
		for _, possible := range t.PossibleTypes {
			if member := schema.Types[possible.Name]; member != nil {
				schema.AddPossibleType(t.Name, member)
			}
		}
	}
	schema.Query, schema.Mutation = schema.Types[i.QueryType.Name], schema.Types[i.MutationType.Name]
	if i.SubscriptionType.Name != "" {
		schema.Subscription = &ast.Definition{}
	}
	return schema
}

// fromIntrospection imports the reply to an introspection query. The endpoint may be empty.
func fromIntrospection(ctx context.Context, data []byte, endpoint string) (*apitool.Source, error) {
	var reply struct {
		Schema *introspection `json:"__schema"`
		Data   struct {
			Schema *introspection `json:"__schema"`
		}
	}
	if wrong := (*json.UnmarshalTypeError)(nil); errors.As(json.Unmarshal(data, &reply), &wrong) {
		return nil, errAtOffset(data, wrong.Offset, fmt.Sprintf("%s cannot be a JSON %s", wrong.Field, wrong.Value))
	}
	found := cmp.Or(reply.Schema, reply.Data.Schema)
	if found == nil {
		// The server's own words are left out, since they may repeat a credential.
		return nil, output.Failed.Errorf("the GraphQL endpoint refused introspection").WithHint("Add %s with a credential, or import its introspection JSON with %s.", output.Setting("header"), output.Setting("base-url"))
	}
	return fromSchema(ctx, found.ast(), endpoint)
}
