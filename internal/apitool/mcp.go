package apitool

import (
	"context"
	"errors"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"awr/internal/base/guard"
	"awr/internal/base/schema"
	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/output"
)

const (
	// exitGrace is how long a server's process may take to end by itself.
	exitGrace    = 3 * time.Second
	mostMCPTools = 10_000
)

// ListTools asks the server for its name and all its tools. A URL is sent the header.
func (s MCPServer) ListTools(ctx context.Context, header http.Header, rule guard.Rule) (title string, tools []*mcp.Tool, err error) {
	c := newCaller(s.URL, rule)
	for name, values := range header {
		for _, value := range values {
			c.header.Add(name, value)
			c.mask.Add(value[strings.LastIndex(value, " ")+1:])
		}
	}
	err = c.withSession(ctx, s, func(session *mcp.ClientSession) error {
		if about := session.InitializeResult(); about != nil && about.ServerInfo != nil {
			title = about.ServerInfo.Name
		}
		for tool, err := range session.Tools(ctx, nil) {
			if err != nil {
				return err
			}
			if tools = append(tools, tool); len(tools) > mostMCPTools {
				return errors.New("its list of tools does not end")
			}
		}
		return nil
	})
	if errors.Is(err, errUnauthorized) {
		err = output.HTTPStatus.Errorf("%s answered 401 Unauthorized", c.origin).WithHint("Give its token with %s.", output.Setting("header"))
	}
	return title, tools, c.masked(err)
}

func (c *caller) callMCP(ctx context.Context, tool *Tool, address string, args map[string]any, _ CallOptions) (*Reply, error) {
	server := *tool.Source.MCP
	server.URL = address
	var result *mcp.CallToolResult
	err := c.withSession(ctx, server, func(session *mcp.ClientSession) (err error) {
		result, err = session.CallTool(ctx, &mcp.CallToolParams{Name: tool.MCPName, Arguments: args})
		return err
	})
	if errors.Is(err, errUnauthorized) {
		return nil, c.refusal(tool)
	} else if err != nil {
		return nil, err
	}
	reply := &Reply{}
	var parts []string
	for _, content := range result.Content {
		switch content := content.(type) {
		case *mcp.TextContent:
			parts = append(parts, content.Text)
		case *mcp.ImageContent:
			reply.note("An image (%s, %d bytes) is not shown.", content.MIMEType, len(content.Data))
		case *mcp.AudioContent:
			reply.note("A sound (%s, %d bytes) is not shown.", content.MIMEType, len(content.Data))
		case *mcp.EmbeddedResource:
			if resource := content.Resource; resource != nil && len(resource.Blob) > 0 {
				reply.note("%s (%s, %d bytes) is not shown.", resource.URI, resource.MIMEType, len(resource.Blob))
			} else if resource != nil {
				parts = append(parts, resource.Text)
			}
		default:
			parts = append(parts, schema.JSON(content))
		}
	}
	reply.Note = text.Clip(c.mask.Apply(reply.Note), 1000)
	body := strings.Join(parts, "\n")
	if body == "" && result.StructuredContent != nil {
		body = schema.JSON(result.StructuredContent)
	}
	reply.ContentType = "text/plain; charset=utf-8"
	reply.read([]byte(body), &c.mask)
	if reply.ContentType = ""; result.IsError {
		return reply, output.Failed.Errorf("%s reported an error", tool.Name).WithHint("The reply may say why.")
	}
	return reply, nil
}

var errUnauthorized = errors.New("unauthorized")

// withSession connects to a server for one piece of work. A process that it starts ends with it.
func (c *caller) withSession(ctx context.Context, server MCPServer, work func(*mcp.ClientSession) error) error {
	stderr := &lastWords{}
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: c.client(), MaxRetries: -1, DisableStandaloneSSE: true}
	name := c.origin
	if server.URL == "" {
		name = server.Command[0]
		process := exec.CommandContext(ctx, name, server.Command[1:]...)
		process.Dir, process.Stderr, process.WaitDelay = server.Dir, stderr, exitGrace
		// A secret is for its origin, and a command has none.
		process.Env = slices.DeleteFunc(process.Environ(), secret.IsVariable)
		defer endWithChildren(process)()
		transport = &mcp.CommandTransport{Command: process, TerminateDuration: exitGrace, MaxLineLength: maxDownload}
	}
	problem := "%s did not answer as an MCP server: %s"
	session, err := mcp.NewClient(&mcp.Implementation{Name: "awr", Version: "1"}, nil).Connect(ctx, transport, nil)
	if err == nil {
		problem, err = "the MCP server %s failed: %s", work(session)
		_ = session.Close() // How the server ends says nothing about the work.
	}
	switch {
	case err == nil:
		return nil
	case c.refused.Load():
		return errUnauthorized
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return output.Timeout.Errorf("%s did not answer as an MCP server in time", name).WithHint("Check that it speaks MCP, over stdio or streamable HTTP.")
	}
	cause := text.Clip(text.Line(c.mask.Apply(err.Error())), 400)
	if said := stderr.text.Load(); said != nil {
		cause += "; it said: " + text.Line(*said)
	}
	return output.Failed.Errorf(problem, name, cause).WithHint("Check that it runs, and speaks MCP over stdio or streamable HTTP.")
}

// lastWords keeps the end of what a process writes.
type lastWords struct{ text atomic.Pointer[string] }

func (w *lastWords) Write(data []byte) (int, error) {
	const kept = 400
	all := string(data)
	if earlier := w.text.Load(); earlier != nil {
		all = *earlier + all
	}
	w.text.Store(new(all[max(0, len(all)-kept):]))
	return len(data), nil
}
