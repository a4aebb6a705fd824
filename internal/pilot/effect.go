package pilot

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"awr/browser"
	"awr/internal/text"
)

const (
	mostFacts   = 3
	longestFact = 120
)

// Effect is what a step did, in terms that outlast a page's IDs and layout.
type Effect struct {
	// Path is that of the address which the step led to.
	Path string `json:"path,omitempty"`
	// One of Appeared must be shown afterwards. Without any, one of Gone must have gone.
	Appeared []string `json:"appeared,omitempty"`
	Gone     []string `json:"gone,omitempty"`
}

// facts are what a page shows, each as a line. Those most likely to tell an outcome are first.
func facts(sight *Sight) []string {
	var telling, others []string
	for _, item := range sight.Items {
		if fact := factOf(item); slices.Contains([]string{"status", "alert", "heading"}, item.Role) && fact != "" {
			telling = append(telling, fact)
		} else if fact != "" {
			others = append(others, fact)
		}
	}
	return append(telling, others...)
}

func factOf(item browser.Item) string {
	fact := item.Name
	if item.Value != "" {
		fact = strings.TrimPrefix(fact+" = "+item.Value, " = ")
	}
	for _, state := range item.States {
		if state == "checked" || state == "expanded" || state == "selected" || state == "pressed" {
			fact += " (" + state + ")"
		}
	}
	if !text.HasWord(fact) {
		return ""
	}
	return fact
}

func placeOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if route, _, _ := strings.Cut(parsed.Fragment, "?"); strings.Contains(route, "/") {
		return parsed.Path + "#" + route // An app that routes by fragment.
	}
	return parsed.Path
}

func effectOf(before, after *Sight) (effect Effect) {
	if place := placeOf(after.URL); place != placeOf(before.URL) {
		// What another page shows may differ from day to day. Its place does not.
		return Effect{Path: place}
	}
	was, is := facts(before), facts(after)
	if effect.Appeared = lacking(is, was); len(effect.Appeared) == 0 {
		effect.Gone = lacking(was, is)
	}
	return effect
}

// lacking returns the first few of some facts that others do not have as often.
func lacking(some, others []string) (found []string) {
	counts := map[string]int{}
	for _, fact := range others {
		counts[fact]++
	}
	for _, fact := range some {
		if counts[fact]--; counts[fact] < 0 && len(found) < mostFacts && len([]rune(fact)) <= longestFact && !slices.Contains(found, fact) {
			found = append(found, fact)
		}
	}
	return found
}

var serials = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[0-9a-fA-F-]*\d[0-9a-fA-F-]*\b|\d+`) })

// shape is a text without the numbers and IDs that differ from run to run.
func shape(s string) string { return serials().ReplaceAllString(strings.ToLower(text.Line(s)), "#") }

// missed says how a step fell short of its effect, or returns "".
func (e Effect) missed(before, after *Sight) string {
	count := func(sight *Sight, fact string, form func(string) string) (n int) {
		for _, shown := range facts(sight) {
			if form(shown) == form(fact) {
				n++
			}
		}
		return n
	}
	switch place := placeOf(after.URL); {
	case e.Path != "" && shape(place) != shape(e.Path):
		return fmt.Sprintf("it should have led to %s, but the page is at %s", e.Path, place)
	case len(e.Appeared) > 0 && !slices.ContainsFunc(e.Appeared, func(fact string) bool { return count(after, fact, shape) > 0 }):
		return fmt.Sprintf("the page should show %q, and does not", e.Appeared[0])
	case len(e.Gone) > 0 && !slices.ContainsFunc(e.Gone, func(fact string) bool {
		return count(after, fact, text.Line) < max(count(before, fact, text.Line), 1)
	}):
		return fmt.Sprintf("%q should have gone, and has not", e.Gone[0])
	}
	return ""
}
