// Package table multiplies tables of non-negative numbers, and sums or
// maximises over their variables, without underflow.
//
// A table is plain float64s and one shared exponent. It carries bounds on its
// entries, so it is only read and rescaled when a product could leave the range
// of a float64. If its own entries are too far apart for that, each gets an
// exponent, and products with it take a slow path until they draw together again.
package table

import (
	"math"
	"slices"
)

// safeBits bounds the binary exponents of entries that can be multiplied in
// pairs and added up as plain float64s.
const safeBits = 470

// A Table holds an entry for each combination of some variables' states, the
// last variable varying fastest.
type Table struct {
	values    []float64
	exponents *[]int32 // of each entry, in units, if the form is spread
	exponent  int32    // of all entries, in units
	low, high int16    // values other than 0 lie in [2^low, 2^high]
	form      form
}

type form uint8

const (
	plain   form = iota
	extreme      // someone else's values, beyond safeBits
	spread
)

// Of returns a table of these finite values, which it keeps but never changes.
func Of(values []float64) Table {
	t := Table{values: values}
	if t.measure(); !t.safe() {
		t.form = extreme
	}
	return t
}

// At returns one entry.
func (t *Table) At(i int) Number {
	if t.form == spread {
		return normal(t.values[i], int((*t.exponents)[i]))
	}
	return normal(t.values[i], int(t.exponent))
}

func (t *Table) sum() Number {
	var sum Number
	for i := range t.values {
		sum = sum.Plus(t.At(i))
	}
	return sum
}

// Divide divides the entries of a result by a number above 0. After that the
// table is only good for [Table.Values].
func (t *Table) Divide(divisor Number) {
	for i := range t.values {
		t.values[i] = t.At(i).Over(divisor).Float()
	}
}

// Normalise is [Table.Divide] by the sum of the entries.
func (t *Table) Normalise() {
	if t.form != plain {
		t.Divide(t.sum())
		return
	}
	sum := 0.0
	for _, x := range t.values {
		sum += x
	}
	for i := range t.values {
		t.values[i] /= sum
	}
}

// Values returns the entries of a table that has been divided.
func (t *Table) Values() []float64 { return slices.Clip(t.values) }

func (t *Table) safe() bool { return t.low >= -safeBits && t.high <= safeBits }

// measure makes the bounds tight.
func (t *Table) measure() {
	// Floats without their sign order as integers do, and 0 less one is the largest.
	least, most := uint64(math.MaxUint64), uint64(0)
	for _, x := range t.values {
		bits := math.Float64bits(x) << 1
		least, most = min(least, bits-1), max(most, bits)
	}
	const fractionBits, bias = 53, 1023
	t.low, t.high = 0, 0
	if most > 0 {
		t.low, t.high = int16((least+1)>>fractionBits)-bias, int16(most>>fractionBits)-bias+1
	}
}

// rescale makes a plain table safe again, or spreads it.
func (t *Table) rescale() {
	t.measure()
	if units := (t.low + t.high) / 2 / unitBits; units != 0 {
		factor := math.Ldexp(1, -int(units)*unitBits)
		for i := range t.values {
			t.values[i] *= factor
		}
		t.exponent += int32(units)
		t.low -= units * unitBits
		t.high -= units * unitBits
	}
	if !t.safe() {
		t.spreadOut(t.exponent)
	}
}

func (t *Table) spreadOut(exponent int32) {
	if t.exponents == nil {
		t.exponents = new([]int32)
	}
	*t.exponents = slices.Grow((*t.exponents)[:0], len(t.values))[:len(t.values)]
	for i := range t.values {
		(*t.exponents)[i] = exponent
	}
	t.form = spread
}

// gather makes a spread table plain if its entries are close enough.
func (t *Table) gather() {
	least, most := int32(math.MaxInt32), int32(math.MinInt32)
	for i, exponent := range *t.exponents {
		if t.values[i] != 0 {
			least, most = min(least, exponent), max(most, exponent)
		}
	}
	if least > most {
		least, most = 0, 0
	}
	if most-least > 2*(safeBits/unitBits-1) {
		return
	}
	t.form, t.exponent = plain, least+(most-least)/2
	for i, exponent := range *t.exponents {
		t.values[i] = math.Ldexp(t.values[i], int(exponent-t.exponent)*unitBits)
	}
	t.measure()
}
