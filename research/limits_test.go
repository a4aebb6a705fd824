package research

import (
	"context"
	"strings"
	"testing"
	"time"

	"awr/internal/llm"
	"awr/internal/llm/llmtest"
	"awr/reader"
)

func TestAServerThatCountsMoreTokensLeavesLessToSpend(t *testing.T) {
	b := &budget{limits: Limits{MaxRounds: 10, MaxTokens: 10_000}}
	first := cost{1, 1300}
	b.hold(first)
	b.charge(first, 1000, llm.Usage{Input: 4000})
	if b.lacks(cost{1, 1500}) != "" || b.lacks(cost{1, 1501}) != limitTokens {
		t.Errorf("%v is free, want the 6000 left to count as 1500", b.free())
	}
}

func TestASlowModelIsAskedForItsReportInTime(t *testing.T) {
	r := newRun("Why?", nil, DefaultLimits(), nil)
	lead := r.newLead()
	lead.children = 1
	r.started = time.Now().Add(time.Minute - r.limits.reportDue(1))
	r.lastCall.Store(int64(80 * time.Second))
	if _, planned := lead.planTurn(); planned || lead.stoppedBy != limitSeconds {
		t.Errorf("a turn that would be cut off was planned; stopped by %q", lead.stoppedBy)
	}
	if _, planned := lead.planReport(); !planned {
		t.Error("no report was planned")
	}
}

func TestATightBudgetShowsTheMatchingPassage(t *testing.T) {
	server := llmtest.Start(func(call llmtest.Call) llmtest.Response {
		if strings.Contains(call.Text(), "burns whale oil") {
			return llmtest.Report(llmtest.Finding("Whale oil.", "P1", "burns whale oil"))
		}
		return llmtest.Report()
	})
	defer server.Close()
	limits := DefaultLimits()
	limits.MaxTokens = 8000
	r, _ := newTestRun(t, server, limits, nil)
	r.library.fetch = func(ctx context.Context, address string, _ func(string) error) (*reader.Page, error) {
		filler := strings.Repeat("<h2>Sea</h2><p>"+strings.Repeat("Waves break on rocks below. ", 40), 12)
		return reader.ConvertHTML(ctx, filler+"<h2>Fuel</h2><p>It burns whale oil.", address, reader.Options{})
	}
	var start lead
	start.URL = pageAddress(1)
	if got := r.newLead().hire("Find the fuel").serve(t.Context(), start, ""); !got.hasEvidence() {
		t.Errorf("the report is:\n%s", got)
	}
	if got := r.salvage(stoppedByInterrupt, "Stopped.").Coverage; got != "Pages read: "+start.URL {
		t.Errorf("the coverage of an interrupted run is %q", got)
	}
}

func TestResultsThatCannotBeOpenedGoToTheParent(t *testing.T) {
	server := llmtest.Start(llmtest.Sequence(llmtest.Decide("search", map[string]any{"query": "fuel"}), llmtest.Report()))
	defer server.Close()
	limits := DefaultLimits()
	limits.MaxDepth = 1
	r, _ := newTestRun(t, server, limits, nil)
	if got := r.newLead().hire("Find the fuel").serve(t.Context(), lead{}, ""); len(got.next) != 2 {
		t.Errorf("the report is:\n%s", got)
	}
}

func TestAnEmptyAnswerNamesTheLimitBehindIt(t *testing.T) {
	for rounds, want := range map[int]string{2: "maxRounds is too low", 3: stoppedNote(limitRounds), 5: stoppedNote(limitRounds)} {
		server := diligent(llmtest.Sequence(llmtest.Answer("")))
		limits := DefaultLimits()
		limits.MaxRounds = rounds
		r, _ := newTestRun(t, server, limits, nil)
		result, err := r.answer(t.Context())
		server.Close()
		if err != nil || !strings.Contains(result.Markdown(), want) {
			t.Errorf("with %d rounds: %+v, %v", rounds, result, err)
		}
	}
}
