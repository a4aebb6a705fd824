package find

import (
	"context"
	"fmt"
	"strings"

	"awr/internal/base/text"
	"awr/output"
)

const (
	// DefaultTokens is the budget of an answer, and leastTokens the smallest that holds a hit.
	DefaultTokens = 2000
	leastTokens   = 100
	mostHits      = 10
)

// Answer is the best hits for a query, as many as fit a budget.
type Answer struct {
	Hits []Hit `json:"hits"`
	// More is set if other passages match too.
	More bool `json:"more"`
}

// In searches a folder. maxTokens limits [Answer.Markdown], and is 0 for no limit.
func In(ctx context.Context, dir, query string, maxTokens int) (*Answer, error) {
	if maxTokens != 0 && maxTokens < leastTokens {
		return nil, output.Usage.Errorf("a budget of %d tokens is too small", maxTokens).WithHint("Allow at least %d, or 0 for no limit.", leastTokens)
	}
	index, err := Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer index.Close()
	hits, err := index.Search(query)
	answer, room := &Answer{Hits: []Hit{}}, maxTokens
	for _, hit := range hits[:min(len(hits), mostHits)] {
		over := text.Tokens(hit.markdown(len(answer.Hits)+1)) + 1 - room
		if maxTokens > 0 && over > 0 && len(answer.Hits) > 0 {
			break
		} else if maxTokens > 0 && over > 0 {
			hit.Text = cut(hit.Text, text.Tokens(hit.Text)-over)
		}
		answer.Hits, room = append(answer.Hits, hit), -over
	}
	answer.More = len(hits) > len(answer.Hits)
	return answer, err
}

// cut shortens markdown to a number of tokens, and closes a fence that this leaves open.
func cut(markdown string, tokens int) string {
	const ending = "\n```\n\n[…]"
	kept := markdown[:text.FitTokens(markdown, max(tokens-text.Tokens(ending), 0))]
	if strings.Count("\n"+kept, "\n```")%2 == 1 {
		return kept + ending
	}
	return kept + " […]"
}

// Markdown gives each hit under a heading, with its page ID and its address.
func (a *Answer) Markdown() string {
	if len(a.Hits) == 0 {
		return "Nothing matches. Try other words.\n"
	}
	written := make([]string, len(a.Hits))
	for i, hit := range a.Hits {
		written[i] = hit.markdown(i + 1)
	}
	return text.Printable(strings.Join(written, "\n"))
}

func (h Hit) markdown(number int) string {
	const longest = 200
	path := h.Headings
	if len(path) == 0 {
		path = []string{h.Title}
	}
	place := strings.TrimSpace(h.PageID + " " + h.URL)
	return fmt.Sprintf("## %d. %s\n\n%s\n\n%s\n", number, text.Clip(text.Line(strings.Join(path, " > ")), longest), text.Line(place), h.Text)
}
