package traffic

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"

	"awr/internal/apitool"
	"awr/internal/apitool/lexicon"
)

const mostGraphQLTokens = 50_000

// graphQL is the operation of a request. Its Document is set once it is stripped of values.
type graphQL struct {
	apitool.GraphQL
	operation *ast.OperationDefinition
	// unused are the fragments that the operation has not been seen to spread.
	unused map[string]*ast.FragmentDefinition
	used   ast.FragmentDefinitionList

	values   values
	taken    map[string]int
	aliases  int
	literals []argument
	// isConstant picks the literals that stay, if any do.
	isConstant func(name, literal string) bool
	// guessed is set if a variable was made whose type only the server knows.
	guessed bool
}

// unbatched splits a list of GraphQL requests.
func (s *sample) unbatched() (samples []*sample) {
	batch, _ := s.body.([]any)
	replies, _ := s.reply.([]any)
	for i, body := range batch {
		fields, _ := body.(map[string]any)
		if document, _ := fields["query"].(string); !strings.Contains(document, "{") {
			return []*sample{s}
		}
		one := *s
		encoded, _ := json.Marshal(body) // It was decoded from JSON.
		if one.Body, one.body, one.reply = string(encoded), body, nil; i < len(replies) {
			one.reply = replies[i]
		}
		samples = append(samples, &one)
	}
	if samples == nil {
		return []*sample{s}
	}
	return samples
}

// readGraphQL makes the variables the body of a GraphQL request. It returns false for one
// that cannot be sent again.
func (s *sample) readGraphQL() bool {
	fields, hasBody := s.body.(map[string]any)
	if !hasBody {
		fields = s.query
	}
	written, _ := scalar(fields["query"])
	name, _ := scalar(fields["operationName"])
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: written}, mostGraphQLTokens)
	if err != nil || len(document.Operations) == 0 {
		return !strings.HasSuffix(s.url.Path, "/graphql") && (name == "" || fields["extensions"] == nil)
	}
	g := &graphQL{operation: cmp.Or(document.Operations.ForName(name), document.Operations[0]), unused: map[string]*ast.FragmentDefinition{}}
	for _, fragment := range document.Fragments {
		g.unused[fragment.Name] = fragment
	}
	s.graphQL, s.body = g, fields["variables"]
	if encoded, ok := scalar(s.body); ok {
		s.body, _ = decodeJSON(encoded)
	}
	if !hasBody {
		s.query = nil
	}
	return g.operation.Operation != ast.Subscription
}

// teach adds the document's strings to the values, since an alias or a path may repeat one.
func (g *graphQL) teach(v values) {
	if g == nil {
		return
	}
	var learn func(name string, value *ast.Value)
	learn = func(name string, value *ast.Value) {
		if value.Kind == ast.StringValue {
			v.learn(name, value.Raw)
		}
		for _, child := range value.Children {
			learn(cmp.Or(child.Name, name), child.Value)
		}
	}
	pending := slices.Clone(g.operation.SelectionSet)
	for _, fragment := range g.unused {
		pending = append(pending, fragment.SelectionSet...)
	}
	for i := 0; i < len(pending); i++ {
		switch selection := pending[i].(type) {
		case *ast.Field:
			for _, argument := range selection.Arguments {
				learn(argument.Name, argument.Value)
			}
			pending = append(pending, selection.SelectionSet...)
		case *ast.InlineFragment:
			pending = append(pending, selection.SelectionSet...)
		}
	}
}

// strip writes the document without literals, defaults, comments and other operations.
func (g *graphQL) strip(v values) {
	operation := g.operation
	g.values, g.taken, operation.Description = v, map[string]int{}, ""
	if v.isPrivate(operation.Name) {
		operation.Name = ""
	}
	for _, variable := range operation.VariableDefinitions {
		variable.Description, variable.Directives, g.taken[variable.Variable] = "", nil, 1
		if value := variable.DefaultValue; value != nil && g.isConstant != nil && len(value.Children) == 0 && (value.Kind != ast.StringValue && len(value.Raw) < 5 || value.Kind == ast.EnumValue || g.isConstant(variable.Variable, value.Raw)) {
			continue
		}
		// A default lets a nullable variable stand where null may not.
		if variable.DefaultValue != nil && variable.DefaultValue.Kind != ast.NullValue {
			variable.Type.NonNull = true
		}
		variable.DefaultValue = nil
	}
	g.stripSelections(operation.Directives, operation.SelectionSet)
	var document strings.Builder
	formatter.NewFormatter(&document, formatter.WithIndent("  ")).
		FormatQueryDocument(&ast.QueryDocument{Operations: ast.OperationList{operation}, Fragments: g.used})
	g.Document, g.OperationName = document.String(), operation.Name
}

