package reader_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"awr/reader"
)

var update = flag.Bool("update", false, "rewrite the expected files in testdata/golden")

const goldenDir = "../testdata/golden"

// TestGolden pairs each source with the page.md of the same name.
func TestGolden(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(goldenDir, "*"))
	sources := map[string]string{}
	for _, path := range paths {
		if extension := filepath.Ext(path); extension != ".md" {
			sources[strings.TrimSuffix(path, extension)+".md"] = path
		}
	}
	if len(sources) == 0 || !*update && len(paths) != 2*len(sources) {
		t.Fatalf("%s has %d files for %d sources: want one .md for each", goldenDir, len(paths), len(sources))
	}
	for expected, source := range sources {
		t.Run(filepath.Base(source), func(t *testing.T) {
			page, err := reader.ConvertFile(t.Context(), source, reader.Options{BaseURL: "https://harbour.example/page"})
			if err != nil {
				t.Fatal(err)
			}
			if *update {
				if err := os.WriteFile(expected, []byte(page.Markdown()), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if want := readFile(t, expected); page.Markdown() != want {
				t.Errorf("got:\n%s\nwant:\n%s", page.Markdown(), want)
			}
		})
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func convert(t testing.TB, html string) *reader.Page {
	t.Helper()
	page, err := reader.ConvertHTML(t.Context(), html, "https://harbour.example/page", reader.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return page
}
