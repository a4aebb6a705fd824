package docxfile

import (
	"cmp"
	"strings"

	"awr/internal/base/text"
	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/office"
	"awr/reader/internal/formats/unpack"
)

// paragraph gathers the runs of one.
type paragraph struct {
	line  unpack.Line
	plain strings.Builder
	style *style
	// isProse is set if anything in it is not in a font for code.
	isProse bool
	// after has the text boxes and charts that are tied to it.
	after unpack.HTML
}

// field is text that Word works out from an instruction.
type field struct {
	instruction string
	showsResult bool
	link        string
}

func (s *story) paragraph(n *archive.Node) {
	format := n.Get("pPr")
	if s.open == nil {
		s.open = &paragraph{}
	}
	s.open.style = s.styles.named(cmp.Or(format.Val("pStyle"), s.styles.usual))
	s.runs(n, "")
	// Where its end was deleted, it runs on into the next.
	if format.Get("rPr", "del") != nil || format.Get("rPr", "moveFrom") != nil {
		s.isRevised = true
		return
	}
	s.endParagraph(format)
}

func (s *story) endParagraph(format *archive.Node) {
	p := s.open
	s.open = nil
	markup, plain := p.line.String(), p.plain.String()
	item := s.lists.next(format, p.style)
	level := p.style.headingLevel(format)
	isBlank := text.IsBlank(strings.ReplaceAll(markup, "<br>", ""))
	if isCode := level == 0 && item == nil && !p.isProse && (!isBlank || len(s.code) > 0); isCode && (p.style.isCode || !isSentence(plain)) {
		if s.code = append(s.code, plain); p.after.Len() == 0 {
			return
		}
		isBlank = true
	}
	if s.endListing(); item != nil && level > 0 && item.label != "" {
		markup = unpack.Escape(item.label) + " " + markup
	}
	switch {
	case isBlank:
	case level > 0 && s.isNested:
		s.out.Paragraph("<b>" + markup + "</b>")
	case level > 0:
		s.out.Heading(level, "", markup)
	case item != nil:
		s.out.Item(item.level, item.label, markup)
	case p.style.isQuote:
		s.out.Block("<blockquote>" + markup + "</blockquote>")
	default:
		s.out.Paragraph(markup)
	}
	s.out.Block(p.after.Markup())
}

// isSentence tells prose in a typewriter's font from code.
func isSentence(s string) bool {
	return strings.HasSuffix(strings.TrimSpace(s), ".") && strings.Count(s, " ") > 6 && !strings.ContainsAny(s, "=#{}/*_") && s[0] != ' '
}

func (s *story) runs(parent *archive.Node, link string) {
	for n := range parent.Each("") {
		switch n.Name {
		case "r":
			s.run(n, s.styles.ofRun(n.Get("rPr"), s.open.style), link)
		case "hyperlink":
			target := s.part.Link(n.Attr(":id"))
			if anchor := n.Attr("anchor"); target != "" && anchor != "" {
				target += "#" + anchor
			}
			s.runs(n, target)
		case "fldSimple":
			s.runs(n, linkOf(n.Attr("instr")))
		case "oMath":
			s.markup(office.Equation(n, false), "")
		case "oMathPara":
			for equation := range n.All("oMath") {
				s.markup(office.Equation(equation, true), "")
			}
		case "del", "moveFrom":
			s.isRevised = true
		case "pPr", "sdtPr":
		default:
			s.isRevised = s.isRevised || n.Name == "ins" || n.Name == "moveTo"
			s.runs(office.Chosen(n), link)
		}
	}
}

func (s *story) markup(markup, link string) {
	s.open.line.Markup(markup, link)
	s.open.isProse = s.open.isProse || markup != ""
}

