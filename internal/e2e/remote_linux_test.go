package e2e

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"awr/browser"
)

// remoteBrowser is a Chromium or a Playwright server that a test started.
type remoteBrowser struct {
	address string
	kill    func()
}

func installedSetup(t *testing.T) browser.Setup {
	t.Helper()
	renderer := browser.NewRenderer(browser.RendererOptions{})
	defer renderer.Close()
	if err := renderer.Install(t.Context()); err != nil {
		t.Fatal(err)
	}
	setup, err := browser.FindSetup()
	if err != nil {
		t.Fatal(err)
	}
	return setup
}

var webSocketAddress = regexp.MustCompile(`ws://\S+`)

// startRemote runs a program, and waits until it prints its address.
func startRemote(t *testing.T, program string, args ...string) remoteBrowser {
	t.Helper()
	printed, sink, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(program, args...)
	command.Stdout, command.Stderr, command.SysProcAttr = sink, sink, &syscall.SysProcAttr{Setpgid: true}
	command.Env = append(os.Environ(), "TMPDIR="+scratchDir(t))
	err = command.Start()
	if _ = sink.Close(); err != nil {
		t.Fatal(err)
	}
	kill := sync.OnceFunc(func() {
		// A server's browser is in a group of its own.
		children := descendants(living(), command.Process.Pid)
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		for _, child := range children {
			_ = syscall.Kill(child.id, syscall.SIGKILL)
		}
		_ = command.Wait()
		_ = printed.Close()
	})
	t.Cleanup(kill)
	defer time.AfterFunc(time.Minute, kill).Stop()
	var said []string
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if address := webSocketAddress.FindString(lines.Text()); address != "" {
			go func() { _, _ = io.Copy(io.Discard, printed) }()
			return remoteBrowser{address, kill}
		}
		said = append(said, lines.Text())
	}
	t.Fatalf("%s printed no address:\n%s", program, strings.Join(said, "\n"))
	return remoteBrowser{}
}

// scratchDir has a name short enough for the sockets that Chromium puts in it.
func scratchDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "remote") //nolint:usetesting // Its name would be too long.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// startChromium starts a browser whose User-Agent is name.
func startChromium(t *testing.T, setup browser.Setup, name string) remoteBrowser {
	t.Helper()
	return startRemote(t, setup.Browser, "--headless", "--no-sandbox", "--remote-debugging-port=0", "--user-data-dir="+scratchDir(t), "--user-agent="+name,
		"--no-first-run", "--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "about:blank")
}

// startPlaywright starts a server, in the manner of kind, whose browser's User-Agent is kind.
func startPlaywright(t *testing.T, setup browser.Setup, kind string) remoteBrowser {
	t.Helper()
	cli := filepath.Join(setup.Driver, "package", "cli.js")
	options, err := json.Marshal(map[string]any{"executablePath": setup.Browser, "host": "127.0.0.1", "args": []string{"--user-agent=" + kind}})
	if err != nil {
		t.Fatal(err)
	}
	if kind == "run-server" {
		// Without --unsafe, it starts only a Chromium that Playwright downloaded.
		server := startRemote(t, setup.Node, cli, kind, "--host", "127.0.0.1", "--path", "/"+rand.Text(), "--unsafe")
		server.address += "?launch-options=" + url.QueryEscape(string(options))
		return server
	}
	config := filepath.Join(t.TempDir(), "config.json")
	if err := os.WriteFile(config, options, 0o600); err != nil {
		t.Fatal(err)
	}
	return startRemote(t, setup.Node, cli, kind, "--browser", "chromium", "--config", config)
}

// convertWhileOneDies runs a batch over the browsers, which are keyed by User-Agent. It kills the
// victim in the middle of a page, and wants every page converted, and some by each browser.
func convertWhileOneDies(t *testing.T, browsers map[string]remoteBrowser, victim string) {
	t.Helper()
	const pages = 8
	var victimPages atomic.Int32
	killed := make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/page") {
			return
		}
		if r.UserAgent() == victim && victimPages.Add(1) == 2 {
			browsers[victim].kill()
			close(killed)
		}
		if r.UserAgent() != victim { // The others must not take all the pages first.
			select {
			case <-killed:
			case <-r.Context().Done():
			}
		}
		fmt.Fprint(w, `<!DOCTYPE html><main id=m></main><script>m.textContent = location.pathname + " by " + navigator.userAgent</script>`)
	}))
	defer site.Close()
	var list strings.Builder
	for i := range pages {
		fmt.Fprintf(&list, "%s/page%d\n", site.URL, i+1)
	}
	// With a job for each browser, the victim gets its second page only once its first is done.
	out, jobs := t.TempDir(), strconv.Itoa(len(browsers))
	awr := exec.CommandContext(t.Context(), "awr", "convert", "--from", "-", "--out", out, "--jobs", jobs, "--per-host", jobs, "--timeout", "1m")
	for _, remote := range browsers {
		awr.Args = append(awr.Args, "--cdp-url", remote.address)
	}
	awr.Stdin, awr.Stderr = strings.NewReader(list.String()), t.Output()
	if err := awr.Run(); err != nil {
		t.Fatal(err)
	}
	done := map[string]int{}
	for i := range pages {
		page, err := os.ReadFile(filepath.Join(out, fmt.Sprint("P", i+1), "page.md"))
		_, name, found := strings.Cut(string(page), fmt.Sprintf("/page%d by ", i+1))
		if !found {
			t.Fatalf("page %d was not rendered (%v):\n%s", i+1, err, page)
		}
		done[strings.TrimSpace(name)]++
	}
	if len(done) != len(browsers) || done[victim] != 1 || victimPages.Load() != 2 {
		t.Errorf("the pages were converted by %v, and %s asked for %d", done, victim, victimPages.Load())
	}
}

func TestBatchOverThreeBrowsersOutlivesOne(t *testing.T) {
	t.Parallel()
	setup, browsers := installedSetup(t), map[string]remoteBrowser{}
	for _, name := range []string{"first", "second", "third"} {
		browsers[name] = startChromium(t, setup, name)
	}
	convertWhileOneDies(t, browsers, "second")
}

func TestBatchOverPlaywrightServersOutlivesOne(t *testing.T) {
	t.Parallel()
	setup, servers := installedSetup(t), map[string]remoteBrowser{}
	for _, kind := range []string{"run-server", "launch-server"} {
		servers[kind] = startPlaywright(t, setup, kind)
	}
	convertWhileOneDies(t, servers, "launch-server")
}

func TestPlaywrightServerOfAnotherVersion(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusPreconditionRequired) }))
	defer server.Close()
	address := strings.Replace(server.URL, "http", "ws", 1) + "/secret"
	said, err := exec.CommandContext(t.Context(), "awr", "convert", server.URL, "--out", "-", "--cdp-url", address).CombinedOutput()
	if err == nil || !strings.Contains(string(said), "Run it with Playwright 1.") || strings.Contains(string(said), "secret") {
		t.Errorf("got %v:\n%s", err, said)
	}
}
