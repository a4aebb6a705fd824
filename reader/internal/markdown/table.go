package markdown

import (
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"awr/reader/internal/dom"
)

const (
	// maxRepeated is the most bytes in a merged cell that is repeated in each row it spans.
	maxRepeated = 120
	// maxSpread is how many times spans may multiply a table's cells before they are ignored.
	maxSpread = 10
	maxSpan   = 1000
	// maxPaddedRows is the most rows of a live tab's table that have spaces around their cells.
	// Its IDs make a long one cost enough without them.
	maxPaddedRows = 200
)

type cell struct {
	text             string
	colspan, rowspan int
}

type row struct {
	cells    []cell
	isHeader bool
	// group is the row's thead, tbody or tfoot, past which no cell spans.
	group *html.Node
}

var cellEscaper = strings.NewReplacer("|", backslash+"|", "\n", Gap.around("<br>"))

func (w *Writer) table(ctx converter.Context, n *html.Node) string {
	rows := w.collect(ctx, n)
	if w.cells > 0 {
		return nestedTable(rows)
	}
	headers := 0
	for headers < max(1, len(rows)-1) && rows[headers].isHeader {
		headers++
	}
	grid, ok := spread(rows, headers)
	own := ragged(rows)
	if !ok {
		grid = own
	}
	w.Budget.Spend(sizeOf(grid)-sizeOf(own), "the merged cells of a table")
	header := mergeHeaders(grid, headers)
	lines := [][]string{header}
	for _, cells := range grid[headers:] {
		if slices.ContainsFunc(cells, func(text string) bool { return text != "" }) {
			lines = append(lines, cells)
		}
	}
	var out strings.Builder
	for y, cells := range lines {
		w.Budget.Check()
		padding := " "
		if w.Tab != nil && len(lines) >= maxPaddedRows && y > 0 {
			padding = ""
		}
		for _, text := range cells {
			out.WriteByte('|')
			if out.WriteString(padding); text != "" {
				_, _ = cellEscaper.WriteString(&out, text)
				out.WriteString(padding)
			}
			if padding == "" && strings.HasSuffix(text, `\`) {
				out.WriteByte(' ') // It would escape the next bar.
			}
		}
		if out.WriteString("|\n"); y == 0 {
			out.WriteString(Rule.around(strings.Repeat("| --- ", len(header))+"|") + "\n")
		}
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func (w *Writer) collect(ctx converter.Context, table *html.Node) []row {
	defer enter(&w.cells)()
	nodes := dom.Rows(table)
	order := func(tr *html.Node) int {
		return slices.Index([]atom.Atom{atom.Thead, atom.Tbody, atom.Tfoot}, tr.Parent.DataAtom)
	}
	if table.Data == "table" {
		slices.SortStableFunc(nodes, func(a, b *html.Node) int { return order(a) - order(b) })
	}
	rows := make([]row, len(nodes))
	for i, tr := range nodes {
		rows[i] = row{isHeader: true, group: tr.Parent}
		for _, td := range dom.Cells(tr) {
			content := w.contents(ctx, td)
			if content != "" && td.DataAtom != atom.Th && tr.Parent.DataAtom != atom.Thead && (i > 0 || !isBold(content)) {
				rows[i].isHeader = false
			}
			rows[i].cells = append(rows[i].cells, cell{content, max(1, spanOf(td, "colspan")), spanOf(td, "rowspan")})
		}
	}
	return rows
}

func isBold(content string) bool {
	content, _ = separateMarks([]byte(content))
	return strings.HasPrefix(content, bold) && strings.HasSuffix(content, bold)
}

func spanOf(td *html.Node, attribute string) int {
	value, ok := dom.Lookup(td, attribute)
	if !ok {
		return 1
	}
	span, err := strconv.Atoi(strings.TrimSpace(value))
	switch {
	case err != nil || span < 0:
		return 1
	case span == 0 && attribute == "rowspan":
		return maxSpan // To the end of the group.
	}
	return min(span, maxSpan)
}

// spread places merged cells on a grid, so that every cell stays under its heading. A cell
// is repeated down its rows, and a heading across its columns. It reports false if the
// grid would be far larger than the table.
func spread(rows []row, headers int) ([][]string, bool) {
	type carried struct {
		text     string
		untilRow int
	}
	var (
		above  []carried
		starts []bool // Whether any cell with content begins in each column.
	)
	budget, widest := maxSpread*maxSpan, 1
	for _, r := range rows {
		budget += maxSpread * (len(r.cells) + 1)
		widest = max(widest, len(r.cells))
	}
	grid := make([][]string, len(rows))
	for y, r := range rows {
		if y > 0 && r.group != rows[y-1].group && dom.Is(r.group, atom.Tbody, atom.Tfoot) {
			clear(above)
		}
		x := 0
		for i, c := range r.cells {
			for x < len(above) && above[x].untilRow > y {
				x++
			}
			if i == len(r.cells)-1 {
				c.colspan = min(c.colspan, max(widest, len(above))) // Pages write colspan=100 to fill a row.
			}
			if (x+c.colspan)*len(rows) > budget {
				return nil, false
			}
			for len(above) < x+c.colspan {
				above, starts = append(above, carried{}), append(starts, false)
			}
			starts[x] = starts[x] || c.text != ""
			for column := x; column < x+c.colspan; column++ {
				above[column] = carried{"", y + c.rowspan}
				if column == x || y < headers && width(c.text) <= maxRepeated {
					above[column].text = c.text
				}
			}
			x += c.colspan
		}
		grid[y] = make([]string, len(above))
		for x := range above {
			if above[x].untilRow > y {
				grid[y][x] = above[x].text
			}
			if width(above[x].text) > maxRepeated {
				above[x].text = "″"
			}
		}
	}
	return keepColumns(grid, starts), true
}

// keepColumns drops the columns in which nothing begins, and fills out short rows.
func keepColumns(grid [][]string, keep []bool) [][]string {
	for y, cells := range grid {
		cells = append(cells, make([]string, len(keep)-len(cells))...)
		grid[y] = cells[:0]
		for x, text := range cells {
			if keep[x] {
				grid[y] = append(grid[y], text)
			}
		}
	}
	return grid
}

func ragged(rows []row) [][]string {
	grid := make([][]string, len(rows))
	for y, r := range rows {
		for _, c := range r.cells {
			grid[y] = append(grid[y], c.text)
		}
	}
	return grid
}

func sizeOf(grid [][]string) (size int) {
	for _, cells := range grid {
		for _, text := range cells {
			size += width(text) + len("| ")
		}
	}
	return size
}

// mergeHeaders makes one row of the header rows, since markdown allows no more.
func mergeHeaders(grid [][]string, headers int) []string {
	var levels [][]string
	for y, cells := range grid {
		levels = append(levels, make([][]string, max(0, len(cells)-len(levels)))...)
		for x, text := range cells {
			if above := levels[x]; y < headers && text != "" && (len(above) == 0 || above[len(above)-1] != text) {
				levels[x] = append(above, text)
			}
		}
	}
	header := make([]string, len(levels))
	for x := range levels {
		header[x] = strings.Join(levels[x], " / ")
	}
	return header
}

// nestedTable writes a table within a cell: a line a row.
func nestedTable(rows []row) string {
	var lines []string
	for _, cells := range ragged(rows) {
		if cells = slices.DeleteFunc(cells, func(text string) bool { return text == "" }); len(cells) > 0 {
			lines = append(lines, strings.Join(cells, "; "))
		}
	}
	return strings.Join(lines, "\n")
}
