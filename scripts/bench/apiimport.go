package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func init() { register("api-import", apiImport) }

var samplesDir = flag.String("samples", "", "`folder` that holds API descriptions as NAME.FORMAT.json.gz")

var errNoSamples = errors.New("not run, since it needs API descriptions: make bench SAMPLES=DIR, with files as DIR/NAME.FORMAT.json.gz")

const (
	importTimeTarget   = 3 * time.Second
	importMemoryTarget = 500 << 20
	recallTarget       = 0.92
	queriesEnding      = ".queries.json.gz"
)

// apiImport imports each sample, and searches it if NAME.queries.json.gz lies beside it.
func apiImport(ctx context.Context, tools *toolbox) error {
	if *samplesDir == "" {
		return errNoSamples
	}
	dir, err := filepath.Abs(*samplesDir)
	if err != nil {
		return err
	}
	samples, err := filepath.Glob(filepath.Join(dir, "*.gz"))
	if samples = slices.DeleteFunc(samples, func(path string) bool { return strings.HasSuffix(path, queriesEnding) }); err != nil || len(samples) == 0 {
		return fmt.Errorf("%s holds no *.gz", dir)
	}
	met := true
	var entrants []entrant
	for _, path := range samples {
		file := filepath.Base(path)
		awr := tools.awr()
		awr.env = []string{"AWR_HOME=" + filepath.Join(tools.scratch, file)}
		args := []string{"api", "import", path, "--collection", "sample", "--json"}
		var report struct{ Tools int }
		if err := awr.decode(ctx, &report, args...); err != nil {
			return err
		}
		entrants = append(entrants, awr.entrant(ctx, fmt.Sprintf("%s, %d tools", file, report.Tools), args...))

		name, _, _ := strings.Cut(file, ".")
		recall, err := searchRecall(ctx, awr, filepath.Join(dir, name+queriesEnding))
		if errors.Is(err, os.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		fmt.Printf("%s: recall in the top 5 is %.3f (target: at least %.2f).\n", file, recall, recallTarget)
		met = met && recall >= recallTarget
	}
	used, err := measure(*rounds, entrants...)
	if err != nil {
		return err
	}
	fmt.Printf("Target: each under %s and %d MB.\n", importTimeTarget, importMemoryTarget>>20)
	return verdict(met && !slices.ContainsFunc(used, func(u usage) bool { return u.wall >= importTimeTarget || u.peakBytes >= importMemoryTarget }))
}

// searchRecall is the mean share of a query's expected tools that are among its first five results.
func searchRecall(ctx context.Context, awr tool, packed string) (float64, error) {
	unpacked := filepath.Join(awr.dir, "queries.json")
	if err := unpack(packed, unpacked); err != nil {
		return 0, err
	}
	var set struct {
		Queries []struct {
			Query    string
			Expected []string `json:"expected_tools"`
		}
	}
	data, err := os.ReadFile(unpacked)
	if err = errors.Join(err, json.Unmarshal(data, &set)); err != nil {
		return 0, fmt.Errorf("%s: %w", packed, err)
	}
	var sum float64
	for _, query := range set.Queries {
		var hits []struct{ Name string }
		if err := awr.decode(ctx, &hits, "api", "search", "--limit", "5", "--json", "--", query.Query); err != nil {
			return 0, err
		}
		for _, hit := range hits[:min(len(hits), 5)] {
			if slices.Contains(query.Expected, hit.Name) {
				sum += 1 / float64(len(query.Expected))
			}
		}
	}
	return sum / float64(len(set.Queries)), nil
}

// decode reads the JSON that the tool prints.
func (t tool) decode(ctx context.Context, into any, args ...string) error {
	out, err := t.run(ctx, args...)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(out), into)
}
