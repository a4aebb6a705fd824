package importers

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"awr/internal/apitool"
	"awr/internal/apitool/lexicon"
)

const (
	// deepestSelection counts objects, but not the payloads, connections and edges that only wrap them.
	deepestSelection = 3
	mostSelected     = 120
	// leastSelected is enough to say which thing an object is.
	leastSelected = 3
	mostLooks     = 50_000_000
)

// selection returns a selection set that spends its fields on the result's own data, and its reply's schema.
func (g graphQL) selection(t *ast.Type, isMutation bool) (string, apitool.Schema) {
	s := selector{graphQL: g}
	set, schema, _ := s.of(t, mostSelected, deepestSelection, isMutation)
	return set, schema
}

type selector struct {
	graphQL
	// path has the types being selected, so that a field which leads back to one is left out.
	path []string
}

// of selects about budget fields of a type, and says how many it took.
func (s *selector) of(t *ast.Type, budget, depth int, mayBePayload bool) (set string, _ apitool.Schema, used int) {
	definition := s.schema.Types[t.Name()]
	if definition.IsLeafType() {
		return "", s.valueSchema(t), 1
	} else if t.Elem != nil {
		set, item, used := s.of(t.Elem, budget, depth, mayBePayload)
		return set, apitool.Schema{"type": "array", "items": item}, used
	}
	s.path = append(s.path, definition.Name)
	defer func() { s.path = s.path[:len(s.path)-1] }()

	leaves, objects := s.selectable(definition)
	room := budget
	switch isWrapper := wraps(definition, mayBePayload); {
	case isWrapper && len(s.path) < 2*deepestSelection:
		room = max(budget/4, leastSelected)
	case depth == 1 || budget < 4*leastSelected:
		objects = nil
	case definition.IsAbstractType():
		room, objects = budget/2, nil
	default:
		room, depth = budget-min(budget/3, leastSelected*len(objects)), depth-1
		objects = objects[:min(len(objects), (budget-min(len(leaves), room))/leastSelected)]
	}
	var names []string
	properties := object{}
	for _, field := range best(leaves, room) {
		names, properties[field.Name] = append(names, field.Name), s.valueSchema(field.Type)
	}
	used = len(names)
	for i, field := range objects { // What one leaves over goes to those after it.
		set, schema, count := s.of(field.Type, max((budget-used)/(len(objects)-i), leastSelected), depth, false)
		if set != " { __typename }" || s.schema.Types[field.Type.Name()].IsAbstractType() {
			names, properties[field.Name], used = append(names, field.Name+set), schema, used+count
		}
	}
	if len(names) == 0 || definition.IsAbstractType() {
		names, properties["__typename"] = append(names, "__typename"), apitool.Schema{"type": "string"}
	}
	if definition.IsAbstractType() {
		fragments, count := s.fragments(definition, budget-used, properties)
		names, used = append(names, fragments...), used+count
	}
	return " { " + strings.Join(names, " ") + " }", objectSchema(properties), max(used, 1)
}

// wraps reports whether a type only leads to the data: a connection, an edge or a mutation's payload.
func wraps(definition *ast.Definition, mayBePayload bool) bool {
	has := func(name string) bool { return definition.Fields.ForName(name) != nil }
	return has("nodes") || has("edges") || has("node") || has("pageInfo") || mayBePayload && !has("id") && !definition.IsAbstractType()
}

