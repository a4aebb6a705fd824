package websearch_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"awr/browser"
	"awr/internal/websearch"
	"awr/internal/websearch/searchtest"
	"awr/output"
	"awr/reader"
)

var (
	chromium     = browser.NewRenderer(browser.RendererOptions{})
	keyVariables = map[string]string{"brave": "BRAVE_SEARCH_API_KEY", "tavily": "TAVILY_API_KEY", "serper": "SERPER_API_KEY", "exa": "EXA_API_KEY"}
)

func TestMain(m *testing.M) {
	code := m.Run()
	chromium.Close()
	os.Exit(code)
}

func ferries(query string) []websearch.Result {
	if query == "nothing" {
		return nil
	}
	var all []websearch.Result
	for i := range 23 {
		all = append(all, websearch.Result{
			Title:   fmt.Sprintf("Ferry %d & the <pier> *", i),
			URL:     fmt.Sprintf("https://site%d.test/boats?route=%d&day=mon", i, i),
			Snippet: fmt.Sprintf("Boat %d leaves hourly [L1], and it's 부산's fastest_one.", i),
		})
	}
	return all
}

// fake points every engine at a new fake, with no keys.
func fake(t *testing.T, results func(string) []websearch.Result) *searchtest.Server {
	t.Helper()
	server := searchtest.Start(results)
	t.Cleanup(server.Close)
	for name, value := range server.Env() {
		t.Setenv(name, value)
	}
	setKeys(t, "")
	return server
}

func setKeys(t *testing.T, key string) {
	t.Helper()
	for _, variable := range keyVariables {
		t.Setenv(variable, key)
	}
}

