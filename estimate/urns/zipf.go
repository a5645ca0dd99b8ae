package urns

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Zipf describes Size labels of which the i-th has a share in proportion to i^−Exponent.
type Zipf struct{ Size, Exponent float64 }

// Shares yields the labels' shares, which sum to total.
func (z Zipf) Shares(total float64) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		sum := 0.0
		for i := 1.0; i <= z.Size; i++ {
			sum += math.Pow(i, -z.Exponent)
		}
		for i := 1.0; i <= z.Size; i++ {
			if !yield(total * math.Pow(i, -z.Exponent) / sum) {
				return
			}
		}
	}
}

// A curve is a Zipf with rank as a continuous variable, and a label's count as
// Poisson. Sums over labels become integrals, which cost the same for any size.
// They also fill the gaps between the first ranks, where real counts fall too.
// The exponent must be positive.
type curve struct {
	exponent float64
	// The ranks run from first to last, and have the share exp(logScale) · rank^−exponent.
	first, last, logFirst, logLast float64
	logScale                       float64
}

func (z Zipf) curve(total float64) curve {
	s, last := z.Exponent, z.Size+0.5
	// The first label counts for exactly 1; the others follow Euler and Maclaurin.
	head := 1 - s/24*(math.Pow(1.5, -s-1)-math.Pow(last, -s-1))
	sum := head + powerIntegral(1-s, math.Log(1.5), math.Log(last))
	// The ranks start where the integral up to 1.5 comes to the head, so no share is lost.
	width := head * math.Pow(1.5, s-1)
	if s != 1 {
		width = math.Log1p((s-1)*width) / (s - 1)
	}
	logFirst := math.Log(1.5) - width
	return curve{s, math.Exp(logFirst), last, logFirst, math.Log(last), math.Log(total / sum)}
}

// logRates returns the logarithms of how often the last and the first label are expected.
func (c curve) logRates(logDraws float64) (low, high float64) {
	return logDraws + c.logScale - c.exponent*c.logLast, logDraws + c.logScale - c.exponent*c.logFirst
}

// labels returns how many labels are expected to come up exactly k times.
func (c curve) labels(k, logDraws float64) float64 {
	low, high := c.logRates(logDraws)
	logIntegral := logGammaIntegral(k-1/c.exponent, low, high)
	return math.Exp((logDraws+c.logScale)/c.exponent+logIntegral-logGamma(k+1)) / c.exponent
}

// labelsFrom returns how many labels are expected to come up k times or more. It integrates by parts.
func (c curve) labelsFrom(k, logDraws float64) float64 {
	low, high := c.logRates(logDraws)
	return c.last*mathext.GammaIncReg(k, math.Exp(low)) - c.first*mathext.GammaIncReg(k, math.Exp(high)) +
		c.exponent*k*c.labels(k, logDraws)
}
