package mcpserver

import "time"

// clock measures idle times and polls.
type clock interface {
	Now() time.Time
	AfterFunc(wait time.Duration, then func()) (stop func() bool)
}

type systemClock struct{}

func (systemClock) Now() time.Time { return time.Now() }

func (systemClock) AfterFunc(wait time.Duration, then func()) func() bool {
	return time.AfterFunc(wait, then).Stop
}

func secondsSince(c clock, then time.Time) int { return int(c.Now().Sub(then).Seconds()) }
