package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func init() { register("page-count", pageCount) }

// pageCountTarget is the most that ten times the pages may multiply peak memory by.
const pageCountTarget = 1.5

// pageCount converts one page of 10 KB again and again.
func pageCount(ctx context.Context, tools *toolbox) error {
	if err := tools.writePage("page.html", 20); err != nil {
		return err
	}
	var entrants []entrant
	for _, count := range []int{1000, 10000} {
		list := filepath.Join(tools.scratch, fmt.Sprint(count, ".txt"))
		if err := os.WriteFile(list, []byte(strings.Repeat("page.html\n", count)), 0o666); err != nil {
			return err
		}
		entrants = append(entrants, tools.converting(ctx, fmt.Sprint(count, " pages"), "--from", list))
	}
	used, err := measure(*rounds, entrants...)
	if err != nil {
		return err
	}
	larger := ratio(used[1].peakBytes, used[0].peakBytes)
	fmt.Printf("Ten times the pages take %.2f× the memory (target: at most %.1f×).\n", larger, pageCountTarget)
	return verdict(larger <= pageCountTarget)
}
