package schema

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/output"
)

// maxGivenTokens keeps room in a prompt, since a model is shown the whole schema.
const maxGivenTokens = 8000

// Given is a JSON Schema that a user wrote, for the data that they want back.
type Given struct {
	root map[string]any
	// defs has the target of each reference, under the name that [Problems] looks for.
	defs map[string]map[string]any
}

// Read parses a schema's file. It refuses what would let any data pass unnoticed.
func Read(content []byte) (*Given, error) {
	root, err := ReadObject(bytes.NewReader(content))
	if err != nil {
		return nil, output.Usage.Errorf("cannot read the schema: %w", err).WithHintOf(err)
	}
	if !slices.ContainsFunc([]string{"type", "properties", "items", "$ref", "anyOf", "oneOf", "allOf", "enum"}, func(key string) bool { return root[key] != nil }) {
		return nil, output.Usage.Errorf("the schema has no type, so it may be an example of the data").
			WithHint(`Write a JSON Schema, such as {"type": "object", "properties": {"name": {"type": "string"}}}.`)
	}
	g := &Given{root, map[string]map[string]any{}}
	if text.Tokens(g.String()) > maxGivenTokens {
		return nil, output.Usage.Errorf("the schema is longer than %d tokens", maxGivenTokens).WithHint("Keep only the fields that you need.")
	}
	if err := g.check(root); err != nil {
		return nil, err
	}
	return g, nil
}

var typeNames = []string{"object", "array", "string", "number", "integer", "boolean", "null"}

// check finds the targets of a schema's references, and its misspelt types.
func (g *Given) check(part map[string]any) error {
	for _, name := range append(ListOf[string](part["type"]), ListOf[string]([]any{part["type"]})...) {
		if !slices.Contains(typeNames, name) {
			return output.Usage.Errorf("the schema has the unknown type %q", text.Clip(name, 60)).WithHint("Use one of: %s.", strings.Join(typeNames, ", "))
		}
	}
	within := ListOf[map[string]any]([]any{part["items"], part["additionalProperties"]})
	for _, key := range []string{"anyOf", "oneOf", "allOf"} {
		within = append(within, ListOf[map[string]any](part[key])...)
	}
	properties, _ := part["properties"].(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		within = append(within, ListOf[map[string]any]([]any{properties[name]})...)
	}
	if ref, _ := part["$ref"].(string); ref != "" && g.defs[strings.TrimPrefix(ref, DefsPrefix)] == nil {
		target := g.pointedAt(ref)
		if target == nil {
			return output.Usage.Errorf("the schema refers to %q, which is not in its file", text.Clip(ref, 100)).WithHint(`Put that part under "$defs".`)
		}
		g.defs[strings.TrimPrefix(ref, DefsPrefix)], within = target, append(within, target)
	}
	for _, inner := range within {
		if err := g.check(inner); err != nil {
			return err
		}
	}
	return nil
}

func (g *Given) pointedAt(ref string) map[string]any {
	steps, target := strings.Split(ref, "/"), g.root
	if steps[0] != "#" {
		return nil
	}
	for _, step := range steps[1:] {
		target, _ = target[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)].(map[string]any)
	}
	return target
}

// Problems names each place where a value breaks the schema.
func (g *Given) Problems(value any) []string { return Problems(g.root, g.defs, value) }

// Item is the schema of one record: that of the items if this describes a list, and else itself.
func (g *Given) Item() *Given {
	if items, isList := Follow(g.root, g.defs)["items"].(map[string]any); isList {
		return &Given{items, g.defs}
	}
	return g
}

// String is the schema as compact JSON.
func (g *Given) String() string { return JSON(g.root) }
