package estimation

import (
	"fmt"
	"strconv"

	"github.com/bko/bko/estimate"
	"github.com/bko/bko/internal/render"
)

// A listing is a grid of estimates, whose numbers are short for people and whole for programs.
type listing struct {
	out  render.Output
	grid *render.Grid
	// limit is the most rows that people are shown, if it is positive.
	limit, rows int
}

func newListing(out render.Output, limit int, header ...string) *listing {
	if out.Format != render.Table {
		limit = 0
	}
	return &listing{out: out, grid: out.Grid(header...), limit: limit}
}

// row adds a row, with a picture of a probability.
func (l *listing) row(probability float64, cells ...string) {
	if l.rows++; l.limit <= 0 || l.rows <= l.limit {
		l.grid.RowWithBar(l.out.Bar(probability, 0), cells...)
	}
}

func (l *listing) close() error {
	if err := l.grid.Close(); err != nil || l.limit <= 0 || l.rows <= l.limit {
		return err
	}
	_, err := fmt.Fprintf(l.out.Results, "and %d more\n", l.rows-l.limit)
	return err
}

func number(out render.Output, x float64) string {
	if out.Format != render.Table {
		return render.Number(x)
	}
	if x >= 1000 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	if x > 0.9999 && x < 1 {
		return render.Probability(x)
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}

func shareHeader(out render.Output) []string {
	if out.Format == render.Table {
		return []string{"mean", "95% interval"}
	}
	return []string{"mean", "low", "high"}
}

func (s Share) cells(out render.Output) []string {
	return append([]string{number(out, s.Mean)}, rangeCells(out, s.Interval[0], s.Interval[1])...)
}

func rangeCells(out render.Output, low, high float64) []string {
	if out.Format == render.Table {
		return []string{number(out, low) + " to " + number(out, high)}
	}
	return []string{number(out, low), number(out, high)}
}

func shareOf(b estimate.Beta) Share { return Share{b.Mean(), b.Interval()} }
