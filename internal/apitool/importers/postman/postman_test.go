package postman

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"awr/internal/apitool"
)

// The requests are those that newman sends for the same values.
func TestRequestsAreAsDescribed(t *testing.T) {
	collection, _ := os.ReadFile("testdata/pier.json")
	environment, _ := os.ReadFile("testdata/staging.json")
	source, err := Read(collection, environment)
	if err != nil {
		t.Fatal(err)
	}
	all := &apitool.Collection{Name: "pier"}
	report := all.Put(source, false)
	if stored, _ := json.Marshal([]any{all, report}); strings.Contains(strings.ToLower(string(stored)), "zebra") || strings.Contains(string(stored), "4417201") {
		t.Errorf("a personal value was kept: %s", stored)
	}
	if warnings := strings.Join(report.Warnings, "\n"); !strings.Contains(warnings, "were not kept: hook, id, open, params, test, titles, username, wallet") || report.Tools != 11 {
		t.Errorf("%d tools, with the warnings:\n%s", report.Tools, warnings)
	}
	t.Setenv("AWR_SECRET_PIER", "tide-table-42")
	t.Setenv("AWR_SECRET_PIER_ORIGIN", "https://pier.test")
	all.Credentials = map[string]apitool.Credentials{"https://pier.test": {{Secret: "PIER"}, {Secret: "PIER", Scheme: "X-App-Key"}}}
	for _, c := range []struct {
		tool, args string
		want       []string
	}{
		{"startAWalletSession", `{"wallet": "w", "shop": {"id": "s"}, "test": true, "extra": 1}`, []string{
			"POST https://pier.test/api/applePay/sessions\n", "Accept: application/vnd.pier+json", "X-Api-Version: v71", "!X-Trace",
			`{"extra":1,"shop":{"id":"s","type":"online"},"test":true,"wallet":"w"}`,
		}},
		{"startAWalletSession", `{"wallet": "w", "shop": {"id": "s"}, "X-Trace": "on", "X-Api-Version": null, "test": false}`, []string{"X-Trace: on", "!X-Api-Version", `"test":false`}},
		{"startAWalletSession", `{}`, []string{"wallet is missing", "shop.id is missing", "test is missing"}},
		{"testAWebhook", `{"webhookId": "w1"}`, []string{"/api/webhooks/w1/test\n"}},
		{"makeASigningKey", `{"hook": "w1"}`, []string{"/api/webhooks/w1/generateHmac\n"}},
		{"searchTheWiki", `{"titles": "Pier"}`, []string{"/w/api.php?action=query&format=json&titles=Pier&limit=5\n"}},
		{"searchTheWiki", `{"titles": "Pier", "redirects": 1}`, []string{"&redirects=1\n"}},
		{"listBerths", `{"pierId": 7}`, []string{"/api/v71/piers/7/berths?wsdl&state=open&state=closed\n", "X-Api-Key: ••", "X-App-Key: ••"}},
		{"getAToken", `{"username": "ada", "password": "p"}`, []string{"\ngrant_type=password&password=••••••&scope=read%20write&username=ada", "!Authorization", "!X-Api-Key"}},
		{"blockNumber", `{}`, []string{`{"id":1,"jsonrpc":"2.0","method":"eth_blockNumber","params":[]}`}},
		{"balance", `{"params": ["0x1", "latest"]}`, []string{`"method":"eth_getBalance","params":["0x1","latest"]`}},
		{"addNumbers", `{"intA": 3, "who": "<A & B>"}`, []string{
			`Soapaction: "http://pier.test/Add"`, "Content-Type: text/xml; charset=utf-8", `<Add xmlns="http://pier.test/"><intA>3</intA><who>&lt;A &amp; B&gt;</who></Add>`,
		}},
		{"addNumbers", `{"body": "<own/>"}`, []string{"\n\n<own/>"}},
		{"findBoats", `{"owner": "ada", "open": true}`, []string{"boats(first: 10, owner: $owner", `"variables":{"open":true,"owner":"ada"}`}},
		{"unshareAFile", `{"fileId": 7}`, []string{"PUT https://pier.test/api/files/7\n", `{"shared_link":null}`, "Authorization: Token ••"}},
	} {
		tool, err := apitool.Catalog{all}.Tool(c.tool)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		if request, err := tool.DryRun(t.Context(), []byte(c.args), apitool.CallOptions{}); err != nil {
			got = err.Error()
		} else {
			got = request.String()
		}
		for _, want := range c.want {
			if part, isUnwanted := strings.CutPrefix(want, "!"); strings.Contains(got, part) == isUnwanted {
				t.Errorf("%s %s: want %q in\n%s", c.tool, c.args, want, got)
			}
		}
	}
}

func TestPathsKeepTheirWords(t *testing.T) {
	for path, want := range map[string]string{
		"/2010-04-01/Accounts/AC5ef8732a3c49700934481addd5ce1659/Messages.json": "/2010-04-01/Accounts/{accountId}/Messages.json",
		"/rest/api/3/issue/10001/worklog/":                                      "/rest/api/3/issue/{issueId}/worklog/",
		"/admin/api/2024-01/orders/450789469.json":                              "/admin/api/2024-01/orders/{orderId}.json",
		"/v1beta1/oauth2/3ds2/s3/x509/sha256":                                   "/v1beta1/oauth2/3ds2/s3/x509/sha256",
		"/user/following/:name":                                                 "/user/following/{name}",
		"/ws/2/v1p1beta1/authorise3ds2/token/introspect":                        "/ws/2/v1p1beta1/authorise3ds2/token/introspect",
		"/proxy/https://a.test/b?tagging&delete":                                "/proxy/https://a.test/b?tagging&delete",
		"/services/abcdefghijklmnopqrstuvwx/~ada":                               "/services/{serviceId}/{id}",
		"/users/me/keys":   "/users/me/keys",
		"/users/jdoe/keys": "/users/{userId}/keys",
		"/mail/ada@pier.test/550e8400-e29b-41d4-a716-446655440000": "/mail/{mailId}/{id}",
	} {
		source, err := Read([]byte(`{"item": [{"request": "https://pier.test`+path+`"}]}`), nil)
		if err != nil || source.Tools[0].Path() != want {
			t.Errorf("%s became %s, %v", path, source.Tools[0].Path(), err)
		}
	}
}
