package estimation

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/sheet"
)

// The columns of the ledger of extractions.
const (
	labelColumn = iota
	classColumn
	patternColumn
)

// The names by which the columns of a table of extractions are found, the preferred first.
var (
	labelColumns   = []string{"individual", "hyponym", "instance", "extraction", "entity", "term", "label", "name"}
	classColumns   = []string{"class", "hypernym", "category", "concept", "type"}
	patternColumns = []string{"pattern", "urn", "extractor"}
)

// ExtractionColumns name the columns of a table. Those left empty are found by their usual names.
type ExtractionColumns struct{ Label, Class, Count, Pattern string }

func namedOr(name string, usual ...string) []string {
	if name != "" {
		return []string{name}
	}
	return usual
}

func (r *extractionsResult) open(text []byte, name string) (table, error) {
	named := r.job.Columns
	reader, err := r.findHeader(text, name)
	if err != nil {
		return table{}, err
	}
	given := slices.DeleteFunc([]string{named.Label, named.Class, named.Count, named.Pattern}, func(name string) bool { return name == "" || name == NoCount })
	if _, err := requireAll(reader, given); err != nil {
		return table{}, err
	}
	label, class := reader.Column(namedOr(named.Label, labelColumns...)...), reader.Column(namedOr(named.Class, classColumns...)...)
	pattern := reader.Column(namedOr(named.Pattern, patternColumns...)...)
	// Where a table has both k and n, n is the class's total.
	count := reader.Column(namedOr(named.Count, slices.Insert(slices.Clone(countColumns), 1, "k")...)...)
	if r.job.Class != "" && class >= 0 {
		return table{}, reader.Errorf("the table names its classes in the column %q; leave out --class", reader.Header()[class])
	}
	unchecked := count < 0 && named.Count == ""
	return table{reader, count, func(cells []string) ([]string, error) {
		for column := 0; unchecked && column < len(reader.Header()); column++ {
			if _, err := reader.Number(column); err == nil && column != label && column != class && column != pattern {
				return nil, reader.Errorf("there is no column \"count\"; use --count %q, or --count %s if each row is one match", reader.Header()[column], NoCount)
			}
		}
		if unchecked = false; pattern >= 0 && reader.Missing(pattern) {
			return nil, reader.Errorf("the pattern in the column %q is missing", reader.Header()[pattern])
		}
		return append(cells, value(reader, label), cmp.Or(tidied(r.job.Class), value(reader, class)), value(reader, pattern)), nil
	}}, nil
}

// findHeader also takes a table that has none, if its rows are a label, a class and a count.
func (r *extractionsResult) findHeader(text []byte, name string) (*sheet.Reader, error) {
	named := r.job.Columns
	openBare := func() (*sheet.Reader, error) {
		return sheet.NewBareReader(bytes.NewReader(text), name, labelColumns[0], classColumns[0], countColumns[0])
	}
	if bare, err := openBare(); err == nil && named == (ExtractionColumns{}) && r.job.Class == "" && bare.Next() {
		if _, err := sheet.ParseNumber(bare.Cell(bare.Column(countColumns[0]))); err == nil {
			return openBare()
		}
	}
	var layouts [][]string
	for _, label := range namedOr(named.Label, labelColumns...) {
		if r.job.Class != "" {
			layouts = append(layouts, []string{label})
			continue
		}
		for _, class := range namedOr(named.Class, classColumns...) {
			layouts = append(layouts, []string{label, class})
		}
	}
	if reader, err := sheet.NewReader(bytes.NewReader(text), name, layouts...); err == nil {
		return reader, nil
	}
	return nil, missingColumns(text, name, layouts)
}

// missingColumns words the error for the one layout that the header comes closest to, rather than for them all.
func missingColumns(text []byte, name string, layouts [][]string) error {
	closest := layouts[0]
	if guess, err := sheet.NewReader(bytes.NewReader(text), name); err == nil {
		closest = layouts[max(slices.IndexFunc(layouts, func(layout []string) bool { return guess.Column(layout...) >= 0 }), 0)]
	}
	_, err := sheet.NewReader(bytes.NewReader(text), name, closest)
	if problem, ok := errors.AsType[*bko.Error](err); ok && strings.HasPrefix(problem.Message, "there is no column") {
		problem.Message += "; name the columns with --label-column and --class-column, or the one class with --class"
	}
	return err
}
