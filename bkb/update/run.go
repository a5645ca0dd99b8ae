package update

import (
	"math"
	"slices"

	"github.com/bko/bko/bkb/internal/jointree"
	"github.com/bko/bko/bkb/internal/lower"
)

// smallRun is the memory that a run may take without asking, and keep for the next.
const smallRun = 1 << 20

// reserve waits until the other workers leave this much memory.
func (q *query) reserve(bytes float64) (release func(), err error) {
	if bytes <= smallRun {
		return func() {}, nil
	}
	held := int64(min(bytes, q.limits.bytes))
	return func() { q.memory.Release(held) }, q.memory.Acquire(q.ctx, held)
}

// run carries out a feasible task, and counts its weight in l.
func (w *worker) run(l *ledger, j job, t task) (err error) {
	logZ := math.Inf(-1)
	switch {
	case t.impossible():
	case t.hasTree():
		logZ, err = w.runTree(j, t)
	case t.listed != nil:
		logZ = t.listed.LogZ
		for i, target := range t.listed.Targets {
			w.answer(j, i, target.P)
		}
	default:
		logZ, err = w.runCircuit(j, t)
	}
	switch {
	case err != nil:
		return err
	case math.IsInf(logZ, -1):
		return ErrImpossibleEvidence
	}
	l.count(j, logZ)
	return nil
}

func (w *worker) runTree(j job, t task) (float64, error) {
	release, err := w.reserve(t.tree.bytes)
	if err != nil {
		return 0, err
	}
	defer release()
	space, ok := t.tree.workspaces.Get().(*jointree.Workspace)
	if !ok {
		space = t.tree.NewWorkspace()
	}
	if t.tree.bytes <= smallRun {
		defer t.tree.workspaces.Put(space)
	}
	if t.reduction != nil {
		return w.runReduced(j, t, space)
	}
	model := t.plan.model
	tables, ok := t.plan.tables.Get().(*[][]float64)
	if !ok {
		tables = new([][]float64)
	}
	defer t.plan.tables.Put(tables)
	*tables = model.Fill(*tables, t.values)
	logZ, err := space.Run(w.ctx, *tables)
	if err != nil || math.IsInf(logZ, -1) {
		return logZ, err
	}
	for i, test := range model.Targets {
		w.answer(j, i, probability(test, model.Sizes, space.Marginal))
	}
	w.differentiate(j, t, func(slopes []float64) {
		for factor, entries := range model.Entries {
			for at, slope := range space.Derivative(factor) {
				slopes[entries[at]] += slope
			}
		}
	})
	return logZ, nil
}

func (w *worker) runReduced(j job, t task, space *jointree.Workspace) (float64, error) {
	logZ, err := space.Run(w.ctx, t.reduction.Tables)
	if err != nil || math.IsInf(logZ, -1) {
		return logZ, err
	}
	for i, test := range t.plan.model.Targets {
		test.Value = int32(slices.Index(t.reduction.States(test.Variable), test.Value))
		w.answer(j, i, probability(test, t.reduction.Sizes, space.Marginal))
	}
	return logZ + t.reduction.LogScale, nil
}

func (w *worker) runCircuit(j job, t task) (float64, error) {
	release, err := w.reserve(t.plan.circuit.Bytes())
	if err != nil {
		return 0, err
	}
	defer release()
	run, err := t.plan.circuit.Run(w.ctx, t.values)
	if err != nil {
		return 0, err
	}
	if math.IsInf(run.LogZ, -1) || len(j.p.Targets) == 0 && j.p.Tape == nil {
		return run.LogZ, nil
	}
	if err := run.Descend(w.ctx); err != nil {
		return 0, err
	}
	for i, test := range t.plan.model.Targets {
		w.answer(j, i, probability(test, t.plan.model.Sizes, run.Marginal))
	}
	w.differentiate(j, t, run.AddSlopes)
	return run.LogZ, nil
}

// probability adds up the values that pass a test. It never subtracts, and
// gives exactly 1 where the other values are impossible.
func probability(test lower.Test, sizes []int32, marginal func(v int32) []float64) float64 {
	var passing, failing float64
	weights := []float64{1}
	if sizes[test.Variable] > 1 {
		weights = marginal(test.Variable)
	}
	if !test.Negated && test.Value >= 0 && weights[test.Value] < 0.5 {
		return weights[test.Value]
	}
	for value, weight := range weights {
		if test.Holds(int32(value)) {
			passing += weight
		} else {
			failing += weight
		}
	}
	return passing / (passing + failing)
}
