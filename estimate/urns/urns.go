// Package urns says how probable an extraction is, from how often it was made.
//
// A text pattern such as "countries such as x" has yielded the label x in k of
// its n matches. The URNS model of Downey, Etzioni and Soderland takes the
// matches for balls drawn from an urn, in which correct labels are repeated more
// often than errors. An [Urn] is one whose contents are known. [Fit] learns the
// correct labels' number and skew from the counts alone, and [FitPatterns] weighs
// how a label's count divides among several patterns. [NoisyOr] and [Frequency]
// are the baselines.
//
// A fit depends only on the counts, so a new batch is taken in by adding it to them.
package urns

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// NoisyOr returns 1 − (1 − precision)^k. It ignores how many matches there were.
func NoisyOr(precision, k float64) float64 { return -math.Expm1(k * math.Log1p(-precision)) }

// Frequency returns 1 − (1 − precision)^(scale·k/n). It ignores how large the class is.
func Frequency(precision, scale, k, n float64) float64 { return NoisyOr(precision, scale*k/n) }

// An Urn has a positive share of its balls for each correct label and each error.
// The shares sum to 1.
type Urn struct{ Correct, Errors iter.Seq[float64] }

// Balls returns the urn that has so many balls of each label.
func Balls(correct, errors []float64) Urn {
	total := floats.Sum(correct) + floats.Sum(errors)
	shares := func(balls []float64) iter.Seq[float64] {
		return slices.Values(floats.ScaleTo(make([]float64, len(balls)), 1/total, balls))
	}
	return Urn{shares(correct), shares(errors)}
}

// Probability returns the probability that a label which came up k times in n
// draws is correct. It sums over every label.
func (u Urn) Probability(k, n float64) float64 {
	logSum := func(shares iter.Seq[float64]) float64 {
		sum := math.Inf(-1)
		for share := range shares {
			sum = logAdd(sum, k*math.Log(share)+(n-k)*math.Log1p(-share))
		}
		return sum
	}
	return logistic(logSum(u.Correct) - logSum(u.Errors))
}

func logistic(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

func logAdd(a, b float64) float64 {
	if a, b = max(a, b), min(a, b); !math.IsInf(b, -1) {
		return a + math.Log1p(math.Exp(b-a))
	}
	return a
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}
