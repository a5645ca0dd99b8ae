package estimation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bko/bko/estimate/chart"
	"github.com/bko/bko/internal/render"
)

// What people are shown for a margin, and for the categories not seen yet. Programs get an empty cell.
const (
	anyValue    = "(any)"
	unseenValue = "(unseen)"
)

func forPeople(out render.Output, text string) string {
	if out.Format == render.Table {
		return text
	}
	return ""
}

func (r *categoriesResult) givenCells(out render.Output, given map[string]string) (cells []string) {
	for _, column := range r.By {
		cells = append(cells, cmp.Or(given[column], forPeople(out, anyValue)))
	}
	return cells
}

func (r *categoriesResult) Report(out render.Output, rows int) error {
	switch {
	case out.Format == render.JSON:
		return render.WriteJSON(out.Results, r)
	case r.Forecast != nil:
		return r.reportForecast(out, rows)
	}
	list := newListing(out, rows, r.header(out)...)
	for _, c := range r.Cells {
		row := func(name, count string, o outlook, alpha string) {
			cells := slices.Concat(r.givenCells(out, c.Given), []string{name, count, render.Number(c.Observations)}, o.cells(out))
			if o.Next != nil {
				cells = slices.Concat(cells, []string{number(out, o.Next.Expected)}, rangeCells(out, float64(o.Next.Interval[0]), float64(o.Next.Interval[1])))
			}
			if r.Open {
				cells = append(cells, alpha)
			}
			list.row(o.Mean, cells...)
		}
		for _, k := range c.Categories {
			if k.Mean > 0 {
				row(k.Name, render.Number(k.Count), k.outlook, "")
			}
		}
		if c.Unseen != nil {
			row(forPeople(out, unseenValue), "0", *c.Unseen, number(out, c.Concentration))
		}
	}
	return list.close()
}

func (r *categoriesResult) header(out render.Output) []string {
	header := slices.Concat(r.By, []string{r.Outcome, "count", "of"}, shareHeader(out))
	if r.job.Next > 0 && out.Format == render.Table {
		header = append(header, fmt.Sprintf("of the next %d", r.job.Next), "95% range")
	} else if r.job.Next > 0 {
		header = append(header, "expected", "expected_low", "expected_high")
	}
	if r.Open {
		header = append(header, "concentration")
	}
	return header
}

func (r *categoriesResult) Chart() (*chart.Chart, error) {
	var rows []chart.Row
	for _, c := range r.Cells {
		if c.Observations == 0 {
			continue
		}
		group := strings.Join(r.givenCells(render.Output{Format: render.Table}, c.Given), ", ")
		for _, k := range c.Categories {
			if k.Mean > 0 {
				rows = append(rows, chart.Row{Group: group, Label: k.Name, Mean: k.Mean, Interval: k.Interval})
			}
		}
		if c.Unseen != nil {
			rows = append(rows, chart.Row{Group: group, Label: unseenValue, Mean: c.Unseen.Mean, Interval: c.Unseen.Interval})
		}
	}
	title := r.Outcome
	if len(r.By) > 0 {
		title += " by " + strings.Join(r.By, " and ")
	}
	return chart.Intervals(title, rows), nil
}
