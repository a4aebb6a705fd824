package llmtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

var errNoContent = errors.New("'messages' must not be empty, and each must contain 'content'")

// The limits of OpenAI's strict mode.
const maxLevels, maxProperties, maxEnumValues = 10, 5000, 1000

// maxUnions is Anthropic's limit.
const maxUnions = 16

// schema has only the keywords that every provider takes.
type schema struct {
	Type, Description    string
	Properties           map[string]schema
	Required, Enum       []string
	AdditionalProperties *bool
	Items                *schema
	AnyOf                []schema
}

// checkSchema applies the rules of strict mode, and returns the actions on offer.
func checkSchema(source json.RawMessage, strict bool) ([]string, error) {
	decoder := json.NewDecoder(bytes.NewReader(source))
	decoder.DisallowUnknownFields()
	var root schema
	err := decoder.Decode(&root)
	switch {
	case err != nil:
	case !strict:
		err = errors.New("'strict' must be true")
	case root.Type != "object" || root.AnyOf != nil:
		err = errors.New("the root must be an object")
	default:
		err = new(tally).check(root, 1)
	}
	if err != nil {
		return nil, fmt.Errorf("invalid schema for response_format: %w", err)
	}
	var actions []string
	for _, branch := range root.Properties["decision"].AnyOf {
		actions = append(actions, branch.Properties["action"].Enum...)
	}
	return actions, nil
}

type tally struct{ properties, enumValues, unions int }

func (t *tally) check(s schema, level int) error {
	t.properties += len(s.Properties)
	t.enumValues += len(s.Enum)
	children := slices.Collect(maps.Values(s.Properties))
	switch {
	case t.properties > maxProperties, t.enumValues > maxEnumValues, s.Type == "object" && level > maxLevels:
		return errors.New("it is too large")
	case len(s.AnyOf) > 0 && s.Properties == nil:
		if children, t.unions = s.AnyOf, t.unions+1; t.unions > maxUnions {
			return errors.New("it has too many parameters with union types")
		}
	case s.Type == "object":
		if s.AdditionalProperties == nil || *s.AdditionalProperties {
			return errors.New("'additionalProperties' must be false")
		}
		if !slices.Equal(slices.Sorted(slices.Values(s.Required)), slices.Sorted(maps.Keys(s.Properties))) {
			return errors.New("'required' must list every property once")
		}
		level++
	case s.Type == "array" && s.Items != nil:
		children = []schema{*s.Items}
	case !slices.Contains([]string{"string", "integer", "number", "boolean", "null"}, s.Type):
		return fmt.Errorf("the type %q is unknown or incomplete", s.Type)
	}
	for _, child := range children {
		if err := t.check(child, level); err != nil {
			return err
		}
	}
	return nil
}
