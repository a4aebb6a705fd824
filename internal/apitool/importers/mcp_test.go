package importers

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"awr/internal/apitool"
	"awr/output"
)

func TestMCPServerIsImportedAndCalled(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "shelf"}, &mcp.ServerOptions{PageSize: 1})
	for _, kind := range []string{"integer", "string"} {
		schema := json.RawMessage(`{"type": "object", "properties": {"v": {"$ref": "#/$defs/V"}}, "$defs": {"V": {"type": "` + kind + `"}}}`)
		tool := &mcp.Tool{Name: kind, InputSchema: schema, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: kind == "integer"}}
		server.AddTool(tool, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{IsError: kind == "string", Content: []mcp.Content{&mcp.TextContent{Text: string(r.Params.Arguments)}}}, nil
		})
	}
	site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer site.Close()
	source, err := FromMCP(t.Context(), apitool.MCPServer{URL: site.URL + "/mcp?key=hush"}, Options{})
	if err != nil || len(source.Tools) != 2 || strings.Contains(source.ID, "hush") {
		t.Fatalf("got %+v, %v", source, err)
	}
	new(apitool.Collection).Put(source, false)
	reads, writes := source.Tools[0], source.Tools[1]
	if reads.Writes || !writes.Writes || reads.Validate([]byte(`{"v": "a"}`)) == nil {
		t.Errorf("got %+v and %+v", reads, writes)
	}
	if reply, err := reads.Call(t.Context(), []byte(`{"v": 9007199254740993}`), apitool.CallOptions{}); err != nil || !strings.Contains(reply.String(), "9007199254740993") {
		t.Errorf("got %v, %v", reply, err)
	}
	if reply, err := writes.Call(t.Context(), []byte(`{"v": "a"}`), apitool.CallOptions{AllowWrites: true}); err == nil || reply == nil || reply.OK {
		t.Errorf("a failed tool gave %v, %v", reply, err)
	}
}

func TestMCPCommandThatIsNoServer(t *testing.T) {
	_, err := FromMCP(t.Context(), apitool.MCPServer{Command: []string{"sh", "-c", "echo no config >&2"}}, Options{})
	if err == nil || !strings.Contains(err.Error(), "no config") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := FromMCP(ctx, apitool.MCPServer{Command: []string{"sh", "-c", "sleep 987 & wait"}}, Options{}); !errors.Is(err, output.Timeout) {
		t.Errorf("got %v", err)
	}
}
