package urns

import (
	"context"
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/optimize"
)

// A few counts do not settle a class's size and exponent, so each has a weak
// log-normal prior: sizes from 1 to a million and exponents from 0.25 to 4 are
// within two deviations. The bounds keep the arithmetic in range.
const (
	usualSize, sizeDeviation         = 1e3, 3.5
	usualExponent, exponentDeviation = 1, 0.7

	maxSize                  = 1e10
	minExponent, maxExponent = 0.05, 4
)

// Fit returns the most probable urn for a class, knowing only how often each
// label came up. The histogram must not be empty, nor have a count below the cutoff.
//
// The number of labels with each count is taken as Poisson. Counts below the
// cutoff are left out of the likelihood, and the draws they took are inferred.
func Fit(h Histogram, settings Settings) Model {
	labels, listed := h.Totals()
	usual := Model{settings, Zipf{usualSize, usualExponent}, listed}
	f := &fitter{histogram: h, listed: listed, mixture: usual.mixture(), best: usual, least: math.Inf(1)}
	// The likelihood can have one peak for a class that was seen whole, and
	// another for one that runs on among the errors.
	frequent := h.labelsTaking(settings.Precision)
	f.search(Zipf{frequent, 0.2}, Zipf{frequent, 0.5}, Zipf{frequent, 1})
	f.search(Zipf{labels, 1}, Zipf{labels * 8, 0.7}, Zipf{labels * 8, 1.5}, Zipf{labels * 200, 1}, Zipf{usualSize, 2})
	return f.best
}

type fitter struct {
	histogram Histogram
	listed    float64
	mixture   mixture // the urn that was tried last
	best      Model
	least     float64 // the cost of best
}

// pointOf returns the coordinates in which the fit works.
func pointOf(z Zipf) []float64 { return []float64{math.Log(z.Size), math.Log(z.Exponent)} }

// search descends from the best of some starting points.
func (f *fitter) search(starts ...Zipf) {
	var from []float64
	least := math.Inf(1)
	for _, start := range starts {
		if cost := f.cost(pointOf(start)); cost <= least {
			from, least = pointOf(start), cost
		}
	}
	// The fitter keeps the best point, which stands even if the search gives up.
	_, _ = optimize.Minimize(optimize.Problem{Func: f.cost}, from,
		&optimize.Settings{Converger: &optimize.FunctionConverge{Absolute: 5e-3, Iterations: 8}, FuncEvaluations: 1000},
		&optimize.NelderMead{SimplexSize: 0.3})
}

// cost returns the negated log posterior of a point.
func (f *fitter) cost(point []float64) float64 {
	correct := Zipf{min(max(math.Exp(point[0]), 1), maxSize), min(max(math.Exp(point[1]), minExponent), maxExponent)}
	m, cutoff := &f.mixture, float64(f.best.Cutoff)
	m.correct = correct.curve(f.best.Precision)
	draws := f.listed
	if cutoff > 1 {
		m.inferDraws(f.listed, cutoff)
		draws = math.Exp(m.logDraws)
	}
	cost := m.correct.labelsFrom(cutoff, m.logDraws) + m.errors.labelsFrom(cutoff, m.logDraws)
	for _, bin := range f.histogram {
		right, wrong := m.labels(bin.Count)
		cost -= bin.Labels * math.Log(right+wrong)
	}
	cost += logNormalCost(point[0], usualSize, sizeDeviation) + logNormalCost(point[1], usualExponent, exponentDeviation)
	if cost < f.least {
		f.least, f.best.Correct, f.best.Draws = cost, correct, draws
	}
	return cost
}

func logNormalCost(logValue, usual, deviation float64) float64 {
	z := (logValue - math.Log(usual)) / deviation
	return z * z / 2
}

// FitAll is [Fit] for many classes, on all cores. Equal histograms, which the
// long tail of small classes is full of, are fitted once.
func FitAll(ctx context.Context, histograms []Histogram, settings Settings) ([]Model, error) {
	var (
		models  = make([]Model, len(histograms))
		same    = make([]int, len(histograms))
		firstOf = map[string]int{}
		group   errgroup.Group
	)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, h := range histograms {
		if ctx.Err() != nil {
			break
		}
		key := h.key()
		if _, known := firstOf[key]; !known {
			firstOf[key] = i
			group.Go(func() error {
				models[i] = Fit(h, settings)
				return ctx.Err()
			})
		}
		same[i] = firstOf[key]
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, first := range same {
		models[i] = models[first]
	}
	return models, ctx.Err()
}
