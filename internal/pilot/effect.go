package pilot

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"awr/internal/base/live"
	"awr/internal/base/text"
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
	// Checked is the state that a box was left in.
	Checked *bool `json:"checked,omitempty"`
	// Status is that of an error page which the step led to.
	Status int `json:"status,omitempty"`
	// Writes are the requests that the site took, as "POST /orders". None of them may fail.
	Writes []string `json:"writes,omitempty"`
}

// facts are what a page shows, each as a line, in the roles given or else in all.
func facts(observed *Observation, roles ...string) (found []string) {
	for _, item := range observed.Items {
		if fact := factOf(item); fact != "" && !item.Ticking && (len(roles) == 0 || slices.Contains(roles, item.Role)) {
			found = append(found, fact)
		}
	}
	return found
}

func factOf(item live.Item) string {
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

func routeOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if route, _, _ := strings.Cut(parsed.Fragment, "?"); strings.Contains(route, "/") {
		return parsed.Path + "#" + route // An app that routes by fragment.
	}
	return parsed.Path
}

func effectOf(move Move, before, after *Observation) (effect Effect) {
	// Only the most telling kind is kept, since a "Close" comes with an error as with a success.
	kinds := [][]string{{"status", "alert"}, {"heading"}, {"text"}, nil}
	if place := routeOf(after.URL); place != routeOf(before.URL) {
		// What another page shows may differ from day to day, but a form's answer tells how it went.
		if effect.Path, kinds = place, kinds[:2]; !move.Submit && (move.Target == nil || move.Target.Role != "button") {
			return effect
		}
	} else if item := itemAt(after, move.ref()); item != nil && move.Action == "click" && slices.Contains([]string{"checkbox", "radio", "switch"}, item.Role) {
		return Effect{Checked: new(isChecked(item))}
	} else if item != nil && move.fills() {
		kinds = [][]string{{item.Role}} // What else it brings depends on the value.
	}
	for _, roles := range kinds {
		if effect.Appeared = lacking(facts(after, roles...), facts(before, roles...)); len(effect.Appeared) > 0 {
			return effect
		}
	}
	if effect.Path == "" && !move.fills() {
		effect.Gone = lacking(facts(before), facts(after))
	}
	return effect
}

func isChecked(item *live.Item) bool {
	return item != nil && slices.Contains(item.States, "checked")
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

var serials = text.Pattern(`\b[0-9a-fA-F-]*\d[0-9a-fA-F-]*\b|\d+`)

// maskSerials is a text without the numbers and IDs that may differ from run to run. Those that
// are named may not.
func maskSerials(s string, named []string) string {
	line := strings.TrimSuffix(strings.ToLower(text.Line(s)), " =") // A field that was left empty.
	return serials().ReplaceAllStringFunc(line, func(serial string) string {
		if slices.Contains(named, serial) {
			return serial
		}
		return "#"
	})
}

// serialsIn returns the numbers and IDs of some texts that are too long to recur by chance.
func serialsIn(texts ...string) []string {
	found := serials().FindAllString(strings.ToLower(strings.Join(texts, " ")), -1)
	return slices.DeleteFunc(found, func(serial string) bool { return len(serial) < shortestVariable })
}

// missed says how a step fell short of its effect, or returns "". named is as for [maskSerials].
func (s RecordedStep) missed(before, after *Observation, named []string) string {
	e, was, is := s.Effect, map[string]int{}, map[string]int{}
	for _, fact := range facts(before) {
		was[fact]++
	}
	for _, fact := range facts(after) {
		is[fact]++
	}
	hasAppeared := func(wanted string) bool {
		form := maskSerials(wanted, named)
		for fact, count := range is {
			// With other numbers it must be new, or "Cart: 0" would pass for "Cart: 1".
			if fact == wanted || (count > was[fact] || s.fills()) && maskSerials(fact, named) == form {
				return true
			}
		}
		return false
	}
	switch place := routeOf(after.URL); {
	case e.Path != "" && maskSerials(place, named) != maskSerials(e.Path, named):
		return fmt.Sprintf("it should have led to %s, but the page is at %s", e.Path, place)
	case e.Checked != nil && isChecked(itemAt(after, s.ref())) != *e.Checked:
		return "the box is not as it was recorded"
	case len(e.Appeared) > 0 && !slices.ContainsFunc(e.Appeared, hasAppeared):
		return fmt.Sprintf("the page should show %q, and does not", e.Appeared[0])
	case len(e.Gone) > 0 && !slices.ContainsFunc(e.Gone, func(fact string) bool { return is[fact] < max(was[fact], 1) }):
		return fmt.Sprintf("%q should have gone, and has not", e.Gone[0])
	}
	return ""
}
