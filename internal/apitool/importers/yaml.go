package importers

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pb33f/go-yaml"

	"awr/output"
)

// expansion finds how large aliases make a document, without expanding them.
type expansion struct {
	limit   int
	anchors map[*yaml.Node]extent
}

type extent struct{ bytes, values, depth int }

func (e expansion) measure(node *yaml.Node) (extent, error) {
	if node.Kind == yaml.AliasNode {
		size, isComplete := e.anchors[node.Alias]
		if !isComplete {
			return size, output.Failed.Errorf("line %d, column %d: the alias *%s contains itself", node.Line, node.Column, node.Value).WithHint("Use $ref for a cycle.")
		}
		return size, nil
	}
	size := extent{bytes: len(node.Value) + 2, values: 1}
	for _, child := range node.Content {
		part, err := e.measure(child)
		if err != nil {
			return size, err
		}
		size = extent{size.bytes + part.bytes, size.values + part.values, max(size.depth, part.depth+1)}
		if size.bytes > e.limit || size.values > 2*mostYAMLValues+1 { // Keys are nodes too.
			return size, output.TooLarge.Errorf("line %d: YAML aliases make the description too large", child.Line).WithHint("Use $ref for what is repeated.")
		} else if size.depth > maxNesting {
			return size, output.TooLarge.Errorf("line %d: the description is nested more than %d deep", child.Line, maxNesting)
		}
	}
	if node.Anchor != "" {
		e.anchors[node] = size
	}
	return size, nil
}

// valueOf differs from the node's own decoding in that keys and dates stay text.
func valueOf(node *yaml.Node) any {
	switch node.Kind {
	case yaml.AliasNode:
		return valueOf(node.Alias)
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, child := range node.Content {
			list[i] = valueOf(child)
		}
		return list
	case yaml.MappingNode:
		merged := object{}
		fields := make(object, len(node.Content)/2)
		for pair := range slices.Chunk(node.Content, 2) {
			if value := valueOf(pair[1]); pair[0].ShortTag() != "!!merge" {
				fields[pair[0].Value] = value
			} else {
				for _, part := range slices.Backward(append(asList(value), value)) {
					maps.Copy(merged, asObject(part))
				}
			}
		}
		if len(merged) > 0 {
			maps.Copy(merged, fields)
			fields = merged
		}
		keepSpelling(node, fields)
		return fields
	}
	switch node.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(node.Value, "true")
	case "!!int", "!!float":
		number, err := strconv.ParseFloat(node.Value, 64) // In YAML 1.2, 010 is ten.
		if (err == nil || node.Decode(&number) == nil) && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return number
		}
	}
	return node.Value
}

// keepSpelling makes text again of the scalars that a description means as text, since 1.10 is not 1.1.
func keepSpelling(mapping *yaml.Node, fields object) {
	types := append(asTexts(fields["type"]), asText(fields["type"]))
	for _, part := range append(asList(fields["allOf"]), fields["items"]) {
		types = append(types, asText(asObject(part)["type"]))
	}
	isText := slices.Contains(types, "string") && !slices.ContainsFunc(types, func(t string) bool { return t == "number" || t == "integer" || t == "boolean" })
	for pair := range slices.Chunk(mapping.Content, 2) {
		if isNested(fields[pair[0].Value]) && pair[0].Value != "variables" {
			continue
		}
		switch key := pair[0].Value; key {
		case "enum", "const", "default", "example", "examples":
			if isText {
				fields[key] = spelled(pair[1])
			}
		case "name", "operationId", "version", "title", "tags", "basePath":
			fields[key] = spelled(pair[1])
		case "required":
			if pair[1].Kind == yaml.SequenceNode {
				fields[key] = spelled(pair[1])
			}
		case "variables":
			if fields["url"] != nil {
				fields[key] = spelled(pair[1])
			}
		}
	}
}

// spelled is a value with each scalar as it is written.
func spelled(node *yaml.Node) any {
	switch {
	case node.Kind == yaml.AliasNode:
		return spelled(node.Alias)
	case node.Kind == yaml.ScalarNode && node.ShortTag() != "!!null":
		return node.Value
	case node.Kind == yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, child := range node.Content {
			list[i] = spelled(child)
		}
		return list
	case node.Kind == yaml.MappingNode:
		fields := object{}
		for pair := range slices.Chunk(node.Content, 2) {
			fields[pair[0].Value] = spelled(pair[1])
		}
		return fields
	}
	return nil
}

func isNested(value any) bool {
	return asObject(value) != nil || slices.ContainsFunc(asList(value), func(item any) bool { return asObject(item) != nil || asList(item) != nil })
}
