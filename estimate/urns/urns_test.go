package urns

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.9g, want %.9g ± %.2g", what, got, want, tolerance)
	}
}

func TestBaselines(t *testing.T) {
	near(t, "noisy-or of 1", NoisyOr(0.9, 1), 0.9, 1e-15)
	near(t, "noisy-or of 3", NoisyOr(0.9, 3), 0.999, 1e-15)
	near(t, "frequency", Frequency(0.9, 200, 10, 1000), 0.99, 1e-15)
}

func TestKnownUrns(t *testing.T) {
	near(t, "ten balls", Balls([]float64{2, 2, 1, 1, 1}, []float64{2, 1}).Probability(1, 10), 0.7215035, 1e-7)
	equal := Urn{Zipf{2000, 0}.Shares(0.9), Zipf{2000, 0}.Shares(0.1)}
	near(t, "3 in 10,000", equal.Probability(3, 10_000), 0.930337, 1e-6)
	near(t, "3 in 20,000", equal.Probability(3, 20_000), 0.196372, 1e-6)
}

func TestZipfianUrn(t *testing.T) {
	model := Model{UsualSettings(), Zipf{1000, 1}, 10_000}
	urn := Urn{model.Correct.Shares(0.9), model.Errors.Shares(0.1)}
	for _, c := range []struct{ k, sum, integral float64 }{
		{1, 0.233029, 0.232863}, {2, 0.838806, 0.838719}, {3, 0.919721, 0.919692},
		{5, 0.943561, 0.943557}, {10, 0.945369, 0.945369}, {20, 0.945212, 0.945370},
	} {
		near(t, "by sums", urn.Probability(c.k, model.Draws), c.sum, 1e-6)
		near(t, "by integrals", model.Probability(c.k), c.integral, 2e-4)
	}
}

func TestGammaIntegralAgainstQuadrature(t *testing.T) {
	for _, a := range []float64{-19, -3, -1, -0.7, -1e-9, 0, 1e-9, 0.49, 0.5, 2, 40} {
		for _, limits := range [][2]float64{{-12, -3}, {-5, 1}, {-2, 6}, {1.5, 3}, {3.9, 4}} {
			want := quad.Fixed(func(x float64) float64 { return math.Exp(a*x - math.Exp(x)) }, limits[0], limits[1], 400, nil, 0)
			near(t, "log integral", logGammaIntegral(a, limits[0], limits[1]), math.Log(want), 1e-8)
		}
	}
}

func TestCurveKeepsAllLabelsAndDraws(t *testing.T) {
	const draws = 300
	for _, z := range []Zipf{{1, 1}, {20, 0.05}, {500, 0.6}, {500, 1}, {1e5, 2}} {
		c, labels, matches := z.curve(1), 0.0, 0.0
		for k := 2000.0; k >= 1; k-- {
			n := c.labels(k, math.Log(draws))
			if labels, matches = labels+n, matches+k*n; k <= 3 {
				near(t, "labels from k", c.labelsFrom(k, math.Log(draws)), labels, 1e-7)
			}
		}
		near(t, "matches", matches, draws, 1e-6)
	}
}
