package office

import (
	"cmp"
	"strconv"
	"strings"

	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/unpack"
)

// Text returns the markup of a drawing's paragraph.
func (p *Part) Text(paragraph *archive.Node) string {
	var line unpack.Line
	for n := range paragraph.Each("") {
		format := n.Get("rPr")
		switch shift := strings.TrimSuffix(format.Attr("baseline"), "%"); n.Name {
		case "r", "fld":
			height, _ := strconv.ParseFloat(shift, 64)
			line.Write(n.Get("t").Text(), unpack.Style{
				Bold: format.Is("b"), Italic: format.Is("i"), Struck: strings.HasSuffix(format.Attr("strike"), "lStrike"), Raised: height > 0, Lowered: height < 0,
				Code: IsMonospace(format.Get("latin").Attr("typeface")), Link: p.Link(format.Get("hlinkClick").Attr(":id")),
			})
		case "br":
			line.Write("\n", unpack.Style{})
		default:
			for equation := range n.All("oMath") {
				line.Markup(Equation(equation, false), "")
			}
		}
	}
	return line.String()
}

// Lines returns the markup of all the paragraphs of a drawing below n, one a line.
func (p *Part) Lines(n *archive.Node) string {
	var lines []string
	for paragraph := range n.All("p") {
		if line := p.Text(paragraph); strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "<br>")
}

// Description returns the markup of a picture, given the element that names it.
func Description(naming *archive.Node) string {
	return unpack.Picture(cmp.Or(naming.Attr("descr"), naming.Attr("title"), naming.Attr("alt")))
}

// WriteGraphic writes the table, chart or diagram that a graphicData element holds, and reports whether it is one.
func (p *Part) WriteGraphic(out *unpack.HTML, data *archive.Node) bool {
	before := out.Len()
	switch {
	case data.Get("tbl") != nil:
		p.writeTable(out, data.Get("tbl"))
		return true
	case data.Get("chart") != nil:
		p.Related(data.Get("chart").Attr(":id")).writeChart(out)
	case data.Get("relIds") != nil:
		diagram := p.Related(data.Get("relIds").Attr(":dm"))
		for point := range diagram.Root().Get("ptLst").Each("pt") {
			if words := diagram.Lines(point.Get("t")); words != "" {
				out.Item(0, "", words)
			}
		}
		out.EndLists()
	case data.Find("oleObj") != nil:
		p.Package.Embedded++
	default:
		return false
	}
	p.Package.Budget.Spend(out.Len()-before, "its charts and diagrams")
	return true
}

func (p *Part) writeTable(out *unpack.HTML, table *archive.Node) {
	var rows [][]unpack.Cell
	for row := range table.Each("tr") {
		var cells []unpack.Cell
		for cell := range row.Each("tc") {
			if !cell.Is("hMerge") && !cell.Is("vMerge") {
				cells = append(cells, unpack.Cell{Markup: p.Lines(cell), MoreColumns: max(cell.Int("gridSpan")-1, 0), MoreRows: max(cell.Int("rowSpan")-1, 0)})
			}
		}
		rows = append(rows, cells)
	}
	out.Table(rows, 0)
}
