package urns

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// A label is what a simulation drew, with the truth that the fit never sees.
type label struct {
	counts  []float64 // by pattern
	correct bool
}

// simulate draws from one urn for each pattern. Where errors are specific, each urn has its own.
func simulate(class Zipf, draws, patterns int, specific bool, seed uint64) []label {
	random := rand.New(rand.NewPCG(seed, 1))
	settings := UsualSettings()
	correct := slices.Collect(class.Shares(1))
	floats.CumSum(correct, correct)
	var labels []label
	place := map[[2]int]int{}
	for draw := range draws {
		pattern, key := draw%patterns, [2]int{-1, 0}
		if random.Float64() < settings.Precision {
			key[1] = sort.SearchFloat64s(correct, random.Float64())
		} else if key = [2]int{0, harmonicRank(settings.Errors.Size, random)}; specific {
			key[0] = pattern
		}
		if _, seen := place[key]; !seen {
			place[key], labels = len(labels), append(labels, label{make([]float64, patterns), key[0] < 0})
		}
		labels[place[key]].counts[pattern]++
	}
	return labels
}

// harmonicRank draws i with probability in proportion to 1/i, by rejection.
func harmonicRank(size float64, random *rand.Rand) int {
	for {
		if i := math.Floor(math.Pow(size+1, random.Float64())); random.Float64() < math.Ln2/(i*math.Log1p(1/i)) {
			return int(i)
		}
	}
}

func fitTotals(labels []label, cutoff int) ([]label, Model) {
	labels = slices.DeleteFunc(slices.Clone(labels), func(l label) bool { return floats.Sum(l.counts) < float64(cutoff) })
	var totals []float64
	for _, l := range labels {
		totals = append(totals, floats.Sum(l.counts))
	}
	settings := UsualSettings()
	settings.Cutoff = cutoff
	return labels, Fit(NewHistogram(totals), settings)
}

// logLoss is the mean, in nats, with probabilities kept a millionth away from 0 and 1.
func logLoss(labels []label, probability func(counts []float64) float64) float64 {
	sum := 0.0
	for _, l := range labels {
		p := min(max(probability(l.counts), 1e-6), 1-1e-6)
		if !l.correct {
			p = 1 - p
		}
		sum -= math.Log(p)
	}
	return sum / float64(len(labels))
}

var simulatedClasses = []Zipf{{50, 0.3}, {200, 1}, {2000, 0.7}, {2000, 1.3}, {20_000, 1}, {100_000, 0.8}}

const simulatedDraws = 50_000

func TestSimulatedUrns(t *testing.T) {
	t.Log("size  exponent  cutoff | fitted size  exponent  draws | log loss: urns  noisy-or  frequency")
	for i, class := range simulatedClasses {
		all := simulate(class, simulatedDraws, 1, false, uint64(i))
		for _, cutoff := range []int{1, 2} {
			labels, fit := fitTotals(all, cutoff)
			urns := logLoss(labels, func(k []float64) float64 { return fit.Probability(k[0]) })
			noisyOr := logLoss(labels, func(k []float64) float64 { return NoisyOr(0.9, k[0]) })
			frequency := logLoss(labels, func(k []float64) float64 { return Frequency(0.9, 200, k[0], simulatedDraws) })
			t.Logf("%6.0f  %.1f  %d | %6.0f  %.2f  %.0f | %.3f  %.3f  %.3f",
				class.Size, class.Exponent, cutoff, fit.Correct.Size, fit.Correct.Exponent, fit.Draws, urns, noisyOr, frequency)

			near(t, "fitted size / true size", fit.Correct.Size/class.Size, 1, 0.25)
			near(t, "fitted exponent", fit.Correct.Exponent, class.Exponent, 0.06)
			near(t, "inferred draws / true draws", fit.Draws/simulatedDraws, 1, 0.03)
			if urns >= min(noisyOr, frequency) {
				t.Errorf("%v: a baseline has the lower log loss", class)
			}
		}
	}
}

func TestSimulatedSmallSamples(t *testing.T) {
	var urns, noisyOr float64
	const runs = 200
	for run := range runs {
		labels, fit := fitTotals(simulate([]Zipf{{3, 0.5}, {20, 1}, {300, 1.5}, {1000, 1}}[run%4], 30, 1, false, uint64(run)), 1)
		urns += logLoss(labels, func(k []float64) float64 { return fit.Probability(k[0]) }) / runs
		noisyOr += logLoss(labels, func(k []float64) float64 { return NoisyOr(0.9, k[0]) }) / runs
	}
	t.Logf("log loss on 30 draws: urns %.3f, noisy-or %.3f", urns, noisyOr)
	if urns >= noisyOr {
		t.Error("noisy-or has the lower log loss")
	}
}

