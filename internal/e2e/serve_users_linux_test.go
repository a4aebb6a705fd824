package e2e

import (
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"awr/internal/base/sockowner/otheruser"
)

func TestServeRefusesOtherUsers(t *testing.T) {
	t.Parallel()
	other := &http.Client{Transport: &http.Transport{DialContext: otheruser.Dialer(t)}}
	statusOf := func(client *http.Client, address, token string) int {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode
	}
	for name, test := range map[string]struct {
		setup           serveSetup
		token           string
		owner, stranger int
	}{
		"by default":               {serveSetup{}, "", 200, 403},
		"with the token":           {serveSetup{env: []string{"AWR_TOKEN=letmein"}}, "letmein", 200, 200},
		"with a wrong token":       {serveSetup{env: []string{"AWR_TOKEN=letmein"}}, "guess", 401, 401},
		"with a found token":       {serveSetup{envFile: "AWR_TOKEN=letmein"}, "letmein", 200, 403},
		"without the found token":  {serveSetup{envFile: "AWR_TOKEN=letmein"}, "", 401, 403},
		"with a named file's":      {serveSetup{envFile: "AWR_TOKEN=letmein", flags: []string{"--env", ".env"}}, "letmein", 200, 200},
		"with a flag's over found": {serveSetup{envFile: "AWR_TOKEN=x", flags: []string{"--token", "letmein"}}, "letmein", 200, 200},
	} {
		s := startServe(t, test.setup)
		if owner := statusOf(http.DefaultClient, s.base+"/tabs", test.token); owner != test.owner {
			t.Errorf("%s, the owner got %d, want %d", name, owner, test.owner)
		}
		paths := []string{"/tabs", "/api/ai-chat/conversations"}
		if test.stranger != http.StatusUnauthorized { // There the chat's page asks for the token.
			paths = append(paths, "/chat")
		}
		if test.stranger != http.StatusOK {
			paths = append(paths, "/cookies", "/mcp", "/openapi.json")
		}
		for _, path := range paths {
			if got := statusOf(other, s.base+path, test.token); got != test.stranger {
				t.Errorf("%s, another user got %d for %s, want %d", name, got, path, test.stranger)
			}
		}
	}
}

func TestFoundTokenOpensNoWiderAddress(t *testing.T) {
	t.Parallel()
	s := startServe(t, serveSetup{envFile: "# ours\nAWR_TOKEN=letmein\n"})
	awr := exec.CommandContext(t.Context(), "awr", "serve", "--port", "0", "--bind", "192.0.2.1")
	awr.Dir, awr.Env = s.dir, s.awr.Env
	if out, _ := awr.CombinedOutput(); !strings.Contains(string(out), ".env: line 2: AWR_TOKEN") || !strings.Contains(string(out), "--env .env") {
		t.Errorf("got %s", out)
	}
}
