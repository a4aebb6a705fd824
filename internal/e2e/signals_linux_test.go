package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// process is a line of /proc/PID/stat.
type process struct {
	id, parent int
	name       string
}

// living lists the processes that have not ended.
func living() (processes []process) {
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path)
		id, rest, _ := strings.Cut(string(stat), " (")
		if end := strings.LastIndex(rest, ") "); end >= 0 && rest[end+2] != 'Z' {
			p := process{name: rest[:end]}
			p.id, _ = strconv.Atoi(id)
			p.parent, _ = strconv.Atoi(strings.Fields(rest[end+2:])[1])
			processes = append(processes, p)
		}
	}
	return processes
}

// descendants lists each process before its own children.
func descendants(all []process, id int) (found []process) {
	for _, p := range all {
		if p.parent == id {
			found = append(append(found, p), descendants(all, p.id)...)
		}
	}
	return found
}

// startRendering returns an awr that is waiting on a page in its browser.
func startRendering(t *testing.T, out string, stderr io.Writer) *exec.Cmd {
	t.Helper()
	running := make(chan struct{})
	markRunning := sync.OnceFunc(func() { close(running) })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/running" {
			markRunning()
		}
		fmt.Fprint(w, `<html><p>Text</p><script>fetch("/running")</script>`)
	}))
	t.Cleanup(server.Close)
	awr := exec.CommandContext(t.Context(), "awr", "convert", server.URL, "--wait-for", "#never", "--timeout", "1m", "--out", out)
	awr.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	awr.Stderr = io.MultiWriter(stderr, t.Output())
	if err := awr.Start(); err != nil {
		t.Fatal(err)
	}
	select {
	case <-running:
	case <-time.After(time.Minute):
		t.Fatal("the page never ran in a browser")
	}
	return awr
}

func TestNoProcessOutlivesARendering(t *testing.T) {
	// The first child is the driver. The second leads the process group of the browser.
	for name, test := range map[string]struct {
		end      func(awr int, children []process) error
		exitCode int
		message  string
	}{
		"Ctrl-C":        {func(awr int, _ []process) error { return syscall.Kill(-awr, syscall.SIGINT) }, 130, "interrupted"},
		"kill":          {func(awr int, _ []process) error { return syscall.Kill(awr, syscall.SIGKILL) }, -1, ""},
		"driver crash":  {func(_ int, children []process) error { return syscall.Kill(children[0].id, syscall.SIGKILL) }, 1, "crashed"},
		"browser crash": {func(_ int, children []process) error { return syscall.Kill(-children[1].id, syscall.SIGKILL) }, 1, "crashed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out := filepath.Join(t.TempDir(), "out")
			var stderr strings.Builder
			awr := startRendering(t, out, &stderr)
			children := descendants(living(), awr.Process.Pid)
			if len(children) < 2 {
				t.Fatalf("want a driver and a browser, found %v", children)
			}
			if err := test.end(awr.Process.Pid, children); err != nil {
				t.Fatal(err)
			}
			if err := awr.Wait(); awr.ProcessState.ExitCode() != test.exitCode || !strings.Contains(stderr.String(), test.message) {
				t.Errorf("awr ended with %v, want exit code %d and %q", err, test.exitCode, test.message)
			}
			if _, err := os.Stat(out); err == nil {
				t.Error("awr wrote a page")
			}
			for deadline := time.Now().Add(30 * time.Second); len(children) > 0; time.Sleep(50 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatalf("left behind: %v", children)
				}
				children = slices.DeleteFunc(living(), func(p process) bool {
					return !slices.ContainsFunc(children, func(child process) bool { return child.id == p.id })
				})
			}
		})
	}
}
