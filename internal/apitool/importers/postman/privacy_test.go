package postman

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestPostmanKeepsOnlyTheSchema(t *testing.T) {
	source, err := Read([]byte(`{"info":{"name":"Shop"},
	"variable":[{"key":"base","value":"https://shop.test/v1/"},{"key":"id","value":"planted"}],
	"auth":{"type":"apikey","apikey":[{"key":"key","value":"X-Shop-Key"},{"key":"value","value":"planted"}]},
	"item":[{"name":"Orders","event":[{"script":{"exec":["planted()"]}}],"item":[
		{"name":"Get an order","request":"{{base}}/orders/:id?expand=planted","response":[{"code":200,"body":"{\"total\":3}"}]},
		{"name":"Get it again","request":{"url":{"host":["{{base}}"],"path":["orders","{{id}}"],"query":[{"key":"lang"}]}}},
		{"name":"Add an order","request":{"method":"POST","url":"{{base}}/orders","auth":{"type":"basic","basic":{"password":"planted"}},
			"body":{"mode":"raw","raw":"{\"count\": {{n}}, // planted\n\"link\": \"http://planted/{{x}}\"}"}}},
		{"name":"Upload","request":{"method":"POST","url":"{{base}}/files","body":{"mode":"formdata","formdata":[{"key":"scan","type":"file","src":"planted"}]}}},
		{"name":"Ask","request":{"method":"POST","url":"{{unknown}}/graphql","body":{"mode":"graphql","graphql":{"query":"{ shop(name: \"planted\") { id } }"}}}},
		{"name":"Broken","request":{"method":7}}]}]}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := json.Marshal([]any{source, source.Warnings})
	for _, want := range []string{`"name":"getAnOrder"`, `"baseUrl":"https://shop.test/v1","path":"/orders/{id}"`, `{id}?lang"`, `"expand"`, `"total"`, `"tags":["Orders"]`,
		`"name":"X-Shop-Key"`, `"kind":"basic"`, `"count":{}`, `"link":{"type":"string"}`, `"binary"`, `"baseUrl":"","path":"/graphql"`, "$name", "item[0].item[5]"} {
		if !strings.Contains(string(encoded), want) {
			t.Errorf("%s is missing", want)
		}
	}
	if len(source.Tools) != 5 || strings.Contains(string(encoded), "planted") || t.Failed() {
		t.Errorf("want 5 tools and no value, got %s", encoded)
	}
}

func TestPostmanTextHoldsNoCredential(t *testing.T) {
	source, err := Read([]byte(`{"info":{"name":"Shop at https://ann:zebrapw@shop.test"},
	"variable":[{"key":"hook","value":"https://shop.test/hooks/zebraqzkfhw"},{"key":"apiKey","value":"zebravar"}],
	"item":[{"name":"shop.test/v1?token=zebrafolder","item":[
		{"name":"https://shop.test/v1/charges?api_key=sk_live_zebra","request":"https://shop.test/v1/charges?api_key=sk_live_zebra"},
		{"name":"GET {{base}}/refunds?q=two zebras","request":"{{base}}/refunds"},
		{"name":"https://ann:zebrauser@shop.test/invite/zebrainvite","request":"https://ann:zebrauser@shop.test/invite/zebrainvite"},
		{"name":"Old plans (/plans?sig=zebraold) and/or zebrabearer","request":{"url":"https://shop.test/plans","auth":{"type":"bearer","bearer":[{"key":"token","value":"zebrabearer"}]},
			"header":[{"key":"X-Token","value":"zebraheader","disabled":true}],
			"description":"Lists plans. Use zebravar or zebraheader. See https://docs.test/guide#paging, or curl -u ann:zebra1 -H 'Authorization: Bearer zebra.22' https://shop.test/reset/zebra-horse#access_token=zebra3 with sk_zebra51Hq8LkD93jXw. Password: zebra!4"}},
		{"name":"Notify","request":{"method":"POST","url":"{{hook}}"}}]}]}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := json.Marshal([]any{source, source.Warnings})
	for _, want := range []string{`"name":"listCharges","summary":"List charges"`, `"name":"listRefunds"`, `"path":"/invite/{inviteId}"`, `"path":"/hooks/{hookId}"`,
		"Lists plans.", "https://docs.test/guide#paging", "and/or", `"name":"api_key"`} {
		if !strings.Contains(string(encoded), want) {
			t.Errorf("%s is missing", want)
		}
	}
	if strings.Contains(strings.ToLower(string(encoded)), "zebra") || t.Failed() {
		t.Errorf("want no credential, got %s", encoded)
	}
}
