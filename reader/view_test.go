package reader_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"awr/internal/base/text"
	"awr/reader"
)

func TestPagingShowsEverythingOnce(t *testing.T) {
	nextOffset, unique := regexp.MustCompile(`--offset (\d+)`), regexp.MustCompile(`w\d+x`)
	shapes := [][3]string{
		{"<p>", "%s ", "</p>"}, {"<ul>", "<li>%s", "</ul>"}, {"<pre>", "%s\n", "</pre>"}, {"<ul><li>a<pre>", "%s\n", "</pre></ul>"},
		{"<table><tr><th>Key<th>Value", "<tr><td>%s<td>cell", "</table>"}, {"<h2>Title</h2><h3>Part</h3><p>", "%s。", "</p>"},
	}
	rapid.Check(t, func(t *rapid.T) {
		html, words := "<main>", 0
		for _, shape := range rapid.SliceOfN(rapid.SampledFrom(shapes), 1, 6).Draw(t, "blocks") {
			html += shape[0]
			for range rapid.IntRange(1, 80).Draw(t, "length") {
				html += fmt.Sprintf(shape[1], fmt.Sprintf("w%dx", words))
				words++
			}
			html += shape[2]
		}
		page, err := reader.ConvertHTML(t.Context(), html, "", reader.Options{})
		if err != nil {
			t.Fatal(err)
		}
		seen := map[string]int{}
		for view := (reader.View{}); ; {
			view.MaxTokens = rapid.IntRange(170, 600).Draw(t, "budget")
			part, err := page.View(view)
			if err != nil || text.Tokens(part) > view.MaxTokens || strings.Count(part, "```")%2 != 0 ||
				strings.Contains(part, "| cell |") && !strings.Contains(part, "| Key | Value |") {
				t.Fatalf("%+v gives %d tokens and %v:\n%s", view, text.Tokens(part), err, part)
			}
			for _, word := range unique.FindAllString(part, -1) {
				seen[word]++
			}
			match := nextOffset.FindStringSubmatch(part)
			if match == nil {
				break
			}
			before := view.Offset
			if view.Offset, _ = strconv.Atoi(match[1]); view.Offset <= before {
				t.Fatalf("no progress from offset %d", before)
			}
		}
		for i := range words {
			if count := seen[fmt.Sprintf("w%dx", i)]; count != 1 {
				t.Fatalf("word %d is shown %d times", i, count)
			}
		}
	})
}
