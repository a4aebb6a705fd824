package clean

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/dom"
)

// The classes of the common code editors: of the widget, and of the part that holds its lines.
var (
	editorClasses = []string{"cm-editor", "CodeMirror", "monaco-editor", "ace_editor"}
	linesClasses  = []string{"cm-content", "CodeMirror-code", "view-lines", "ace_text-layer"}
)

func hasAnyClass(n *html.Node, classes []string) bool {
	return slices.ContainsFunc(classes, func(class string) bool { return dom.HasClass(n, class) })
}

// linesOf returns the part of an editor within a listing that holds the code, unless there are several.
func linesOf(listing *html.Node) (lines *html.Node) {
	for n := range dom.Elements(listing) {
		if n.DataAtom == atom.Div && hasAnyClass(n, linesClasses) {
			if lines != nil {
				return nil
			}
			lines = n
		}
	}
	return lines
}

// isListing recognises code that is in no pre: an editor, or a box that holds nothing but lines.
// In a live tab, an editor that takes input stays a field.
func (c *cleaner) isListing(box *html.Node) bool {
	class := dom.Attr(box, "class")
	if class == "" {
		return false
	}
	if hasAnyClass(box, editorClasses) {
		lines := linesOf(box)
		return lines != nil && (!c.Live || dom.Attr(lines, "contenteditable") == "false")
	}
	if !containsAny(strings.ToLower(class), "code", "fragment", "highlight", "listing") || !isNamed(box, "code", "fragment", "highlight", "listing") {
		return false
	}
	lines := 0
	for n := range box.ChildNodes() {
		switch {
		case n.Type == html.CommentNode || isSpace(n) || n.Type == html.ElementNode && isHidden(n):
		case n.DataAtom == atom.Div && (dom.HasClass(n, "line") || strings.HasSuffix(dom.Attr(n, "class"), "code-line")),
			n.DataAtom == atom.Pre && !strings.Contains(dom.Text(n), "\n"):
			lines++
		default:
			return false
		}
	}
	return lines > 1
}
