package estimate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.10g, want %.10g ± %.2g", what, got, want, tolerance)
	}
}

func TestProportion(t *testing.T) {
	for _, c := range []struct {
		Proportion
		above, inFiveMore float64
	}{{Proportion{4, 1}, 0.4660645, 3.5714}, {Proportion{8, 2}, 0.5447991, 3.75}, {Proportion{12, 3}, 0.5950129, 3.8235}} {
		posterior := c.Posterior()
		near(t, "P(p ≥ 0.75)", posterior.Above(0.75), c.above, 1e-7)
		next := posterior.Predict(5)
		near(t, "total of the prediction", floats.Sum(next), 1, 1e-12)
		near(t, "expected successes", floats.Dot(next, []float64{0, 1, 2, 3, 4, 5}), c.inFiveMore, 1e-4)
	}
	interval := Proportion{4, 1}.Posterior().Interval()
	near(t, "lower end", interval[0], 0.359, 5e-4)
	near(t, "upper end", interval[1], 0.957, 5e-4)
}

func TestPredictInterval(t *testing.T) {
	// Under a uniform prior, each of 0 to 99 successes is as likely as another.
	for b, want := range map[Beta][2]int{{1, 1}: {2, 97}, {0, 5}: {0, 0}, {5, 0}: {99, 99}} {
		if got := b.PredictInterval(99); got != want {
			t.Errorf("%v: %v, want %v", b, got, want)
		}
	}
}

func TestDecision(t *testing.T) {
	for _, c := range []struct {
		evidence Proportion
		verdict  Verdict
		needed   Proportion // zero where no amount would do
	}{
		{Proportion{4, 1}, Undecided, Proportion{40, 10}},
		{Proportion{12, 3}, Undecided, Proportion{40, 10}},
		{Proportion{36, 9}, Undecided, Proportion{40, 10}},
		{Proportion{40, 10}, Accept, Proportion{40, 10}},
		{Proportion{1, 0}, Undecided, Proportion{4, 0}}, // 1 − 0.75^5 is the first above 0.75
		{Proportion{1, 4}, Reject, Proportion{1, 4}},
		{Proportion{30, 10}, Undecided, Proportion{}},
		{Proportion{0, 0}, Undecided, Proportion{}},
	} {
		needed, possible := c.evidence.Needed(0.75, 0.75)
		if !possible {
			needed = Proportion{}
		}
		if verdict := c.evidence.Decide(0.75, 0.75); verdict != c.verdict || needed != c.needed {
			t.Errorf("%v: %s and needs %v, want %s and %v", c.evidence, verdict, needed, c.verdict, c.needed)
		}
	}
}

func TestLargeCounts(t *testing.T) {
	for _, n := range []float64{1e3, 1.9e5, 2.1e5, 1e7, 1e9, MaxCount} {
		near(t, "symmetric, above a half", Beta{n, n}.Above(0.5), 0.5, 1e-7)
		near(t, "no successes, upper end × n", Beta{1, n}.Interval()[1]*n, -n*math.Expm1(math.Log(0.025)/n), 1e-2)
		for _, b := range []Beta{{n, 3 * n}, {5, n}, {n, 2000}} {
			interval := b.Interval()
			near(t, fmt.Sprint("weight within the interval of ", b), b.Below(interval[1])-b.Below(interval[0]), Level, 1e-3)
		}
	}
	exact, normal := Beta{2e5, 6e5}, Beta{2e5 + 1e-6, 6e5}
	near(t, "across the change of method", normal.Above(0.2505), exact.Above(0.2505), 1e-6)
}

func TestDirichlet(t *testing.T) {
	posterior := Counts{6, 3, 0}.Posterior()
	if got, want := posterior.Marginals(), []Beta{{7, 5}, {4, 8}, {1, 11}}; !slices.Equal(got, want) {
		t.Errorf("marginals %v, want %v", got, want)
	}
	near(t, "one of the first and one of the last", posterior.Predict(Counts{1, 0, 1}), 2*7.0/12*1/13, 1e-12)
	near(t, "two of the second", posterior.Predict(Counts{0, 2, 0}), 4.0/12*5/13, 1e-12)
}

