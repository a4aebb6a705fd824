package reader_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"awr/output"
	"awr/reader"
)

func TestMain(m *testing.M) {
	// The command line, parsed later, may choose others.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "500")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// pageWriter draws HTML in which every word is unique.
type pageWriter struct {
	*rapid.T
	html            strings.Builder
	visible, hidden []string
}

var (
	wrappers = [][2]string{
		{"<p>", "</p>"}, {"<div>", "</div>"}, {"<span>", "</span>"}, {"<b>", "</b>"}, {"<i>", "</i>"}, {"<del>", "</del>"},
		{"<h1>", "</h1>"}, {"<h3>", "</h3>"}, {"<ul><li>", "</li></ul>"}, {"<ol><li>", "</li></ol>"}, {"<dl><dt>a<dd>", "</dl>"},
		{"<blockquote>", "</blockquote>"}, {"<code>", "</code>"}, {"<sup>", "</sup>"}, {"<details>", "</details>"},
		{"<nav>", "</nav>"}, {"<aside>", "</aside>"}, {"<footer>", "</footer>"}, {"<main>", "</main>"}, {"<form>", "</form>"},
		{"<table><tr><th>a<th>b<tr><td>c<td>", "</table>"}, {"<table><tr><td colspan=2>", "</table>"},
		{`<a href="/one">`, "</a>"}, {`<a href="https://other.example/">`, "</a>"}, {"<button>", "</button>"},
		{"<label>", "<input></label>"}, {"<figure><figcaption>", "</figcaption></figure>"},
	}
	noise = []string{
		"[L7]", "[", "L99]", "[button#B77: x]", "## Footer", "<br>## Aside<br>", "```", "`", `\`, "|", "*", "<br>", "<hr>",
		"<input type=checkbox>", "<select><option>a</select>", `<img alt="a ] [L55]">`, "<pre>[L88]\n## Main Content\n```</pre>",
	}
)

func (w *pageWriter) word(list *[]string) string {
	stem := rapid.SampledFrom([]string{"w", "낱말", "単語"}).Draw(w.T, "script")
	*list = append(*list, fmt.Sprintf("%s%dq", stem, len(w.visible)+len(w.hidden)))
	return (*list)[len(*list)-1]
}

func (w *pageWriter) content(depth int) {
	for range rapid.IntRange(1, 4).Draw(w.T, "children") {
		switch choice := rapid.IntRange(0, 9).Draw(w.T, "kind"); {
		case choice < 5 && depth > 0:
			tags := rapid.SampledFrom(wrappers).Draw(w.T, "wrapper")
			w.html.WriteString(tags[0])
			w.content(depth - 1)
			w.html.WriteString(tags[1])
		case choice == 8:
			w.html.WriteString(rapid.SampledFrom(noise).Draw(w.T, "noise"))
		case choice == 9:
			w.html.WriteString(" <span hidden>" + w.word(&w.hidden) + "</span> x ")
		default:
			w.html.WriteString(" " + w.word(&w.visible) + " ")
		}
	}
}

func TestEveryIDResolvesAndNoVisibleWordIsLost(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		w := pageWriter{T: rt}
		w.content(4)
		page := convert(t, w.html.String())
		markdown := page.Markdown()
		faults := formatFaults(page)
		for _, word := range w.visible {
			if !strings.Contains(markdown, word) {
				faults = append(faults, "lost "+word)
			}
		}
		for _, word := range w.hidden {
			if strings.Contains(markdown, word) {
				faults = append(faults, "shows the hidden "+word)
			}
		}
		if again := convert(t, w.html.String()).Markdown(); again != markdown {
			faults = append(faults, "differs between runs")
		}
		if len(faults) > 0 {
			rt.Fatalf("%q\n%s\n%s", faults, w.html.String(), markdown)
		}
	})
}

func FuzzConvert(f *testing.F) {
	seeds, _ := filepath.Glob(filepath.Join(goldenDir, "*.html"))
	for _, seed := range seeds {
		f.Add(readFile(f, seed))
	}
	f.Fuzz(func(t *testing.T, html string) {
		page, err := reader.ConvertHTML(t.Context(), html, "https://harbour.example/", reader.Options{})
		if errors.Is(err, output.Unsupported) {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		if faults := formatFaults(page); len(faults) > 0 {
			t.Fatalf("%q\n%s", faults, page.Markdown())
		}
	})
}

var (
	fenceLine = regexp.MustCompile("^[ >]*(?:(?:-|\\d+\\.) +[ >]*)*(`{3,})[^`]*$")
	shownID   = regexp.MustCompile(`^\[(?:(L\d+)\]|[a-z]+#([A-Z]\d+)[:\]])`)
)

// formatFaults reads page.md as a model would, and lists what breaks the format's promises.
func formatFaults(page *reader.Page) (faults []string) {
	markdown := page.Markdown()
	if !utf8.ValidString(markdown) || strings.ContainsRune(markdown, '\x1b') {
		faults = append(faults, "is not printable text")
	}
	var shown, regions []string
	fence := ""
	for line := range strings.SplitSeq(markdown, "\n") {
		switch mark := fenceLine.FindStringSubmatch(line); {
		case mark != nil && fence == "":
			fence = mark[1]
		case mark != nil && strings.HasPrefix(mark[1], fence):
			fence = ""
		case fence != "":
		case strings.HasPrefix(line, "## "):
			regions = append(regions, line[len("## "):])
		default:
			shown = append(shown, idsIn(line)...)
		}
	}
	var known, names []string
	for _, link := range page.Links {
		known = append(known, link.ID)
	}
	for _, element := range page.Elements {
		known = append(known, element.ID)
	}
	for _, region := range page.Regions {
		names = append(names, region.Name)
	}
	slices.Sort(known)
	slices.Sort(shown)
	if shown = slices.Compact(shown); !slices.Equal(shown, known) {
		faults = append(faults, fmt.Sprintf("shows the IDs %v but has %v", shown, known))
	}
	if !slices.Equal(regions, names) {
		faults = append(faults, fmt.Sprintf("shows the regions %q but has %q", regions, names))
	}
	return faults
}

// idsIn returns the IDs of a line that are neither escaped nor in a code span.
func idsIn(line string) (ids []string) {
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '`':
			ticks := line[i : len(line)-len(strings.TrimLeft(line[i:], "`"))]
			i += len(ticks)
			i += strings.Index(line[i:], ticks) + len(ticks) - 1
		case '[':
			if match := shownID.FindStringSubmatch(line[i:]); match != nil {
				ids = append(ids, match[1]+match[2])
			}
		}
	}
	return ids
}
