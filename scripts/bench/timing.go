package main

import (
	"fmt"
	"os"
	"slices"
	"text/tabwriter"
	"time"
)

// contender is one tool's way of doing the job that is timed.
type contender struct {
	name string
	run  func() error
}

// timings are the times of one contender's runs, in ascending order.
type timings []time.Duration

func (t timings) median() time.Duration { return (t[(len(t)-1)/2] + t[len(t)/2]) / 2 }

func (t timings) ratioTo(other timings) float64 { return float64(t.median()) / float64(other.median()) }

// race times the contenders in turns, so that a change in load falls on all alike, and
// prints the results. A first round fills the disk cache and is not counted.
func race(contenders ...contender) ([]timings, error) {
	results := make([]timings, len(contenders))
	for round := range *rounds + 1 {
		for turn := range contenders {
			i := (round + turn) % len(contenders)
			// Whatever the last tool left shutting down must not slow this one.
			time.Sleep(300 * time.Millisecond)
			started := time.Now()
			if err := contenders[i].run(); err != nil {
				return nil, err
			}
			if round > 0 {
				results[i] = append(results[i], time.Since(started))
			}
		}
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "tool\tmedian of %d\tfastest\tslowest\n", *rounds)
	for i, times := range results {
		slices.Sort(times)
		fmt.Fprintf(table, "%s\t%.3f s\t%.3f s\t%.3f s\n", contenders[i].name, times.median().Seconds(), times[0].Seconds(), times[len(times)-1].Seconds())
	}
	return results, table.Flush()
}
