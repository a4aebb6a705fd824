package importers

import (
	"context"
	"errors"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"

	"awr/internal/apitool"
	"awr/internal/base/text"
	"awr/output"
)

var (
	sdlDefinition = text.Pattern(`(?m)(?:^|\})[ \t]*(?:extend\s+)?(?:type\s+\w+\s*(?:\{|@|implements\b)|schema\s*[{@])`)
	yamlFormat    = text.Pattern(`(?m)^(?:- )?["']?(?:openapi|swagger|url)["']?\s*:\s*["']?(?:\d|http|/)`)
)

// isSDL recognises GraphQL's schema language, which another format may only quote.
func isSDL(data []byte) bool {
	return !apitool.StartsAsJSON(data) && !yamlFormat().Match(data) && sdlDefinition().Match(data)
}

// fromSDL builds a schema without judging it, as one from introspection is.
func fromSDL(ctx context.Context, data []byte, endpoint string) (*apitool.Source, error) {
	document, err := parser.ParseSchemaWithLimit(&ast.Source{Input: string(data)}, apitool.MostValues)
	if fault, ok := errors.AsType[*gqlerror.Error](err); ok && len(fault.Locations) > 0 {
		return nil, output.Failed.Errorf("line %d, column %d of the GraphQL schema: %s", fault.Locations[0].Line, fault.Locations[0].Column, fault.Message)
	} else if err != nil {
		return nil, apitool.TooLarge("the GraphQL schema has more than %d million tokens", apitool.MostValues/1_000_000)
	}
	schema := new(introspection).ast()
	var definitions []*ast.Definition
	for _, part := range append(document.Definitions, document.Extensions...) {
		if known := schema.Types[part.Name]; known == nil {
			schema.Types[part.Name], definitions = part, append(definitions, part)
		} else {
			known.Fields, known.EnumValues = append(known.Fields, part.Fields...), append(known.EnumValues, part.EnumValues...)
			known.Interfaces, known.Types = append(known.Interfaces, part.Interfaces...), append(known.Types, part.Types...)
		}
	}
	for _, definition := range definitions {
		for _, name := range definition.Types {
			if member := schema.Types[name]; member != nil {
				schema.AddPossibleType(definition.Name, member)
			}
		}
		for _, name := range append(definition.Interfaces, definition.Name) {
			if definition.Kind == ast.Object {
				schema.AddPossibleType(name, definition)
			}
		}
	}
	roots := map[ast.Operation]string{ast.Query: "Query", ast.Mutation: "Mutation", ast.Subscription: "Subscription"}
	if len(document.Schema) > 0 {
		clear(roots)
	}
	for _, part := range append(document.Schema, document.SchemaExtension...) {
		for _, root := range part.OperationTypes {
			roots[root.Operation] = root.Type
		}
	}
	schema.Query, schema.Mutation, schema.Subscription = schema.Types[roots[ast.Query]], schema.Types[roots[ast.Mutation]], schema.Types[roots[ast.Subscription]]
	return fromSchema(ctx, schema, endpoint)
}
