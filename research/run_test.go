package research

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"awr/internal/llm/llmtest"
)

// diligent searches, reads a page and reports its fact. The lead answers as final does, and the judge agrees.
func diligent(final func(llmtest.Call) llmtest.Response) *llmtest.Server {
	return llmtest.Start(func(call llmtest.Call) llmtest.Response {
		switch shown := call.Text(); {
		case call.IsJudge():
			return call.Judge()
		case call.IsLead() && strings.Contains(shown, "Report of researcher"):
			return final(call)
		case call.IsLead():
			return llmtest.Decide("delegate", map[string]any{"task": "Find the fuel"})
		case strings.Contains(shown, "Your page is"):
			return llmtest.Report(llmtest.Finding("It burns whale oil.", "P1", "burns whale oil"))
		case !call.Offers("read_sections"):
			return llmtest.Report()
		case strings.Contains(shown, "Search results"):
			return llmtest.Decide("read_sections", map[string]any{"open": "R1"})
		}
		return llmtest.Decide("search", map[string]any{"query": "fuel"})
	})
}

func TestEndings(t *testing.T) {
	good, bad, mixed := llmtest.Answer("Whale oil. [E1]"), llmtest.Answer("Gas. [E2]"), llmtest.Answer("Whale oil. [E1]\n\nGas. [E2]")
	const (
		marked   = "Whale oil. [1]\n\nGas. (unverified)"
		gathered = onlyEvidence + "\n\n- “Lighthouse number 4 burns whale oil.” [1]"
	)
	cutShort := func(limit string) string { return "\n\n*The limit " + limit + " cut this research short.*" }
	for name, c := range map[string]struct {
		final             func(llmtest.Call) llmtest.Response
		rounds, seconds   int
		answer, stoppedBy string
	}{
		"a good answer":                  {final: llmtest.Sequence(good), answer: "Whale oil. [1]", stoppedBy: "done"},
		"a repaired citation":            {final: llmtest.Sequence(bad, good), answer: "Whale oil. [1]", stoppedBy: "done"},
		"a citation that fails twice":    {final: llmtest.Sequence(mixed, mixed, good), answer: marked, stoppedBy: "done"},
		"a repair that drops everything": {final: llmtest.Sequence(mixed, llmtest.Answer("")), answer: marked, stoppedBy: "done"},
		"nothing holds":                  {final: llmtest.Sequence(bad), answer: gathered + "\n\nGas. (unverified)", stoppedBy: "done"},
		"no round for a repair":          {final: llmtest.Sequence(mixed), rounds: 6, answer: marked + cutShort("maxRounds"), stoppedBy: "maxRounds"},
		"a late failure":                 {final: llmtest.Sequence(llmtest.QuotaExceeded()), answer: gathered, stoppedBy: "error"},
		"a model that hangs":             {final: llmtest.Sequence(llmtest.Hang()), seconds: 4, answer: gathered + cutShort("maxSeconds"), stoppedBy: "maxSeconds"},
		"one round":                      {rounds: 1, answer: noEvidence + cutShort("maxRounds"), stoppedBy: "maxRounds"},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && c.seconds > 0 {
				t.Skip("waits for the time limit")
			}
			t.Parallel()
			server := diligent(c.final)
			defer server.Close()
			limits := DefaultLimits()
			if c.rounds > 0 {
				limits.MaxRounds = c.rounds
			}
			if c.seconds > 0 {
				limits.MaxSeconds = c.seconds
			}
			r, _ := newTestRun(t, server, limits, nil)
			result, err := r.answer(t.Context())
			if result == nil || result.Answer != c.answer || result.StoppedBy != c.stoppedBy || (err != nil) != (c.stoppedBy == "error") {
				t.Errorf("got %+v, %v", result, err)
			}
		})
	}
}

func TestRedirectToAReadPageFetchesNothingTwice(t *testing.T) {
	var served atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/new" {
			http.Redirect(w, r, "/new", http.StatusFound)
			return
		}
		served.Add(1)
		fmt.Fprint(w, "<p>Moved here")
	}))
	defer site.Close()
	l := newLibrary(&budget{limits: DefaultLimits()}, "")
	if err := l.connect(t.Context(), Options{URLs: []string{site.URL}}, nil); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/old", "/new#top", "/older"} {
		if page, err := l.open(t.Context(), site.URL+path); err != nil || page.ID != "P1" || served.Load() != 1 {
			t.Fatalf("%s: %v, with the page served %d times", path, err, served.Load())
		}
	}
}
