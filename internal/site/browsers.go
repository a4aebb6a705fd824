package site

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"awr/output"
	"awr/reader"
)

// restTime is how long a browser that could not be reached is passed over. Each try starts a
// driver, and may wait out a time limit.
const restTime = 30 * time.Second

// Browser is a renderer that must be closed.
type Browser interface {
	reader.Renderer
	Close()
}

// Browsers is a [reader.Renderer] that hands each page to the least busy of its members. A page
// whose browser crashes or cannot be reached goes on to another.
type Browsers struct {
	// SpareTries is how many more tries a page gets once every member has failed it.
	SpareTries int

	installed atomic.Bool

	mu      sync.Mutex
	members []*member
	turns   int
}

// member is a browser with what the pool knows of it.
type member struct {
	Browser
	open, lastTurn int
	restsUntil     time.Time
}

// Add adds a member. There must be one before the first page, and none is added after it.
func (b *Browsers) Add(browser Browser) { b.members = append(b.members, &member{Browser: browser}) }

// Install fetches what the members need, which is the same for all.
func (b *Browsers) Install(ctx context.Context) error {
	// A member that is connecting does not answer, and would hold up the pages of the others.
	if b.installed.Load() {
		return nil
	}
	if err := b.members[0].Install(ctx); err != nil {
		return err
	}
	b.installed.Store(true)
	return nil
}

// Warm starts the first member's browser, if that can be done ahead.
func (b *Browsers) Warm() {
	if warmer, ok := b.members[0].Browser.(reader.Warmer); ok {
		warmer.Warm()
	}
}

// Render loads a page in one member after another, until the outcome is the page's own.
func (b *Browsers) Render(ctx context.Context, request reader.RenderRequest) (shown *reader.Rendering, err error) {
	var untried []*member
	for range len(b.members) + b.SpareTries {
		if len(untried) == 0 {
			untried = slices.Clone(b.members)
		}
		chosen := b.take(untried)
		shown, err = chosen.Render(ctx, request)
		b.release(chosen, err)
		// The other kinds are faults of the page, which no other browser would mend.
		if kind := output.KindOf(err); err == nil || ctx.Err() != nil || kind != output.Failed && kind != output.Crashed && kind != output.NoBrowser {
			break
		}
		untried = slices.DeleteFunc(untried, func(m *member) bool { return m == chosen })
	}
	return shown, err
}

// take gives a page to the best of the candidates.
func (b *Browsers) take(candidates []*member) *member {
	b.mu.Lock()
	defer b.mu.Unlock()
	best, now := candidates[0], time.Now()
	for _, m := range candidates[1:] {
		if m.comesBefore(best, now) {
			best = m
		}
	}
	b.turns++
	best.open, best.lastTurn = best.open+1, b.turns
	return best
}

func (m *member) comesBefore(other *member, now time.Time) bool {
	if rests := now.Before(m.restsUntil); rests != now.Before(other.restsUntil) {
		return !rests
	}
	if m.open != other.open {
		return m.open < other.open
	}
	return m.lastTurn < other.lastTurn
}

// release records how a member's page ended.
func (b *Browsers) release(m *member, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if m.open--; err == nil {
		m.restsUntil = time.Time{}
	} else if output.KindOf(err) == output.NoBrowser {
		m.restsUntil = time.Now().Add(restTime)
	}
}

// Close closes every member.
func (b *Browsers) Close() {
	for _, m := range b.members {
		m.Close()
	}
}
