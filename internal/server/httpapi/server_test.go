package httpapi

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"awr/internal/base/schema"
	"awr/internal/service"
	"awr/output"
)

// newServer returns a server for tests that start no browser.
func newServer(t *testing.T, config service.Config) *Server {
	t.Helper()
	s, err := New(newService(t, config))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func newService(t *testing.T, config service.Config) *service.Service {
	t.Helper()
	t.Setenv("AWR_HOME", t.TempDir())
	config.ExecutablePath = "no-such-browser"
	operations, err := service.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(operations.Close)
	return operations
}

// ask sends a request such as "GET /", with headers as pairs of a name and a value.
func ask(s *Server, line, body string, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, "http://127.0.0.1:4000"+path, strings.NewReader(body))
	for pair := range slices.Chunk(headers, 2) {
		if r.Header.Add(pair[0], pair[1]); pair[0] == "Host" {
			r.Host = pair[1]
		}
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func TestOnlyProgramsAreAdmitted(t *testing.T) {
	s := newServer(t, service.Config{})
	s.Handle("GET /extra", http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	for header, want := range map[string]int{
		"Origin: http://127.0.0.1:4000": 200, "Origin: http://127.0.0.1:4001": 403, "Origin: null": 403, "Origin: https://a.example": 403,
		"Host: localhost:4000": 200, "Host: [::1]:4000": 200, "Host: a.example:4000": 403, "Host: 127.0.0.1.a.example": 403, "Host: 0.0.0.0:4000": 403,
		"Sec-Fetch-Site: none": 200, "Sec-Fetch-Site: same-origin": 200, "Sec-Fetch-Site: same-site": 403, "Sec-Fetch-Site: cross-site": 403,
	} {
		for _, line := range []string{"GET /tabs", "GET /extra"} {
			if w := ask(s, line, "", strings.Split(header, ": ")...); w.Code != want {
				t.Errorf("%s with %s gave %d, want %d", line, header, w.Code, want)
			}
		}
	}
	if w := ask(newServer(t, service.Config{Private: true}), "GET /tabs", "", "Host", "awr"); w.Code != http.StatusOK {
		t.Errorf("a private server gave %d", w.Code)
	}
}

func TestExposedServerNeedsItsToken(t *testing.T) {
	s := newServer(t, service.Config{BindAddress: "0.0.0.0", Token: "secret"})
	for header, want := range map[string]int{"": 401, "Bearer": 401, "Bearer secre": 401, "Basic secret": 401, "Bearer secret": 200, "bearer secret": 200} {
		if w := ask(s, "GET /tabs", "", "Authorization", header, "Host", "box.example"); w.Code != want {
			t.Errorf("%q gave %d, want %d", header, w.Code, want)
		}
	}
	if _, err := New(newService(t, service.Config{BindAddress: "0.0.0.0"})); !errors.Is(err, output.Usage) {
		t.Errorf("with no token: %v", err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	s := newServer(t, service.Config{})
	for _, test := range []struct {
		line, body string
		status     int
		want       string
	}{
		{"POST /act", ``, 400, "kind is required"},
		{"POST /act", `{"kind": "clik"}`, 400, "Use one of: back, click"},
		{"POST /act", `{"kind": "click", "reff": "e1"}`, 400, `unknown field "reff"`},
		{"POST /act", `{"kind": "fill", "fields": [{"ref": "e1", "vaule": 1}]}`, 400, "fields[0].vaule"},
		{"POST /act", `{"kind": "type", "text": ["a"]}`, 400, "text must be a single value"},
		{"POST /act", `{"kind": "type", "submit": "perhaps"}`, 400, "submit must be true or false"},
		{"POST /act", `{"kind": "wait", "timeMs": "NaN"}`, 400, "timeMs must be a number"},
		{"POST /act", `{"actions": [{"kind": "back"}, {"kind": "click"}]}`, 400, "actions[1]: click needs"},
		{"POST /act", `{"kind": "back", "actions": [{"kind": "back"}]}`, 400, "give either"},
		{"POST /act", `{kind: click}`, 400, "bad JSON"},
		{"POST /act", "{\"text\": \"\xb0\xa1\"}", 400, "UTF-8"},
		{"POST /act", strings.Repeat("[", 500_000), 400, "bad JSON"},
		{"POST /act", strings.Repeat(" ", schema.MaxBytes+1), 413, "1 MB"},
		{"POST /tabs/open", `{"url": ""}`, 400, "url is required"},
		{"POST /download", `{}`, 400, "ref or selector"},
		{"POST /start?profile=../x", ``, 400, "cannot name a profile"},
		{"POST /start", `{"profile": "a/b"}`, 400, "cannot name a profile"},
		{"GET /snapshot?format=xml", ``, 400, "ai, aria"},
		{"GET /read?tab=1", ``, 400, "targetId"},
		{"GET /read?find=%zz", ``, 400, "bad query"},
		{"GET /storage/other", ``, 400, "local, session"},
		{"DELETE /tabs/ABC", ``, 404, "ABC not found"},
		{"POST /tabs/action", `{"action": "select", "index": 3}`, 404, "not found"},
		{"GET /start", ``, 405, "Use POST"},
		{"POST /trace/start", ``, 404, "/openapi.json"},
	} {
		w := ask(s, test.line, test.body)
		var failure struct{ Error, Code string }
		if json.Unmarshal(w.Body.Bytes(), &failure) != nil || w.Code != test.status || failure.Code == "" || !strings.Contains(failure.Error, test.want) {
			t.Errorf("%s %.60s gave %d %s, want %d and %q", test.line, test.body, w.Code, w.Body, test.status, test.want)
		}
	}
}

func TestBodyOfUnknownLengthIsLimited(t *testing.T) {
	r := httptest.NewRequest(http.MethodPost, "http://localhost/act", io.MultiReader(strings.NewReader(strings.Repeat(" ", 2*schema.MaxBytes))))
	w := httptest.NewRecorder()
	if newServer(t, service.Config{}).ServeHTTP(w, r); w.Code != http.StatusRequestEntityTooLarge {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
}

func TestTypesAreLenient(t *testing.T) {
	body := `{"profile": "body", "kind": "TYPE", "text": 1.50, "submit": "yes", "timeoutMs": "2e3", "values": 7, "ref": null, "fields": [{"value": true}]}`
	var got actRequest
	err := decode(httptest.NewRequest(http.MethodPost, "/act?profile=query&slowly", strings.NewReader(body)), &got)
	if err != nil || got.Profile != "query" || got.Kind != "TYPE" || got.Text != "1.50" || !got.Submit || !got.Slowly ||
		got.TimeoutMS != 2000 || !slices.Equal(got.Values, []string{"7"}) || got.Fields[0].Value != "true" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func portOf(t *testing.T, s *Server, name string) int {
	t.Helper()
	b, err := s.Service.Profile(name)
	if err != nil {
		t.Fatal(err)
	}
	return b.Options.CDPPort
}

func TestOnlyConfiguredCDPPortsOpen(t *testing.T) {
	const usual = 4100
	if port := portOf(t, newServer(t, service.Config{}), "default"); port != 0 {
		t.Errorf("with none configured, got the port %d", port)
	}
	s := newServer(t, service.Config{CDPPort: usual, Profiles: map[string]service.Profile{"own": {CDPPort: 4101}}})
	if own, first, second := portOf(t, s, "own"), portOf(t, s, "first"), portOf(t, s, "second"); own != 4101 || first != usual || second != 0 {
		t.Errorf("got the ports %d, %d and %d", own, first, second)
	}
	if port := portOf(t, newServer(t, service.Config{CDPPort: usual, NoCDP: true}), "default"); port != 0 {
		t.Errorf("NoCDP gave the port %d", port)
	}
}

func TestProfilesAreCapped(t *testing.T) {
	s := newServer(t, service.Config{MaxProfiles: 2, NoCDP: true})
	ask(s, "GET /?profile=looked-at", "")
	ask(s, "GET /read?profile=looked-at&targetId=A", "")
	portOf(t, s, "a")
	portOf(t, s, "b")
	if _, err := s.Service.Profile("c"); !errors.Is(err, output.Conflict) || !strings.Contains(err.Error(), "a, b") {
		t.Errorf("a third profile gave %v", err)
	}
	portOf(t, s, "A")
	ask(s, "POST /stop?profile=a", "")
	portOf(t, s, "c")
	s.Service.Close()
	if _, err := s.Service.Profile("c"); err == nil {
		t.Error("a closed server gave a browser")
	}
}

func TestKeysInACDPURLAreNotShown(t *testing.T) {
	s := newServer(t, service.Config{Profiles: map[string]service.Profile{"default": {CDPURL: "wss://me:secret@cloud.example/secret?key=secret"}}})
	for _, line := range []string{"GET /", "GET /profiles"} {
		if body := ask(s, line, "").Body.String(); strings.Contains(body, "secret") || !strings.Contains(body, "wss://cloud.example") {
			t.Errorf("%s gave %s", line, body)
		}
	}
}
