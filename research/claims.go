package research

import (
	"fmt"
	"slices"
	"strings"

	"awr/internal/base/text"
)

// The values of [Claim.Verdict].
const (
	// Supported has passed the checks of code and the judge. Quoted has passed those of code, and was not judged.
	Supported = "supported"
	Quoted    = "quoted"
	// Unsupported has failed one of them, or has no evidence.
	Unsupported = "unsupported"
	// noClaim is for words that state no fact. It is in no result.
	noClaim = "no_claim"
)

// claim is a stretch of an answer that is checked as one.
type claim struct {
	// says is what is checked. It has a cell's row and column, or a field's path.
	says, path string
	// about says what its place is, for the judge alone.
	about string
	ids   []string
	cited []*evidence
	// isCode is set for a listing, whose names are the writer's own.
	isCode bool
	// isQuiet is set if it needs no mark once it holds, as its row has one.
	isQuiet        bool
	verdict, fault string
}

// piece is some of an answer's markdown, and then the mark of a claim if it ends one.
type piece struct {
	markdown string
	claim    *claim
	isCode   bool
}

var (
	citation   = text.Pattern(`(?:\s*[\[【(]\s*E\d+(?:\s*[,;]?\s*E\d+)*\s*[\]】)])+`)
	evidenceID = text.Pattern(`E\d+`)
	fence      = text.Pattern("^(\\s*)(`{3,}|~{3,})\\s*([\\w+#.-]*)[^`]*$")
	lineStart  = text.Pattern(`^\s*(?:(?:[-*+>]|\d{1,3}[.)])\s+)*`)
	headingAt  = text.Pattern(`^\s*(#{1,6})\s+`)
	ruleLine   = text.Pattern(`^[\s|:]*[-=][\s|:=-]*$`)
	cellBar    = text.Pattern(`(?:\\.|[^|\\])*`)
)

// splitter cuts an answer into its claims.
type splitter struct {
	pieces []piece
	// heading and lead are the last of each, and header that of the open table.
	heading, lead string
	header        []string
}

func splitAnswer(markdown string) []piece {
	var s splitter
	lines := strings.Split(text.UnixLines(strings.TrimSpace(text.Printable(markdown))), "\n")
	for len(lines) > 0 {
		line, count := lines[0], 1
		if !strings.Contains(line, "|") {
			s.header = nil
		}
		switch {
		case fence().MatchString(line):
			count = s.addListing(lines)
		case ruleLine().MatchString(line):
			if strings.Contains(line, "|") { // Another could make a heading of the line above.
				s.pieces = append(s.pieces, piece{markdown: line})
			}
		case s.header != nil:
			s.addRow(line)
		case len(lines) > 1 && strings.Contains(line, "|") && strings.Contains(lines[1], "|") && ruleLine().MatchString(lines[1]):
			s.header = cellsIn(citation().ReplaceAllString(line, ""))
			s.pieces = append(s.pieces, piece{markdown: "| " + strings.Join(s.header, " | ") + " |"})
		case headingAt().MatchString(line): // The first two levels are awr's own.
			s.heading = citation().ReplaceAllString(headingAt().ReplaceAllString(line, ""), "")
			s.pieces = append(s.pieces, piece{markdown: strings.Repeat("#", min(max(strings.Count(headingAt().FindString(line), "#")+1, 3), 6)) + " "})
			s.add(s.heading, &claim{says: s.heading, about: "a heading"})
		default:
			s.addProse(line)
		}
		s.pieces, lines = append(s.pieces, piece{markdown: "\n"}), lines[count:]
	}
	return s.pieces
}

func (s *splitter) add(markdown string, c *claim) {
	if !text.HasWord(markdown) && len(c.ids) == 0 {
		c = nil
	}
	s.pieces = append(s.pieces, piece{markdown: markdown, claim: c})
}

