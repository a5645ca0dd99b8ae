// Package sheet reads CSV and TSV files as people save them, and writes them so
// that a spreadsheet shows every cell as text.
//
// A [Reader] takes UTF-8 text. It finds the header and the separator (tab,
// semicolon or comma) by the columns that the caller wants, so titles and
// comments may stand above the header and the columns may come in any order.
// Column names match whatever their letter case, spaces, hyphens and
// underscores. Cells are trimmed, and quoted ones may span lines. Empty rows and
// repeats of the header are skipped, and short rows are filled with empty cells.
//
// Every error about the text is a [*bko.Error] with the line.
package sheet

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
)

// A Reader steps through the rows of a table, in the manner of a bufio.Scanner.
type Reader struct {
	// AllowExtra accepts rows with more filled cells than the header has columns.
	// Otherwise they are an error: they mostly come from a separator left unquoted.
	AllowExtra bool

	name       string
	records    records
	header     []string
	headerLine int
	preamble   []string
	err        error
}

// NewReader reads up to the header of the table in r; name is for messages.
//
// Each layout lists columns that the caller needs together, and the header is
// the first row that has all the columns of one layout. If no row does, the
// error names the missing column. Without layouts the header is the first row
// that is about as wide as the table.
func NewReader(r io.Reader, name string, layouts ...[]string) (*Reader, error) {
	reader, top, err := start(r, name)
	if err != nil {
		return nil, err
	}
	header, found := findHeader(top, layouts)
	reader.header, reader.headerLine, reader.preamble = header.cells, header.line, top[:header.line-1]
	if !found && len(layouts) > 0 {
		return nil, reader.missingLayout(layouts)
	}
	reader.records.separator = header.separator
	reader.records.skipLines(header.lastLine)
	return reader, nil
}

// NewBareReader is [NewReader] for a table that may have no header. If no row
// names all the columns, they are taken to stand in the order given.
func NewBareReader(r io.Reader, name string, columns ...string) (*Reader, error) {
	reader, top, err := start(r, name)
	if err != nil {
		return nil, err
	}
	first, isHeader := findHeader(top, [][]string{columns})
	reader.header, reader.headerLine, reader.preamble = first.cells, first.line, top[:first.line-1]
	reader.records.separator = first.separator
	if !isHeader {
		reader.header, reader.preamble, first.lastLine = columns, nil, 0
	}
	reader.records.skipLines(first.lastLine)
	return reader, nil
}

func start(r io.Reader, name string) (*Reader, []string, error) {
	reader := &Reader{name: name, records: newRecords(r)}
	top, hasRows := reader.records.readAhead()
	if err := reader.records.err; err != nil {
		return nil, nil, reader.errorAt(len(top)+1, "%v", err)
	}
	if !hasRows {
		return nil, nil, reader.errorAt(0, "the table is empty")
	}
	return reader, top, nil
}

// Header returns the names of the columns as they were written.
func (r *Reader) Header() []string { return r.header }

// Preamble returns the lines above the header.
func (r *Reader) Preamble() []string { return r.preamble }

// Column returns the index of the first of these names that is a column, or -1.
func (r *Reader) Column(names ...string) int {
	for _, name := range names {
		if i := columnIndex(r.header, name); i >= 0 {
			return i
		}
	}
	return -1
}

// Require returns the index of a column, or an error that suggests another name.
func (r *Reader) Require(name string) (int, error) {
	i := r.Column(name)
	if i < 0 {
		return -1, r.missingLayout([][]string{{name}})
	}
	if slices.Contains(r.header[i+1:], r.header[i]) {
		return -1, r.errorAt(r.headerLine, "two columns are called %q; rename one", r.header[i])
	}
	return i, nil
}

// Next moves to the next row. It returns false at the end or on an error; see [Reader.Err].
func (r *Reader) Next() bool {
	for r.err == nil && r.records.next() {
		cells := r.records.cells
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		switch {
		case len(cells) == 0, slices.Equal(cells, r.header) && len(cells) > 1:
			continue
		case r.records.comment && len(cells) != len(r.header):
			continue
		case len(cells) > len(r.header) && !r.AllowExtra:
			r.err = r.Errorf("this row has %d cells but the table has %d columns; put a cell that contains %q in double quotes",
				len(cells), len(r.header), r.records.separator)
			return false
		}
		return true
	}
	if r.err == nil && r.records.err != nil {
		r.err = r.Errorf("%v", r.records.err)
	}
	return false
}

// Err returns the error that stopped [Reader.Next], if any.
func (r *Reader) Err() error { return r.err }

// Line returns the line on which the current row starts; before the first row, that of the header.
func (r *Reader) Line() int {
	if r.records.start == 0 {
		return r.headerLine
	}
	return r.records.start
}

// Cell returns the text in a column of the current row. It is empty for column -1.
func (r *Reader) Cell(column int) string {
	if column < 0 || column >= len(r.records.cells) {
		return ""
	}
	return r.records.cells[column]
}

// Missing reports whether a cell is empty or holds a mark for a missing value, such as NA.
func (r *Reader) Missing(column int) bool {
	switch r.Cell(column) {
	case "", "NA", "N/A", "n/a", "#N/A", "NaN", "NULL", `\N`:
		return true
	}
	return false
}

// Errorf returns an error at the current row.
func (r *Reader) Errorf(format string, args ...any) error {
	return r.errorAt(r.Line(), format, args...)
}

func (r *Reader) errorAt(line int, format string, args ...any) error {
	return &bko.Error{Position: bko.Position{File: r.name, Line: line}, Message: fmt.Sprintf(format, args...)}
}

// missingLayout explains what the header lacks of the layout that it comes closest to.
func (r *Reader) missingLayout(layouts [][]string) error {
	var lacking []string
	mostPresent := -1
	wanted := make([]string, len(layouts))
	for i, layout := range layouts {
		absent := slices.DeleteFunc(slices.Clone(layout), func(name string) bool { return r.Column(name) >= 0 })
		if present := len(layout) - len(absent); present > mostPresent {
			lacking, mostPresent = absent, present
		}
		wanted[i] = "`" + strings.Join(layout, ", ") + "`"
	}
	message := fmt.Sprintf("there is no column %q", lacking[0])
	if similar := r.Similar(lacking[0]); similar >= 0 && !slices.ContainsFunc(slices.Concat(layouts...), func(name string) bool { return r.Column(name) == similar }) {
		message += fmt.Sprintf(" (did you mean %q?)", r.header[similar])
	}
	message += fmt.Sprintf("; the header has %.200s", strings.Join(r.header, ", "))
	if len(layouts) > 1 {
		message += ", and needs " + strings.Join(wanted, " or ")
	}
	return r.errorAt(r.headerLine, "%s", message)
}
