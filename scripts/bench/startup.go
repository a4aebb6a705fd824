package main

import (
	"context"
	"fmt"
	"time"
)

func init() { register("start-up", startUp) }

// startUpTarget is the most that 'awr resolve' may add to the start of a Go program.
const startUpTarget = 15 * time.Millisecond

func startUp(ctx context.Context, tools *toolbox) error {
	empty, err := tools.build(ctx, "empty")
	if err != nil {
		return err
	}
	if err := tools.writePage("page.html", 100); err != nil {
		return err
	}
	if _, err := tools.awr().run(ctx, "convert", "page.html", "--out", "state"); err != nil {
		return err
	}
	// The runs are short, so it takes more of them to see past the noise.
	used, err := measure(*rounds*20, tools.awr().entrant(ctx, "awr resolve", "resolve", "P1", "L200", "--state", "state"), empty.entrant(ctx, "empty program"))
	if err != nil {
		return err
	}
	extra := used[0].wall - used[1].wall
	fmt.Printf("awr resolve takes %s more than an empty program (target: under %s).\n", extra.Round(100*time.Microsecond), startUpTarget)
	return verdict(extra < startUpTarget)
}