func (s *story) run(run *archive.Node, format runFormat, link string) {
	for n := range run.Each("") {
		if n.Name == "fldChar" || n.Name == "instrText" {
			s.fieldPart(n)
			continue
		}
		format.Link = link
		if last := len(s.fields) - 1; last >= 0 {
			if format.Link = cmp.Or(link, s.fields[last].link); !s.fields[last].showsResult {
				continue
			}
		}
		switch kind, isReference := strings.CutSuffix(n.Name, "Reference"); {
		case isReference:
			s.markup(unpack.NoteMarker(s.notes.label(citedNote{kind, n.Attr("id")})), "")
		case format.isHidden:
		case n.Name == "drawing" || n.Name == "pict" || n.Name == "object":
			s.drawing(n, format.Link)
		case n.Name == "AlternateContent":
			s.run(office.Chosen(n), format, link)
		case n.Name == "ruby":
			s.runs(n.Get("rubyBase"), link)
			s.write("("+n.Get("rt").Texts("t", "")+")", format)
		default:
			s.write(textOf(n), format)
		}
	}
}

func (s *story) write(words string, format runFormat) {
	s.part.Package.Budget.Spend(len(format.Link), "the addresses of its links")
	s.open.plain.WriteString(words)
	s.open.isProse = s.open.isProse || !format.Code && !s.open.style.isCode && !text.IsBlank(words)
	s.open.line.Write(words, format.Style)
}

func textOf(n *archive.Node) string {
	switch n.Name {
	case "t":
		return n.Text()
	case "tab", "ptab":
		return "\t"
	case "br", "cr":
		return "\n"
	case "noBreakHyphen":
		return "-"
	case "sym":
		return symbolOf(n.Attr("font"), n.Attr("char"))
	}
	return ""
}

func (s *story) fieldPart(n *archive.Node) {
	const longest = 4000
	switch kind, last := n.Attr("fldCharType"), len(s.fields)-1; {
	case kind == "begin":
		s.fields = append(s.fields, field{})
		s.write(formValue(n.Get("ffData")), runFormat{})
	case last < 0:
	case kind == "separate":
		s.fields[last].showsResult, s.fields[last].link = true, linkOf(s.fields[last].instruction)
	case kind == "end":
		s.fields = s.fields[:last]
	case len(s.fields[last].instruction) < longest:
		s.fields[last].instruction += n.Text()
	}
}

// formValue returns the state of a form's checkbox or drop-down list, which has no text.
func formValue(form *archive.Node) string {
	if box := form.Get("checkBox"); box != nil {
		if isOn(cmp.Or(box.Get("checked"), box.Get("default"))) {
			return "☒ "
		}
		return "☐ "
	}
	left := form.Get("ddList", "result").Int("val")
	for entry := range form.Get("ddList").Each("listEntry") {
		if left--; left < 0 {
			return entry.Attr("val")
		}
	}
	return ""
}

var hyperlink = text.Pattern(`^\s*HYPERLINK\s+"([^"]+)"(?:\s+\\l\s+"([^"]+)")?`)

func linkOf(instruction string) string {
	parts := hyperlink().FindStringSubmatch(instruction)
	if parts == nil {
		return ""
	}
	return strings.TrimSuffix(parts[1]+"#"+parts[2], "#")
}

// drawing reads a picture's description into the paragraph, and any text and data after it.
func (s *story) drawing(parent *archive.Node, link string) {
	for n := range parent.Each("") {
		switch n.Name {
		case "docPr", "shape":
			s.markup(office.Description(n), link)
			s.drawing(n, link)
		case "txbxContent":
			(&story{document: s.document, part: s.part, out: &s.open.after, isNested: s.isNested}).read(n)
		case "txBody":
			s.open.after.Paragraph(s.part.Lines(n))
		case "textpath":
			s.write(n.Attr("string"), runFormat{})
		case "OLEObject":
			s.part.Package.Embedded++
		default:
			if n.Name != "graphicData" || !s.part.WriteGraphic(&s.open.after, n) {
				s.drawing(office.Chosen(n), link)
			}
		}
	}
}
