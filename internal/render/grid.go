package render

import (
	"bufio"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/bko/bko/parser/sheet"
)

const (
	// measuredRows is how many rows set a table's column widths; the rest are streamed.
	measuredRows = 2000
	// maxColumnWidth keeps one long cell from pushing all the others aside.
	maxColumnWidth = 100
	bufferSize     = 1 << 16
)

// A Grid writes rows under a header: aligned in the format Table, and otherwise as CSV or TSV.
type Grid struct {
	output Output
	sheet  *sheet.Writer

	text    *bufio.Writer
	waiting []gridRow
	widths  []int
}

type gridRow struct {
	cells   []string
	picture string
}

// Grid starts a grid. Call [Grid.Close] after the last row.
func (o Output) Grid(header ...string) *Grid {
	g := &Grid{output: o}
	switch o.Format {
	case CSV:
		g.sheet = sheet.NewWriter(o.Results, ',')
	case TSV:
		g.sheet = sheet.NewWriter(o.Results, '\t')
	default:
		g.text = bufio.NewWriterSize(o.Results, bufferSize)
	}
	g.Row(header...)
	return g
}

// Row adds a row.
func (g *Grid) Row(cells ...string) { g.RowWithBar("", cells...) }

// RowWithBar adds a row that a table follows with a picture from [Output.Bar].
func (g *Grid) RowWithBar(bar string, cells ...string) {
	switch {
	case g.sheet != nil:
		_ = g.sheet.Write(cells...) // Close reports it
	case g.widths != nil:
		g.write(gridRow{cells, bar})
	default:
		if g.waiting = append(g.waiting, gridRow{append([]string(nil), cells...), bar}); len(g.waiting) == measuredRows {
			g.release()
		}
	}
}

// Close writes what is left, and returns the first error of any write.
func (g *Grid) Close() error {
	if g.sheet != nil {
		return g.sheet.Flush()
	}
	if g.widths == nil {
		g.release()
	}
	return g.text.Flush()
}

func (g *Grid) release() {
	g.widths = make([]int, len(g.waiting[0].cells))
	for _, row := range g.waiting {
		for i, cell := range row.cells {
			g.widths[i] = max(g.widths[i], min(width(cell), maxColumnWidth))
		}
	}
	for _, row := range g.waiting {
		g.write(row)
	}
	g.waiting = nil
}

func (g *Grid) write(row gridRow) {
	line, owed := g.text.AvailableBuffer(), 0
	for i, cell := range row.cells {
		if cell != "" {
			for ; owed > 0; owed-- {
				line = append(line, ' ')
			}
			line = append(line, strings.ReplaceAll(printable(cell), "\n", " ")...)
		}
		owed += max(g.widths[i]-width(cell), 0) + 2
	}
	if row.picture != "" {
		line = append(append(line, strings.Repeat(" ", owed)...), row.picture...)
	}
	_, _ = g.text.Write(append(line, '\n')) // Close reports it
}

func width(text string) int {
	if utf8.RuneCountInString(text) == len(text) {
		return len(text)
	}
	return runewidth.StringWidth(text)
}
