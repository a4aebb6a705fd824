package reader_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"awr/output"
	"awr/reader"
)

func TestNotesKeepKindAndAdviceWhenSaved(t *testing.T) {
	page, err := reader.ConvertHTML(t.Context(), `<script src=app.js></script>`, "", reader.Options{})
	dir := t.TempDir()
	if err != nil || page.Save(dir) != nil {
		t.Fatal(err)
	}
	loaded, err := reader.LoadPage(t.Context(), dir, "P1")
	if err != nil || !loaded.Notes.Has(reader.NoteEmpty) || !reflect.DeepEqual(loaded.Notes, page.Notes) {
		t.Fatalf("loaded %v, %v", loaded, err)
	}
	const sentences = `"notes":["The HTML shows nothing. Scripts may draw the page: try --render always."]`
	if stored, _ := os.ReadFile(filepath.Join(dir, "page.json")); !strings.Contains(string(stored), sentences) {
		t.Errorf("page.json is %s", stored)
	}
}

func TestDialectSpellsTheNotesOfAView(t *testing.T) {
	fields := output.Dialect{Spell: func(name, value string) string { return name + "=" + value }}
	long := strings.Repeat("<p>Boats leave hourly, says --offset 5.", 100)
	for want, c := range map[string]struct {
		html string
		view reader.View
	}{
		"try render=always.":  {`<script src=app.js></script>`, reader.View{}},
		"again with offset=":  {long, reader.View{MaxTokens: 200}},
		"says --offset 5.":    {long, reader.View{MaxTokens: 200}},
		"number (section=N).": {long, reader.View{Outline: true}},
	} {
		page, _ := reader.ConvertHTML(t.Context(), c.html, "", reader.Options{})
		c.view.Dialect = fields
		if shown, err := page.View(c.view); !strings.Contains(shown, want) {
			t.Errorf("no %q in %q, %v", want, shown, err)
		}
	}
}

func TestStatusIsAField(t *testing.T) {
	requests, busy := 0, 0
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if requests++; r.URL.Path == "/busy" {
			w.WriteHeader(http.StatusTooManyRequests)
		}
	}))
	defer site.Close()
	options := reader.Options{OnBusy: func(http.Header) { busy++ }}
	_, err := reader.ConvertURL(t.Context(), site.URL+"/busy", options)
	if failed, _ := errors.AsType[reader.StatusError](err); failed.Status != http.StatusTooManyRequests || requests != 1 || busy != 1 {
		t.Errorf("got %v after %d requests, %d of them reported", err, requests, busy)
	}
	if page, err := reader.ConvertURL(t.Context(), site.URL, options); err != nil || page.Status != http.StatusOK {
		t.Errorf("got %+v, %v", page, err)
	}
}
