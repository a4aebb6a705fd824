//go:build !unix

package main

import "os"

// peakBytes is not known here, so the memory benchmarks cannot meet their targets.
func peakBytes(*os.ProcessState) int64 { return 0 }
