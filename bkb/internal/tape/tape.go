// Package tape records arithmetic on weights, so that it can be replayed on
// other weights and differentiated.
//
// A comparison made while recording stays on the tape as a guard. Weights for
// which it comes out differently do not fit the tape, and need one of their own.
package tape

// A Ref names a number on a tape: a constant, an input or a result.
type Ref int32

// The constants that every tape has.
const (
	Zero Ref = iota
	One
	firstInput
)

// Input returns the Ref of an input, counted from 0.
func Input(index int) Ref { return firstInput + Ref(index) }

// sliver is the greatest difference that is taken for rounding error, so that
// shares of 0.3 and 0.7 leave exactly nothing.
const sliver = 1e-13

type kind uint8

const (
	add kind = iota
	multiply
	divide
	complement
	difference
	constant
	less
	notLess
)

type operation struct {
	kind kind
	a, b Ref
}

// A Tape is a list of operations. Once recorded, it may be replayed by several goroutines.
type Tape struct {
	values     []float64 // by Ref, for the inputs that it was recorded with
	operations []operation
}

// Inputs empties buffer and readies it for the inputs to be appended.
func Inputs(buffer []float64) []float64 { return append(buffer[:0], 0, 1) }

// New starts a tape, and keeps inputs, which were appended to [Inputs].
func New(inputs []float64) *Tape { return &Tape{values: inputs} }

// Len returns the number of Refs.
func (t *Tape) Len() int { return len(t.values) }

// Values returns the value of each Ref for the inputs that t was recorded with.
func (t *Tape) Values() []float64 { return t.values }

func (t *Tape) record(op operation, value float64) Ref {
	t.operations = append(t.operations, op)
	t.values = append(t.values, value)
	return Ref(len(t.values) - 1)
}

func (t *Tape) compute(k kind, a, b Ref) Ref {
	return t.record(operation{k, a, b}, apply(k, t.values[a], t.values[b]))
}

// Constant returns a number that does not depend on the inputs.
func (t *Tape) Constant(x float64) Ref { return t.record(operation{kind: constant}, x) }

// Add returns a + b.
func (t *Tape) Add(a, b Ref) Ref {
	if min(a, b) == Zero {
		return max(a, b)
	}
	return t.compute(add, a, b)
}

// Multiply returns a × b.
func (t *Tape) Multiply(a, b Ref) Ref {
	switch min(a, b) {
	case Zero:
		return Zero
	case One:
		return max(a, b)
	}
	return t.compute(multiply, a, b)
}

// Divide returns a / b.
func (t *Tape) Divide(a, b Ref) Ref {
	if a == Zero || b == One {
		return a
	}
	return t.compute(divide, a, b)
}

// Complement returns 1 − a.
func (t *Tape) Complement(a Ref) Ref {
	if a <= One {
		return One - a
	}
	return t.compute(complement, a, Zero)
}

// Difference returns a − b, or 0 where that is negative or only rounding
// error. Its derivative is that of a − b throughout.
func (t *Tape) Difference(a, b Ref) Ref {
	switch b {
	case a:
		return Zero
	case Zero:
		return a
	}
	return t.compute(difference, a, b)
}

// Less reports whether a < b, and guards the tape with the outcome.
func (t *Tape) Less(a, b Ref) bool {
	isLess := t.values[a] < t.values[b]
	switch {
	case a == b || max(a, b) <= One:
	case isLess:
		t.record(operation{less, a, b}, 0)
	default:
		t.record(operation{notLess, a, b}, 0)
	}
	return isLess
}

func apply(k kind, a, b float64) float64 {
	switch k {
	case add:
		return a + b
	case multiply:
		return a * b
	case divide:
		return a / b
	case complement:
		return 1 - a
	}
	if d := a - b; d > min(sliver, a*1e-6) {
		return d
	}
	return 0
}

// Replay appends every result to inputs, which were appended to [Inputs]. It
// reports false, and returns the inputs alone, if they do not fit.
func (t *Tape) Replay(inputs []float64) ([]float64, bool) {
	values := inputs
	for _, op := range t.operations {
		value := t.values[len(values)]
		switch a, b := values[op.a], values[op.b]; op.kind {
		case constant:
		case less, notLess:
			if (a < b) != (op.kind == less) {
				return values[:len(inputs)], false
			}
		default:
			value = apply(op.kind, a, b)
		}
		values = append(values, value)
	}
	return values, true
}

// Backward applies the chain rule. Slopes holds, by Ref, the derivative of some
// function by the numbers that it reads; afterwards those of the inputs are total.
func (t *Tape) Backward(values, slopes []float64) {
	first := len(t.values) - len(t.operations)
	for i := len(t.operations) - 1; i >= 0; i-- {
		slope := slopes[first+i]
		if slope == 0 {
			continue
		}
		switch op := t.operations[i]; op.kind {
		case add:
			slopes[op.a] += slope
			slopes[op.b] += slope
		case multiply:
			slopes[op.a] += slope * values[op.b]
			slopes[op.b] += slope * values[op.a]
		case divide:
			slopes[op.a] += slope / values[op.b]
			slopes[op.b] -= slope * values[first+i] / values[op.b]
		case complement:
			slopes[op.a] -= slope
		case difference:
			slopes[op.a] += slope
			slopes[op.b] -= slope
		}
	}
}
