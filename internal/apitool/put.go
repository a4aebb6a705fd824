package apitool

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"awr/internal/base/text"
	"awr/output"
)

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
	// Names are those of all its tools, of which Replaces were there before. Removes are the others that were.
	Names    []string `json:"names"`
	Replaces []string `json:"replaces"`
	Removes  []string `json:"removes"`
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
// each sees a part of its site. Another API from the same place is kept, unless replace is set.
func (c *Collection) Put(source *Source, replace bool) Report {
	report := Report{
		Collection: c.Name, Source: source.ID, Kind: source.Kind, Tools: len(source.Tools),
		Names: []string{}, Replaces: []string{}, Removes: []string{}, Conflicts: []Conflict{},
	}
	at, other := -1, -1
	for i, s := range c.Sources {
		if s.ID == source.ID && s.isSameAPI(source) {
			at = i
		} else if s.ID == source.ID {
			other = i
		}
	}
	if at < 0 && replace {
		at = other
	} else if at < 0 && other >= 0 {
		source.Warnings = append(source.Warnings, fmt.Sprintf("The last import from there was another API, %q. Its %d tools stay, unless you add %s.",
			text.Clip(c.Sources[other].Title, 100), len(c.Sources[other].Tools), output.Setting("replace")))
	}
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
		if report.Names = append(report.Names, tool.Name); before[tool.Name] {
			report.Replaces = append(report.Replaces, tool.Name)
		}
		delete(before, tool.Name)
	}
	for _, tool := range kept {
		delete(before, tool.Name)
	}
	report.Removes = append(report.Removes, slices.Sorted(maps.Keys(before))...)
	report.Added, report.Updated, report.Removed = report.Tools-len(report.Replaces), len(report.Replaces), len(report.Removes)
	source.Tools = append(kept, source.Tools...)
	c.Sources[at] = source
	c.adopt()
	return report
}

// isSameAPI tells a new version of a description from another that took its file's name.
func (s *Source) isSameAPI(next *Source) bool {
	if s.Kind == "capture" || s.Kind == "mcp" || len(s.Tools) == 0 {
		return true
	}
	has := map[string]bool{}
	for _, tool := range next.Tools {
		has[tool.signatureKey()], has["named "+tool.Name], has[tool.origin()] = true, tool.Name != "", tool.origin() != ""
	}
	shared, sharesOrigin := 0, false
	for _, tool := range s.Tools {
		if sharesOrigin = sharesOrigin || has[tool.origin()]; has[tool.signatureKey()] || has["named "+tool.Name] {
			shared++
		}
	}
	if s.Title == next.Title {
		return 2*shared > min(len(s.Tools), len(next.Tools)) || sharesOrigin && (shared > 0 || s.Kind == "manual")
	}
	return 2*shared > len(s.Tools) && sharesOrigin
}

// signatureKey is the same for one operation in two versions of a description, at any server.
func (t *Tool) signatureKey() string {
	if t.HTTP != nil && t.HTTP.GraphQL != nil {
		return "GraphQL " + t.HTTP.GraphQL.OperationName
	}
	return t.Method() + " " + t.Path()
}

func (t *Tool) origin() string {
	if t.HTTP == nil {
		return ""
	}
	return originOf(t.HTTP.BaseURL)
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
	note(&warnings, "%s to be sent several credentials. Set each with '"+output.Command("api auth ORIGIN %s", output.Setting("scheme NAME"))+"'.", func(t *Tool) bool {
		return len(t.ways()) > 0 && !slices.ContainsFunc(t.ways(), func(way []Auth) bool { return len(way) == 1 })
	})
	note(&warnings, "%s no description, which makes search harder.", func(t *Tool) bool { return t.Summary+t.Description == "" })
	note(&warnings, "%s no schema of the reply.", func(t *Tool) bool { return t.HTTP != nil && len(t.Output) == 0 })
	return blockers, warnings
}
