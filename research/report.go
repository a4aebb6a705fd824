package research

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"awr/internal/base/text"
)

// A report is cut to these sizes, so that no reply can swell a parent's prompt or the answer.
const (
	maxFindings   = 60
	maxGaps       = 10
	maxNext       = 8
	longestClaim  = 4000
	longestNote   = 600
	longestAnswer = 60_000
)

// draft is the arguments of a researcher's done, as the model wrote them.
type draft struct {
	Findings []struct {
		Claim    string
		Evidence []struct{ Source, Quote string }
	}
	Coverage   string
	Gaps, Next []string
}

// report is what a researcher hands back: findings or, from the lead, an answer. All has been checked.
type report struct {
	findings []finding
	answer   *answer
	coverage string
	gaps     []string
	next     []lead
}

// finding is a claim with its evidence. fault says what in it that does not bear out.
type finding struct {
	claim, fault string
	evidence     []*evidence
}

func (f finding) hasEvidence() bool { return len(f.evidence) > 0 }

func (r *report) hasEvidence() bool {
	return slices.ContainsFunc(r.findings, finding.hasEvidence) || r.answer != nil && r.answer.countCited() > 0
}

// check keeps the quotes of a draft that hold, and says what is wrong with the others and with its claims.
func (s *researcher) check(ctx context.Context, d draft) (checked *report, faults []string) {
	checked = &report{coverage: tidyNote(d.Coverage), gaps: tidyGaps(d.Gaps)}
	if len(d.Findings) > maxFindings {
		checked.gaps = append(checked.gaps, fmt.Sprintf("%d findings past the first %d of a report were left out.", len(d.Findings)-maxFindings, maxFindings))
	}
	for i, written := range firstOf(d.Findings, maxFindings) {
		found := finding{claim: text.Clip(text.Line(written.Claim), longestClaim)}
		for _, cited := range written.Evidence {
			if e, fault := s.cite(ctx, cited.Source, cited.Quote); fault != "" {
				faults = append(faults, fmt.Sprintf("In finding %d, %s.", i+1, fault))
			} else if !slices.Contains(found.evidence, e) {
				found.evidence = append(found.evidence, e)
			}
		}
		if found.hasEvidence() {
			found.fault = s.library.faultOf(found.claim, found.evidence)
		}
		if found.claim != "" || found.hasEvidence() {
			checked.findings = append(checked.findings, found)
		}
	}
	for _, id := range firstOf(d.Next, maxNext) {
		if next, err := s.library.lead(id, s.page); err == nil {
			checked.next = append(checked.next, next)
		}
	}
	return checked, faults
}

// cite checks a quote. It opens a search result for that, since a snippet alone is no evidence.
func (s *researcher) cite(ctx context.Context, name, quote string) (_ *evidence, fault string) {
	if e := s.library.evidenceOf(name); e != nil {
		return e, ""
	}
	from := s.library.source(name)
	if result, err := s.library.lead(name, nil); from == nil && err == nil && strings.HasPrefix(result.id, "R") {
		if from, err = s.fetch(ctx, result); err != nil {
			return nil, err.Error()
		}
	} else if from == nil {
		return nil, quoted(name) + " is not the ID of a page that was read, or of a search result"
	}
	e, fault := s.library.admit(from, quote)
	if fault != "" {
		fault = "the quote " + quoted(quote) + " " + fault
	}
	return e, fault
}

// mergeFindings adds those of more whose evidence is not in known yet.
func mergeFindings(known, more []finding) []finding {
	for _, candidate := range more {
		isNew := func(e *evidence) bool {
			return !slices.ContainsFunc(known, func(f finding) bool { return slices.Contains(f.evidence, e) })
		}
		if slices.ContainsFunc(candidate.evidence, isNew) {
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
		if fmt.Fprintf(&out, "Finding: %s\n", found.claim); !found.hasEvidence() {
			out.WriteString("  Unverified: no quote supports it.\n")
		} else if found.fault != "" {
			fmt.Fprintf(&out, "  Go by the quotes alone, since %s.\n", found.fault)
		}
		for _, e := range found.evidence {
			fmt.Fprintf(&out, "  %s\n", e)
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

func tidyGaps(written []string) (gaps []string) {
	for _, gap := range firstOf(written, maxGaps) {
		if gap = tidyNote(gap); gap != "" {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// quoted repeats a piece of a model's reply in a message to it.
func quoted(written string) string { return strconv.Quote(text.Clip(text.Line(written), 120)) }

func firstOf[T any](list []T, count int) []T { return list[:min(len(list), count)] }
