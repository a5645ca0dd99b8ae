package jointree

import (
	"math"
	"slices"

	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bkb/internal/jointree/table"
	"github.com/bko/bko/bkb/internal/order"
)

// A Reduction is a smaller model with the same weight for every possible
// assignment. Its variables keep their numbers, but lose the states that were
// found impossible; those left with one state are in no scope. Its factors do
// not correspond to the original's, so its derivatives say nothing about those.
type Reduction struct {
	Model
	// LogScale is to be added to the ln Z of Model. If it is −Inf, no
	// assignment is possible and Model must not be used.
	LogScale float64
	states   [][]int32
}

// States returns the original number of each state that v has left, ascending.
func (r *Reduction) States(v int32) []int32 { return r.states[v] }

// Reduce removes the states that some factor rules out, until none does, and
// drops from each scope the variables that its table does not depend on. It
// leaves m unchanged, and may share tables with it.
func Reduce(m Model) *Reduction {
	r := newReducer(m)
	for len(r.queue) > 0 {
		f := r.queue[0]
		r.queue, r.queued[f] = r.queue[1:], false
		if !r.propagate(f) {
			r.LogScale = math.Inf(-1)
			return r.Reduction
		}
	}
	kept := 0
	for f := range r.Scopes {
		r.dropIdle(int32(f))
		if len(r.Scopes[f]) == 0 {
			r.LogScale += table.NewNumber(r.Tables[f][0]).Log()
			continue
		}
		r.Scopes[kept], r.Tables[kept] = r.Scopes[f], r.Tables[f]
		kept++
	}
	r.Scopes, r.Tables = r.Scopes[:kept], r.Tables[:kept]
	return r.Reduction
}

type reducer struct {
	*Reduction
	factors       graph.Lists // by variable
	queue         []int32
	queued, owned []bool // by factor; an owned table is our copy
	possible      []int32
}

func newReducer(m Model) *reducer {
	r := &reducer{
		Reduction: &Reduction{
			Model:  Model{order.Graph{Sizes: slices.Clone(m.Sizes), Scopes: slices.Clone(m.Scopes)}, slices.Clone(m.Tables)},
			states: make([][]int32, len(m.Sizes)),
		},
		queued: make([]bool, len(m.Scopes)),
		owned:  make([]bool, len(m.Scopes)),
	}
	var all []int32
	for v, size := range m.Sizes {
		for len(all) < int(size) {
			all = append(all, int32(len(all)))
		}
		r.states[v] = all[:size:size]
	}
	r.factors = m.Factors()
	for f := range m.Scopes {
		r.enqueue(int32(f))
	}
	return r
}

func (r *reducer) enqueue(f int32) {
	if !r.queued[f] {
		r.queued[f], r.queue = true, append(r.queue, f)
	}
}

// An axis views a table as blocks, each with one run of entries for each state of a variable.
type axis struct {
	values      []float64
	states, run int
}

func (r *reducer) axis(f, v int32) axis {
	x := axis{r.Tables[f], int(r.Sizes[v]), 1}
	for _, u := range r.Scopes[f][slices.Index(r.Scopes[f], v)+1:] {
		x.run *= int(r.Sizes[u])
	}
	return x
}

func (x axis) allows(state int) bool {
	for at := state * x.run; at < len(x.values); at += x.states * x.run {
		for _, value := range x.values[at : at+x.run] {
			if value != 0 {
				return true
			}
		}
	}
	return false
}

func (x axis) matters() bool {
	for rest, block := x.values, x.states*x.run; len(rest) > 0; rest = rest[block:] {
		if !slices.Equal(rest[x.run:block], rest[:block-x.run]) {
			return true
		}
	}
	return false
}

// propagate removes the states at which a factor is all zeros, and reports
// whether any are left.
func (r *reducer) propagate(f int32) bool {
	for _, v := range r.Scopes[f] {
		x := r.axis(f, v)
		r.possible = r.possible[:0]
		for state := range x.states {
			if x.allows(state) {
				r.possible = append(r.possible, int32(state))
			}
		}
		if len(r.possible) == 0 {
			return false
		}
		if len(r.possible) < x.states {
			r.restrict(v, r.possible)
		}
	}
	return true
}

func (r *reducer) restrict(v int32, states []int32) {
	for _, f := range r.factors.At(v) {
		r.cut(f, v, states)
		r.enqueue(f)
	}
	original := make([]int32, len(states))
	for i, state := range states {
		original[i] = r.states[v][state]
	}
	r.Sizes[v], r.states[v] = int32(len(states)), original
}

// cut keeps the entries of a factor for some states of v.
func (r *reducer) cut(f, v int32, states []int32) {
	x := r.axis(f, v)
	kept := x.values[:0]
	if !r.owned[f] {
		kept, r.owned[f] = make([]float64, 0, len(x.values)/x.states*len(states)), true
	}
	for block := 0; block < len(x.values); block += x.states * x.run {
		for _, state := range states {
			if at := block + int(state)*x.run; x.run == 1 {
				kept = append(kept, x.values[at])
			} else {
				kept = append(kept, x.values[at:at+x.run]...)
			}
		}
	}
	r.Tables[f] = kept
}

func (r *reducer) dropIdle(f int32) {
	for _, v := range r.Scopes[f] {
		if x := r.axis(f, v); !x.matters() {
			if x.states > 1 {
				r.cut(f, v, []int32{0})
			}
			r.Scopes[f] = slices.DeleteFunc(slices.Clone(r.Scopes[f]), func(u int32) bool { return u == v })
		}
	}
}
