package reader_test

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"awr/reader"
)

func TestBlocksKnowTheirTextAndIDs(t *testing.T) {
	for _, c := range []struct{ html, text, ids string }{
		{`<p><b>Bold <a href=/a>fare</a></b>, 2*3 [L7] <code>x [L8]</code>`, "Bold fare, 2*3 [L7] x [L8]", "L1"},
		{`<p>Then <button>Go [on]</button> <input type=button> <img alt=Pier src=p.png>`, "Then Go [on]  [image: Pier]", "B1 B2"},
		{`<p>H<sub>2</sub>O by 10<sup>3</sup>, <sup>1</sup>note`, "H2O by 10^3, ^1 note", ""},
		{"<ol><li>One<ul><li><a href=/a>Two</a></ul><li><pre>a *b*\n\n  c</pre></ol>", "1. One\nTwo\n2. \na *b*\n\n  c", "L1"},
		{`<blockquote><p># One<p>Two</blockquote>`, "# One\nTwo", ""},
		{`<table><tr><th>A<th>B<tr><td>x|y<br>z<td><button>a|b</button><tr><td>1<td>2</table>`, "| A | B |\n| x|y z | a|b |\n| 1 | 2 |", "B1"},
		{"<p>a\x01Lb\x02 <img alt='c\x01Ld' src=p.png> <input value='e\x01Lf'>", "aLb [image: cLd] = eLf", "I1"},
	} {
		block := convert(t, c.html).Content()[0]
		if ids := strings.Join(block.IDs(), " "); block.Text() != c.text || ids != c.ids {
			t.Errorf("%q has the text %q and the IDs %q", block.Markdown, block.Text(), ids)
		}
	}
}

func TestBlocksKnowTheirAnchors(t *testing.T) {
	page := convert(t, `<main><p>None<div><h2 id=fares>Fares</h2></div><p>Under <sup id=cite>x</sup><p id=own>Own<pre>After</pre>
		<h2>Times<span id=times></span></h2><div id=advert></div><p id=own>Twin</p><a name=old></a><p>Named</main>`)
	var got []string
	for _, block := range page.Content() {
		got = append(got, block.Anchor)
	}
	if want := []string{"", "fares", "fares", "own", "fares", "times", "times", "old"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTextIsAViewWithoutMarkup(t *testing.T) {
	page := convert(t, `<title>A_ *b*</title><h1>Fares <a href=/a>now</a></h1><p>A <b>return</b> is [L7]. <button>Buy</button>
		<table><tr><th>Pier<th>Boats<tr><td>North<td>12<tr><td><i>South</i><td>7</table>`)
	const header = "A_ *b*\nPage ID: P1\nHost: harbour.example\nLinks: 1\nElements: 1\n"
	for find, want := range map[string]string{
		"":      "Main Content\nFares now\nA return is [L7]. [button#B1: Buy]\n| Pier | Boats |\n| North | 12 |\n| South | 7 |",
		"south": "Note: Only the matches for \"south\", in section 1.\nMain Content\nFares now\n[…]\n| Pier | Boats |\n| South | 7 |",
	} {
		if got, err := page.Text(reader.View{Find: find}); got != header+want {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

// The first release wrote the same page.json, less these fields.
var laterFields = regexp.MustCompile(`,"(marks|anchor)":"[^"]*"|,"marked":true`)

func TestSavedAndReleasedPagesKnowTheirText(t *testing.T) {
	sources, _ := filepath.Glob(filepath.Join(goldenDir, "*.html"))
	for _, source := range sources {
		page, dir := convert(t, readFile(t, source)), t.TempDir()
		if err := page.Save(dir); err != nil {
			t.Fatal(err)
		}
		if saved, err := reader.LoadPage(t.Context(), dir, "P1"); err != nil || !reflect.DeepEqual(saved.Regions, page.Regions) {
			t.Errorf("%s changed when it was saved: %v", source, err)
		}
		tree := filepath.Join(dir, "page.json")
		if err := os.WriteFile(tree, []byte(laterFields.ReplaceAllString(readFile(t, tree), "")), 0o666); err != nil {
			t.Fatal(err)
		}
		released, err := reader.LoadPage(t.Context(), dir, "P1")
		if err != nil {
			t.Fatal(err)
		}
		for i, got := range released.Content() {
			if want := page.Content()[i]; got.Text() != want.Text() || !reflect.DeepEqual(got.IDs(), want.IDs()) {
				t.Errorf("%s: got %q %q, want %q %q", source, got.Text(), got.IDs(), want.Text(), want.IDs())
			}
		}
	}
}
