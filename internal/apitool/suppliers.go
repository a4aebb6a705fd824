package apitool

import (
	"cmp"
	"slices"
	"strings"

	"awr/internal/rank"
)

const (
	// mostSupplied is how many of a search's hits get their suppliers listed.
	mostSupplied = 3
	// fieldDepth is how far into a reply a supplied field is looked for.
	fieldDepth = 3
)

// supplier is a tool whose reply has the value for an argument of another.
type supplier struct {
	tool     *Tool
	argument string
}

// suppliers finds, for each required argument, the tool that was seen to supply it, or else the
// simplest one that lists its kind of record or has a field of its name.
func (t *Tool) suppliers() (found []supplier) {
	_, required := t.Source.Properties(t.Input)
	for _, argument := range required {
		if best := cmp.Or(t.linkedTo(argument), t.likelySupplier(argument)); best != nil {
			found = append(found, supplier{best, argument})
		}
	}
	return found
}

func (t *Tool) linkedTo(argument string) *Tool {
	for _, other := range t.Source.Tools {
		if slices.ContainsFunc(t.Links, func(l Link) bool { return l.Argument == argument && l.Tool == other.Name }) {
			return other
		}
	}
	return nil
}

func (t *Tool) likelySupplier(argument string) (best *Tool) {
	listPath, _, inPath := strings.Cut(t.Path(), "/{"+argument+"}")
	key, fewest := rank.Key(argument), 0
	if !inPath && !strings.HasSuffix(key, "id") && !strings.HasSuffix(key, "key") && !strings.HasSuffix(key, "reference") {
		key += "id" // As "channel" stands for a channel's ID.
	}
	for _, other := range t.Source.Tools {
		if other == t || other.Writes {
			continue
		}
		if inPath && other.Path() == listPath {
			return other
		}
		_, needs := t.Source.Properties(other.Input)
		if key != "id" && !slices.Contains(needs, argument) && (best == nil || len(needs) < fewest) &&
			t.Source.hasField(other.Output, key, other.subject(), fieldDepth) {
			best, fewest = other, len(needs)
		}
	}
	return best
}

// hasField reports whether a reply has a field with this key, alone or after its owner's name.
func (s *Source) hasField(schema Schema, key, owner string, depth int) bool {
	if items, isList := s.Resolve(schema)["items"].(Schema); isList {
		schema = items
	}
	properties, _ := s.Properties(schema)
	for name, property := range properties {
		if own := rank.Key(name); own == key || own == "id" && rank.Key(owner)+own == key || depth > 1 && s.hasField(property, key, name, depth-1) {
			return true
		}
	}
	return false
}
