package clean

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/rank"
	"awr/internal/base/text"
	"awr/reader/internal/dom"
)

const (
	// maxSignNodes is the most nodes in a cell that is looked at for a lone icon.
	maxSignNodes = 24
	// iconFiller are the words of an icon's name that give its set or its look.
	iconFiller = " fa fas bi icon icons ico glyphicon lucide mdi ti tabler ri ph feather octicon dashicons la las ion md ios pi el anticon bx bxs hero heroicon" +
		" heroicons uil zmdi eva gg ic i svg png gif webp circle circled square fill filled line outline outlined solid alt lg sm small big mark bold thick o" +
		" round rounded sharp sign symbol simple green red grey gray baseline mini "
)

var signs = map[string]string{
	"check": "✓", "check2": "✓", "checkmark": "✓", "tick": "✓", "done": "✓", "yes": "✓", "ok": "✓",
	"x": "✗", "xmark": "✗", "times": "✗", "cross": "✗", "close": "✗", "cancel": "✗", "no": "✗", "ban": "✗",
	"minus": "–", "dash": "–",
}

// spellSign writes out the tick or cross of a cell that holds only an icon with no name. Anything
// else in the cell, or a second meaning, leaves it as it is.
func (c *cleaner) spellSign(cell *html.Node) {
	var found []string
	for n, left := cell.FirstChild, maxSignNodes; n != nil; n, left = dom.Next(n, cell), left-1 {
		_, isMarked := c.marks[n]
		word := strings.TrimSpace(n.Data)
		switch {
		case left == 0 || isMarked:
			return
		case n.Type == html.ElementNode:
			isDrawing := n.Namespace == "svg" || dom.Is(n, 0, atom.Span, atom.I, atom.Em, atom.Div, atom.P, atom.Center, atom.Img)
			if !isDrawing || isField(n) || dom.Has(n, "onclick") || isHidden(n) || isSpeck(n) || graphicName(n) != "" && dom.Attr(n, "aria-hidden") != "true" {
				return
			}
			found = append(found, signsOf(n)...)
		case n.Type != html.TextNode || !strings.ContainsFunc(word, func(r rune) bool { return !unicode.Is(unicode.Co, r) }):
		case containsAny(dom.Attr(n.Parent, "class"), "material-icons", "material-symbols") && signNamed(word) != "":
			found = append(found, signNamed(word)) // An icon font draws a picture in place of its name.
		default:
			return
		}
	}
	if found = slices.Compact(slices.DeleteFunc(found, text.IsBlank)); len(found) == 1 {
		dom.SetText(cell, found[0])
	}
}

func signsOf(n *html.Node) (found []string) {
	for _, attribute := range n.Attr {
		switch value := attribute.Val; attribute.Key {
		case "class", "data-icon", "data-lucide", "data-feather", "data-testid", "icon", "name":
			for name := range strings.FieldsSeq(value[:min(len(value), maxName)]) {
				found = append(found, signNamed(name))
			}
		case "href", "src": // A sprite's symbol, or a file. One of two letters may be a flag or a spacer.
			value, _, _ = strings.Cut(value[max(0, len(value)-maxName):], "?")
			if name := path.Base(strings.ReplaceAll(value, "#", "/")); len(strings.TrimSuffix(name, path.Ext(name))) > 2 {
				found = append(found, signNamed(name))
			}
		}
	}
	return found
}

// signNamed reads a name such as fa-circle-check or CloseIcon. One with any other word is not a sign.
func signNamed(name string) (sign string) {
	for _, word := range rank.Words(name) {
		word = strings.ToLower(word)
		if strings.Trim(word, "0123456789") == "" || strings.Contains(iconFiller, " "+word+" ") {
			continue
		}
		if sign != "" || signs[word] == "" {
			return ""
		}
		sign = signs[word]
	}
	return sign
}
