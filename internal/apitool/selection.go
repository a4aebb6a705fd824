package apitool

import (
	"maps"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"awr/output"
)

// SelectionArgument is the one in which a call names the fields that it wants, or "" for a tool that
// was not made of a GraphQL schema.
func (t *Tool) SelectionArgument() string {
	if t.Source == nil || t.Source.Kind != "graphql" || t.HTTP == nil || t.HTTP.GraphQL == nil {
		return ""
	} else if properties, _ := t.Input["properties"].(Schema); properties["fields"] != nil {
		return "__fields" // No schema may use such a name.
	}
	return "fields"
}

// operationFor takes any selection out of the variables, and returns the operation with it.
func (t *Tool) operationFor(variables map[string]any, isPaged bool) (*GraphQL, error) {
	name := t.SelectionArgument()
	if name == "" || variables[name] == nil {
		return t.HTTP.GraphQL, nil
	}
	written := asText(variables[name])
	if list, isList := variables[name].([]any); isList {
		written = Encoding{}.joined(list, " ", func(s string) string { return s })
	}
	delete(variables, name)
	if written = strings.TrimSpace(written); !strings.ContainsAny(written, "{(") {
		written = nested(strings.Fields(strings.ReplaceAll(written, ",", " ")))
	} else if written[0] != '{' {
		written = "{ " + written + "\n}"
	}
	// Only one selection set passes, so that none can close the operation and add another.
	const mostTokens = 50_000
	parsed, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: written}, mostTokens)
	if err != nil || len(parsed.Operations) != 1 || len(parsed.Fragments) > 0 {
		return nil, output.Usage.Errorf("%s is no selection of fields: %s", name, brief(written)).WithHint(`Write them as "id author { login }", or as "id, author.login".`)
	}
	// The document is "operation { field { ... } }", and has no other brace before the third.
	head := strings.SplitAfterN(t.HTTP.GraphQL.Document, "{", 3)
	if len(head) < 3 {
		return nil, output.Usage.Errorf("%s returns a plain value, which has no fields", t.Name).WithHint("Leave %s out.", name)
	}
	if own, _, _ := strings.Cut(head[2], "{"); isPaged && strings.HasSuffix(own, " pageInfo ") {
		written = "{ pageInfo { hasNextPage endCursor } " + written[1:]
	}
	return &GraphQL{head[0] + strings.TrimSuffix(head[1], "{") + written + "\n}", t.HTTP.GraphQL.OperationName}, nil
}

// nested writes paths such as "author.login" as a selection set.
func nested(paths []string) string {
	within := map[string][]string{}
	for _, path := range paths {
		name, rest, _ := strings.Cut(path, ".")
		within[name] = append(within[name], strings.Fields(rest)...)
	}
	set := "{"
	for _, name := range slices.Sorted(maps.Keys(within)) {
		if set += " " + name; len(within[name]) > 0 {
			set += " " + nested(within[name])
		}
	}
	return set + " }"
}
