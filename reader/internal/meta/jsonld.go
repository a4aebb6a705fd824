package meta

import (
	"cmp"
	"encoding/json"
	"html"
	"slices"
	"strings"
)

// maxAuthors is the most names listed as a page's authors.
const maxAuthors = 10

// maxLinkedData is the most bytes of JSON-LD that are read, since each takes up to 50 in memory.
const maxLinkedData = 5 << 20

// linkedData is what a page's JSON-LD says of its main entity.
type linkedData struct {
	headline, published string
	authors             []any
	// names holds the name of each entity with an ID, since authors are often references.
	names map[string]string
	// entities are those that may carry the page's text.
	entities []map[string]any
	// size is that of the scripts so far.
	size int
}

// lineBreaks are invalid within JSON strings, where many sites write them anyway.
var lineBreaks = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ")

func (d *linkedData) read(script string) {
	if d.size += len(script); d.size > maxLinkedData {
		return
	}
	var value any
	if json.Unmarshal([]byte(lineBreaks.Replace(script)), &value) == nil {
		d.readEntities(value)
	}
}

func (d *linkedData) readEntities(value any) {
	for _, member := range listOf(value) {
		entity, ok := member.(map[string]any)
		if !ok {
			continue
		}
		if id, name := stringOf(entity["@id"]), stringOf(entity["name"]); id != "" && name != "" {
			if d.names == nil {
				d.names = map[string]string{}
			}
			d.names[id] = name
		}
		if kind := stringOf(entity["@type"]); kind != "Review" && kind != "Comment" && kind != "ImageObject" {
			d.headline = cmp.Or(d.headline, stringOf(entity["headline"]))
			d.published = cmp.Or(d.published, stringOf(entity["datePublished"]))
			if len(d.authors) == 0 {
				d.authors = listOf(entity["author"])
			}
		}
		d.entities = append(d.entities, entity)
		d.readEntities(entity["@graph"])
		d.readEntities(entity["mainEntity"])
	}
}

func (d *linkedData) author() string {
	var names []string
	for _, author := range d.authors[:min(len(d.authors), maxAuthors)] {
		name := stringOf(author)
		if person, ok := author.(map[string]any); ok {
			name = cmp.Or(stringOf(person["name"]), d.names[stringOf(person["@id"])])
		}
		if name = notURL(name); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// listOf reads a JSON-LD property, which may hold one value or several.
func listOf(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

func stringOf(value any) string {
	if list, ok := value.([]any); ok && len(list) > 0 {
		value = list[0]
	}
	s, _ := value.(string)
	return html.UnescapeString(s)
}
