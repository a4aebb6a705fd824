package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"time"

	"awr/internal/llm/llmtest"
	"awr/research"
)

func init() { register("parallel-children", parallelChildren) }

const (
	// parallelTarget is the most that three children may take, as a multiple of one.
	parallelTarget = 1.3
	modelDelay     = 500 * time.Millisecond
	pierSentence   = "Boats leave this pier every hour."
)

var (
	startID = regexp.MustCompile(`(?m)^\[(R\d+)\]`)
	pageID  = regexp.MustCompile(`Your page is (P\d+)`)
)

// parallelChildren times whole runs of awr search, in which each child reads one page.
func parallelChildren(ctx context.Context, tools *toolbox) error {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "<!doctype html><title>Pier</title><main><p>%s</p></main>", pierSentence)
	}))
	defer site.Close()
	model := llmtest.Start(func(call llmtest.Call) llmtest.Response { return readEveryPage(call).After(modelDelay) })
	defer model.Close()
	awr := tools.awr()
	awr.env = []string{"OPENAI_API_KEY=benchmark"}

	searching := func(name string, children int) contender {
		args := []string{"search", "How often do boats leave?", "--base-url", model.URL, "--json"}
		for i := range children {
			args = append(args, "--url", fmt.Sprintf("%s/pier-%d", site.URL, i))
		}
		return contender{name, func() error {
			out, err := awr.run(ctx, args...)
			if err != nil {
				return err
			}
			var result research.Result
			if json.Unmarshal([]byte(out), &result) != nil || len(result.Sources) != children || result.Usage.Rounds != children+3 {
				return fmt.Errorf("%s did not each cite a page in one call: %s", name, out)
			}
			return nil
		}}
	}
	times, err := race(searching("1 child", 1), searching("3 children", 3))
	if err != nil {
		return err
	}
	slowdown := times[1].ratioTo(times[0])
	fmt.Printf("At %v a model call, three children take %.2f× the time of one (target: at most %.1f×).\n", modelDelay, slowdown, parallelTarget)
	return verdict(slowdown <= parallelTarget)
}

// readEveryPage delegates all the starting pages at once, and cites each page that it is shown.
func readEveryPage(call llmtest.Call) llmtest.Response {
	switch page := pageID.FindStringSubmatch(call.Text()); {
	case call.IsJudge():
		return call.Judge()
	case page != nil:
		return llmtest.Report(llmtest.Finding(pierSentence, page[1], pierSentence))
	case call.Quoting() != "":
		return llmtest.Answer(call.Quoting())
	}
	var tasks []any
	for _, match := range startID.FindAllStringSubmatch(call.Text(), -1) {
		tasks = append(tasks, map[string]any{"task": "Find how often boats leave.", "open": match[1]})
	}
	return llmtest.Decide("delegate_parallel", map[string]any{"tasks": tasks})
}
