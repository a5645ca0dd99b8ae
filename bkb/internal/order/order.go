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
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/bko/bko/bkb/graph"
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
	// Keep, if not nil, marks variables that are not to be eliminated.
	Keep []bool
}

// An Order is a sequence in which to eliminate variables.
type Order struct {
	Variables []int32
	Tree      Tree
	Cost      float64 // the entries of all cliques, one clique for each variable
	Largest   float64 // the entries of the largest clique
	Width     int     // the most neighbours that a variable has when its turn comes
}

// ErrTooWide reports that no order was found within [Options.Limit].
var ErrTooWide = errors.New("the model is too densely connected for exact inference")

// Find returns a cheap order, [ErrTooWide], or the context's error.
func Find(ctx context.Context, g Graph, options Options) (Order, error) {
	limit := cmp.Or(options.Limit, math.MaxFloat64)
	for _, scope := range g.Scopes {
		if g.Entries(scope) > limit {
			return Order{}, ErrTooWide
		}
	}
	s := &search{
		greedy: greedy{ctx: ctx},
		random: rand.New(rand.NewPCG(options.Seed, 0)),
		uses:   cmp.Or(options.Uses, 1),
	}
	variables, cost := s.greedy.run(problem{Graph: g, keep: options.Keep}, rule{score: safeOnly}, limit)
	for _, part := range s.greedy.remainder(options.Hint) {
		if cost > limit {
			break
		}
		local, partCost := s.solve(part.problem, limit-cost)
		for _, v := range local {
			variables = append(variables, part.names[v])
		}
		cost += partCost
	}
	if err := ctx.Err(); err != nil {
		return Order{}, err
	}
	if cost > limit {
		return Order{}, ErrTooWide
	}
	return measure(g, variables), nil
}

// Cheap eliminates the variables that keep does not mark, for as long as one has
// a clique of at most largest entries, or a clique that every order has.
func Cheap(ctx context.Context, g Graph, keep []bool, largest float64) (Order, error) {
	engine := greedy{ctx: ctx}
	variables, _ := engine.run(problem{Graph: g, keep: keep}, rule{score: minSize, largest: largest}, math.Inf(1))
	return measure(g, variables), ctx.Err()
}

func measure(g Graph, variables []int32) Order {
	o := Order{Variables: variables, Tree: NewTree(g, variables)}
	for _, v := range variables {
		separator := o.Tree.Separator(v)
		entries := float64(g.Sizes[v]) * g.Entries(separator)
		o.Cost += entries
		o.Largest = max(o.Largest, entries)
		o.Width = max(o.Width, len(separator))
	}
	return o
}

// Entries returns the size of a table over scope.
func (g Graph) Entries(scope []int32) float64 {
	product := 1.0
	for _, v := range scope {
		product *= float64(g.Sizes[v])
	}
	return product
}

// Factors lists, for each variable, the scopes that hold it.
func (g Graph) Factors() graph.Lists {
	return graph.Group(len(g.Sizes), func(add func(v, factor int32)) {
		for factor, scope := range g.Scopes {
			for _, v := range scope {
				add(v, int32(factor))
			}
		}
	})
}
