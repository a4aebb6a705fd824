package triage

import (
	"slices"
	"strings"
	"sync"

	"awr/internal/base/text"
	"awr/reader"
)

// mostScripts bounds those that are fetched, and mostNames what is kept of each.
const mostScripts, mostNames = 200, 5000

var (
	literal = text.Pattern("(ById\\(\\s*|ClassName\\(\\s*)?(?:\"([^\"\\\\\\n]{1,200})\"|'([^'\\\\\\n]{1,200})'|`([^`\\\\\\n]{1,200})`)")
	name    = text.Pattern(`[.#/][\w-]+`)
)

// sought returns the IDs, classes and names of a page that its scripts mention.
func (t *Triage) sought(traits reader.Traits) (found []string) {
	add := func(names []string) {
		for _, name := range names {
			if traits.Names[name] {
				found = append(found, name)
			}
		}
	}
	for _, code := range traits.Inline {
		add(namesIn(code))
	}
	for _, address := range traits.Files {
		t.mu.Lock()
		if t.named[address] == nil && len(t.named) < mostScripts && traits.Load != nil && strings.HasPrefix(address, traits.Origin+"/") {
			load := traits.Load
			t.named[address] = sync.OnceValue(func() []string { return namesIn(string(load(address))) })
		}
		named := t.named[address]
		if t.mu.Unlock(); named != nil {
			add(named())
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// namesIn returns what the strings of a script have that could be a selector or a part of a path.
func namesIn(code string) (names []string) {
	for _, parts := range literal().FindAllStringSubmatch(code, -1) {
		quoted := parts[2] + parts[3] + parts[4]
		switch {
		case parts[1] != "":
			quoted = map[byte]string{'B': "#", 'C': "."}[parts[1][0]] + quoted
		case strings.HasSuffix(quoted, ".html"):
			quoted = "/" + quoted
		case !strings.HasPrefix(quoted, "/"):
			quoted = strings.ReplaceAll(quoted, "/", " ") // Such as a media type, or an end tag.
		}
		names = append(names, name().FindAllString(quoted, -1)...)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	return names[:min(len(names), mostNames)]
}
