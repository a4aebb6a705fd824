package research

import (
	"time"

	"awr/output"
)

// Limits bound a run. Rounds, searches, explores, tokens and time count over all researchers,
// and the final answer is reserved within them.
type Limits struct {
	// MaxRounds counts model calls, repairs of bad replies included.
	MaxRounds   int `json:"maxRounds"`
	MaxSearches int `json:"maxSearches"`
	// MaxExplores counts pages opened.
	MaxExplores int `json:"maxExplores"`
	// MaxParallel bounds the tasks of one delegation, and the model calls under way.
	MaxParallel int `json:"maxParallel"`
	// MaxDepth counts levels of researchers below the lead.
	MaxDepth int `json:"maxDepth"`
	// MaxChildCallsPerAgent counts the researchers that one researcher starts.
	MaxChildCallsPerAgent int `json:"maxChildCallsPerAgent"`
	MaxTokens             int `json:"maxTokens"`
	MaxSeconds            int `json:"maxSeconds"`
}

// The names of the limits that can end a run, as [Result.StoppedBy] gives them.
const (
	limitRounds  = "maxRounds"
	limitTokens  = "maxTokens"
	limitSeconds = "maxSeconds"
)

// DefaultLimits leave it to the calls and the tokens that all share to end a long run.
func DefaultLimits() Limits {
	return Limits{
		MaxRounds: 60, MaxSearches: 30, MaxExplores: 40, MaxParallel: 3, MaxDepth: 3, MaxChildCallsPerAgent: 60,
		MaxTokens: 500_000, MaxSeconds: 600,
	}
}

// Validate names the first limit that is out of range.
func (l Limits) Validate() error {
	for _, limit := range []struct {
		name               string
		value, least, most int
	}{
		{limitRounds, l.MaxRounds, 1, 100_000},
		{"maxSearches", l.MaxSearches, 0, 100_000},
		{"maxExplores", l.MaxExplores, 0, 100_000},
		{"maxParallel", l.MaxParallel, 1, 100},
		{"maxDepth", l.MaxDepth, 1, 100},
		{"maxChildCallsPerAgent", l.MaxChildCallsPerAgent, 1, 1000},
		{limitTokens, l.MaxTokens, 1, 1_000_000_000},
		{limitSeconds, l.MaxSeconds, 1, 1_000_000},
	} {
		if limit.value < limit.least || limit.value > limit.most {
			return output.Usage.Errorf("the limit %s is %d", limit.name, limit.value).
				WithHint("Set it to a whole number from %d to %d.", limit.least, limit.most)
		}
	}
	return nil
}

// reportDue is how long after the start a researcher at some depth must have reported. The
// deeper, the sooner, so that each level has time to use what the one below found.
func (l Limits) reportDue(depth int) time.Duration {
	total := time.Duration(l.MaxSeconds) * time.Second
	if depth == 0 {
		return total
	}
	margin := min(total/4, 90*time.Second)
	return total - margin - margin*time.Duration(depth-1)/time.Duration(l.MaxDepth)
}

// replyTokens is the most that one reply may cost, hidden reasoning included.
func (l Limits) replyTokens() int { return max(min(l.MaxTokens/20, 6000), 300) }

// reportCost is what is set aside for the last call of a researcher at some depth.
func (l Limits) reportCost(depth int) cost {
	share := l.MaxTokens / 25
	if depth == 0 {
		share = l.MaxTokens / 10
	}
	return cost{rounds: 1, tokens: l.replyTokens() + max(min(share, initialWindow), smallestWindow)}
}
