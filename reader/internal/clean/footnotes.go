package clean

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/reader/internal/dom"
)

// maxNoteDepth is how far below a footnote its anchor and its number may be.
const maxNoteDepth = 5

// fragmentOf returns the ID that target names, if it is a place on this page.
func (c *cleaner) fragmentOf(target string) (string, bool) {
	page, fragment, ok := strings.Cut(target, "#")
	if !ok || page != weburl.WithoutFragment(c.URL) {
		return "", false
	}
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	return fragment, true
}

// inPageLink handles the links within a page that are not for following: footnote
// markers, the arrows that lead back to them, and the permalinks of headings.
func (c *cleaner) inPageLink(n *html.Node, fragment, shown string) (kept content, handled bool) {
	target := c.byID[fragment]
	leadsBack := dom.Attr(n, "role") == "doc-backlink" || target != nil && isMarker(target)
	isSign := !text.HasWord(shown) && (shown != "" || dom.Find(n, atom.Img) == nil && !dom.Has(n, "aria-label"))
	if leadsBack && len(shown) < 4 && !c.isNoted(n) && text.HasWord(shown) {
		n.DataAtom = atom.Span // It is the only number that the note has.
		return c.container(n), true
	}
	isSign = isSign && !c.Live // A script may answer it, as with a cross that closes something.
	if leadsBack && len(shown) < 4 || isSign || c.inside.heading > 0 && !text.HasWord(shown) {
		return nothing, true
	}
	label := strings.Trim(shown, "[]() ")
	if target == nil || !isMarker(n) || len(label) > 12 || strings.ContainsAny(label, "[]\\`<") {
		return nothing, false
	}
	c.markNote(target, label)
	if n.Parent.DataAtom == atom.Sup {
		n.Parent.DataAtom = atom.Span
	}
	n.DataAtom, n.FirstChild, n.LastChild = atom.Data, nil, nil
	c.Footnotes[n] = label
	return inline, true
}

// isMarker reports whether n is set as a footnote's marker is.
func isMarker(n *html.Node) bool {
	return n.Data == "sup" || n.Parent != nil && n.Parent.Data == "sup" || n.Data == "a" && dom.Is(n.FirstChild, atom.Sup) ||
		dom.Attr(n, "role") == "doc-noteref" || strings.Contains(dom.Attr(n, "class"), "footnote-ref")
}

// markNote gives a label to the footnote that target is or begins.
func (c *cleaner) markNote(target *html.Node, label string) {
	var note *html.Node
	for n, depth := target, 0; n != nil && depth < 3; n, depth = n.Parent, depth+1 {
		if n.DataAtom == atom.Li {
			c.Footnotes[n] = label
			return
		}
		if note == nil && dom.HeadingLevel(n) > 0 {
			note = noteUnder(n, label)
		}
		if note == nil && dom.Is(n, atom.P, atom.Div, atom.Aside, atom.Dt) {
			note = n
		}
	}
	if _, marked := c.Footnotes[note]; note == nil || marked {
		return
	}
	c.Footnotes[note], c.notes = label, append(c.notes, note)
	// The note's own number gives way to the label.
	for first := range note.ChildNodes() {
		if !isSpace(first) {
			if strings.Trim(visibleText(first, maxName), "[](). ") == label {
				dom.Set(first, "hidden", "")
			}
			return
		}
	}
}

// noteUnder returns the paragraph under a heading that only numbers it, and hides that heading.
func noteUnder(heading *html.Node, label string) *html.Node {
	note := heading.NextSibling
	for note != nil && isSpace(note) {
		note = note.NextSibling
	}
	if !dom.Is(note, atom.P) || strings.Trim(visibleText(heading, maxName), "[](). ") != label {
		return nil
	}
	dom.Set(heading, "hidden", "")
	return note
}

func (c *cleaner) isNoted(n *html.Node) bool {
	for depth := 0; n != nil && depth < maxNoteDepth; n, depth = n.Parent, depth+1 {
		if c.Footnotes[n] != "" {
			return true
		}
	}
	return false
}

// labelNotes starts each cleaned footnote that is no list item with its label.
func (c *cleaner) labelNotes() {
	for _, note := range c.notes {
		line := note
		for dom.HoldsBlocks(line) {
			line = line.FirstChild
		}
		if line.FirstChild != nil && line.DataAtom != atom.Pre {
			marker := dom.NewElement(atom.Data)
			c.Footnotes[marker] = c.Footnotes[note]
			line.InsertBefore(dom.NewText(": "), line.FirstChild)
			line.InsertBefore(marker, line.FirstChild)
		}
		delete(c.Footnotes, note)
	}
}
