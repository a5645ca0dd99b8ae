package chain

import (
	"context"
	"math"

	"github.com/bko/bko/fusion/align/internal/horn"
)

// Chains is the number of independent chains behind an estimate.
const Chains = 12

const (
	// student is the 99.5% quantile of Student's t with Chains-1 degrees of freedom.
	student = 3.106
	// unseen, over the number of samples, is the most that a reading which none of them had is likely to have: -ln 0.005.
	unseen = 5.3

	// A chain starts hot, so that it forgets the world that it was given, and cools in stages.
	hottest, coolingStages = 0.4, 6
	// Few sweeps give wide intervals, which is better than work without bound.
	minSweeps, maxSweeps = 4, 20_000
)

// A Sample is what one chain saw.
type Sample struct {
	means  []horn.Weights
	sweeps int
}

// Sample runs one chain from a coherent world of positive weight, for about so many steps.
func (s *Space) Sample(ctx context.Context, start horn.World, steps int, seed, stream uint64) (Sample, error) {
	w := s.newWalker(start, seed, stream)
	// A fifth of the work goes into cooling and settling down.
	for stage := range coolingStages + 2 {
		w.temper(s.Priors, min(hottest+(1-hottest)*float64(stage)/coolingStages, 1))
		w.run(ctx, nil, steps/5/(coolingStages+2), 1, maxSweeps/100)
	}
	sample := Sample{means: make([]horn.Weights, len(start))}
	sample.sweeps = w.run(ctx, sample.means, steps*4/5, minSweeps, maxSweeps)
	for m := range sample.means {
		for reading := range sample.means[m] {
			sample.means[m][reading] /= float64(sample.sweeps)
		}
	}
	return sample, ctx.Err()
}

// run sweeps for about so many steps, within bounds on the number of sweeps, which it returns.
func (w *walker) run(ctx context.Context, tally []horn.Weights, steps, least, most int) (sweeps int) {
	for end := w.work() + steps; ctx.Err() == nil && (sweeps < least || sweeps < most && w.work() < end); sweeps++ {
		w.sweep(tally)
	}
	return sweeps
}

// Estimate returns a mapping's posterior, and how far each number may be off
// with 99% confidence. That comes from how the chains differ, so chains that are stuck in different places widen it.
func (s *Space) Estimate(samples *[Chains]Sample, m int) (posterior, margin horn.Weights) {
	sweeps := 0
	for _, sample := range samples {
		sweeps += sample.sweeps
	}
	for reading := range posterior {
		var squares float64
		for _, sample := range samples {
			posterior[reading] += sample.means[m][reading] / Chains
		}
		for _, sample := range samples {
			deviation := sample.means[m][reading] - posterior[reading]
			squares += deviation * deviation
		}
		if s.Priors[m][reading] > 0 {
			margin[reading] = student*math.Sqrt(squares/(Chains-1)/Chains) + unseen/float64(sweeps)
		}
	}
	return posterior, margin
}
