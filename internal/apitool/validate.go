package apitool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"awr/internal/base/text"
	"awr/output"
)

const (
	// MaxArguments is the most bytes of JSON that a call takes.
	MaxArguments = 16 << 20
	mostProblems = 20
	// stepsPerByte bounds the work on unions within unions. What is left is for the server to judge.
	stepsPerByte = 1000
)

// Validate names each argument that is wrong, missing or unknown.
func (t *Tool) Validate(args json.RawMessage) error {
	_, err := t.arguments(args)
	return err
}

// arguments decodes and checks a call's arguments. Numbers stay as they were written.
func (t *Tool) arguments(raw json.RawMessage) (map[string]any, error) {
	if len(raw) > MaxArguments {
		return nil, output.TooLarge.Errorf("the arguments are over %d MB", MaxArguments>>20).WithHint("Send less in one call.")
	}
	var decoded any
	if len(bytes.TrimSpace(raw)) > 0 {
		if err := json.Unmarshal(raw, new(json.RawMessage)); err != nil {
			return nil, output.Usage.Errorf("the arguments are not JSON: %w", err).WithHint(`Write an object, as {"id": 7}.`)
		}
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.UseNumber()
		_ = decoder.Decode(&decoded) // It is valid.
	}
	args, isObject := decoded.(map[string]any)
	if decoded == nil {
		args = map[string]any{}
	} else if !isObject {
		return nil, output.Usage.Errorf("the arguments must be an object, not %s", brief(decoded)).WithHint("%s", t.signature())
	}
	c := checker{source: t.Source, steps: stepsPerByte * (len(raw) + 100), patterns: map[string]*regexp.Regexp{}}
	problems := t.unwrapBody(args)
	if t.HTTP != nil {
		for _, parameter := range t.HTTP.Parameters {
			if args[parameter.Argument] == nil { // A URL or a header has no way to say null.
				delete(args, parameter.Argument)
			}
		}
	}
	if problems = append(problems, c.check(t.Input, args, "", nil)...); len(problems) == 0 {
		return args, nil
	}
	if len(problems) > mostProblems {
		problems = append(problems[:mostProblems], fmt.Sprintf("and %d more", len(problems)-mostProblems))
	}
	return nil, output.Usage.Errorf("bad arguments for %s: %s", t.Name, text.Line(strings.Join(problems, "; "))).WithHint("%s", t.signature())
}

// signature lists the valid arguments, with the required ones first.
func (t *Tool) signature() string {
	properties, required := t.Source.Properties(t.Input)
	var names []string
	for _, name := range required {
		names = append(names, name+" (required)")
		delete(properties, name)
	}
	if names = append(names, slices.Sorted(maps.Keys(properties))...); len(names) == 0 {
		return "It takes no arguments."
	}
	return "It takes " + text.Clip(text.Line(strings.Join(names, ", ")), 1500) + "."
}

// unwrapBody takes the fields out of {"body": {...}}, where they belong beside the parameters.
func (t *Tool) unwrapBody(args map[string]any) (problems []string) {
	fields, isObject := args["body"].(map[string]any)
	if !isObject || t.HTTP == nil || t.HTTP.Body == nil || t.HTTP.Body.Argument != "" {
		return nil
	}
	properties, _ := t.Source.Properties(t.Input)
	if own, isField := properties["body"]; isField && hasType(t.Source.Resolve(own), fields) {
		return nil
	}
	delete(args, "body")
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if slices.ContainsFunc(t.HTTP.Parameters, func(p Parameter) bool { return p.Argument == name }) {
			problems = append(problems, name+" belongs beside body, not in it")
		} else if _, twice := args[name]; twice {
			problems = append(problems, name+" is given both in body and beside it")
		}
		args[name] = fields[name]
	}
	return problems
}

// checker compares values with schemas. Descriptions are seldom exact, so it reads oneOf as anyOf
// and leaves formats to the server.
type checker struct {
	source   *Source
	steps    int
	patterns map[string]*regexp.Regexp
}

// check lists what is wrong with the value at a place. entered has the references that are being
// applied to this same value, so that a cycle ends.
func (c *checker) check(schema Schema, value any, place string, entered []string) (problems []string) {
	if c.steps--; c.steps < 0 || value == nil && schema["nullable"] == true {
		return nil
	}
	must := func(format string, args ...any) []string {
		return []string{strings.TrimSpace(place + " must " + fmt.Sprintf(format, args...))}
	}
	if !hasType(schema, value) {
		return must("be of type %s, not %s", strings.Join(typesOf(schema), " or "), brief(value))
	}
	if ref, _ := schema["$ref"].(string); ref != "" && !slices.Contains(entered, ref) {
		entered = append(slices.Clip(entered), ref)
		problems = c.check(c.source.Defs[strings.TrimPrefix(ref, DefsPrefix)], value, place, entered)
	}
	if choices := choicesOf(schema); len(choices) > 0 && (value != nil || schema["type"] == nil) && !slices.Contains(choices, canonical(value)) {
		return must("be one of %s, not %s", text.Clip(strings.Join(choices, ", "), 600), brief(value))
	}
	if limit := c.brokenLimit(schema, value); limit != "" {
		problems = append(problems, must("%s", limit)...)
	}
	for _, part := range listOf[Schema](schema["allOf"]) {
		problems = append(problems, c.check(part, value, place, entered)...)
	}
	for _, union := range []string{"anyOf", "oneOf"} {
		problems = append(problems, c.checkUnion(listOf[Schema](schema[union]), value, place, entered)...)
	}
	switch value := value.(type) {
	case map[string]any:
		problems = append(problems, c.checkObject(schema, value, place)...)
	case []any:
		items, _ := schema["items"].(Schema)
		for i := len(listOf[Schema](schema["prefixItems"])); items != nil && i < len(value); i++ {
			problems = append(problems, c.check(items, value[i], place+"["+strconv.Itoa(i)+"]", nil)...)
		}
	}
	return problems
}

