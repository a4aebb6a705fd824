package clean

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/dom"
)

const (
	// maxCellText is the most bytes of prose in a cell that still reads as a value.
	maxCellText = 600
	// maxJoinedCell is the most bytes in a layout cell that shares a line with its neighbours.
	maxJoinedCell = 120
)

// DataAttribute is on a document's table, which is never one for layout.
const DataAttribute = "awr-data"

// table keeps a table of data, with its caption before it, and turns any other into prose.
func (c *cleaner) table(n *html.Node) content {
	if rows := dom.Rows(n); len(rows) > 0 && isCodeTable(rows) {
		return c.codeBlock(n)
	} else if len(rows) > 1 && len(dom.Cells(rows[0])) == 1 && dom.Find(rows[0], atom.Pre) == nil && isCodeTable(rows[1:]) {
		c.liftTitle(rows[0], n)
		return c.codeBlock(n)
	}
	if kept := c.container(n); kept != block {
		return kept
	}
	rows := dom.Rows(n)
	if !holdsData(n, rows) {
		n.DataAtom = atom.Div
		for _, row := range rows {
			unmakeRow(row)
		}
		return block
	}
	for _, stray := range outsideCells(n) {
		stray.Parent.RemoveChild(stray)
		n.Parent.InsertBefore(stray, n)
	}
	return block
}

// outsideCells returns the blocks of a table that are in no cell, such as its caption.
func outsideCells(table *html.Node) []*html.Node {
	var strays []*html.Node
	for n := table.FirstChild; n != nil; {
		isCell := dom.Is(n, atom.Td, atom.Th)
		if !isCell && dom.HoldsBlocks(n) && !dom.Is(n, atom.Table, atom.Caption) {
			n = n.FirstChild
			continue
		}
		if !isCell {
			strays = append(strays, n)
		}
		n = dom.Skip(n, table)
	}
	return strays
}

func holdsData(table *html.Node, rows []*html.Node) bool {
	if role := dom.Keyword(table, "role"); role == "presentation" || role == "none" {
		return false
	}
	if dom.Has(table, DataAttribute) {
		return true
	}
	var fullRows, headers int
	var heavy, nested bool
	for _, row := range rows {
		filled := 0
		for _, cell := range dom.Cells(row) {
			if cell.FirstChild == nil {
				continue
			}
			filled++
			if cell.DataAtom == atom.Th || row.Parent.DataAtom == atom.Thead {
				headers++
			}
			if dom.HoldsBlocks(cell) {
				if dom.Find(cell, atom.H1, atom.Main, atom.Article, atom.Nav) != nil {
					return false
				}
				nested = nested || dom.Find(cell, atom.Table, atom.H2, atom.H3) != nil
				heavy = heavy || len(visibleText(cell, maxCellText)) > maxCellText
			}
		}
		if filled > 1 {
			fullRows++
		}
	}
	if headers > 0 {
		return fullRows > 0 || len(rows) > 1 && !heavy
	}
	return fullRows > 1 && !heavy && !nested && fullRows*2 > len(rows)
}

// unmakeRow turns a layout row into one line if its cells are short, or else into blocks.
func unmakeRow(row *html.Node) {
	row.DataAtom = atom.Div
	short := true
	for _, cell := range dom.Cells(row) {
		cell.DataAtom = atom.Div
		short = short && !dom.HoldsBlocks(cell) && dom.Find(cell, atom.Br) == nil && len(visibleText(cell, maxJoinedCell)) <= maxJoinedCell
	}
	if short {
		flatten(row)
	}
}
