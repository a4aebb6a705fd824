package importers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"awr/internal/apitool"
	"awr/internal/base/schema"
)

const defaultPageSize = 20

// graphQL makes tools of a schema's queries and mutations.
type graphQL struct {
	schema *ast.Schema
	source *apitool.Source
	rules  *rules.Rules
	budget *apitool.Budget
	// looks counts the fields that selections have considered.
	looks *int
	// enums has the values of each enum, which the schemas that name it share.
	enums map[string][]any
}

func isDeprecated(field *ast.FieldDefinition) bool {
	return field.Directives.ForName("deprecated") != nil
}

func fromSchema(ctx context.Context, described *ast.Schema, endpoint string) (*apitool.Source, error) {
	address, err := url.Parse(endpoint)
	if err != nil {
		return nil, err
	}
	g := graphQL{described, &apitool.Source{Kind: "graphql", Title: address.Host, Defs: map[string]apitool.Schema{}}, rules.NewDefaultRules(), &apitool.Budget{}, new(0), map[string][]any{}}
	request := apitool.HTTP{Method: http.MethodPost, BaseURL: bare(&url.URL{Scheme: address.Scheme, Host: address.Host}), Path: cmp.Or(address.EscapedPath(), "/")}
	if err := cmp.Or(g.addTools(ctx, ast.Query, g.schema.Query, request), g.addTools(ctx, ast.Mutation, g.schema.Mutation, request)); err != nil {
		return nil, err
	}
	if described.Subscription != nil {
		g.source.Warnings = append(g.source.Warnings, "Subscriptions are streams, so they are not tools.")
	}
	pruneDefs(g.source)
	return g.source, nil
}

func (g graphQL) addTools(ctx context.Context, operation ast.Operation, root *ast.Definition, request apitool.HTTP) error {
	if root == nil {
		return nil
	}
	for _, field := range root.Fields {
		tool, err := g.tool(operation, field, request)
		if g.budget.AddTool(tool); err != nil {
			g.source.Warnings = append(g.source.Warnings, fmt.Sprintf("Skipped the %s %s: %v.", operation, field.Name, err))
		} else {
			g.source.Tools = append(g.source.Tools, tool)
		}
		if *g.looks > mostLooks {
			return apitool.TooLarge("the operations lead to more than %d million fields", mostLooks/1_000_000)
		}
		if err := cmp.Or(ctx.Err(), g.budget.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (g graphQL) tool(operation ast.Operation, field *ast.FieldDefinition, request apitool.HTTP) (*apitool.Tool, error) {
	if g.schema.Types[field.Type.Name()] == nil {
		return nil, fmt.Errorf("its type %s is not defined", field.Type.Name())
	}
	var variables, arguments []string
	var fields ast.FieldList
	for _, arg := range field.Arguments {
		if g.schema.Types[arg.Type.Name()] == nil {
			return nil, fmt.Errorf("the type %s of its argument %s is not defined", arg.Type.Name(), arg.Name)
		}
		variable := *arg.Type
		variable.NonNull = variable.NonNull && arg.DefaultValue == nil
		variables, arguments = append(variables, "$"+arg.Name+": "+variable.String()), append(arguments, arg.Name+": $"+arg.Name)
		fields = append(fields, &ast.FieldDefinition{Name: arg.Name, Description: arg.Description, Type: arg.Type, DefaultValue: arg.DefaultValue})
	}
	selection, reply := g.selection(field.Type, operation == ast.Mutation)
	document := fmt.Sprintf("%s %s%s { %s%s%s }", operation, field.Name, parenthesised(variables), field.Name, parenthesised(arguments), selection)
	parsed, err := parser.ParseQuery(&ast.Source{Input: document})
	if err != nil {
		return nil, err
	}
	if faults := validator.ValidateWithRules(g.schema, parsed, g.rules); len(faults) > 0 {
		return nil, faults[0]
	} else if len(parsed.Operations) != 1 || parsed.Operations[0].Name != field.Name {
		return nil, errors.New("it has a name that GraphQL does not allow")
	}
	request.GraphQL = &apitool.GraphQL{Document: document, OperationName: field.Name}
	input := g.inputObject(fields)
	// Servers demand a page size that their schema leaves optional.
	if first := field.Arguments.ForName("first"); first != nil && first.DefaultValue == nil && first.Type.String() == "Int" && g.budget.Err() == nil {
		request.Defaults = object{"first": defaultPageSize}
		asObject(asObject(input["properties"])["first"])["default"] = defaultPageSize
	}
	return &apitool.Tool{
		Name: field.Name, Description: strings.TrimSpace(field.Description), Tags: []string{string(operation)},
		Deprecated: isDeprecated(field), Writes: operation == ast.Mutation, HTTP: &request,
		Input: input, Output: objectSchema(object{"data": objectSchema(object{field.Name: reply})}),
	}, nil
}

func parenthesised(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return "(" + strings.Join(list, ", ") + ")"
}

func objectSchema(properties object) apitool.Schema {
	return apitool.Schema{"type": "object", "properties": properties}
}

func (g graphQL) inputObject(fields ast.FieldList) apitool.Schema {
	properties, required := object{}, []any{}
	for _, field := range fields {
		property := g.valueSchema(field.Type)
		if g.budget.Add(property); g.budget.Err() != nil {
			break // The import fails.
		}
		if !field.Type.NonNull {
			property = orNull(property)
		} else if field.DefaultValue == nil {
			required = append(required, field.Name)
		}
		var fallback any
		if field.DefaultValue != nil && json.Unmarshal([]byte(field.DefaultValue.String()), &fallback) == nil && fallback != nil {
			property["default"] = fallback
		}
		properties[field.Name] = described(property, object{"description": field.Description})
	}
	schema := objectSchema(properties)
	if schema["additionalProperties"] = false; len(required) > 0 {
		schema["required"] = required
	}
	return schema
}

func (g graphQL) enumValues(enum *ast.Definition) []any {
	if g.enums[enum.Name] == nil {
		values := make([]any, len(enum.EnumValues))
		for i, value := range enum.EnumValues {
			values[i] = value.Name
		}
		g.enums[enum.Name] = values
	}
	return g.enums[enum.Name]
}

// valueSchema is the schema of an input or a leaf.
func (g graphQL) valueSchema(t *ast.Type) apitool.Schema {
	if t.Elem != nil {
		return apitool.Schema{"type": "array", "items": g.valueSchema(t.Elem)}
	}
	switch t.NamedType {
	case "String", "Boolean":
		return apitool.Schema{"type": strings.ToLower(t.NamedType)}
	case "Int":
		return apitool.Schema{"type": "integer"}
	case "Float":
		return apitool.Schema{"type": "number"}
	case "ID":
		return apitool.Schema{"type": []any{"string", "integer"}}
	}
	switch definition := g.schema.Types[t.NamedType]; {
	case definition != nil && definition.Kind == ast.Enum:
		return apitool.Schema{"type": "string", "enum": g.enumValues(definition)}
	case definition != nil && definition.Kind == ast.InputObject:
		name := apitool.PlainDefName(definition.Name)
		if g.source.Defs[name] == nil {
			g.source.Defs[name] = apitool.Schema{} // Ends a cycle.
			g.source.Defs[name] = g.inputObject(definition.Fields)
		}
		return apitool.Schema{"$ref": schema.DefsPrefix + name}
	}
	return apitool.Schema{"title": t.NamedType} // A custom scalar may be any JSON.
}
