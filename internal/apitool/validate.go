package apitool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"awr/internal/base/schema"
	"awr/internal/base/text"
	"awr/output"
)

const (
	// MaxArguments is the most bytes of JSON that a call takes.
	MaxArguments = 16 << 20
	mostProblems = 20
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
		decoded, _ = schema.Parse(raw) // It is valid.
	}
	args, isObject := decoded.(map[string]any)
	if decoded == nil {
		args = map[string]any{}
	} else if !isObject {
		return nil, output.Usage.Errorf("the arguments must be an object, not %s", brief(decoded)).WithHint("%s", t.signature())
	}
	problems := t.unwrapBody(args)
	if t.HTTP != nil {
		t.HTTP.addDefaults(args)
		for _, parameter := range t.HTTP.Parameters {
			if args[parameter.Argument] == nil { // A URL or a header has no way to say null.
				delete(args, parameter.Argument)
			}
		}
	}
	checked, input := maps.Clone(args), t.Input
	if name := t.SelectionArgument(); name != "" {
		delete(checked, name)
	}
	if t.HTTP != nil && t.HTTP.Body != nil && t.HTTP.Body.Template != "" && args[t.HTTP.Body.Argument] != nil {
		input = maps.Clone(input)
		input["required"] = schema.Enum(slices.DeleteFunc(schema.ListOf[string](input["required"]), func(name string) bool {
			return strings.Contains(t.HTTP.Body.Template, "{{"+name+"}}")
		}))
	}
	if problems = append(problems, schema.Problems(input, t.Source.Defs, checked)...); len(problems) == 0 {
		return args, nil
	}
	if len(problems) > mostProblems {
		problems = append(problems[:mostProblems], fmt.Sprintf("and %d more", len(problems)-mostProblems))
	}
	return nil, output.Usage.Errorf("bad arguments for %s: %s", t.Name, text.Line(strings.Join(problems, "; "))).WithHint("%s", t.signature())
}

func (h *HTTP) addDefaults(args map[string]any) {
	defaults := h.Defaults
	if h.GraphQL != nil && args["last"] != nil { // A connection takes one of the two.
		defaults = maps.Clone(defaults)
		delete(defaults, "first")
	}
	fillIn(args, defaults)
}

func fillIn(fields, defaults map[string]any) {
	for name, fallback := range defaults {
		given, isGiven := fields[name]
		inner, isObject := given.(map[string]any)
		if within, hasFields := fallback.(map[string]any); isObject && hasFields {
			fillIn(inner, within)
		} else if !isGiven {
			fields[name], _ = schema.Parse(marshal(fallback)) // A copy, with numbers as arguments have them.
		}
	}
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
	if own, isField := properties["body"]; isField && schema.HasType(t.Source.Resolve(own), fields) {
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

func brief(value any) string { return text.Clip(schema.JSON(value), 60) }

func marshal(value any) []byte { return []byte(schema.JSON(value)) }
