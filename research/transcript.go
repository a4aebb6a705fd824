package research

import (
	"slices"
	"sort"

	"awr/internal/base/text"
	"awr/internal/llm"
)

const (
	// initialWindow is the most tokens in a prompt, and smallestWindow the fewest that hold
	// the instructions and something to read.
	initialWindow  = 60_000
	smallestWindow = 3000
	// turnOverhead is what a chat template adds to a turn, with room for cutMark.
	turnOverhead = 30
	cutMark      = "\n(cut to fit)"
)

// transcript is a researcher's conversation. It only grows, so that a provider can cache it.
type transcript []turn

// turn is awr's own words, followed by data that came from pages or from a model.
type turn struct {
	role       llm.Role
	says, data string
}

// observe adds what an action brought.
func (t *transcript) observe(says, data string) {
	*t = append(*t, turn{llm.User, says, data})
}

func (t *transcript) reply(written string) { *t = append(*t, turn{role: llm.Assistant, data: written}) }

// prompt returns the conversation between instructions and a menu, and its size. If that is over limit,
// the longest data is cut first, and the size is over limit only if no cut is enough.
func (t transcript) prompt(instructions, menu string, limit int) (messages []llm.Message, tokens int) {
	t = append(transcript{{role: llm.System, says: instructions}}, t...)
	fixed, sizes := text.Tokens(menu), make([]int, len(t))
	for i, turn := range t {
		fixed, sizes[i] = fixed+text.Tokens(turn.says)+turnOverhead, text.Tokens(turn.data)
	}
	total := func(longest int) int {
		sum := fixed
		for _, size := range sizes {
			sum += min(size, longest)
		}
		return sum
	}
	longest := max(sort.Search(slices.Max(sizes)+1, func(n int) bool { return total(n) > limit })-1, 0)
	for i, turn := range append(slices.Clip(t), turn{role: llm.User, says: menu}) {
		if turn.data != "" && sizes[i] > longest {
			turn.data = turn.data[:text.FitTokens(turn.data, longest)] + cutMark
		}
		// Some chat templates insist that roles alternate.
		if last := len(messages) - 1; last >= 0 && messages[last].Role == turn.role {
			messages[last].Content += "\n\n" + turn.content()
		} else {
			messages = append(messages, llm.Message{Role: turn.role, Content: turn.content()})
		}
	}
	return messages, total(longest)
}

func (t turn) content() string {
	if t.role == llm.Assistant || t.data == "" {
		return t.says + t.data
	}
	return t.says + "\n" + llm.Untrusted(t.data)
}
