package websearch_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"awr/internal/websearch"
	"awr/internal/websearch/searchtest"
	"awr/output"
)

func keylessChain(t *testing.T) (websearch.Engine, *searchtest.Server, *[]string) {
	t.Helper()
	server := fake(t, ferries)
	t.Setenv("SEARXNG_URL", "")
	var said []string
	return open(t, websearch.Config{Notify: func(message string) { said = append(said, message) }}), server, &said
}

func enginesAsked(server *searchtest.Server) string {
	var names []string
	for _, query := range server.Queries() {
		names = append(names, query.Engine)
	}
	return strings.Join(names, " ")
}

func TestChainMovesOnAndRemembers(t *testing.T) {
	engine, server, said := keylessChain(t)
	search(t, engine, "nothing", "")
	server.Break("tavily", searchtest.Blocked)
	first := search(t, engine, "a", "")
	server.Break("duckduckgo", searchtest.Garbled)
	search(t, engine, "b", "")
	server.Break("duckduckgo", searchtest.Working)
	search(t, engine, "c", "")
	search(t, engine, "a", first.Next)
	if got, want := enginesAsked(server), "tavily tavily duckduckgo duckduckgo wikipedia wikipedia duckduckgo"; got != want {
		t.Errorf("asked %s, want %s", got, want)
	}
	if len(*said) != 3 || !strings.Contains((*said)[0], "without a key") || !strings.Contains((*said)[2], "now go to wikipedia") {
		t.Errorf("said %q", *said)
	}
}

func TestParallelSearchesFallBackOnce(t *testing.T) {
	engine, server, said := keylessChain(t)
	server.Break("tavily", searchtest.Blocked)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if results, err := engine.Search(t.Context(), "a", ""); err != nil || results.Engine != "duckduckgo" {
				t.Errorf("%s gave %v", results.Engine, err)
			}
		})
	}
	if group.Wait(); len(*said) != 2 {
		t.Errorf("said %q", *said)
	}
}

func TestChainIsBlockedOnlyIfAllAre(t *testing.T) {
	for _, fault := range []searchtest.Fault{searchtest.Blocked, searchtest.Failed} {
		engine, server, _ := keylessChain(t)
		server.Break("tavily", searchtest.Blocked)
		server.Break("duckduckgo", fault)
		server.Break("wikipedia", searchtest.Blocked)
		_, err := engine.Search(t.Context(), "a", "")
		if err == nil || errors.Is(err, output.Blocked) != (fault == searchtest.Blocked) || !strings.Contains(err.Error(), "hourly_cap_reached") {
			t.Errorf("fault %d gave %v", fault, err)
		}
	}
}

func TestCancellingDropsNoEngine(t *testing.T) {
	engine, _, _ := keylessChain(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := engine.Search(ctx, "a", ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if got := search(t, engine, "a", "").Engine; got != "tavily" {
		t.Errorf("%s answered", got)
	}
}

func TestConfiguredEnginesComeFirst(t *testing.T) {
	server := fake(t, ferries)
	t.Setenv("EXA_API_KEY", server.Key+"\r\n")
	server.Break("searxng", searchtest.Garbled)
	search(t, open(t, websearch.Config{Name: "auto"}), "a", "")
	if want := []searchtest.Query{{Engine: "searxng", Query: "a", Page: 1}, {Engine: "exa", Query: "a", Page: 1}}; !slices.Equal(server.Queries(), want) {
		t.Errorf("asked %v", server.Queries())
	}
}

func TestAnEngineIsPacedToItsRate(t *testing.T) {
	server := fake(t, ferries)
	t.Setenv("SEARXNG_URL", "")
	t.Setenv("BRAVE_SEARCH_API_KEY", server.Key)
	server.Break("brave", searchtest.OneASecond)
	engine := open(t, websearch.Config{})
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			if results, err := engine.Search(t.Context(), "a", ""); err != nil || results.Engine != "brave" {
				t.Errorf("%s gave %v", results.Engine, err)
			}
		})
	}
	group.Wait()
}
