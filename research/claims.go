package research

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"awr/internal/base/text"
	"awr/research/internal/support"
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
	isQuiet bool
	// isJudged is set if the judge gave it any verdict.
	isJudged bool
	// unit is that of a cell's column.
	unit           string
	verdict, fault string
}

// piece is some of an answer's markdown, and then the mark of a claim if it ends one.
type piece struct {
	markdown string
	claim    *claim
	isCode   bool
}

var (
	citation   = text.Pattern(`(?:\s*[\[【(]\s*E\d+(?:\s*[,;–-]?\s*E\d+)*\s*[\]】)])+`)
	evidenceID = text.Pattern(`E(\d+)(?:\s*[–-]\s*E(\d+))?`)
	fence      = text.Pattern("^(\\s*)(`{3,}|~{3,})\\s*([\\w+#.-]*)[^`]*$")
	lineStart  = text.Pattern(`^\s*(?:(?:[-*+>]|\d{1,3}[.)])\s+)*`)
	itemMarker = text.Pattern(`^(?:[-*+]|\d[.)]) `)
	headingAt  = text.Pattern(`^\s*(#{1,6})\s+`)
	ruleLine   = text.Pattern(`^[\s|:]*[-=][\s|:=-]*$`)
	cellBar    = text.Pattern(`(?:\\.|[^|\\])*`)
)

const aHeading = "a heading"

// idsIn lists the evidence that a text cites, with each ID of a range.
func idsIn(markdown string) (ids []string) {
	for _, match := range evidenceID().FindAllStringSubmatch(strings.Join(citation().FindAllString(markdown, -1), ""), -1) {
		first, _ := strconv.Atoi(match[1])
		last, _ := strconv.Atoi(match[2])
		for ids = append(ids, "E"+match[1]); first < last && len(ids) < maxClaims; first++ {
			ids = append(ids, "E"+strconv.Itoa(first+1))
		}
	}
	return ids
}

