package apitool

import (
	"cmp"
	"encoding/json"
	"strings"

	"awr/internal/base/schema"
	"awr/internal/base/text"
)

// The most bytes of JSON in which a tool's schemas are described, unless even their top level is more.
const (
	inputBudget  = 8000
	outputBudget = 2500
)

// Summary is a tool in a list.
type Summary struct {
	Name       string `json:"name"`
	Collection string `json:"collection"`
	Method     string `json:"method"`
	Path       string `json:"path"`
	Summary    string `json:"summary"`
	Writes     bool   `json:"writes"`
	// Required names the arguments that a call must have.
	Required []string `json:"required,omitempty"`
	// Supplies is the argument of another hit that the tool supplies, as "getOrder.id".
	Supplies string `json:"supplies,omitempty"`
}

// Summarise describes a tool in one line's worth.
func (t *Tool) Summarise() Summary {
	_, required := t.Source.Properties(t.Input)
	return Summary{
		Name: t.Name, Collection: t.Collection.Name, Method: t.Method(), Path: t.Path(), Writes: t.Writes, Required: required,
		Summary: text.Clip(text.Line(cmp.Or(t.Summary, t.Description)), 160),
	}
}

// String is the summary as a line.
func (s Summary) String() string {
	line := s.Name + "(" + strings.Join(s.Required, ", ") + ")  " + s.Method + " " + s.Path + "  " + s.Summary
	if s.Supplies != "" {
		line += " (supplies " + s.Supplies + ")"
	}
	return strings.TrimSpace(text.Printable(line))
}

// Description is all that a caller needs to know of a tool.
type Description struct {
	Summary
	Description string   `json:"description,omitempty"`
	BaseURL     string   `json:"baseUrl,omitempty"`
	Auth        *Auth    `json:"auth,omitempty"`
	Security    [][]Auth `json:"security,omitempty"`
	Document    string   `json:"graphql,omitempty"`
	// Input and Output have no references. What lies too deep for their size is left out.
	Input  Schema `json:"input"`
	Output Schema `json:"output,omitempty"`
	Links  []Link `json:"links,omitempty"`
}

// Describe describes a tool at a size that suits a model.
func (t *Tool) Describe() Description {
	d := Description{
		Summary: t.Summarise(), Description: text.Clip(text.Printable(t.Description), 2000), Links: t.Links,
		Input: t.Source.inlineWithin(t.Input, inputBudget), Output: t.Source.inlineWithin(t.Output, outputBudget),
	}
	if t.HTTP != nil {
		d.BaseURL, d.Auth, d.Security = t.HTTP.BaseURL, t.HTTP.Auth, t.HTTP.Security
		if t.HTTP.GraphQL != nil {
			d.Document = t.HTTP.GraphQL.Document
		}
		if properties, _ := d.Input["properties"].(Schema); properties != nil && t.SelectionArgument() != "" {
			properties[t.SelectionArgument()] = Schema{"type": "string", "description": "The result's fields to get instead, in GraphQL, as \"id author { login }\"."}
		}
	}
	return d
}

// inlineWithin spells a schema out to the greatest depth that fits a budget.
func (s *Source) inlineWithin(schema Schema, budget int) Schema {
	const deepest = 10
	if schema == nil {
		return nil
	}
	best := s.inline(schema, 1)
	for depth := 2; depth <= deepest; depth++ {
		deeper := s.inline(schema, depth)
		if encoded, _ := json.Marshal(deeper); len(encoded) > budget {
			break
		}
		best = deeper
	}
	return best
}

func (s *Source) inline(schema Schema, depth int) Schema {
	const longestNote = 160
	target, inlined := s.Resolve(schema), Schema{}
	for key, value := range target {
		switch key {
		case "properties", "items", "additionalProperties", "allOf", "anyOf", "oneOf":
			if depth > 0 {
				inlined[key] = s.inlineChild(key, value, depth-1)
			}
		case "type", "format", "enum", "const", "default", "required", "minimum", "maximum", "minLength", "maxLength", "pattern":
			inlined[key] = value
		}
	}
	own, _ := schema["description"].(string)
	shared, _ := target["description"].(string)
	if note := text.Clip(text.Line(cmp.Or(own, shared)), longestNote); note != "" {
		inlined["description"] = note
	}
	return inlined
}

func (s *Source) inlineChild(key string, value any, depth int) any {
	object, isObject := value.(Schema)
	switch {
	case isObject && key == "properties":
		properties := Schema{}
		for name, property := range object {
			schema, _ := property.(Schema)
			properties[name] = s.inline(schema, depth)
		}
		return properties
	case isObject:
		return s.inline(object, depth)
	case strings.HasSuffix(key, "Of"):
		var branches []any
		for _, branch := range schema.ListOf[Schema](value) {
			branches = append(branches, s.inline(branch, depth))
		}
		return branches
	}
	return value
}
