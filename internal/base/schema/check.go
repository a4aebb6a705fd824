package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"awr/internal/base/text"
)

// DefsPrefix starts every reference that [Problems] follows.
const DefsPrefix = "#/$defs/"

// stepsPerByte bounds the work on unions within unions. What is left over passes.
const stepsPerByte = 1000

// demands word the keywords that are checked beside type and enum. Formats are not among them.
var demands = []struct{ keyword, words string }{
	{"exclusiveMinimum", "be over %s"}, {"exclusiveMaximum", "be under %s"},
	{"minimum", "be at least %s"}, {"maximum", "be at most %s"},
	{"minItems", "have at least %s items"}, {"maxItems", "have at most %s items"},
	{"minProperties", "have at least %s fields"},
	{"pattern", "match %s"},
	{"minLength", "have at least %s characters"}, {"maxLength", "have at most %s characters"},
}

// Problems names each place where a value breaks a schema, and what is valid there. All three are
// decoded JSON. Descriptions are seldom exact, so oneOf is read as anyOf.
//
// jsonschema-go judges each keyword. The walk is ours, since the library's stops at the first fault
// without saying where it is, never leaves a cycle, and refuses a whole schema for one bad keyword.
func Problems(schema map[string]any, defs map[string]map[string]any, value any) []string {
	c := checker{defs: defs, steps: stepsPerByte * (len(JSON(value)) + 100), rules: map[string]*jsonschema.Resolved{}}
	return c.check(schema, value, "", nil)
}

// HasType reports whether a value has one of a schema's types.
func HasType(schema map[string]any, value any) bool {
	return len(Problems(map[string]any{"type": schema["type"]}, nil, value)) == 0
}

type checker struct {
	defs  map[string]map[string]any
	steps int
	rules map[string]*jsonschema.Resolved
}

// breaks judges a value by one keyword. A keyword that cannot be read, such as a pattern that only
// JavaScript knows, allows anything.
func (c *checker) breaks(schema map[string]any, keyword string, value any) bool {
	setting, has := schema[keyword]
	if !has {
		return false
	}
	written := `{"` + keyword + `":` + JSON(setting) + "}"
	rule, known := c.rules[written]
	if parsed := new(jsonschema.Schema); !known {
		if (keyword == "const" || !strings.HasSuffix(written, ":[]}")) && json.Unmarshal([]byte(written), parsed) == nil {
			rule, _ = parsed.Resolve(nil)
		}
		c.rules[written] = rule
	}
	if number, ok := value.(json.Number); ok { // The library would take it for a string.
		float, _ := number.Float64()
		value = max(-math.MaxFloat64, min(float, math.MaxFloat64))
	}
	return rule != nil && rule.Validate(value) != nil
}

// check lists what is wrong with the value at a place. entered has the references that are being
// applied to this same value, so that a cycle ends.
func (c *checker) check(schema map[string]any, value any, place string, entered []string) (problems []string) {
	if c.steps--; c.steps < 0 || value == nil && schema["nullable"] == true {
		return nil
	}
	must := func(format string, args ...any) []string {
		return []string{strings.TrimSpace(place + " must " + fmt.Sprintf(format, args...))}
	}
	if c.breaks(schema, "type", value) {
		return must("be of type %s, not %s", strings.NewReplacer(`","`, " or ", `"`, "", "[", "", "]", "").Replace(JSON(schema["type"])), Brief(value))
	}
	if value != nil || schema["type"] == nil { // A type that allows null outweighs choices that forget it.
		if c.breaks(schema, "const", value) {
			return must("be %s, not %s", text.Clip(JSON(schema["const"]), 600), Brief(value))
		} else if c.breaks(schema, "enum", value) {
			var choices []json.RawMessage
			_ = json.Unmarshal([]byte(JSON(schema["enum"])), &choices) // It may be a slice of any type.
			return must("be one of %s, not %s", text.Clip(Join(choices, ", ", JSON), 600), Brief(value))
		}
	}
	if ref, _ := schema["$ref"].(string); ref != "" && !slices.Contains(entered, ref) {
		entered = append(slices.Clip(entered), ref)
		problems = c.check(c.defs[strings.TrimPrefix(ref, DefsPrefix)], value, place, entered)
	}
	for _, demand := range demands {
		if c.breaks(schema, demand.keyword, value) {
			bound, isText := schema[demand.keyword].(string)
			if !isText {
				bound = JSON(schema[demand.keyword])
			}
			problems = append(problems, must(demand.words, text.Clip(bound, 200))...)
		}
	}
	for _, part := range ListOf[map[string]any](schema["allOf"]) {
		problems = append(problems, c.check(part, value, place, entered)...)
	}
	for _, union := range []string{"anyOf", "oneOf"} {
		problems = append(problems, c.checkUnion(ListOf[map[string]any](schema[union]), value, place, entered)...)
	}
	switch value := value.(type) {
	case map[string]any:
		problems = append(problems, c.checkObject(schema, value, place)...)
	case []any:
		items, _ := schema["items"].(map[string]any)
		for i := len(ListOf[any](schema["prefixItems"])); items != nil && i < len(value); i++ {
			problems = append(problems, c.check(items, value[i], fmt.Sprintf("%s[%d]", place, i), nil)...)
		}
	}
	return problems
}

// checkUnion passes a value that fits any branch, and otherwise says what each one wants.
func (c *checker) checkUnion(branches []map[string]any, value any, place string, entered []string) []string {
	var wants []string
	for _, branch := range branches {
		problems := c.check(branch, value, place, entered)
		if len(problems) == 0 {
			return nil
		}
		if branch["type"] != "null" || len(wants) == 0 { // Whoever gave a value did not mean null.
			wants = append(wants, text.Clip(strings.Join(problems, " and "), 200))
		}
	}
	if len(wants) < 2 {
		return wants
	}
	return []string{"no allowed form fits (" + text.Clip(strings.Join(wants, " | "), 800) + ")"}
}

func (c *checker) checkObject(schema, object map[string]any, place string) (problems []string) {
	properties, _ := schema["properties"].(map[string]any)
	within := func(name string) string { return strings.TrimPrefix(place+"."+text.Clip(name, 80), ".") }
	for _, name := range ListOf[string](schema["required"]) {
		property, _ := properties[name].(map[string]any)
		if _, given := object[name]; !given && Follow(property, c.defs)["readOnly"] != true {
			problems = append(problems, within(name)+" is missing")
		}
	}
	others, valid := schema["additionalProperties"], ""
	if schema["patternProperties"] != nil {
		others = nil
	} else if others == false && place != "" { // The caller lists those of the top level.
		valid = " (valid: " + text.Clip(strings.Join(slices.Sorted(maps.Keys(properties)), ", "), 400) + ")"
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		property, known := properties[name]
		if !known {
			property = others
		}
		if own, isSchema := property.(map[string]any); isSchema {
			problems = append(problems, c.check(own, object[name], within(name), nil)...)
		} else if property == false {
			problems = append(problems, within(name)+" is unknown"+valid)
		}
	}
	return problems
}
