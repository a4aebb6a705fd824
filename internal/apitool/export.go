package apitool

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"awr/internal/base/schema"
)

// These extensions carry what OpenAPI has no word for through an export and an import.
const (
	// StyleExtension is an [Encoding]'s style that is not one of OpenAPI's.
	StyleExtension = "x-awr-style"
	// LoginExtension marks the security scheme that stands for a browser's login.
	LoginExtension = "x-awr-login"
	// DefaultsExtension has an operation's [HTTP.Defaults].
	DefaultsExtension = "x-awr-defaults"
	// PrefixExtension is an [Auth]'s prefix.
	PrefixExtension = "x-awr-prefix"
)

// PlainDefName makes a name that is allowed for a component, and needs no escape in a reference.
func PlainDefName(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, name)
}

type exporter struct {
	paths                     map[string]map[string]any
	schemas, securitySchemes  map[string]any
	schemaNames, operationIDs NameSet
	// defNames are the components' names for the definitions of the source being exported.
	defNames map[string]string
}

// Export describes the tools as OpenAPI 3.1, and says which it had to leave out.
func (c Catalog) Export() (document map[string]any, skipped []string) {
	e := exporter{paths: map[string]map[string]any{}, schemas: map[string]any{}, securitySchemes: map[string]any{}, schemaNames: NameSet{}, operationIDs: NameSet{}}
	var names []string
	for _, collection := range c {
		names = append(names, collection.Name)
		for _, source := range collection.Sources {
			skipped = append(skipped, e.addSource(source)...)
		}
	}
	return map[string]any{
		"openapi": "3.1.0", "info": map[string]any{"title": strings.Join(names, ", "), "version": "1"},
		"paths": e.paths, "components": map[string]any{"schemas": e.schemas, "securitySchemes": e.securitySchemes},
	}, skipped
}

func (e *exporter) addSource(source *Source) (skipped []string) {
	e.defNames = map[string]string{}
	if slices.ContainsFunc(source.Tools, func(t *Tool) bool { return e.obstacle(t) == "" }) {
		for _, name := range slices.Sorted(maps.Keys(source.Defs)) {
			e.defNames[name] = e.schemaNames.Claim(PlainDefName(name))
		}
		for name, schema := range source.Defs {
			e.schemas[e.defNames[name]] = e.schema(schema)
		}
	}
	for _, tool := range source.Tools {
		if obstacle := e.obstacle(tool); obstacle != "" {
			skipped = append(skipped, fmt.Sprintf("%s: %s", tool.Name, obstacle))
			continue
		}
		if e.paths[tool.Path()] == nil {
			e.paths[tool.Path()] = map[string]any{}
		}
		e.paths[tool.Path()][strings.ToLower(tool.Method())] = e.operation(tool)
	}
	return skipped
}

// obstacle says why OpenAPI cannot hold a tool, if it cannot.
func (e *exporter) obstacle(tool *Tool) string {
	switch method := strings.ToLower(tool.Method()); {
	case tool.HTTP == nil:
		return "it is an MCP tool"
	case tool.HTTP.GraphQL != nil:
		return "it is a GraphQL operation"
	case tool.HTTP.Body != nil && tool.HTTP.Body.Template != "":
		return "its body is a template"
	case !slices.Contains([]string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}, method):
		return "OpenAPI 3.1 has no method " + tool.Method()
	case e.paths[tool.Path()][method] != nil:
		return "another tool has its method and path"
	}
	return ""
}

// schema copies a schema, with its references pointed at the components.
func (e *exporter) schema(described Schema) any {
	return schema.Rewrite(described, func(value any) any {
		part, _ := value.(Schema)
		ref, _ := part["$ref"].(string)
		if name, isDef := strings.CutPrefix(ref, schema.DefsPrefix); isDef {
			part["$ref"] = "#/components/schemas/" + e.defNames[name]
		}
		return value
	})
}

