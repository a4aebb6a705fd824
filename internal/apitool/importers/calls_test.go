package importers

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"awr/internal/apitool"
	"awr/output"
)

func collectionOf(t *testing.T, description string, options Options) *apitool.Collection {
	t.Helper()
	source, err := FromBytes(t.Context(), "api", []byte(description), options)
	if err != nil {
		t.Fatal(err)
	}
	collection := &apitool.Collection{Name: "test", Credentials: map[string]apitool.Credentials{}}
	collection.Put(source, false)
	return collection
}

// wantRequest checks a dry run, or its error, for parts. One that starts with ! must be absent.
func wantRequest(t *testing.T, c *apitool.Collection, name, args string, options apitool.CallOptions, parts ...string) {
	t.Helper()
	tool, err := apitool.Catalog{c}.Tool(name)
	if err != nil {
		t.Fatal(err)
	}
	request, err := tool.DryRun(t.Context(), []byte(args), options)
	got := fmt.Sprint(err)
	if err == nil {
		got = request.String() + "\n"
	}
	for _, want := range parts {
		if part, isUnwanted := strings.CutPrefix(want, "!"); strings.Contains(got, part) == isUnwanted {
			t.Errorf("%s %s: want %q in\n%s", name, args, want, got)
		}
	}
}

const harbour = `openapi: 3.0.3
info: {title: Harbour, version: 1.10}
servers: [{url: "https://harbour.test/api/{v}", variables: {v: {default: 1.10}}}]
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
    app: {type: apiKey, in: query, name: app}
    client: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {}}}}
paths:
  /files/{path}:
    parameters: [{name: path, in: path, required: true, x-multi-segment: true, schema: {type: string}}]
    get:
      operationId: getFile
      parameters: [{name: rev, in: query, schema: {type: string, enum: [1.10, 010, true]}}, {name: n, in: query, schema: {type: integer, enum: [010]}}]
      responses: {200: {content: {text/csv: {}, application/vnd.harbour+json: {}}}, 404: {content: {text/html: {}}}}
    delete: {operationId: deleteFile}
  /boats: {get: {operationId: listBoats, security: [{key: [], app: []}]}}
  /crew: {get: {operationId: listCrew, security: [{key: []}, {client: [read, crew]}]}}
`

func TestOpenAPIRequestsAreAsDescribed(t *testing.T) {
	c, none := collectionOf(t, harbour, Options{}), apitool.CallOptions{}
	wantRequest(t, c, "getFile", `{"path": "docs/a b?.md", "rev": "010", "n": 10}`, none, "/api/1.10/files/docs/a%20b%3F.md?rev=010&n=10\n", "Accept: application/vnd.harbour+json\n")
	wantRequest(t, c, "getFile", `{"path": "", "rev": "1.10", "accept": "text/csv"}`, none, "/files/?rev=1.10\n", "Accept: text/csv\n")
	wantRequest(t, c, "getFile", `{"path": "a"}`, apitool.CallOptions{Header: http.Header{"Accept": {"text/raw"}, "X-Token": {"tide-table-42"}}}, "Accept: text/raw\n", "!tide")
	for _, path := range []string{"a/../../b", "a//b", "./a"} {
		wantRequest(t, c, "getFile", `{"path": "`+path+`"}`, none, "would name another path")
	}
	wantRequest(t, c, "deleteFile", `{"path": ""}`, none, "would name another path")
	for chosen, want := range map[string]string{"http://mock.test:81": "/api/1.10/boats", "http://mock.test:81/v2": "/v2/boats", "http://mock.test:81/.": "/boats"} {
		wantRequest(t, c, "listBoats", "", apitool.CallOptions{BaseURL: chosen}, "GET http://mock.test:81"+want+"\n")
		wantRequest(t, collectionOf(t, harbour, Options{BaseURL: chosen}), "listBoats", "", none, "GET http://mock.test:81"+want+"\n")
	}
}

