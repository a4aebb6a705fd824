// Command trainer runs the reader over labelled pages for scripts/train/fit.py.
//
//	trainer dump PAGES OUT     writes OUT/names.json, OUT/features.f32 and OUT/blocks.jsonl
//	trainer apply PAGES FOLDS  converts each page with the model that FOLDS, a JSON object,
//	                           names for its ID, and prints its main content as a JSON line
package main

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"awr/reader"
	"awr/reader/internal/blocks"
	"awr/reader/internal/dom"
	"awr/reader/internal/region"
)

func main() {
	commands := map[string]func(pages, path string) error{"dump": dump, "apply": apply}
	if len(os.Args) != 4 || commands[os.Args[1]] == nil {
		log.Fatal("usage: trainer dump PAGES OUT | trainer apply PAGES FOLDS")
	}
	if err := commands[os.Args[1]](os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func dump(pages, out string) error {
	var features []byte
	var lines strings.Builder
	var texts []string
	region.Score = func(block *blocks.Block, values []float32) float32 {
		features, _ = binary.Append(features, binary.LittleEndian, values) // Floats always encode.
		texts = append(texts, textOf(block.Node))
		return 1
	}
	err := convertAll(pages, func(string) { texts = []string{} }, func(id string, _ *reader.Page) error {
		return json.NewEncoder(&lines).Encode(map[string]any{"id": id, "blocks": texts})
	})
	if err != nil {
		return err
	}
	names, err := json.Marshal(region.FeatureNames())
	return errors.Join(err,
		os.WriteFile(filepath.Join(out, "names.json"), names, 0o666),
		os.WriteFile(filepath.Join(out, "features.f32"), features, 0o666),
		os.WriteFile(filepath.Join(out, "blocks.jsonl"), []byte(lines.String()), 0o666))
}

func textOf(block *html.Node) string {
	var text strings.Builder
	for n := block; n != nil; n = dom.Next(n, block) {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		} else if dom.IsBlock(n) || n.Data == "br" {
			text.WriteByte(' ')
		}
	}
	return text.String()
}

func apply(pages, foldsPath string) error {
	var folds map[string]string
	content, err := os.ReadFile(foldsPath)
	if err == nil {
		err = json.Unmarshal(content, &folds)
	}
	if err != nil {
		return err
	}
	models := map[string]*region.Model{}
	for _, path := range folds {
		if models[path] != nil {
			continue
		}
		if content, err = os.ReadFile(path); err != nil {
			return err
		}
		if models[path], err = region.ParseModel(content); err != nil {
			return err
		}
	}
	return convertAll(pages, func(id string) {
		region.Score = func(_ *blocks.Block, features []float32) float32 { return models[folds[id]].Predict(features) }
	}, func(id string, page *reader.Page) error {
		page.Regions = slices.DeleteFunc(page.Regions, func(r reader.Region) bool { return r.Name != region.Main.String() })
		_, content, _ := strings.Cut(page.Markdown(), "\n## "+region.Main.String()+"\n")
		return json.NewEncoder(os.Stdout).Encode(map[string]string{"id": id, "main": content})
	})
}

// convertAll converts the pages that truth.jsonl.gz lists, calling before and after each.
func convertAll(pages string, before func(id string), after func(id string, page *reader.Page) error) error {
	return readGzip(filepath.Join(pages, "truth.jsonl.gz"), func(list io.Reader) error {
		for decoder := json.NewDecoder(list); decoder.More(); {
			var entry struct{ ID, URL string }
			if err := decoder.Decode(&entry); err != nil {
				return err
			}
			before(entry.ID)
			err := readGzip(filepath.Join(pages, "html", entry.ID+".html.gz"), func(source io.Reader) error {
				page, err := reader.ConvertReader(context.Background(), source, reader.Options{BaseURL: entry.URL})
				if err != nil {
					return err
				}
				return after(entry.ID, page)
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func readGzip(path string, use func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := gzip.NewReader(bufio.NewReader(file))
	if err == nil {
		err = use(content)
	}
	if err != nil {
		return &os.PathError{Op: "read", Path: path, Err: err}
	}
	return nil
}
