package meta

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/text"
	"awr/reader/internal/dom"
)

// Traits lists what could make a page grow in a browser, in a form that pages of one site share.
// The scripts are its code and frames. The hooks are the places that code could fill.
func Traits(root *html.Node, resolve func(string) (string, bool)) (scripts, hooks []string) {
	isScript, isHook := map[string]bool{}, map[string]bool{}
	for n := range dom.Elements(root) {
		if dom.Is(n, atom.Script, atom.Iframe, atom.Frame) && dom.Attr(n, "src") != "" {
			address, _ := resolve(dom.Attr(n, "src"))
			isScript[n.Data+" "+address] = true
		} else if code := dom.Attr(n, "onload") + dom.Attr(n, "srcdoc"); code != "" {
			isScript[digest(code)] = true
		} else if n.DataAtom == atom.Script && !strings.Contains(dom.Attr(n, "type"), "ld+json") {
			isScript[digest(dom.Text(n))] = true // Data for a script counts as code.
		}
		for _, attr := range n.Attr {
			if strings.HasPrefix(attr.Key, "data-") || strings.HasPrefix(attr.Key, "hx-") {
				isHook[n.Data+" "+attr.Key] = true
			}
		}
		if n.Namespace == "" && (strings.Contains(n.Data, "-") || n.DataAtom == atom.Template || isWaiting(n)) {
			isHook[withoutDigits(n.Data+"#"+dom.Attr(n, "id")+"."+dom.Attr(n, "class")+" in "+n.Parent.Data)] = true
		}
	}
	return slices.Sorted(maps.Keys(isScript)), slices.Sorted(maps.Keys(isHook))
}

func digest(code string) string { return fmt.Sprintf("code %.12x", sha256.Sum256([]byte(code))) }

func withoutDigits(s string) string { return strings.Join(strings.FieldsFunc(s, unicode.IsDigit), "") }

var placeholder = text.Pattern(`(?i)^\W*(loading|please wait|fetching)\b[^.]{0,30}\W*$|^[\s.…]*$`)

// isWaiting recognises a container that is empty, or that holds only a placeholder.
func isWaiting(n *html.Node) bool {
	if !dom.Is(n, atom.Div, atom.Section, atom.Main, atom.Article, atom.Span, atom.P, atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Tbody, atom.Pre, atom.Code, atom.Output, atom.Figure) {
		return false
	}
	if dom.Is(n, atom.Span, atom.P) && !dom.Has(n, "id") && (n.FirstChild != nil && n.DataAtom == atom.Span || !dom.Has(n, "class")) {
		return false // A highlighted space, or a stray tag.
	}
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode || child.Type == html.TextNode && !text.IsBlank(child.Data) && (len(child.Data) > 100 || !placeholder().MatchString(child.Data)) {
			return false
		}
	}
	return n.DataAtom != atom.Span || !isAnchor(n)
}

// isAnchor recognises an empty span that is only there for links to lead to.
func isAnchor(span *html.Node) bool {
	next := dom.NextElement(span)
	for next != nil && next.DataAtom == atom.Span && next.FirstChild == nil {
		next = dom.NextElement(next)
	}
	standsAlone := span.NextSibling == nil || span.NextSibling.Type != html.TextNode || text.IsBlank(span.NextSibling.Data)
	return dom.HasClass(span, "target") || dom.HeadingLevel(span.Parent) > 0 || span.Parent.DataAtom == atom.Dt || standsAlone && next != nil && (dom.HeadingLevel(next) > 0 || dom.Is(next, atom.Section, atom.Dl))
}