func TestSeveralCredentialsAndAClientsToken(t *testing.T) {
	var tokens int
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if id, secret, _ := r.BasicAuth(); r.URL.Path != "/token" {
			fmt.Fprintf(w, "[%t, %t, %t]", r.Header.Get("X-Key") == "value-of-KEY", r.FormValue("app") == "value-of-APP", r.Header.Get("Authorization") == "Bearer fresh-token-1")
		} else if tokens++; id+secret+r.FormValue("grant_type")+r.FormValue("scope") == "civalue-of-CLIENTclient_credentialsread crew" {
			fmt.Fprint(w, `{"access_token": "fresh-token-1", "token_type": "bearer"}`)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprintf(w, `{"error": "invalid_client", "error_description": "not %s"}`, secret+r.FormValue("client_secret"))
		}
	}))
	defer server.Close()
	c := collectionOf(t, harbour, Options{BaseURL: server.URL})
	set := func(credential apitool.Credential) {
		t.Setenv("AWR_SECRET_"+credential.Secret, "value-of-"+credential.Secret)
		t.Setenv("AWR_SECRET_"+credential.Secret+"_ORIGIN", server.URL)
		if err := c.Complete(&credential, server.URL); err != nil {
			t.Fatal(err)
		}
		c.Credentials[server.URL] = c.CredentialsWith(server.URL, credential)
	}
	want := func(name, want string) {
		t.Helper()
		tool, _ := apitool.Catalog{c}.Tool(name)
		if reply, err := tool.Call(t.Context(), nil, apitool.CallOptions{}); !strings.Contains(fmt.Sprint(reply, err), want) || strings.Contains(fmt.Sprint(err), "value-of") {
			t.Errorf("%s gave %v, %v, want %s", name, reply, err, want)
		}
	}
	set(apitool.Credential{Secret: "KEY", Scheme: "x-key"})
	want("listBoats", "has none for app, so nothing was sent")
	set(apitool.Credential{Secret: "APP", Auth: &apitool.Auth{Kind: "apiKey", In: "query", Name: "app"}})
	want("listBoats", "[true,true,false]")
	want("listCrew", "[true,false,false]")
	wantRequest(t, c, "listBoats", "", apitool.CallOptions{}, "X-Key: ••", "?app=••", "!value-of")

	delete(c.Credentials, server.URL)
	set(apitool.Credential{Secret: "CLIENT", ClientID: "ci"})
	wantRequest(t, c, "listCrew", "", apitool.CallOptions{}, "Authorization: Bearer ••")
	if want("listCrew", "[false,false,true]"); tokens != 1 {
		t.Errorf("%d tokens were asked for", tokens)
	}
	wantRequest(t, c, "getFile", `{"path": "a"}`, apitool.CallOptions{}, "!Authorization")
	set(apitool.Credential{Secret: "WRONG", ClientID: "ci"})
	want("listCrew", "gave no token: 401 Unauthorized invalid_client")
	set(apitool.Credential{Secret: "CLIENT", ClientID: "ci", TokenURL: "https://elsewhere.test/token"})
	want("listCrew", "not to https://elsewhere.test")
}

