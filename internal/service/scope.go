package service

import (
	"context"
	"sync"
)

// scope tracks calls, so that what they use can be stopped after the last. A browser that is
// used after it has stopped would start again.
type scope struct {
	lifetime context.Context
	end      context.CancelFunc
	// busy is held for reading by each call.
	busy sync.RWMutex
}

func newScope() *scope {
	s := new(scope)
	s.lifetime, s.end = context.WithCancel(context.Background())
	return s
}

// enter returns a context that also ends with the scope. It is not ok once the scope is closed.
func (s *scope) enter(ctx context.Context) (_ context.Context, leave func(), ok bool) {
	if !s.busy.TryRLock() {
		return nil, nil, false
	}
	if s.lifetime.Err() != nil {
		s.busy.RUnlock()
		return nil, nil, false
	}
	ctx, cancel := context.WithCancel(ctx)
	detach := context.AfterFunc(s.lifetime, cancel)
	return ctx, func() { detach(); cancel(); s.busy.RUnlock() }, true
}

// close cancels the calls and waits until they have left.
func (s *scope) close() {
	s.end()
	s.busy.Lock()
	defer s.busy.Unlock()
}
