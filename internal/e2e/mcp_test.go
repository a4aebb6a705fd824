package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"awr/internal/llm/llmtest"
)

func TestMCPTypeScriptClient(t *testing.T) {
	t.Parallel()
	site := startLiveSite(t)
	calls := fmt.Sprintf(`[
		{"name": "fetch_page", "arguments": {"url": "%[1]s/search?q=ferry"}},
		{"name": "fetch_page", "arguments": {"page_id": "P1", "link_id": "L2"}},
		{"name": "browse_open", "arguments": {"url": "%[1]s/controls"}},
		{"name": "browse_action", "arguments": {"browser_id": "", "actions": [{"type": "download", "selector": "#report"}]}},
		{"name": "browse_screenshot", "arguments": {"browser_id": ""}},
		{"name": "browse_action", "arguments": {"browser_id": "", "actions": [{"type": "evaluate", "fn": "6 * 7"}]}},
		{"name": "browse_close", "arguments": {"browser_id": ""}}]`, site)
	const config = `{"noEvaluate": true}`
	for _, transport := range []string{"stdio", "http"} {
		t.Run(transport, func(t *testing.T) {
			d, server := newDesk(t), transport
			d.write("browser-controller.json", config)
			if transport == "http" {
				server = startServe(t, serveSetup{config: config, env: []string{"AWR_TOKEN=letmein"}}).base + "/mcp"
			}
			script, _ := filepath.Abs("../../scripts/mcp-client/call.mjs")
			node := exec.CommandContext(t.Context(), "node", script, server, calls)
			d.env = append(d.env, "AWR_TOKEN=letmein")
			node.Dir, node.Env, node.Stderr = d.dir, d.env, t.Output()
			out, err := node.Output()
			var got struct {
				Tools   []string
				Results []json.RawMessage
			}
			if err != nil || json.Unmarshal(out, &got) != nil {
				t.Fatalf("%v (scripts/install-test-deps.sh installs the SDK)\n%s", err, out)
			}
			wantAll(t, strings.Join(got.Tools, " "), strings.Fields(`fetch_page research browse_action browse_screenshot browse_status browse_login
				browse_open browse_inspect browse_fill browse_click browse_goto browse_handoff browse_close browse_list`)...)
			for i, want := range []string{"[L2]", "The whole story", "sess_", "files", `"mimeType":"image/png"`, "(forbidden)", `"closed":true`} {
				wantAll(t, string(got.Results[i]), want)
			}
		})
	}
}

func TestMCPIsBehindTheGuards(t *testing.T) {
	t.Parallel()
	s := startServe(t, serveSetup{env: []string{"AWR_TOKEN=letmein"}})
	for _, sent := range []struct {
		header, value string
		status        int
	}{
		{"User-Agent", "test", http.StatusOK},
		{"Authorization", "Bearer wrong", http.StatusUnauthorized},
		{"Origin", "http://page.test", http.StatusForbidden},
		{"Host", "rebound.test", http.StatusForbidden},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, s.base+"/mcp", strings.NewReader(
			`{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}`))
		request.Header = http.Header{"Authorization": {"Bearer letmein"}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		request.Header.Set(sent.header, sent.value)
		request.Host = request.Header.Get("Host")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != sent.status {
			t.Errorf("%s: %s gave %s", sent.header, sent.value, response.Status)
		}
	}
}

func TestMCPResearchReportsProgressAndKeepsTheGuard(t *testing.T) {
	d := deskWith(t, diligent)
	private := startWebsite(t, map[string]string{"/": fact("The code is 1234.")})
	site := startWebsite(t, map[string]string{"/times": fact(ferryFact) + onward(private.url+"/")})
	c := d.connectMCP()
	wantAll(t, c.says("research", `{"query": "When is the last ferry?", "urls": ["%s/times"]}`, site.url), "22:40", "[1]", site.url)
	if visited := private.visited(); len(visited) > 0 {
		t.Errorf("a link led to the private %v", visited)
	}
	_ = c.stdin.Close()
	wantNone(t, c.ended(), modelKey)
	wantAll(t, c.progress.String(), "open: "+site.url)
}

func TestMCPResearchKeepsPartialEvidence(t *testing.T) {
	d := deskWith(t, diligentUntilFinal(func(llmtest.Call) llmtest.Response { return llmtest.QuotaExceeded() }))
	wantAll(t, d.connectMCP().says("research", `{"query": "When is the last ferry?", "urls": [%q]}`, timetable(t)), "22:40", "ended early")
}

func TestMCPResearchOutlivesItsCalls(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	released := make(chan struct{})
	d := deskWith(t, diligentUntilFinal(func(call llmtest.Call) llmtest.Response {
		cancel()
		<-released
		return diligent(call)
	}))
	c, asked := d.connectMCP(), fmt.Sprintf(`"query": "When is the last ferry?", "urls": [%q]`, timetable(t))
	if _, _, err := c.try(ctx, "research", "{%s}", asked); !errors.Is(err, context.Canceled) {
		t.Errorf("the call gave %v", err)
	}
	_, status := c.call("research", `{%s, "max_wait_seconds": 0}`, asked)
	close(released)
	for range 2 {
		wantAll(t, c.says("research", `{"research_id": %q}`, status["research_id"]), ferryFact+" [1]")
	}
	if status["status"] != "running" || len(d.model.Calls()) != 4 {
		t.Errorf("got %v, after %d calls", status, len(d.model.Calls()))
	}
}

func TestMCPResearchIsStopped(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	dropped := make(chan struct{})
	model := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
		close(dropped)
	}))
	t.Cleanup(model.Close)
	d := newDesk(t)
	d.env = append(d.env, "OPENAI_API_KEY="+modelKey)
	c := d.connectMCP("--base-url", model.URL+"/v1")
	_, status := c.call("research", `{"query": "When is the last ferry?", "urls": [%q], "max_wait_seconds": 0}`, timetable(t))
	<-ctx.Done()
	if _, _, err := c.try(t.Context(), "research", `{"research_id": %q, "stop": true}`, status["research_id"]); err != nil {
		t.Fatalf("the call gave %v", err)
	}
	select {
	case <-dropped:
	case <-time.After(time.Minute):
		t.Error("the model's request goes on")
	}
	c.call("browse_list", `{}`)
}
