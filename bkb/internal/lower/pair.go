package lower

import (
	"math"
	"slices"

	"github.com/bko/bko/bkb/internal/sparse"
	"github.com/bko/bko/bkb/internal/tape"
)

// maxRecursiveCauses bounds the rules of a Pair that lie on a cycle, since every set of them is looked at.
const maxRecursiveCauses = 8

// addCyclicPair adds one factor for both sides of a Pair. Its causes are no
// independent coins: each range of the draw is justified by the sets of causes that reach it.
func (c *cycle) addCyclicPair(first int32) error {
	sides := c.tests[first : first+2]
	f := sparse.Factor{Scope: widen(nil, sides), Heads: widen(nil, sides)}
	var coins [2][]coin
	recursive := 0
	for side := range coins {
		for _, each := range c.causes(first + int32(side)) {
			made := c.coinOf(each)
			coins[side], f.Scope = append(coins[side], made), widen(f.Scope, each.tests)
			recursive += bit(len(made.inside) > 0)
		}
	}
	if recursive > maxRecursiveCauses || c.cells(f.Scope)*math.Pow(2, float64(recursive)) > c.options.Entries/2 {
		return ErrTooLarge
	}
	c.assignments(f.Scope, func(values []int32) {
		var draws [2]sideDraw
		for side := range draws {
			draws[side] = c.drawOf(coins[side], f.Scope, values)
		}
		// The stable sort then keeps a set on the right side of those that it includes, even where their cuts coincide.
		cuts := draws[1].cuts(1)
		slices.Reverse(cuts)
		cuts = append(draws[0].cuts(0), cuts...)
		c.ranges(cuts, func(width tape.Ref, passed int) {
			row := sparse.Row{Values: slices.Clone(values), Weight: width}
			for side, head := range sides {
				clauses := draws[side].clauses(head.Variable, side, cuts, passed)
				if len(clauses) > 0 != head.Holds(values[side]) {
					return
				}
				if len(clauses) == 0 {
					clauses = []sparse.Clause{{Head: head.Variable}}
				}
				row.Clauses = append(row.Clauses, clauses...)
			}
			f.Rows = append(f.Rows, row)
		})
	})
	c.factors = append(c.factors, f)
	return c.ctx.Err()
}

// A sideDraw holds the causes of one side that apply in a world.
type sideDraw struct {
	recursive []coin
	shares    []share // by set of the recursive ones, together with all the others
}

func (c *cycle) drawOf(coins []coin, scope, values []int32) sideDraw {
	d := sideDraw{shares: []share{nothing}}
	for _, each := range coins {
		if !holdAt(scope, values, each.inside...) || !holdAt(scope, values, each.others...) {
			continue
		}
		chance := c.chance(each.weight)
		for set, s := range d.shares {
			if len(each.inside) == 0 {
				d.shares[set] = c.or(s, chance)
			} else {
				d.shares = append(d.shares, c.or(s, chance))
			}
		}
		if len(each.inside) > 0 {
			d.recursive = append(d.recursive, each)
		}
	}
	return d
}

func (d *sideDraw) cuts(side int) []cut {
	cuts := make([]cut, len(d.shares))
	for set, s := range d.shares {
		cuts[set] = newCut(side, s, uint32(set))
	}
	return cuts
}

// clauses returns one for each least set of causes that gives the side a range of the draw.
func (d *sideDraw) clauses(head int32, side int, cuts []cut, passed int) []sparse.Clause {
	reaches := make([]bool, len(d.shares))
	for index, each := range cuts {
		if each.side == side {
			reaches[each.causes] = each.holds(index, passed)
		}
	}
	var clauses []sparse.Clause
	for set, least := range reaches {
		clause := sparse.Clause{Head: head}
		for i, each := range d.recursive {
			if least && set>>i&1 != 0 {
				least, clause.Body = !reaches[set&^(1<<i)], widen(clause.Body, each.inside)
			}
		}
		if least {
			clauses = append(clauses, clause)
		}
	}
	return clauses
}
