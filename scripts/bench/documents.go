package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
)

func init() { register("documents", documents) }

var documentsDir = flag.String("documents", "", "`folder` of PDFs and Office files")

var errNoDocuments = errors.New("not run, since it needs documents: make bench DOCUMENTS=DIR")

const pdfTarget, officeTarget = 0.1, 0.2

// documents compares the CPU for each PDF, and for all other documents in one run. No tool recognises pictures.
func documents(ctx context.Context, tools *toolbox) error {
	if *documentsDir == "" {
		return errNoDocuments
	}
	python := tool{name: "peer", path: filepath.Join(tools.root, ".tools", "documents", "bin", "python"), dir: tools.scratch, env: []string{"OMP_NUM_THREADS=1"}, limit: crawlLimit}
	if !exists(python.path) {
		return errors.New("the peers are not installed: run scripts/install-peers.sh")
	}
	dir, err := filepath.Abs(*documentsDir)
	if err != nil {
		return err
	}
	named := func(endings ...string) (paths []string) {
		for _, ending := range endings {
			found, _ := filepath.Glob(filepath.Join(dir, "*."+ending))
			paths = append(paths, found...)
		}
		return paths
	}
	awr, met := tools.awr(), true
	awr.env = []string{"PATH="}
	compare := func(what, peer string, target float64, paths ...string) error {
		used, err := measure(min(*rounds, 3),
			awr.entrant(ctx, "awr", slices.Concat([]string{"convert", "--out", what + ".out"}, paths)...),
			python.entrant(ctx, peer, slices.Concat([]string{filepath.Join(tools.root, "scripts", "bench", "peers", "run_documents.py"), peer}, paths)...))
		if err == nil {
			fmt.Printf("%s: %.3f× the CPU of %s (target: at most %.1f×).\n", what, ratio(used[0].cpu, used[1].cpu), peer, target)
			met = met && ratio(used[0].cpu, used[1].cpu) <= target
		}
		return err
	}
	for _, path := range named("pdf") {
		err = errors.Join(err, compare(filepath.Base(path), "pymupdf4llm", pdfTarget, path))
	}
	if others := named("docx", "xlsx", "pptx", "epub", "csv"); len(others) > 0 {
		err = errors.Join(err, compare(fmt.Sprint(len(others), " other files"), "markitdown", officeTarget, others...))
	}
	return errors.Join(err, verdict(met))
}
