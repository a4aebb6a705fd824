package websearch_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"awr/internal/websearch"
	"awr/internal/websearch/searchtest"
	"awr/output"
	"awr/reader"
)

func serve(t *testing.T, handle http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func TestBadKeyIsNamedAndNeverShown(t *testing.T) {
	fake(t, ferries)
	setKeys(t, "wrong-secret")
	t.Setenv("AWR_EXA_URL", serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprintf(`{"error":"Invalid key %s"}`, r.Header.Get("X-Api-Key")), http.StatusUnauthorized)
	}))
	for name, variable := range keyVariables {
		_, err := open(t, websearch.Config{Name: name}).Search(t.Context(), "a", "")
		if !errors.Is(err, output.Failed) || !strings.Contains(output.HintOf(err), variable) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v, with the hint %q", name, err, output.HintOf(err))
		}
	}
}

func TestKeysDoNotFollowRedirects(t *testing.T) {
	fake(t, ferries)
	setKeys(t, "secret")
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	moved := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere+"/?key=secret", http.StatusTemporaryRedirect)
	})
	for name := range keyVariables {
		t.Setenv("AWR_"+strings.ToUpper(name)+"_URL", moved)
		_, err := open(t, websearch.Config{Name: name}).Search(t.Context(), "a", "")
		if said := fmt.Sprint(err); !strings.Contains(said, "redirect") || strings.Contains(said, "secret") {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestOddRepliesFail(t *testing.T) {
	fake(t, ferries)
	for _, c := range []struct {
		name, variable string
		status         int
		body, want     string
	}{
		{"searxng", "SEARXNG_URL", 403, "Forbidden", "search.formats"},
		{"searxng", "SEARXNG_URL", 200, `{"results":[],"unresponsive_engines":[["brave","timeout"]]}`, "brave timeout"},
		{"searxng", "SEARXNG_URL", 200, strings.Repeat(" ", 6<<20), "larger than"},
		{"tavily", "AWR_TAVILY_URL", 200, `{}`, "not a list of results"},
		{"tavily", "AWR_TAVILY_URL", 200, `{"results":[{"title":"cut`, "not a list of results"},
		{"wikipedia", "AWR_WIKIPEDIA_URL", 200, `{"error":{"code":"x","info":"Search is too busy"}}`, "too busy"},
		{"duckduckgo", "AWR_DUCKDUCKGO_URL", 200, `<p>challenge-form anomaly.js no-results__message`, "neither results"},
	} {
		t.Setenv(c.variable, serve(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, c.body, c.status) }))
		_, err := open(t, websearch.Config{Name: c.name}).Search(t.Context(), "a", "")
		if said := fmt.Sprint(err, output.HintOf(err)); !strings.Contains(said, c.want) || errors.Is(err, output.Blocked) {
			t.Errorf("%s gave %s, want %s", c.name, said, c.want)
		}
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	fake(t, ferries)
	var requests atomic.Int32
	t.Setenv("SEARXNG_URL", serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", map[int32]string{1: "1", 2: "600"}[requests.Add(1)])
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	started := time.Now()
	_, err := open(t, websearch.Config{Name: "searxng"}).Search(t.Context(), "a", "")
	if !errors.Is(err, output.Blocked) || !strings.Contains(err.Error(), "10m") || requests.Load() != 2 || time.Since(started) < time.Second {
		t.Errorf("%d requests in %s gave %v", requests.Load(), time.Since(started), err)
	}
}

func TestSilentEngineTimesOut(t *testing.T) {
	fake(t, ferries).Break("tavily", searchtest.Hung)
	engine := open(t, websearch.Config{Name: "tavily", Reader: reader.Options{Timeout: 50 * time.Millisecond}})
	if _, err := engine.Search(t.Context(), "a", ""); !errors.Is(err, output.Timeout) {
		t.Errorf("got %v", err)
	}
}

func TestProxyIsUsedAndSiteHeadersAreNot(t *testing.T) {
	server := fake(t, ferries)
	t.Setenv("AWR_CONTACT", "me@example.test")
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"query":{"search":[{"title":%q}]}}`, r.UserAgent()+r.Header.Get("Cookie"))
	})
	options := reader.Options{Proxy: strings.TrimPrefix(proxy, "http://"), Header: http.Header{"Cookie": {"a=b"}}}
	got := search(t, open(t, websearch.Config{Name: "wikipedia", Reader: options}), "a", "").Items
	if len(got) != 1 || got[0].Title != "awr (me@example.test)" || len(server.Queries()) > 0 {
		t.Errorf("got %q", got)
	}
}
