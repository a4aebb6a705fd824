package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"awr/internal/llm/llmtest"
	"awr/internal/websearch"
	"awr/research"
)

func threeHops(t *testing.T) *website {
	return startWebsite(t, map[string]string{
		"/route":   fact("The Aurora sails the island route.") + onward("ship"),
		"/ship":    fact("The Aurora is led by Captain Ilves.") + onward("captain"),
		"/captain": fact("Captain Ilves casts off last at 22:40."),
	})
}

func TestSearchFollowsThreeHops(t *testing.T) {
	d, site := deskWith(t, diligent), threeHops(t)
	d.useEngine(websearch.Result{Title: "Ferry route", URL: site.url + "/route"})
	run := d.search(0, "--allow-private", "--out", "kept")
	wantAll(t, run.stdout.String(), "Captain Ilves casts off last at 22:40. [3]", "3. Ferry captain <"+site.url+"/captain>")
	wantAll(t, strings.ToLower(run.stderr.String()), "searxng")
	if visited := site.visited(); !slices.Equal(visited, []string{"/route", "/ship", "/captain"}) {
		t.Errorf("visited %v", visited)
	}
	if first := d.model.Calls()[0]; first.Offers("search") || first.Offers("done") || first.Model != "gpt-5.4-mini" {
		t.Errorf("the lead, %s, began with %v", first.Model, first.Actions)
	}

	wantAll(t, d.read("kept/answer.md"), run.stdout.String())
	wantAll(t, d.read("kept/answer.json"), site.url+"/captain")
	wantAll(t, d.start("resolve", "P2", "L1", "--state", "kept").exits(0).stdout.String(), site.url+"/captain\n")
	wantAll(t, d.start("show", "P3", "--state", "kept").exits(0).stdout.String(), "Page ID: P3", "22:40")
}

func TestSearchLogsEveryCall(t *testing.T) {
	d := deskWith(t, diligent)
	result := d.search(0, "--url", threeHops(t).url+"/route", "--debug", "--log-dir", "new/logs", "--json").result()
	path, events := d.log("new/logs")
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the log is %v, %v", info, err)
	}
	content := d.read(filepath.Join("new/logs", filepath.Base(path)))
	wantNone(t, content, modelKey)
	wantAll(t, content, "\n      {")
	lines, calls, tokens := strings.Split(content, "\n"), 0, 0
	for i, event := range events {
		if !strings.HasPrefix(lines[i], strings.Repeat("  ", event.Depth)+"{") || event.Time.Before(events[max(i-1, 0)].Time) {
			t.Errorf("line %d is out of order, or badly indented: %.200s", i+1, lines[i])
		}
		if event.Kind == "call" {
			calls, tokens = calls+1, tokens+event.Usage.TotalTokens
		}
	}
	if calls != len(d.model.Calls()) || calls != result.Usage.Rounds || tokens != result.Usage.TotalTokens {
		t.Errorf("logged %d of %d calls and %d tokens, but usage is %+v", calls, len(d.model.Calls()), tokens, result.Usage)
	}
}

// longBook returns the address of a page whose one fact is in a section that matches no task.
func longBook(t *testing.T) string {
	var chapters strings.Builder
	for i := range 30 {
		fmt.Fprintf(&chapters, "<h2>Chapter %d</h2><p>%s</p>", i, strings.Repeat("Learn when the last ferry is about to sail. ", 40))
	}
	return startWebsite(t, map[string]string{"/book": chapters.String() + "<h2>Appendix</h2>" + fact("Boarding closes by 22:35.")}).url + "/book"
}

// buried returns results of which only the last, on a later page, is worth opening.
func buried(address string) (results []websearch.Result) {
	for i := range 14 {
		results = append(results, websearch.Result{Title: "Bus times", URL: fmt.Sprint(address, "/bus-", i)})
	}
	return append(results, websearch.Result{Title: "Ferry times", URL: address})
}

