package reader

import (
	"cmp"
	"slices"
	"strings"

	"awr/internal/base/rank"
	"awr/internal/base/text"
	"awr/reader/internal/blocks"
)

const (
	// titleTokens bounds the start of a heading or a record in which its names are looked for.
	titleTokens = 60
	// maxDefinitions is the most places that may define a name. They are taken surest first.
	maxDefinitions = 6
	// maxTitleNames is the most words before a name's parameters in a title that defines it.
	maxTitleNames = 6
	// afterKind weighs a name that follows a heading's colon, where a type may also stand.
	afterKind = 0.6
)

// definitions returns the passages that define a name in the query, the surest first. With each
// come those of its section that match the query's other words.
func definitions(passages []passage, hits []rank.Hit, query string) (indices []int) {
	words, names := namesIn(query), namesAsked(query)
	var found []rank.Hit
	for _, hit := range hits {
		if sure := sureness(passages[hit.Index].titles(), names); sure > 0 && passages[hit.Index].isMain() {
			found = append(found, rank.Hit{Index: hit.Index, Score: sure})
		}
	}
	slices.SortStableFunc(found, func(a, b rank.Hit) int { return cmp.Compare(b.Score, a.Score) })
	for _, definition := range found[:min(len(found), maxDefinitions)] {
		indices = append(indices, definition.Index)
		own := passages[definition.Index]
		section := own.spans[len(own.spans)-1].section
		if !own.isRecord && !own.hasProse() {
			indices = append(indices, descriptionAfter(passages, definition.Index, section)...)
		}
		for _, hit := range hits {
			if !own.isRecord && len(words) > len(names) && passages[hit.Index].spans[0].section == section {
				indices = append(indices, hit.Index)
			}
		}
	}
	return indices
}

// descriptionAfter returns the first prose of a section past any tables, or else what comes next in it.
func descriptionAfter(passages []passage, title int, section *outlined) (indices []int) {
	for i := title + 1; i < len(passages) && passages[i].spans[0].section == section; i++ {
		if passages[i].hasProse() {
			return []int{i}
		}
		indices = []int{title + 1}
	}
	return indices
}

func (p passage) hasProse() bool {
	const shortestSentence = 30
	return slices.ContainsFunc(p.spans, func(sp span) bool {
		return sp.kind == blocks.Paragraph && sp.to-sp.from >= shortestSentence && !sp.isSignature()
	})
}

// namesAsked returns the words of a query that may be names: its only one, or those from code.
func namesAsked(query string) []string {
	words := namesIn(query)
	return slices.DeleteFunc(slices.Clone(words), func(name string) bool { return len(words) > 1 && !isCompound(name) })
}

// sureness says how surely a passage with some titles is about one of the names, or is 0.
func sureness(titles []Title, names []string) (most float64) {
	for _, title := range titles {
		most = max(most, title.Weight*likeness(title.Text, names))
	}
	return most
}

// titles returns a passage's headings, a row's first cell, or its items' terms.
func (p passage) titles() (titles []Title) {
	add := func(title string, weight float64) {
		title, _, _ = strings.Cut(title, "(")
		titles = append(titles, Title{title, weight})
	}
	for _, sp := range p.spans {
		title, weight := sp.within(titleTokens).plain(PartControlID, PartNumber), 1.0
		switch {
		case sp.kind == blocks.Heading:
			weight = 2
		case sp.kind == blocks.List && !p.isRecord:
			for item := range strings.Lines(sp.plain(PartControlID, PartNumber)) {
				if term, _, isTerm := strings.Cut(item, ": "); isTerm {
					add(term, 1)
				}
			}
			continue
		case !p.isRecord && !sp.isSignature():
			continue
		}
		title, _, _ = strings.Cut(strings.TrimLeft(title, "| "), " | ")
		title, rest, _ := strings.Cut(title, ": ")
		add(title, weight)
		if sp.kind == blocks.Heading && !strings.Contains(title, "(") {
			// The kind may come first, as in "Function: car (list)".
			add(rest, afterKind*weight)
		}
	}
	return titles
}

// signature is a name in code, and then its parameters.
var signature = text.Pattern("^(`[\\w.]+` ?|[\\w.\\\\?!]+)\\(")

// isSignature recognises a paragraph that is no sentence, but gives a function and its parameters.
func (sp span) isSignature() bool {
	return sp.kind == blocks.Paragraph && sp.from == 0 && !strings.HasSuffix(sp.text, ".") && signature().MatchString(sp.text)
}

// startsEntry reports whether a span is the first signature of what a reference says about a function.
func (sp span) startsEntry(before span) bool { return sp.isSignature() && !before.isSignature() }

func titleNames(title string) []string {
	names := namesIn(title)
	return names[:min(len(names), maxTitleNames)]
}

// likeness compares names with those that a title has before its parameters. Either may leave out
// the start of a dotted name, as in re.Pattern.search.
func likeness(title string, names []string) (most float64) {
	titled := namesIn(title)
	for _, name := range names {
		for _, own := range titled[:min(len(titled), maxTitleNames)] {
			var like float64
			switch {
			case own == name:
				like = 1
			case strings.HasSuffix(own, "."+name), strings.HasSuffix(name, "."+own):
				like = 0.6 + 0.3*float64(min(len(own), len(name)))/float64(max(len(own), len(name)))
			case strings.EqualFold(own, name):
				like = 0.55
			}
			// The more else a title says, the less it is the name's own.
			most = max(most, like*(1-0.02*float64(min(len(titled), 20))))
		}
	}
	return most
}

// namesIn returns the words of s, keeping whole those such as os.path.join, work_mem and --dry-run.
func namesIn(s string) (names []string) {
	for _, name := range strings.FieldsFunc(s, func(r rune) bool { return !text.IsWordRune(r) && r != '.' && r != '_' && r != '-' }) {
		if name = strings.Trim(name, ".-"); text.HasWord(name) {
			names = append(names, name)
		}
	}
	return names
}

// isCompound tells a name from code, as os.path, work_mem or readFile, from a word of prose.
func isCompound(name string) bool {
	return len(rank.Words(strings.ReplaceAll(name, "-", ""))) > 1 && strings.Trim(name, "0123456789.") != "" || strings.Contains(name, "_")
}

// mentions reports whether s has a name, or all but the start of a dotted one.
func mentions(s, name string) bool {
	return strings.Contains(strings.ToLower(s), strings.ToLower(name[strings.LastIndexByte(name, '.')+1:]))
}
