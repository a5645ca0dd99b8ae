// Package estimation does the work of `bko estimate` for any front end: tables
// or a model go in, and a report, rules and a chart come out.
//
// Each job first reduces its input to a ledger of counts, and estimates from
// that alone. The ledger goes into the rule file as comments, so a later batch
// can be added to it and gives just what all the data would.
package estimation

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/estimate/chart"
	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/parser"
)

// MaxRules bounds the rules that the combinations of a table's values may call for.
const MaxRules = 1_000_000

// Input says where the counts of a job come from.
type Input struct {
	// Tables are paths of CSV or TSV files, for the jobs that read them.
	Tables []string
	// From are paths of rule files that [Result.WriteRules] wrote for the same job.
	From []string
	// Stdin is what the path "-" reads.
	Stdin io.Reader
}

// A Result is what a job found.
type Result interface {
	// Remarks are the notices: what the user should hear about the input.
	Remarks() []string
	// Report writes the estimates. A table for people stops after so many rows, if that is positive.
	Report(out render.Output, rows int) error
	// WriteRules writes the estimates in the rule language, with the counts behind them.
	WriteRules(w io.Writer) error
	// Chart draws the estimates.
	Chart() (*chart.Chart, error)
}

// A basis is what every result has.
type basis struct {
	ledger  *ledger
	Notices []string `json:"notices"`
}

func newBasis(job string, columns ...string) basis {
	return basis{ledger: newLedger(job, columns), Notices: []string{}}
}

func (b *basis) Remarks() []string { return b.Notices }

func (b *basis) notef(format string, args ...any) {
	b.Notices = append(b.Notices, fmt.Sprintf(format, args...))
}

// writeRules writes a comment, an ontology and the ledger.
func (b *basis) writeRules(w io.Writer, comment string, o *bko.Ontology) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "# %s\n\n", strings.ReplaceAll(comment, "\n", "\n# "))
	if err := parser.Write(out, o); err != nil {
		return err
	}
	b.ledger.write(out)
	return out.Flush()
}

// A Share is an estimated probability.
type Share struct {
	Mean float64 `json:"mean"`
	// Interval is equal-tailed, and holds 95%.
	Interval [2]float64 `json:"interval"`
}

// counted returns a number with the noun that suits it.
func counted(n float64, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return render.Number(n) + " " + many
}

// rounded returns x to so many significant digits.
func rounded(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // what was formatted parses
	return x
}