func TestSearchPagesThroughResults(t *testing.T) {
	d := deskWith(t, diligent)
	engines := d.useEngine(buried(timetable(t))...)
	result := d.search(0, "--allow-private", "--json").result()
	if queries := engines.Queries(); len(queries) != 2 || queries[1].Page != 2 || result.Usage.Searches != 2 || result.Answer != ferryFact+" [1]" {
		t.Errorf("%v gave %+v", queries, result)
	}
}

func TestSearchReadsASectionOfALongPage(t *testing.T) {
	d := deskWith(t, diligent)
	wantAll(t, d.search(0, "--url", longBook(t)).stdout.String(), "Boarding closes by 22:35. [1]")
	wantNone(t, d.model.Calls()[1].Text(), "22:35")
}

func TestSearchRunsChildrenTogether(t *testing.T) {
	var arrived atomic.Int32
	together := make(chan struct{})
	d := deskWith(t, func(call llmtest.Call) llmtest.Response {
		if ownPage.MatchString(call.Text()) {
			if arrived.Add(1) == 3 {
				close(together)
			}
			select {
			case <-together:
			case <-time.After(time.Minute):
				t.Error("a child's call was never joined by the two others")
			}
		}
		return diligent(call)
	})
	result := d.search(0, "--url", timetable(t), "--url", timetable(t), "--url", timetable(t), "--json").result()
	if len(result.Sources) != 3 || result.Usage.Rounds != 6 || result.Usage.Searches != 0 {
		t.Errorf("got %+v", result)
	}
}

func TestSearchKeepsToItsConfig(t *testing.T) {
	d, site := deskWith(t, diligent), threeHops(t)
	d.write("llm-search.config.json", "\ufeff{\r\n\"limits\": {\"maxRounds\": 3}}")
	result := d.search(0, "--url", site.url+"/route", "--json").result()
	if len(d.model.Calls()) != 3 || result.StoppedBy != "maxRounds" || len(result.Sources) != 1 {
		t.Errorf("%d calls gave %+v", len(d.model.Calls()), result)
	}
}

func TestSearchACorpus(t *testing.T) {
	d := deskWith(t, diligent)
	site := startWebsite(t, map[string]string{"/times": fact(ferryFact), "/fares": "<p>Adults pay nine euros."})
	d.start("convert", site.url+"/fares", site.url+"/times", "--out", "corpus").exits(0)
	run := d.start("search", "When is the last ferry?", "--corpus", "corpus").exits(0)
	wantAll(t, run.stdout.String(), ferryFact+" [1]", site.url+"/times")
	if len(site.visited()) != 2 {
		t.Errorf("the search went back to the site: %v", site.visited())
	}
}

func TestSearchRendersAnEmptyPage(t *testing.T) {
	d := deskWith(t, diligent)
	site := startWebsite(t, map[string]string{"/app": `<script>document.querySelector("main").innerHTML = "` + fact(ferryFact) + `"</script>`})
	wantAll(t, d.search(0, "--url", site.url+"/app", "--timeout", "2m").stdout.String(), ferryFact+" [1]")
}

func TestSearchRefusesBadInputBeforeAnyCall(t *testing.T) {
	d, page := deskWith(t, diligent), timetable(t)
	d.write("typo.json", "{\"limits\": {\n\"maxRonds\": 9}}")
	d.write("file", "")
	for _, test := range []struct {
		flags    string
		exitCode int
		message  string
	}{
		{"--config typo.json", 2, `typo.json, line 2, column 1: unknown key "maxRonds"`},
		{"--config absent.json", 1, "absent.json: no such file"},
		{"--env absent.env", 2, "absent.env"},
		{"--env file", 2, "Set OPENAI_API_KEY"},
		{"--out file", 1, "cannot write to --out file"},
		{"--out file/below", 1, "cannot write to --out"},
		{"--debug --log-dir file", 1, "cannot write to --log-dir file"},
		{"--engine altavista --debug --out kept", 2, "searxng"},
		{"--engine searxng --corpus .", 2, "--corpus"},
		{"--corpus absent", 1, "absent"},
		{"--provider nobody", 2, "ollama"},
		{"--schema absent.json", 1, "absent.json"},
		{"--schema typo.json", 2, "has no type"},
		{"--follow-up absent", 1, "cannot read an answer in absent"},
		{"--url file:///notes.html", 2, "--corpus"},
		{"--render sometimes", 2, "if-empty"},
		{"another", 2, "one question"},
		{"--query=", 2, "missing the question"},
	} {
		run := d.search(test.exitCode, append(strings.Fields(test.flags), "--url", page, "--json")...)
		wantAll(t, run.stderr.String(), test.message)
		if !strings.HasPrefix(run.stdout.String(), `{"error":`) || run.result().Usage != (research.Usage{}) {
			t.Errorf("%s printed %s", test.flags, &run.stdout)
		}
	}
	if left, _ := os.ReadDir(d.dir); len(left) != 3 || len(d.model.Calls()) > 0 {
		t.Errorf("made %d calls, and left %v", len(d.model.Calls()), left)
	}
}

