package research

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"awr/internal/base/schema"
	"awr/internal/base/text"
)

const (
	noEvidence   = "No evidence was found to answer this question."
	onlyEvidence = "No final answer could be checked. This is the evidence that was gathered:"
	notJudged    = "Some claims were checked only for their numbers, dates and names, as the judge gave no verdict on them."
	unverified   = "(unverified)"
)

// salvage makes a result of the evidence, for a run that has no final report.
func (r *run) salvage(stoppedBy, why string) *Result {
	final := &report{gaps: []string{tidyNote(why)}, answer: &answer{}}
	var read []string
	for _, s := range r.library.read() {
		read = append(read, s.address)
	}
	if len(read) > 0 {
		final.coverage = "Pages read: " + strings.Join(read, ", ")
	}
	return r.compose(final, stoppedBy, true)
}

// gathered lists the quotes themselves, since nobody has judged what researchers made of them.
func (r *run) gathered() *answer {
	a := &answer{pieces: []piece{{markdown: onlyEvidence + "\n\n"}}}
	for _, found := range r.findings {
		for _, e := range found.evidence {
			if !slices.ContainsFunc(a.claims, func(c *claim) bool { return c.cited[0] == e }) {
				c := &claim{says: text.Line(cmp.Or(e.row, e.sentence, e.quote)), cited: []*evidence{e}, verdict: Quoted}
				a.claims, a.pieces = append(a.claims, c), append(a.pieces, piece{markdown: "- “" + c.says + "”", claim: c}, piece{markdown: "\n"})
			}
		}
	}
	return a
}

// compose writes the result, once all researchers have ended. An answer in which nothing holds gives
// way to the evidence if mayFallBack is set.
func (r *run) compose(final *report, stoppedBy string, mayFallBack bool) *Result {
	result := &Result{Question: r.question, Status: Answered, Claims: []Claim{}, Sources: []Source{}, Gaps: []string{}, Usage: r.budget.usage(), StoppedBy: stoppedBy, earlier: r.earlier}
	result.Usage.Seconds = math.Round(time.Since(r.started).Seconds()*100) / 100
	for _, s := range r.library.read() {
		result.Pages = append(result.Pages, s.Page)
	}
	a, scrubber, gaps := final.answer, r.library.scrubber(), slices.Concat(final.gaps, r.setbacks)
	has := func(verdict string) bool {
		return slices.ContainsFunc(a.claims, func(c *claim) bool { return c.verdict == verdict })
	}
	paragraphs := []string{result.write(a, scrubber)}
	switch {
	case a.countCited() == 0 && len(r.findings) > 0 && (mayFallBack || has(Unsupported)):
		result.Status, paragraphs = Partial, append([]string{result.write(r.gathered(), scrubber)}, paragraphs...)
	case a.countCited() == 0:
		result.Status, paragraphs = NoEvidence, append([]string{noEvidence}, paragraphs...)
	case !r.noJudge && slices.ContainsFunc(a.claims, func(c *claim) bool { return c.verdict == Quoted && !c.isJudged }):
		result.Status, paragraphs = Partial, append(paragraphs, "*"+notJudged+"*")
	case has(Unsupported) || stoppedBy != stoppedByDone || a.dataFault != "":
		result.Status = Partial
	}
	if !slices.Contains([]string{stoppedByDone, stoppedByError, stoppedByInterrupt}, stoppedBy) {
		paragraphs = append(paragraphs, "*The limit "+stoppedBy+" cut this research short.*")
	}
	if a.data != nil {
		result.Data = json.RawMessage(schema.JSON(a.data))
	} else if r.schema != nil {
		gaps = append(gaps, "There is no data: "+cmp.Or(a.dataFault, "no answer was written")+".")
	}
	for _, c := range a.claims {
		if c.path != "" && c.verdict == Unsupported {
			gaps = append(gaps, fmt.Sprintf("The data's %s is unverified: %s.", c.path, strings.TrimSuffix(c.fault, ".")))
		}
	}
	result.Answer, result.Coverage = strings.Join(slices.DeleteFunc(paragraphs, text.IsBlank), "\n\n"), scrubber.scrub(final.coverage)
	for _, gap := range gaps {
		if gap = scrubber.scrub(gap); !slices.Contains(result.Gaps, gap) {
			result.Gaps = append(result.Gaps, gap)
		}
	}
	return result
}

// write adds an answer's claims and sources to the result, and returns its markdown with their marks.
func (r *Result) write(a *answer, scrubber *scrubber) string {
	marks := map[*claim]string{}
	for _, c := range a.claims {
		if c.verdict != noClaim {
			marks[c] = r.cite(c, scrubber)
		}
	}
	// A line is scrubbed whole, since its pieces could spell something together. Marks are put in after.
	const slot = "\x00"
	var (
		out, line strings.Builder
		pending   []string
	)
	for _, p := range a.pieces {
		mark := marks[p.claim]
		if p.claim != nil && p.claim.isQuiet && mark != unverified {
			mark = ""
		}
		switch {
		case p.isCode:
			if out.WriteString(scrubber.scrubListing(p.markdown)); mark != "" {
				indent := p.markdown[:strings.IndexByte(p.markdown, '`')]
				out.WriteString("\n\n" + indent + mark + "\n")
			}
		case p.markdown == "\n":
			for i, part := range strings.Split(scrubber.scrub(line.String()), slot) {
				if i > 0 {
					out.WriteString(" " + pending[i-1])
				}
				out.WriteString(strings.TrimSuffix(part, map[bool]string{true: " "}[i < len(pending)]))
			}
			out.WriteString("\n")
			line.Reset()
			pending = nil
		case mark != "":
			if words := strings.TrimRight(p.markdown, " "); words != "" {
				line.WriteString(words + " ")
			}
			line.WriteString(slot)
			pending = append(pending, mark)
		default:
			line.WriteString(p.markdown)
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(out.String(), "]\n\n\n", "]\n\n"))
}

// cite adds a claim, and the sources of one that holds. It returns its mark.
func (r *Result) cite(c *claim, scrubber *scrubber) string {
	shown := Claim{Text: scrubber.scrub(c.says), Path: c.path, Verdict: c.verdict, Reason: scrubber.scrub(c.fault), Quotes: []Quote{}}
	if c.isCode {
		shown.Text = scrubber.scrubListing(c.says)
	}
	var marks []string
	for _, e := range c.cited {
		shown.Quotes = append(shown.Quotes, Quote{Text: e.quote, Row: e.row, URL: e.link(), PageID: e.source.ID})
		if c.verdict == Unsupported {
			continue
		}
		at := slices.IndexFunc(r.Sources, func(s Source) bool { return s.PageID == e.source.ID })
		if at < 0 {
			at = len(r.Sources)
			r.Sources = append(r.Sources, Source{URL: e.source.address, Title: e.source.Title, PageID: e.source.ID})
		}
		if s := &r.Sources[at]; !slices.Contains(s.Quotes, e.quote) {
			s.Quotes, s.Links, s.rows = append(s.Quotes, e.quote), append(s.Links, e.link()), append(s.rows, e.row)
		}
		if mark := fmt.Sprintf("[%d]", at+1); !slices.Contains(marks, mark) {
			marks = append(marks, mark)
		}
	}
	r.Claims = append(r.Claims, shown)
	return cmp.Or(strings.Join(marks, ""), unverified)
}
