package reader_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"awr/reader"
)

func TestAPageIsSaidAsItShows(t *testing.T) {
	cell := func(icon string) string { return `<table><tr><th>Pass<th>Bike<tr><td>Day<td>` + icon + `</table>` }
	for html, want := range map[string]string{
		`<p><span class=a>std::</span><span class=b>Vec</span>`:                                                                                  "std::Vec",
		`<p>Fare<span class="tooltip-text">Per adult</span>today`:                                                                                "Fare Per adult today",
		`<p>Read more<span class=sr-only>about fares</span>`:                                                                                     "more about fares",
		`<p>Use <a href=#eq><code>==</code></a> or <a href=#ap title=Base>(&lt;*&gt;)</a>.`:                                                      "Use `==` [L1] or (<\\*>) [L2].",
		`<p>Fares<a href=#f>#</a> <a href=#top>^^</a> <a href=/2 title=Next>&gt;&gt;</a>`:                                                        "Fares Next [L1]",
		`<p>A<a href=#a><sup>1</sup></a> B<a href=#b><sup>2</sup></a><div><h5><a id=a>(1)</a></h5><p>One.<h5><a id=b>(2)</a></h5> <p>Two.</div>`: "[^1]: One.\n\n[^2]: Two.",
		`<p>2) Second<br>+ plus`:                                                             "2\\) Second\n\\+ plus",
		cell(`<i class="bi bi-check-circle-fill text-success"></i>`):                         "| Day | ✓ |",
		cell(`<span class="material-icons">close</span>`):                                    "| Day | ✗ |",
		cell(`<svg data-testid=CheckIcon></svg>`):                                            "| Day | ✓ |",
		cell(`<svg><use href="/s.svg#icon-cross"/></svg>`):                                   "| Day | ✗ |",
		cell(`<span class="space-x-2 no-wrap"></span>`):                                      "| Day | |",
		cell(`<img alt="Weekdays" src="check.png">`):                                         "[image: Weekdays]",
		"<div class=fragment><div class=line>if x:</div>\n<div class=line>  y()</div></div>": "```\nif x:\n  y()\n```",
		"<div class=code><pre>if x:</pre>\n<pre>  y()</pre></div>":                           "```\nif x:\n  y()\n```",
		"<div style='white-space: pre; font-family: monospace'>if x:\n  y()</div>":           "```\nif x:\n  y()\n```",
		`<div class=CodeMirror><div class=CodeMirror-gutters>1</div><div class=CodeMirror-code><div><pre>if x:</pre></div><div><pre>  y()</pre></div></div></div>`:            "```\nif x:\n  y()\n```",
		`<h2>API</h2><dl><dt id=a>A<dd><p>One.</p><dl><dt id=b>b()<dd><p>Two.</dl></dl>`:                                                                                      "#### A\n\nOne.\n\n##### b()\n\nTwo.",
		`<p><span class="overflow-hidden a">+5%</span> <span class="overflow-hidden b">+5%</span>`:                                                                            "+5% +5%",
		`<p><span class=hidden-xs>$1.50</span> <span class=hidden-sm>$150</span>`:                                                                                             "$1.50 $150",
		`<p><a class=mobile href=/a>Get</a> <a class=desktop href=/b>Get</a>`:                                                                                                 "Get [L1] Get [L2]",
		`<p>A <span class="d-md-none">boat</span><span class="d-none d-md-inline">boat</span>.`:                                                                               "A boat.",
		`<p><span class=tooltip-trigger>API</span>s`:                                                                                                                          "APIs",
		cell(`<span class=material-icons>done</span> <span class=material-label>Five users</span>`):                                                                           "Five users",
		cell(`<i class="bi bi-x-lg d-none"></i><i class="bi bi-check"></i>`):                                                                                                  "| Day | |",
		cell(`<img src=/flags/no.png><span class="icon x16"></span>`):                                                                                                         "| Day | |",
		cell(`<span class=check><progress value=3 max=10></progress></span>`):                                                                                                 "3/10",
		`<div class=postcode><div class=line>1 Quay</div><div class=line>Oslo</div></div>`:                                                                                    "1 Quay\n\nOslo",
		`<table><tr><th><a href=/b.py>b.py</a><tr><td class=linenos>1<td><pre>pay()</pre></table>`:                                                                            "b.py [L1]\n\n```\npay()",
		`<div><a role=tab id=a>Linux</a><a role=tab id=b>Windows</a></div><div role=tabpanel aria-labelledby=b>setup.exe</div><div role=tabpanel aria-labelledby=a>apt</div>`: "**Windows**\n\nsetup.exe",
		`<div class=tabs><input type=radio id=a><label for=a>Month</label><input type=radio id=b><label for=b>Year</label></div><div>Basic</div><div>Pro</div>`:               "Basic\n\nPro",
		`<dl><dt>Pier<dd>North</dl>`: "- Pier: North",
		`<div><ul><li role=tab>npm<li role=tab>yarn</ul><div><div role=tabpanel>Install it.</div><div role=tabpanel hidden>Add it.</div></div></div>`: "**npm**\n\nInstall it.\n\n**yarn**\n\nAdd it.",
		`<div class=tabbed-set><input type=radio name=t id=a><input type=radio name=t id=b><div class=tabbed-labels><label for=a>C</label><label for=b>Go</label></div>
			<div><div class=tabbed-block><p>One.</div><div class=tabbed-block hidden><p>Two.</div></div></div>`: "**C**\n\nOne.\n\n**Go**\n\nTwo.",
	} {
		if got := convert(t, "<main>"+html+"</main>").Markdown(); !strings.Contains(got, want) {
			t.Errorf("%s gave\n%s\nwant %q", html, got, want)
		}
	}
}

