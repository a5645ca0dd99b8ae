package sample

import "math"

// A tally sums weighted worlds. They come in families, which descend from one
// sample; only different families count as independent.
type tally struct {
	logScale float64 // weights are in units of its exponential
	all      moments
	targets  []moments
}

type moments struct {
	sum, squares, products float64 // over families; a product is with the family's whole weight
	family                 float64 // the sum in the present one
}

func newTally(targets int) *tally {
	return &tally{logScale: -math.MaxFloat64, targets: make([]moments, targets)}
}

// rescale makes room for weights of this size.
func (t *tally) rescale(logScale float64) {
	factor := math.Exp(t.logScale - logScale)
	shrink := func(m *moments) {
		*m = moments{m.sum * factor, m.squares * factor * factor, m.products * factor * factor, m.family * factor}
	}
	shrink(&t.all)
	for i := range t.targets {
		shrink(&t.targets[i])
	}
	t.logScale = logScale
}

func (t *tally) add(w *walker, logWeight float64) {
	if math.IsInf(logWeight, -1) {
		return
	}
	if logWeight > t.logScale+50 {
		t.rescale(logWeight)
	}
	weight := math.Exp(logWeight - t.logScale)
	t.all.family += weight
	for i, l := range w.Targets {
		t.targets[i].family += weight * float64(w.world[l.Atom()]^byte(l&1))
	}
}

func (t *tally) endFamily() {
	whole := t.all.family
	if whole == 0 {
		return
	}
	t.all = moments{sum: t.all.sum + whole, squares: t.all.squares + whole*whole}
	for i := range t.targets {
		m := &t.targets[i]
		*m = moments{m.sum + m.family, m.squares + m.family*m.family, m.products + m.family*whole, 0}
	}
}

func (t *tally) merge(other *tally) {
	logScale := max(t.logScale, other.logScale)
	t.rescale(logScale)
	other.rescale(logScale)
	t.all.sum += other.all.sum
	t.all.squares += other.all.squares
	for i, m := range other.targets {
		own := &t.targets[i]
		*own = moments{sum: own.sum + m.sum, squares: own.squares + m.squares, products: own.products + m.products}
	}
}

// families returns how many of equal weight would tell as much.
func (t *tally) families() float64 {
	if t.all.sum == 0 {
		return 0
	}
	return t.all.sum * t.all.sum / t.all.squares
}

func (t *tally) logMean(samples int) float64 {
	return math.Log(t.all.sum/float64(samples)) + t.logScale
}

func (t *tally) result(samples int) *Result {
	r := &Result{LogZ: t.logMean(samples)}
	if t.all.sum == 0 {
		return r
	}
	r.Targets = make([]Interval, len(t.targets))
	for i, m := range t.targets {
		p := min(1, m.sum/t.all.sum)
		// The variance of a ratio by the delta method, as a number of independent samples.
		n := t.families()
		if variance := (m.squares - 2*p*m.products + p*p*t.all.squares) / (t.all.sum * t.all.sum); variance > 0 && p*(1-p) > 0 {
			n = min(n, p*(1-p)/variance)
		}
		r.Targets[i] = interval(p, n, t.families(), float64(samples))
	}
	return r
}

// quantile is a little above the normal one for 99%, since the interval is only approximate.
const quantile = 2.65

// minFamilies is the fewest whose spread says anything.
const minFamilies = 8

// interval is Wilson's, with a correction for continuity. It is widened where
// the variance rests on few families, as Student's is, and where the weights are
// uneven, since the rare heavy ones then tend to be missing from it.
func interval(p, n, families, samples float64) Interval {
	if families < minFamilies {
		return Interval{p, 0, 1}
	}
	z := quantile * (1 + 4/families + 0.2*max(0, 1-families/samples))
	bound := func(p, sign float64) float64 {
		return (p + z*z/(2*n) + sign*z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))) / (1 + z*z/n)
	}
	return Interval{p, max(0, min(p, bound(max(0, p-0.5/n), -1))), min(1, max(p, bound(min(1, p+0.5/n), 1)))}
}