// splitter cuts an answer into its claims.
type splitter struct {
	pieces []piece
	// heading and lead are the last of each, and header that of the open table.
	heading, lead string
	header        []string
	// itemIndent is that of the content of the outermost list's last item, or 0 outside a list.
	itemIndent int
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
			for _, cell := range s.header {
				if s.pieces = append(s.pieces, piece{markdown: "| "}); support.HasFigure(cell) {
					s.add(cell, &claim{says: cell, about: aHeading})
				} else {
					s.pieces = append(s.pieces, piece{markdown: cell})
				}
				s.pieces = append(s.pieces, piece{markdown: " "})
			}
			s.pieces = append(s.pieces, piece{markdown: "|"})
		case headingAt().MatchString(line): // The first two levels are awr's own.
			s.heading = citation().ReplaceAllString(headingAt().ReplaceAllString(line, ""), "")
			s.pieces = append(s.pieces, piece{markdown: strings.Repeat("#", min(max(strings.Count(headingAt().FindString(line), "#")+1, 3), 6)) + " "})
			s.add(s.heading, &claim{says: s.heading, about: aHeading})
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
	if line != "" && line[0] != ' ' && line[0] != '\t' {
		s.itemIndent = len(itemMarker().FindString(line))
	}
	about := strings.TrimSpace(s.heading + " " + s.lead)
	if s.pieces, line = append(s.pieces, piece{markdown: start}), line[len(start):]; start == "" && line != "" {
		s.lead, about = map[bool]string{true: citation().ReplaceAllString(line, "")}[strings.HasSuffix(line, ":")], s.heading
	}
	for _, at := range slices.Backward(citation().FindAllStringIndex(line, -1)) {
		// A mark before the full stop is put after it.
		rest := strings.TrimLeft(line[at[1]:], ".,;:!?。")
		line = line[:at[0]] + line[at[1]:len(line)-len(rest)] + line[at[0]:at[1]] + rest
	}
	var label []string // What a label cites holds for the words after its colon.
	for line != "" {
		at := append(citation().FindStringIndex(line), len(line), len(line))
		c := &claim{says: strings.TrimSpace(line[:at[0]]), about: about, ids: idsIn(line[at[0]:at[1]])}
		if c.ids == nil && text.HasWord(c.says) {
			c.ids = label
		}
		if s.add(line[:at[0]], c); strings.HasSuffix(c.says, ":") {
			label = c.ids
		} else {
			label = nil
		}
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
	cells, all := cellsIn(line), idsIn(line)
	name := citation().ReplaceAllString(cells[0], "")
	for x, cell := range cells {
		words, own := citation().ReplaceAllString(cell, ""), idsIn(cell)
		c := &claim{says: words, ids: own, isQuiet: len(own) == 0, about: fmt.Sprintf("the cell in the row %q and the column %q", name, s.header[min(x, len(s.header)-1)])}
		if c.isQuiet && text.HasWord(words) {
			c.ids = all
		} else if !text.HasWord(words) && len(own) > 0 { // A column of sources has them for its row.
			c.says, c.about = strings.Trim(citation().ReplaceAllString(line, ""), "| "), "a row under the header "+strings.Join(s.header, " | ")
		}
		if strings.Trim(words, "0123456789.,* ") == "" {
			c.unit = support.UnitIn(s.header[min(x, len(s.header)-1)])
		}
		if s.pieces = append(s.pieces, piece{markdown: "| "}); x == 0 && len(own) == 0 && len(cells) > 1 && !namesFigure(words) {
			s.pieces = append(s.pieces, piece{markdown: words})
		} else {
			s.add(words, c)
		}
		s.pieces = append(s.pieces, piece{markdown: " "})
	}
	s.pieces = append(s.pieces, piece{markdown: "|"})
}

// namesFigure is false for a small number alone, which only counts rows or steps.
func namesFigure(words string) bool { return support.HasFigure(withoutCounting(words)) }

var counting = text.Pattern(`(^|[^\d.,])(?:1[0-2]|\d)(?:[.):]?(?: |$))(\pL*)`)

func withoutCounting(words string) string {
	return counting().ReplaceAllStringFunc(words, func(match string) string {
		if parts := counting().FindStringSubmatch(match); support.UnitIn(parts[2]) == "" {
			return parts[1] + parts[2]
		}
		return match
	})
}

// addListing writes a fence anew, so that no viewer can differ on where it ends. It cites what the
// line after it does, if that is only citations, and else what the claim before it does.
func (s *splitter) addListing(lines []string) (count int) {
	parts := fence().FindStringSubmatch(lines[0])
	var code []string
	for count = 1; count < len(lines) && !strings.HasPrefix(strings.TrimSpace(lines[count]), parts[2]); count++ {
		code = append(code, strings.TrimPrefix(lines[count], parts[1]))
	}
	c, after := &claim{says: strings.Join(code, "\n"), about: strings.TrimSuffix("a listing, after: "+s.lead, ", after: ")}, ""
	c.isCode = !slices.Contains([]string{"text", "txt", "plain", "output"}, parts[3])
	if count < len(lines) {
		after, count = strings.Trim(lines[count], " `~"), count+1
	}
	if next := slices.IndexFunc(lines[count:], func(line string) bool { return !text.IsBlank(line) }); next >= 0 && !text.HasWord(citation().ReplaceAllString(lines[count+next], "")) && citation().MatchString(lines[count+next]) {
		after, count = after+lines[count+next], count+next+1
	}
	if c.ids = idsIn(after); len(c.ids) == 0 {
		for _, p := range slices.Backward(s.pieces) {
			if p.claim != nil {
				c.ids, c.isQuiet = p.claim.ids, true
				break
			}
		}
	}
	// Only a list item's own indent is kept, since a deeper one would not open a fence.
	if parts[1] != "" {
		parts[1] = strings.Repeat(" ", s.itemIndent)
	}
	marks := "```"
	for strings.Contains(c.says, marks) {
		marks += "`"
	}
	s.pieces = append(s.pieces, piece{parts[1] + strings.ReplaceAll(marks+parts[3]+"\n"+c.says+"\n"+marks, "\n", "\n"+parts[1]), c, true})
	return count
}
