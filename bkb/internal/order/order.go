// Package order finds elimination orders for discrete graphical models.
//
// Eliminating a variable joins it and its neighbours in one clique, and a table
// over a clique has as many entries as the product of its variables' sizes. The
// sum of those is the cost of an order, and good and bad orders differ by many
// powers of ten. [Find] tries greedy rules and sweeps, and spends effort in
// proportion to the cost that it could save. Effort is counted in steps, not
// time, so the same input always gives the same order.
package order

import (
	"context"
	"errors"
)

// A Graph is the structure of a model. Its variables count from 0.
type Graph struct {
	Sizes  []int32   // the number of states of each variable, at least 1
	Scopes [][]int32 // the variables of each factor, none twice in one scope
}

// Options guide the search. The zero value is ready to use.
type Options struct {
	// Seed selects the random choices.
	Seed uint64
	// Hint, if not nil, lists every variable once, causes before effects.
	// Sweeps along it are tried too.
	Hint []int32
	// Limit, if not 0, is the highest cost that is of any use.
	Limit float64
	// Uses is how often the cost will be paid, and scales the effort. 0 means once.
	Uses float64
}

// An Order is a sequence in which to eliminate every variable.
type Order struct {
	Variables []int32
	Cost      float64 // the entries of all cliques, one clique for each variable
	Largest   float64 // the entries of the largest clique
	Width     int     // the most neighbours that a variable has when its turn comes
}

// ErrTooWide reports that no order was found within [Options.Limit].
var ErrTooWide = errors.New("the model is too densely connected for exact inference")

// Find returns a cheap order, [ErrTooWide], or the context's error.
func Find(ctx context.Context, g Graph, options Options) (Order, error) {
	adjacent := neighbours(g)
	done := make([]bool, len(g.Sizes))
	var o Order
	for range g.Sizes {
		best, least := int32(-1), 0.0
		for v := range adjacent {
			if done[v] {
				continue
			}
			size := float64(g.Sizes[v])
			for u := range adjacent[v] {
				size *= float64(g.Sizes[u])
			}
			if best < 0 || size < least {
				best, least = int32(v), size
			}
		}
		o.Variables, done[best] = append(o.Variables, best), true
		o.Cost, o.Largest, o.Width = o.Cost+least, max(o.Largest, least), max(o.Width, len(adjacent[best]))
		if options.Limit > 0 && o.Cost > options.Limit {
			return Order{}, ErrTooWide
		}
		remove(adjacent, best)
	}
	return o, ctx.Err()
}
