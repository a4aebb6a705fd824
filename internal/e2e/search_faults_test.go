package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"awr/internal/llm/llmtest"
	"awr/internal/websearch"
	"awr/internal/websearch/searchtest"
)

type spoiler = func(llmtest.Response) llmtest.Response

func instead(fault llmtest.Response) spoiler {
	return func(llmtest.Response) llmtest.Response { return fault }
}

func TestSearchOutlastsAModelFault(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]spoiler{
		"rate limit":        instead(llmtest.RateLimited(time.Second)),
		"server error":      instead(llmtest.ServerError()),
		"bad gateway":       instead(llmtest.BadGateway()),
		"dropped":           instead(llmtest.Response{Dropped: true}),
		"error in a 200":    instead(llmtest.ErrorIn200(502, "Provider returned error")),
		"error in an array": instead(llmtest.ArrayError(503, "The model is overloaded")),
		"refusal":           instead(llmtest.Refuse("I cannot help with that.")),
		"prose":             instead(llmtest.Say("The ferry leaves at noon.")),
		"unknown action":    instead(llmtest.Decide("guess", nil)),
		"no schema":         instead(llmtest.Unsupported("response_format")),
		"no effort":         instead(llmtest.Unsupported("reasoning_effort")),
		"overflow":          instead(llmtest.ContextOverflow()),
		"too large":         instead(llmtest.RequestTooLarge()),
		"cut":               llmtest.Cut,
		"fenced":            llmtest.Fenced,
		"doubled":           llmtest.Doubled,
	} {
		t.Run(name, func(t *testing.T) {
			var spoilt atomic.Bool
			d := deskWith(t, func(call llmtest.Call) llmtest.Response {
				if ownPage.MatchString(call.Text()) && !spoilt.Swap(true) {
					return spoil(diligent(call))
				}
				return diligent(call)
			})
			// Only a page of some length leaves something to cut after an overflow.
			site := startWebsite(t, map[string]string{"/times": fact(ferryFact) + strings.Repeat("<p>Boats call at every pier on the way.", 300)})
			result := d.search(0, "--url", site.url+"/times", "--json").result()
			if !spoilt.Load() || result.Answer != ferryFact+" [1]" || result.StoppedBy != "done" {
				t.Errorf("got %+v", result)
			}
		})
	}
}

var lastingFaults = map[string]struct {
	response llmtest.Response
	attempts int
	message  string
}{
	"bad key":       {llmtest.BadKey(modelKey), 1, "OPENAI_API_KEY"},
	"quota":         {llmtest.QuotaExceeded(), 1, "billing"},
	"unknown model": {llmtest.UnknownModel(), 1, "--model"},
	"server error":  {llmtest.ServerError(), 4, "HTTP 500"},
	"refusal":       {llmtest.Refuse("No."), 3, "unusable replies"},
}

func TestSearchNamesAnEarlyFailure(t *testing.T) {
	t.Parallel()
	for name, fault := range lastingFaults {
		t.Run(name, func(t *testing.T) {
			d := deskWith(t, llmtest.Sequence(fault.response))
			run := d.search(1, "--url", timetable(t))
			wantAll(t, run.stderr.String(), fault.message)
			if len(d.model.Calls()) != fault.attempts || run.stdout.Len() > 0 {
				t.Errorf("made %d calls, want %d, and printed %q", len(d.model.Calls()), fault.attempts, &run.stdout)
			}
		})
	}
}

func TestSearchKeepsEvidenceAfterALateFailure(t *testing.T) {
	t.Parallel()
	for name, fault := range lastingFaults {
		t.Run(name, func(t *testing.T) {
			d := deskWith(t, diligentUntilFinal(llmtest.Sequence(fault.response)))
			run := d.search(3, "--url", timetable(t), "--json", "--out", "kept", "--debug")
			if result := run.result(); result.StoppedBy != "error" || len(result.Sources) != 1 {
				t.Errorf("got %+v", result)
			}
			wantAll(t, run.stderr.String(), fault.message)
			wantAll(t, d.read("kept/answer.md"), ferryFact+"” [1]")
			log, _ := d.log(".")
			wantNone(t, d.read(filepath.Base(log))+d.read("kept/answer.json"), modelKey)
		})
	}
}

func TestSearchPrintsAnAnswerThatItCannotSave(t *testing.T) {
	kept := filepath.Join(t.TempDir(), "kept")
	d := deskWith(t, diligentUntilFinal(func(call llmtest.Call) llmtest.Response {
		if err := os.WriteFile(kept, nil, 0o666); err != nil {
			t.Error(err)
		}
		return diligent(call)
	}))
	run := d.search(3, "--url", timetable(t), "--out", kept, "--json")
	wantAll(t, run.result().Answer, ferryFact)
	wantAll(t, run.stderr.String(), "not saved")
}

func TestSearchKeepsEvidenceAfterCtrlC(t *testing.T) {
	waiting := make(chan struct{})
	d := deskWith(t, diligentUntilFinal(func(llmtest.Call) llmtest.Response {
		close(waiting)
		return llmtest.Hang()
	}))
	run := d.start("search", "When is the last ferry?", "--url", timetable(t), "--json", "--out", "kept", "--debug")
	select {
	case <-waiting:
	case <-time.After(time.Minute):
		t.Fatal("the lead never got its report")
	}
	if _, events := d.log("."); len(events) == 0 || events[len(events)-1].Kind != "end" {
		t.Errorf("the log lags behind the run: %+v", events)
	}
	if err := run.process.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if result := run.exits(130).result(); result.StoppedBy != "interrupted" || !strings.Contains(result.Answer, ferryFact) {
		t.Errorf("got %+v", result)
	}
	wantAll(t, d.read("kept/P1/page.md"), ferryFact)
}

func TestSearchTellsEngineOutcomesApart(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		fault searchtest.Fault
		told  string
	}{
		"empty":   {searchtest.Working, "found no results"},
		"blocked": {searchtest.Blocked, "search was blocked"},
		"failed":  {searchtest.Failed, "search failed"},
		"garbled": {searchtest.Garbled, "search failed"},
	} {
		t.Run(name, func(t *testing.T) {
			d := deskWith(t, diligent)
			engines := d.useEngine()
			engines.Break("duckduckgo", test.fault)
			result := d.search(0, "--engine", "duckduckgo", "--json").result()
			wantAll(t, result.Answer, "No evidence")
			wantAll(t, d.model.Calls()[2].Text(), test.told)
			if strings.Contains(strings.Join(result.Gaps, " "), test.told) == (test.fault == searchtest.Working) {
				t.Errorf("the gaps are %q", result.Gaps)
			}
			for _, query := range engines.Queries() {
				if query.Engine != "duckduckgo" {
					t.Errorf("a named engine fell back to %s", query.Engine)
				}
			}
		})
	}
}

func TestSearchSaysWhenItFallsBack(t *testing.T) {
	d := deskWith(t, diligent)
	d.useEngine(websearch.Result{Title: "Ferry times", URL: timetable(t)}).Break("tavily", searchtest.Blocked)
	d.env = append(d.env, "SEARXNG_URL=")
	run := d.search(0, "--allow-private")
	wantAll(t, run.stdout.String(), ferryFact+" [1]")
	wantAll(t, strings.ToLower(run.stderr.String()), "tavily", "duckduckgo")
}
