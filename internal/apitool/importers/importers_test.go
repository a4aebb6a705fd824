package importers

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/encoding/unicode"

	"awr/internal/apitool"
	"awr/output"
)

const shopOpenAPI = `openapi: 3.0.3
info: {title: Café, version: 1}
servers: [{url: "https://{region}.example.com/v1/", variables: {region: {default: eu}}}]
security: [{key: []}]
paths:
  /orders/{id}:
    parameters: [&id {name: id, in: path, schema: {type: integer, minimum: 0, exclusiveMinimum: true}}]
    get:
      operationId: getOrder
      parameters:
        - {name: X-Key, in: header}
        - {name: filter, in: query, content: {application/json: {schema: {type: object}}}}
        - {<<: *id, name: since, in: query, schema: {type: string, nullable: true, enum: [2024-01-01]}}
      responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}}
    put:
      operationId: putOrder
      requestBody: {content: {"*/*": {schema: {$ref: "#/components/schemas/Order"}}}}
    delete: {parameters: [{$ref: "#/components/parameters/Gone"}]}
components:
  securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}
  schemas:
    Unused: {type: string}
    Order: {required: [note], properties: {note: {type: string}, parent: {$ref: "#/components/schemas/Order"}, far: {$ref: "far.yaml"}}}
`

const shopSwagger = `{"swagger": "2.0", "host": "example.com", "basePath": "/api", "paths": {"/files/{folder}": {"post": {"operationId": "upload", "parameters": [
{"name": "tags", "in": "query", "type": "array", "items": {"type": "string"}, "collectionFormat": "tsv"},
{"name": "file", "in": "formData", "type": "file", "required": true}]}}}}`

func mustImport(t *testing.T, description string) *apitool.Source {
	t.Helper()
	source, err := FromBytes(t.Context(), "test", []byte(description), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantParts(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %s in %s", part, got)
		}
	}
}

func TestOpenAPI(t *testing.T) {
	source := mustImport(t, shopOpenAPI)
	if len(source.Tools) != 2 || len(source.Defs) != 1 || source.Tools[0].Writes || !source.Tools[1].Writes {
		t.Fatal(asJSON(t, source))
	}
	wantParts(t, asJSON(t, source.Tools[0]), `"baseUrl":"https://eu.example.com/v1"`, `"auth":{"kind":"apiKey","in":"header","name":"X-Key","scheme":"key"}`,
		`"properties":{"filter":{"type":"object"},"id":{"exclusiveMinimum":0,"type":"integer"},"since":{"enum":["2024-01-01",null],"type":["string","null"]}}`,
		`"style":"json"`, `"output":{"$ref":"#/$defs/Order"}`)
	wantParts(t, asJSON(t, source.Tools[1]), `"required":["id","note"]`, `"contentType":"application/json"`)
	wantParts(t, strings.Join(source.Warnings, "\n"), "Skipped DELETE /orders/{id}: parameters[0]: the reference #/components/parameters/Gone leads nowhere", "--fetch-refs")
}

func TestSwagger(t *testing.T) {
	wantParts(t, asJSON(t, mustImport(t, shopSwagger)), `"baseUrl":"https://example.com/api"`, `"style":"tabDelimited","explode":false`,
		`"contentType":"multipart/form-data"`, `"file":{"format":"binary","type":"string"}`, `"required":["folder","file"]`)
}

func TestManualContracts(t *testing.T) {
	source := mustImport(t, `[{method: post, url: "https://example.com/u/{id}?key=s3cret", name: rename, auth: Bearer, parameters: {id: integer},
request_schema: {properties: {name: {type: string}}}, response: {type: object}}, {method: fetch, url: /x}]`)
	got := asJSON(t, source) + asJSON(t, source.Warnings)
	wantParts(t, got, `"name":"rename"`, `"path":"/u/{id}"`, `"baseUrl":"https://example.com"`, `"id":{"type":"integer"},"key":{"type":"string"},"name":`, `"kind":"bearer"`, "Skipped contract 2: method")
	if strings.Contains(got, "s3cret") {
		t.Error("a query's value was kept")
	}
}

func gzipped(data []byte) string {
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.String()
}

func TestEncodingsGiveTheSameTools(t *testing.T) {
	for _, clean := range []string{shopOpenAPI, shopSwagger} {
		windows := strings.ReplaceAll(clean, "\n", "\r\n")
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(clean)
		for i, saved := range []string{"\ufeff" + windows, little, big, gzipped([]byte(clean))} {
			if got, want := asJSON(t, mustImport(t, saved)), asJSON(t, mustImport(t, clean)); got != want {
				t.Errorf("variant %d gives %s, not %s", i, got, want)
			}
		}
	}
}

