package sheet

import (
	"encoding/csv"
	"io"
	"strings"
)

// A Writer writes CSV or TSV. A cell that a spreadsheet would run as a formula
// gets an apostrophe in front, which a [Reader] takes off again.
type Writer struct {
	csv   *csv.Writer
	cells []string
}

// NewWriter returns a writer that puts separator, ',' or '\t', between cells.
func NewWriter(w io.Writer, separator rune) *Writer {
	writer := &Writer{csv: csv.NewWriter(w)}
	writer.csv.Comma = separator
	return writer
}

// Write buffers one row.
func (w *Writer) Write(cells ...string) error {
	w.cells = w.cells[:0]
	for _, cell := range cells {
		if looksLikeFormula(cell) {
			cell = "'" + cell
		}
		w.cells = append(w.cells, cell)
	}
	return w.csv.Write(w.cells)
}

// Flush writes what is buffered, and returns the first error of any write.
func (w *Writer) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

// looksLikeFormula also holds for a formula behind apostrophes, so that adding
// one can always be undone.
func looksLikeFormula(cell string) bool {
	text := strings.TrimLeft(cell, "' \t\r\n")
	if text == "" || !strings.ContainsRune("=+-@", rune(text[0])) {
		return false
	}
	_, isNumber := parseDecimal(text)
	return !isNumber
}
