// Command trainer runs the reader over labelled pages for scripts/train/fit.py.
//
//	trainer PAGES MODELS OUT
//
// MODELS is a JSON object that lists, for a page's ID, the model files of the passes that are fitted
// so far. The features of the next pass go to OUT/names.json, OUT/features.f32 and OUT/blocks.jsonl.
// If no pass is left, each line of the last file has the page's main content.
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
	if len(os.Args) != 4 {
		log.Fatal("usage: trainer PAGES MODELS OUT")
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func run(pages, modelsPath, out string) error {
	models, err := readModels(modelsPath)
	if err != nil {
		return err
	}
	var (
		features     []byte
		lines        strings.Builder
		texts, names []string
	)
	dump := func(block *blocks.Block, values []float32) float32 {
		features, _ = binary.Append(features, binary.LittleEndian, values) // Floats always encode.
		texts = append(texts, textOf(block.Node))
		return 1
	}
	err = convertAll(pages, func(id string) {
		texts = []string{}
		for pass := range region.Scorers {
			switch fitted := models[id]; {
			case pass < len(fitted):
				region.Scorers[pass] = func(_ *blocks.Block, values []float32) float32 { return fitted[pass].Predict(values) }
			case pass == len(fitted):
				region.Scorers[pass], names = dump, region.FeatureNames(pass)
			default:
				region.Scorers[pass] = func(*blocks.Block, []float32) float32 { return 1 }
			}
		}
	}, func(id string, page *reader.Page) error {
		page.Regions = slices.DeleteFunc(page.Regions, func(r reader.Region) bool { return r.Name != region.Main.String() })
		_, content, _ := strings.Cut(page.Markdown(), "\n## "+region.Main.String()+"\n")
		return json.NewEncoder(&lines).Encode(map[string]any{"id": id, "blocks": texts, "main": content})
	})
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(names)
	return errors.Join(err,
		os.WriteFile(filepath.Join(out, "names.json"), encoded, 0o666),
		os.WriteFile(filepath.Join(out, "features.f32"), features, 0o666),
		os.WriteFile(filepath.Join(out, "blocks.jsonl"), []byte(lines.String()), 0o666))
}

func readModels(listPath string) (map[string][]*region.Model, error) {
	var paths map[string][]string
	content, err := os.ReadFile(listPath)
	if err == nil {
		err = json.Unmarshal(content, &paths)
	}
	models, parsed := map[string][]*region.Model{}, map[string]*region.Model{}
	for id := range paths {
		for pass, path := range paths[id] {
			if parsed[path] == nil && err == nil {
				if content, err = os.ReadFile(path); err == nil {
					parsed[path], err = region.ParseModel(pass, content)
				}
			}
			models[id] = append(models[id], parsed[path])
		}
	}
	return models, err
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
