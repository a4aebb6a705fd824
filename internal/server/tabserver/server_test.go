package tabserver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"awr/internal/server/httpapi"
	"awr/internal/service"
	"awr/output"
)

// TestMain lets the test binary be the background server: serve BUILD IDLE.
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "serve" {
		os.Exit(m.Run())
	}
	config, err := service.LoadConfig("")
	idle, _ := time.ParseDuration(os.Args[3])
	if err == nil {
		err = (&Server{Build: os.Args[2], Idle: idle, Config: config}).Run(context.Background())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func newClient(t *testing.T, build, idle string) (*Client, *strings.Builder) {
	var told strings.Builder
	c := &Client{Build: build, Arguments: []string{"serve", build, idle}, Progress: &told}
	t.Cleanup(func() { _, _ = c.Stop(context.Background()) })
	return c, &told
}

func ping(t *testing.T, c *Client) {
	t.Helper()
	if err := c.Call(t.Context(), http.MethodGet, "/tabs", nil, nil, nil); err != nil {
		t.Error(err)
	}
}

func TestOneServerStartsOnAPrivateSocket(t *testing.T) {
	home := filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	t.Setenv("AWR_HOME", home)
	c, _ := newClient(t, "1", "1m")
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() { ping(t, c) })
	}
	callers.Wait()
	for _, path := range []string{"run", "run/" + socketName} {
		if info, err := os.Stat(filepath.Join(home, path)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others: %v", path, err)
		}
	}
}

func TestAnotherBuildReplacesTheServer(t *testing.T) {
	t.Setenv("AWR_HOME", t.TempDir())
	old, _ := newClient(t, "1", "1m")
	current, told := newClient(t, "2", "1m")
	for _, c := range []*Client{old, current, current} {
		ping(t, c)
	}
	if strings.Count(told.String(), "another version") != 1 {
		t.Errorf("the user was told %q", told)
	}
	if stopped, err := current.Stop(t.Context()); !stopped || err != nil || current.Running(t.Context()) {
		t.Errorf("stopping: %v, %v", stopped, err)
	}
}

func TestIdleServerExits(t *testing.T) {
	t.Setenv("AWR_HOME", t.TempDir())
	c, _ := newClient(t, "1", "2s")
	ping(t, c)
	for deadline := time.Now().Add(patience); c.Running(t.Context()); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the server is still running")
		}
	}
}

func TestBadSettingsAreReported(t *testing.T) {
	t.Setenv("AWR_HOME", t.TempDir())
	t.Setenv("BROWSER_HEADLESS", "perhaps")
	c, _ := newClient(t, "1", "1m")
	if err := c.Call(t.Context(), http.MethodGet, "/tabs", nil, nil, nil); err == nil || !strings.Contains(err.Error(), "BROWSER_HEADLESS") {
		t.Errorf("got %v", err)
	}
}

func TestHintsCrossTheSocketAsData(t *testing.T) {
	t.Setenv("AWR_HOME", t.TempDir())
	operations, err := service.New(service.Config{Private: true})
	if err != nil {
		t.Fatal(err)
	}
	api, _ := httpapi.New(operations)
	for sent, want := range map[error]string{
		output.Timeout.Errorf("too slow"): "Try again, allow more time with --timeout, or close the tab if its page hangs.",
		output.Timeout.Errorf("too slow").WithHint("Raise %s.", output.Setting("max-scrolls")): "Raise --max-scrolls.",
		output.Crashed.Errorf("too slow").WithHint(""):                                         "",
		output.Crashed.Errorf("too slow"):                                                      output.HintOf(output.Crashed),
	} {
		reply := httptest.NewRecorder()
		api.WriteError(reply, sent)
		if err := decode(reply.Result(), nil); !errors.Is(err, output.KindOf(sent)) || err.Error() != "too slow" || output.HintOf(err) != want {
			t.Errorf("got %v with the hint %q, want %q", err, output.HintOf(err), want)
		}
	}
}
