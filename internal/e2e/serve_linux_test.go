package e2e

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// killChrome kills the default profile's browser, and waits until the server has noticed.
func killChrome(c apiClient) {
	c.t.Helper()
	pid := c.get("/").number("pid")
	if pid <= 0 {
		c.t.Fatal("the status names no process")
	}
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		c.t.Fatal(err)
	}
	waitUntil(c.t, "the browser is known to be dead", func() bool { return c.get("/").number("pid") != pid })
}

func TestServeRecoversFromAKilledChrome(t *testing.T) {
	t.Parallel()
	s, site := startServe(t, serveSetup{}), startLiveSite(t)
	id := s.open(site).text("targetId")
	killChrome(s.apiClient)
	if reply := s.want(http.StatusServiceUnavailable, "GET /read?targetId="+id, ""); reply["code"] != "crashed" {
		t.Errorf("got %v", reply)
	}
	s.open(site)
	s.want(http.StatusNotFound, "GET /read?targetId="+id, "")
	killChrome(s.apiClient)
	s.post("/navigate", `{"url": "`+site+`/more"}`)
	wantAll(t, s.get("/read").text("markdown"), "The whole story")
}

func TestServeLeavesNoProcessAfterSIGTERM(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{})
	markAsked := sync.OnceFunc(func() { close(asked) })
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		markAsked()
		<-r.Context().Done()
	}))
	t.Cleanup(silent.Close)
	s := startServe(t, serveSetup{})
	s.post("/start?profile=idle", "")
	s.post("/start", "")
	waiting := make(chan apiReply, 1)
	go func() {
		_, reply, _ := s.try("POST /navigate", `{"url": "`+silent.URL+`"}`)
		waiting <- reply
	}()
	select {
	case <-asked:
	case reply := <-waiting:
		t.Fatalf("navigate gave %v", reply)
	}
	wantAll(t, s.open(startLiveSite(t)).text("title"), "검색") // The waiting tab holds up no other.

	children := descendants(living(), s.awr.Process.Pid)
	if err := s.awr.Process.Signal(syscall.SIGTERM); err != nil || len(children) < 4 {
		t.Fatalf("want two drivers and two browsers, found %v (%v)", children, err)
	}
	wantAll(t, (<-waiting).text("error"), "shutting down")
	if err := s.awr.Wait(); err != nil {
		t.Errorf("awr ended with %v", err)
	}
	waitUntil(t, "every process has ended", func() bool {
		return !slices.ContainsFunc(living(), func(p process) bool {
			return slices.ContainsFunc(children, func(child process) bool { return child.id == p.id })
		})
	})
}

func TestServeHeaded(t *testing.T) {
	t.Parallel()
	s := startServe(t, serveSetup{env: []string{startDisplay(t)}})
	agent := s.post("/act?profile=clawd", `{"kind": "evaluate", "fn": "navigator.userAgent"}`).text("result")
	if s.get("/")["headless"] != false || !strings.Contains(agent, " Chrome/") {
		t.Errorf("the browser has no window: %s", agent)
	}
	wantFile(t, s.post("/pdf?profile=clawd", "").text("path"), s.dir+"/files", "%PDF")
	walkThrough(t, s)
}
