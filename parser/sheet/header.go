package sheet

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// separators are in order of preference: a file with semicolons often holds commas too.
const separators = "\t;,"

// A row is a candidate for the header.
type row struct {
	cells          []string // without the empty ones at the end
	filled         int
	comment        bool
	separator      byte
	line, lastLine int
}

// findHeader returns the row among the top lines that has the columns of a
// layout or, failing that, the one that looks most like a header.
func findHeader(top []string, layouts [][]string) (header row, found bool) {
	var guess row
	guessSupport := -1
	for _, separator := range []byte(separators) {
		rows := splitTop(top, separator)
		for _, candidate := range rows {
			// A lone cell may be a title that happens to name a column.
			better := !found || header.filled == 1 && candidate.filled > 1 ||
				candidate.line < header.line && candidate.filled >= min(2, header.filled)
			if better && slices.ContainsFunc(layouts, candidate.has) {
				header, found = candidate, true
			}
		}
		if first, support := firstWideRow(rows); support > guessSupport {
			guess, guessSupport = first, support
		}
	}
	if found {
		return header, true
	}
	return guess, false
}

func splitTop(top []string, separator byte) []row {
	var rows []row
	for r := (records{separator: separator, ahead: top}); len(r.ahead) > 0; {
		if !r.next() { // an open quote in a title must not hide the header
			r = records{separator: separator, ahead: top[r.start:], line: r.start}
			continue
		}
		candidate := row{separator: separator, comment: r.comment, line: r.start, lastLine: r.line}
		for i, cell := range r.cells {
			if cell != "" {
				candidate.cells = r.cells[:i+1]
				candidate.filled++
			}
		}
		if candidate.filled > 0 {
			candidate.cells = slices.Clone(candidate.cells)
			rows = append(rows, candidate)
		}
	}
	return rows
}

// firstWideRow returns the first row that is as wide as most, and how many rows
// support the separator by having that width.
func firstWideRow(rows []row) (first row, support int) {
	if uncommented := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.comment }); len(uncommented) > 0 {
		rows = uncommented
	}
	counts, usual := map[int]int{}, 1
	for _, r := range rows {
		width := len(r.cells)
		if counts[width]++; width > 1 && counts[width] > support {
			usual, support = width, counts[width]
		}
	}
	for _, r := range rows {
		if len(r.cells) >= usual && r.filled >= min(2, usual) {
			return r, support
		}
	}
	if len(rows) > 0 {
		return rows[0], 0
	}
	return row{separator: ',', line: 1}, 0
}

func (r row) has(columns []string) bool {
	return !slices.ContainsFunc(columns, func(name string) bool { return columnIndex(r.cells, name) < 0 })
}

func columnIndex(header []string, name string) int {
	if i := slices.Index(header, name); i >= 0 {
		return i
	}
	key := columnKey(name)
	return slices.IndexFunc(header, func(column string) bool { return columnKey(column) == key })
}

// columnKey makes "Subject ID" equal to "subject_id".
func columnKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(name))
}

// Similar returns the index of the column that looks most like a misspelling,
// abbreviation or extension of name, or -1.
func (r *Reader) Similar(name string) int {
	const longestName = 100
	key := columnKey(name)
	best, least := -1, len(key)/4+2
	for i, column := range r.header {
		other := columnKey(column)
		if len(other) > longestName {
			continue
		}
		distance := levenshtein.ComputeDistance(key, other)
		if min(len(key), len(other)) >= 4 && (strings.Contains(other, key) || strings.HasPrefix(key, other)) {
			distance = min(distance, 2)
		}
		if distance < least && distance < len(key) {
			best, least = i, distance
		}
	}
	return best
}
