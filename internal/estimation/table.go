package estimation

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"math"
	"slices"
	"strings"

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
		if err := b.addTable(ctx, t); err != nil {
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

func (b *basis) addTable(ctx context.Context, t table) error {
	var (
		cells []string
		sum   float64
	)
	empty := t.Errorf("the table is empty: it has a header but no rows")
	for t.Next() && ctx.Err() == nil {
		count, err := t.rowCount()
		if err != nil {
			return err
		}
		if t.count >= 0 && count == sum && t.isTotal() {
			b.notef("%v", t.Errorf("this row is the total of those above, and is left out"))
			continue
		}
		if cells, err = t.cells(cells[:0]); err != nil {
			return err
		}
		b.ledger.add(count, cells...)
		sum += count
	}
	if err := cmp.Or(t.Err(), ctx.Err()); err != nil || cells != nil {
		return err
	}
	return empty
}

func (t table) isTotal() bool {
	return slices.Contains([]string{"total", "totals", "grand total", "sum", "all"}, strings.TrimSuffix(folded(t.Cell(0)), ":"))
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
	// 2.000 may be two or two thousand.
	text := t.Cell(t.count)
	if count != math.Trunc(count) || strings.HasSuffix(text, "%") || count > 0 && count < 1000 && strings.HasSuffix(text, "000") {
		return 0, t.Errorf("in the column %q, %s is not a whole number of observations; write it in digits alone", column, text)
	}
	return math.Abs(count), nil
}