func TestBatchesAddUp(t *testing.T) {
	if got := (Proportion{4, 1}).Add(Proportion{8, 2}); got != (Proportion{12, 3}) {
		t.Errorf("proportions add to %v", got)
	}
	first, second, all := Counts{3, 1}, Counts{2, 0, 4}, Counts{5, 1, 4}
	for _, sum := range []Counts{first.Add(second), second.Add(first)} {
		if !slices.Equal(sum.Posterior(), all.Posterior()) || !slices.Equal(FitProcess(sum).Posterior(), FitProcess(all).Posterior()) {
			t.Errorf("%v does not give what %v does", sum, all)
		}
	}
}

func TestProcess(t *testing.T) {
	for i, marginal := range (Process{Counts{6, 3, 0}, 1}).Posterior().Marginals() {
		near(t, "next observation", marginal.Mean(), []float64{0.6, 0.3, 0, 0.1}[i], 1e-15)
	}
	for _, c := range []struct {
		counts Counts
		seen   float64
	}{{Counts{50, 30, 19, 1}, 4}, {Counts{2, 1}, 2}, {Counts{9, 0}, 1.25}, {slices.Repeat(Counts{1}, 500), 499.75}} {
		alpha, expected := FitProcess(c.counts).Concentration, 0.0
		for i := range int(c.counts.Total()) {
			expected += alpha / (alpha + float64(i))
		}
		near(t, "categories that the fit expects", expected, c.seen, 1e-7)
	}
}

func TestForecast(t *testing.T) {
	// Two more draws after one, with α = 2: the greater new category expects
	// (2·1/6 + 1·2/3) / 2 of them, and the lesser (1·1/3) / 2.
	var first, second float64
	random := rand.New(rand.NewPCG(1, 2))
	const repeats = 100
	for range repeats {
		forecast := Process{Counts{1}, 2}.Forecast(2, random)
		near(t, "seen", forecast.Seen[0], 1.0/3, 1e-15)
		near(t, "new", floats.Sum(forecast.New), 2.0/3, 1e-15)
		first, second = first+forecast.New[0]/repeats, second+forecast.New[1]/repeats
	}
	near(t, "greater new share", first, 1.0/2, 0.01)
	near(t, "lesser new share", second, 1.0/6, 0.01)
}

func TestScore(t *testing.T) {
	process, carried := Score(Process{Counts{6, 3, 0}, 1}, Counts{0, 0, 1}, rand.New(rand.NewPCG(1, 2)))
	near(t, "process", process, 0.6+0.3+0.9, 1e-12)
	near(t, "carried forward", carried, 2, 1e-12)
}

func TestSignedRankAgainstAllSigns(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		differences := make([]float64, random.IntN(12))
		for i := range differences {
			differences[i] = float64(random.IntN(9)-3) / 10
		}
		nonzero := slices.DeleteFunc(slices.Clone(differences), func(d float64) bool { return d == 0 })
		// The signed sum of the ranks, with a rank as the smaller magnitudes plus half the equal ones.
		signedSum := func(flipped int) (sum float64) {
			for i, d := range nonzero {
				below := floats.Count(func(e float64) bool { return math.Abs(e) < math.Abs(d) }, nonzero)
				equal := floats.Count(func(e float64) bool { return math.Abs(e) == math.Abs(d) }, nonzero)
				sum += math.Copysign(float64(below)+float64(equal+1)/2, d*float64(1-2*(flipped>>i&1)))
			}
			return math.Abs(sum)
		}
		asExtreme := 0.0
		for flipped := range 1 << len(nonzero) {
			if signedSum(flipped) >= signedSum(0) {
				asExtreme++
			}
		}
		near(t, fmt.Sprint("p of ", differences), SignedRank(differences).P, math.Ldexp(asExtreme, -len(nonzero)), 1e-12)
	}
}

func TestSignedRankApproximation(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	differences := make([]float64, maxExactRanks+1)
	for i := range differences {
		differences[i] = math.Round(3*random.NormFloat64()) + 0.5
	}
	test := SignedRank(differences)
	slices.SortFunc(differences, func(a, b float64) int { return int(math.Abs(a) - math.Abs(b)) })
	ranks := midranks(differences)
	near(t, "normal p", test.P, 2*rankSumAtMost(min(test.W, floats.Sum(ranks)-test.W), ranks), 1e-3)
	if test.Exact {
		t.Error("the approximation is called exact")
	}
}

func ExampleProportion() {
	evidence := Proportion{For: 4, Against: 1}
	needed, _ := evidence.Needed(0.75, 0.75)
	fmt.Printf("%.3f %s %v\n", evidence.Posterior().Mean(), evidence.Decide(0.75, 0.75), needed)
	// Output: 0.714 undecided {40 10}
}
