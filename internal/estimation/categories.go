package estimation

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/bko/bko/estimate"
	"github.com/bko/bko/parser/sheet"
)

// MaxBy is the most columns that categories can be conditioned on.
const MaxBy = 12

// NoCount as [Categories.Count] takes each row for one observation, whatever the columns are called.
const NoCount = "none"

// Categories is the job for a column with several outcomes.
type Categories struct {
	Input
	// Outcome is the column to estimate, and By those to condition on. No column may be named twice.
	Outcome string
	By      []string
	// Count is the column of counts. If it is empty, one with a name such as "count" is used.
	Count string
	// JointOnly leaves out the margins, and the combinations that were never observed.
	JointOnly bool

	// Open allows for categories not seen yet, with this Concentration, or a fitted one if it is 0.
	Open          bool
	Concentration float64
	// Next, if positive, is a number of observations to predict.
	Next int

	// Period, if set, is a column by which each period is forecast from the one
	// before. Per reads it as dates, and Seed selects the simulations.
	Period string
	Per    Unit
	Seed   uint64

	// Class, if set, is the class of the things observed, which every rule then requires.
	Class string
	// Qualify starts the name of every class with its column.
	Qualify bool
}

type categoriesResult struct {
	Outcome  string    `json:"outcome"`
	By       []string  `json:"by"`
	Open     bool      `json:"open"`
	Cells    []*cell   `json:"cells"`
	Forecast *forecast `json:"forecast,omitempty"`
	basis

	job Categories
	// columns has the outcome, and then the columns of By.
	columns []vocabulary
	classes classNames
}

// A cell is the observations that have certain values in some of the columns of By.
type cell struct {
	Given         map[string]string `json:"given"`
	Observations  float64           `json:"observations"`
	Concentration float64           `json:"concentration,omitempty"`
	Categories    []category        `json:"categories"`
	// Unseen is the share that is left unknown.
	Unseen *outlook `json:"unseen,omitempty"`

	place  place
	counts estimate.Counts
}

// A place has a value for each column of By, which is missing where any will do.
type place [MaxBy]int32

type category struct {
	Name  string  `json:"category"`
	Class string  `json:"class"`
	Count float64 `json:"count"`
	outlook
}

type outlook struct {
	Share
	Next *prediction `json:"next,omitempty"`
}

// Run does the job.
func (j Categories) Run(ctx context.Context) (Result, error) {
	columns := slices.Concat([]string{j.Outcome}, j.By)
	r := &categoriesResult{Outcome: j.Outcome, By: columns[1:], Open: j.Open, job: j}
	if r.basis = newBasis("categories", columns...); j.Period != "" {
		r.basis = newBasis("categories"+j.Per.flag(), append(slices.Clip(columns), j.Period)...)
	}
	if r.ledger.settings = "known categories"; j.Open {
		r.ledger.settings = "--open"
	}
	if err := r.readTables(ctx, j.Input, r.open); err != nil {
		return nil, err
	}
	r.noteMissing(0, "left out")
	for i := range columns {
		if r.columns = append(r.columns, r.vocabulary(i, categoryKey)); len(r.columns[i].names) == 0 {
			return nil, fmt.Errorf("the column %q has only missing values", columns[i])
		}
		if i > 0 {
			r.noteMissing(i, "left out of the cells that need it")
		}
	}
	r.classes = r.nameClasses()
	if err := r.countCells(ctx); err != nil {
		return nil, err
	}
	if err := r.estimateCells(ctx); err != nil || j.Period == "" {
		return r, err
	}
	return r, r.forecastPeriods(ctx)
}

func (r *categoriesResult) open(text []byte, name string) (table, error) {
	wanted := slices.Clone(r.ledger.columns)
	if r.job.Count != "" && r.job.Count != NoCount {
		wanted = append(wanted, r.job.Count)
	}
	reader, err := sheet.NewReader(bytes.NewReader(text), name, wanted)
	if err != nil {
		return table{}, err
	}
	columns, err := requireAll(reader, wanted)
	if err != nil {
		return table{}, err
	}
	t := table{Reader: reader, count: -1}
	if own := len(r.ledger.columns); len(columns) > own {
		columns, t.count = columns[:own], columns[own]
	} else if found := reader.Column(countColumns...); r.job.Count == "" && found >= 0 && !slices.Contains(columns, found) {
		t.count = found
		r.notef("%s: the column %q is taken for counts; --count %s takes each row for one observation", name, reader.Header()[found], NoCount)
	}
	t.cells = func(cells []string) ([]string, error) {
		for _, column := range columns {
			cells = append(cells, value(reader, column))
		}
		if last := &cells[len(cells)-1]; r.job.Period != "" {
			if *last, err = r.job.Per.periodOf(*last); err != nil {
				return nil, reader.Errorf("in the column %q, %v", r.job.Period, err)
			}
		}
		return cells, nil
	}
	return t, nil
}

