package estimation

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/estimate/chart"
	"github.com/bko/bko/internal/render"
)

func byMostMatches(a, b *extractedClass) int { return cmp.Compare(b.Matches, a.Matches) }

func (r *extractionsResult) Report(out render.Output, rows int) error {
	if out.Format == render.JSON {
		return render.WriteJSON(out.Results, r)
	}
	classes := slices.SortedStableFunc(slices.Values(r.Classes), byMostMatches)
	if out.Format == render.Table && r.Model == Urns {
		fits := newListing(out, rows, "class", "labels", "matches", "urns", "fitted size", "exponent")
		fits.out.Bars = false
		for _, c := range classes {
			fits.row(0, c.Name, fmt.Sprint(c.Labels), render.Number(c.Matches), fmt.Sprint(c.Urns), fmt.Sprintf("%.0f", c.Size), fmt.Sprintf("%.2f", c.Exponent))
		}
		if err := fits.close(); err != nil {
			return err
		}
		fmt.Fprintln(out.Results)
	}
	list := newListing(out, rows, "individual", "class", "count", "probability")
	for _, c := range classes {
		for _, e := range c.extractions {
			list.row(e.Probability, e.Individual, e.Class, render.Number(e.Count), number(out, e.Probability))
		}
	}
	return list.close()
}

func (r *extractionsResult) WriteRules(w io.Writer) error {
	o := bko.NewOntology()
	o.Rules = make([]bko.Rule, len(r.Extractions))
	for i, e := range r.Extractions {
		individual := o.Terms.Word(e.Individual)
		o.Declare(individual, bko.UniqueName)
		o.Rules[i] = bko.Rule{Conclusion: dl.Member(individual, o.Terms.Word(e.Class)), Chance: bko.Chance{P: e.Probability}}
	}
	return r.writeRules(w, "Written by bko estimate extractions "+r.ledger.settings+".", o)
}

func (r *extractionsResult) Chart() (*chart.Chart, error) {
	if r.Model != Urns {
		return nil, errors.New("the chart shows the fit of an urn; use --model urns")
	}
	class := slices.MinFunc(r.Classes, byMostMatches)
	if wanted := folded(tidied(r.job.ChartClass)); wanted != "" {
		at := slices.IndexFunc(r.Classes, func(c *extractedClass) bool { return folded(c.Name) == wanted })
		if at < 0 {
			return nil, fmt.Errorf("there is no class %q to draw; the largest is %q", r.job.ChartClass, class.Name)
		}
		class = r.Classes[at]
	}
	return chart.Fit(class.Name, class.histogram, class.model), nil
}
