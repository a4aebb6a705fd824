package httpapi

import (
	"context"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"awr/internal/base/schema"
	"awr/internal/server/wire"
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
		Error   string           `json:"error" required:"true" doc:"What went wrong, and what to do next."`
		Code    string           `json:"code" required:"true" doc:"The kind of failure, such as usage, not_found, stale_ref or covered."`
		Hint    string           `json:"hint" doc:"What to do next, alone. It may be empty."`
		Step    int              `json:"step" doc:"Of a list of actions, the index of the one that failed, from 0."`
		Results []map[string]any `json:"results" doc:"Of a list of actions, the replies of those that were done first."`
	}
	operation := reply{"operationId": r.id, "summary": r.summary, "responses": reply{
		"200":     reply{"description": "Done.", "content": jsonContent(&jsonschema.Schema{Type: "object"})},
		"default": reply{"description": "Refused or failed.", "content": jsonContent(schema.For(reflect.TypeFor[failure]()))},
	}}
	fields, body, parameters := wire.Schema(r.request), schema.Object(), []reply{}
	for _, name := range fields.PropertyOrder {
		field, isRequired, place := fields.Properties[name], slices.Contains(fields.Required, name), "query"
		if strings.Contains(r.path, "{"+name+"}") {
			place = "path"
		} else if r.method == http.MethodPost && name != "profile" {
			schema.Add(body, name, field, isRequired)
			continue
		}
		parameters = append(parameters, reply{"name": name, "in": place, "required": isRequired, "description": field.Description, "schema": field})
		field.Description = ""
	}
	operation["parameters"] = parameters
	if len(body.Properties) > 0 {
		operation["requestBody"] = reply{"required": len(body.Required) > 0, "content": jsonContent(schema.Close(body))}
	}
	return operation
}

func jsonContent(body *jsonschema.Schema) reply {
	return reply{"application/json": reply{"schema": body}}
}
