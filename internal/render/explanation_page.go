package render

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bko/bko/reasoner"
)

// A page writes headings, each with aligned rows below it that may cite a written statement.
type page struct {
	Output
	// all keeps long lists and trees whole.
	all bool
	// files has the path of each file that was cited by its base name.
	files   map[string]string
	rows    *Grid
	started bool
	err     error
}

func (o Output) page(all bool) *page { return &page{Output: o, all: all, files: map[string]string{}} }

// heading starts a section, after an empty line unless it is the first.
func (p *page) heading(text string) {
	if p.started {
		p.line("")
	}
	p.line(p.paint("1", oneLine(text)))
}

// line writes text that takes no part in the alignment of rows.
func (p *page) line(text string) {
	_, err := fmt.Fprintln(p.endRows().Results, text)
	p.started, p.err = true, cmp.Or(p.err, err)
}

func (p *page) endRows() *page {
	if p.rows != nil {
		p.err, p.rows = cmp.Or(p.err, p.rows.Close()), nil
	}
	return p
}

func (p *page) close() error { return p.endRows().err }

// row adds an indented row. Those of one section must have equally many cells.
func (p *page) row(cells ...string) {
	cells[0] = "  " + cells[0]
	if p.rows == nil {
		p.rows = p.Grid(cells...)
	} else {
		p.rows.Row(cells...)
	}
}

// cite adds a row of some cells and then the place and the text of a statement.
func (p *page) cite(c reasoner.Citation, cells ...string) {
	p.row(append(cells, p.place(c), c.Text+sourceOf(c))...)
}

func (p *page) citeAll(citations []reasoner.Citation, cells ...string) {
	citations, noteRest := shortened(p, citations, shownStatements)
	for _, c := range citations {
		p.cite(c, slices.Clone(cells)...)
	}
	noteRest()
}

func sourceOf(c reasoner.Citation) string { return noteIf(c.Source != "", "  (source "+c.Source+")") }

// place leaves out a file's folder, unless another file has taken its name.
func (p *page) place(c reasoner.Citation) string {
	if c.Assumed {
		return "assumed"
	}
	position := c.Position
	if name := filepath.Base(c.File); c.File != "" && cmp.Or(p.files[name], c.File) == c.File {
		p.files[name], position.File = c.File, name
	}
	position.Column = 0
	return position.String()
}

// shortened returns the items of a list that are shown, and a function that notes the others.
func shortened[T any](p *page, items []T, most int) (shown []T, noteRest func()) {
	if p.all || len(items) <= most+1 {
		return items, func() {}
	}
	return items[:most], func() { p.line(fmt.Sprintf("  and %d more; --all lists them", len(items)-most)) }
}

func oneLine(text string) string { return strings.ReplaceAll(printable(text), "\n", " ") }

// figure is a probability, marked where it is an estimate.
func figure(p float64, exact bool) string {
	if exact {
		return Probability(p)
	}
	return "~" + strconv.FormatFloat(p, 'g', 3, 64)
}

// alike notes that something stands for count cases.
func alike(count int) string {
	if count < 2 {
		return ""
	}
	return fmt.Sprintf(" (and %d more like it)", count-1)
}

func phrases(items []reasoner.Phrase) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.Text()
	}
	return strings.Join(texts, ", ")
}
