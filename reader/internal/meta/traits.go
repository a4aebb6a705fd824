package meta

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/text"
	"awr/reader/internal/dom"
)

// Traits are what could make a page grow in a browser, in a form that pages of one site share.
type Traits struct {
	// Scripts are its code and frames, and Hooks the places that any code could fill.
	Scripts, Hooks []string
	// Names are those by which a script could pick it out: "#id", ".class", and "/name" from its path.
	Names map[string]bool
	// Files has the addresses of its scripts, and Inline the others' text.
	Files, Inline []string
}

// TraitsOf reads those of the page at a path.
func TraitsOf(root *html.Node, pagePath string, resolve func(string) (string, bool)) Traits {
	isScript, isHook := map[string]bool{}, map[string]bool{}
	t := Traits{Names: map[string]bool{"/" + strings.TrimSuffix(path.Base(pagePath), path.Ext(pagePath)): true}}
	for n := range dom.Elements(root) {
		t.Names["#"+dom.Attr(n, "id")] = true
		for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
			t.Names["."+class] = true
		}
		if dom.Is(n, atom.Script, atom.Iframe, atom.Frame) && dom.Attr(n, "src") != "" {
			address, _ := resolve(dom.Attr(n, "src"))
			if isScript[n.Data+" "+address] = true; n.DataAtom == atom.Script {
				t.Files = append(t.Files, address)
			}
		} else if code := dom.Attr(n, "onload") + dom.Attr(n, "srcdoc"); code != "" {
			isScript[digest(code)] = true
		} else if n.DataAtom == atom.Script && !strings.Contains(dom.Attr(n, "type"), "ld+json") {
			isScript[digest(dom.Text(n))] = true // Data for a script counts as code.
			t.Inline = append(t.Inline, dom.Text(n))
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
	t.Scripts, t.Hooks = slices.Sorted(maps.Keys(isScript)), slices.Sorted(maps.Keys(isHook))
	return t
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
