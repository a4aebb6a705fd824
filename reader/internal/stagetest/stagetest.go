// Package stagetest makes the input of a stage for its tests.
package stagetest

import (
	"strings"

	"golang.org/x/net/html"

	"awr/internal/base/weburl"
	"awr/reader/internal/clean"
)

const address = "https://harbour.example/page"

// Parse returns the tree of a page.
func Parse(source string) *html.Node {
	root, _ := html.Parse(strings.NewReader(source)) // Only the reader could fail.
	return root
}

// Clean returns a page as the cleaning stage leaves it.
func Clean(source string) *clean.Document {
	return clean.Page(Parse(source), clean.Options{URL: address, Base: address, Resolver: weburl.NewResolver(address, "utf-8")})
}
