package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// linkLocal names no interface, so nothing can connect to it. Only the test's proxy answers for it.
const linkLocal = "http://[fe80::7]/"

func TestClientsReachNoLinkLocalAddressAndNoOwnPort(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, "<title>Credentials</title><p>Credentials")
	}))
	defer proxy.Close()
	redirect := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	}))
	defer redirect.Close()
	for _, flags := range [][]string{nil, {"--allow-private"}} {
		s := startServe(t, serveSetup{flags: flags, env: []string{"HTTP_PROXY=" + proxy.URL, "NO_PROXY=", "no_proxy="}})
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: s.base + "/mcp"}, nil)
		if err != nil {
			t.Fatal(err)
		}
		client := &mcpClient{session: session}
		wants := map[string]string{linkLocal: "link-local", s.base + "/cookies": "own ports"}
		if flags != nil {
			wants[linkLocal] = "Credentials"
		}
		for target, want := range wants {
			address := redirect.URL + "?to=" + target
			_, opened, _ := s.try("POST /tabs/open", `{"url": "`+address+`"}`)
			fetched, _, _ := client.try(t.Context(), "fetch_page", `{"url": %q}`, address)
			for _, got := range []string{opened.text("error") + opened.text("title"), fetched} {
				if !strings.Contains(got, want) {
					t.Errorf("%v %s: got %s, want %q", flags, target, got, want)
				}
			}
		}
		if _, imported, _ := s.try("POST /api/ai-chat/import", `{"url": "`+linkLocal+`"}`); (imported.text("code") == "forbidden") != (flags == nil) {
			t.Errorf("%v: import gave %v", flags, imported)
		}
		_ = session.Close()
	}
}
