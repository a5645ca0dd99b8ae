package urns

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// powerIntegral integrates x^(a−1) from exp(low) to exp(high).
func powerIntegral(a, low, high float64) float64 {
	switch {
	case a > 0:
		return -math.Exp(a*high) * math.Expm1(a*(low-high)) / a
	case a < 0:
		return math.Exp(a*low) * math.Expm1(a*(high-low)) / a
	}
	return high - low
}

// logGammaIntegral returns the logarithm of the integral of x^(a−1) e^−x from
// exp(low) to exp(high). Unlike the incomplete gamma function it takes any a.
func logGammaIntegral(a, low, high float64) float64 {
	from, to := math.Exp(low), math.Exp(high)
	if a >= 0.5 {
		return logGamma(a) + math.Log(max(gammaShare(a, from, to), 0))
	}
	// The series converges fast below the seam, and the continued fraction above it.
	const seam, logSeam = 4, 2 * math.Ln2
	sum := 0.0
	if from < seam {
		sum += gammaSeries(a, low, min(high, logSeam))
	}
	if to > seam {
		sum += upperGamma(a, max(from, seam)) - upperGamma(a, to)
	}
	return math.Log(max(sum, 0))
}

// gammaShare returns the weight that the gamma distribution of shape a has between two points.
func gammaShare(a, from, to float64) float64 {
	switch {
	case from > a:
		return mathext.GammaIncRegComp(a, from) - mathext.GammaIncRegComp(a, to)
	case to < a:
		return mathext.GammaIncReg(a, to) - mathext.GammaIncReg(a, from)
	}
	// Most ends lie so far out that their tails are lost in rounding.
	share := 1.0
	if a < from+7*math.Sqrt(from)+10 {
		share -= mathext.GammaIncReg(a, from)
	}
	if to < a+7*math.Sqrt(a)+25 {
		share -= mathext.GammaIncRegComp(a, to)
	}
	return share
}

const gammaTolerance = 1e-13

// gammaSeries integrates the Taylor series of e^−x term by term.
func gammaSeries(a, low, high float64) float64 {
	from, to := math.Exp(low), math.Exp(high)
	fromPower, toPower := math.Exp(a*low), math.Exp(a*high)
	sum, coefficient := 0.0, 1.0
	for j := 0.0; ; j++ {
		term := (toPower - fromPower) / (a + j)
		if math.Abs(a+j) < 0.5 { // the powers would cancel
			term = powerIntegral(a+j, low, high)
		}
		sum += coefficient * term
		if !(math.Abs(coefficient*term) > gammaTolerance*math.Abs(sum)) {
			return sum
		}
		coefficient, fromPower, toPower = -coefficient/(j+1), fromPower*from, toPower*to
	}
}

// upperGamma integrates from x to infinity, for a below x, by Legendre's continued fraction.
func upperGamma(a, x float64) float64 {
	b := x + 1 - a
	c, d := math.Inf(1), 1/b
	fraction := d
	for i := 1.0; ; i++ {
		numerator := -i * (i - a)
		b += 2
		c, d = b+numerator/c, 1/(b+numerator*d)
		if fraction *= c * d; !(math.Abs(c*d-1) > gammaTolerance) {
			return math.Exp(a*math.Log(x)-x) * fraction
		}
	}
}