// selectable returns the fields that need no value, with the small objects first.
func (s *selector) selectable(definition *ast.Definition) (leaves, objects ast.FieldList) {
	hasNodes := definition.Fields.ForName("nodes") != nil
	for _, field := range definition.Fields {
		if *s.looks += 1 + len(field.Arguments); *s.looks > mostLooks {
			return nil, nil // The import fails.
		}
		switch of := s.schema.Types[field.Type.Name()]; {
		case of == nil || isDeprecated(field) || slices.ContainsFunc(field.Arguments, needsValue):
		case of.IsLeafType():
			leaves = append(leaves, field)
		case !slices.Contains(s.path, of.Name) && of != s.schema.Query && (field.Name != "edges" || !hasNodes):
			objects = append(objects, field)
		}
	}
	if len(leaves) > mostSelected/4 { // Among so many, a token or an address is not what was asked for.
		leaves = slices.DeleteFunc(leaves, func(field *ast.FieldDefinition) bool {
			return lexicon.Among(" token secret password email ", lexicon.Singular(lexicon.Last(lexicon.Words(field.Name)))) && field.Type.Name() == "String" && field.Name != "email"
		})
	}
	order := func(field *ast.FieldDefinition) int {
		if field.Name == "pageInfo" || lexicon.Among(" author owner actor errors userErrors ", field.Name) {
			return 0
		}
		return len(s.schema.Types[field.Type.Name()].Fields) + len(s.schema.PossibleTypes[field.Type.Name()])
	}
	slices.SortStableFunc(objects, func(a, b *ast.FieldDefinition) int { return order(a) - order(b) })
	return leaves, objects
}

// needsValue reports whether an argument is required, or is a page size, which servers demand.
func needsValue(arg *ast.ArgumentDefinition) bool {
	return arg.DefaultValue == nil && (arg.Type.NonNull || arg.Name == "first" || arg.Name == "last")
}

// telling are the fields that say most of a thing, in that order.
var telling = strings.Fields("hasNextPage endCursor id title login name nameWithOwner number url state status message description body text slug key code createdAt updatedAt")

func rank(field *ast.FieldDefinition) int {
	if at := slices.Index(telling, field.Name); at >= 0 {
		return at
	}
	words := lexicon.Words(field.Name)
	if strings.HasPrefix(field.Name, "viewer") || lexicon.Among(" html path text url email ", lexicon.Last(words)) {
		return 2 * mostSelected // It repeats another, or needs a permission of its own.
	}
	return mostSelected + len(words)
}

// best keeps the most telling of some fields, in their order.
func best(fields ast.FieldList, count int) ast.FieldList {
	if len(fields) <= count {
		return fields
	}
	ranks := map[*ast.FieldDefinition]int{}
	for _, field := range fields {
		ranks[field] = rank(field)
	}
	return slices.SortedStableFunc(slices.Values(fields), func(a, b *ast.FieldDefinition) int { return cmp.Compare(ranks[a], ranks[b]) })[:max(count, 0)]
}

// fragments selects the leaves of the members of a union or an interface. GraphQL wants a name to
// have one type in all of them, so one of another type gets an alias.
func (s *selector) fragments(abstract *ast.Definition, budget int, properties object) (fragments []string, used int) {
	members, types, shared := s.schema.GetPossibleTypes(abstract), map[string]string{}, maps.Clone(properties)
	share := budget / max(len(members), 1)
	if len(abstract.Fields) == 0 && budget >= len(members) { // A union has nothing else.
		share = max(share, leastSelected)
	} else if len(abstract.Fields) == 0 || len(s.path) == 1 {
		share = max(share, 1)
	}
	for _, field := range abstract.Fields {
		types[field.Name] = field.Type.String()
	}
	for i := 0; i < len(members) && share > 0 && *s.looks <= mostLooks; i++ {
		leaves, _ := s.selectable(members[i])
		var names []string
		for _, field := range best(slices.DeleteFunc(leaves, func(field *ast.FieldDefinition) bool { return shared[field.Name] != nil }), share) {
			key, written := field.Name, field.Name
			if types[key] = cmp.Or(types[key], field.Type.String()); types[key] != field.Type.String() {
				key = field.Name + "Of" + members[i].Name
				written = key + ": " + field.Name
			}
			names, properties[key] = append(names, written), s.valueSchema(field.Type)
		}
		if used += len(names); len(names) > 0 {
			fragments = append(fragments, "... on "+members[i].Name+" { "+strings.Join(names, " ")+" }")
		}
	}
	return fragments, used
}