func TestBadDescriptions(t *testing.T) {
	bomb := "openapi: 3.0.0\na0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct {
		description string
		kind        output.Kind
		says        string
	}{
		{"", output.Failed, "empty"},
		{"{\"openapi\": \"3.0.0\",\n \"paths\": {]}", output.Failed, "line 2, column 12"},
		{"openapi: 3.0.0\npaths:\n  /a: b: c\n", output.Failed, "3"},
		{"openapi: 4.0.0\n", output.Unsupported, "4.0.0"},
		{"openapi: 3.0.0\npaths: [a]", output.Failed, "paths"},
		{"openapi: 3.0.0\npaths: &a {b: *a}", output.Failed, "itself"},
		{`{"name": "x"}`, output.Unsupported, "no API description"},
		{`{"__schema": {"types": 1}}`, output.Failed, "line 1"},
		{bomb, output.TooLarge, "aliases"},
		{gzipped(make([]byte, maxDescriptionBytes+1)), output.TooLarge, "50 MB"},
	} {
		if _, err := FromBytes(t.Context(), "test", []byte(c.description), Options{}); output.KindOf(err) != c.kind || !strings.Contains(fmt.Sprint(err), c.says) {
			t.Errorf("%.40q: got %v, want %s with %q", c.description, err, c.kind, c.says)
		}
	}
}

func TestExportImportsAgain(t *testing.T) {
	for _, description := range []string{shopOpenAPI, shopSwagger, `{name: me, url: "https://example.com/me", auth: cookie}`} {
		first, collection := mustImport(t, description), &apitool.Collection{Name: "shop"}
		collection.Put(first, false)
		document, skipped := apitool.Catalog{collection}.Export()
		exported := asJSON(t, document)
		second := mustImport(t, exported)
		if got, want := asJSON(t, []any{second.Tools, second.Defs}), asJSON(t, []any{first.Tools, first.Defs}); got != want || len(skipped) > 0 {
			t.Errorf("got  %s\nwant %s\nskipped %q", got, want, skipped)
		}
		if err := resolveSchemas(exported); err != nil {
			t.Error(err)
		}
	}
}

// resolveSchemas has a strict reader take every schema of an OpenAPI document, and follow its references.
func resolveSchemas(exported string) error {
	type media map[string]struct{ Schema *jsonschema.Schema }
	var document struct {
		Components struct{ Schemas map[string]*jsonschema.Schema }
		Paths      map[string]map[string]struct {
			Parameters []struct {
				Schema  *jsonschema.Schema
				Content media
			}
			RequestBody struct{ Content media }
			Responses   map[string]struct{ Content media }
		}
	}
	if err := json.Unmarshal([]byte(strings.ReplaceAll(exported, "#/components/schemas/", "#/$defs/")), &document); err != nil {
		return err
	}
	all := &jsonschema.Schema{Defs: document.Components.Schemas}
	add := func(content media) {
		for _, m := range content {
			if m.Schema != nil {
				all.AllOf = append(all.AllOf, m.Schema)
			}
		}
	}
	for _, item := range document.Paths {
		for _, operation := range item {
			add(operation.RequestBody.Content)
			for _, parameter := range operation.Parameters {
				add(parameter.Content)
				add(media{"": {parameter.Schema}})
			}
			for _, response := range operation.Responses {
				add(response.Content)
			}
		}
	}
	_, err := all.Resolve(nil)
	return err
}

const shopIntrospection = `{"data": {"__schema": {"queryType": {"name": "Query"}, "mutationType": {"name": "Mutation"}, "types": [
{"kind": "OBJECT", "name": "Query", "fields": [
  {"name": "find", "type": {"name": "Hit"}, "args": [{"name": "where", "type": {"kind": "NON_NULL", "ofType": {"name": "Where"}}}]},
  {"name": "lost", "type": {"name": "Lost"}}]},
{"kind": "OBJECT", "name": "Mutation", "fields": [{"name": "clear", "type": {"name": "User"}}]},
{"kind": "INPUT_OBJECT", "name": "Where", "inputFields": [{"name": "not", "type": {"name": "Where"}}]},
{"kind": "UNION", "name": "Hit", "possibleTypes": [{"name": "User"}, {"name": "Order"}]},
{"kind": "OBJECT", "name": "User", "fields": [{"name": "id", "type": {"name": "ID"}}, {"name": "boss", "type": {"name": "User"}}, {"name": "last", "type": {"name": "Order"}}]},
{"kind": "OBJECT", "name": "Order", "fields": [{"name": "id", "type": {"name": "Int"}}, {"name": "sum", "type": {"name": "Float"}}]}]}}}`

func TestGraphQLEndpoint(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !bytes.Contains(body, []byte("__schema")) {
			w.WriteHeader(http.StatusMethodNotAllowed)
		} else if r.Header.Get("X-Key") != "s3cret" {
			_, _ = io.WriteString(w, `{"errors": [{"message": "no"}]}`)
		} else {
			_, _ = io.WriteString(w, shopIntrospection)
		}
	}))
	defer server.Close()
	if _, err := FromURL(t.Context(), server.URL, Options{}); !errors.Is(err, output.Failed) {
		t.Errorf("without the key: %v", err)
	}
	source, err := FromURL(t.Context(), server.URL+"/graphql?key=s3cret", Options{Header: http.Header{"X-Key": {"s3cret"}}})
	if err != nil {
		t.Fatal(err)
	}
	got := asJSON(t, source) + asJSON(t, source.Warnings)
	wantParts(t, got, `query find($where: Where!) { find(where: $where) { __typename ... on User { id } ... on Order { idOfOrder: id sum } } }`,
		`mutation clear { clear { id last { id sum } } }`, `"baseUrl":"`+server.URL+`","path":"/graphql"`, "Skipped the query lost")
	if strings.Contains(got, "s3cret") || source.Tools[0].Writes || !source.Tools[1].Writes {
		t.Error(got)
	}
}
