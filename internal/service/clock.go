package service

import (
	"context"
	"time"

	"awr/output"
)

// Clock measures idle times and polls.
type Clock interface {
	Now() time.Time
	AfterFunc(wait time.Duration, then func()) (stop func() bool)
}

type systemClock struct{}

func (systemClock) Now() time.Time { return time.Now() }

func (systemClock) AfterFunc(wait time.Duration, then func()) func() bool {
	return time.AfterFunc(wait, then).Stop
}

// Now is the time on the service's clock.
func (s *Service) Now() time.Time { return s.config.Clock.Now() }

// Within returns a context that ends, with the cause [output.Timeout], after a time on that clock.
func (s *Service) Within(ctx context.Context, limit time.Duration) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := s.config.Clock.AfterFunc(limit, func() { cancel(output.Timeout) })
	return ctx, func() { stop(); cancel(nil) }
}
