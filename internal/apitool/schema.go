package apitool

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"awr/internal/base/schema"
)

// Resolve follows a schema's reference, if it is one.
func (s *Source) Resolve(described Schema) Schema { return schema.Follow(described, s.Defs) }

// Properties returns the properties of an object's schema, with those of its allOf.
func (s *Source) Properties(object Schema) (properties map[string]Schema, required []string) {
	properties = map[string]Schema{}
	parts := []Schema{object}
	for i := 0; i < len(parts) && i < schema.MaxRefChain; i++ {
		part := s.Resolve(parts[i])
		own, _ := part["properties"].(map[string]any)
		for name, property := range own {
			described, _ := property.(Schema)
			properties[name] = s.refine(properties[name], described)
		}
		required = append(required, schema.ListOf[string](part["required"])...)
		parts = append(parts, schema.ListOf[Schema](part["allOf"])...)
	}
	slices.Sort(required)
	return properties, slices.Compact(required)
}

// refine joins two descriptions of one property. Where both have a keyword, the later one holds.
func (s *Source) refine(earlier, later Schema) Schema {
	if len(earlier) == 0 {
		return later
	}
	joined := Schema{}
	maps.Copy(joined, s.Resolve(earlier))
	maps.Copy(joined, s.Resolve(later))
	if s.Resolve(earlier)["properties"] != nil && s.Resolve(later)["properties"] != nil {
		return Schema{"allOf": []any{earlier, later}}
	}
	return joined
}

// Input is one input of a request, for [Source.NewHTTPTool].
type Input struct {
	Parameter
	Schema   Schema
	Required bool
}

// NewHTTPTool makes the tool of a request. The fields of a plain object body stand beside the
// parameters as arguments. Any other body, or one with a field of a parameter's name, is the
// argument "body". The source's Defs must be in place.
func (s *Source) NewHTTPTool(request HTTP, inputs []Input, body Schema) *Tool {
	properties, required := Schema{}, []any{}
	add := func(name, place string, schema Schema, isRequired bool) string {
		for properties[name] != nil {
			name = place + "_" + name
		}
		if properties[name] = orEmpty(schema); isRequired && (place == "path" || !request.repeatsCredential(name, place)) {
			required = append(required, name)
		}
		return name
	}
	for _, input := range inputs {
		input.Argument = add(cmp.Or(input.Argument, input.Name), input.In, input.Schema, input.Required || input.In == "path")
		request.Parameters = append(request.Parameters, input.Parameter)
	}
	input := Schema{"type": "object", "properties": properties, "additionalProperties": false}
	if request.Body != nil {
		fields, needed := s.Properties(body)
		whole := s.Resolve(body)
		names := slices.Sorted(maps.Keys(fields))
		isOpen := whole["properties"] != nil && whole["additionalProperties"] == true
		if len(fields) == 0 && !isOpen || whole["oneOf"] != nil || whole["anyOf"] != nil || slices.ContainsFunc(names, func(name string) bool { return properties[name] != nil }) {
			request.Body.Argument = add("body", "request", body, request.Body.Required)
		} else {
			if least, isSet := whole["minProperties"].(float64); isSet && request.Body.Required {
				input["minProperties"] = least + float64(len(required))
			}
			for _, name := range names {
				add(name, "", fields[name], slices.Contains(needed, name) && s.Resolve(fields[name])["readOnly"] != true)
			}
			input["additionalProperties"] = whole["additionalProperties"] != nil && whole["additionalProperties"] != false
		}
	}
	if len(required) > 0 {
		input["required"] = required
	}
	reads := slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, request.Method)
	return &Tool{Input: input, HTTP: &request, Writes: !reads}
}

// repeatsCredential reports whether an input is only another way to send the request's bearer token.
// Such an input is not required, so that nobody has to write a secret among the arguments.
func (h *HTTP) repeatsCredential(name, place string) bool {
	isJSONField := place == "" && h.Body != nil && strings.Contains(h.Body.ContentType, "json")
	return h.Auth != nil && h.Auth.Kind == "bearer" && !isJSONField && slices.Contains([]string{"token", "access_token"}, strings.ToLower(name))
}

func orEmpty(schema Schema) Schema {
	if schema == nil {
		return Schema{}
	}
	return schema
}