func TestSeenOnceInSmallAndLargeClass(t *testing.T) {
	_, small := fitTotals(simulate(Zipf{200, 1}, simulatedDraws, 1, false, 1), 1)
	_, large := fitTotals(simulate(Zipf{50_000, 1}, simulatedDraws, 1, false, 1), 1)
	t.Logf("seen once: %.2g among 200, %.2f among 50,000", small.Probability(1), large.Probability(1))
	if small.Probability(1) > 0.03 || large.Probability(1) < 0.6 {
		t.Error("the size of the class makes too little difference")
	}
}

func TestSimulatedPatterns(t *testing.T) {
	t.Log("size  errors specific | fitted share specific | log loss: one urn  several")
	for _, class := range []Zipf{{200, 1}, {2000, 0.7}, {20_000, 1}} {
		for _, specific := range []bool{true, false} {
			labels, total := fitTotals(simulate(class, simulatedDraws, 3, specific, 7), 1)
			var counts [][]float64
			for _, l := range labels {
				counts = append(counts, l.counts)
			}
			patterns := FitPatterns(counts, total)
			one := logLoss(labels, func(k []float64) float64 { return total.Probability(floats.Sum(k)) })
			several := logLoss(labels, patterns.Probability)
			t.Logf("%6.0f  %5v | %.2f | %.4f  %.4f", class.Size, specific, patterns.Specific, one, several)
			if specific && several > 0.97*one || several > 1.02*one {
				t.Errorf("%v, specific %v: several urns do too badly", class, specific)
			}
		}
	}
}

func TestLopsidedLabelIsDoubtful(t *testing.T) {
	lopsided, even := []float64{24_400, 6}, []float64{950, 930}
	for _, others := range [][]label{nil, simulate(Zipf{200, 1}, simulatedDraws, 2, true, 3)} {
		labels, total := fitTotals(append(others, label{counts: lopsided}, label{counts: even}), 1)
		var counts [][]float64
		for _, l := range labels {
			counts = append(counts, l.counts)
		}
		patterns := FitPatterns(counts, total)
		if low, high := patterns.Probability(lopsided), patterns.Probability(even); low > 0.1 || high < 0.95 {
			t.Errorf("among %d labels, 24,400 and 6 gives %v, and 950 and 930 gives %v", len(labels), low, high)
		}
	}
}

func TestOnePatternIsOneUrn(t *testing.T) {
	total := Fit(NewHistogram([]float64{1, 1, 2, 9}), UsualSettings())
	patterns := FitPatterns([][]float64{{1}, {1}, {2}, {9}}, total)
	near(t, "probability", patterns.Probability([]float64{2}), total.Probability(2), 1e-12)
}

func TestOddClassesGiveProbabilities(t *testing.T) {
	for _, counts := range [][]float64{{1}, {2}, {1e12}, {1, 1, 1, 1}, {2, 2, 2, 5000}, {40, 41, 1e9, 1e12}, slices.Repeat([]float64{7}, 5000)} {
		for _, cutoff := range []int{1, int(min(slices.Min(counts), 40))} {
			settings := UsualSettings()
			settings.Cutoff = cutoff
			fit := Fit(NewHistogram(counts), settings)
			for _, k := range counts[:min(len(counts), 4)] {
				if p := fit.Probability(k); !(p >= 0 && p <= 1) || k == slices.Max(counts) && k >= 5000 && p < 0.9 {
					t.Errorf("count %v of %.4v, cutoff %d: %v from %+v", k, counts[:min(len(counts), 4)], cutoff, p, fit)
				}
			}
		}
	}
}

func TestFitAll(t *testing.T) {
	histograms := []Histogram{NewHistogram([]float64{3, 1}), NewHistogram([]float64{9}), NewHistogram([]float64{1, 3})}
	models, err := FitAll(t.Context(), histograms, UsualSettings())
	if err != nil {
		t.Fatal(err)
	}
	for i, h := range histograms {
		if want := Fit(h, UsualSettings()); models[i] != want {
			t.Errorf("class %d: %v, want %v", i, models[i], want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := FitAll(ctx, histograms, UsualSettings()); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func FuzzFit(f *testing.F) {
	f.Add(uint32(2), uint32(84), uint8(0), uint8(1))
	f.Add(uint32(4e9), uint32(0), uint8(200), uint8(39))
	f.Fuzz(func(t *testing.T, a, b uint32, repeats, belowCutoff uint8) {
		settings := UsualSettings()
		settings.Cutoff += int(belowCutoff)
		first, second := float64(a)+float64(settings.Cutoff), float64(b)+float64(settings.Cutoff)
		fit := Fit(NewHistogram(append(slices.Repeat([]float64{first}, int(repeats)), second)), settings)
		if p := fit.Probability(second); !(p >= 0 && p <= 1) {
			t.Errorf("%v from %+v", p, fit)
		}
	})
}

func ExampleUrn() {
	urn := Balls([]float64{2, 2, 1, 1, 1}, []float64{2, 1})
	fmt.Printf("%.4f\n", urn.Probability(1, 10))
	// Output: 0.7215
}
