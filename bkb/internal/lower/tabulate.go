package lower

import (
	"errors"
	"slices"

	"github.com/bko/bko/bkb/internal/sparse"
	"github.com/bko/bko/bkb/internal/tape"
)

const (
	// The table of a cycle may take this many products for each of its cells.
	productsPerCell = 128
	// A cycle of no more cells than this is cheap however many there are.
	smallCycle = 256
)

// tabulate sums out the justifications of a small cycle, which leaves one table.
func (c *cycle) tabulate() (bool, error) {
	var scope []int32
	for _, f := range c.factors {
		scope = append(scope, f.Scope...)
	}
	for _, each := range c.coins {
		for _, t := range slices.Concat(each.inside, each.others) {
			scope = append(scope, t.Variable)
		}
	}
	slices.Sort(scope)
	if scope = slices.Compact(scope); c.cells(scope) > c.options.Tabulate || c.mayUnderflow() {
		return false, nil
	}
	if cells := c.cells(scope); cells > smallCycle && !c.afford(productsPerCell*cells) {
		return false, nil
	}
	alone := *c
	alone.addCoins(false)
	m := renumber(c.Sizes, scope, alone.factors)
	circuit, err := sparse.Compile(c.ctx, m, sparse.Options{Products: productsPerCell * max(c.cells(scope), smallCycle), Bytes: 1e9, Keep: m.Order})
	if errors.Is(err, sparse.ErrTooLarge) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	entries := make([]tape.Ref, int(c.cells(scope)))
	circuit.Record(c.Tape, func(values []int32, sum tape.Ref) {
		cell := int32(0)
		for i, value := range values {
			cell = cell*m.Sizes[i] + value
		}
		entries[cell] = sum
	})
	c.addFactor(scope, entries)
	return true, nil
}

// mayUnderflow reports whether some outcome of the coins is too unlikely for a table.
func (c *cycle) mayUnderflow() bool {
	t, least := c.Tape, tape.One
	for _, each := range c.coins {
		if each.weight != tape.One && t.Less(tape.Zero, each.weight) {
			least = t.Multiply(least, t.Multiply(each.weight, t.Complement(each.weight)))
		}
	}
	return t.Less(least, t.Constant(1e-250))
}

// renumber returns a model of factors alone, whose variables are the indexes into scope.
func renumber(sizes, scope []int32, factors []sparse.Factor) sparse.Model {
	local := func(variables ...int32) []int32 {
		numbers := make([]int32, len(variables))
		for i, v := range variables {
			at, _ := slices.BinarySearch(scope, v)
			numbers[i] = int32(at)
		}
		return numbers
	}
	m := sparse.Model{Order: local(scope...)}
	for _, v := range scope {
		m.Sizes = append(m.Sizes, sizes[v])
	}
	for _, f := range factors {
		rows := slices.Clone(f.Rows)
		for i, r := range rows {
			rows[i].Clauses = nil
			for _, clause := range r.Clauses {
				rows[i].Clauses = append(rows[i].Clauses, sparse.Clause{Head: local(clause.Head)[0], Body: local(clause.Body...)})
			}
		}
		m.Factors = append(m.Factors, sparse.Factor{Scope: local(f.Scope...), Heads: local(f.Heads...), Rows: rows})
	}
	return m
}
