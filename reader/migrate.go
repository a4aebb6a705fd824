package reader

import (
	"regexp"
	"strings"
	"sync"

	"awr/reader/internal/markdown"
)

// unmarked has the patterns that give marks to a page that was saved without them.
var unmarked = sync.OnceValue(func() (p struct{ line, inline *regexp.Regexp }) {
	// A group's name starts with the letter of its part.
	p.line = regexp.MustCompile(`^(?P<S>(?:[> ]|- )*)(?P<N>\d+\. )?(?:(?P<F>` + "```+[^`]*" + `)$|(?P<R>(?:\| --- )+\|)$)?`)
	p.inline = regexp.MustCompile(`(?P<S>\\)[\\\[(<*_~#>|=` + "`" + `-]|(?P<L>\[L\d+\])|(?P<I>\[image: (?:\\.|[^\]])*\])|(?P<O>\[\^[^\]]+\]|<sup>\\?\[[^<]+</sup>)` +
		`|(?P<C>\[[a-z]+#[A-Z]\d+(?:: )?)(?P<T>(?:\\.|[^\]])*)(?P<C>\])|(?P<U><sup>)|(?P<G></sup>|<br>)| \* |(?P<S>\*+|~~|</?sub>)` +
		"|(?P<S>``+ ?).+?(?P<S> ?``+)|(?P<S>`)[^`]+(?P<S>`)")
	return p
})

// addMarks works out the marks of released pages, the one case in which markdown is read back.
func addMarks(content []Block, sections []Section) {
	for i := range content {
		content[i].Marks = marksOf(content[i].Markdown)
	}
	for i := range sections {
		sections[i].Marks = marksOf(sections[i].Heading)
		addMarks(sections[i].Blocks, sections[i].Sections)
	}
}

func marksOf(written string) (marks markdown.Marks) {
	at, fence, margin := 0, "", 0
	add := func(pattern *regexp.Regexp, match []int, offset int) {
		for group, name := range pattern.SubexpNames() {
			if from, to := match[2*group], match[2*group+1]; name != "" && from < to {
				marks = append(marks, markdown.Mark{Part: Part(name[0]), From: offset + from, To: offset + to})
			}
		}
	}
	for line := range strings.SplitSeq(written, "\n") {
		start := unmarked().line.FindStringSubmatchIndex(line)
		switch fenceAt := start[2*unmarked().line.SubexpIndex("F")]; {
		case fence == "" && fenceAt >= 0:
			fence, margin = strings.Repeat("`", strings.Count(line, "`")), fenceAt
			add(unmarked().line, start, at)
		case fence == "":
			add(unmarked().line, start, at)
			for _, match := range unmarked().inline.FindAllStringSubmatchIndex(line[start[1]:], -1) {
				add(unmarked().inline, match, at+start[1])
			}
		case strings.TrimLeft(line, "> ") == fence:
			fence = ""
			add(unmarked().line, start, at)
		case margin > 0 && line != "":
			marks = append(marks, markdown.Mark{Part: markdown.Syntax, From: at, To: at + min(margin, len(line))})
		}
		at += len(line) + 1
	}
	return marks
}
