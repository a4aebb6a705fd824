package apitool

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"awr/internal/base/guard"
	"awr/internal/base/logins"
	"awr/output"
)

func schemaFrom(written string) (schema Schema) {
	must(0, json.Unmarshal([]byte(written), &schema))
	return schema
}

func toolOf(request HTTP, body Schema, inputs ...Input) *Tool {
	source := &Source{ID: "test"}
	source.Tools = []*Tool{source.NewHTTPTool(request, inputs, body)}
	(&Collection{Name: "test"}).Put(source, false)
	return source.Tools[0]
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func echo(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, "%s|%s|%s|%s", r.RequestURI, r.Header.Get("V"), r.Header.Get("Cookie"), must(io.ReadAll(r.Body)))
}

// outcome is all that a caller gets to see of a call.
func outcome(t *testing.T, tool *Tool, args string, options CallOptions) (seen string) {
	reply, err := tool.Call(t.Context(), []byte(args), options)
	if reply != nil {
		seen = reply.String()
	}
	if err != nil {
		seen += fmt.Sprintf("\n(%s) %v %s", output.KindOf(err), err, output.HintOf(err))
	}
	return seen
}

func wantParts(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in %q", part, got)
		}
	}
}

func TestHintsOfOtherCommandsReachEveryFrontEnd(t *testing.T) {
	refusing := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	moved := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, refusing, http.StatusFound) })
	t.Setenv("AWR_SECRET_OLD", "expired-token")
	t.Setenv("AWR_SECRET_OLD_ORIGIN", refusing)
	withoutSettings := output.Dialect{Spell: func(string, string) string { return "" }}
	for base, want := range map[string]string{
		refusing: "awr api auth --as", moved: "awr api import --base-url", "": "awr api import --base-url", "ftp://127.0.0.1": "awr api call --base-url",
	} {
		tool := toolOf(HTTP{Method: http.MethodGet, BaseURL: base, Path: "/"}, nil)
		tool.Collection.Credentials = map[string]Credentials{refusing: {{Secret: "OLD"}}}
		_, err := tool.Call(t.Context(), nil, CallOptions{})
		wantParts(t, withoutSettings.HintOf(err), want)
	}
}

func TestParameterStyles(t *testing.T) {
	base := serve(t, echo)
	const list, object = `["a","b,c"]`, `{"x":1,"y":"z"}`
	for _, c := range []struct {
		in, style   string
		explode     *bool
		value, want string
	}{
		{"path", "", nil, `"a/b?c#d é"`, "/v1/%C3%A9/a%2Fb%3Fc%23d%20%C3%A9|"},
		{"path", "", nil, `12345678901234567890123`, "/12345678901234567890123|"},
		{"path", "", nil, `".."`, "another path"},
		{"path", "", nil, `"../admin"`, "another path"},
		{"path", "", nil, `""`, "another path"},
		{"path", "", new(true), object, "/x=1,y=z|"},
		{"path", "label", new(true), list, "/.a.b%2Cc|"},
		{"path", "matrix", nil, list, "/;v=a,b%2Cc|"},
		{"path", "matrix", new(true), object, "/;x=1;y=z|"},
		{"query", "", nil, `"a&b=c +"`, "?v=a%26b%3Dc%20%2B|"},
		{"query", "", nil, `null`, "/v1/%C3%A9|"},
		{"query", "", nil, list, "?v=a&v=b%2Cc|"},
		{"query", "form", new(false), object, "?v=x,1,y,z|"},
		{"query", "spaceDelimited", nil, list, "?v=a%20b%2Cc|"},
		{"query", "pipeDelimited", nil, list, "?v=a%7Cb%2Cc|"},
		{"query", "deepObject", nil, object, "?v%5Bx%5D=1&v%5By%5D=z|"},
		{"query", "json", nil, `[1]`, "?v=%5B1%5D|"},
		{"header", "", nil, `[1,true]`, "|1,true|"},
		{"header", "", nil, `"a\r\nB: c"`, "line break"},
		{"cookie", "", nil, `"a; b=c"`, "|v=a%3B%20b=c|"},
	} {
		request := HTTP{Method: "GET", BaseURL: base + "/v1/", Path: "/é" + map[string]string{"path": "/{v}"}[c.in]}
		tool := toolOf(request, nil, Input{Parameter: Parameter{Name: "v", In: c.in, Encoding: Encoding{Style: c.style, Explode: c.explode}}})
		wantParts(t, outcome(t, tool, `{"v":`+c.value+`}`, CallOptions{}), c.want)
	}
}

