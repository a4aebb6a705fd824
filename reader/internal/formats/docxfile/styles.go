package docxfile

import (
	"cmp"
	"strconv"
	"strings"

	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/office"
	"awr/reader/internal/formats/unpack"
)

// maxBases is the longest chain of styles that are based on each other.
const maxBases = 20

// style is a named one, with what it has from those that it is based on.
type style struct {
	id string
	// outline is 1 for a title, 2 for a first heading, and 0 for body text.
	outline         int
	isCode, isQuote bool
	// list and level are those of its numbering, or "".
	list, level string
	run         runFormat
}

type runFormat struct {
	unpack.Style
	isHidden bool
}

type styles struct {
	byID map[string]*style
	// usual is the ID of that of a paragraph which names none.
	usual string
	// isTyped is set if ordinary text is in a font for code.
	isTyped bool
}

func readStyles(root *archive.Node) styles {
	all, nodes := styles{byID: map[string]*style{}}, map[string]*archive.Node{}
	for n := range root.Each("style") {
		if nodes[n.Attr("styleId")] = n; n.Is("default") && n.Attr("type") == "paragraph" {
			all.usual = n.Attr("styleId")
		}
	}
	for id, n := range nodes {
		chain := []*archive.Node{n}
		for base := nodes[n.Val("basedOn")]; base != nil && len(chain) < maxBases; base = nodes[base.Val("basedOn")] {
			chain = append(chain, base)
		}
		s := &style{id: id}
		for i := len(chain) - 1; i >= 0; i-- {
			s.apply(chain[i])
		}
		all.byID[id] = s
	}
	all.isTyped = all.named(all.usual).run.Code || office.IsMonospace(root.Get("docDefaults").Find("rFonts").Attr("ascii"))
	return all
}

func (s *style) apply(n *archive.Node) {
	// Word keeps the names of its own styles in English.
	name := strings.ToLower(n.Val("name"))
	switch level, err := strconv.Atoi(strings.TrimPrefix(name, "heading ")); {
	case err == nil && name[0] == 'h':
		s.outline = level + 1
	case name == "title":
		s.outline = 1
	case name == "subtitle":
		s.outline = 0
	default:
		s.outline = s.headingLevel(n.Get("pPr"))
	}
	s.isCode = s.isCode || name == "source code" || name == "code" || name == "code block" || strings.Contains(name, "preformatted")
	s.isQuote = s.isQuote || strings.HasSuffix(name, "quote") || name == "quotations"
	s.list, s.level = cmp.Or(n.Val("pPr", "numPr", "numId"), s.list), cmp.Or(n.Val("pPr", "numPr", "ilvl"), s.level)
	s.run.apply(n.Get("rPr"))
}

func (all styles) named(id string) *style { return cmp.Or(all.byID[id], &style{}) }

// headingLevel is the style's outline, unless a paragraph's own format has another.
func (s *style) headingLevel(format *archive.Node) int {
	const bodyText = 9
	switch level := format.Get("outlineLvl"); {
	case level == nil:
		return s.outline
	case level.Int("val") >= bodyText:
		return 0
	default:
		return level.Int("val") + 2
	}
}

// ofRun leaves out a paragraph's own emphasis, which sets no word apart.
func (all styles) ofRun(format *archive.Node, paragraph *style) runFormat {
	run := all.named(format.Val("rStyle")).run
	run.Code, run.isHidden = run.Code || paragraph.run.Code, run.isHidden || paragraph.run.isHidden
	run.apply(format)
	run.Code = run.Code && !all.isTyped
	return run
}

func (f *runFormat) apply(format *archive.Node) {
	for n := range format.Each("") {
		switch n.Name {
		case "b":
			f.Bold = isOn(n)
		case "i":
			f.Italic = isOn(n)
		case "strike", "dstrike":
			f.Struck = isOn(n) || f.Struck && n.Name == "dstrike"
		case "vanish":
			f.isHidden = isOn(n)
		case "vertAlign":
			f.Raised, f.Lowered = n.Attr("val") == "superscript", n.Attr("val") == "subscript"
		case "rFonts":
			if font := cmp.Or(n.Attr("asciiTheme"), n.Attr("ascii")); font != "" {
				f.Code = office.IsMonospace(font)
			}
		}
	}
}

func isOn(n *archive.Node) bool {
	value := n.Attr("val")
	return n != nil && value != "0" && value != "false" && value != "off"
}
