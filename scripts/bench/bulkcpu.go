package main

import (
	"context"
	"fmt"
	"slices"
)

func init() { register("bulk-cpu", bulkCPU) }

// bulkCPU compares user and system time over real pages. Only awr writes its results.
func bulkCPU(ctx context.Context, tools *toolbox) error {
	pages, err := tools.realPages()
	if err != nil {
		return err
	}
	peer, err := tools.build(ctx, "extract")
	if err != nil {
		return err
	}
	used, err := measure(*rounds,
		tools.converting(ctx, "awr", slices.Concat([]string{"--jobs", "1"}, pages)...),
		peer.entrant(ctx, "go-readability", slices.Concat([]string{"readability"}, pages)...),
		peer.entrant(ctx, "html-to-markdown", slices.Concat([]string{"markdown"}, pages)...),
	)
	if err != nil {
		return err
	}
	fmt.Printf("awr takes %.2f× the CPU of go-readability and %.2f× that of html-to-markdown (target: at most 1× of each).\n",
		ratio(used[0].cpu, used[1].cpu), ratio(used[0].cpu, used[2].cpu))
	return verdict(used[0].cpu <= min(used[1].cpu, used[2].cpu))
}
