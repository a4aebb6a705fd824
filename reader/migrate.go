package reader

import (
	"regexp"
	"strings"
	"sync"

	"awr/reader/internal/blocks"
	"awr/reader/internal/markdown"
)

// unmarked has the patterns that give marks to a page that was saved without them.
var unmarked = sync.OnceValue(func() (p struct{ line, inline, label *regexp.Regexp }) {
	// A group's name starts with the letter of its part.
	p.line = regexp.MustCompile(`^(?P<S>(?:[> ]|- )*)(?P<N>\d+\. )?(?:(?P<F>` + "```+[^`]*" + `)$|(?P<R>(?:\| --- )+\|)$)?`)
	p.inline = regexp.MustCompile(`(?P<S>\\)[\\\[(<*_~#>|=` + "`" + `-]|(?P<L>\[L\d+\])|(?P<I>\[image: (?:\\.|[^\]])*\])|(?P<O>\[\^[^\]]+\]|<sup>\\?\[[^<]+</sup>)` +
		`|(?P<C>\[[a-z]+#[A-Z]\d+(?:: )?)(?P<T>(?:\\.|[^\]])*)(?P<C>\])|(?P<U><sup>)|(?P<G></sup>|<br>)|(?P<S>\*+|~~|</?sub>)| \* |\$[^$\s\[<]+\$` +
		"|(?P<S>``+ ?).+?(?P<S> ?``+)|(?P<S>`)[^`]+(?P<S>`)")
	p.label = regexp.MustCompile(`(?P<S>\\)(?P<T>.)|(?P<T>[^\\]+)`)
	return p
})

// addMarks works out the marks of released pages, the one case in which markdown is read back.
func addMarks(content []Block, sections []Section) {
	for i := range content {
		content[i].Marks = marksOf(content[i].Markdown, content[i].Type != string(blocks.Paragraph))
	}
	for i := range sections {
		sections[i].Marks = marksOf(sections[i].Heading, false)
		addMarks(sections[i].Blocks, sections[i].Sections)
	}
}

func marksOf(written string, hasLineMarks bool) (marks markdown.Marks) {
	p, at, fence, margin, hasEmphasis := unmarked(), 0, "", 0, false
	var add func(pattern *regexp.Regexp, from, to int)
	add = func(pattern *regexp.Regexp, from, to int) {
		for _, match := range pattern.FindAllStringSubmatchIndex(written[from:to], -1) {
			for group, name := range pattern.SubexpNames() {
				start, end := from+match[2*group], from+match[2*group+1]
				switch {
				case name == "" || start == end:
				case name == "T" && pattern != p.label:
					add(p.label, start, end)
				case written[start] == '*' && name == "S" && !hasEmphasis && (end == to || written[end] == ' '): // It closes nothing.
				default:
					marks, hasEmphasis = append(marks, markdown.Mark{Part: Part(name[0]), From: start, To: end}), hasEmphasis || written[start] == '*'
				}
			}
		}
	}
	for line := range strings.SplitSeq(written, "\n") {
		start := p.line.FindStringSubmatchIndex(line)
		switch fenceAt := start[2*p.line.SubexpIndex("F")]; {
		case !hasLineMarks:
			add(p.inline, at, at+len(line))
		case fence == "":
			if fenceAt >= 0 {
				fence, margin = strings.Repeat("`", strings.Count(line, "`")), fenceAt
			}
			add(p.line, at, at+len(line))
			add(p.inline, at+start[1], at+len(line))
		case strings.TrimLeft(line, "> ") == fence:
			fence = ""
			add(p.line, at, at+len(line))
		case margin > 0 && line != "":
			marks = append(marks, markdown.Mark{Part: markdown.Syntax, From: at, To: at + min(margin, len(line))})
		}
		at += len(line) + 1
	}
	return marks
}