func (e *exporter) operation(tool *Tool) map[string]any {
	response := map[string]any{"description": "The reply."}
	if content := e.replyContent(tool); len(content) > 0 {
		response["content"] = content
	}
	operation := map[string]any{"operationId": e.operationIDs.Claim(tool.Name), "responses": map[string]any{"200": response}}
	setUnlessZero(operation, "summary", tool.Summary)
	setUnlessZero(operation, "description", tool.Description)
	setUnlessZero(operation, "deprecated", tool.Deprecated)
	if len(tool.Tags) > 0 {
		operation["tags"] = tool.Tags
	}
	if tool.HTTP.BaseURL != "" {
		operation["servers"] = []any{map[string]any{"url": tool.HTTP.BaseURL}}
	}
	for _, way := range tool.ways() {
		requirement := map[string]any{}
		for _, auth := range way {
			requirement[e.securityScheme(auth)] = append([]any{}, schema.Enum(strings.Fields(auth.Scopes))...)
		}
		ways, _ := operation["security"].([]any)
		operation["security"] = append(ways, requirement)
	}
	if len(tool.HTTP.Defaults) > 0 {
		operation[DefaultsExtension] = tool.HTTP.Defaults
	}
	arguments, required := tool.Source.Properties(tool.Input)
	var parameters []any
	for _, p := range tool.HTTP.Parameters {
		if p.In == "header" && p.Name == "Accept" {
			delete(arguments, p.Argument)
			continue
		}
		parameter := map[string]any{"content": jsonContent(e.schema(arguments[p.Argument]))}
		if p.Style != "json" {
			parameter = p.export(p.In)
			parameter["schema"] = e.schema(arguments[p.Argument])
		}
		parameter["name"], parameter["in"] = p.Name, p.In
		setUnlessZero(parameter, "required", p.In == "path" || slices.Contains(required, p.Argument))
		setUnlessZero(parameter, "x-multi-segment", p.HasSlashes)
		setUnlessZero(parameter, "x-allow-empty", p.MayBeEmpty)
		parameters = append(parameters, parameter)
		delete(arguments, p.Argument)
	}
	if parameters != nil {
		operation["parameters"] = parameters
	}
	if body := tool.HTTP.Body; body != nil {
		schema := arguments[body.Argument]
		if body.Argument == "" {
			schema = bodyOf(arguments, required, tool.Input["additionalProperties"] == true)
		}
		operation["requestBody"] = e.body(body, schema)
	}
	return operation
}

// replyContent has each media type that a call may ask for.
func (e *exporter) replyContent(tool *Tool) map[string]any {
	arguments, _ := tool.Source.Properties(tool.Input)
	types, content := []string{tool.HTTP.Accept}, map[string]any{}
	for _, p := range tool.HTTP.Parameters {
		if p.In == "header" && p.Name == "Accept" {
			types = append(types, schema.ListOf[string](arguments[p.Argument]["enum"])...)
		}
	}
	for _, mediaType := range types {
		if len(tool.Output) > 0 {
			content[cmp.Or(mediaType, MediaJSON)] = map[string]any{"schema": e.schema(tool.Output)}
		} else if mediaType != "" {
			content[mediaType] = map[string]any{}
		}
	}
	return content
}

// bodyOf is the schema of a body whose fields are arguments.
func bodyOf(fields map[string]Schema, required []string, isOpen bool) Schema {
	properties := Schema{}
	for name, field := range fields {
		properties[name] = field
	}
	schema := Schema{"type": "object", "properties": properties}
	if required = slices.DeleteFunc(required, func(name string) bool { return fields[name] == nil }); len(required) > 0 {
		schema["required"] = required
	}
	setUnlessZero(schema, "additionalProperties", isOpen)
	return schema
}

func (e *exporter) body(body *Body, schema Schema) map[string]any {
	media, encodings := map[string]any{"schema": e.schema(schema)}, map[string]any{}
	for name, encoding := range body.Fields {
		encodings[name] = encoding.export("query")
	}
	if len(encodings) > 0 {
		media["encoding"] = encodings
	}
	return map[string]any{"required": body.Required, "content": map[string]any{body.ContentType: media}}
}

// export gives an encoding's fields for a place. A form's field is written as a query's is.
func (e Encoding) export(in string) map[string]any {
	styles := map[string][]string{
		"path": {"simple", "label", "matrix"}, "query": {"form", "spaceDelimited", "pipeDelimited", "deepObject"}, "header": {"simple"}, "cookie": {"form"},
	}
	fields := map[string]any{}
	if slices.Contains(styles[in], e.Style) {
		fields["style"] = e.Style
	} else {
		setUnlessZero(fields, StyleExtension, e.Style)
	}
	if e.Explode != nil {
		fields["explode"] = *e.Explode
	}
	setUnlessZero(fields, "allowReserved", e.AllowReserved && in == "query")
	setUnlessZero(fields, "contentType", e.ContentType)
	return fields
}

func (e *exporter) securityScheme(auth Auth) (name string) {
	scheme := map[string]any{"type": "http", "scheme": auth.Kind}
	switch auth.Kind {
	case "apiKey":
		scheme = map[string]any{"type": "apiKey", "in": auth.In, "name": auth.Name}
	case "cookie":
		scheme = map[string]any{"type": "apiKey", "in": "cookie", "name": "session", LoginExtension: true, "description": "The cookies of a browser's login."}
	}
	if setUnlessZero(scheme, PrefixExtension, auth.Prefix); auth.TokenURL != "" {
		scheme = map[string]any{"type": "oauth2", "flows": map[string]any{"clientCredentials": map[string]any{"tokenUrl": auth.TokenURL, "scopes": map[string]any{}}}}
	}
	name = PlainDefName(cmp.Or(auth.Scheme, strings.TrimRight(auth.Kind+"."+auth.In+"."+auth.Name, ".")))
	for e.securitySchemes[name] != nil && !reflect.DeepEqual(e.securitySchemes[name], scheme) {
		name += "_"
	}
	e.securitySchemes[name] = scheme
	return name
}

func jsonContent(schema any) map[string]any {
	return map[string]any{"application/json": map[string]any{"schema": schema}}
}

func setUnlessZero[T comparable](fields map[string]any, key string, value T) {
	var zero T
	if value != zero {
		fields[key] = value
	}
}
