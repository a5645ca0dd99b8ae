package estimate

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Counts has the number of observations of each category. Each must pass [CheckCount].
type Counts []float64

// Add returns the counts of both. The shorter has none of the later categories.
func (c Counts) Add(batch Counts) Counts {
	sum := make(Counts, max(len(c), len(batch)))
	copy(sum, c)
	floats.Add(sum[:len(batch)], batch)
	return sum
}

// Total returns the number of observations.
func (c Counts) Total() float64 { return floats.Sum(c) }

// Seen returns the number of categories that were observed.
func (c Counts) Seen() int { return floats.Count(func(n float64) bool { return n > 0 }, c) }

// Posterior returns the distribution of the categories' shares under a uniform
// prior, where there are no other categories.
func (c Counts) Posterior() Dirichlet {
	d := Dirichlet(c.Add(nil))
	floats.AddConst(1, d)
	return d
}

// Dirichlet is the distribution of shares that sum to 1, by its parameters.
type Dirichlet []float64

// Marginals returns the distribution of each share.
func (d Dirichlet) Marginals() []Beta {
	marginals, total := make([]Beta, len(d)), floats.Sum(d)
	for i, alpha := range d {
		marginals[i] = Beta{alpha, total - alpha}
	}
	return marginals
}

// Predict returns the Dirichlet-multinomial probability that the next
// observations come to these counts, one for each share, in any order.
func (d Dirichlet) Predict(next Counts) float64 {
	logP := logRising(1, next.Total()) - logRising(floats.Sum(d), next.Total())
	for i, n := range next {
		if n > 0 {
			logP += logRising(d[i], n) - logRising(1, n)
		}
	}
	return math.Exp(logP)
}

// logRising returns the logarithm of x (x+1) … (x+n−1).
func logRising(x, n float64) float64 {
	end, _ := math.Lgamma(x + n)
	start, _ := math.Lgamma(x)
	return end - start
}