func TestSearchReplacesNothingInItsFolder(t *testing.T) {
	d, first, second := deskWith(t, diligent), timetable(t), timetable(t)
	d.write("a.html", "<p>Alpha")
	d.start("convert", "a.html", "missing.html", "--out", "kept").exits(3)
	earlier := d.search(0, "--url", first, "--out", "kept").stdout.String()
	result := d.search(0, "--url", second, "--out", "kept", "--json").result()
	if len(result.Sources) != 1 || result.Sources[0].PageID != "P4" || d.read("kept/answer-1.md") != earlier {
		t.Errorf("got %+v after\n%s", result, d.read("kept/answer-1.md"))
	}
	wantAll(t, d.read("kept/P1/page.md"), "Alpha")
	wantAll(t, d.read("kept/P3/page.json"), first)
	wantAll(t, d.read("kept/P4/page.json"), second)
	wantAll(t, d.read("kept/answer-1.json"), "\"pages\": [\n    \"P3\"\n  ]")
	wantAll(t, d.read("kept/answer.json"), "\"pages\": [\n    \"P4\"\n  ]")

	calls := len(d.model.Calls())
	d.write("answer.md", "Mine")
	wantAll(t, d.search(1, "--url", first, "--out", ".").stderr.String(), "answer.md, which awr did not write")
	wantAll(t, d.search(2, "--url", first, "--url", second, "-H", "Authorization: sesame").stderr.String(), "would go to both")
	if d.read("answer.md") != "Mine" || len(d.model.Calls()) != calls {
		t.Error("a refused run did work")
	}
}

func TestSearchFollowsUpWithoutReadingAgain(t *testing.T) {
	d, site := deskWith(t, diligent), startWebsite(t, map[string]string{"/times": fact(ferryFact)})
	d.search(0, "--url", site.url+"/times", "--out", "kept")
	d.useEngine()
	result := d.start("search", "And is that the last?", "--follow-up", "kept", "--out", "kept", "--json").exits(0).result()
	if result.Answer != ferryFact+" [1]" || result.Usage.Rounds != 2 || result.Sources[0].PageID != "P1" || len(site.visited()) != 1 {
		t.Errorf("visited %v for %+v", site.visited(), result)
	}
	wantAll(t, d.model.Calls()[4].Text(), "When is the last ferry?")
}

func TestSearchReturnsData(t *testing.T) {
	d := deskWith(t, diligentUntilFinal(func(call llmtest.Call) llmtest.Response {
		return llmtest.Decide("done", map[string]any{
			"answer": call.Quoting(), "data": `{"last": "22:40"}`, "data_evidence": []any{map[string]any{"path": "/last", "evidence": []string{"E1"}}},
		})
	}))
	d.write("times.json", "\ufeff{\r\n\"type\": \"object\", \"required\": [\"last\"]}")
	result := d.search(0, "--url", timetable(t), "--schema", "times.json", "--json").result()
	if string(result.Data) != `{"last":"22:40"}` || result.Status != research.Answered || result.Claims[1].Path != "/last" || result.Claims[1].Quotes[0].Text != ferryFact {
		t.Errorf("got %+v", result)
	}
}
