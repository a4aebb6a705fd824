package main

import (
	"context"
	"fmt"
	"slices"
)

func init() { register("bulk-jobs", bulkJobs) }

// bulkJobsTarget is the least speed-up that a second job must bring.
const bulkJobsTarget = 1.6

// bulkJobs needs two idle cores.
func bulkJobs(ctx context.Context, tools *toolbox) error {
	pages, err := tools.realPages()
	if err != nil {
		return err
	}
	used, err := measure(*rounds,
		tools.converting(ctx, "1 job", slices.Concat([]string{"--jobs", "1"}, pages)...),
		tools.converting(ctx, "2 jobs", slices.Concat([]string{"--jobs", "2"}, pages)...),
	)
	if err != nil {
		return err
	}
	speedUp := ratio(used[0].wall, used[1].wall)
	fmt.Printf("Two jobs are %.2f× as fast as one (target: at least %.1f×).\n", speedUp, bulkJobsTarget)
	return verdict(speedUp >= bulkJobsTarget)
}
