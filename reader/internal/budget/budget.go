// Package budget stops a conversion that is cancelled, or that would multiply its source.
//
// The stages are deep recursions, some inside libraries that take no context. So a budget
// unwinds them with a panic, which [Run] turns back into an error.
package budget

import (
	"context"

	"awr/output"
)

// What a page repeats may come to freeBytes and perByte times its size, but never maxBytes.
const (
	freeBytes = 8 << 20
	perByte   = 10
	maxBytes  = 100 << 20
)

// Budget is what is left to one conversion. A nil one has no limit.
type Budget struct {
	ctx         context.Context
	limit, used int
}

type stop struct{ err error }

// Run calls work with the budget of a source of size bytes.
func Run(ctx context.Context, size int, work func(*Budget) error) (err error) {
	defer func() {
		cause := recover()
		if stopped, ok := cause.(stop); ok {
			err = stopped.err
		} else if cause != nil {
			panic(cause)
		}
	}()
	b := &Budget{ctx: ctx, limit: min(freeBytes+perByte*size, maxBytes)}
	b.Check()
	return work(b)
}

// Check stops the work if its context has ended. It is cheap enough for every node.
func (b *Budget) Check() {
	if b != nil && b.ctx.Err() != nil {
		panic(stop{b.ctx.Err()})
	}
}

// Spend counts bytes that the source makes awr repeat, and stops the work past the limit.
// what names them, as in "its base address".
func (b *Budget) Spend(bytes int, what string) {
	if b.Check(); b == nil || bytes <= 0 {
		return
	}
	if b.used += bytes; b.used > b.limit {
		panic(stop{output.TooLarge.Errorf("the page would grow past its limit of %d MB, by repeating %s", b.limit>>20, what)})
	}
}

// maxNodes bounds the memory of a parsed page, which is about 400 bytes a tag.
const maxNodes = 2_000_000

// CheckNodes stops the work if a source has too many of what its tree is made from, such as "tags".
func (b *Budget) CheckNodes(count int, what string) {
	if b != nil && count > maxNodes {
		panic(stop{output.TooLarge.Errorf("the page has more than the limit of %d %s", maxNodes, what)})
	}
}
