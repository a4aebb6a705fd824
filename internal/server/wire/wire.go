// Package wire holds what HTTP and MCP share, since the clients of both send fields: how they are
// described, how they choose a view, and how hints name them.
package wire

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"awr/browser"
	"awr/internal/base/schema"
	"awr/output"
)

// serverFlags are the settings that only whoever starts the server can give.
var serverFlags = []string{"allow-private", "base-url", "corpus", "engine", "model", "provider"}

// Dialect spells the settings that a request has fields for, as timeoutMs or offset=40.
func Dialect(request reflect.Type) output.Dialect {
	return output.Dialect{Spell: func(name, value string) string {
		if slices.Contains(serverFlags, name) {
			return output.Flag(name, value)
		}
		m, ok := memberFor(request, name)
		if ok && m.Type.Kind() == reflect.Bool {
			value = "true"
		}
		if !ok || value == "" {
			return m.Name
		}
		return m.Name + "=" + value
	}}
}

// memberFor finds a setting's field in a request, or in the actions that it lists.
func memberFor(request reflect.Type, setting string) (schema.Member, bool) {
	plain := strings.NewReplacer("-", "", "_", "", "Ms", "").Replace
	for _, m := range schema.Members(request) {
		if strings.EqualFold(plain(m.Name), plain(setting)) {
			return m, true
		} else if m.Name == "actions" && m.Type.Elem().Kind() == reflect.Struct {
			if inner, ok := memberFor(m.Type.Elem(), setting); ok {
				return inner, true
			}
		}
	}
	return schema.Member{}, false
}

// Schema describes a request. One that has more to say than its tags can has an Amend method.
func Schema(request reflect.Type) *jsonschema.Schema {
	described := schema.For(request)
	if amender, ok := reflect.Zero(request).Interface().(interface{ Amend(*jsonschema.Schema) }); ok {
		amender.Amend(described)
	}
	return described
}

// OfferChoices gives the schema of an action the kinds, and the choices of their fields.
func OfferChoices(action *jsonschema.Schema, kindField string) {
	for _, kind := range browser.Kinds() {
		action.Properties[kindField].Enum = append(action.Properties[kindField].Enum, kind.Name)
		for _, param := range kind.Params {
			property := action.Properties[param.Name]
			if property != nil && param.Choices != nil {
				cmp.Or(property.Items, property).Enum = schema.Enum(param.Choices)
			}
		}
	}
}

// ExplainFields says of each field of an action's schema which kinds take it, and for what.
func ExplainFields(action *jsonschema.Schema) {
	type meaning struct{ field, help string }
	var meanings []meaning
	kinds := map[meaning][]string{}
	for _, kind := range append(browser.Kinds(), browser.Kind{Name: "Any kind", Params: browser.CommonParams()}) {
		for _, param := range kind.Params {
			for _, m := range []meaning{{param.Name, param.Help}, {param.Or, "a CSS selector, in place of " + param.Name}} {
				if kinds[m] == nil && m.field != "" {
					meanings = append(meanings, m)
				}
				kinds[m] = append(kinds[m], kind.Name)
			}
		}
	}
	for _, m := range meanings {
		property := action.Properties[m.field]
		property.Description = strings.TrimSpace(property.Description + " " + strings.Join(kinds[m], ", ") + ": " + m.help + ".")
	}
}
