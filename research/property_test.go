package research

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"awr/internal/llm"
	"awr/internal/llm/llmtest"
	"awr/internal/websearch"
	"awr/output"
	"awr/reader"
)

func TestMain(m *testing.M) {
	// The command line, parsed later, may choose others.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "150")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// world is a small web with an engine, which counts what is asked of it.
type world struct {
	mu               sync.Mutex
	queries, fetched map[string]int
}

const worldPages = 6

func pageAddress(n int) string { return fmt.Sprintf("https://site.example/%d", n%worldPages) }
func pageFact(n int) string    { return fmt.Sprintf("Lighthouse number %d burns whale oil", n%worldPages) }

func (w *world) Search(_ context.Context, query, cursor string) (websearch.Results, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.queries[strings.ToLower(query)+" "+cursor]++
	switch query {
	case "blocked":
		return websearch.Results{}, output.Blocked.Errorf("a challenge")
	case "empty":
		return websearch.Results{}, nil
	}
	n := len(query) + len(cursor)
	return websearch.Results{Items: []websearch.Result{{URL: pageAddress(n)}, {URL: pageAddress(n + 1)}}, Next: cursor + "+"}, nil
}

func (w *world) fetch(ctx context.Context, address string, _ func(string) error) (*reader.Page, error) {
	w.mu.Lock()
	w.fetched[address]++
	w.mu.Unlock()
	n := int(address[len(address)-1] - '0')
	if n == 0 {
		return nil, output.HTTPStatus.Errorf("HTTP 404")
	}
	filler := strings.Repeat("<h2>More</h2><p>"+strings.Repeat("Waves break on the rocks below. ", 60), n/5*20)
	return reader.ConvertHTML(ctx, fmt.Sprintf(`<title>Light %d</title><p>%s. <a href="%s">Next</a>%s`, n, pageFact(n), pageAddress(n+1), filler), address, reader.Options{})
}

// newTestRun is a run in a world, with a fake model server behind the real client.
func newTestRun(t interface{ Fatal(...any) }, server *llmtest.Server, limits Limits, onEvent func(Event)) (*run, *world) {
	client, err := llm.New(llm.Config{BaseURL: server.URL, APIKey: "test-key"})
	if err != nil {
		t.Fatal(err)
	}
	w := &world{queries: map[string]int{}, fetched: map[string]int{}}
	r := newRun("What do the lighthouses burn?", client, limits, onEvent)
	r.library.engine, r.library.fetch = w, w.fetch
	return r, w
}

var shownIDs = regexp.MustCompile(`\b[RL]\d+\b`)

// wildReply is a reply that may be right, wrong, out of turn or no reply at all.
func wildReply(random *rand.Rand, call llmtest.Call) llmtest.Response {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	task := func() map[string]any {
		if random.IntN(8) == 0 {
			return map[string]any{"task": pick("Read on", ""), "open": pick("P1.L1", "L1", "R99", "file:///etc/passwd")}
		}
		return map[string]any{"task": "Find the fuel", "open": pick(append(shownIDs.FindAllString(call.Messages[len(call.Messages)-1].Content, -1), "", "R1")...),
			"query": pick("", "", "fuel"), "then_done": random.IntN(2) == 0}
	}
	action := pick(call.Actions...)
	if random.IntN(12) == 0 {
		action = pick("search", "paginate", "read_sections", "delegate", "delegate_parallel", "done", "dance", "noise", "noise")
	}
	switch action {
	case "search":
		return llmtest.Decide(action, map[string]any{"query": pick("fuel", "Fuel", "lamp oil", "keepers", "blocked", "empty", "")})
	case "read_sections":
		return llmtest.Decide(action, map[string]any{"open": task()["open"], "sections": []int{random.IntN(30) - 2}, "find": pick("", "waves")})
	case "delegate":
		return llmtest.Decide(action, task())
	case "delegate_parallel":
		return llmtest.Decide(action, map[string]any{"tasks": []any{task(), task(), task(), task()}[:random.IntN(5)]})
	case "done":
		var claims []any
		answer := ""
		for range random.IntN(8) {
			says := pick("They burn oil.", "See https://invented.example/x [7]", "![a](//invented.example/b)", "As www.invented.example says")
			answer += says + pick(" [E1]", " [E1][E2]", "[E9]", "") + pick(" ", "\n\n", "\n- ", "\n# ", " | x\n|-|-|\n")
			claims = append(claims, llmtest.Finding(says, pick("P1", "P1", "P2", "R1", "P9"), pick(pageFact(random.IntN(worldPages)), "burns whale oil", "burns invented gas")))
		}
		return llmtest.Decide(action, map[string]any{"findings": claims, "answer": answer, "coverage": "http://invented.example", "gaps": []string{"invented.example/gap"}, "next": []string{"R1", "R77"}})
	case "verdicts":
		return call.Judge(pick("They", "See", "nothing"))
	case "noise":
		faults := []llmtest.Response{llmtest.Say("Hello"), llmtest.Refuse("No"), llmtest.Cut(llmtest.Report()), llmtest.ContextOverflow(), llmtest.QuotaExceeded()}
		return faults[random.IntN(len(faults))]
	}
	return llmtest.Decide(action, nil)
}

func TestAnyModelKeepsToLimitsAndEvidence(t *testing.T) {
	cited := 0
	rapid.Check(t, func(t *rapid.T) {
		limits := Limits{
			MaxRounds: 41 - rapid.IntRange(1, 40).Draw(t, "rounds"), MaxSearches: 4 - rapid.IntRange(0, 4).Draw(t, "searches"),
			MaxExplores: 4 - rapid.IntRange(0, 4).Draw(t, "explores"), MaxParallel: 4 - rapid.IntRange(1, 3).Draw(t, "parallel"),
			MaxDepth: 4 - rapid.IntRange(1, 3).Draw(t, "depth"), MaxChildCallsPerAgent: 5 - rapid.IntRange(1, 4).Draw(t, "children"),
			MaxTokens: rapid.SampledFrom([]int{500_000, 60_000, 20_000, 9000, 100}).Draw(t, "tokens"), MaxSeconds: 600,
		}
		var (
			mu            sync.Mutex
			random        = rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			busy, busiest int
			events        []Event
		)
		server := llmtest.Start(func(call llmtest.Call) llmtest.Response {
			mu.Lock()
			busy++
			busiest = max(busiest, busy)
			reply := wildReply(random, call)
			mu.Unlock()
			time.Sleep(200 * time.Microsecond)
			mu.Lock()
			defer mu.Unlock()
			busy--
			return reply
		})
		defer server.Close()
		r, w := newTestRun(t, server, limits, func(e Event) { events = append(events, e) })
		r.library.list([]websearch.Result{{URL: pageAddress(5)}})
		result, err := r.answer(context.Background())

		within := func(name string, used, limit int) {
			if used > limit {
				t.Fatalf("%d %s, but the limit is %d", used, name, limit)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		within("calls", len(server.Calls()), limits.MaxRounds)
		within("calls at once", busiest, limits.MaxParallel)
		within("tokens", r.budget.usage().TotalTokens, limits.MaxTokens)
		within("searches", len(w.queries), limits.MaxSearches)
		within("pages", len(w.fetched), limits.MaxExplores)
		for _, counts := range []map[string]int{w.queries, w.fetched} {
			for what, count := range counts {
				within("requests for "+what, count, 1)
			}
		}
		if r.budget.held != (cost{}) {
			t.Fatalf("%v is still set aside", r.budget.held)
		}
		for _, e := range events {
			within("levels", e.Depth, limits.MaxDepth)
			within("children", int(e.Researcher[len(e.Researcher)-1]-'0'), limits.MaxChildCallsPerAgent)
			if e.Depth == 0 && e.Kind == "search" {
				t.Fatal("the lead searched")
			}
		}
		if result == nil {
			if err == nil || len(r.findings) > 0 {
				t.Fatalf("no result, with error %v and %d findings", err, len(r.findings))
			}
			return
		}
		if err != nil && !errors.Is(err, output.Partial) {
			t.Fatalf("a result came with %v", err)
		}
		if shown := result.Markdown(); strings.Contains(shown, "invented") || strings.Contains(shown, "[7]") {
			t.Fatalf("something invented got through:\n%s", shown)
		}
		if len(result.Sources) == 0 && !strings.HasPrefix(result.Answer, noEvidence) {
			t.Fatalf("an answer with no sources does not say so:\n%s", result.Answer)
		}
		for _, s := range result.Sources {
			cited++
			for _, quote := range s.Quotes {
				if w.fetched[s.URL] == 0 || !strings.Contains(pageFact(int(s.URL[len(s.URL)-1]-'0')), quote) {
					t.Fatalf("%s does not say %q", s.URL, quote)
				}
			}
		}
	})
	if cited == 0 || cited < 20 && !testing.Short() { // A short run makes a fifth of the checks.
		t.Errorf("only %d sources were cited, so citations went all but untested", cited)
	}
}