func requireAll(reader *sheet.Reader, names []string) (columns []int, err error) {
	for _, name := range names {
		column, err := reader.Require(name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(columns, column) {
			return nil, reader.Errorf("the column %q is named twice; use it for one thing", name)
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// placeOf returns the values that an entry has in a set of the columns of By, and false if it lacks one or its outcome.
func (r *categoriesResult) placeOf(entry int, set uint) (p place, complete bool) {
	complete = r.columns[0].byEntry[entry] != missing
	for i, column := range r.columns[1:] {
		if p[i] = missing; set>>i&1 == 1 {
			p[i] = int32(column.byEntry[entry])
			complete = complete && p[i] != missing
		}
	}
	return p, complete
}

func (r *categoriesResult) allOfBy() uint { return 1<<len(r.By) - 1 }

// countCells makes a cell for each combination of values in each set of columns.
// The unobserved ones are needed too: without a rule of their own, two margins
// would apply to them at once, and add up.
func (r *categoriesResult) countCells(ctx context.Context) error {
	outcomes, cells := r.columns[0], map[place]*cell{}
	sets := []uint{r.allOfBy()}
	if !r.job.JointOnly {
		places, err := r.everyPlace()
		if err != nil {
			return err
		}
		for _, p := range places {
			cells[p] = r.newCell(p)
		}
		for set := range r.allOfBy() {
			sets = append(sets, set)
		}
	}
	total := 0.0
	for i, e := range r.ledger.entries {
		for _, set := range sets {
			if p, complete := r.placeOf(i, set); complete {
				if cells[p] == nil {
					cells[p] = r.newCell(p)
				}
				cells[p].counts[outcomes.byEntry[i]] += e.count
				cells[p].Observations += e.count
				total = max(total, cells[p].Observations)
			}
		}
		if err := cmp.Or(r.checkSize(float64(len(cells))), ctx.Err()); err != nil {
			return err
		}
	}
	if total == 0 {
		return errors.New("there is nothing to estimate from: every count is 0, or every row has a missing value")
	}
	r.Cells = slices.SortedFunc(maps.Values(cells), func(a, b *cell) int {
		x, y := r.setOf(a.place), r.setOf(b.place)
		return cmp.Or(bits.OnesCount(x)-bits.OnesCount(y), cmp.Compare(x, y), slices.Compare(a.place[:], b.place[:]))
	})
	return estimate.CheckCount(total)
}

func (r *categoriesResult) setOf(p place) (set uint) {
	for i := range r.By {
		if p[i] != missing {
			set |= 1 << i
		}
	}
	return set
}

func (r *categoriesResult) everyPlace() ([]place, error) {
	places := []place{{}}
	for i, column := range r.columns[1:] {
		if err := r.checkSize(float64(len(places)) * float64(len(column.names)+1)); err != nil {
			return nil, fmt.Errorf("%w, or write just the observed combinations with --joint-only", err)
		}
		var longer []place
		for _, p := range places {
			for p[i] = missing; int(p[i]) < len(column.names); p[i]++ {
				longer = append(longer, p)
			}
		}
		places = longer
	}
	return places, nil
}

func (r *categoriesResult) checkSize(cells float64) error {
	if outcomes := len(r.columns[0].names); cells*float64(outcomes) > MaxRules {
		return fmt.Errorf("the %d values of %q in each of %.0f cells would take more than %d rules; choose columns with fewer values",
			outcomes, r.Outcome, cells, MaxRules)
	}
	return nil
}

func (r *categoriesResult) newCell(p place) *cell {
	return &cell{Given: r.given(p), place: p, counts: make(estimate.Counts, len(r.columns[0].names))}
}

func (r *categoriesResult) given(p place) map[string]string {
	given := map[string]string{}
	for i, column := range r.By {
		if p[i] != missing {
			given[column] = r.columns[i+1].names[p[i]]
		}
	}
	return given
}

func (j Categories) process(counts estimate.Counts) estimate.Process {
	if j.Concentration > 0 {
		return estimate.Process{Counts: counts, Concentration: j.Concentration}
	}
	return estimate.FitProcess(counts)
}

func (r *categoriesResult) estimateCells(ctx context.Context) error {
	outlooks := map[estimate.Beta]outlook{}
	outlookOf := func(b estimate.Beta) outlook {
		o, found := outlooks[b]
		if !found {
			if o.Share = shareOf(b); r.job.Next > 0 {
				o.Next = new(predict(b, r.job.Next))
			}
			outlooks[b] = o
		}
		return o
	}
	for _, c := range r.Cells {
		posterior := c.counts.Posterior()
		if r.Open {
			process := r.job.process(c.counts)
			posterior, c.Concentration = process.Posterior(), process.Concentration
		} else if len(c.counts) == 1 { // a lone category is not thereby certain
			posterior = append(posterior, 1)
		}
		for k, marginal := range posterior.Marginals() {
			if k == len(c.counts) {
				c.Unseen = new(outlookOf(marginal))
			} else {
				c.Categories = append(c.Categories, category{r.columns[0].names[k], r.classes.values[0][k], c.counts[k], outlookOf(marginal)})
			}
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		slices.SortStableFunc(c.Categories, func(a, b category) int { return cmp.Compare(b.Count, a.Count) })
	}
	return nil
}
