package estimation

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/estimate"
	"github.com/bko/bko/parser/load"
)

// ledgerMark starts each line of a ledger, which is a number and some quoted
// cells. The first has the number of entries, the job, its settings and the columns.
const ledgerMark = "#: "

// A ledger has a count for each combination of cells, in order of first
// appearance. Cells keep their spelling, and a missing one is empty.
type ledger struct {
	// job and columns must agree for two ledgers to add up; settings need not.
	job, settings string
	columns       []string
	entries       []entry
	places        map[string]int
	key           []byte
}

type entry struct {
	cells []string
	count float64
}

func newLedger(job string, columns []string) *ledger {
	return &ledger{job: job, columns: columns, places: map[string]int{}}
}

func (l *ledger) add(count float64, cells ...string) {
	l.key = l.key[:0]
	for _, cell := range cells {
		l.key = append(append(strconv.AppendInt(l.key, int64(len(cell)), 10), ' '), cell...)
	}
	place, known := l.places[string(l.key)]
	if !known {
		place = len(l.entries)
		l.places[string(l.key)], l.entries = place, append(l.entries, entry{cells: slices.Clone(cells)})
	}
	l.entries[place].count += count
}

// write leaves any error in w.
func (l *ledger) write(w *bufio.Writer) {
	line := func(e entry) {
		b := strconv.AppendFloat(append(w.AvailableBuffer(), ledgerMark...), e.count, 'f', -1, 64)
		for _, cell := range e.cells {
			b = strconv.AppendQuote(append(b, ' '), cell)
		}
		_, _ = w.Write(append(b, '\n'))
	}
	fmt.Fprint(w, "\n# The counts behind these rules, which --from adds a new batch to.\n")
	line(entry{slices.Concat([]string{l.job, l.settings}, l.columns), float64(len(l.entries))})
	for _, e := range l.entries {
		line(e)
	}
}

// addEarlier adds the ledgers of earlier results.
func (b *basis) addEarlier(ctx context.Context, in Input) error {
	for _, path := range in.From {
		file, err := load.Open(path, in.Stdin)
		if err != nil {
			return err
		}
		settings, err := b.ledger.read(ctx, file, load.Name(path))
		file.Close()
		if err != nil {
			return err
		}
		if settings != b.ledger.settings {
			b.notef("%s was estimated with %s; only its counts are used, with the options given now", load.Name(path), settings)
		}
	}
	return nil
}

// read adds the ledger in a rule file, and returns its settings.
func (l *ledger) read(ctx context.Context, r io.Reader, name string) (string, error) {
	const longestLine = 1 << 24
	var (
		head    entry
		order   []int
		entries float64
	)
	at := bko.Position{File: name}
	fail := func(message string) (string, error) { return "", &bko.Error{Position: at, Message: message} }
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, longestLine)
	for lines.Scan() && ctx.Err() == nil {
		at.Line++
		text, marked := strings.CutPrefix(lines.Text(), ledgerMark)
		if !marked {
			continue
		}
		e, err := parseEntry(text)
		switch {
		case err != nil:
			return fail(err.Error())
		case order == nil:
			if order, err = l.match(e.cells); err != nil {
				return fail(err.Error())
			}
			head = e
		case len(e.cells) != len(order):
			return fail(errDamaged.Error())
		default:
			cells := make([]string, len(order))
			for i, column := range order {
				cells[i] = e.cells[column]
			}
			l.add(e.count, cells...)
			entries++
		}
	}
	switch at.Line = 0; {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case lines.Err() != nil:
		return fail(lines.Err().Error())
	case order == nil:
		return fail("there are no counts in this file; --from takes a .bko file that `bko estimate` wrote with -o")
	case entries != head.count:
		return fail(fmt.Sprintf("the file should end in %v counts but has %v; estimate again from the data", head.count, entries))
	}
	return head.cells[1], nil
}

var errDamaged = errors.New("this line of counts is damaged; estimate again from the data")

// match checks the head of another ledger, and returns where that has each of our columns.
func (l *ledger) match(head []string) ([]int, error) {
	if len(head) < 3 {
		return nil, errDamaged
	}
	job, columns := head[0], head[2:]
	if job != l.job {
		return nil, fmt.Errorf("these counts are for `estimate %s`, not `estimate %s`", job, l.job)
	}
	order := make([]int, len(l.columns))
	for i, column := range l.columns {
		order[i] = slices.IndexFunc(columns, func(other string) bool { return folded(other) == folded(column) })
	}
	if len(columns) != len(order) || slices.Contains(order, -1) {
		return nil, fmt.Errorf("these counts are by %s, not by %s; name the same columns", strings.Join(columns, ", "), strings.Join(l.columns, ", "))
	}
	return order, nil
}

func parseEntry(text string) (entry, error) {
	number, rest, _ := strings.Cut(text, " ")
	count, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return entry{}, errDamaged
	}
	e := entry{count: count}
	for rest = strings.TrimSpace(rest); rest != ""; {
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			return entry{}, errDamaged
		}
		cell, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		e.cells, rest = append(e.cells, cell), strings.TrimLeft(rest[len(quoted):], " ")
	}
	return e, estimate.CheckCount(count)
}
