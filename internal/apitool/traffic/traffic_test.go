package traffic

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"awr/internal/apitool"
)

func seen(request, body, reply string) Exchange {
	method, path, _ := strings.Cut(request, " ")
	header := http.Header{"Cookie": {"sid=opensesame"}, "Content-Type": {apitool.MediaJSON}}
	return Exchange{Method: method, URL: "https://shop.test" + path, Header: header, Body: body, Status: 200, Reply: reply}
}

// check looks in all that would be saved or shown.
func check(t *testing.T, source *apitool.Source, wanted []string, private string) {
	t.Helper()
	encoded, _ := json.Marshal([]any{source, source.Warnings})
	for _, want := range wanted {
		if !strings.Contains(string(encoded), want) {
			t.Errorf("%s is missing from %s", want, encoded)
		}
	}
	for word := range strings.FieldsSeq(private) {
		if strings.Contains(strings.ToLower(string(encoded)), word) {
			t.Errorf("%s is in %s", word, encoded)
		}
	}
}

func TestPathsBecomeNamedTools(t *testing.T) {
	for request, want := range map[string]string{
		"GET /api/v2/orders":                 "listOrders /api/v2/orders",
		"GET /api/orders/7":                  "getOrder /api/orders/{orderId}",
		"POST /categories/3/items":           "createCategoryItem /categories/{categoryId}/items",
		"POST /orders/A-7/cancel":            "cancelOrder /orders/{orderId}/cancel",
		"GET /users/me":                      "getUsersMe /users/me",
		"GET /users/mira/posts/4.json":       "getUserPost /users/{userId}/posts/{postId}.json",
		"DELETE /invites/mira%40example.org": "deleteInvite /invites/{inviteEmail}",
		"GET /reset/QxWzRtYpLkJhGfDs":        "getReset /reset/{resetId}",
	} {
		tool := Analyse([]Exchange{seen(request, "", "{}")}).Tools[0]
		if got := tool.Name + " " + tool.Path(); got != want {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
}

func TestOnlyStructureIsKept(t *testing.T) {
	source := Analyse([]Exchange{
		seen("GET /api/me", "", `{"username":"mira","fullName":"Tove Holt","type":"orders","city":"Tromso"}`),
		seen("GET /api/mira/orders?filter[mira]=1&tove%40example.org&page=2", "", `{"rows":[{"id":1,"note":null}],"+15550107788":1}`),
		seen("GET /api/mira/orders", "", `{"rows":[{"id":2,"note":"fragile","weight":1.5}]}`),
		seen("GET /api/weather/Tromso/opensesame", "", `{"scores":{"ingrid":3,"olaf":4},"staff":{"sven":{"age":1},"kari":{"age":2}},"total":2}`),
		seen("PUT /api/prefs/holt-notes", `{"theme":"dark","size":2,"6f1c2a9e-77aa-4b0e-9d52-0c1f6e2b8a41":true}`, `{"Tove":{"id":"abcdef"}}`),
		seen("GET /api/things?ref=abcdef", "", `[]`),
	})
	check(t, source, []string{`"note":{"type":["null","string"]}`, `"weight"`, `/orders"`, `"theme"`, `"age"`, `"kind":"cookie"`, `"field":"*.id"`},
		"mira tove holt tromso opensesame 555 fragile ingrid olaf sven kari 6f1c dark abcdef")
}

func TestNoiseIsSetAside(t *testing.T) {
	poll, failed := seen("GET /api/unread?_=1", "", `{"count":1}`), seen("GET /api/gone", "", "")
	failed.Status = 404
	source := Analyse([]Exchange{poll, poll, poll, failed, seen("POST /g/collect", "", ""), seen("GET /app.js", "", ""), seen("GET /api/analytics", "", `[{"visits":3}]`)})
	if check(t, source, []string{"analytics 1, assets 1, failures 1, polling 2"}, ""); len(source.Tools) != 2 {
		t.Errorf("got %d tools, want 2", len(source.Tools))
	}
}

func TestGraphQLLosesItsLiterals(t *testing.T) {
	request := func(document string) string {
		encoded, _ := json.Marshal(map[string]any{"query": document, "variables": map[string]any{"text": "kettle"}})
		return string(encoded)
	}
	find := request(`# by mira
		query FindUser($text: String = "holt") { user(id: 4711, where: {email: "tove@example.org", role: ADMIN}, text: $text) { ...F } }
		fragment F on User { u_90210: posts(tags: ["""fjord""", "ski"]) { id } }
		fragment Unused on User { posts(tag: "troll") { id } }`)
	source := Analyse([]Exchange{
		seen("POST /graphql", "["+find+","+request(`mutation { rename(to: "olaf") }`)+"]", `[{"data":{"user":{"id":"1"}}}]`),
		seen("POST /graphql", strings.ReplaceAll(find, "4711", "4712"), ""),
		seen("POST /api/search", `{"query":"shoes"}`, "[]"),
	})
	check(t, source, []string{"$id: ID!", "$tags2: String!", "role:ADMIN", "mutationRename"}, "mira holt 471 tove 90210 fjord ski\\ troll olaf kettle shoes")
	if tools := source.Tools; len(tools) != 3 || tools[0].Name != "findUser" || tools[0].Writes || !tools[1].Writes || tools[2].HTTP.GraphQL != nil {
		t.Fatalf("got the tools %+v", tools)
	}
	if _, err := parser.ParseQuery(&ast.Source{Input: source.Tools[0].HTTP.GraphQL.Document}); err != nil {
		t.Error(err)
	}
}

func TestFromHAR(t *testing.T) {
	source, err := FromHAR([]byte(`{"log":{"entries":[null, {"request":{"url":15550107788}},
		{"request":{"method":"POST","url":"https://mira:hunter@shop.test/v1/photos","headers":[{"name":"x-api-key","value":"opensesame"}],
		"postData":{"mimeType":"multipart/form-data","params":[{"name":"photo","fileName":"holt.png"}]}},
		"response":{"status":201,"content":{"encoding":"base64","text":"eyJpZCI6MX0="}}}]}}`), "https://other.test/v1")
	if err != nil {
		t.Fatal(err)
	}
	check(t, source, []string{"log.entries[1]: request.url", `"binary"`, `"name":"X-Api-Key"`, `"baseUrl":"https://other.test/v1","path":"/photos"`, `"id":{"type":"number"}`}, "555 mira hunter opensesame holt")
	if _, err := FromHAR([]byte(`{"log":{}}`), ""); err == nil {
		t.Error("an archive without entries was accepted")
	}
}

func TestWordsThatUsersChoseAreNotKept(t *testing.T) {
	var exchanges []Exchange
	for _, path := range strings.Fields(`/teams/acme/boards /search/diabetes /search/users /repos/jane/diary/issues /files/taxreturn.pdf
		/p/jane.doe /wiki/%E5%B1%B1%E7%94%B0 /lookup?john /orders/recent /settings/notifications`) {
		exchanges = append(exchanges, seen("GET /api"+path, "", "{}"))
	}
	exchanges = append(exchanges, seen("POST /graphql", `{"query":"{ gina: user(login: \"gina\") { id } }"}`, `{"data":{"gina":{"id":1}}}`))
	check(t, Analyse(exchanges), []string{"/teams/{teamId}/boards", "/repos/{repoId}/{id}/issues", "/search/users", "/orders/recent", "/settings/notifications"},
		"acme diabetes jane diary taxreturn 山田 %e5 john gina")
}
