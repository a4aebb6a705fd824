// Command bench measures awr beside its peers. Run it with 'make bench'.
//
// Each benchmark is a file that calls [register]. Arguments select benchmarks by name.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
)

// benchmark prints its figures, and fails if it cannot run or misses its target.
type benchmark func(ctx context.Context, tools *toolbox) error

var benchmarks = map[string]benchmark{}

func register(name string, run benchmark) { benchmarks[name] = run }

var errMissed = errors.New("the target is missed")

var rounds = flag.Int("rounds", 7, "timed runs of each tool")

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func lacksInput(err error) bool {
	return errors.Is(err, errNoPages) || errors.Is(err, errNoSamples) || errors.Is(err, errNoSite) || errors.Is(err, errNoDocuments)
}

func run(names []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	known := slices.Sorted(maps.Keys(benchmarks))
	if len(names) == 0 {
		names = known
	}
	for _, name := range names {
		if benchmarks[name] == nil {
			return fmt.Errorf("no benchmark %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	if *rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	tools, err := newToolbox(ctx)
	if err != nil {
		return err
	}
	defer tools.close()
	fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), tools.browser)
	var failures []error
	for _, name := range names {
		fmt.Printf("\n%s\n", name)
		if err := benchmarks[name](ctx, tools); lacksInput(err) && flag.NArg() == 0 {
			fmt.Println(err)
		} else if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
		}
	}
	return errors.Join(failures...)
}
