package research

import (
	"encoding/json"
	"fmt"
	"strings"

	"awr/internal/base/text"
	"awr/reader"
)

// The values of [Result.StoppedBy] that are not the name of a limit.
const (
	stoppedByDone      = "done"
	stoppedByError     = "error"
	stoppedByInterrupt = "interrupted"
)

// The values of [Result.Status].
const (
	// Answered has every claim checked. Partial has some that are not, or was cut short.
	Answered   = "answered"
	Partial    = "partial"
	NoEvidence = "no_evidence"
)

// Result is an answer with its evidence.
type Result struct {
	Question string `json:"question"`
	Status   string `json:"status"`
	// Answer is markdown. Each claim ends with the numbers of its sources, as "[1]", or with
	// "(unverified)".
	Answer  string   `json:"answer"`
	Claims  []Claim  `json:"claims"`
	Sources []Source `json:"sources"`
	// Data fits [Options.Schema], if there is one and the model could make it so.
	Data json.RawMessage `json:"data,omitempty"`
	// Coverage says what was looked at, and Gaps what remains unknown.
	Coverage string   `json:"coverage"`
	Gaps     []string `json:"gaps"`
	Usage    Usage    `json:"usage"`
	// StoppedBy is "done", "error", "interrupted", or the limit that cut the run short.
	StoppedBy string `json:"stoppedBy"`
	// Pages are all that were read, cited or not.
	Pages []*reader.Page `json:"-"`

	earlier *earlierAnswer
}

// Claim is a part of the answer, or a value of the data, with what the checks made of it.
type Claim struct {
	Text string `json:"text"`
	// Path is the JSON Pointer of a value.
	Path    string `json:"path,omitempty"`
	Verdict string `json:"verdict"`
	// Reason says why it is unsupported.
	Reason string  `json:"reason,omitempty"`
	Quotes []Quote `json:"quotes"`
}

// Quote was found in its page. URL leads to its passage, and Row is the table's row around it, if any.
type Quote struct {
	Text   string `json:"text"`
	Row    string `json:"row,omitempty"`
	URL    string `json:"url"`
	PageID string `json:"pageId"`
}

// Source is a page that the answer cites.
type Source struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// Quotes were each found in the page's text.
	Quotes []string `json:"quotes"`
	// Links lead to the passage of each.
	Links  []string `json:"links"`
	PageID string   `json:"pageId"`

	rows []string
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

// Markdown is the answer with its numbered sources and its gaps.
func (r *Result) Markdown() string {
	var out strings.Builder
	out.WriteString(r.Answer + "\n")
	if r.Data != nil {
		fmt.Fprintf(&out, "\n## Data\n\n```json\n%s\n```\n", r.Data)
	}
	if len(r.Sources) > 0 {
		out.WriteString("\n## Sources\n")
	}
	for i, s := range r.Sources {
		fmt.Fprintf(&out, "\n%d. %s\n", i+1, text.Line(inert(s.Title)+" <"+s.URL+">"))
		for k, quote := range s.Quotes {
			fmt.Fprintf(&out, "   - \"%s\"", inert(text.Line(quote)))
			if k < len(s.rows) && s.rows[k] != "" && !strings.Contains(quote, "|") {
				fmt.Fprintf(&out, " (%s)", inert(text.Clip(s.rows[k], longestNote)))
			}
			if k < len(s.Links) && s.Links[k] != s.URL {
				fmt.Fprintf(&out, " <%s>", s.Links[k])
			}
			out.WriteByte('\n')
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
