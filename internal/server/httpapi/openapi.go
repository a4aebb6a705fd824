package httpapi

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"awr/browser"
)

// describe writes the route table as OpenAPI.
func (s *Server) describe(context.Context, profileRequest) (reply, error) {
	paths := map[string]reply{}
	for _, route := range routes() {
		if paths[route.path] == nil {
			paths[route.path] = reply{}
		}
		paths[route.path][strings.ToLower(route.method)] = route.describe()
	}
	document := reply{
		"openapi": "3.1.0",
		"info": reply{
			"title": "awr browser", "version": "1",
			"description": "Drives a real browser. Open a tab, read the page, and act on the IDs in it. Each action says what changed.",
		},
		"servers": []reply{{"url": "/"}},
		"paths":   paths,
	}
	if s.config.Token != "" {
		document["components"] = reply{"securitySchemes": reply{"token": reply{"type": "http", "scheme": "bearer"}}}
		document["security"] = []reply{{"token": []string{}}}
	}
	return document, nil
}

func (r route) describe() reply {
	type failure struct {
		Error string `json:"error" required:"true" doc:"What went wrong, and what to do next."`
		Code  string `json:"code" required:"true" doc:"The kind of failure, such as usage, not_found, stale_ref or covered."`
		Hint  string `json:"hint" doc:"What to do next, alone. It may be empty."`
	}
	operation := reply{"operationId": r.id, "summary": r.summary, "responses": reply{
		"200":     reply{"description": "Done.", "content": jsonContent(reply{"type": "object"})},
		"default": reply{"description": "Refused or failed.", "content": jsonContent(schemaOf(reflect.TypeFor[failure]()))},
	}}
	parameters := []reply{}
	var body []member
	for _, m := range membersOf(r.request) {
		place := "query"
		if strings.Contains(r.path, "{"+m.name+"}") {
			place = "path"
		} else if r.method == http.MethodPost && m.name != "profile" {
			body = append(body, m)
			continue
		}
		parameters = append(parameters, reply{
			"name": m.name, "in": place, "required": m.isRequired(), "description": m.Tag.Get("doc"), "schema": m.schema(),
		})
	}
	operation["parameters"] = parameters
	if len(body) > 0 {
		operation["requestBody"] = reply{
			"required": slices.ContainsFunc(body, member.isRequired), "content": jsonContent(objectSchema(r.request, body)),
		}
	}
	return operation
}

func jsonContent(schema reply) reply { return reply{"application/json": reply{"schema": schema}} }

func (m member) schema() reply {
	schema := schemaOf(m.Type)
	if choices := m.choices(); len(choices) > 0 {
		schema["enum"] = choices
	}
	return schema
}

func schemaOf(t reflect.Type) reply {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Slice:
		return reply{"type": "array", "items": schemaOf(t.Elem())}
	case reflect.Struct:
		return objectSchema(t, membersOf(t))
	case reflect.Bool:
		return reply{"type": "boolean"}
	case reflect.Int:
		return reply{"type": "integer"}
	case reflect.Float64:
		return reply{"type": "number"}
	default:
		return reply{"type": "string"}
	}
}

func objectSchema(t reflect.Type, members []member) reply {
	var docs map[string]string
	if t != reflect.TypeFor[browser.Cookie]() {
		docs = actionDocs()
	}
	properties, required := reply{}, []string{}
	for _, m := range members {
		schema := m.schema()
		if doc := cmp.Or(m.Tag.Get("doc"), docs[m.name]); doc != "" {
			schema["description"] = doc
		}
		properties[m.name] = schema
		if m.isRequired() {
			required = append(required, m.name)
		}
	}
	return reply{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}
