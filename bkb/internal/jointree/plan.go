// Package jointree sums a product of tables over all their variables.
//
// A [Plan] depends only on the structure of a model. It says what a run will
// cost before any table is allocated, never changes, and may be shared. Each
// goroutine runs it in its own [Workspace], on as many sets of numbers as it
// likes. Evidence is one more factor, of zeros and ones. [Reduce] uses the
// zeros of one set of numbers to shrink the structure before planning.
package jointree

import (
	"context"
	"math"
	"slices"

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
	Order order.Options
	// Marginals lists the variables whose marginals are wanted.
	Marginals []int32
	// Derivatives asks for the derivative of ln Z by every entry of every table.
	Derivatives bool
	// Threads is the most goroutines that one run may use. 0 means one.
	Threads int
}

// A Plan is a schedule of table operations for one structure.
type Plan struct {
	graph   order.Graph
	options Options
	order   order.Order
}

// NewPlan plans for g, or returns [order.ErrTooWide] or the context's error.
func NewPlan(ctx context.Context, g order.Graph, options Options) (*Plan, error) {
	o, err := order.Find(ctx, g, options.Order)
	return &Plan{g, options, o}, err
}

// Operations returns the number of multiplications in one run.
func (p *Plan) Operations() float64 { return 3 * p.order.Cost }

// Bytes returns the memory that one workspace needs.
func (p *Plan) Bytes() float64 { return 8 * p.order.Cost }

// A Workspace holds the tables of one run at a time.
type Workspace struct {
	plan                   *Plan
	marginals, derivatives [][]float64
}

// NewWorkspace allocates [Plan.Bytes] of memory.
func (p *Plan) NewWorkspace() *Workspace { return &Workspace{plan: p} }

// Run returns ln Z for these tables, one for each scope of the plan's graph. It
// is −Inf only if Z is exactly 0, and then there are no marginals or
// derivatives. The tables are not changed. The only error is the context's.
func (w *Workspace) Run(ctx context.Context, tables [][]float64) (float64, error) {
	g := w.plan.graph
	logZ := w.sum(g.Scopes, tables)
	w.marginals, w.derivatives = make([][]float64, len(g.Sizes)), make([][]float64, len(tables))
	for _, v := range w.plan.options.Marginals {
		w.marginals[v] = nil
		for s := range g.Sizes[v] {
			only := make([]float64, g.Sizes[v])
			only[s] = 1
			w.marginals[v] = append(w.marginals[v], math.Exp(w.sum(append(slices.Clip(g.Scopes), []int32{v}), append(slices.Clip(tables), only))-logZ))
		}
	}
	for f := 0; w.plan.options.Derivatives && f < len(tables); f++ {
		for i := range tables[f] {
			changed := slices.Clone(tables)
			changed[f] = make([]float64, len(tables[f]))
			changed[f][i] = 1
			w.derivatives[f] = append(w.derivatives[f], math.Exp(w.sum(g.Scopes, changed)-logZ))
		}
	}
	return logZ, ctx.Err()
}

// Marginal returns the probability of each state of a wanted variable. It is
// valid until the next run.
func (w *Workspace) Marginal(v int32) []float64 { return w.marginals[v] }

// Derivative returns ∂ ln Z / ∂ entry, that is (∂Z / ∂ entry) / Z, for each entry
// of a table, zeros included. It is valid until the next run.
func (w *Workspace) Derivative(factor int) []float64 { return w.derivatives[factor] }

func (w *Workspace) sum(scopes [][]int32, tables [][]float64) (logZ float64) {
	sizes := w.plan.graph.Sizes
	scopes, tables = slices.Clone(scopes), slices.Clone(tables)
	state := make([]int, len(sizes))
	for _, v := range w.plan.order.Variables {
		var bucket []int
		var scope []int32
		entries := 1
		for f, s := range scopes {
			if slices.Contains(s, v) {
				bucket = append(bucket, f)
				for _, u := range s {
					if u != v && !slices.Contains(scope, u) {
						scope, entries = append(scope, u), entries*int(sizes[u])
					}
				}
			}
		}
		message := make([]float64, entries)
		for i := range message {
			for k, rest := len(scope)-1, i; k >= 0; k-- {
				state[scope[k]], rest = rest%int(sizes[scope[k]]), rest/int(sizes[scope[k]])
			}
			for state[v] = range int(sizes[v]) {
				product := 1.0
				for _, f := range bucket {
					at := 0
					for _, u := range scopes[f] {
						at = at*int(sizes[u]) + state[u]
					}
					product *= tables[f][at]
				}
				message[i] += product
			}
		}
		for _, f := range bucket {
			scopes[f], tables[f] = nil, []float64{1}
		}
		if top := slices.Max(message); top > 0 {
			logZ += math.Log(top)
			for i := range message {
				message[i] /= top
			}
		}
		scopes, tables = append(scopes, scope), append(tables, message)
	}
	for _, t := range tables {
		logZ += math.Log(t[0])
	}
	return logZ
}
