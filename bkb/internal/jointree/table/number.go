package table

import "math"

// A Number is a non-negative real with the precision of a float64 and an
// exponent that never runs out. The zero value is 0.
type Number struct {
	fraction float64 // 0, or in [1/half, half)
	exponent int     // in units
}

const (
	unitBits = 128
	unit     = 0x1p128
	half     = 0x1p64
)

// NewNumber returns x, which must be finite.
func NewNumber(x float64) Number { return normal(x, 0) }

func normal(x float64, exponent int) Number {
	if x == 0 {
		return Number{}
	}
	for ; x < 1/half && x > 0; exponent-- {
		x *= unit
	}
	for ; x >= half && x <= math.MaxFloat64; exponent++ {
		x /= unit
	}
	return Number{x, exponent}
}

// IsZero reports whether n is exactly 0.
func (n Number) IsZero() bool { return n.fraction == 0 }

// Times returns n × m.
func (n Number) Times(m Number) Number { return normal(n.fraction*m.fraction, n.exponent+m.exponent) }

// Over returns n / m, for m above 0.
func (n Number) Over(m Number) Number { return normal(n.fraction/m.fraction, n.exponent-m.exponent) }

// Plus returns n + m.
func (n Number) Plus(m Number) Number {
	if n.Less(m) {
		n, m = m, n
	}
	switch n.exponent - m.exponent {
	case 0:
		return normal(n.fraction+m.fraction, n.exponent)
	case 1:
		return normal(n.fraction+m.fraction/unit, n.exponent)
	}
	return n
}

// Less reports whether n < m.
func (n Number) Less(m Number) bool {
	if n.exponent == m.exponent || n.IsZero() || m.IsZero() {
		return n.fraction < m.fraction
	}
	return n.exponent < m.exponent
}

// Log returns ln n.
func (n Number) Log() float64 {
	return math.Log(n.fraction) + float64(n.exponent)*(unitBits*math.Ln2)
}

// Float returns the nearest float64, but 0 only for 0.
func (n Number) Float() float64 {
	if n.exponent == 0 {
		return n.fraction
	}
	return max(math.Ldexp(n.fraction, n.exponent*unitBits), math.SmallestNonzeroFloat64)
}
