package pilot

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"awr/internal/base/text"
	"awr/internal/llm"
)

// The most tokens of each part of a prompt, which is therefore bounded however long the run.
const (
	pageTokens    = 8000
	menuTokens    = 1500
	earlierTokens = 2000
	recentTokens  = 3000
	olderTokens   = 80
	// recentSteps are told in full, and listedSteps at all.
	recentSteps, listedSteps = 2, 60
	noteTokens               = 160
	maxShrink                = 3
)

var (
	//go:embed prompts/agent.txt
	agentPrompt string
	//go:embed prompts/answer.txt
	answerPrompt string
)

func (r *run) prompt(limit int, actions []llm.Action) []llm.Message {
	system := agentPrompt + "\n" + llm.Describe(actions)
	if names := slices.Concat(r.Secrets, slices.Sorted(maps.Keys(r.Unbound))); len(names) > 0 {
		system += "\nSecrets that you can type by name: " + strings.Join(names, ", ")
	}
	closing := fmt.Sprintf("This is turn %d of at most %d. Choose one action.", r.turn, limit)
	return r.conversation(system, strings.TrimSpace(r.warning+"\n"+closing))
}

func (r *run) answerPrompt() []llm.Message {
	return r.conversation(answerPrompt, "The outcome:\n"+llm.Untrusted(r.Reason)+"\nWrite the answer.")
}

func (r *run) conversation(system, closing string) []llm.Message {
	var parts []string
	if r.Earlier != "" {
		parts = append(parts, "The conversation so far:\n"+llm.Untrusted(r.fit(r.Earlier, earlierTokens)))
	}
	parts = append(parts, "The task: "+r.Goal)
	if r.Schema != nil {
		parts = append(parts, "The user wants records, through \"extract\", that fit this JSON Schema:\n"+r.Schema.String())
	}
	if len(r.Steps) > 0 {
		parts = append(parts, "Your steps so far:\n"+llm.Untrusted(r.history()))
	}
	page := "Address: " + text.Clip(r.observed.URL, 500) + "\n\n"
	if menus := cmp.Or(r.observed.MenuMap, strings.Join(menuMap(r.observed.Menus, ""), "\n")); menus != "" {
		page += "Menu map:\n" + r.fit(menus, menuTokens) + "\n\n"
	}
	parts = append(parts, "The page now:\n"+llm.Untrusted(page+r.fit(r.observed.Markdown, pageTokens)), closing)
	return []llm.Message{
		{Role: llm.System, Content: system + "\nToday is " + time.Now().Format("Monday, 2 January 2006") + "."},
		{Role: llm.User, Content: strings.Join(parts, "\n\n")},
	}
}

// history tells the latest steps in full, and sums up each earlier one in a line.
func (r *run) history() string {
	var lines []string
	first := max(len(r.Steps)-listedSteps, 0)
	if first > 0 {
		lines = append(lines, fmt.Sprintf("(%d earlier steps are left out.)", first))
	}
	for i, step := range r.Steps[first:] {
		result := r.fit(step.Result, recentTokens)
		if first+i < len(r.Steps)-recentSteps {
			result = r.fit(text.Line(step.Result), olderTokens)
		}
		lines = append(lines, fmt.Sprintf("%d. %s %s", step.Number, step.Action, r.fit(step.Input, olderTokens)))
		if step.note != "" {
			lines = append(lines, "   Your note: "+r.fit(text.Line(step.note), noteTokens))
		}
		lines = append(lines, "   Result: "+result)
	}
	return strings.Join(lines, "\n")
}

func (r *run) fit(s string, tokens int) string {
	if end := text.FitTokens(s, tokens>>r.shrink); end < len(s) {
		return s[:end] + "…"
	}
	return s
}
