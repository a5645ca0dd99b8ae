package sparse

import (
	"context"
	"slices"

	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bkb/internal/tape"
)

// A Circuit computes the sum of a model from the weights of its rows. It never
// changes, and may be shared.
type Circuit struct {
	model    Model
	starts   []int // by node, and one more: where its states start among all
	steps    []step
	outcomes [][]int32 // by state of the last node: the values of the kept variables
	bytes    float64
}

// A step adds the product of each state of left and each of its partners in right to a new state.
type step struct {
	left, right int32
	group       []int32     // by state of left, or none
	partners    graph.Lists // by group
	results     []int32     // by pair, or none
}

func (s *step) pairs(visit func(left int, right, result int32)) {
	results := s.results
	for left, group := range s.group {
		if group == none {
			continue
		}
		partners := s.partners.At(group)
		for i, right := range partners {
			if results[i] != none {
				visit(left, right, results[i])
			}
		}
		results = results[len(partners):]
	}
}

// Bytes returns the memory of the circuit and of one run.
func (c *Circuit) Bytes() float64 { return c.bytes }

// last returns the node that is the product of all.
func (c *Circuit) last() int32 { return int32(len(c.starts) - 2) }

// of returns the part of all that belongs to a node.
func of[T any](c *Circuit, all []T, node int32) []T { return all[c.starts[node]:c.starts[node+1]] }

// leaves returns a number for each state of the circuit, set for those of the factors and the unit.
func leaves[T any](c *Circuit, weight func(tape.Ref) T) []T {
	all := make([]T, 0, c.starts[len(c.starts)-1])
	for _, f := range c.model.Factors {
		for _, r := range f.Rows {
			all = append(all, weight(r.Weight))
		}
	}
	return append(all, weight(tape.One))[:cap(all)]
}

// Record puts the circuit on a tape. It reports the sum for each combination of
// values of [Options.Keep] that can arise.
func (c *Circuit) Record(t *tape.Tape, report func(values []int32, sum tape.Ref)) {
	all := leaves(c, func(r tape.Ref) tape.Ref { return r })
	for i := range c.steps {
		s := &c.steps[i]
		left, right, results := of(c, all, s.left), of(c, all, s.right), of(c, all, int32(len(c.model.Factors)+1+i))
		s.pairs(func(a int, b, result int32) { results[result] = t.Add(results[result], t.Multiply(left[a], right[b])) })
	}
	for state, sum := range of(c, all, c.last()) {
		report(c.outcomes[state], sum)
	}
}

// A Run is a circuit that keeps no variables, with the numbers for one set of weights.
type Run struct {
	// LogZ is the logarithm of the sum. It is −Inf only if that is exactly 0.
	LogZ float64

	circuit *Circuit
	z       wide
	values  []wide
	slopes  []wide  // of LogZ, by each value
	witness []int32 // by variable: one more than a factor that holds it
}

// Run takes the weights from values, by their Refs, and goes up the circuit.
func (c *Circuit) Run(ctx context.Context, values []float64) (*Run, error) {
	all := leaves(c, func(r tape.Ref) wide { return wide{fraction: values[r]} })
	normalise(all[:c.starts[len(c.model.Factors)]])
	for i := range c.steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s := &c.steps[i]
		left, right, results := of(c, all, s.left), of(c, all, s.right), of(c, all, int32(len(c.model.Factors)+1+i))
		s.pairs(func(a int, b, result int32) { results[result].add(left[a].times(right[b])) })
		normalise(results)
	}
	var z wide
	for _, sum := range of(c, all, c.last()) {
		z.add(sum)
	}
	return &Run{LogZ: z.log(), circuit: c, z: z, values: all}, nil
}

// Descend goes down the circuit, for Marginal and AddSlopes. The sum must not be 0.
func (r *Run) Descend(ctx context.Context) error {
	c := r.circuit
	r.slopes = make([]wide, len(r.values))
	for top := c.starts[c.last()]; top < len(r.slopes); top++ {
		r.slopes[top] = wide{1 / r.z.fraction, -r.z.exponent}
	}
	for i := len(c.steps) - 1; i >= 0; i-- {
		if err := ctx.Err(); err != nil {
			return err
		}
		s := &c.steps[i]
		left, right, slopes := of(c, r.values, s.left), of(c, r.values, s.right), of(c, r.slopes, int32(len(c.model.Factors)+1+i))
		leftSlopes, rightSlopes := of(c, r.slopes, s.left), of(c, r.slopes, s.right)
		s.pairs(func(a int, b, result int32) {
			leftSlopes[a].add(slopes[result].times(right[b]))
			rightSlopes[b].add(slopes[result].times(left[a]))
		})
		normalise(leftSlopes)
		normalise(rightSlopes)
	}
	r.witness = make([]int32, len(c.model.Sizes))
	for i, f := range c.model.Factors {
		for _, v := range f.Scope {
			if known := r.witness[v]; known == 0 || len(f.Rows) < len(c.model.Factors[known-1].Rows) {
				r.witness[v] = int32(i + 1)
			}
		}
	}
	return nil
}

// Marginal returns the probability of each value of a variable that is in some scope.
func (r *Run) Marginal(v int32) []float64 {
	c, node := r.circuit, r.witness[v]-1
	f := &c.model.Factors[node]
	at := slices.Index(f.Scope, v)
	marginal := make([]float64, c.model.Sizes[v])
	values, slopes := of(c, r.values, node), of(c, r.slopes, node)
	for i, row := range f.Rows {
		marginal[row.Values[at]] += values[i].times(slopes[i]).float()
	}
	return marginal
}

// AddSlopes adds the derivative of LogZ by each weight to slopes, by its Ref.
func (r *Run) AddSlopes(slopes []float64) {
	own := r.slopes
	for _, f := range r.circuit.model.Factors {
		for i, row := range f.Rows {
			slopes[row.Weight] += own[i].float()
		}
		own = own[len(f.Rows):]
	}
}
