// Package jsonfile reads JSON, as one listing.
package jsonfile

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/budget"
	"awr/reader/internal/dom"
)

// Parse builds the tree of JSON.
func Parse(_ *budget.Budget, source []byte) (*html.Node, error) {
	code := dom.NewElement(atom.Pre, dom.NewText(string(source)))
	dom.Set(code, "data-lang", "json")
	return dom.NewElement(atom.Body, code), nil
}
