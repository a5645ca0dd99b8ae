package sparse

import "math"

// A wide number is fraction × 2^exponent, and never underflows. Exponents are
// multiples of wideStep, so that most sums need no shift.
type wide struct {
	fraction float64
	exponent int
}

const wideStep = 256

func (a wide) times(b wide) wide { return wide{a.fraction * b.fraction, a.exponent + b.exponent} }

func (a *wide) add(b wide) {
	if a.exponent == b.exponent {
		a.fraction += b.fraction
	} else {
		a.addShifted(b)
	}
}

func (a *wide) addShifted(b wide) {
	if b.fraction == 0 {
		return
	}
	if a.fraction == 0 || a.exponent < b.exponent {
		*a, b = b, *a
	}
	a.fraction += math.Ldexp(b.fraction, b.exponent-a.exponent)
}

// normalise leaves room for one product and a sum of many.
func normalise(numbers []wide) {
	for i := range numbers {
		n := &numbers[i]
		for n.fraction > 0x1p256 {
			n.fraction, n.exponent = n.fraction*0x1p-256, n.exponent+wideStep
		}
		for n.fraction < 0x1p-256 && n.fraction > 0 {
			n.fraction, n.exponent = n.fraction*0x1p256, n.exponent-wideStep
		}
	}
}

func (a wide) float() float64 { return math.Ldexp(a.fraction, a.exponent) }

func (a wide) log() float64 { return math.Log(a.fraction) + float64(a.exponent)*math.Ln2 }
