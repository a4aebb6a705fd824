package importers

import (
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"awr/internal/apitool"
)

const (
	// deepestSelection reaches through a connection's edges and node, and one object more.
	deepestSelection = 4
	mostSelected     = 120
	mostLooks        = 50_000_000
)

// selection returns the deepest selection set of a type that stays small, and its reply's schema.
func (g graphQL) selection(t *ast.Type) (string, apitool.Schema) {
	for depth := deepestSelection; ; depth-- {
		s := selector{graphQL: g, left: mostSelected}
		if set, schema := s.of(t, depth); s.left >= 0 || depth == 1 {
			return set, schema
		}
	}
}

type selector struct {
	graphQL
	// left counts down the fields that may be selected.
	left int
	// path has the types being selected, so that a field which leads back to one is left out.
	path []string
}

func (s *selector) of(t *ast.Type, depth int) (string, apitool.Schema) {
	definition := s.schema.Types[t.Name()]
	if definition.IsLeafType() {
		return "", s.valueSchema(t)
	} else if t.Elem != nil {
		set, item := s.of(t.Elem, depth)
		return set, apitool.Schema{"type": "array", "items": item}
	}
	s.path = append(s.path, definition.Name)
	defer func() { s.path = s.path[:len(s.path)-1] }()

	properties := object{}
	names := s.fields(definition.Fields, depth, properties)
	if len(names) == 0 || definition.IsAbstractType() {
		names, properties["__typename"] = append(names, "__typename"), apitool.Schema{"type": "string"}
	}
	if definition.IsAbstractType() {
		names = append(names, s.fragments(definition, properties)...)
	}
	return " { " + strings.Join(names, " ") + " }", objectSchema(properties)
}

// fields selects the leaves, and the objects if there is depth for them.
func (s *selector) fields(fields ast.FieldList, depth int, properties object) (selected []string) {
	for _, field := range fields {
		*s.looks += 1 + len(field.Arguments)
		definition := s.schema.Types[field.Type.Name()]
		if definition == nil || len(field.Directives) > 0 || slices.ContainsFunc(field.Arguments, needsValue) ||
			!definition.IsLeafType() && (depth == 1 || slices.Contains(s.path, definition.Name)) {
			continue
		}
		if s.left--; s.left < 0 {
			break
		}
		set, schema := s.of(field.Type, depth-1)
		selected, properties[field.Name] = append(selected, field.Name+set), schema
	}
	return selected
}

// needsValue reports whether an argument is required, or is a page size, which servers demand.
func needsValue(arg *ast.ArgumentDefinition) bool {
	return arg.DefaultValue == nil && (arg.Type.NonNull || arg.Name == "first" || arg.Name == "last")
}

// fragments selects the leaves of the members of a union or an interface. GraphQL wants a name to
// have one type in all of them, so the first that is seen wins.
func (s *selector) fragments(abstract *ast.Definition, properties object) (fragments []string) {
	types, shared := map[string]string{}, map[string]bool{}
	for _, field := range abstract.Fields {
		shared[field.Name] = true
	}
	for _, member := range s.schema.GetPossibleTypes(abstract) {
		if *s.looks += 1 + len(member.Fields); *s.looks > mostLooks {
			break // The import fails.
		}
		own := slices.DeleteFunc(slices.Clone(member.Fields), func(field *ast.FieldDefinition) bool {
			if types[field.Name] == "" {
				types[field.Name] = field.Type.String()
			}
			return shared[field.Name] || types[field.Name] != field.Type.String()
		})
		if names := s.fields(own, 1, properties); len(names) > 0 {
			fragments = append(fragments, "... on "+member.Name+" { "+strings.Join(names, " ")+" }")
		}
	}
	return fragments
}
