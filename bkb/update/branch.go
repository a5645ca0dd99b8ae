package update

import (
	"errors"
	"math"

	"github.com/bko/bko/bkb/internal/program"
)

// solveByCases solves a part once with its dominant literal and once without,
// and reports whether both were exact. An uncertain axiom that guards most rules
// hides their structure, which simplifying finds once the axiom is decided.
func (w *worker) solveByCases(j job) (bool, error) {
	literal, ok := j.p.Dominant()
	if !ok || w.depth == w.limits.cases {
		return false, nil
	}
	var cases []*worker
	logZ := math.Inf(-1)
	for _, ruledOut := range [...]program.Literal{literal.Not(), literal} {
		own := *w.query
		own.beliefs, own.slopes, own.depth = make([]Belief, len(j.p.Targets)), nil, w.depth+1
		c, p := &worker{query: &own}, j.p.Clone()
		p.Constrain(1, ruledOut)
		p.Condition(w.ctx)
		err := c.divide(job{p: p, evidence: 1}, program.SplitAtHubs(p), nil, (*worker).solve)
		if errors.Is(err, ErrImpossibleEvidence) {
			continue
		}
		if err != nil || len(c.unsolved) > 0 {
			return false, err
		}
		cases = append(cases, c)
		logZ = max(logZ, c.evidence) + math.Log1p(math.Exp(-math.Abs(logZ-c.evidence)))
	}
	if len(cases) == 0 {
		return false, ErrImpossibleEvidence
	}
	if len(cases) == 1 && j.p.Tape != nil {
		return false, nil // an impossible case may still have derivatives
	}
	w.mix(j, cases, logZ)
	return true, nil
}

// mix answers a job from cases whose weights sum to Z.
func (w *worker) mix(j job, cases []*worker, logZ float64) {
	sums := make([]float64, len(j.p.Targets))
	total := 0.0
	for _, c := range cases {
		share := math.Exp(c.evidence - logZ)
		total += share
		for i, b := range c.beliefs {
			sums[i] += share * b.P
		}
		if j.p.Tape != nil && j.evidence != 0 {
			w.slopes = pad(w.slopes, j.p.Tape)
			for ref, slope := range c.slopes {
				w.slopes[ref] += share * slope
			}
		}
	}
	for i, sum := range sums {
		w.answer(j, i, sum/total)
	}
	w.count(j, logZ)
}
