package apitool

import (
	"cmp"
	"maps"
	"slices"

	"awr/internal/base/schema"
)

// absorb adds what only an earlier recording of the same request saw.
func (t *Tool) absorb(old *Tool) {
	t.Output = union(t.Output, old.Output)
	for _, link := range old.Links {
		if !slices.Contains(t.Links, link) {
			t.Links = append(t.Links, link)
		}
	}
	if t.HTTP == nil || old.HTTP == nil {
		return
	}
	now, then := t.HTTP, old.HTTP
	now.Auth, now.Body = cmp.Or(now.Auth, then.Auth), cmp.Or(now.Body, then.Body)
	sameBody := now.GraphQL != nil || then.Body != nil && now.Body.Argument == then.Body.Argument && now.Body.ContentType == then.Body.ContentType
	arguments, _ := t.Input["properties"].(Schema)
	earlier, _ := old.Input["properties"].(Schema)
	for _, name := range slices.Sorted(maps.Keys(earlier)) {
		own, isKnown := arguments[name].(Schema)
		was, wasParameter := then.parameterFor(name)
		if is, _ := now.parameterFor(name); isKnown && is.In != was.In || !wasParameter && !sameBody {
			continue // The name now stands for something else.
		}
		if wasParameter && !isKnown {
			now.Parameters = append(now.Parameters, was)
		}
		schema, _ := earlier[name].(Schema)
		arguments[name] = union(own, schema)
	}
}

func (h *HTTP) parameterFor(argument string) (Parameter, bool) {
	if at := slices.IndexFunc(h.Parameters, func(p Parameter) bool { return p.Argument == argument }); at >= 0 {
		return h.Parameters[at], true
	}
	return Parameter{}, false
}

// union is the schema of the samples behind two schemas, either of which may be nil.
func union(a, b Schema) Schema {
	if a == nil {
		return b
	}
	child := func(s Schema, key string) Schema { found, _ := s[key].(Schema); return found }
	both := maps.Clone(a)
	for key, value := range b {
		switch {
		case both[key] == nil:
			both[key] = value
		case key == "items" || key == "additionalProperties":
			if own := child(a, key); own != nil {
				both[key] = union(own, child(b, key))
			}
		case key == "properties":
			properties := maps.Clone(child(a, key))
			for name := range child(b, key) {
				properties[name] = union(child(properties, name), child(child(b, key), name))
			}
			both[key] = properties
		}
	}
	types := slices.Concat(schema.ListOf[string]([]any{a["type"], b["type"]}), schema.ListOf[string](a["type"]), schema.ListOf[string](b["type"]))
	slices.Sort(types)
	if types = slices.Compact(types); len(types) > 1 {
		both["type"] = schema.Enum(types)
	}
	return both
}