// checkUnion passes a value that fits any branch, and otherwise says what each one wants.
func (c *checker) checkUnion(branches []Schema, value any, place string, entered []string) []string {
	var wants []string
	for _, branch := range branches {
		problems := c.check(branch, value, place, entered)
		if len(problems) == 0 {
			return nil
		}
		wants = append(wants, text.Clip(strings.Join(problems, " and "), 200))
	}
	if len(wants) < 2 {
		return wants
	}
	return []string{"no allowed form fits (" + text.Clip(strings.Join(wants, " | "), 800) + ")"}
}

func (c *checker) checkObject(schema Schema, object map[string]any, place string) (problems []string) {
	properties, _ := schema["properties"].(Schema)
	within := func(name string) string { return strings.TrimPrefix(place+"."+text.Clip(name, 80), ".") }
	for _, name := range listOf[string](schema["required"]) {
		property, _ := properties[name].(Schema)
		if _, given := object[name]; !given && c.source.Resolve(property)["readOnly"] != true {
			problems = append(problems, within(name)+" is missing")
		}
	}
	others, valid := schema["additionalProperties"], ""
	if schema["patternProperties"] != nil {
		others = nil
	} else if others == false && place != "" { // The hint lists those of the top level.
		valid = " (valid: " + text.Clip(strings.Join(slices.Sorted(maps.Keys(properties)), ", "), 400) + ")"
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		property, known := properties[name]
		if !known {
			property = others
		}
		if own, isSchema := property.(Schema); isSchema {
			problems = append(problems, c.check(own, object[name], within(name), nil)...)
		} else if property == false {
			problems = append(problems, within(name)+" is unknown"+valid)
		}
	}
	return problems
}

// brokenLimit says which bound or pattern a value does not keep to, if any.
func (c *checker) brokenLimit(schema Schema, value any) string {
	between := func(size float64, least, most, format string) string {
		if bound, ok := numberOf(schema[least]); ok && size < bound {
			return fmt.Sprintf(format, "at least "+canonical(bound))
		}
		if bound, ok := numberOf(schema[most]); ok && size > bound {
			return fmt.Sprintf(format, "at most "+canonical(bound))
		}
		return ""
	}
	switch value := value.(type) {
	case json.Number:
		number, _ := value.Float64()
		if bound, ok := numberOf(schema["exclusiveMinimum"]); ok && number <= bound {
			return "be over " + canonical(bound)
		}
		if bound, ok := numberOf(schema["exclusiveMaximum"]); ok && number >= bound {
			return "be under " + canonical(bound)
		}
		return between(number, "minimum", "maximum", "be %s")
	case []any:
		return between(float64(len(value)), "minItems", "maxItems", "have %s items")
	case string:
		pattern, _ := schema["pattern"].(string)
		if _, tried := c.patterns[pattern]; !tried {
			c.patterns[pattern], _ = regexp.Compile(pattern) // What only JavaScript can read is left to the server.
		}
		if compiled := c.patterns[pattern]; compiled != nil && !compiled.MatchString(value) {
			return "match " + text.Clip(pattern, 200)
		}
		return between(float64(utf8.RuneCountInString(value)), "minLength", "maxLength", "have %s characters")
	}
	return ""
}

func typesOf(schema Schema) []string {
	if one, ok := schema["type"].(string); ok {
		return []string{one}
	}
	return listOf[string](schema["type"])
}

func hasType(schema Schema, value any) bool {
	types := typesOf(schema)
	allows := func(name string) bool { return len(types) == 0 || slices.Contains(types, name) }
	switch value := value.(type) {
	case string:
		return allows("string")
	case bool:
		return allows("boolean")
	case json.Number:
		number, _ := value.Float64()
		return allows("number") || allows("integer") && number == math.Trunc(number)
	case []any:
		return allows("array")
	case map[string]any:
		return allows("object")
	}
	return allows("null")
}

func choicesOf(schema Schema) (choices []string) {
	if only, ok := schema["const"]; ok {
		return []string{canonical(only)}
	}
	var list []any
	if schema["enum"] != nil {
		_ = json.Unmarshal(marshal(schema["enum"]), &list) // It may be a slice of any type.
	}
	for _, choice := range list {
		choices = append(choices, canonical(choice))
	}
	return choices
}

func numberOf(value any) (float64, bool) {
	if value == nil {
		return 0, false
	}
	number, err := strconv.ParseFloat(fmt.Sprint(value), 64)
	return number, err == nil
}

// canonical is the same for equal values, such as 1 and 1.0.
func canonical(value any) string {
	if number, ok := value.(json.Number); ok {
		value, _ = number.Float64()
	}
	return string(marshal(value))
}

func brief(value any) string { return text.Clip(string(marshal(value)), 60) }

// marshal encodes what was decoded from JSON, which cannot fail.
func marshal(value any) []byte {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(encoded.Bytes())
}
