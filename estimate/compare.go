package estimate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Score forecasts a period from the process of the one before, and returns the
// Manhattan distances to the shares that came about: of the process's forecast,
// and of carrying the earlier shares forward. Both periods must have observations
// and count the same categories. New categories are matched by decreasing share.
func Score(before Process, after Counts, random *rand.Rand) (process, carried float64) {
	forecast := before.Forecast(after.Total(), random)
	earlier, later := before.Counts.Total(), after.Total()
	var arrived []float64
	for k, n := range after {
		carried += math.Abs(before.Counts[k]/earlier - n/later)
		if before.Counts[k] > 0 {
			process += math.Abs(forecast.Seen[k] - n/later)
		} else {
			arrived = append(arrived, n/later)
		}
	}
	sortDescending(arrived)
	floats.Scale(-1, arrived)
	return process + floats.Norm(Counts(forecast.New).Add(arrived), 1), carried
}

// A RankTest is the outcome of a Wilcoxon signed-rank test.
type RankTest struct {
	// Positive and Negative count the differences of each sign. Zeros are left out.
	Positive, Negative int
	// W is the sum of the ranks of the positive differences.
	W float64
	// P is the two-sided p-value.
	P float64
	// Exact is false where P comes from the normal approximation.
	Exact bool
}

const (
	maxExactRanks = 200
	// tieTolerance keeps rounding from ranking equal differences apart.
	tieTolerance = 1e-12
)

// SignedRank tests whether paired differences are symmetric about 0. Tied
// magnitudes share the mean of their ranks. Up to 200 differences the p-value is
// exact, ties included; beyond, it is normal with corrections for ties and continuity.
func SignedRank(differences []float64) RankTest {
	sorted := slices.DeleteFunc(slices.Clone(differences), func(d float64) bool { return math.Abs(d) <= tieTolerance })
	slices.SortFunc(sorted, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	ranks := midranks(sorted)
	test := RankTest{Exact: len(ranks) <= maxExactRanks}
	for i, d := range sorted {
		if d > 0 {
			test.Positive++
			test.W += ranks[i]
		}
	}
	test.Negative = len(sorted) - test.Positive

	total := floats.Sum(ranks)
	lesser := min(test.W, total-test.W)
	if test.Exact {
		test.P = min(2*rankSumAtMost(lesser, ranks), 1)
	} else {
		test.P = min(2*distuv.Normal{Mu: total / 2, Sigma: floats.Norm(ranks, 2) / 2}.CDF(lesser+0.5), 1)
	}
	return test
}

func midranks(sorted []float64) []float64 {
	ranks := make([]float64, 0, len(sorted))
	for start := 0; start < len(sorted); start = len(ranks) {
		end := start + 1
		for end < len(sorted) && math.Abs(sorted[end])-math.Abs(sorted[start]) <= tieTolerance {
			end++
		}
		for range end - start {
			ranks = append(ranks, float64(start+1+end)/2)
		}
	}
	return ranks
}

// rankSumAtMost returns the probability that a random subset of the ranks sums to at most limit.
func rankSumAtMost(limit float64, ranks []float64) float64 {
	bySum := make([]float64, int(2*limit)+1) // in halves
	bySum[0] = 1
	for _, rank := range ranks {
		for sum, step := len(bySum)-1, int(2*rank); sum >= step; sum-- {
			bySum[sum] += bySum[sum-step]
		}
	}
	return math.Ldexp(floats.Sum(bySum), -len(ranks))
}