func TestBodies(t *testing.T) {
	base, folder, outside := serve(t, echo), t.TempDir(), filepath.Join(t.TempDir(), "b.txt")
	must(0, errors.Join(os.WriteFile(filepath.Join(folder, "a.txt"), []byte("inside"), 0o600), os.WriteFile(outside, []byte("outside"), 0o600)))
	fields := schemaFrom(`{"properties": {"n": {"type": "integer"}, "tags": {}, "body": {"type": "string"}, "file": {"format": "binary"}}}`)
	for _, c := range [][3]string{
		{"application/json", `{"n": 9007199254740993}`, `|{"n":9007199254740993}`},
		{"application/json", `{"body": {"n": 1, "body": "<b>"}}`, `|{"body":"<b>","n":1}`},
		{"application/json", `{"body": {"n": 1}, "n": 2}`, "both in body and beside it"},
		{"application/x-www-form-urlencoded", `{"n": 1, "tags": ["a b", "&"]}`, "|n=1&tags=a%20b&tags=%26"},
		{"multipart/form-data", `{"file": "a.txt"}`, `name="file"; filename="a.txt"`},
		{"multipart/form-data", `{"file": "a.txt"}`, "inside"},
		{"multipart/form-data", `{"tags": {"a": 1}}`, "application/json"},
		{"multipart/form-data", fmt.Sprintf(`{"file": %q}`, outside), "(forbidden)"},
	} {
		tool := toolOf(HTTP{Method: "POST", BaseURL: base, Body: &Body{ContentType: c[0]}}, fields)
		wantParts(t, outcome(t, tool, c[1], CallOptions{AllowWrites: true, Files: guard.Folder(folder)}), c[2])
	}
}

func TestValidateNamesEveryProblem(t *testing.T) {
	tool := &Tool{Name: "plant", Input: schemaFrom(`{"required": ["id"], "additionalProperties": false,
		"properties": {"id": {"type": "integer", "minimum": 1}, "kind": {"enum": ["oak", 2]}, "tree": {"$ref": "#/$defs/Tree"}}}`)}
	tool.Source = &Source{Defs: map[string]Schema{"Tree": schemaFrom(`{"allOf": [{"$ref": "#/$defs/Tree"}], "additionalProperties": false,
		"properties": {"age": {"oneOf": [{"type": "integer"}, {"type": "null"}]}, "twigs": {"items": {"$ref": "#/$defs/Tree"}}}}`)}}
	if err := tool.Validate([]byte(`{"id": 123456789012345678901234567890, "kind": 2.0, "tree": {"twigs": [{"age": null}]}}`)); err != nil {
		t.Error(err)
	}
	wantParts(t, outcome(t, tool, `{"Id": 1, "kind": "elm", "tree": {"twigs": [{"age": 1.5, "x": 0}]}}`, CallOptions{}), "id is missing", "Id is unknown",
		`kind must be one of "oak", 2`, "tree.twigs[0].age must be of type integer", "x is unknown (valid: age, twigs)", "It takes id (required), kind, tree.")
	for args, want := range map[string]string{`{"id": 0}`: "at least 1", `[]`: "must be an object", `{} {}`: "not JSON"} {
		wantParts(t, outcome(t, tool, args, CallOptions{}), want)
	}
}

func TestWritesNeedLeaveAndAreSentOnce(t *testing.T) {
	var requests atomic.Int32
	base := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Retry-After", "0")
		http.Error(w, "busy", http.StatusServiceUnavailable)
	})
	tool := toolOf(HTTP{Method: "DELETE", BaseURL: base}, nil)
	wantParts(t, outcome(t, tool, "", CallOptions{}), "(forbidden)", "--yes")
	wantParts(t, outcome(t, tool, "", CallOptions{AllowWrites: true}), "HTTP 503", "busy", "(http_status)")
	if requests.Load() != 1 {
		t.Errorf("%d requests were sent", requests.Load())
	}
}

