package estimation

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/bko/bko/estimate"
	"github.com/bko/bko/internal/render"
)

// A forecast compares the Dirichlet process with carrying a period's shares forward.
type forecast struct {
	Steps []step `json:"steps"`
	// These are the means over the steps.
	distances
	Wilcoxon wilcoxon `json:"wilcoxon"`
	// Next is for the period after the last, in each cell that the last has observations in.
	Next []coming `json:"next"`
}

// distances are Manhattan distances from a forecast to the shares that came about.
type distances struct {
	Process float64 `json:"process_distance"`
	Carried float64 `json:"carried_distance"`
}

// A step is the forecast of one cell for one period.
type step struct {
	Given        map[string]string `json:"given"`
	From         string            `json:"from"`
	To           string            `json:"to"`
	Observations float64           `json:"observations"`
	New          int               `json:"new_categories"`
	distances
}

type wilcoxon struct {
	ProcessCloser int     `json:"process_closer"`
	CarriedCloser int     `json:"carried_closer"`
	W             float64 `json:"w"`
	P             float64 `json:"p"`
	Exact         bool    `json:"exact"`
}

type coming struct {
	Given  map[string]string  `json:"given"`
	After  string             `json:"after"`
	Shares map[string]float64 `json:"shares"`
	Unseen float64            `json:"unseen"`
}

// A slot is a joint cell in one period, which counts from the earliest.
type slot struct {
	place  place
	period int
}

func (r *categoriesResult) forecastPeriods(ctx context.Context) error {
	periods, counts, err := r.countPeriods()
	if err != nil {
		return err
	}
	f, random := &forecast{Next: []coming{}}, rand.New(rand.NewPCG(r.job.Seed, 0))
	for _, s := range slices.SortedFunc(maps.Keys(counts), func(a, b slot) int {
		return cmp.Or(slices.Compare(a.place[:], b.place[:]), a.period-b.period)
	}) {
		process := r.job.process(counts[s])
		if after := counts[slot{s.place, s.period + 1}]; after != nil {
			st := step{Given: r.given(s.place), From: periods[s.period], To: periods[s.period+1], Observations: after.Total()}
			st.New = after.Add(counts[s]).Seen() - counts[s].Seen()
			st.Process, st.Carried = estimate.Score(process, after, random)
			f.Steps = append(f.Steps, st)
		} else if s.period == len(periods)-1 {
			f.Next = append(f.Next, r.coming(s.place, periods[s.period], process))
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if len(f.Steps) == 0 {
		return fmt.Errorf("there is nothing to forecast: no cell has observations in two successive periods of %q", r.job.Period)
	}
	f.compare()
	r.Forecast = f
	return nil
}

// countPeriods returns the periods in order, and the counts of each slot that has observations.
func (r *categoriesResult) countPeriods() ([]string, map[slot]estimate.Counts, error) {
	column := len(r.columns)
	r.noteMissing(column, "left out of the forecast")
	periods := r.vocabulary(column, categoryKey)
	order, told := chronology(periods)
	names, position := make([]string, len(order)), make([]int, len(order))
	for i, period := range order {
		names[i], position[period] = periods.names[period], i
	}
	if !told {
		r.notef("the names of the periods do not tell their order, so it is that of the rows: %s", listed(names))
	}
	outcomes, counts := r.columns[0], map[slot]estimate.Counts{}
	for i, e := range r.ledger.entries {
		p, complete := r.placeOf(i, r.allOfBy())
		if !complete || periods.byEntry[i] == missing || e.count == 0 {
			continue
		}
		s := slot{p, position[periods.byEntry[i]]}
		if counts[s] == nil {
			if counts[s] = make(estimate.Counts, len(outcomes.names)); len(counts)*len(outcomes.names) > 10*MaxRules {
				return nil, nil, fmt.Errorf("%q has too many periods for so many cells and categories; group its dates with --per", r.job.Period)
			}
		}
		counts[s][outcomes.byEntry[i]] += e.count
	}
	return names, counts, nil
}

func (r *categoriesResult) coming(p place, after string, process estimate.Process) coming {
	c := coming{Given: r.given(p), After: after, Shares: map[string]float64{}}
	for k, marginal := range process.Posterior().Marginals() {
		if k == len(process.Counts) {
			c.Unseen = marginal.Mean()
		} else if marginal.Mean() > 0 {
			c.Shares[r.columns[0].names[k]] = marginal.Mean()
		}
	}
	return c
}

func (f *forecast) compare() {
	gains := make([]float64, len(f.Steps))
	for i, s := range f.Steps {
		gains[i] = s.Carried - s.Process
		f.Process += s.Process / float64(len(f.Steps))
		f.Carried += s.Carried / float64(len(f.Steps))
	}
	test := estimate.SignedRank(gains)
	f.Wilcoxon = wilcoxon{test.Positive, test.Negative, test.W, test.P, test.Exact}
}

func (r *categoriesResult) reportForecast(out render.Output, rows int) error {
	f := r.Forecast
	list := newListing(out, rows, slices.Concat(r.By, []string{"from", "to", "observations", "new_categories", "process_distance", "carried_distance"})...)
	list.out.Bars = false
	for _, s := range f.Steps {
		list.row(0, append(r.givenCells(out, s.Given), s.From, s.To, render.Number(s.Observations), fmt.Sprint(s.New), number(out, s.Process), number(out, s.Carried))...)
	}
	if err := list.close(); err != nil {
		return err
	}
	if out.Format != render.Table {
		out.Notices(f.summary()...)
		return nil
	}
	summary := f.summary()
	fmt.Fprintf(out.Results, "\n%s\n%s\n\n", summary[0], summary[1])

	list = newListing(out, rows, slices.Concat(r.By, []string{"after", r.Outcome, "forecast"})...)
	for _, c := range f.Next {
		names := slices.SortedFunc(maps.Keys(c.Shares), func(a, b string) int { return cmp.Or(cmp.Compare(c.Shares[b], c.Shares[a]), cmp.Compare(a, b)) })
		for _, name := range names {
			list.row(c.Shares[name], append(r.givenCells(out, c.Given), c.After, name, number(out, c.Shares[name]))...)
		}
		list.row(c.Unseen, append(r.givenCells(out, c.Given), c.After, unseenValue, number(out, c.Unseen))...)
	}
	return list.close()
}

func (f *forecast) summary() []string {
	method := "normal approximation"
	if f.Wilcoxon.Exact {
		method = "exact"
	}
	return []string{
		fmt.Sprintf("mean Manhattan distance over %s: %.4f for the Dirichlet process, %.4f for carrying shares forward",
			counted(float64(len(f.Steps)), "forecast", "forecasts"), f.Process, f.Carried),
		fmt.Sprintf("the process is closer in %d and further in %d; Wilcoxon signed-rank W = %s, two-sided p = %.3g (%s)",
			f.Wilcoxon.ProcessCloser, f.Wilcoxon.CarriedCloser, render.Number(f.Wilcoxon.W), f.Wilcoxon.P, method),
	}
}
