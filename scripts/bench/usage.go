package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"text/tabwriter"
	"time"
)

// usage is what one process cost.
type usage struct {
	wall, cpu time.Duration
	peakBytes int64
}

// entrant is a process whose usage is measured.
type entrant struct {
	name string
	run  func() (usage, error)
}

func (t tool) entrant(ctx context.Context, name string, args ...string) entrant {
	return entrant{name, func() (usage, error) {
		started := time.Now()
		_, state, err := t.execute(ctx, args...)
		if err != nil {
			return usage{}, err
		}
		return usage{time.Since(started), state.UserTime() + state.SystemTime(), peakBytes(state)}, nil
	}}
}

// measure runs the entrants in turns, and prints and returns the medians of their usage.
func measure(runs int, entrants ...entrant) ([]usage, error) {
	samples := make([][]usage, len(entrants))
	for round := range runs {
		for turn := range entrants {
			i := (round + turn) % len(entrants)
			used, err := entrants[i].run()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], used)
		}
	}
	medians := make([]usage, len(entrants))
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "median of %d\ttime\tCPU\tpeak memory\n", runs)
	for i, all := range samples {
		m := usage{
			median(all, func(u usage) time.Duration { return u.wall }),
			median(all, func(u usage) time.Duration { return u.cpu }),
			median(all, func(u usage) int64 { return u.peakBytes }),
		}
		medians[i] = m
		fmt.Fprintf(table, "%s\t%.3f s\t%.3f s\t%d MB\n", entrants[i].name, m.wall.Seconds(), m.cpu.Seconds(), m.peakBytes>>20)
	}
	return medians, table.Flush()
}

func median[T ~int64](samples []usage, of func(usage) T) T {
	slices.SortFunc(samples, func(a, b usage) int { return cmp.Compare(of(a), of(b)) })
	return (of(samples[(len(samples)-1)/2]) + of(samples[len(samples)/2])) / 2
}

func ratio[T ~int64](a, b T) float64 { return float64(a) / float64(b) }

// verdict fails a benchmark that did not meet its target.
func verdict(met bool) error {
	if !met {
		return errMissed
	}
	return nil
}