func TestPagesAreFollowed(t *testing.T) {
	pages := map[string]string{
		"/link": `[1]`, "/link?p=2": `[1]`, "/link?p=3": `[3]`,
		"/cursor": `{"cols": ["n"], "rows": [1], "meta": {"next_cursor": "b"}}`, "/cursor?cursor=b": `{"cols": ["n"], "rows": [2], "meta": {"next_cursor": ""}}`,
		"/url": `{"results": [1], "next": "/url?p=2"}`, "/url?p=2": `{"results": [2], "next": null}`,
		"/loop": `{"r": [1], "next": "/loop?p=2"}`, "/loop?p=2": `{"r": [2], "next": "/loop?p=2"}`,
		"/keyed": `{"by": {"a": {"n": 1}}, "next_cursor": "b"}`, "/keyed?cursor=b": `{"by": {"b": {"n": 2}}, "next_page": 0}`,
		"/same": `{"r": [1], "next_cursor": "b"}`, "/same?cursor=b": `{"r": [1]}`, "/unknown": `{"r": [1], "has_more": true}`,
		"/away": `{"r": [1], "next": "https://elsewhere.test/x"}`, "/broken": `{"r": [1], "next": "/gone"}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if next := map[string]string{"/link": "/link?p=2", "/link?p=2": "https://proxy.test/link?p=3"}[r.RequestURI]; next != "" {
			w.Header().Set("Link", `</link?p=3>; rel="last", <`+next+`>; rel="next"`)
		}
		if pages[r.RequestURI] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, pages[r.RequestURI])
	}))
	defer server.Close()
	tool := collectionOf(t, `{"url": "`+server.URL+`/{kind}", "parameters": {"cursor": "string"}}`, Options{}).Tools()[0]
	for _, c := range []struct {
		kind, want string
		most       int
		isPartial  bool
	}{
		{"link", `[1,1,3]`, 9, false}, {"link", `[1,1]`, 2, true}, {"cursor", `{"cols":["n"],"meta":{"next_cursor":""},"rows":[1,2]}`, 9, false},
		{"keyed", `{"by":{"a":{"n":1},"b":{"n":2}},"next_page":0}`, 9, false}, {"same", `{"r":[1,1]}`, 9, false}, {"unknown", `[1]`, 9, true},
		{"url", `{"next":null,"results":[1,2]}`, 9, false}, {"loop", `[1,2]`, 9, true}, {"away", `[1]`, 9, true}, {"broken", `[1]`, 9, true},
	} {
		reply, err := tool.Call(t.Context(), []byte(`{"kind": "`+c.kind+`"}`), apitool.CallOptions{MaxPages: c.most})
		if !strings.Contains(reply.String(), c.want) || errors.Is(err, output.Partial) != c.isPartial || reply.Truncated != c.isPartial {
			t.Errorf("%s gave %v, %v", c.kind, reply, err)
		}
	}
}

func TestGraphQLSelectsTheResultsOwnData(t *testing.T) {
	filler := numbered("f%d: Int", 200)
	c := collectionOf(t, `"""A schema with url: in its words."""
		schema { query: Root mutation: Change }
		type Root { search(query: String!, first: Int, last: Int, after: String, kind: String = "all"): Hits! }
		type Hits { count: Int, edges: [Edge], nodes: [Hit], pageInfo: Page }
		type Page { hasNextPage: Boolean!, endCursor: String }
		union Hit = Issue | Pull
		type Issue { `+filler+`, title: String!, state: Int, old: Int @deprecated, author: User @auth }
		type Pull { `+filler+`, title: String!, state: String }
		type User { `+filler+`, login: String }
		type Edge { cursor: String, node: Issue }
		type Payload { clientMutationId: String, edge: Edge }
		type Change { noop: Int }
		extend type Change { add(body: String!): Payload }`, Options{BaseURL: "https://forge.test/graphql"})
	none := apitool.CallOptions{}
	wantRequest(t, c, "search", `{"query": "x"}`, none, "POST https://forge.test/graphql\n", "pageInfo { hasNextPage endCursor }", "... on Issue { title state f", "... on Pull { title stateOfPull: state", `"first":20`, "!edges", "!old")
	wantRequest(t, c, "search", `{"query": "x", "last": 1}`, none, `!"first"`)
	wantRequest(t, c, "add", `{"body": "x"}`, none, "edge { cursor node { title state", "author { login")
	wantRequest(t, c, "add", `{"body": "x", "fields": "edge.node.title, edge.cursor"}`, none, `add(body: $body) { edge { cursor node { title } } }\n}"`, `"variables":{"body":"x"}`)
	wantRequest(t, c, "search", `{"query": "x", "fields": "count } } mutation M { add(body: \"x\") { clientMutationId"}`, none, "is no selection")
	wantRequest(t, c, "search", `{"query": "x", "fields": "count"}`, apitool.CallOptions{MaxPages: 2}, "{ pageInfo { hasNextPage endCursor }  count }")
	wantRequest(t, c, "noop", `{"fields": "id"}`, none, "has no fields")
}

func TestAnotherAPIInTheSameFileIsKept(t *testing.T) {
	c := collectionOf(t, harbour, Options{})
	put := func(description string, replace bool) apitool.Report {
		source, _ := FromBytes(t.Context(), "api", []byte(description), Options{})
		return c.Put(source, replace)
	}
	const other = `{"openapi": "3.0.0", "info": {"title": "Bakery"}, "paths": {"/boats": {"get": {"operationId": "listBread"}}}}`
	if report := put(other, false); len(c.Tools()) != 5 || !strings.Contains(report.Warnings[0], `another API, "Harbour"`) {
		t.Errorf("got %+v", report)
	}
	if report := put(strings.Replace(harbour, "listCrew", "listHands", 1), false); fmt.Sprint(report.Removes, len(report.Replaces), len(c.Tools())) != "[listCrew] 3 5" {
		t.Errorf("got %+v", report)
	}
	if c = collectionOf(t, harbour, Options{}); len(put(other, true).Removes) != 4 || len(c.Tools()) != 1 {
		t.Errorf("%d tools are left", len(c.Tools()))
	}
}
