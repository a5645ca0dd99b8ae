package estimate

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// A Process is a Dirichlet process after some observations. With n of them, the
// next is of a seen category k with Counts[k] / (n + Concentration), and of an
// unseen one with Concentration / (n + Concentration), which must be positive.
type Process struct {
	Counts        Counts
	Concentration float64
}

// FitProcess returns the process whose concentration is most likely, given whole
// counts: the one that expects as many categories as were seen. That is 0 where
// all observations are alike and infinite where all differ, so there the number of
// categories is moved a quarter inward. Below two observations it is 1.
func FitProcess(counts Counts) Process {
	n := counts.Total()
	if n < 2 {
		return Process{counts, 1}
	}
	seen := min(max(float64(counts.Seen()), 1.25), n-0.25)
	low, high := 1e-3, 4*n*n
	for high > low*(1+1e-12) {
		if middle := math.Sqrt(low * high); expectedCategories(middle, n) < seen {
			low = middle
		} else {
			high = middle
		}
	}
	return Process{counts, low}
}

// expectedCategories returns the sum of α / (α + i) for i below n.
func expectedCategories(alpha, n float64) float64 {
	if alpha > 1e3 { // the digammas would cancel
		return alpha*math.Log1p(n/alpha) + n/(2*(alpha+n)) + n*(2*alpha+n)/(12*alpha*(alpha+n)*(alpha+n))
	}
	return alpha * (mathext.Digamma(alpha+n) - mathext.Digamma(alpha))
}

// Posterior returns the distribution of the categories' shares, followed by the share of all unseen ones.
func (p Process) Posterior() Dirichlet {
	return append(Dirichlet(slices.Clone(p.Counts)), p.Concentration)
}

// A Forecast has the shares that are expected in a period to come. They sum to 1.
type Forecast struct {
	// Seen is by category, and New has the categories not seen yet, greatest first.
	Seen, New []float64
}

// How hard [Process.Forecast] works. Longer periods split their new share as one of maxHorizon does.
const (
	forecastRuns = 200
	maxHorizon   = 10_000
)

// Forecast returns the expected shares among so many more observations. Those of
// the seen categories, and of the new ones together, are exact. How the new share
// divides is found by simulating the process.
func (p Process) Forecast(observations float64, random *rand.Rand) Forecast {
	weight := p.Counts.Total() + p.Concentration
	var byRank Counts
	for range forecastRuns {
		byRank = byRank.Add(p.simulateNew(int(min(observations, maxHorizon)), random))
	}
	if len(byRank) == 0 {
		byRank = Counts{1}
	}
	floats.Scale(p.Concentration/weight/byRank.Total(), byRank)
	return Forecast{Seen: floats.ScaleTo(make([]float64, len(p.Counts)), 1/weight, p.Counts), New: byRank}
}

// simulateNew returns the counts of the new categories in one run, greatest first.
func (p Process) simulateNew(observations int, random *rand.Rand) Counts {
	var (
		counts     Counts
		categoryOf []int // of each observation that was new
	)
	weight := p.Counts.Total() + p.Concentration
	for i := range observations {
		switch u := random.Float64() * (weight + float64(i)); {
		case u < float64(len(categoryOf)):
			categoryOf = append(categoryOf, categoryOf[int(u)])
			counts[categoryOf[int(u)]]++
		case u < float64(len(categoryOf))+p.Concentration:
			categoryOf, counts = append(categoryOf, len(counts)), append(counts, 1)
		}
	}
	sortDescending(counts)
	return counts
}

func sortDescending(values []float64) {
	slices.Sort(values)
	slices.Reverse(values)
}