func (g *graphQL) stripSelections(directives ast.DirectiveList, selections ast.SelectionSet) {
	for _, directive := range directives {
		g.stripArguments(directive.Arguments)
	}
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			if selection.Alias != selection.Name && g.values.isData(selection.Alias) {
				g.aliases++
				selection.Alias = "alias" + strconv.Itoa(g.aliases)
			}
			g.stripArguments(selection.Arguments)
			g.stripSelections(selection.Directives, selection.SelectionSet)
		case *ast.InlineFragment:
			g.stripSelections(selection.Directives, selection.SelectionSet)
		case *ast.FragmentSpread:
			g.stripSelections(selection.Directives, nil)
			if fragment := g.unused[selection.Name]; fragment != nil {
				delete(g.unused, selection.Name)
				fragment.Description, fragment.VariableDefinition, g.used = "", nil, append(g.used, fragment)
				g.stripSelections(fragment.Directives, fragment.SelectionSet)
			}
		}
	}
}

func (g *graphQL) stripArguments(arguments ast.ArgumentList) {
	for _, argument := range arguments {
		g.stripValue(argument.Name, argument.Value)
	}
}

// stripValue keeps an enum, which is a name from the server's schema, of a type that cannot be guessed.
func (g *graphQL) stripValue(name string, value *ast.Value) {
	value.Children = slices.DeleteFunc(value.Children, func(child *ast.ChildValue) bool { return child.Name != "" && g.values.isPrivate(child.Name) })
	for _, child := range value.Children {
		g.stripValue(cmp.Or(child.Name, name), child.Value)
	}
	kind := map[ast.ValueKind]string{ast.IntValue: "Int", ast.FloatValue: "Float", ast.BooleanValue: "Boolean", ast.StringValue: "String", ast.BlockValue: "String"}[value.Kind]
	if kind == "" || g.isConstant != nil && g.isConstant(name, value.Raw) {
		return
	}
	if kind != "Boolean" && lexicon.Singular(lexicon.Last(lexicon.Words(name))) == "id" {
		kind = "ID"
	}
	for stem := name; g.taken[name] > 0; name = stem + strconv.Itoa(g.taken[stem]) {
		g.taken[stem]++
	}
	g.taken[name], g.guessed, g.literals = 1, true, append(g.literals, argument{name: name, value: value.Raw})
	g.operation.VariableDefinitions = append(g.operation.VariableDefinitions, &ast.VariableDefinition{Variable: name, Type: ast.NonNullNamedType(kind, nil)})
	value.Kind, value.Raw = ast.Variable, name
}

// describe makes the operation's variables the tool's arguments. seen is the shape of their values.
func (g *graphQL) describe(tool *apitool.Tool, seen *shape) {
	properties, _ := tool.Input["properties"].(map[string]any)
	required, _ := tool.Input["required"].([]any)
	for _, variable := range g.operation.VariableDefinitions {
		var own *shape
		if seen != nil {
			own = seen.fields[variable.Variable]
		}
		schema := own.schema()
		scalars := map[string]any{"Int": "integer", "Float": "number", "Boolean": "boolean", "String": "string", "ID": []any{"string", "integer"}}
		if kind, ok := scalars[variable.Type.NamedType]; ok {
			schema["type"] = kind
		}
		schema["description"] = "GraphQL type " + variable.Type.String()
		if properties[variable.Variable] = schema; variable.Type.NonNull && variable.DefaultValue == nil {
			required = append(required, variable.Variable)
		}
	}
	if tool.Writes = g.operation.Operation != ast.Query; len(required) > 0 {
		tool.Input["required"] = required
	}
}

func (g *graphQL) phrase() []string {
	if g.OperationName != "" {
		return lexicon.Words(g.OperationName)
	}
	phrase := []string{string(g.operation.Operation)}
	for _, selection := range g.operation.SelectionSet {
		if field, ok := selection.(*ast.Field); ok {
			return append(phrase, lexicon.Words(field.Name)...)
		}
	}
	return phrase
}
