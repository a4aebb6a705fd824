package reader_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"awr/reader"
)

func TestFilesReadTheSameHoweverTheyWereSaved(t *testing.T) {
	for _, name := range []string{"tables.html", "source-markdown.markdown", "source-plain.txt"} {
		clean := readFile(t, filepath.Join(goldenDir, name))
		want := readFile(t, filepath.Join(goldenDir, strings.TrimSuffix(name, filepath.Ext(name))+".md"))
		for variant, content := range map[string]string{
			"BOM": "\ufeff" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
			"trailing spaces": strings.ReplaceAll(clean, "-\n", "- \n"),
		} {
			path := filepath.Join(t.TempDir(), name)
			if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
			page, err := reader.ConvertFile(t.Context(), path, reader.Options{BaseURL: "https://harbour.example/page"})
			if err != nil {
				t.Fatal(err)
			}
			if page.Markdown() != want {
				t.Errorf("%s with %s:\n%s", name, variant, page.Markdown())
			}
		}
	}
}
