package research

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"awr/internal/base/text"
	"awr/reader"
)

// The values of [Result.StoppedBy] that are not the name of a limit.
const (
	stoppedByDone      = "done"
	stoppedByError     = "error"
	stoppedByInterrupt = "interrupted"
)

const (
	noEvidence   = "No evidence was found to answer this question."
	onlyEvidence = "No final answer could be checked. This is the evidence that was gathered:"
)

// Result is an answer with its evidence.
type Result struct {
	// Answer is markdown. Each claim ends with the numbers of its sources, as "[1]", or with
	// "(unverified)".
	Answer  string   `json:"answer"`
	Sources []Source `json:"sources"`
	// Coverage says what was looked at, and Gaps what remains unknown.
	Coverage string   `json:"coverage"`
	Gaps     []string `json:"gaps"`
	Usage    Usage    `json:"usage"`
	// StoppedBy is "done", "error", "interrupted", or the limit that cut the run short.
	StoppedBy string `json:"stoppedBy"`
	// Pages are all that were read, cited or not.
	Pages []*reader.Page `json:"-"`
}

// Source is a page that the answer cites.
type Source struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// Quotes were each found in the page's text.
	Quotes []string `json:"quotes"`
	PageID string   `json:"pageId"`
}

// Usage is what a run or a model call consumed.
type Usage struct {
	InputTokens  int `json:"inputTokens"`
	OutputTokens int `json:"outputTokens"`
	// CachedTokens is the part of InputTokens that the provider had cached.
	CachedTokens int     `json:"cachedTokens"`
	TotalTokens  int     `json:"totalTokens"`
	Rounds       int     `json:"rounds"`
	Searches     int     `json:"searches"`
	Explores     int     `json:"explores"`
	Seconds      float64 `json:"seconds"`
}

// salvage makes a result of the evidence, for a run that has no final report.
func (r *run) salvage(stoppedBy, why string) *Result {
	final := &report{gaps: []string{tidyNote(why)}}
	var read []string
	for _, s := range r.library.read() {
		read = append(read, s.address)
	}
	if len(read) > 0 {
		final.coverage = "Pages read: " + strings.Join(read, ", ")
	}
	if len(r.findings) > 0 {
		return r.compose(onlyEvidence, r.findings, final, stoppedBy)
	}
	return r.compose(noEvidence, nil, final, stoppedBy)
}

// result is the lead's report for the user.
func (r *run) result(final *report, stoppedBy string) *Result {
	switch {
	case final.hasEvidence():
		return r.compose("", final.findings, final, stoppedBy)
	case len(final.findings) > 0 && len(r.findings) > 0: // The lead lost what its researchers found.
		return r.compose(onlyEvidence, slices.Concat(r.findings, final.findings), final, stoppedBy)
	}
	return r.compose(noEvidence, final.findings, final, stoppedBy)
}

// compose writes an answer of some findings, with a report's coverage and gaps. All researchers
// have ended by now.
func (r *run) compose(opening string, findings []finding, final *report, stoppedBy string) *Result {
	result := &Result{Sources: []Source{}, Gaps: []string{}, Usage: r.budget.usage(), StoppedBy: stoppedBy}
	result.Usage.Seconds = math.Round(time.Since(r.started).Seconds()*100) / 100
	for _, s := range r.library.read() {
		result.Pages = append(result.Pages, s.Page)
	}
	scrubber := r.library.scrubber()
	result.Coverage = scrubber.scrub(final.coverage)
	for _, gap := range slices.Concat(final.gaps, r.setbacks) {
		if gap = scrubber.scrub(gap); !slices.Contains(result.Gaps, gap) {
			result.Gaps = append(result.Gaps, gap)
		}
	}
	answer, inList := opening, false
	for _, found := range findings {
		claim := strings.TrimLeft(scrubber.scrub(text.Line(found.claim)), "#> ")
		isItem := strings.HasPrefix(claim, "- ")
		if isItem && inList {
			answer += "\n"
		} else {
			answer += "\n\n"
		}
		answer, inList = answer+claim+" "+result.cite(found.citations), isItem
	}
	result.Answer = strings.TrimSpace(answer)
	return result
}

// cite adds citations to the sources, and returns their marks.
func (r *Result) cite(citations []citation) string {
	if len(citations) == 0 {
		return "(unverified)"
	}
	var marks []string
	for _, c := range citations {
		at := slices.IndexFunc(r.Sources, func(s Source) bool { return s.PageID == c.source.ID })
		if at < 0 {
			at = len(r.Sources)
			r.Sources = append(r.Sources, Source{URL: c.source.address, Title: c.source.Title, PageID: c.source.ID})
		}
		if !slices.Contains(r.Sources[at].Quotes, c.quote) {
			r.Sources[at].Quotes = append(r.Sources[at].Quotes, c.quote)
		}
		if mark := fmt.Sprintf("[%d]", at+1); !slices.Contains(marks, mark) {
			marks = append(marks, mark)
		}
	}
	return strings.Join(marks, "")
}

// Markdown is the answer with its numbered sources and its gaps.
func (r *Result) Markdown() string {
	var out strings.Builder
	out.WriteString(r.Answer + "\n")
	if len(r.Sources) > 0 {
		out.WriteString("\n## Sources\n")
	}
	for i, s := range r.Sources {
		fmt.Fprintf(&out, "\n%d. %s\n", i+1, text.Line(inert(s.Title)+" <"+s.URL+">"))
		for _, quote := range s.Quotes {
			fmt.Fprintf(&out, "   - \"%s\"\n", inert(quote))
		}
	}
	if r.Coverage != "" {
		fmt.Fprintf(&out, "\n## Coverage\n\n%s\n", strings.TrimLeft(r.Coverage, "#> "))
	}
	if len(r.Gaps) > 0 {
		fmt.Fprintf(&out, "\n## Gaps\n\n- %s\n", strings.Join(r.Gaps, "\n- "))
	}
	return out.String()
}