func open(t *testing.T, config websearch.Config) websearch.Engine {
	t.Helper()
	config.Reader.Renderer = chromium
	engine, err := websearch.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func search(t *testing.T, engine websearch.Engine, query, cursor string) websearch.Results {
	t.Helper()
	results, err := engine.Search(t.Context(), query, cursor)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// eachEngine runs a test on every engine in parallel, guarded as the researcher's are.
func eachEngine(t *testing.T, test func(t *testing.T, name string, engine websearch.Engine, server *searchtest.Server)) {
	server := fake(t, ferries)
	setKeys(t, server.Key)
	for _, name := range websearch.Names() {
		engine := open(t, websearch.Config{Name: name, Reader: reader.Options{PublicOnly: true}})
		t.Run(name, func(t *testing.T) {
			if testing.Short() && slices.Contains([]string{"google", "bing", "naver"}, name) {
				t.Skip("needs a browser")
			}
			t.Parallel()
			test(t, name, engine, server)
		})
	}
}

func TestEnginesPageThroughEveryResult(t *testing.T) {
	eachEngine(t, func(t *testing.T, name string, engine websearch.Engine, _ *searchtest.Server) {
		results := search(t, engine, "ferries", "")
		got, want := results.Items, ferries("")
		for results.Next != "" && len(got) <= len(want) {
			results = search(t, engine, "ferries", results.Next)
			got = append(got, results.Items...)
		}
		if name == "tavily" || name == "exa" {
			want = want[:10]
		}
		for i := range want {
			if name == "wikipedia" {
				want[i].URL = strings.Replace(os.Getenv("AWR_WIKIPEDIA_URL"), "{lang}", "en", 1) + fmt.Sprintf("/wiki/Ferry_%d_%%26_the_%%3Cpier%%3E_*", i)
			}
		}
		if !slices.Equal(got, want) || results.Engine != name {
			t.Errorf("%s gave %d results, want %d:\n%q\n%q", results.Engine, len(got), len(want), got[:min(2, len(got))], want[:2])
		}
	})
}

func TestEmptyBlockedAndFailedDiffer(t *testing.T) {
	eachEngine(t, func(t *testing.T, name string, engine websearch.Engine, server *searchtest.Server) {
		if results := search(t, engine, "nothing", ""); len(results.Items) > 0 || results.Next != "" {
			t.Errorf("an empty search gave %v", results)
		}
		faults := map[searchtest.Fault]bool{searchtest.Blocked: true, searchtest.Failed: false, searchtest.Garbled: false}
		if keyVariables[name] != "" {
			faults[searchtest.NoCredit] = true
		}
		if testing.Short() { // These two wait out retries.
			delete(faults, searchtest.Blocked)
			delete(faults, searchtest.Failed)
		}
		for fault, blocked := range faults {
			server.Break(name, fault)
			_, err := engine.Search(t.Context(), "ferries", "")
			if err == nil || errors.Is(err, output.Blocked) != blocked || !strings.HasPrefix(err.Error(), name+": ") || output.HintOf(err) == "" {
				t.Errorf("fault %d gave %v, with the hint %q", fault, err, output.HintOf(err))
			}
		}
	})
}

func TestLongQueriesAreCutAndBusyEnginesRetried(t *testing.T) {
	eachEngine(t, func(t *testing.T, name string, engine websearch.Engine, server *searchtest.Server) {
		server.Break(name, searchtest.Busy)
		if len(search(t, engine, strings.Repeat("페리 ab ", 200), "").Items) == 0 {
			t.Error("no results")
		}
		asked := slices.DeleteFunc(server.Queries(), func(q searchtest.Query) bool { return q.Engine != name })
		if len(asked) != 2 || !strings.HasSuffix(asked[1].Query, " ab") && !strings.HasSuffix(asked[1].Query, " 페리") {
			t.Errorf("the engine was asked %v", asked)
		}
	})
}

func TestResultsAreTidied(t *testing.T) {
	fake(t, func(string) []websearch.Result {
		return []websearch.Result{
			{Title: "One\n\x1b\u202eline", URL: "HTTPS://me:pw@A.test:443/x/../y", Snippet: strings.Repeat("long ", 500), Date: "2026-01-02T03:04:05Z"},
			{Title: "Again", URL: "https://a.test/y#part"},
			{Title: "Local", URL: "file:///notes.txt"},
			{Title: "Relative", URL: "/y"},
			{URL: "http://b.test"},
		}
	})
	got := search(t, open(t, websearch.Config{Name: " SearXNG "}), "q", "").Items
	if len(got) != 2 || len([]rune(got[0].Snippet)) > 500 {
		t.Fatalf("got %q", got)
	}
	got[0].Snippet = ""
	want := []websearch.Result{{Title: "One line", URL: "https://a.test/y", Date: "2026-01-02"}, {Title: "http://b.test/", URL: "http://b.test/"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWikipediaFollowsTheScript(t *testing.T) {
	fake(t, ferries)
	engine := open(t, websearch.Config{Name: "wikipedia"})
	for query, language := range map[string]string{
		"ferry": "en", "iPhone 출시일": "ko", "東京の人口": "ja", "北京人口": "zh", "паром": "ru", "Київ": "uk",
		"the value of π in physics": "en", "سفينة": "ar", "کشتی": "fa",
	} {
		if got := search(t, engine, query, "").Items[0].URL; !strings.Contains(got, "/"+language+"/wiki/") {
			t.Errorf("%s led to %s, want %s", query, got, language)
		}
	}
}

func TestBadSettingsSayWhatToSet(t *testing.T) {
	for _, c := range []struct{ name, variable, value, want string }{
		{"altavista", "EXA_API_KEY", "", "duckduckgo"},
		{"brave", "BRAVE_SEARCH_API_KEY", " ", "BRAVE_SEARCH_API_KEY"},
		{"exa", "EXA_API_KEY", "secret\nmore", "EXA_API_KEY"},
		{"searxng", "SEARXNG_URL", "", "SEARXNG_URL"},
		{"auto", "SEARXNG_URL", "me:secret@localhost:8080", "SEARXNG_URL"},
		{"google", "EXA_API_KEY", "", "browser"},
	} {
		fake(t, ferries)
		t.Setenv(c.variable, c.value)
		_, err := websearch.New(websearch.Config{Name: c.name})
		if said := fmt.Sprint(err, output.HintOf(err)); !errors.Is(err, output.Usage) || !strings.Contains(said, c.want) || strings.Contains(said, "secret") {
			t.Errorf("%s: %s", c.name, said)
		}
	}
}

func TestBadInputSendsNothing(t *testing.T) {
	eachEngine(t, func(t *testing.T, name string, engine websearch.Engine, server *searchtest.Server) {
		for _, input := range [][2]string{{" \n", ""}, {"q", "other:2"}, {"q", name + ":-1"}, {"q", name + ":"}} {
			if _, err := engine.Search(t.Context(), input[0], input[1]); !errors.Is(err, output.Usage) || len(server.Queries()) > 0 {
				t.Errorf("%q gave %v", input, err)
			}
		}
	})
}

func TestGooglesOpaqueLinksAreResolved(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	fake(t, ferries).Break("google", searchtest.Opaque)
	if got := search(t, open(t, websearch.Config{Name: "google"}), "ferries", "").Items; !slices.Equal(got, ferries("")[:10]) {
		t.Errorf("got %q", got)
	}
}
