package estimation

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/estimate"
	"github.com/bko/bko/estimate/chart"
	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/parser/load"
)

// MaxNext is the most trials that a prediction may be for.
const MaxNext = 10_000

// Proportion is the job for two outcomes.
type Proportion struct {
	Input
	Evidence estimate.Proportion
	// The outcome is accepted where its probability is at least Threshold, with this Confidence.
	Threshold, Confidence float64
	// Next is the number of trials to predict.
	Next int
	// Statement is what the evidence is about, as it would stand in P(…).
	Statement string
}

type proportionResult struct {
	For     float64 `json:"for"`
	Against float64 `json:"against"`
	Alpha   float64 `json:"alpha"`
	Beta    float64 `json:"beta"`
	Share
	Threshold  float64          `json:"threshold"`
	Above      float64          `json:"probability_above_threshold"`
	Confidence float64          `json:"confidence"`
	Decision   estimate.Verdict `json:"decision"`
	Needed     *needed          `json:"needed,omitempty"`
	Next       prediction       `json:"next"`
	// Successes has the probability of each number of successes in the next trials.
	Successes []float64 `json:"next_probabilities"`
	basis

	rule *bko.Ontology
}

// needed is the evidence in all that would decide, and how many more observations that is.
type needed struct {
	For      float64          `json:"for"`
	Against  float64          `json:"against"`
	More     float64          `json:"more"`
	Decision estimate.Verdict `json:"decision"`
}

// A prediction is about the successes in some more trials.
type prediction struct {
	Trials   int     `json:"trials"`
	Expected float64 `json:"expected"`
	Interval [2]int  `json:"interval"`
}

func predict(b estimate.Beta, trials int) prediction {
	return prediction{trials, float64(trials) * b.Mean(), b.PredictInterval(trials)}
}

// Run does the job.
func (j Proportion) Run(ctx context.Context) (Result, error) {
	r := &proportionResult{basis: newBasis("proportion", "outcome"), Threshold: j.Threshold, Confidence: j.Confidence}
	r.ledger.settings = "--statement " + strconv.Quote(j.Statement)
	r.ledger.add(j.Evidence.For, "for")
	r.ledger.add(j.Evidence.Against, "against")
	if err := r.addEarlier(ctx, j.Input); err != nil {
		return nil, err
	}
	r.For, r.Against = r.ledger.entries[0].count, r.ledger.entries[1].count
	if err := estimate.CheckCount(max(r.For, r.Against)); err != nil {
		return nil, err
	}
	evidence := estimate.Proportion{For: r.For, Against: r.Against}
	posterior := evidence.Posterior()
	r.Alpha, r.Beta, r.Share = posterior.Alpha, posterior.Beta, shareOf(posterior)
	r.Above, r.Decision = posterior.Above(j.Threshold), evidence.Decide(j.Threshold, j.Confidence)
	if all, possible := evidence.Needed(j.Threshold, j.Confidence); possible && r.Decision == estimate.Undecided {
		r.Needed = &needed{all.For, all.Against, all.For + all.Against - r.For - r.Against, all.Decide(j.Threshold, j.Confidence)}
	}
	r.Next, r.Successes = predict(posterior, j.Next), posterior.Predict(j.Next)

	var err error
	r.rule, err = load.Text(ctx, "--statement", fmt.Sprintf("P(%s) = %s of %s", j.Statement, render.Number(r.For), render.Number(r.For+r.Against)))
	return r, err
}

func (r *proportionResult) Report(out render.Output, _ int) error {
	n := func(x float64) string { return number(out, x) }
	switch out.Format {
	case render.JSON:
		return render.WriteJSON(out.Results, r)
	case render.Table:
		grid := out.Grid("evidence", fmt.Sprintf("%s for, %s against", render.Number(r.For), render.Number(r.Against)))
		grid.Row("posterior", fmt.Sprintf("Beta(%s, %s)", render.Number(r.Alpha), render.Number(r.Beta)))
		grid.Row("mean", n(r.Mean))
		grid.Row("95% interval", r.cells(out)[1])
		grid.Row(fmt.Sprintf("P(p >= %v)", r.Threshold), n(r.Above))
		grid.Row("decision", fmt.Sprintf("%s, at a confidence of %v", r.Decision, r.Confidence))
		if r.Decision == estimate.Undecided {
			grid.Row("still needed", r.Needed.String())
		}
		grid.Row(fmt.Sprintf("of the next %d", r.Next.Trials), fmt.Sprintf("%s expected for, 95%% from %d to %d", n(r.Next.Expected), r.Next.Interval[0], r.Next.Interval[1]))
		return grid.Close()
	}
	neededFor, neededAgainst := "", ""
	if r.Needed != nil {
		neededFor, neededAgainst = n(r.Needed.For), n(r.Needed.Against)
	}
	grid := out.Grid("for", "against", "alpha", "beta", "mean", "low", "high", "threshold", "probability_above_threshold",
		"decision", "needed_for", "needed_against", "next", "expected")
	grid.Row(n(r.For), n(r.Against), n(r.Alpha), n(r.Beta), n(r.Mean), n(r.Interval[0]), n(r.Interval[1]), n(r.Threshold), n(r.Above),
		string(r.Decision), neededFor, neededAgainst, strconv.Itoa(r.Next.Trials), n(r.Next.Expected))
	return grid.Close()
}

func (n *needed) String() string {
	if n == nil {
		return "other evidence: no amount at this ratio would decide"
	}
	return fmt.Sprintf("%s more at this ratio to %s: %s for, %s against in all", render.Number(n.More), n.Decision, render.Number(n.For), render.Number(n.Against))
}

func (r *proportionResult) WriteRules(w io.Writer) error {
	return r.writeRules(w, "Written by bko estimate proportion.", r.rule)
}

func (r *proportionResult) Chart() (*chart.Chart, error) {
	title := fmt.Sprintf("%s for, %s against", render.Number(r.For), render.Number(r.Against))
	return chart.Density(title, estimate.Beta{Alpha: r.Alpha, Beta: r.Beta}, r.Threshold), nil
}
