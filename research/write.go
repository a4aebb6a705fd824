package research

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/research/internal/support"
)

// maxClaims bounds what one answer makes the judge read.
const maxClaims = 200

// writing is the arguments of the lead's done.
type writing struct {
	Answer, Coverage, Data string
	Gaps                   []string
	DataEvidence           []fieldEvidence `json:"data_evidence"`
}

// answer is a writing whose claims have been checked.
type answer struct {
	pieces []piece
	// claims are those of the pieces, and then those of the data.
	claims []*claim
	data   any
	// dataFault says why there is no data.
	dataFault string
}

func (a *answer) countCited() (count int) {
	for _, c := range a.claims {
		if c.verdict == Supported || c.verdict == Quoted {
			count++
		}
	}
	return count
}

// finishAnswer checks the lead's answer. If claims fail, it sends them back once and returns nil.
func (s *researcher) finishAnswer(ctx context.Context, written writing) *report {
	a := &answer{pieces: splitAnswer(text.Clip(written.Answer, longestAnswer))}
	for _, p := range a.pieces {
		if p.claim != nil {
			a.claims = append(a.claims, p.claim)
		}
	}
	s.addData(a, written)
	for i, c := range a.claims {
		if s.library.checkClaim(c); i >= maxClaims && c.verdict == "" {
			c.verdict, c.fault = Unsupported, fmt.Sprintf("an answer may have %d claims", maxClaims)
		}
	}
	s.judge(ctx, a.claims)
	var faults []string
	for _, c := range a.claims {
		if c.verdict == Unsupported {
			faults = append(faults, fmt.Sprintf("%s: %s.", quoted(c.says), strings.TrimSuffix(c.fault, ".")))
		}
	}
	if a.dataFault != "" {
		faults = append(faults, "The data: "+a.dataFault+".")
	}
	checked := &report{answer: a, coverage: tidyNote(written.Coverage), gaps: tidyGaps(written.Gaps)}
	if s.draft != nil && !checked.hasEvidence() && s.draft.hasEvidence() {
		return s.draft // The repair threw away what was sound.
	}
	if len(faults) == 0 || s.draft != nil {
		return checked
	}
	s.draft = checked
	s.transcript.observe("These claims failed the check. Send the whole answer again, with each of them corrected, cited rightly or left out. Keep the others word for word.", strings.Join(faults, "\n"))
	return nil
}

// checkClaim gives a claim its evidence, and its verdict if code alone can fail it.
func (l *library) checkClaim(c *claim) {
	for _, id := range c.ids {
		if e := l.evidenceOf(id); e == nil {
			c.fault = text.Clip(id, 20) + " is not the ID of any evidence"
		} else if !slices.Contains(c.cited, e) {
			c.cited = append(c.cited, e)
		}
	}
	switch {
	case c.fault != "" || c.isCode:
	case len(c.cited) > 0:
		c.fault = l.faultOf(strings.TrimSpace(c.says+" "+c.unit), c.cited)
	case c.path != "" || support.HasFigure(c.says) && l.addsFigure(c):
		c.fault = "it cites no evidence"
	}
	if c.fault != "" {
		c.verdict = Unsupported
	}
}

// addsFigure reports whether a claim without citations has a number that is neither the question's
// nor a title's. A heading or a lead-in may also count, and repeat any quote's.
func (l *library) addsFigure(c *claim) bool {
	words, basis := c.says, support.Basis{Quotes: []string{l.question}}
	for _, s := range l.read() {
		basis.Setting += "\n" + s.Title
	}
	if c.isFrame() {
		l.mu.Lock()
		defer l.mu.Unlock()
		for _, e := range l.evidence {
			basis.Quotes = append(basis.Quotes, e.quote, e.row)
		}
		words = withoutCounting(words)
	}
	return support.Fault(words, basis) != ""
}
