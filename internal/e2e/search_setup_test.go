package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"awr/internal/llm/llmtest"
	"awr/internal/websearch"
	"awr/internal/websearch/searchtest"
	"awr/output"
	"awr/research"
)

const (
	modelKey  = "sk-test-4f9a27c1d8e3b6059a7c"
	ferryFact = "The last ferry leaves at 22:40."
)

// desk is a folder in which awr runs with none of the user's keys, engines or proxies.
type desk struct {
	*testing.T
	dir   string
	env   []string
	model *llmtest.Server
}

func newDesk(t *testing.T) *desk {
	d := &desk{T: t, dir: t.TempDir()}
	d.env = []string{"AWR_HOME=" + filepath.Join(d.dir, ".awr")}
	for _, name := range append([]string{"PATH"}, browserVariables...) {
		if value, ok := os.LookupEnv(name); ok {
			d.env = append(d.env, name+"="+value)
		}
	}
	return d
}

// deskWith names a fake model in the desk's .env file.
func deskWith(t *testing.T, answer func(llmtest.Call) llmtest.Response) *desk {
	t.Parallel()
	d := newDesk(t)
	d.model = llmtest.Start(answer)
	t.Cleanup(d.model.Close)
	d.write(".env", "OPENAI_API_KEY="+modelKey+"\nOPENAI_BASE_URL="+d.model.URL+"\n")
	return d
}

// useEngine points every engine at a fake that has the same results for any query.
func (d *desk) useEngine(results ...websearch.Result) *searchtest.Server {
	engines := searchtest.Start(func(string) []websearch.Result { return results })
	d.Cleanup(engines.Close)
	for name, value := range engines.Env() {
		d.env = append(d.env, name+"="+value)
	}
	return engines
}

func (d *desk) write(name, content string) {
	d.Helper()
	if err := os.WriteFile(filepath.Join(d.dir, name), []byte(content), 0o666); err != nil {
		d.Fatal(err)
	}
}

func (d *desk) read(name string) string {
	d.Helper()
	content, err := os.ReadFile(filepath.Join(d.dir, name))
	if err != nil {
		d.Fatal(err)
	}
	return string(content)
}

// invocation is one run of awr.
type invocation struct {
	*testing.T
	process        *exec.Cmd
	stdout, stderr strings.Builder
}

func (d *desk) start(args ...string) *invocation {
	d.Helper()
	run := &invocation{T: d.T, process: exec.CommandContext(d.Context(), "awr", args...)}
	run.process.Dir, run.process.Env, run.process.Stdout, run.process.Stderr = d.dir, d.env, &run.stdout, &run.stderr
	if err := run.process.Start(); err != nil {
		d.Fatal(err)
	}
	return run
}

func (d *desk) search(exitCode int, flags ...string) *invocation {
	d.Helper()
	return d.start(append([]string{"search", "--query", "When is the last ferry?"}, flags...)...).exits(exitCode)
}

// exits also holds every run to what is never printed off a terminal: keys and control codes.
func (i *invocation) exits(code int) *invocation {
	i.Helper()
	if err := i.process.Wait(); i.process.ProcessState.ExitCode() != code {
		i.Fatalf("awr ended with %v, want exit code %d\n%s%s", err, code, &i.stdout, &i.stderr)
	}
	wantNone(i.T, i.stdout.String()+i.stderr.String(), modelKey, "\x1b")
	return i
}

// result fails unless standard output is exactly one JSON value.
func (i *invocation) result() (result research.Result) {
	i.Helper()
	if err := json.Unmarshal([]byte(i.stdout.String()), &result); err != nil {
		i.Fatalf("%v:\n%s", err, &i.stdout)
	}
	return result
}

// log returns the path and the events of the one debug log in a folder.
func (d *desk) log(dir string) (path string, events []research.Event) {
	d.Helper()
	paths, _ := filepath.Glob(filepath.Join(d.dir, dir, "researcher-*.jsonl"))
	if len(paths) != 1 {
		d.Fatalf("want one log, found %v", paths)
	}
	for event, err := range output.ReadJSONL[research.Event](paths[0]) {
		if err != nil {
			d.Fatal(err)
		}
		events = append(events, event)
	}
	return paths[0], events
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

func wantNone(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%.3000s", part, text)
		}
	}
}

// website serves pages on loopback, and notes the requests.
type website struct {
	url      string
	lock     sync.Mutex
	requests []*http.Request
}

// startWebsite serves the body of each page under its path, and /redirect?to=URL.
func startWebsite(t *testing.T, pages map[string]string) *website {
	site := new(website)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.lock.Lock()
		site.requests = append(site.requests, r.Clone(t.Context()))
		site.lock.Unlock()
		if body, ok := pages[r.URL.Path]; ok {
			fmt.Fprintf(w, "<!doctype html><title>Ferry %s</title><main>%s</main>", r.URL.Path[1:], body)
		} else if r.URL.Path == "/redirect" {
			http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	site.url = server.URL
	return site
}

func (w *website) received() []*http.Request {
	w.lock.Lock()
	defer w.lock.Unlock()
	return slices.Clone(w.requests)
}

func (w *website) visited() (paths []string) {
	for _, request := range w.received() {
		paths = append(paths, request.URL.Path)
	}
	return paths
}

func fact(sentence string) string  { return "<p>Fact: " + sentence + "</p>" }
func onward(address string) string { return `<p><a href="` + address + `">Continue</a></p>` }

// timetable returns the address of a page that holds ferryFact.
func timetable(t *testing.T) string {
	return startWebsite(t, map[string]string{"/times": fact(ferryFact)}).url + "/times"
}
