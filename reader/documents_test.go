package reader_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"awr/output"
	"awr/reader"
)

// document is a sample of testdata/documents. Its file "want.md" has the page from its notes on.
// Its other files are zipped, unless there is just one.
type document struct {
	path    string
	archive *txtar.Archive
	parts   map[string][]byte
}

func documents(t testing.TB) (all []document) {
	t.Helper()
	paths, _ := filepath.Glob("../testdata/documents/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		d := document{path, archive, map[string][]byte{}}
		for _, file := range archive.Files[:len(archive.Files)-1] {
			d.parts[file.Name] = file.Data
		}
		all = append(all, d)
	}
	if len(all) == 0 {
		t.Fatal("there are no documents")
	}
	return all
}

func pack(parts map[string][]byte) []byte {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		if len(parts) == 1 {
			return parts[name]
		}
		file, _ := writer.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = file.Write(parts[name])
	}
	_ = writer.Close()
	return packed.Bytes()
}

func convertAs(t *testing.T, name string, content []byte, options reader.Options) (*reader.Page, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return reader.ConvertFile(t.Context(), path, options)
}

func TestDocuments(t *testing.T) {
	for _, d := range documents(t) {
		name := strings.TrimSuffix(filepath.Base(d.path), ".txtar")
		t.Run(name, func(t *testing.T) {
			page, err := convertAs(t, name, pack(d.parts), reader.Options{})
			if err != nil {
				t.Fatal(err)
			}
			got, _ := page.View(reader.View{Links: reader.LinksInline})
			got = strings.NewReplacer(page.SourceURL, "", "- Page ID: P1\n- Host: local\n", "").Replace(got)
			if want := &d.archive.Files[len(d.archive.Files)-1]; *update {
				want.Data = []byte(got)
				_ = os.WriteFile(d.path, txtar.Format(d.archive), 0o600)
			} else if got != string(want.Data) {
				t.Errorf("got:\n%s", got)
			}
		})
	}
}

// FuzzDocuments changes one part of a sample, since few changes to an archive's bytes leave it one.
func FuzzDocuments(f *testing.F) {
	all := documents(f)
	for i, d := range all {
		for name, content := range d.parts {
			f.Add(uint8(i), name, content)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, name string, content []byte) {
		d := all[int(which)%len(all)]
		parts := maps.Clone(d.parts)
		if len(parts) == 1 {
			clear(parts)
		}
		parts[name] = content
		page, err := convertAs(t, strings.TrimSuffix(filepath.Base(d.path), ".txtar"), pack(parts), reader.Options{})
		if err != nil && output.HintOf(err) == "" && output.KindOf(err) == output.Failed {
			t.Errorf("the error has no next step: %v", err)
		} else if err == nil && strings.ContainsAny(page.Markdown(), "\x00\x01\x02\x1b") {
			t.Errorf("the page has control codes: %q", page.Markdown())
		}
	})
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const want = "| Pier | Fare |\n| --- | --- |\n| Süd | 4,50 |\n| North | 5 |\n"
	for name, content := range map[string]string{
		"commas.csv": "Pier,Fare\nSüd,\"4,50\"\nNorth,5", "semicolons.CSV": "\ufeffPier;Fare\r\nSüd;4,50\r\n;\r\nNorth;5\r\n", "tabs.tsv": "Pier\tFare\rSüd\t4,50\rNorth\t5",
		"bars.csv": "Pier | Fare\n\nSüd | 4,50\nNorth | 5\n", "title.csv": "Fares;\nPier;Fare\nSüd;4,50\nNorth;5", "named.csv": "sep=;\nPier;Fare\nSüd;4,50\nNorth;5",
		"latin.csv": "Pier;Fare\nS\xfcd;4,50\nNorth;5", "nameless": "Pier;Fare\nSüd;4,50\nNorth;5\n",
	} {
		options := reader.Options{Charset: map[string]string{"latin.csv": "latin1"}[name]}
		if page, err := convertAs(t, name, []byte(content), options); err != nil || !strings.HasSuffix(page.Markdown(), "\n\n"+want) || len(page.Notes) > 0 {
			t.Errorf("%s gave %v, %+v", name, err, page)
		}
	}
}

func TestDocumentsThatAreRefused(t *testing.T) {
	compound := func(stream string) []byte {
		return []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + strings.Repeat("\x00", 600) + strings.Join(strings.Split(stream, ""), "\x00") + "\x00\x00\x00")
	}
	var bomb bytes.Buffer
	writer := zip.NewWriter(&bomb)
	_, _ = writer.CreateRaw(&zip.FileHeader{Name: "word/document.xml", Method: zip.Deflate, UncompressedSize64: 1 << 30})
	_ = writer.Close()
	for _, c := range []struct {
		name    string
		content []byte
		want    string
	}{
		{"a.doc", compound("WordDocument"), "old binary Word file (.doc) Save it as .docx"},
		{"a.xlsx", compound("Workbook"), "old binary Excel file (.xls) Save it as .xlsx"},
		{"a.docx", compound("EncryptedPackage"), "encrypted and needs a password Save a copy"},
		{"a.docx", bomb.Bytes(), "expands past the limit"},
		{"a.pptx", bomb.Bytes()[:40], "damaged or cut short"},
		{"a.rss", []byte("<rss><channel><item><title>A"), "the feed is damaged"},
	} {
		if _, err := convertAs(t, c.name, c.content, reader.Options{}); err == nil || !strings.Contains(err.Error()+" "+output.HintOf(err), c.want) {
			t.Errorf("%s gave %v, want %s", c.name, err, c.want)
		}
	}
}

func TestFindGivesRowsOfALongSheet(t *testing.T) {
	var rows strings.Builder
	rows.WriteString("Ticket,Pier\n")
	for i := range 5000 {
		fmt.Fprintf(&rows, "T%d,North\n", i)
	}
	page, err := convertAs(t, "a.csv", []byte(rows.String()), reader.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := page.View(reader.View{Find: "T4321"}); !strings.HasSuffix(got, "| Ticket | Pier |\n| --- | --- |\n| T4321 | North |\n") {
		t.Errorf("got:\n%.1000s", got)
	}
}
