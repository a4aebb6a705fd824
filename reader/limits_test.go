package reader_test

import (
	"errors"
	"strings"
	"testing"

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
