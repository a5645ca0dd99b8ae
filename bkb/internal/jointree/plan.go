// Package jointree sums a product of tables over all their variables.
//
// A [Plan] depends only on the structure of a model. It says what a run will
// cost before any table is allocated, never changes, and may be shared. Each
// goroutine runs it in its own [Workspace], on as many sets of numbers as it
// likes. Evidence is one more factor, of zeros and ones. [Reduce] uses the
// zeros of one set of numbers to shrink the structure before planning.
//
// The upward pass multiplies tables in pairs, and sums a variable out in the
// product that takes its last table, so a clique is streamed and not stored.
// The downward pass is the derivative of the upward one. It never divides,
// which keeps it right at zeros, and it visits only what is wanted.
package jointree

import (
	"cmp"
	"context"
	"math"
	"slices"
	"unsafe"

	"github.com/bko/bko/bkb/internal/jointree/table"
	"github.com/bko/bko/bkb/internal/order"
)

// A Model is a product of factors. Tables[f] has a finite, non-negative entry
// for each combination of the states of Scopes[f], the last variable varying
// fastest. A scope may be empty, and a variable may be in no scope.
type Model struct {
	order.Graph
	Tables [][]float64
}

// Options say what a plan must compute besides the sum Z.
type Options struct {
	// Order guides the search for an elimination order, and limits its cost.
	// Its Keep must be nil.
	Order order.Options
	// Marginals lists the variables whose marginals are wanted.
	Marginals []int32
	// Derivatives asks for the derivative of ln Z by every entry of every table.
	Derivatives bool
	// Threads is the most goroutines that one run may use. 0 means one.
	Threads int
}

const (
	// maxCost keeps every count of entries within an int.
	maxCost = 1e15
	// upwardShare is the cost of the upward pass, as a part of both.
	upwardShare = 0.4
)

// A Plan is a schedule of table operations for one structure.
type Plan struct {
	steps       []step
	upward      int     // how many steps it takes to find Z
	total       int32   // the slot of Z
	logFree     float64 // ln of the combinations of the variables in no scope
	marginals   []int32 // by variable: a slot, or 0
	wanted      []int32 // the slots in marginals
	derivatives []int32 // by factor: a slot

	slots, entries int
	operations     float64
	threads        int
}

// A step fills the slot out from the slots a and b. Slot 0 holds the number 1,
// and the model's tables follow it.
type step struct {
	loop      *table.Loop
	offset    int // of out, in the workspace's memory
	out, a, b int32
}

// NewPlan plans for g, or returns [order.ErrTooWide] or the context's error.
func NewPlan(ctx context.Context, g order.Graph, options Options) (*Plan, error) {
	options.Order.Limit = min(cmp.Or(options.Order.Limit, maxCost), maxCost)
	if len(options.Marginals) <= 1 && !options.Derivatives {
		options.Order.Uses = cmp.Or(options.Order.Uses, 1) * upwardShare
	}
	o, err := order.Find(ctx, g, options.Order)
	if err != nil {
		return nil, err
	}
	sequence, root := o.Variables, int32(none)
	if len(options.Marginals) == 1 && !options.Derivatives {
		// With the variable at the root, next to nothing is left of the downward pass.
		root = options.Marginals[0]
		sequence = o.EndingWith(root)
	}
	c := newCircuit(g, sequence)
	if err := c.eliminate(ctx, sequence, root); err != nil {
		return nil, err
	}
	p := &Plan{upward: len(c.nodes) - c.inputs, threads: options.Threads}
	for _, v := range c.free {
		p.logFree += math.Log(float64(g.Sizes[v]))
	}
	marginals, derivatives, err := c.differentiate(ctx, options)
	if err != nil {
		return nil, err
	}
	slot := p.schedule(c, slices.Concat([]int32{c.total}, marginals, derivatives))
	p.total, p.marginals, p.derivatives = slot[c.total], marginals, derivatives
	for v, node := range marginals {
		if p.marginals[v] = slot[node]; node != one {
			p.wanted = append(p.wanted, slot[node])
		}
	}
	for f, node := range derivatives {
		p.derivatives[f] = slot[node]
	}
	return p, ctx.Err()
}

// Operations returns the number of multiplications in one run. Zeros save some.
func (p *Plan) Operations() float64 { return p.operations }

// Bytes returns the memory that one workspace needs. A table whose entries lie
// more than about 1e200 apart takes half as much again.
func (p *Plan) Bytes() float64 {
	return 8*float64(p.entries) + float64(p.slots)*float64(unsafe.Sizeof(table.Table{}))
}
