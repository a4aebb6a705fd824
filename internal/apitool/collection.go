package apitool

import (
	"fmt"
	"slices"
	"strconv"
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
	Credentials map[string]Credential `json:"credentials,omitempty"`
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

// Report says what an import does, or would do.
type Report struct {
	Collection string `json:"collection"`
	Source     string `json:"source"`
	Kind       string `json:"kind"`
	Tools      int    `json:"tools"`
	// Added, Updated and Removed compare with the source's last import.
	Added   int `json:"added"`
	Updated int `json:"updated"`
	Removed int `json:"removed"`
	// Conflicts are names that were taken, each with the one given instead.
	Conflicts []Conflict `json:"conflicts"`
	// Ready is false if there are Blockers, which keep tools from being called.
	Ready    bool     `json:"ready"`
	Blockers []string `json:"blockers"`
	Warnings []string `json:"warnings"`
}

// Conflict is a name that two tools wanted.
type Conflict struct {
	Name    string `json:"name"`
	Renamed string `json:"renamed"`
}

// Put adds a source, in place of its last import. A capture only adds to the one before, since
// each sees a part of its site.
func (c *Collection) Put(source *Source) Report {
	report := Report{Collection: c.Name, Source: source.ID, Kind: source.Kind, Tools: len(source.Tools), Conflicts: []Conflict{}}
	at := slices.IndexFunc(c.Sources, func(s *Source) bool { return s.ID == source.ID })
	if at < 0 {
		at, c.Sources = len(c.Sources), append(c.Sources, &Source{})
	}
	earlier := c.Sources[at].Tools
	c.Sources[at] = &Source{}
	if source.Kind == "capture" {
		c.Sources[at].Tools = slices.DeleteFunc(slices.Clone(earlier), func(old *Tool) bool {
			again := slices.IndexFunc(source.Tools, func(t *Tool) bool { return t.operation() == old.operation() })
			if again >= 0 {
				source.Tools[again].absorb(old)
			}
			return again >= 0
		})
	}
	kept := c.Sources[at].Tools
	report.Conflicts = append(report.Conflicts, c.name(source.Tools)...)
	report.Blockers, report.Warnings = source.readiness()
	report.Ready = len(report.Blockers) == 0

	before := map[string]bool{}
	for _, tool := range earlier {
		before[tool.Name] = true
	}
	for _, tool := range source.Tools {
		if before[tool.Name] {
			report.Updated++
		}
	}
	report.Added, report.Removed = report.Tools-report.Updated, len(earlier)-len(kept)-report.Updated
	source.Tools = append(kept, source.Tools...)
	c.Sources[at] = source
	c.adopt()
	return report
}

// name gives new tools names that are plain and that nothing in the collection has.
func (c *Collection) name(tools []*Tool) (conflicts []Conflict) {
	taken, renamed := NameSet{}, map[string]string{}
	for _, tool := range c.Tools() {
		taken.Claim(tool.Name)
	}
	for _, tool := range tools {
		given, wanted := tool.Name, plainName(tool.Name)
		if wanted == "" {
			wanted = plainName(strings.ToLower(tool.Method()) + " " + strings.ReplaceAll(tool.Path(), "/", " "))
		}
		if tool.Name = taken.Claim(wanted); tool.Name != wanted {
			conflicts = append(conflicts, Conflict{wanted, tool.Name})
		}
		if _, seen := renamed[given]; !seen {
			renamed[given] = tool.Name
		}
	}
	for _, tool := range tools {
		for i, link := range tool.Links {
			if name, ok := renamed[link.Tool]; ok {
				tool.Links[i].Tool = name
			}
		}
	}
	return conflicts
}

// NameSet holds the names that are taken, each with the last number that was put after it.
type NameSet map[string]int

// Claim takes a name, with a number if it is taken already.
func (s NameSet) Claim(wanted string) string {
	name := wanted
	for s[name] > 0 {
		s[wanted]++
		name = wanted + "_" + strconv.Itoa(s[wanted])
	}
	s[name] = 1
	return name
}

// plainName makes a name that needs no quoting in a shell or a prompt.
func plainName(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !text.IsWordRune(r) && !strings.ContainsRune("_-./", r) })
	runes := []rune(strings.TrimLeft(strings.Join(words, "_"), "-"))
	return string(runes[:min(len(runes), longestName)])
}

// readiness says what keeps a source's tools from being called, and what makes them harder to use.
func (s *Source) readiness() (blockers, warnings []string) {
	blockers, warnings = []string{}, append([]string{}, s.Warnings...)
	note := func(list *[]string, format string, applies func(*Tool) bool) {
		found := slices.DeleteFunc(slices.Clone(s.Tools), func(t *Tool) bool { return !applies(t) })
		if len(found) == 1 {
			*list = append(*list, fmt.Sprintf(format, found[0].Name+" has"))
		} else if len(found) > 1 {
			*list = append(*list, fmt.Sprintf(format, fmt.Sprintf("%s and %d more have", found[0].Name, len(found)-1)))
		}
	}
	if len(s.Tools) == 0 {
		blockers = append(blockers, "There is no operation to make a tool of.")
	}
	note(&blockers, "%s no server address. Give one with '"+withBaseURL("import")+"'.", func(t *Tool) bool { return t.HTTP != nil && t.HTTP.BaseURL == "" })
	note(&warnings, "%s no description, which makes search harder.", func(t *Tool) bool { return t.Summary+t.Description == "" })
	note(&warnings, "%s no schema of the reply.", func(t *Tool) bool { return t.HTTP != nil && len(t.Output) == 0 })
	return blockers, warnings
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
