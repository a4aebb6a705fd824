package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// startManual serves pages /0 to /count-1, which link to each other. extra adds to a page.
func startManual(t *testing.T, count int, script string, extra func(page int) string) (address string, requests *atomic.Int32) {
	t.Helper()
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if i, err := strconv.Atoi(r.URL.Path[1:]); r.URL.Path == "/all.js" {
			fmt.Fprint(w, script)
		} else if err != nil || i >= count {
			http.NotFound(w, r)
		} else {
			fmt.Fprintf(w, `<html><title>Pier %d</title><nav><a href=/%d>Next</a> <a href=/%d>Far</a> <a href=/%[2]d?ref=%[1]d>Again</a></nav>
				<main><h1>Pier %[1]d</h1><p>Berth number%[1]d takes boats.%[4]s<p>Thanks for reading.</main>`, i, (i+1)%count, i*7%count, extra(i))
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/0", requests
}

func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	awr := exec.CommandContext(t.Context(), "awr", args...)
	var said strings.Builder
	awr.Stderr = &said
	out, err := awr.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, &said)
	}
	return string(out) + said.String()
}

func TestCrawlResumesAfterKills(t *testing.T) {
	t.Parallel()
	start, requests := startManual(t, 120, "", func(int) string { return "" })
	whole, broken := t.TempDir(), t.TempDir()
	mustRun(t, "crawl", start, "--out", whole)
	random, kills := rand.New(rand.NewPCG(15, 1)), 0
	for isDone := false; !isDone; kills++ {
		awr, due := exec.CommandContext(t.Context(), "awr", "crawl", start, "--out", broken), requests.Load()+2+random.Int32N(40)
		if err := awr.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- awr.Wait() }()
		for requests.Load() < due && len(ended) == 0 {
			time.Sleep(time.Duration(random.IntN(2000)) * time.Microsecond)
		}
		_ = awr.Process.Kill()
		index, _ := os.ReadFile(filepath.Join(broken, "index.jsonl"))
		// A kill after the end would have the next run begin a second crawl.
		if isDone = <-ended == nil; !isDone && strings.Count(string(index), "\n") > 90 {
			isDone = mustRun(t, "crawl", start, "--out", broken) != ""
		}
	}
	for _, name := range []string{"index.jsonl", "P7/page.md", "P120/page.md"} {
		want, _ := os.ReadFile(filepath.Join(whole, name))
		if got, err := os.ReadFile(filepath.Join(broken, name)); err != nil || string(got) != string(want) || kills < 3 {
			t.Errorf("after %d kills, %s differs (%v):\n%.600s\nwant\n%.600s", kills, name, err, got, want)
		}
	}
	if got, want := mustRun(t, "export", broken), mustRun(t, "export", whole); got != want || strings.Count(got, "\n") != 120 {
		t.Errorf("the exports differ:\n%.600s\nwant\n%.600s", got, want)
	}
}

func TestSkippingTheBrowserLosesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs a browser")
	}
	t.Parallel()
	const table = `"<table><tr><th>Day<th>Tide<tr><td>Monday<td>High</table>"`
	const loads = "<script defer src=/all.js></script>"
	start, _ := startManual(t, 100, `for (const slot of document.querySelectorAll(".tides")) slot.innerHTML = `+table, func(page int) string {
		return loads + map[bool]string{true: "<div class=tides></div>"}[page%50 == 33]
	})
	dir := t.TempDir()
	mustRun(t, "crawl", start, "--out", dir, "--exclude", "ref=")
	index, _ := os.ReadFile(filepath.Join(dir, "index.jsonl"))
	if tables, rendered := strings.Count(mustRun(t, "export", dir), "Monday"), strings.Count(string(index), `"rendered":true`); tables != 2 || rendered > 12 {
		t.Errorf("%d of 2 tables were read, with %d pages rendered", tables, rendered)
	}

	// Here nothing in the HTML tells which pages grow. Only a sample shows it.
	start, _ = startManual(t, 10, `if (+location.pathname.slice(1) > 1) document.querySelector("p").outerHTML += `+table, func(int) string { return loads })
	batch := []string{"convert", "--out", t.TempDir(), "--jobs", "1"}
	for i := range 10 {
		batch = append(batch, strings.TrimSuffix(start, "0")+strconv.Itoa(i))
	}
	mustRun(t, batch...)
	mustRun(t, "crawl", start, "--out", dir+"/second", "--jobs", "1", "--exclude", "ref=")
	for _, folder := range []string{batch[2], dir + "/second"} {
		if tables := strings.Count(mustRun(t, "export", folder), "Monday"); tables != 8 {
			t.Errorf("%d of 8 tables were read in %s", tables, folder)
		}
	}
}

func TestMCPSearchesFolders(t *testing.T) {
	t.Parallel()
	start, _ := startManual(t, 3, "", func(int) string { return "" })
	dir := filepath.Join(t.TempDir(), "piers")
	mustRun(t, "crawl", start, "--out", dir)
	client := newDesk(t).connectMCP("--folder", dir)
	if listed := client.says("find_in_folder", `{}`); !strings.Contains(listed, `"piers"`) || strings.Contains(listed, dir) {
		t.Errorf("the folders are %s", listed)
	}
	if found := client.says("find_in_folder", `{"query": "number2", "folder": "piers"}`); !strings.Contains(found, "## 1. Pier 2\n\nP3 http") {
		t.Errorf("found %s", found)
	}
	if refusal, _, err := client.try(t.Context(), "find_in_folder", `{"query": "boats", "folder": %q}`, dir); !strings.Contains(fmt.Sprint(refusal, err), "must be one of: piers") {
		t.Errorf("a path gave %s, %v", refusal, err)
	}
}
