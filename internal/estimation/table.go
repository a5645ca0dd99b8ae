package estimation

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/estimate"
	"github.com/bko/bko/parser/load"
	"github.com/bko/bko/parser/sheet"
)

// countColumns are the names by which a column is taken to hold counts.
var countColumns = []string{"count", "counts", "n", "frequency", "freq"}

// A table is a file that is open at its first row.
type table struct {
	*sheet.Reader
	// count is the column of counts, or -1 where each row is one observation.
	count int
	// cells appends the ledger's cells for the current row.
	cells func([]string) ([]string, error)
}

// readTables adds earlier results, and then the tables that open finds its way into, to the ledger.
func (b *basis) readTables(ctx context.Context, in Input, open func(text []byte, name string) (table, error)) error {
	if err := b.addEarlier(ctx, in); err != nil {
		return err
	}
	for _, path := range in.Tables {
		text, err := readText(path, in.Stdin)
		if err != nil {
			return err
		}
		t, err := open(text, load.Name(path))
		if err != nil {
			return err
		}
		if err := t.addTo(ctx, b.ledger); err != nil {
			return err
		}
	}
	return nil
}

func readText(path string, stdin io.Reader) ([]byte, error) {
	file, err := load.Open(path, stdin)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text bytes.Buffer
	if _, err := text.ReadFrom(file); err != nil {
		return nil, &bko.Error{Position: bko.Position{File: load.Name(path)}, Message: err.Error()}
	}
	return text.Bytes(), nil
}

func (t table) addTo(ctx context.Context, l *ledger) error {
	var cells []string
	empty := t.Errorf("the table is empty: it has a header but no rows")
	for t.Next() && ctx.Err() == nil {
		count, err := t.rowCount()
		if err != nil {
			return err
		}
		if cells, err = t.cells(cells[:0]); err != nil {
			return err
		}
		l.add(count, cells...)
	}
	if err := cmp.Or(t.Err(), ctx.Err()); err != nil || cells != nil {
		return err
	}
	return empty
}

func (t table) rowCount() (float64, error) {
	if t.count < 0 {
		return 1, nil
	}
	column := t.Header()[t.count]
	if t.Missing(t.count) {
		return 0, t.Errorf("the count in the column %q is missing; write 0 if there were none", column)
	}
	count, err := t.Number(t.count)
	if err != nil {
		return 0, err
	}
	if err := estimate.CheckCount(count); err != nil {
		return 0, t.Errorf("in the column %q, %v", column, err)
	}
	if count != math.Trunc(count) || strings.HasSuffix(t.Cell(t.count), "%") {
		return 0, t.Errorf("in the column %q, %s is not a whole number of observations", column, t.Cell(t.count))
	}
	return math.Abs(count), nil
}

// value returns a cell as a name, or "" if it is missing.
func value(r *sheet.Reader, column int) string {
	if r.Missing(column) {
		return ""
	}
	return tidied(r.Cell(column))
}

// tidied writes alike what differs only in its spaces, its apostrophes or the encoding of its accents.
func tidied(text string) string {
	if isPlain(text) && !strings.Contains(text, "  ") {
		return text
	}
	return strings.ReplaceAll(strings.Join(strings.Fields(norm.NFC.String(text)), " "), "’", "'")
}

// folded is the same for all spellings of one value.
func folded(text string) string {
	if isPlain(text) {
		return strings.ToLower(text)
	}
	return cases.Fold().String(norm.NFC.String(text))
}

func isPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r >= utf8.RuneSelf })
}

// A vocabulary numbers the values of one column of a ledger in alphabetical order.
type vocabulary struct {
	// names has the commonest spelling of each value.
	names []string
	// byEntry has the value of each entry, or missing.
	byEntry []int
}

const missing = -1

// vocabulary takes values that differ only in letter case for one, and says so.
func (b *basis) vocabulary(column int) vocabulary {
	type spelling struct {
		text, key string
		count     float64
		value     int
	}
	var all []*spelling
	byText := map[string]*spelling{"": {value: missing}}
	for _, e := range b.ledger.entries {
		s := byText[e.cells[column]]
		if s == nil {
			s = &spelling{text: e.cells[column], key: folded(e.cells[column])}
			byText[s.text], all = s, append(all, s)
		}
		s.count += e.count
	}
	slices.SortFunc(all, func(x, y *spelling) int {
		if x.key != y.key {
			return strings.Compare(x.key, y.key)
		}
		return cmp.Or(cmp.Compare(y.count, x.count), strings.Compare(x.text, y.text))
	})
	var (
		v      vocabulary
		merged []string
	)
	for i, s := range all {
		if i == 0 || s.key != all[i-1].key {
			v.names = append(v.names, s.text)
		} else {
			merged = append(merged, fmt.Sprintf("%q as %q", s.text, v.names[len(v.names)-1]))
		}
		s.value = len(v.names) - 1
	}
	for _, e := range b.ledger.entries {
		v.byEntry = append(v.byEntry, byText[e.cells[column]].value)
	}
	if len(merged) > 0 {
		b.notef("in %s, letter case is ignored: counted %s", b.ledger.columns[column], listed(merged))
	}
	return v
}

// noteMissing says how many observations have no value in a column, and what became of them.
func (b *basis) noteMissing(column int, consequence string) {
	lacking := 0.0
	for _, e := range b.ledger.entries {
		if e.cells[column] == "" {
			lacking += e.count
		}
	}
	if lacking > 0 {
		b.notef("%s with a missing %s: %s", counted(lacking, "observation", "observations"), b.ledger.columns[column], consequence)
	}
}

func listed(items []string) string {
	const most = 5
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}
