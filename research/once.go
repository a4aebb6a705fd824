package research

import (
	"context"
	"sync"
)

// once remembers the outcome of work by key, so that researchers never repeat it.
type once[T any] struct {
	mu       sync.Mutex
	outcomes map[string]*outcome[T]
}

type outcome[T any] struct {
	ready chan struct{}
	value T
	err   error
}

// do runs work for the first caller with a key. Later ones wait for its outcome.
func (o *once[T]) do(ctx context.Context, key string, work func() (T, error)) (T, error) {
	known, isNew := o.claim(key)
	if isNew {
		known.value, known.err = work()
		close(known.ready)
		return known.value, known.err
	}
	select {
	case <-known.ready:
		return known.value, known.err
	case <-ctx.Done():
		var zero T
		return zero, ctx.Err()
	}
}

// offer records a value for a key that has no outcome, not even one under way.
func (o *once[T]) offer(key string, value T) {
	if known, isNew := o.claim(key); isNew {
		known.value = value
		close(known.ready)
	}
}

// peek returns the value for a key if it is ready, and else the zero value.
func (o *once[T]) peek(key string) (value T) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if known := o.outcomes[key]; known != nil {
		select {
		case <-known.ready:
			return known.value
		default:
		}
	}
	return value
}

func (o *once[T]) has(key string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.outcomes[key] != nil
}

func (o *once[T]) claim(key string) (known *outcome[T], isNew bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if known = o.outcomes[key]; known != nil {
		return known, false
	}
	if o.outcomes == nil {
		o.outcomes = map[string]*outcome[T]{}
	}
	o.outcomes[key] = &outcome[T]{ready: make(chan struct{})}
	return o.outcomes[key], true
}
