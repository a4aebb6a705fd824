package reader_test

import (
	"fmt"
	"strings"
	"testing"

	"awr/internal/base/text"
	"awr/reader"
)

func TestLinkStyles(t *testing.T) {
	page := convert(t, `<main><p>See <a href="/a(1)">the <b>fares</b></a>, <a href=/b><code>x_y</code></a> and <a href="/a(1)">them</a>.</main>`)
	for style, want := range map[reader.LinkStyle]string{
		reader.LinksAsIDs:  "See the **fares** [L1], `x_y` [L2] and them [L1].",
		reader.LinksNone:   "See the **fares**, `x_y` and them.",
		reader.LinksInline: "See [the **fares**](https://harbour.example/a%281%29), [`x_y`](https://harbour.example/b) and them [↗](https://harbour.example/a%281%29).",
	} {
		if got, err := page.View(reader.View{Links: style}); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s gave %v\n%s", style, err, got)
		}
	}
}

func TestChunksKeepRowsAndFencesWhole(t *testing.T) {
	var rows, code strings.Builder
	for i := range 60 {
		fmt.Fprintf(&rows, "<tr><td>Pier %d<td>Boats leave <a href=/t>hourly</a>", i)
		fmt.Fprintf(&code, "    sail(%d)\n", i)
	}
	page := convert(t, "<main><h1>Guide</h1><h2 id=t>Times</h2><table><tr><th>Pier<th>When"+rows.String()+"</table><h2 id=c>Code</h2><pre>"+code.String()+
		"</pre><h2>Prose</h2><p>"+strings.Repeat("The sea is calm. ", 100)+"<button>Like</button></main>")
	var all strings.Builder
	for _, chunk := range page.Chunks(100, reader.LinksNone) {
		all.WriteString(chunk.Text + "\n")
		isWhole := map[string]bool{
			"Times": strings.HasPrefix(chunk.Text, "| Pier | When |\n| --- | --- |\n| Pier ") && strings.HasSuffix(chunk.Text, "hourly |") && chunk.Anchor == "t",
			"Code":  strings.HasPrefix(chunk.Text, "```\n    sail(") && strings.HasSuffix(chunk.Text, ")\n```"),
			"Prose": strings.HasPrefix(chunk.Text, "The sea") && !strings.Contains(chunk.Text, "["),
		}[chunk.Headings[1]]
		if !isWhole || text.Tokens(chunk.Text) > 100 {
			t.Errorf("a chunk is broken or too long: %+v", chunk)
		}
	}
	if got := all.String(); strings.Count(got, "hourly") != 60 || strings.Count(got, "sail(") != 60 || strings.Count(got, "calm") != 100 {
		t.Errorf("text was lost or repeated:\n%s", got)
	}
}
