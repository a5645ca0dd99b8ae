package jointree

import (
	"context"

	"github.com/bko/bko/bkb/internal/jointree/table"
)

// A Workspace holds the tables of one run at a time.
type Workspace struct {
	plan   *Plan
	slots  []table.Table
	memory []float64
}

// NewWorkspace allocates [Plan.Bytes] of memory.
func (p *Plan) NewWorkspace() *Workspace {
	w := &Workspace{plan: p, slots: make([]table.Table, p.slots), memory: make([]float64, p.entries)}
	w.slots[one] = table.Of([]float64{1})
	return w
}

// Run returns ln Z for these tables, one for each scope of the plan's graph. It
// is −Inf only if Z is exactly 0, and then there are no marginals or
// derivatives. The tables are not changed. The only error is the context's.
func (w *Workspace) Run(ctx context.Context, tables [][]float64) (float64, error) {
	p := w.plan
	for f, values := range tables {
		w.slots[1+f] = table.Of(values)
	}
	if err := w.do(ctx, p.steps[:p.upward]); err != nil {
		return 0, err
	}
	z := w.slots[p.total].At(0)
	if z.IsZero() {
		return z.Log(), nil
	}
	if err := w.do(ctx, p.steps[p.upward:]); err != nil {
		return 0, err
	}
	for _, slot := range p.wanted {
		w.slots[slot].Normalise()
	}
	for _, slot := range p.derivatives {
		w.slots[slot].Divide(z)
	}
	return z.Log() + p.logFree, nil
}

func (w *Workspace) do(ctx context.Context, steps []step) error {
	runner := table.Runner{Context: ctx, Threads: w.plan.threads}
	for i, s := range steps {
		if (i%checkEvery == 0 || s.loop.Operations() > checkEvery) && ctx.Err() != nil {
			break
		}
		runner.Contract(s.loop, &w.slots[s.out], &w.slots[s.a], &w.slots[s.b], w.memory[s.offset:])
	}
	return ctx.Err()
}

// Marginal returns the probability of each state of a wanted variable, which is
// 0 only for an impossible state. It is valid until the next run.
func (w *Workspace) Marginal(v int32) []float64 { return w.slots[w.plan.marginals[v]].Values() }

// Derivative returns ∂ ln Z / ∂ entry, that is (∂Z / ∂ entry) / Z, for each entry
// of a table, zeros included. It is valid until the next run.
func (w *Workspace) Derivative(factor int) []float64 {
	return w.slots[w.plan.derivatives[factor]].Values()
}