func TestMarkdownKeepsThousandsOfReferenceLinks(t *testing.T) {
	var uses, definitions strings.Builder
	for i := range 5100 {
		fmt.Fprintf(&uses, "%d. [Boat][%[1]d]\n", i+1)
		fmt.Fprintf(&definitions, "[%d]: https://ferries.example/%[1]d\n", i+1)
	}
	path := filepath.Join(t.TempDir(), "boats.md")
	if err := os.WriteFile(path, []byte(uses.String()+"\n"+definitions.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	if page, err := reader.ConvertFile(t.Context(), path, reader.Options{}); err != nil || len(page.Links) != 5100 {
		t.Errorf("the links are lost: %v", err)
	}
}

func TestFindPutsANamesOwnEntryFirst(t *testing.T) {
	entry := func(name, says string) string {
		return `<dt id="` + name + `">` + name + ` (integer)<dd><p>` + says + `<p>` + strings.Repeat("Boats leave hourly. ", 90)
	}
	html := `<nav><a href=/m>work_mem</a></nav><main><h1>Memory</h1><dl>` +
		entry("hash_mem", "The default is work_mem times two. The work_mem default counts.") + entry("work_mem", "The default is 4MB.") + `</dl></main>`
	page, err := reader.ConvertHTML(t.Context(), html, "https://ferries.example/#work_mem", reader.Options{})
	if err != nil {
		t.Fatal(err)
	}
	shown, err := page.Show(reader.View{Find: "work_mem default", MaxTokens: 300})
	if err != nil || !strings.Contains(shown.Text, "work_mem (integer)\n\nThe default is 4MB.") || strings.Contains(strings.Join(shown.Notes, ""), "Navigation") {
		t.Errorf("got %v and\n%s", err, shown.Text)
	}
	if notes := strings.Join(shown.Notes, "\n"); !strings.Contains(notes, "leads to section 4: Memory > work_mem") || shown.NextOffset == 0 || !strings.Contains(notes, fmt.Sprint("--offset ", shown.NextOffset)) {
		t.Errorf("got the offset %d and the notes\n%s", shown.NextOffset, notes)
	}
}

func TestARefreshHeaderIsFollowed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			w.Header().Set("Refresh", "0; url=/fares")
		}
		fmt.Fprint(w, "<p>At ", r.URL.Path)
	}))
	defer server.Close()
	if page, err := reader.ConvertURL(t.Context(), server.URL, reader.Options{Render: reader.RenderNever}); err != nil || page.SourceURL != server.URL+"/fares" {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestFindShowsWhatItFound(t *testing.T) {
	stories := strings.Replace(repeat(200, "<h3>Story # about things</h3>"), "150 about things", "150 about zebras", 1)
	entry := `<h2>dns.lookup(host)</h2><p>History</p><table><tr><th>Version<th>Change` + repeat(9, "<tr><td>v#<td>It changed.") + `</table><p>Resolves a host name into its first address.`
	kinded := repeat(12, `<h2>Use #</h2><p>Call car on a list, as car is fast. `+strings.Repeat("Then car does the rest. ", 12)) +
		`<h2>Function: car (list)</h2><p>Returns the first element of a list.`
	for query, c := range map[string][2]string{
		"zebras": {stories, "150 about zebras"}, "dns.lookup": {entry, "Resolves a host name"}, "car": {kinded, "Returns the first element"},
	} {
		if got, err := convert(t, "<main><h1>All</h1>"+c[0]+"<p>That is all there is to say on this page today.</main>").View(reader.View{Find: query, MaxTokens: 400}); !strings.Contains(got, c[1]) {
			t.Errorf("%s gave %v and\n%s", query, err, got)
		}
	}
}
