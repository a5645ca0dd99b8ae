package urns

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Patterns is the model for several urns, one for each pattern.
//
// A label's total count follows the single urn. What the urns add is how that
// total divides. A correct label is as common in one urn as in another, so its
// count divides much as everyone's does, and so does that of an error which all
// patterns make. An error that is specific to a pattern keeps to that pattern.
// Both divisions are Dirichlet-multinomial.
type Patterns struct {
	// Total is the fit of the labels' total counts.
	Total Model
	// Shares has each pattern's usual part of a label's count.
	Shares []float64
	// Agreement is the concentration with which correct labels keep to the shares.
	Agreement float64
	// Specific is the share of errors that are specific to a pattern.
	Specific float64
}

const (
	// specificAgreement is the concentration for specific errors: so low that one pattern takes nearly all.
	specificAgreement = 0.1

	// The agreement is searched in doublings, under a log-normal prior.
	minAgreement, maxAgreement         = 4, 1024
	usualAgreement, agreementDeviation = 32, 1

	patternRounds = 8
)

// FitPatterns learns, by expectation maximisation and without labels, how the
// counts of a class divide. Each label has a count for each pattern, and total is
// the fit of their sums. With one pattern the answers are those of total.
func FitPatterns(labels [][]float64, total Model) Patterns {
	p := Patterns{Total: total, Agreement: usualAgreement, Specific: 0.5}
	mixture := total.mixture()
	logOdds, even := make([]float64, len(labels)), make([]float64, len(labels))
	for i, counts := range labels {
		logOdds[i], even[i] = mixture.logOdds(floats.Sum(counts)), 1
	}
	p.Shares = meanShares(labels, even)
	for range patternRounds {
		specificErrors, allErrors := 1.0, 2.0
		for i, counts := range labels {
			correct, specific := p.kinds(counts, logOdds[i])
			even[i] = 1 - specific
			if floats.Sum(counts) > 1 { // one match divides only one way
				specificErrors, allErrors = specificErrors+specific, allErrors+1-correct
			}
		}
		p.Specific, p.Shares = specificErrors/allErrors, meanShares(labels, even)
		p.Agreement = fitAgreement(labels, even, p.Shares)
	}
	return p
}

// Probability returns the probability that a label with these counts, one for each pattern, is correct.
func (p Patterns) Probability(counts []float64) float64 {
	correct, _ := p.kinds(counts, p.Total.mixture().logOdds(floats.Sum(counts)))
	return correct
}

// kinds returns the probabilities that a label is correct and that it is a
// specific error, given the odds from its total count.
func (p Patterns) kinds(counts []float64, logOdds float64) (correct, specific float64) {
	logSpecific := math.Log(p.Specific) + logDivision(counts, p.Shares, specificAgreement) - logDivision(counts, p.Shares, p.Agreement)
	logAll := logAdd(logOdds, logAdd(logSpecific, math.Log1p(-p.Specific)))
	return math.Exp(logOdds - logAll), math.Exp(logSpecific - logAll)
}

// logDivision returns the log probability of one order of matches with these counts.
func logDivision(counts, shares []float64, concentration float64) float64 {
	logP := logGamma(concentration) - logGamma(concentration+floats.Sum(counts))
	for i, k := range counts {
		if k > 0 {
			logP += logGamma(concentration*shares[i]+k) - logGamma(concentration*shares[i])
		}
	}
	return logP
}

// meanShares gives each label the same say whatever its count, so that one
// frequent error cannot pass for the rule. One even label is added to them.
func meanShares(labels [][]float64, weights []float64) []float64 {
	shares := make([]float64, len(labels[0]))
	floats.AddConst(1/float64(len(shares)), shares)
	for i, counts := range labels {
		floats.AddScaled(shares, weights[i]/floats.Sum(counts), counts)
	}
	floats.Scale(1/floats.Sum(shares), shares)
	return shares
}

func fitAgreement(labels [][]float64, weights, shares []float64) float64 {
	best, least := 0.0, math.Inf(1)
	for agreement := float64(minAgreement); agreement <= maxAgreement; agreement *= 2 {
		cost := logNormalCost(math.Log(agreement), usualAgreement, agreementDeviation)
		for i, counts := range labels {
			cost -= weights[i] * logDivision(counts, shares, agreement)
		}
		if cost < least {
			best, least = agreement, cost
		}
	}
	return best
}
