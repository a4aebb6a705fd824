// Command extract runs another Go library over HTML files, one after another:
//
//	extract readability|markdown FILE...
//
// It is in a module of its own, so that awr does not depend on its peers.
package main

import (
	"fmt"
	"io"
	"log"
	"net/url"
	"os"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
)

var origin = &url.URL{Scheme: "https", Host: "pages.example"}

func mainText(page io.Reader) error {
	article, err := readability.FromReader(page, origin)
	if err != nil {
		return err
	}
	return article.RenderText(io.Discard)
}

var markdown = converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), table.NewTablePlugin()))

func wholeMarkdown(page io.Reader) error {
	_, err := markdown.ConvertReader(page, converter.WithDomain(origin.String()))
	return err
}

func main() {
	libraries := map[string]func(io.Reader) error{"readability": mainText, "markdown": wholeMarkdown}
	if len(os.Args) < 3 || libraries[os.Args[1]] == nil {
		log.Fatal("usage: extract readability|markdown FILE...")
	}
	converted := 0
	for _, path := range os.Args[2:] {
		file, err := os.Open(path)
		if err != nil {
			log.Fatal(err)
		}
		if libraries[os.Args[1]](file) == nil {
			converted++
		}
		_ = file.Close()
	}
	fmt.Println(converted, "pages converted")
}
