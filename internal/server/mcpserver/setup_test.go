package mcpserver

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"awr/internal/service"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "awr-")
	if err != nil || os.Setenv("AWR_HOME", home) != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	if flag.Parse(); testing.Short() { // These start no browser.
		_ = flag.Set("test.run", "ToolList|BadCalls|PageCache")
	}
	m.Run()
}

// fakeClock moves only when it is told to.
type fakeClock struct {
	mu     sync.Mutex
	now    time.Time
	alarms []*alarm
}

type alarm struct {
	at   time.Time
	ring func()
}

func (c *fakeClock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

func (c *fakeClock) AfterFunc(wait time.Duration, then func()) func() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	set := &alarm{c.now.Add(wait), then}
	if wait <= 0 {
		go then()
	} else {
		c.alarms = append(c.alarms, set)
	}
	return func() bool { return len(c.take(func(a *alarm) bool { return a == set })) > 0 }
}

func (c *fakeClock) take(matches func(*alarm) bool) (taken []*alarm) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.alarms = slices.DeleteFunc(c.alarms, func(a *alarm) bool {
		if matches(a) {
			taken = append(taken, a)
		}
		return matches(a)
	})
	return taken
}

// advance returns once all that came due is done.
func (c *fakeClock) advance(by time.Duration) {
	c.mu.Lock()
	c.now = c.now.Add(by)
	now := c.now
	c.mu.Unlock()
	for _, due := range c.take(func(a *alarm) bool { return !a.at.After(now) }) {
		due.ring()
	}
}

// awaitAlarm waits until something waits for exactly this long.
func (c *fakeClock) awaitAlarm(t *testing.T, wait time.Duration) {
	t.Helper()
	eventually(t, "something waits for "+wait.String(), func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return slices.ContainsFunc(c.alarms, func(a *alarm) bool { return a.at.Sub(c.now) == wait })
	})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// client is the SDK's client, connected to a server of its own.
type client struct {
	*testing.T
	session *mcp.ClientSession
	server  *Server
	clock   *fakeClock
}

func connect(t *testing.T) client {
	t.Parallel()
	c := client{T: t, clock: &fakeClock{now: time.Now()}}
	operations, err := service.New(service.Config{Headless: true, Clock: c.clock})
	if err != nil {
		t.Fatal(err)
	}
	c.server = New(operations, "test", false)
	near, far := mcp.NewInMemoryTransports()
	go func() { _ = c.server.Serve(t.Context(), far) }()
	t.Cleanup(operations.Close)
	if c.session, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil); err != nil {
		t.Fatal(err)
	}
	return c
}

// reply is a result with its text joined.
type reply struct {
	*mcp.CallToolResult
	text string
}

func (r reply) field(name string) string {
	fields, _ := r.StructuredContent.(map[string]any)
	return fmt.Sprint(fields[name])
}

func (c client) try(tool, arguments string, values ...any) reply {
	result, err := c.session.CallTool(c.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, values...))})
	if err != nil {
		result = prose(err.Error())
		result.IsError = true
	}
	r := reply{CallToolResult: result}
	for _, content := range result.Content {
		if part, ok := content.(*mcp.TextContent); ok {
			r.text += part.Text + "\n"
		}
	}
	return r
}

func (c client) call(tool, arguments string, values ...any) reply {
	c.Helper()
	r := c.try(tool, arguments, values...)
	if r.IsError {
		c.Fatalf("%s failed: %s", tool, r.text)
	}
	return r
}

func (c client) fails(tool, arguments string, values ...any) reply {
	c.Helper()
	r := c.try(tool, arguments, values...)
	if !r.IsError {
		c.Fatalf("%s %s did not fail: %s", tool, arguments, r.text)
	}
	return r
}

func (c client) want(r reply, parts ...string) {
	c.Helper()
	for _, part := range parts {
		if !strings.Contains(r.text, part) {
			c.Errorf("%q is missing from:\n%.2000s", part, r.text)
		}
	}
}

func (c client) wantNo(r reply, parts ...string) {
	c.Helper()
	for _, part := range parts {
		if strings.Contains(r.text, part) {
			c.Errorf("%q is in:\n%.2000s", part, r.text)
		}
	}
}

// site serves pages by path. /members asks to sign in unless the cookie "id" is good.
func (c client) site(pages map[string]string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie("id"); r.URL.Path == "/members" && (err != nil || cookie.Value != "good-cookie") {
			http.Redirect(w, r, "/login", http.StatusFound)
		} else if body, ok := pages[r.URL.Path]; ok {
			fmt.Fprintf(w, "<!doctype html><meta charset=utf-8><title>Ferries</title><main>%s</main>", body)
		} else {
			http.NotFound(w, r)
		}
	}))
	c.Cleanup(server.Close)
	return server.URL
}
