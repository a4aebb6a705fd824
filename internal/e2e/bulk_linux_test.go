package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// startBatch returns an awr that has saved two pages and waits for the server to send the third.
func startBatch(t *testing.T, flags ...string) (awr *exec.Cmd, index string, requests *atomic.Int32) {
	t.Helper()
	requests = new(atomic.Int32)
	waiting := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/page" && requests.Add(1) == 3 {
			close(waiting)
			<-r.Context().Done()
		}
		fmt.Fprint(w, "<html><p>Text")
	}))
	t.Cleanup(server.Close)
	out, page := t.TempDir(), server.URL+"/page"
	awr = exec.CommandContext(t.Context(), "awr", append([]string{"convert", page, page, page, page, "--jobs", "1", "--resume", "--out", out}, flags...)...)
	awr.Stderr = t.Output()
	if err := awr.Start(); err != nil {
		t.Fatal(err)
	}
	select {
	case <-waiting:
	case <-time.After(time.Minute):
		t.Fatal("the third page was never requested")
	}
	return awr, filepath.Join(out, "index.jsonl"), requests
}

func wantSaved(t *testing.T, index string, want int) {
	t.Helper()
	if records, err := os.ReadFile(index); strings.Count(string(records), `"ok":true`) != want {
		t.Errorf("want %d saved pages (%v):\n%s", want, err, records)
	}
}

func TestBatchResumesAfterASignal(t *testing.T) {
	t.Parallel()
	for signal, exitCode := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGKILL: -1} {
		awr, index, requests := startBatch(t)
		_ = awr.Process.Signal(signal)
		if err := awr.Wait(); awr.ProcessState.ExitCode() != exitCode {
			t.Errorf("%v ended awr with %v", signal, err)
		}
		wantSaved(t, index, 2)
		if err := exec.CommandContext(t.Context(), "awr", awr.Args[1:]...).Run(); err != nil || requests.Load() != 5 {
			t.Errorf("resuming after %v gave %v, and %d requests in all", signal, err, requests.Load())
		}
		wantSaved(t, index, 4)
	}
}

func TestBatchOutlivesItsBrowser(t *testing.T) {
	t.Parallel()
	awr, index, _ := startBatch(t, "--stealth", "--timeout", "2m")
	children := descendants(living(), awr.Process.Pid)
	if len(children) < 2 {
		t.Fatalf("want a driver and a browser, found %v", children)
	}
	if err := syscall.Kill(-children[1].id, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	if err := awr.Wait(); err != nil {
		t.Error(err)
	}
	wantSaved(t, index, 4)
}
