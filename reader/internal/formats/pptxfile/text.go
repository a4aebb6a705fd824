package pptxfile

import (
	"fmt"
	"strings"

	"awr/internal/base/text"
	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/unpack"
)

const levels = 9

// writeText writes a shape's paragraphs and lists.
func (s *slide) writeText(shape *archive.Node) {
	var (
		inherited []*archive.Node
		counts    [levels]int
	)
	for _, n := range s.lineage(shape) {
		inherited = append(inherited, n.Get("txBody", "lstStyle"))
	}
	if roleOf(shape) == "body" {
		inherited = append(inherited, s.master.Get("txStyles", "bodyStyle"))
	}
	for paragraph := range shape.Get("txBody").Each("p") {
		markup, level := s.Text(paragraph), min(max(paragraph.Get("pPr").Int("lvl"), 0), levels-1)
		if text.IsBlank(strings.ReplaceAll(markup, "<br>", "")) {
			continue
		}
		bullet := bulletOf(paragraph.Get("pPr"))
		for i := 0; bullet == nil && i < len(inherited); i++ {
			bullet = bulletOf(inherited[i].Get(fmt.Sprintf("lvl%dpPr", level+1)))
		}
		count := counts[level] + 1
		switch clear(counts[level:]); {
		case bullet == nil || bullet.Name == "buNone":
			s.out.Paragraph(markup)
		case bullet.Name == "buAutoNum":
			counts[level] = count
			s.out.Item(level, labelOf(bullet.Attr("type"), count+max(bullet.Int("startAt"), 1)-1), markup)
		default:
			s.out.Item(level, "", markup)
		}
	}
}

func bulletOf(format *archive.Node) *archive.Node {
	for n := range format.Each("") {
		if n.Name == "buNone" || n.Name == "buChar" || n.Name == "buBlip" || n.Name == "buAutoNum" {
			return n
		}
	}
	return nil
}

// labelOf writes a number by a scheme such as alphaLcParenR.
func labelOf(scheme string, count int) string {
	sample := map[string]string{"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}[scheme[:min(len(scheme), len("alphaLc"))]]
	switch numeral := unpack.Numeral(count, sample); {
	case strings.HasSuffix(scheme, "ParenBoth"):
		return "(" + numeral + ")"
	case strings.HasSuffix(scheme, "ParenR"):
		return numeral + ")"
	default:
		return numeral + "."
	}
}
