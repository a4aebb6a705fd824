package site_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"awr/internal/site"
	"awr/internal/websearch"
	"awr/output"
	"awr/reader"
)

// document is a page that was asked for at source and found at url. With no body, it fails.
type document struct{ source, url, body string }

func corpusOf(t *testing.T, documents ...document) *site.Corpus {
	t.Helper()
	bySource := map[string]document{}
	run := site.Batch{
		Dir: t.TempDir(), Jobs: 2, PerHost: 2, Report: func(site.Record) error { return nil }, Progress: func(int) {},
		Convert: func(ctx context.Context, source site.Source, options reader.Options) (*reader.Page, error) {
			d := bySource[source.Name]
			if d.body == "" {
				return nil, errors.New("gone")
			}
			return reader.ConvertHTML(ctx, "<title>Notes</title><nav><a href=/>Sitemenu</a></nav><main>"+d.body, d.url, options)
		},
	}
	for _, d := range documents {
		bySource[d.source], run.Sources = d, append(run.Sources, site.Source{Name: d.source})
	}
	if _, err := run.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	corpus, err := site.OpenCorpus(t.Context(), run.Dir)
	if err != nil {
		t.Fatal(err)
	}
	return corpus
}

func TestCorpusRanksAndPages(t *testing.T) {
	filler := strings.Repeat("The harbour is calm and the ferry is on time. ", 40)
	documents := []document{
		{"lost", "", ""},
		{"best", "https://a.test/best", "<p>" + filler + `The <b>lighthouse</b> <a href="/k">keeper</a> was Ada Voss. ` + filler},
	}
	for i := range 11 {
		documents = append(documents, document{fmt.Sprint(i), fmt.Sprint("https://a.test/", i), "<p>A ferry passes."})
	}
	corpus := corpusOf(t, documents...)
	first := search(t, corpus, "ferries lighthouse keepers", "")
	if top := first.Items[0]; top.URL != "https://a.test/best" || !strings.Contains(top.Snippet, "The lighthouse keeper was Ada Voss.") {
		t.Errorf("the best is %q", top)
	}
	if second := search(t, corpus, "ferries lighthouse keepers", first.Next); len(first.Items) != 10 || len(second.Items) != 2 || second.Next != "" {
		t.Errorf("the pages are %v and %v", first, second)
	}
	if got := search(t, corpus, "sitemenu L2", ""); len(got.Items) > 0 {
		t.Errorf("a menu or an ID matched: %v", got)
	}
	if _, err := corpus.Search(t.Context(), "ferry", "brave:1"); !errors.Is(err, output.Usage) {
		t.Errorf("a foreign cursor gave %v", err)
	}
}

func TestCorpusFindsPagesByEveryAddress(t *testing.T) {
	corpus := corpusOf(t,
		document{"http://a.test/old", "https://a.test/new", "<p>Boat moved"},
		document{"https://a.test/copy", "https://a.test/new", "<p>Boat moved"},
		document{"twin.html", "https://a.test/new", "<p>Boat twin"},
		document{"one", "", "<p>Boat one"}, document{"two", "", "<p>Boat two"},
	)
	want := map[string]string{"http://a.test/old": "moved", "https://a.test/copy": "moved", "HTTPS://A.test/new#top": "moved"}
	found := search(t, corpus, "boat", "").Items
	for _, item := range found {
		want[item.URL] = item.Snippet
	}
	if len(found) != 4 || len(want) != 7 {
		t.Errorf("found %q", found)
	}
	for address, words := range want {
		page, err := corpus.Page(t.Context(), address)
		if err != nil || !strings.Contains(page.Markdown(), words) || page.SourceURL == "" {
			t.Fatalf("%s gave %v, %v", address, page, err)
		}
		page.Regions = nil // The next copy must not notice.
	}
	for _, address := range []string{"", "https://a.test/other", "one"} {
		if _, err := corpus.Page(t.Context(), address); !errors.Is(err, output.NotFound) {
			t.Errorf("%q gave %v", address, err)
		}
	}
}

func TestCorpusOfASingleConvert(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{dir, filepath.Join(dir, "missing")} {
		if _, err := site.OpenCorpus(t.Context(), path); !errors.Is(err, output.NotFound) {
			t.Errorf("%s gave %v", path, err)
		}
	}
	page, err := reader.ConvertHTML(t.Context(), "<p>부산항의 여객선은 매시간 출발합니다.", "", reader.Options{PageID: "notes"})
	if err != nil {
		t.Fatal(err)
	}
	if err := page.Save(dir); err != nil {
		t.Fatal(err)
	}
	if _, err := page.SaveNext(dir); err != nil {
		t.Fatal(err)
	}
	corpus, err := site.OpenCorpus(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	if got := search(t, corpus, "여객선", "").Items; len(got) != 2 || got[0].URL == got[1].URL {
		t.Errorf("found %q", got)
	}
	if err := os.WriteFile(filepath.Join(dir, "page.json"), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := site.OpenCorpus(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "notes") {
		t.Errorf("a damaged page gave %v", err)
	}
}

func search(t *testing.T, corpus *site.Corpus, query, cursor string) websearch.Results {
	t.Helper()
	results, err := corpus.Search(t.Context(), query, cursor)
	if err != nil {
		t.Fatal(err)
	}
	return results
}