// addProse takes all up to a citation as one claim, and what follows the last as one without any.
func (s *splitter) addProse(line string) {
	start := lineStart().FindString(line)
	about := strings.TrimSpace(s.heading + " " + s.lead)
	if s.pieces, line = append(s.pieces, piece{markdown: start}), line[len(start):]; start == "" && line != "" {
		s.lead, about = map[bool]string{true: citation().ReplaceAllString(line, "")}[strings.HasSuffix(line, ":")], s.heading
	}
	for _, at := range slices.Backward(citation().FindAllStringIndex(line, -1)) {
		// A mark before the full stop is put after it.
		rest := strings.TrimLeft(line[at[1]:], ".,;:!?。")
		line = line[:at[0]] + line[at[1]:len(line)-len(rest)] + line[at[0]:at[1]] + rest
	}
	for line != "" {
		at := append(citation().FindStringIndex(line), len(line), len(line))
		s.add(line[:at[0]], &claim{says: strings.TrimSpace(line[:at[0]]), about: about, ids: evidenceID().FindAllString(line[at[0]:at[1]], -1)})
		about, line = text.Clip(strings.TrimSpace(about+" "+line[:at[0]]), 400), line[at[1]:]
	}
}

func cellsIn(row string) (cells []string) {
	for _, cell := range cellBar().FindAllString(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(row), "|"), "|"), -1) {
		cells = append(cells, strings.TrimSpace(cell))
	}
	return cells
}

// addRow makes a claim of each cell but a first that only names the row. One with no citation has its row's.
func (s *splitter) addRow(line string) {
	cells, all := cellsIn(line), evidenceID().FindAllString(strings.Join(citation().FindAllString(line, -1), ""), -1)
	name := citation().ReplaceAllString(cells[0], "")
	for x, cell := range cells {
		words, own := citation().ReplaceAllString(cell, ""), evidenceID().FindAllString(strings.Join(citation().FindAllString(cell, -1), ""), -1)
		c := &claim{says: words, ids: own, isQuiet: len(own) == 0, about: fmt.Sprintf("the cell in the row %q and the column %q", name, s.header[min(x, len(s.header)-1)])}
		if c.isQuiet && text.HasWord(words) {
			c.ids = all
		}
		if s.pieces = append(s.pieces, piece{markdown: "| "}); x == 0 && len(own) == 0 && len(cells) > 1 {
			s.pieces = append(s.pieces, piece{markdown: words})
		} else {
			s.add(words, c)
		}
		s.pieces = append(s.pieces, piece{markdown: " "})
	}
	s.pieces = append(s.pieces, piece{markdown: "|"})
}

// addListing writes a fence anew, so that no viewer can differ on where it ends. It cites what the
// line after it does, if that is only citations, and else what the claim before it does.
func (s *splitter) addListing(lines []string) (count int) {
	parts := fence().FindStringSubmatch(lines[0])
	var code []string
	for count = 1; count < len(lines) && !strings.HasPrefix(strings.TrimSpace(lines[count]), parts[2]); count++ {
		code = append(code, strings.TrimPrefix(lines[count], parts[1]))
	}
	c, after := &claim{says: strings.Join(code, "\n"), isCode: true, about: "a listing, after: " + s.lead}, ""
	if count < len(lines) {
		after, count = strings.Trim(lines[count], " `~"), count+1
	}
	if next := slices.IndexFunc(lines[count:], func(line string) bool { return !text.IsBlank(line) }); next >= 0 && !text.HasWord(citation().ReplaceAllString(lines[count+next], "")) && citation().MatchString(lines[count+next]) {
		after, count = after+lines[count+next], count+next+1
	}
	if c.ids = evidenceID().FindAllString(after, -1); len(c.ids) == 0 {
		for _, p := range slices.Backward(s.pieces) {
			if p.claim != nil {
				c.ids, c.isQuiet = p.claim.ids, true
				break
			}
		}
	}
	marks := "```"
	for strings.Contains(c.says, marks) {
		marks += "`"
	}
	s.pieces = append(s.pieces, piece{marks + parts[3] + "\n" + c.says + "\n" + marks, c, true})
	return count
}
