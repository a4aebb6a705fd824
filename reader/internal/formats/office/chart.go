package office

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/numberformat"
	"awr/reader/internal/formats/unpack"
)

// series is a chart's row of values, by their index, with what each stands for.
type series struct {
	name           string
	labels, values map[int]string
}

// writeChart writes the data that a chart has saved with it. Series with the same labels share a table.
func (p *Part) writeChart(out *unpack.HTML) {
	if p == nil {
		return
	}
	chart := p.Root().Get("chart")
	caption := "Chart"
	for plot := range chart.Get("plotArea").Each("") {
		if kind, isPlot := strings.CutSuffix(plot.Name, "Chart"); isPlot && kind != "" {
			caption = strings.ToUpper(kind[:1]) + strings.TrimSuffix(kind[1:], "3D") + " chart"
			break
		}
	}
	titles := []string{p.titleOf(chart)}
	for axis := range chart.Get("plotArea").Each("valAx") {
		titles = append(titles, p.titleOf(axis))
	}
	if titles = slices.DeleteFunc(titles, func(title string) bool { return title == "" }); len(titles) > 0 {
		caption += ": " + strings.Join(titles, "; ")
	}
	out.Paragraph("<b>" + caption + "</b>")
	var group []series
	corner := p.titleOf(chart.Get("plotArea", "catAx"))
	for n := range chart.All("ser") {
		s := series{n.Get("tx").Texts("v", " "), p.points(cmp.Or(n.Get("cat"), n.Get("xVal"))), p.points(cmp.Or(n.Get("val"), n.Get("yVal")))}
		if len(group) > 0 && len(s.labels) > 0 && !maps.Equal(s.labels, group[0].labels) {
			p.writeSeries(out, corner, group)
			group = nil
		}
		if len(s.values) > 0 {
			group = append(group, s)
		}
	}
	if p.writeSeries(out, corner, group); len(group) == 0 {
		out.Paragraph("The file does not hold this chart's values beside it.")
	}
}

func (p *Part) titleOf(n *archive.Node) string {
	title := n.Get("title")
	return unpack.Escape(cmp.Or(title.Texts("t", ""), title.Texts("v", " ")))
}

// points reads saved values as the chart shows them. Of labels in several levels, the outer come first.
func (p *Part) points(n *archive.Node) map[int]string {
	points, format := map[int]string{}, numberformat.Parse(n.Find("formatCode").Text())
	isNumbers, is1904 := n.Get("numRef") != nil || n.Get("numLit") != nil, p.Root().Get("date1904").Is("val")
	for point := range n.All("pt") {
		value := point.Get("v").Text()
		if number, err := strconv.ParseFloat(value, 64); err == nil && isNumbers {
			value = format.Number(number, is1904)
		}
		p.Package.Budget.Spend(len(value), "the values of its charts")
		points[point.Int("idx")] = strings.TrimSpace(value + " " + points[point.Int("idx")])
	}
	return points
}

func (p *Part) writeSeries(out *unpack.HTML, corner string, group []series) {
	used, header := map[int]bool{}, []unpack.Cell{{Markup: corner}}
	for i, s := range group {
		header = append(header, unpack.Cell{Markup: unpack.Escape(cmp.Or(s.name, "Series "+strconv.Itoa(i+1)))})
		for index := range s.values {
			used[index] = true
		}
	}
	p.Package.Budget.CheckNodes(len(used)*len(header), "cells")
	rows := [][]unpack.Cell{header}
	for _, index := range slices.Sorted(maps.Keys(used)) {
		row := []unpack.Cell{{Markup: unpack.Escape(cmp.Or(group[0].labels[index], strconv.Itoa(index+1)))}}
		for _, s := range group {
			row = append(row, unpack.Cell{Markup: unpack.Escape(s.values[index])})
		}
		rows = append(rows, row)
	}
	if len(group) > 0 {
		out.Table(rows, 1)
	}
}
