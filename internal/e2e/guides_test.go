//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"awr/internal/llm/llmtest"
	"awr/internal/websearch"
)

const (
	guideData = "../../testdata/guides"
	// guideSite stands for a loopback server, in the commands and in what they print.
	guideSite = "https://ferries.example"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	typedCommand = regexp.MustCompile(`(?m)^\$ (.*)\n`)
	bareCommand  = regexp.MustCompile(`(?m)^awr [a-z]+ .*--.*$`)
)

// TestGuides runs each command in the console blocks of a guide, in order and in one folder. It
// must succeed, and print what is shown below it, if anything is. There, "…" stands for any text.
func TestGuides(t *testing.T) {
	guides, _ := filepath.Glob("../../docs/guides/*.md")
	if len(guides) == 0 {
		t.Fatal("there are no guides")
	}
	for _, path := range append(guides, "../../README.md") {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".md"), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			blocks := consoleBlock.FindAllStringSubmatch(string(text), -1)
			if unrun := bareCommand.FindString(string(text)); len(blocks) == 0 || unrun != "" {
				t.Fatalf("commands belong in console blocks, after \"$ \": %s", unrun)
			}
			terminal := newGuideTerminal(t)
			for _, block := range blocks {
				shown := typedCommand.Split(block[1], -1)[1:]
				for i, command := range captures(typedCommand, block[1]) {
					if printed := terminal.run(command); !shows(shown[i], printed) {
						t.Errorf("$ %s\nprints:\n%s\nbut the page shows:\n%s", command, printed, shown[i])
					}
				}
			}
		})
	}
}

func shows(shown, printed string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), "…", ".*")
	return pattern == "" || regexp.MustCompile(`(?s)\A`+pattern+`\z`).MatchString(strings.TrimSpace(printed))
}

type guideTerminal struct {
	*desk
	site string
}

func newGuideTerminal(t *testing.T) guideTerminal {
	d := deskWith(t, guideModel)
	server := httptest.NewServer(http.HandlerFunc(serveFerries))
	t.Cleanup(server.Close)
	d.useEngine(websearch.Result{Title: "Ferry timetable", URL: server.URL + "/timetable"})
	d.env = append(d.env, "AWR_TAB_IDLE=60s")
	// 'doctor --install' finds all in place. If it does not, it must fail rather than download.
	for _, mirror := range []string{"PLAYWRIGHT_GO_NPM_REGISTRY", "NODE_MIRROR", "PLAYWRIGHT_DOWNLOAD_HOST"} {
		d.env = append(d.env, mirror+"="+server.URL)
	}
	for from, to := range map[string]string{guideData + "/work": ".", "../../examples": "examples"} {
		if err := os.CopyFS(filepath.Join(d.dir, to), os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
	}
	lists, _ := filepath.Glob(filepath.Join(d.dir, "*.txt"))
	for _, path := range lists {
		d.write(filepath.Base(path), strings.ReplaceAll(d.read(filepath.Base(path)), guideSite, server.URL))
	}
	t.Cleanup(func() {
		stop := exec.Command("awr", "tab", "stop") //nolint:noctx // The test's context has ended by now.
		stop.Env = d.env
		if out, err := stop.CombinedOutput(); err != nil {
			t.Errorf("awr tab stop: %v\n%s", err, out)
		}
	})
	return guideTerminal{d, server.URL}
}

// run returns what a command prints on both streams.
func (g guideTerminal) run(command string) string {
	g.Helper()
	// A search result may lead to loopback only with this flag.
	local := strings.NewReplacer(guideSite, g.site, "awr search ", "awr search --allow-private ").Replace(command)
	shell := exec.CommandContext(g.Context(), "bash", "-o", "pipefail", "-c", local)
	shell.Dir, shell.Env, shell.WaitDelay = g.dir, g.env, time.Second
	printed, err := shell.CombinedOutput()
	if err != nil {
		g.Fatalf("$ %s\n%v\n%s", command, err, printed)
	}
	return strings.NewReplacer(g.site, guideSite, strings.TrimPrefix(g.site, "http://"), "ferries.example").Replace(string(printed))
}

func serveFerries(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodPost:
		fmt.Fprintf(w, "Booked %s for %s.", r.FormValue("day"), r.FormValue("name"))
	case r.URL.Path == "/":
		http.ServeFile(w, r, guideData+"/site/index.html")
	case r.URL.Path == "/favicon.ico":
		w.WriteHeader(http.StatusNoContent)
	default:
		http.ServeFile(w, r, filepath.Join(guideData, "site", filepath.Base(r.URL.Path)+".html"))
	}
}

// guideModel books a seat for 'awr do', and finds the last ferry for 'awr search'.
func guideModel(call llmtest.Call) llmtest.Response {
	if sightOf(call).page != "" {
		return errand(typing("Name", "Ada"), arguments{"action": "select", "ref": "Day", "option": "Friday"}, clicking("Book"))(call)
	}
	if !call.IsLead() && !call.IsJudge() {
		call.Messages = slices.Clone(call.Messages)
		for i, message := range call.Messages {
			call.Messages[i].Content = strings.Replace(message.Content, ferryFact, "Fact: "+ferryFact, 1)
		}
	}
	if isFinal(call) && strings.Contains(call.Text(), `"time"`) {
		return llmtest.Decide("done", arguments{
			"answer": call.Quoting(), "data": `{"time": "22:40"}`, "data_evidence": []any{arguments{"path": "/time", "evidence": []string{"E1"}}},
		})
	}
	return diligent(call)
}