func TestReplies(t *testing.T) {
	for _, c := range [][3]string{
		{"application/json", `{"z": [` + strings.Repeat(`{"id": 9007199254740993},`, 999) + `1], "next": "p2"}`, `993}],"next":"p2"}` + "\nTrimmed from"},
		{"application/json", `{"a": "` + strings.Repeat("한", 999) + `"}`, "한…\"}\nTrimmed from 3005 bytes: $.a is cut short"},
		{"application/json", strings.Repeat("[", 999) + strings.Repeat("]", 999), "]]\nTrimmed"},
		{"application/json", `{"errors": [{"message": "no such field"}]}`, "GraphQL error: no such field"},
		{"text/plain", strings.Repeat("한", 999), "한\nTrimmed"},
		{"text/plain; charset=euc-kr", "\xc7\xd1", "한"},
		{"image/png", "\x89PNG\r\n\x1a\n", "binary (image/png, 8 bytes)"},
	} {
		base := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c[0])
			fmt.Fprint(w, c[1])
		})
		tool, options := toolOf(HTTP{Method: "POST", BaseURL: base, GraphQL: &GraphQL{Document: "{a}"}}, nil), CallOptions{MaxBytes: 400, AllowWrites: true}
		wantParts(t, outcome(t, tool, "", options), c[2])
		reply, _ := tool.Call(t.Context(), nil, options)
		if body, err := json.Marshal(reply.Body); err != nil || len(body) > 402 {
			t.Errorf("the body is %s (%v)", body, err)
		}
	}
	hung := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	wantParts(t, outcome(t, toolOf(HTTP{Method: "GET", BaseURL: hung}, nil), "", CallOptions{Timeout: 50 * time.Millisecond}), "(timeout)")
}

func TestCredentialsStayAtTheirOrigin(t *testing.T) {
	t.Setenv("AWR_HOME", t.TempDir())
	const token = "tok-4f9a81c2e7"
	var strayed atomic.Int32
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(fmt.Sprint(r.Header, r.URL), token) {
			strayed.Add(1)
		}
		w.WriteHeader(http.StatusUnauthorized)
	})
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if to := map[string]string{"/away": other + "/?" + r.URL.RawQuery, "/": "/moved"}[r.URL.Path]; to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		fmt.Fprint(w, r.URL.RawQuery, r.Header.Get("Authorization"), r.Header.Get("Cookie"), r.Header.Get("Key"))
	})
	t.Setenv("AWR_SECRET_HOME", token)
	t.Setenv("AWR_SECRET_HOME_ORIGIN", home)
	must(0, logins.Update("home", func(l *logins.Login) bool {
		l.Cookies = []logins.Cookie{{Name: "sid", Value: token, Domain: "127.0.0.1", Path: "/", Expires: -1}}
		l.SetStorage(logins.Origin{Origin: home, LocalStorage: []logins.Item{{Name: "jwt", Value: `"` + token + `"`}}})
		return true
	}))
	tool, away := toolOf(HTTP{Method: "GET", BaseURL: home}, nil), toolOf(HTTP{Method: "GET", BaseURL: home, Path: "/away"}, nil)
	for credential, want := range map[Credential]string{
		{Secret: "HOME"}: "Bearer ••••••",
		{Secret: "HOME", Auth: &Auth{Kind: "basic"}}:                             "Basic ••••••",
		{Secret: "HOME", Auth: &Auth{Kind: "apiKey", In: "query", Name: "k"}}:    "k=••••••",
		{Secret: "HOME", Auth: &Auth{Kind: "apiKey", In: "header", Name: "Key"}}: "\n••••••",
		{Session: "home"}:                    "sid=••••••",
		{Session: "home", StorageKey: "jwt"}: "Bearer ••••••",
	} {
		tool.Collection.Credentials = map[string]Credentials{home: {credential}}
		wantParts(t, outcome(t, tool, "", CallOptions{}), want)
		wantParts(t, outcome(t, tool, "", CallOptions{BaseURL: other}), "401", "awr api auth "+other)
		wantParts(t, outcome(t, tool, "", CallOptions{BaseURL: other, Credential: &credential}), "(forbidden)")
		if seen := outcome(t, away, "", CallOptions{Credential: &credential}); !strings.Contains(seen, "not followed") || strings.Contains(seen, token) {
			t.Errorf("a redirect gave %s", seen)
		}
	}
	if strayed.Load() > 0 {
		t.Error("the other instance saw the token")
	}
	tool.Collection.Credentials[other] = Credentials{{Session: "home", StorageKey: "jwt"}}
	if wantParts(t, outcome(t, tool, "", CallOptions{BaseURL: other}), "awr login home"); strayed.Load() != 1 {
		t.Error("a login that was stored for an origin did not reach it")
	}
}
