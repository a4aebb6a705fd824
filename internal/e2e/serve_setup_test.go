package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// apiClient calls the HTTP API.
type apiClient struct {
	t    *testing.T
	base string
}

// apiReply is a reply's JSON object.
type apiReply map[string]any

// text is a field as it would be printed.
func (r apiReply) text(name string) string { return fmt.Sprint(r[name]) }

func (r apiReply) number(name string) int {
	number, _ := r[name].(float64)
	return int(number)
}

// try sends a request such as "GET /tabs".
func (c apiClient) try(line, body string) (status int, reply apiReply, err error) {
	ctx, cancel := context.WithTimeout(c.t.Context(), 2*time.Minute)
	defer cancel()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, strings.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&reply)
	return response.StatusCode, reply, err
}

func (c apiClient) want(status int, line, body string) apiReply {
	c.t.Helper()
	got, reply, err := c.try(line, body)
	if err != nil || got != status {
		c.t.Fatalf("%s %s gave %d, want %d: %v (%v)", line, body, got, status, reply, err)
	}
	return reply
}

func (c apiClient) get(path string) apiReply {
	c.t.Helper()
	return c.want(http.StatusOK, "GET "+path, "")
}

func (c apiClient) post(path, body string) apiReply {
	c.t.Helper()
	return c.want(http.StatusOK, "POST "+path, body)
}

func (c apiClient) open(address string) apiReply {
	c.t.Helper()
	return c.post("/tabs/open", `{"url": "`+address+`"}`)
}

// served is a running awr serve.
type served struct {
	apiClient
	awr *exec.Cmd
	// dir is its working folder, and holds its AWR_HOME.
	dir string
}

type serveSetup struct {
	// config and envFile are left in the working folder, unnamed.
	config, envFile string
	flags, env      []string
}

// startServe runs awr serve on free ports and with no display.
func startServe(t *testing.T, setup serveSetup) *served {
	t.Helper()
	s := &served{dir: t.TempDir(), awr: exec.CommandContext(context.WithoutCancel(t.Context()), "awr", append([]string{"serve", "--port", "0"}, setup.flags...)...)}
	if err := os.WriteFile(filepath.Join(s.dir, "browser-controller.json"), []byte(setup.config), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(s.dir, ".env"), []byte(setup.envFile), 0o600); err != nil {
		t.Fatal(err)
	}
	s.awr.Dir = s.dir
	s.awr.Env = append(os.Environ(), "AWR_HOME="+s.dir, "BROWSER_CDP_PORT=",
		"AWR_TOKEN=", "BROWSER_BIND_ADDRESS=", "BROWSER_HEADLESS=", "DISPLAY=", "WAYLAND_DISPLAY=")
	s.awr.Env = append(s.awr.Env, setup.env...)
	stderr, err := s.awr.StderrPipe()
	if err == nil {
		err = s.awr.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if s.awr.Process.Signal(os.Interrupt) != nil {
			_ = s.awr.Process.Kill()
		}
		_ = s.awr.Wait()
	})
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	base, ok := strings.CutPrefix(strings.TrimSpace(line), "Listening on ")
	if !ok {
		t.Fatalf("awr serve said %q", line)
	}
	go func() { _, _ = io.Copy(os.Stderr, stderr) }()
	s.apiClient = apiClient{t, base}
	return s
}

// lastPort counts up from below the range in which the system hands ports to other listeners
// and to outgoing connections, any of which could take one between its test and its use.
var lastPort atomic.Int32

func unusedPort(t *testing.T) int {
	t.Helper()
	for range 100 {
		port := 20_000 + os.Getpid()%100*100 + int(lastPort.Add(1))
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil && listener.Close() == nil {
			return port
		}
	}
	t.Fatal("no port is free")
	return 0
}

// startLiveSite serves a small search engine, and a page with one of each control.
func startLiveSite(t *testing.T) string {
	t.Helper()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		switch query := r.FormValue("q"); r.URL.Path {
		case "/":
			fmt.Fprint(w, `<title>검색</title><form role=search action=/search><textarea name=q role=combobox aria-label=검색 autofocus
				onkeydown="if (event.key == 'Enter') { event.preventDefault(); form.submit() }"></textarea><button>Google 검색</button></form>`)
		case "/search":
			fmt.Fprintf(w, `<title>결과</title><main><a href="/wiki/%s">%s 나무위키</a> <a href=/more>자세히 보기</a></main>`, url.PathEscape(query), query)
		case "/controls":
			fmt.Fprint(w, controlsPage)
		case "/report":
			w.Header().Set("Content-Disposition", "attachment; filename=report.txt")
			fmt.Fprint(w, "Ferries run hourly.")
		default:
			fmt.Fprint(w, `<title>More</title><h1>The whole story</h1>`)
		}
	}))
	t.Cleanup(site.Close)
	return site.URL
}

const controlsPage = `<title>Controls</title><main><h1>Booking</h1>
<input id=seats aria-label=Seats> <input id=bike type=checkbox aria-label=Bike> <input id=file type=file aria-label=Ticket>
<select id=day aria-label=Day><option>Monday<option>Friday</select>
<button id=ask onclick="answer.textContent = 'Name: ' + prompt('Your name?')">Ask</button>
<a id=report href=/report>Report</a> <button id=later onclick="setTimeout(() => report.click(), 2500)">Later</button><p id=answer></p>
<h2>Fares</h2><p>A return costs twelve coins.</p></main>
<script>console.debug("quiet"); console.error("loud"); fetch("/ping"); throw new Error("broken")</script>`
