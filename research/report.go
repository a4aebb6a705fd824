package research

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"awr/internal/base/text"
)

// A report is cut to these sizes, so that no reply can swell a parent's prompt or the answer.
const (
	maxFindings  = 40
	maxCitations = 5
	maxGaps      = 10
	maxNext      = 8
	longestClaim = 4000
	longestNote  = 600
)

// draft is the arguments of done, as the model wrote them.
type draft struct {
	Answer []struct {
		Claim    string
		Evidence []struct{ Source, Quote string }
	}
	Coverage   string
	Gaps, Next []string
}

// report is what a researcher hands back. All its citations have been checked.
type report struct {
	findings []finding
	coverage string
	gaps     []string
	next     []lead
}

// finding is a claim. With no citations, it is unverified.
type finding struct {
	claim     string
	citations []citation
}

type citation struct {
	source *source
	quote  string
}

func (f finding) verified() bool { return len(f.citations) > 0 }

func (r *report) hasEvidence() bool { return slices.ContainsFunc(r.findings, finding.verified) }

// check keeps the citations of a draft that hold, and says what is wrong with the others.
func (l *library) check(d draft, here *source) (checked *report, faults []string) {
	checked = &report{coverage: tidyNote(d.Coverage)}
	for i, written := range firstOf(d.Answer, maxFindings) {
		found := finding{claim: text.Clip(strings.TrimSpace(text.Printable(written.Claim)), longestClaim)}
		if found.claim == "" {
			continue
		}
		for _, cited := range firstOf(written.Evidence, maxCitations) {
			from := l.source(cited.Source)
			if from == nil {
				faults = append(faults, fmt.Sprintf("Claim %d cites %s, which is not a page that was read. A search result is not evidence until it is opened.", i+1, quoted(cited.Source)))
			} else if fault := from.quoteFault(cited.Quote); fault != "" {
				faults = append(faults, fmt.Sprintf("In claim %d, the quote %s %s.", i+1, quoted(cited.Quote), fault))
			} else if c := (citation{from, tidyQuote(cited.Quote)}); !slices.Contains(found.citations, c) {
				found.citations = append(found.citations, c)
			}
		}
		checked.findings = append(checked.findings, found)
	}
	for _, gap := range firstOf(d.Gaps, maxGaps) {
		if gap = tidyNote(gap); gap != "" {
			checked.gaps = append(checked.gaps, gap)
		}
	}
	for _, id := range firstOf(d.Next, maxNext) {
		if next, err := l.lead(id, here); err == nil {
			checked.next = append(checked.next, next)
		}
	}
	return checked, faults
}

// mergeFindings adds the verified findings of more whose evidence is not in known yet.
func mergeFindings(known, more []finding) []finding {
	for _, candidate := range more {
		isNew := func(c citation) bool {
			return !slices.ContainsFunc(known, func(f finding) bool { return slices.Contains(f.citations, c) })
		}
		if slices.ContainsFunc(candidate.citations, isNew) {
			known = append(known, candidate)
		}
	}
	return known
}

// String is the report as a parent reads it.
func (r *report) String() string {
	var out strings.Builder
	if len(r.findings) == 0 {
		out.WriteString("No findings.\n")
	}
	for _, found := range r.findings {
		fmt.Fprintf(&out, "Claim: %s\n", text.Line(found.claim))
		if !found.verified() {
			out.WriteString("  Unverified: no quote supports it.\n")
		}
		for _, c := range found.citations {
			fmt.Fprintf(&out, "  Checked quote from %s (%s): %s\n", c.source.ID, text.Clip(c.source.address, 100), c.quote)
		}
	}
	if r.coverage != "" {
		fmt.Fprintf(&out, "Coverage: %s\n", r.coverage)
	}
	for _, gap := range r.gaps {
		fmt.Fprintf(&out, "Gap: %s\n", gap)
	}
	for _, next := range r.next {
		fmt.Fprintf(&out, "Next candidate: %s\n", next)
	}
	return out.String()
}

func (l lead) String() string {
	return text.Line(fmt.Sprintf("[%s] %s <%s>", l.id, text.Clip(l.Title, 150), text.Clip(l.URL, 200)))
}

func tidyNote(note string) string { return text.Clip(text.Line(note), longestNote) }

// quoted repeats a piece of a model's reply in a message to it.
func quoted(written string) string { return strconv.Quote(text.Clip(text.Line(written), 120)) }

func firstOf[T any](list []T, count int) []T { return list[:min(len(list), count)] }
