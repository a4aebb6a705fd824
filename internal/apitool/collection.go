package apitool

import (
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/output"
)

const longestName = 128

// Collection is a named set of tools, with the credentials of their origins.
type Collection struct {
	Name    string    `json:"name"`
	Sources []*Source `json:"sources"`
	// Credentials are by origin.
	Credentials map[string]Credentials `json:"credentials,omitempty"`
}

// Tools lists the collection's tools, in the order of their import.
func (c *Collection) Tools() (tools []*Tool) {
	for _, source := range c.Sources {
		tools = append(tools, source.Tools...)
	}
	return tools
}

// adopt tells each tool where it belongs.
func (c *Collection) adopt() {
	for _, source := range c.Sources {
		for _, tool := range source.Tools {
			tool.Source, tool.Collection = source, c
		}
	}
}

// Remove drops tools, and a source with its last tool.
func (c *Collection) Remove(names ...string) error {
	for _, name := range names {
		tool, err := Catalog{c}.Tool(name)
		if err != nil {
			return err
		}
		tool.Source.Tools = slices.DeleteFunc(tool.Source.Tools, func(t *Tool) bool { return t == tool })
	}
	c.Sources = slices.DeleteFunc(c.Sources, func(s *Source) bool { return len(s.Tools) == 0 })
	return nil
}

// Method is the tool's HTTP method, or "MCP".
func (t *Tool) Method() string {
	if t.HTTP == nil {
		return "MCP"
	}
	return t.HTTP.Method
}

// Path is the tool's HTTP path, or its name on its MCP server.
func (t *Tool) Path() string {
	if t.HTTP == nil {
		return t.MCPName
	}
	return t.HTTP.Path
}

// operation is the same for two sightings of one request.
func (t *Tool) operation() string {
	if t.HTTP == nil {
		return t.MCPName
	}
	key := t.HTTP.Method + " " + t.HTTP.BaseURL + t.HTTP.Path
	if t.HTTP.GraphQL != nil {
		key += " " + t.HTTP.GraphQL.Document
	}
	return key
}

// Catalog is the collections in which tools are looked for.
type Catalog []*Collection

// Tools lists the tools of all the collections.
func (c Catalog) Tools() (tools []*Tool) {
	for _, collection := range c {
		tools = append(tools, collection.Tools()...)
	}
	return tools
}

// Tool finds a tool by its name, or by "collection:name".
func (c Catalog) Tool(name string) (*Tool, error) {
	matching := func(equal func(a, b string) bool) []*Tool {
		return slices.DeleteFunc(c.Tools(), func(t *Tool) bool { return !equal(t.Name, name) && !equal(t.Collection.Name+":"+t.Name, name) })
	}
	found := matching(func(a, b string) bool { return a == b })
	if len(found) == 0 {
		found = matching(strings.EqualFold)
	}
	var names []string
	switch shown := text.Clip(text.Line(name), longestName); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		for _, tool := range found {
			names = append(names, tool.Collection.Name+":"+tool.Name)
		}
		return nil, output.Conflict.Errorf("%d tools are named %s", len(found), shown).WithHint("Name one of %s.", strings.Join(names, ", "))
	default:
		for _, hit := range c.Search(name, 3) {
			names = append(names, hit.Name)
		}
		if len(names) == 0 {
			return nil, output.NotFound.Errorf("no tool is named %s", shown).WithHint("Search for it, or list the tools.")
		}
		return nil, output.NotFound.Errorf("no tool is named %s", shown).WithHint("The nearest are %s.", strings.Join(names, ", "))
	}
}
