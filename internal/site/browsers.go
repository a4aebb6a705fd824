package site

import (
	"context"
	"sync/atomic"

	"awr/output"
	"awr/reader"
)

// Browser is a renderer that must be closed.
type Browser interface {
	reader.Renderer
	Close()
}

// Browsers is a [reader.Renderer] that hands pages to its members in turn. A page whose
// browser crashes or cannot be reached goes on to the next.
type Browsers struct {
	// SpareTries is how many more tries a page gets once every member has failed it.
	SpareTries int

	members []Browser
	turns   atomic.Int64
}

// Add adds a member. There must be one before the first page, and none is added after it.
func (b *Browsers) Add(member Browser) { b.members = append(b.members, member) }

// Install fetches what the members need, which is the same for all.
func (b *Browsers) Install(ctx context.Context) error { return b.members[0].Install(ctx) }

// Render loads a page in the member whose turn it is.
func (b *Browsers) Render(ctx context.Context, request reader.RenderRequest) (shown *reader.Rendering, err error) {
	first := int(b.turns.Add(1) - 1)
	for try := range len(b.members) + b.SpareTries {
		shown, err = b.members[(first+try)%len(b.members)].Render(ctx, request)
		// The other kinds are faults of the page, which no other browser would mend.
		if kind := output.KindOf(err); err == nil || ctx.Err() != nil || kind != output.Failed && kind != output.Crashed && kind != output.NoBrowser {
			break
		}
	}
	return shown, err
}

// Close closes every member.
func (b *Browsers) Close() {
	for _, member := range b.members {
		member.Close()
	}
}
