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

// diligent delegates down to a page, and has the lead answer as final does.
func diligent(final func(llmtest.Call) llmtest.Response) *llmtest.Server {
	return llmtest.Start(func(call llmtest.Call) llmtest.Response {
		switch shown := call.Text(); {
		case strings.Contains(shown, "You are the lead") && strings.Contains(shown, "Report of researcher"):
			return final(call)
		case strings.Contains(shown, "You are the lead"):
			return llmtest.Decide("delegate", map[string]any{"task": "Find the fuel"})
		case strings.Contains(shown, "Your page is"):
			return done(claim("It burns whale oil.", "P1", "burns whale oil"))
		case strings.Contains(shown, "Report of researcher") || !call.Offers("delegate"):
			return done()
		case strings.Contains(shown, "Search results"):
			return llmtest.Decide("delegate", map[string]any{"task": "Read it", "open": "R1"})
		}
		return llmtest.Decide("search", map[string]any{"query": "fuel"})
	})
}

func TestEndings(t *testing.T) {
	good, bad := claim("Whale oil.", "P1", "burns whale oil"), claim("Gas.", "P1", "burns town gas")
	always := func(reply llmtest.Response) func(llmtest.Call) llmtest.Response { return llmtest.Sequence(reply) }
	for name, c := range map[string]struct {
		final             func(llmtest.Call) llmtest.Response
		rounds, seconds   int
		answer, stoppedBy string
	}{
		"a good answer":       {final: always(done(good)), answer: "Whale oil. [1]", stoppedBy: "done"},
		"a repaired citation": {final: llmtest.Sequence(done(bad), done(good)), answer: "Whale oil. [1]", stoppedBy: "done"},
		"a citation that fails twice": {
			final: llmtest.Sequence(done(good, bad), done(good, bad), done()), answer: "Whale oil. [1]\n\nGas. (unverified)", stoppedBy: "done",
		},
		"a repair that drops everything": {final: llmtest.Sequence(done(good, bad), done()), answer: "Whale oil. [1]\n\nGas. (unverified)", stoppedBy: "done"},
		"no round for a repair":          {final: always(done(good, bad)), rounds: 7, answer: "Whale oil. [1]\n\nGas. (unverified)", stoppedBy: "maxRounds"},
		"a late failure":                 {final: always(llmtest.QuotaExceeded()), answer: onlyEvidence + "\n\nIt burns whale oil. [1]", stoppedBy: "error"},
		"a model that hangs":             {final: always(llmtest.Hang()), seconds: 4, answer: onlyEvidence + "\n\nIt burns whale oil. [1]", stoppedBy: "maxSeconds"},
		"one round":                      {rounds: 1, answer: noEvidence, stoppedBy: "maxRounds"},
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
