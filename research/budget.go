package research

import (
	"sync"

	"awr/internal/llm"
)

// cost is a share of the rounds and tokens.
type cost struct{ rounds, tokens int }

// budget holds a run within its limits. Whatever a call might cost is set aside before it
// starts, so that calls in parallel cannot overspend together.
type budget struct {
	limits Limits

	mu                         sync.Mutex
	held                       cost
	spent                      llm.Usage
	rounds, searches, explores int
	// surcharge is the most by which the server's count of a prompt has exceeded ours, as a
	// fraction. Costs are in our count, and the limit is in the server's.
	surcharge float64
}

// free is what is neither spent nor set aside. The caller holds the lock.
func (b *budget) free() cost {
	tokens := int(float64(b.limits.MaxTokens-b.spent.Total()) / (1 + b.surcharge))
	return cost{b.limits.MaxRounds - b.rounds - b.held.rounds, tokens - b.held.tokens}
}

// spareTokens is what is free for each of the calls that may be under way at once.
func (b *budget) spareTokens() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return max(b.free().tokens, 0) / b.limits.MaxParallel
}

// hold sets c aside, or names the limit that forbids it.
func (b *budget) hold(c cost) (limit string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if limit = b.shortOf(c); limit == "" {
		b.held = cost{b.held.rounds + c.rounds, b.held.tokens + c.tokens}
	}
	return limit
}

// lacks names the limit that would forbid holding c now, if any.
func (b *budget) lacks(c cost) (limit string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.shortOf(c)
}

func (b *budget) shortOf(c cost) string {
	switch free := b.free(); {
	case c.rounds > free.rounds:
		return limitRounds
	case c.tokens > free.tokens:
		return limitTokens
	}
	return ""
}

// resize brings the tokens of a held cost as close to want as the budget allows. They shrink
// if a server has charged more than was set aside.
func (b *budget) resize(held cost, want int) cost {
	b.mu.Lock()
	defer b.mu.Unlock()
	tokens := max(min(want, held.tokens+b.free().tokens), 0)
	b.held.tokens += tokens - held.tokens
	return cost{held.rounds, tokens}
}

func (b *budget) release(held cost) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held = cost{b.held.rounds - held.rounds, b.held.tokens - held.tokens}
}

// charge turns a held cost into a round that was made, with a prompt of this estimated size.
func (b *budget) charge(held cost, prompt int, used llm.Usage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held = cost{b.held.rounds - held.rounds, b.held.tokens - held.tokens}
	b.rounds++
	b.spent = b.spent.Plus(used)
	b.surcharge = max(b.surcharge, float64(used.Input)/float64(max(prompt, 1))-1)
}

func (b *budget) takeSearch() bool  { return b.take(&b.searches, b.limits.MaxSearches) }
func (b *budget) takeExplore() bool { return b.take(&b.explores, b.limits.MaxExplores) }

func (b *budget) take(count *int, limit int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if *count >= limit {
		return false
	}
	*count++
	return true
}

// left is what a researcher may still count on.
func (b *budget) left() (rounds, searches, explores int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.free().rounds, b.limits.MaxSearches - b.searches, b.limits.MaxExplores - b.explores
}

func (b *budget) usage() Usage {
	b.mu.Lock()
	defer b.mu.Unlock()
	usage := usageOf(b.spent)
	usage.Rounds, usage.Searches, usage.Explores = b.rounds, b.searches, b.explores
	return usage
}

func usageOf(tokens llm.Usage) Usage {
	return Usage{InputTokens: tokens.Input, OutputTokens: tokens.Output, CachedTokens: tokens.Cached, TotalTokens: tokens.Total()}
}
