package clean

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/internal/base/rank"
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
	"check": "✓", "checkmark": "✓", "tick": "✓", "done": "✓", "yes": "✓", "ok": "✓",
	"x": "✗", "xmark": "✗", "times": "✗", "cross": "✗", "close": "✗", "cancel": "✗", "no": "✗", "ban": "✗",
	"minus": "–", "dash": "–",
}

// spellSign writes out the tick or cross of a cell that holds only an icon with no name.
func (c *cleaner) spellSign(cell *html.Node) {
	sign, left := "", maxSignNodes
	for n := cell; n != nil; n, left = dom.Next(n, cell), left-1 {
		if _, isMarked := c.marks[n]; left == 0 || isMarked && n != cell || dom.Is(n, atom.A, atom.Button, atom.Input) || dom.Has(n, "onclick") {
			return
		}
		if n.Type == html.TextNode {
			// An icon font draws a picture in place of its name.
			if word := strings.TrimSpace(n.Data); strings.Contains(dom.Attr(n.Parent, "class"), "material-") {
				sign = cmp.Or(sign, signNamed(word))
			} else if strings.ContainsFunc(word, func(r rune) bool { return r != '\u00a0' && (r < 0xe000 || r > 0xf8ff) }) {
				return
			}
		} else if n != cell && (graphicName(n) != "" && dom.Attr(n, "aria-hidden") != "true" || isHidden(n)) {
			return
		} else {
			sign = cmp.Or(sign, signOf(n))
		}
	}
	if sign != "" {
		dom.SetText(cell, sign)
	}
}

func signOf(n *html.Node) (sign string) {
	for _, attribute := range n.Attr {
		switch value := attribute.Val; attribute.Key {
		case "class", "data-icon", "data-lucide", "data-feather", "data-testid", "icon", "name":
			for name := range strings.FieldsSeq(value[:min(len(value), maxName)]) {
				sign = cmp.Or(sign, signNamed(name))
			}
		case "href", "src": // A sprite's symbol, or a file.
			value, _, _ = strings.Cut(value[max(0, len(value)-maxName):], "?")
			sign = cmp.Or(sign, signNamed(path.Base(strings.ReplaceAll(value, "#", "/"))))
		}
	}
	return sign
}

// signNamed reads a name such as fa-circle-check or CloseIcon. One with any other word is not a sign.
func signNamed(name string) (sign string) {
	for _, word := range rank.Words(name) {
		word = strings.ToLower(strings.TrimRight(word, "0123456789"))
		if word == "" || strings.Contains(iconFiller, " "+word+" ") {
			continue
		}
		if sign != "" || signs[word] == "" {
			return ""
		}
		sign = signs[word]
	}
	return sign
}
