package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"awr/internal/base/text"
)

func init() { register("find-recall", findRecall) }

const namesTried, namesTarget = 200, 0.95

//go:embed testdata/questions.tsv
var questions string

type hit struct{ URL, Text string }

// findRecall asks a manual for names that it defines, and for the questions that its pages answer.
func findRecall(ctx context.Context, tools *toolbox) error {
	if *siteDir == "" {
		return errNoSite
	}
	source, err := filepath.Abs(*siteDir)
	if err != nil {
		return err
	}
	folder := filepath.Join(tools.scratch, "searched")
	if _, err := tools.awr().run(ctx, "crawl", source, "--include", "*.html", "--max-pages", "0", "--out", folder); err != nil {
		return err
	}
	var failure error
	isFound := func(query string, isRight func(hit) bool) int {
		var answer struct{ Hits []hit }
		failure = errors.Join(failure, tools.awr().decode(ctx, &answer, "find", "--state", folder, "--max-tokens", "0", "--json", "--", query))
		if slices.ContainsFunc(answer.Hits[:min(len(answer.Hits), 3)], isRight) {
			return 1
		}
		fmt.Println("  missed:", query)
		return 0
	}
	defined, err := definitions(source)
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(defined))
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	names = names[:min(len(names), namesTried)]
	found, asked, answered := 0, 0, 0
	for _, name := range names {
		found += isFound(name, func(h hit) bool {
			return slices.ContainsFunc(defined[name], func(start string) bool { return strings.Contains(text.Letters(h.Text), start) })
		})
	}
	for line := range strings.Lines(questions) {
		question, list, _ := strings.Cut(line, "\t")
		if pages := strings.Fields(list); len(pages) > 0 && exists(filepath.Join(source, pages[0])) {
			asked++
			answered += isFound(question, func(h hit) bool {
				return slices.ContainsFunc(pages, func(page string) bool { return strings.Contains(h.URL, "/"+page) })
			})
		}
	}
	fmt.Printf("In the top three: the definitions of %d of %d names (target: %.0f%%), and a right page for %d of %d questions.\n", found, len(names), 100*namesTarget, answered, asked)
	return errors.Join(failure, verdict(float64(found) >= namesTarget*float64(len(names))))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// definitions reads from a Sphinx or DocBook manual's own markup how the description of each name starts.
func definitions(dir string) (map[string][]string, error) {
	defined := map[string][]string{}
	add := func(name string, description *goquery.Selection) {
		if letters := []rune(text.Letters(description.First().Text())); name != "" && len(letters) >= 20 {
			defined[name] = append(defined[name], string(letters[:min(len(letters), 40)]))
		}
	}
	return defined, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".html" {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		page, err := goquery.NewDocumentFromReader(file)
		if err != nil {
			return err
		}
		for _, term := range page.Find("dt[id]").EachIter() {
			name := term.Find("code.function, code.varname").First().Text()
			if term.HasClass("py") || term.HasClass("c") {
				name = strings.TrimPrefix(term.AttrOr("id", ""), "c.")
			}
			add(name, term.NextAllFiltered("dd").First().Find("p"))
		}
		for _, signature := range page.Find("p.func_signature").EachIter() {
			add(signature.Find("code.function").First().Text(), signature.NextAllFiltered("p:not(.func_signature)"))
		}
		return nil
	})
}
