package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// transcript is what a process has written so far.
type transcript struct {
	lock    sync.Mutex
	written strings.Builder
}

func (t *transcript) Write(data []byte) (int, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.written.Write(data)
}

func (t *transcript) String() string {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.written.String()
}

// mcpClient is the Go SDK's client, connected to awr serve --stdio.
type mcpClient struct {
	*desk
	session                  *mcp.ClientSession
	awr                      *exec.Cmd
	stdin                    io.Closer
	stdout, stderr, progress transcript
}

func (d *desk) connectMCP(flags ...string) *mcpClient {
	d.Helper()
	c := &mcpClient{desk: d, awr: exec.CommandContext(context.WithoutCancel(d.Context()), "awr", append([]string{"serve", "--stdio"}, flags...)...)}
	replies, replyWriter := io.Pipe()
	c.awr.Dir, c.awr.Env, c.awr.Stdout, c.awr.Stderr = d.dir, d.env, io.MultiWriter(&c.stdout, replyWriter), &c.stderr
	stdin, err := c.awr.StdinPipe()
	if err == nil {
		err = c.awr.Start()
	}
	if err != nil {
		d.Fatal(err)
	}
	c.stdin = stdin
	d.Cleanup(func() {
		_ = stdin.Close()
		_ = c.awr.Wait()
		_ = replyWriter.Close()
	})
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, note *mcp.ProgressNotificationClientRequest) {
			fmt.Fprintln(&c.progress, note.Params.Message)
		},
	})
	ctx, cancel := context.WithTimeout(d.Context(), time.Minute)
	defer cancel()
	if c.session, err = client.Connect(ctx, &mcp.IOTransport{Reader: replies, Writer: stdin}, nil); err != nil {
		d.Fatalf("%v\n%s", err, &c.stderr)
	}
	return c
}

// try returns the text of a result, and its structured content.
func (c *mcpClient) try(ctx context.Context, tool, arguments string, values ...any) (text string, fields apiReply, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, values...))}
	params.SetProgressToken(tool)
	result, err := c.session.CallTool(ctx, params)
	if err != nil {
		return "", nil, err
	}
	for _, content := range result.Content {
		if part, ok := content.(*mcp.TextContent); ok {
			text += part.Text + "\n"
		}
	}
	if result.IsError {
		return text, nil, fmt.Errorf("%s: %s", tool, text)
	}
	fields, _ = result.StructuredContent.(map[string]any)
	return text, fields, nil
}

func (c *mcpClient) call(tool, arguments string, values ...any) (text string, fields apiReply) {
	c.Helper()
	text, fields, err := c.try(c.Context(), tool, arguments, values...)
	if err != nil {
		c.Fatal(err)
	}
	return text, fields
}

// says returns the text of a call that succeeds.
func (c *mcpClient) says(tool, arguments string, values ...any) string {
	c.Helper()
	text, _ := c.call(tool, arguments, values...)
	return text
}

// ended waits for a clean exit, checks that only messages reached stdout, and returns all output.
func (c *mcpClient) ended() string {
	c.Helper()
	if err := c.awr.Wait(); err != nil {
		c.Errorf("awr ended with %v\n%s", err, &c.stderr)
	}
	for line := range strings.Lines(c.stdout.String()) {
		if _, err := jsonrpc.DecodeMessage([]byte(line)); err != nil {
			c.Errorf("stdout has %q: %v", line, err)
		}
	}
	return c.stdout.String() + c.stderr.String()
}
