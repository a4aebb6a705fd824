package apitool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"awr/internal/base/rank"
	"awr/internal/base/schema"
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

// How well a tool supplies an argument, from worst to best.
const (
	noSupply     = iota
	searches     // It searches everything, and its reply is not described.
	mentions     // Its reply has a field of the argument's name.
	namesRecords // Its path ends in that kind of record.
	hasRecords   // Its reply has such records, with their IDs.
	listsRecords // Its reply has a list of them.
	isParent     // Its path is the one that the argument extends.
)

func (t *Tool) likelySupplier(argument string) (best *Tool) {
	listPath, _, inPath := strings.Cut(t.Path(), "/{"+argument+"}")
	key := rank.Key(argument)
	isID := strings.HasSuffix(key, "id")
	if !inPath && !isID && !strings.HasSuffix(key, "key") && !strings.HasSuffix(key, "reference") {
		key += "id" // As "channel" stands for a channel's ID.
	}
	bestFit, fewest := noSupply, 0
	for _, other := range t.Source.Tools {
		_, needs := t.Source.Properties(other.Input)
		if other == t || other.Writes || slices.Contains(needs, argument) {
			continue
		}
		fit, end := noSupply, rank.Key(path.Base(other.Path()))
		switch {
		case inPath && strings.TrimSuffix(other.Path(), "/") == listPath:
			fit = isParent
		case key == "id":
		case len(other.Output) > 0:
			fit = t.Source.supply(other.Output, key, other.subject(), fieldDepth)
		case end+"id" == key && !strings.HasSuffix(other.Path(), "}"):
			fit = namesRecords
		case isID && end == rank.Key("search"):
			fit = searches
		}
		isSimpler := best != nil && cmp.Or(len(needs)-fewest, len(other.Path())-len(best.Path())) < 0
		if fit > bestFit || fit == bestFit && isSimpler {
			best, bestFit, fewest = other, fit, len(needs)
		}
	}
	return best
}

// supply says whether a reply has a field with this key, alone or after its owner's name.
func (s *Source) supply(schema Schema, key, owner string, depth int) int {
	fit := noSupply
	for _, record := range s.records(schema) {
		properties, _ := s.Properties(record)
		for name, property := range properties {
			switch own := rank.Key(name); {
			case own == "id" && rank.Key(owner)+own == key && depth > 1:
				if fit = max(fit, hasRecords); s.Resolve(schema)["type"] == "array" {
					return listsRecords
				}
			case own == key || own == "id" && rank.Key(owner)+own == key:
				fit = max(fit, mentions)
			case depth > 1:
				fit = max(fit, s.supply(property, key, name, depth-1))
			}
		}
	}
	return fit
}

// records lists a schema with its items and alternatives.
func (s *Source) records(described Schema) []Schema {
	found := []Schema{described}
	for i := 0; i < len(found) && i < schema.MaxRefChain; i++ {
		part := s.Resolve(found[i])
		found = append(found, schema.ListOf[Schema]([]any{part["items"]})...)
		for _, keyword := range []string{"items", "prefixItems", "oneOf", "anyOf"} {
			found = append(found, schema.ListOf[Schema](part[keyword])...)
		}
	}
	return found
}
