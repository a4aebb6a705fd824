package pilot

import (
	"slices"
	"strconv"
	"strings"

	"awr/internal/base/live"
	"awr/internal/base/text"
	"awr/output"
)

// Target finds a link or a control again, whatever its ID, class or place.
type Target struct {
	Role string `json:"role"`
	Name string `json:"name"`
	// Context is the text of its row, item or card, or what tells it from others of its name.
	Context string `json:"context,omitempty"`
	// Ticking lets the numbers in Name differ, as those of a countdown do.
	Ticking bool `json:"ticking,omitempty"`
}

func (t Target) String() string {
	described := t.Role + " " + strconv.Quote(text.Clip(t.Name, 80))
	if t.Context != "" {
		described += " in " + strconv.Quote(text.Clip(t.Context, 120))
	}
	return described
}

func (t Target) sameNamed(observed *Observation) []live.Item {
	return slices.DeleteFunc(slices.Clone(observed.Items), func(item live.Item) bool {
		return item.Ref == "" || item.Role != t.Role || item.Name != t.Name && (!t.Ticking || maskSerials(item.Name, nil) != maskSerials(t.Name, nil))
	})
}

// isStill allows for a count in a name, and leaves the rest to the ID, which stays with its row.
func (t Target) isStill(now Target) bool {
	return t.Role == now.Role && maskSerials(t.Name, nil) == maskSerials(now.Name, nil)
}

func itemAt(observed *Observation, ref string) *live.Item {
	if at := slices.IndexFunc(observed.Items, func(item live.Item) bool { return ref != "" && item.Ref == ref }); at >= 0 {
		return &observed.Items[at]
	}
	return nil
}

// targetOf describes what an ID stands for, or is nil if that is not shown.
func targetOf(observed *Observation, ref string) *Target {
	item := itemAt(observed, ref)
	if item == nil {
		return nil
	}
	target := &Target{Role: item.Role, Name: item.Name, Ticking: item.Ticking}
	if (item.InRecord || len(target.sameNamed(observed)) > 1) && item.Context != item.Name {
		target.Context = item.Context
	}
	return target
}

// find returns the ID of the one element that fits. It never settles for a like one. Where
// its context holds values that the user has set, those alone say which row is meant.
func (t Target) find(observed *Observation, set []string) (string, error) {
	words := func(s string) []string { return slices.Sorted(strings.FieldsSeq(s)) } // Columns may move.
	fitting := slices.DeleteFunc(t.sameNamed(observed), func(item live.Item) bool {
		return t.Context != "" && !slices.Equal(words(item.Context), words(t.Context))
	})
	if len(fitting) == 0 && len(set) > 0 {
		fitting = slices.DeleteFunc(t.sameNamed(observed), func(item live.Item) bool {
			return slices.ContainsFunc(set, func(value string) bool { return !strings.Contains(" "+item.Context+" ", " "+text.Line(value)+" ") })
		})
	}
	if len(fitting) > 1 && t.Context == "" { // It was recorded with no text around it but its own.
		fitting = slices.DeleteFunc(fitting, func(item live.Item) bool { return item.Context != "" && item.Context != item.Name })
		if len(fitting) == 0 {
			fitting = t.sameNamed(observed)
		}
	}
	switch len(fitting) {
	case 0:
		return "", output.NotFound.Errorf("the page has no %s", t)
	case 1:
		return fitting[0].Ref, nil
	}
	return "", output.Conflict.Errorf("%d elements fit %s", len(fitting), t)
}

// pathTo returns the labels that lead to the menu entry with an ID, if there is one.
func pathTo(menus []live.Menu, ref string) []string {
	for _, menu := range menus {
		if menu.Ref == ref {
			return []string{menu.Label}
		}
		if rest := pathTo(menu.Children, ref); rest != nil {
			return append([]string{menu.Label}, rest...)
		}
	}
	return nil
}
