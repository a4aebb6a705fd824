package docxfile

import (
	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/unpack"
)

func (s *story) table(n *archive.Node) {
	var rows []*archive.Node
	for row := range n.All("tr") {
		isDeleted := row.Get("trPr", "del") != nil
		if s.isRevised = s.isRevised || isDeleted; !isDeleted {
			rows = append(rows, row)
		}
	}
	// One cell is a box around some text, which may have sections.
	if len(rows) == 1 && countCells(rows[0]) == 1 {
		s.blocks(rows[0].Find("tc"))
		s.endListing()
		return
	}
	type place struct{ row, index int }
	grid, headers, above := make([][]unpack.Cell, len(rows)), 0, map[int]place{}
	for y, row := range rows {
		if y == headers && y < len(rows)-1 && isOn(row.Get("trPr", "tblHeader")) {
			headers++
		}
		x, own := max(row.Get("trPr", "gridBefore").Int("val"), 0), map[int]place{}
		if x > 0 {
			grid[y] = []unpack.Cell{{MoreColumns: x - 1}}
		}
		for cell := range row.All("tc") {
			format, markup := cell.Get("tcPr"), s.nested(s.part, cell)
			span := max(format.Get("gridSpan").Int("val"), 1)
			switch start, isBelow := above[x]; {
			case isBelow && continues(format.Get("vMerge")) && markup == "":
				grid[start.row][start.index].MoreRows++
				own[x] = start
			case len(grid[y]) > 0 && continues(format.Get("hMerge")) && markup == "":
				grid[y][len(grid[y])-1].MoreColumns += span
			default:
				own[x], grid[y] = place{y, len(grid[y])}, append(grid[y], unpack.Cell{Markup: markup, MoreColumns: span - 1})
			}
			x += span
		}
		above = own
	}
	s.out.Table(grid, headers)
}

func continues(merge *archive.Node) bool { return merge != nil && merge.Attr("val") != "restart" }

func countCells(row *archive.Node) (count int) {
	for range row.All("tc") {
		count++
	}
	return count
}
