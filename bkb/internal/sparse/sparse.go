// Package sparse sums a product of factors over the assignments in which
// nothing supports itself.
//
// It works along a tree decomposition, and lists only the states that arise. A
// state holds the values of the variables that later factors still read and,
// for those on a cycle, how they are justified in terms of each other: a
// preorder where each clause has one condition, and minimal sets in general.
// [Compile] records which states lead to which as a [Circuit]. One pass up
// then gives the sum, and one pass down every marginal and derivative.
package sparse

import (
	"context"
	"errors"

	"github.com/bko/bko/bkb/internal/tape"
)

// A Factor lists the ways in which its variables can go together. Several rows
// may have the same values.
type Factor struct {
	Scope []int32
	// Heads are the variables of Scope that its rows may justify. An assignment
	// counts only if the clauses of the chosen rows justify every head of every factor.
	Heads []int32
	Rows  []Row
}

// A Row has a value for each variable of its factor's scope.
type Row struct {
	Values  []int32
	Weight  tape.Ref
	Clauses []Clause
	// Zero marks a row that weighs 0, and is there for its derivative. No
	// first derivative depends on a product of two, so that is never formed.
	Zero bool
}

// A Clause justifies Head once all of Body is justified. All are heads of some factor.
type Clause struct {
	Head int32
	Body []int32
}

// A Model is a product of factors. A variable with several values must be in some scope.
type Model struct {
	Sizes   []int32 // by variable
	Factors []Factor
	Order   []int32 // every variable, causes before effects
}

// Options bound the work of [Compile].
type Options struct {
	Products float64 // in the circuit
	Bytes    float64
	// Keep lists variables that are not summed out, for [Circuit.Record].
	Keep []int32
}

// ErrTooLarge reports that a circuit would pass the bounds of its [Options].
var ErrTooLarge = errors.New("too many states for exact inference")

// Compile returns a circuit for m, [ErrTooLarge], or the context's error.
func Compile(ctx context.Context, m Model, options Options) (*Circuit, error) {
	schedules, err := candidates(ctx, &m, options)
	if err != nil {
		return nil, err
	}
	for _, s := range schedules {
		if circuit, err := build(ctx, s, options); !errors.Is(err, ErrTooLarge) {
			return circuit, err
		}
	}
	return nil, ErrTooLarge
}
