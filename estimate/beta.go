package estimate

import (
	"fmt"
	"math"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// Level is the probability that an interval holds.
const Level = 0.95

// MaxCount is the greatest count that the models take.
const MaxCount = 1e12

// CheckCount returns an error unless count is between 0 and [MaxCount].
func CheckCount(count float64) error {
	switch {
	case count < 0:
		return fmt.Errorf("the count %v is negative", count)
	case !(count <= MaxCount):
		return fmt.Errorf("the count %v is above the limit of %v", count, MaxCount)
	}
	return nil
}

// Beta is the distribution of an unknown probability, with density in
// proportion to p^(Alpha−1) (1−p)^(Beta−1). Where one parameter is 0, all its
// weight is at one end.
type Beta struct{ Alpha, Beta float64 }

// Mean returns the probability that the next trial succeeds.
func (b Beta) Mean() float64 { return b.Alpha / (b.Alpha + b.Beta) }

// Density returns the density at p.
func (b Beta) Density(p float64) float64 {
	if b.isNearlyNormal() {
		return distuv.Normal{Mu: b.Mean(), Sigma: b.deviation()}.Prob(p)
	}
	return distuv.Beta{Alpha: b.Alpha, Beta: b.Beta}.Prob(p)
}

// Below returns the probability that the unknown is less than p.
func (b Beta) Below(p float64) float64 {
	switch {
	case p <= 0:
		return 0
	case p >= 1, b.Alpha == 0:
		return 1
	case b.Beta == 0:
		return 0
	case b.isNearlyNormal():
		z := (p - b.Mean()) / b.deviation()
		return min(max(distuv.UnitNormal.CDF(z)-distuv.UnitNormal.Prob(z)*b.skewness()*(z*z-1)/6, 0), 1)
	}
	return mathext.RegIncBeta(b.Alpha, b.Beta, p)
}

// Above returns the probability that the unknown is at least p.
func (b Beta) Above(p float64) float64 { return Beta{b.Beta, b.Alpha}.Below(1 - p) }

// Quantile returns the p at which [Beta.Below] is q, for q strictly between 0 and 1.
func (b Beta) Quantile(q float64) float64 {
	switch {
	case b.Alpha == 0 || b.Beta == 0:
		return b.Mean()
	case b.isNearlyNormal():
		z := distuv.UnitNormal.Quantile(q)
		return b.Mean() + b.deviation()*(z+b.skewness()*(z*z-1)/6)
	}
	return mathext.InvRegIncBeta(b.Alpha, b.Beta, q)
}

// Interval returns the equal-tailed interval of [Level].
func (b Beta) Interval() [2]float64 {
	return [2]float64{b.Quantile((1 - Level) / 2), b.Quantile((1 + Level) / 2)}
}

// Predict returns the Beta-Binomial distribution: for k from 0 to n, the
// probability of k successes in n more trials. Both parameters must be positive.
func (b Beta) Predict(n int) []float64 {
	// Ratios of neighbours stay accurate where differences of log-gammas would not.
	logP := 0.0
	for i := range n {
		logP += math.Log((b.Beta + float64(i)) / (b.Alpha + b.Beta + float64(i)))
	}
	probabilities := []float64{math.Exp(logP)}
	for k := range n {
		successes, failures := float64(k), float64(n-k)
		logP += math.Log(failures / (successes + 1) * (b.Alpha + successes) / (b.Beta + failures - 1))
		probabilities = append(probabilities, math.Exp(logP))
	}
	return probabilities
}

// PredictInterval returns the equal-tailed range, of at least [Level], of the successes in n more trials.
func (b Beta) PredictInterval(n int) [2]int {
	if b.Alpha == 0 || b.Beta == 0 {
		return [2]int{int(b.Mean()) * n, int(b.Mean()) * n}
	}
	atMost := floats.CumSum(make([]float64, n+1), b.Predict(n))
	return [2]int{sort.SearchFloat64s(atMost, (1-Level)/2), sort.SearchFloat64s(atMost, (1+Level)/2)}
}

// isNearlyNormal reports whether a normal curve with a correction for skew is
// closer than the incomplete beta function, whose continued fraction stops short here.
func (b Beta) isNearlyNormal() bool { return min(b.Alpha, b.Beta) > 2e5 }

func (b Beta) deviation() float64 {
	return math.Sqrt(b.Alpha*b.Beta/(b.Alpha+b.Beta+1)) / (b.Alpha + b.Beta)
}

func (b Beta) skewness() float64 {
	sum := b.Alpha + b.Beta
	return 2 * (b.Beta - b.Alpha) * math.Sqrt((sum+1)/(b.Alpha*b.Beta)) / (sum + 2)
}
