package reader_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"awr/output"
	"awr/reader"
)

// These pages make converters multiply their input. Each must come out in proportion.
func TestOutputStaysInProportion(t *testing.T) {
	for name, html := range map[string]string{
		"huge span":      "<table><tr><td colspan=10000 rowspan=10000>x<td>y<tr><td>a<td>b</table>",
		"many spans":     "<table>" + strings.Repeat("<tr><td colspan=1000 rowspan=1000>x<td>y", 2000),
		"one wide cell":  "<table><tr><th>a<th>b<tr><td>" + strings.Repeat("w ", 12000) + "<td>c" + strings.Repeat("<tr><td>1<td>2", 5000),
		"many links":     "<p>" + strings.Repeat("<a href=/p>link</a> ", 50000),
		"many texts":     "<p>" + strings.Repeat("a<!---->", 50000),
		"open brackets":  "<p>" + strings.Repeat("[ [a[L", 170000),
		"nested quotes":  strings.Repeat("<blockquote>q ", 500),
		"nested lists":   strings.Repeat("<ul><li>q ", 250),
		"nested tables":  strings.Repeat("<table><tr><td>a<td>b ", 120),
		"nested buttons": strings.Repeat("<div role=button>x ", 400),
	} {
		t.Run(name, func(t *testing.T) {
			page := convert(t, html)
			if size := len(page.Markdown()); len(page.Regions) == 0 || size > 3*len(html)+200 {
				t.Errorf("%d bytes became %d in %d regions", len(html), size, len(page.Regions))
			}
		})
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for _, test := range []struct {
		source, cause string
		kind          output.Kind
	}{
		{strings.Repeat("<font>x ", 600), "512 elements", output.Unsupported},
		{strings.Repeat("<p>", 2_000_001), "2000000 tags", output.TooLarge},
		{strings.Repeat("a", 50<<20+1), "50 MB", output.TooLarge},
		{"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "image/png", output.Unsupported},
	} {
		_, err := reader.ConvertReader(t.Context(), strings.NewReader(test.source), reader.Options{})
		if !errors.Is(err, test.kind) || !strings.Contains(err.Error(), test.cause) || output.HintOf(err) == "" {
			t.Errorf("got %v, want a %s error that names %q and a next step", err, test.kind, test.cause)
		}
	}
}

func numbered(format string, count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func convertNamed(ctx context.Context, t *testing.T, name, source string, options reader.Options) (*reader.Page, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	return reader.ConvertFile(ctx, path, options)
}

func TestSourcesThatMultiplyAreRefused(t *testing.T) {
	unclosed := "<p>" + numbered("<b a%d>", 450)
	for _, test := range []struct{ name, source, cause string }{
		{"a.md", strings.Repeat("|a", 4000) + "|\n" + strings.Repeat("|-", 4000) + "|\n" + strings.Repeat("x\n", 8000), "short rows"},
		{"a.md", "[a]: /" + strings.Repeat("a", 100_000) + "\n\n" + strings.Repeat("[a]\n\n", 1000), "link references"},
		{"a.md", numbered("x[^%d]\n\n[^%[1]d]: n\n\n", 20_000), "footnotes"},
		{"a.md", "|a|\n|-|\n" + strings.Repeat("|`\\|`|\n", 50_000), "escaped bars"},
		{"a.md", strings.Repeat("|[a](*b_\n", 20_000), "ends of its markup"},
		{"a.md", strings.Repeat("x\n", 2_000_001), "2000000 lines"},
		{"a.txt", strings.Repeat("x\n", 2_000_001), "2000000 lines"},
		{"a.html", `<p style="white-space:pre-line">` + strings.Repeat("x\n", 500_000), "line breaks"},
		{"a.html", `<base href="http://a.example/?` + strings.Repeat("a", 16_000) + `">` + numbered("<a href=#%d>x</a>", 1500), "base address"},
		{"a.html", `<a href="a` + strings.Repeat(" /", 100_000) + `">x</a>`, "long address"},
		{"a.html", unclosed + strings.Repeat("<p>x", 8000), "unclosed"},
		{"a.html", unclosed + "<table>" + strings.Repeat("</b>", 450) + "</table>" + strings.Repeat("<p>x", 8000), "unclosed"},
		{"a.html", `<script type=application/ld+json>{"text":"` + unclosed + strings.Repeat("<p>x", 8000) + `"}</script>`, "unclosed"},
		{"a.html", strings.Repeat("xxxxxxxxxx</z>", 100_000), "stray tags"},
		{"a.html", numbered("<body a%d>", 20_000), "body tags"},
		{"a.html", "<table><tr><th>a<th>b" + strings.Repeat("<tr>"+strings.Repeat("<td rowspan=1000>"+strings.Repeat("w", 119), 15)+strings.Repeat("<tr><td>x", 999), 8), "merged cells"},
		{"a.html", "<p id=a>" + strings.Repeat("word ", 200) + "</p>" + strings.Repeat(`<a href=/ aria-labelledby="a a a a"></a>`, 5000), "one label"},
		{"a.html", "<select><div>" + strings.Repeat("<option><div>", 200) + strings.Repeat("word ", 20_000), "nested options"},
		{"a.html", strings.Repeat("<ol start=999999998><li>", 8) + "<pre>" + strings.Repeat("x\n", 200_000), "indents"},
	} {
		if _, err := convertNamed(t.Context(), t, test.name, test.source, reader.Options{}); !errors.Is(err, output.TooLarge) || !strings.Contains(err.Error(), test.cause) {
			t.Errorf("%.40q gave %v, want a refusal that names %q", test.source, err, test.cause)
		}
	}
}

func TestSloppyPagesAreNotTakenForBombs(t *testing.T) {
	for _, html := range []string{
		"<table>" + numbered("<tr><td><font id=f%d>a<td><b>b", 5000),
		strings.Repeat("<p><font size=2><b>text", 100) + strings.Repeat("<p>text", 5000),
		"<ul>" + numbered("<li><a href=/%d>link", 5000),
	} {
		convert(t, html)
	}
}

func TestEveryFormatStopsWithItsContext(t *testing.T) {
	for name, piece := range map[string]string{"a.html": "<p>x", "a.md": "*x*\n\n", "a.txt": "x\n\n"} {
		source := strings.Repeat(piece, 300_000)
		if _, err := convertNamed(t.Context(), t, name, source, reader.Options{Timeout: 20 * time.Millisecond}); !errors.Is(err, output.Timeout) {
			t.Errorf("%s gave %v past its time", name, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(20*time.Millisecond, cancel)
		if _, err := convertNamed(ctx, t, name, source, reader.Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s gave %v when cancelled", name, err)
		}
	}
}

func TestABombHiddenFromTheForecastIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("fills the heap to its limit")
	}
	var page strings.Builder
	page.WriteString("<svg><![CDATA[ > <!-- ]]></svg><p>")
	for i := range 400 {
		fmt.Fprintf(&page, "<b x=%d>", i)
	}
	page.WriteString(strings.Repeat("<p>x", 60_000))
	if _, err := reader.ConvertHTML(t.Context(), page.String(), "", reader.Options{}); !errors.Is(err, output.TooLarge) {
		t.Errorf("got %v", err)
	}
}
