package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// api runs awr api in the server's home, and returns the one JSON object that it prints.
func (s *served) api(wantOK bool, args ...string) (reply apiReply) {
	s.t.Helper()
	command := exec.CommandContext(s.t.Context(), "awr", append([]string{"api", "--json"}, args...)...)
	command.Dir, command.Env = s.dir, s.awr.Env
	out, err := command.Output()
	if (err == nil) != wantOK || json.Unmarshal(out, &reply) != nil {
		s.t.Fatalf("awr api %q gave %s (%v)", args, out, err)
	}
	return reply
}

func (s *served) callTool(tool, arguments string, values ...any) apiReply {
	s.t.Helper()
	return s.api(true, "call", tool, "--yes", "--args", fmt.Sprintf(arguments, values...))
}

func TestAPIDrivesATabThroughItsOwnDescription(t *testing.T) {
	t.Parallel()
	s, site := startServe(t, serveSetup{}), startLiveSite(t)
	s.api(true, "import", s.base+"/openapi.json", "-c", "self")
	wantAll(t, s.api(false, "call", "openTab", "--args", `{"url": "`+site+`"}`).text("hint"), "--yes")
	s.callTool("openTab", `{"url": "%s/search?q=ferry"}`, site)
	wantAll(t, s.api(true, "call", "readPage").text("body"), "ferry 나무위키", "[L2]")
	s.callTool("act", `{"kind": "click", "ref": "L2"}`)
	wantAll(t, s.api(true, "call", "readPage").text("body"), "The whole story")
	if reply := s.api(false, "call", "closeTab", "--yes", "--args", `{"targetId": "none"}`); reply.number("status") != 404 || reply["code"] != "http_status" {
		t.Errorf("closing no tab gave %v", reply)
	}
}

func TestAPIDrivesATabThroughItsOwnMCPServer(t *testing.T) {
	t.Parallel()
	s, site := startServe(t, serveSetup{}), startLiveSite(t)
	s.api(true, "import", "--mcp", s.base+"/mcp", "-c", "live")
	opened, _ := s.callTool("browse_open", `{"url": "%s/search?q=ferry"}`, site)["body"].(map[string]any)
	wantAll(t, s.callTool("browse_inspect", `{"browser_id": %q, "mode": "page"}`, opened["browser_id"]).text("body"), "[L2]")
	wantAll(t, s.callTool("browse_click", `{"browser_id": %q, "ref": "L2"}`, opened["browser_id"]).text("body"), site+"/more")
	s.callTool("browse_close", `{"browser_id": %q}`, opened["browser_id"])

	s.api(true, "import", "--mcp", "awr serve --stdio", "-c", "once")
	page := s.callTool("once:browse_action", `{"url": "%s/search?q=ferry", "actions": [{"type": "click", "selector": "a[href='/more']"}]}`, site)
	wantAll(t, page.text("body"), "The whole story")
}

func TestMCPCallsWhatIsImportedAfterItsStart(t *testing.T) {
	t.Parallel()
	for want, flags := range map[string][]string{"--allow-writes": nil, `"stopped":false`: {"--allow-writes"}} {
		s := startServe(t, serveSetup{flags: flags})
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: s.base + "/mcp"}, nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = session.Close() })
		says := func(tool, arguments string) string {
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
			if err != nil {
				t.Fatal(err)
			}
			return result.Content[0].(*mcp.TextContent).Text
		}
		wantAll(t, says("api_search", `{"query": "list tabs"}`), "awr api import")
		s.api(true, "import", s.base+"/openapi.json", "-c", "self")
		wantAll(t, says("api_search", `{"query": "list tabs"}`), "listTabs")
		wantAll(t, says("api_describe", `{"tool": "openTab"}`), `"required":["url"]`)
		wantAll(t, says("api_call", `{"tool": "listTabs", "arguments": "{}"}`), "HTTP 200", `"tabs"`)
		wantAll(t, says("api_call", `{"tool": "listTabs", "arguments": {"x": 1}}`), "x is unknown")
		wantAll(t, says("api_call", `{"tool": "stopBrowser"}`), want)
	}
}

func TestAPIAuthStoresNoSecret(t *testing.T) {
	t.Parallel()
	const token = "tok-4f9a81c2e7b3d5f6"
	s := startServe(t, serveSetup{flags: []string{"--token", token}})
	s.awr.Env = append(s.awr.Env, "AWR_SECRET_SELF="+token, "AWR_SECRET_SELF_ORIGIN="+s.base)
	s.api(true, "import", "--mcp", s.base+"/mcp", "-c", "self", "--header", "Authorization: Bearer "+token)
	wantAll(t, s.api(false, "call", "browse_list").text("hint"), "awr api auth "+s.base)
	s.api(false, "auth", startLiveSite(t), "-c", "self", "--secret", "SELF")
	s.api(true, "auth", s.base, "-c", "self", "--secret", "SELF")
	s.callTool("browse_list", `{}`)
	if stored, err := os.ReadFile(filepath.Join(s.dir, "collections", "self.json")); err != nil || strings.Contains(string(stored), token) {
		t.Errorf("the collection has the token, or is unreadable (%v)", err)
	}
	s.api(true, "auth", s.base, "-c", "self", "--forget")
	s.api(false, "call", "browse_list")
}
