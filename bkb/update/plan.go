package update

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/bko/bko/bkb/internal/jointree"
	"github.com/bko/bko/bkb/internal/lower"
	"github.com/bko/bko/bkb/internal/order"
	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/internal/sample"
	"github.com/bko/bko/bkb/internal/sparse"
)

// A method is one way of solving a part exactly.
type method uint8

const (
	byTree        method = iota // with small cycles as tables
	byCircuit                   // the sparse engine
	byLargeTables               // a tree again, with larger cycles as tables
)

// A plan is one method for all parts that have one shape and fit its tape. It
// is kept even if it has failed, and then has neither a tree nor a circuit.
type plan struct {
	model   *lower.Model // nil if the part cannot be lowered
	circuit *sparse.Circuit
	tree    *tree
	// reduces is set where the tree depends on the zeros of each part's tables.
	reduces bool
	tables  sync.Pool // of *[][]float64
}

// A tree is a join tree for one structure. Its Plan is nil if that is too large.
type tree struct {
	*jointree.Plan
	bytes      float64
	workspaces sync.Pool
}

// A task is a plan with the numbers of one part, or else the result of listing its worlds.
type task struct {
	plan      *plan
	values    []float64 // by Ref of the plan's tape; they belong to the worker
	tree      *tree
	reduction *jointree.Reduction
	listed    *sample.Result
}

func (t task) hasTree() bool { return t.tree != nil && t.tree.Plan != nil }

func (t task) impossible() bool { return t.reduction != nil && math.IsInf(t.reduction.LogScale, -1) }

func (t task) feasible() bool {
	return t.hasTree() || t.impossible() || t.plan.circuit != nil || t.listed != nil
}

// operations returns the cost of a feasible task, in those of a join tree.
func (t task) operations() float64 {
	switch {
	case t.hasTree():
		return t.tree.Operations()
	case t.plan.circuit != nil:
		return t.plan.circuit.Bytes()
	}
	return 0
}

// bytes returns what is known of the memory that a task would take, or 0.
func (t task) bytes() float64 {
	if t.tree == nil {
		return 0
	}
	return t.tree.bytes
}

// prepare returns the first task for p that is feasible, if any is.
func (w *worker) prepare(p *program.Program) (task, error) {
	first, err := w.prepareBy(byTree, p)
	if err != nil {
		return task{}, err
	}
	t, model := first, first.plan.model
	open := func() bool { return err == nil && !t.feasible() }
	if open() && p.Tape == nil && p.Size() >= w.limits.listFrom {
		t.listed, err = sample.List(w.ctx, p, min(w.limits.walks, w.limits.quickWalks))
	}
	if open() && model != nil {
		t, err = w.prepareBy(byCircuit, p)
	}
	if open() && model != nil && len(model.Cycles) > 0 {
		t, err = w.prepareBy(byLargeTables, p)
	}
	if open() && p.Tape == nil {
		t = first
		t.listed, err = sample.List(w.ctx, p, w.limits.walks)
	}
	if open() {
		return first, nil
	}
	return t, err
}

// keyFor starts a cache key with all that a plan depends on besides the model.
func (w *worker) keyFor(m method, p *program.Program) []byte {
	key := strconv.AppendBool(append(w.key[:0], byte(m), byte(w.options.Workers)), p.Tape != nil)
	key = binary.LittleEndian.AppendUint64(key, math.Float64bits(w.limits.bytes))
	return binary.LittleEndian.AppendUint64(key, math.Float64bits(w.limits.operations))
}

func (w *worker) prepareBy(m method, p *program.Program) (task, error) {
	found, err := w.planFor(m, p)
	if err != nil {
		return task{}, err
	}
	t := task{plan: found, values: w.values, tree: found.tree}
	if found.reduces {
		err = w.reduce(&t, p)
	}
	return t, err
}

// planFor finds or makes a plan, and leaves the values of its tape in the worker.
func (w *worker) planFor(m method, p *program.Program) (*plan, error) {
	w.key = p.AppendShape(w.keyFor(m, p))
	for i, known := range w.engine.plans.get(w.key) {
		if i == 0 {
			w.values = p.Inputs(w.values)
		}
		var fits bool
		if w.values, fits = known.model.Tape.Replay(w.values); fits {
			return known, nil
		}
	}
	made, err := w.newPlan(m, p)
	if errors.Is(err, lower.ErrTooLarge) {
		return &plan{}, nil // another part's weights may be kinder, so this is not kept
	} else if err != nil {
		return nil, err
	}
	w.values = append(w.values[:0], made.model.Tape.Values()...)
	bytes := float64(32*len(w.values) + 4*made.model.Size() + 400*len(made.model.Sizes))
	if made.circuit != nil {
		bytes += made.circuit.Bytes()
	}
	w.engine.plans.add(w.key, made, bytes)
	return made, nil
}

func (w *worker) newPlan(m method, p *program.Program) (*plan, error) {
	options := lower.Within(w.limits.bytes, w.limits.tabulate)
	if m == byLargeTables {
		options.Tabulate = min(w.limits.tabulateAtEnd, options.Entries)
	}
	model, err := lower.Lower(w.ctx, p, options)
	if err != nil {
		return nil, err
	}
	made := &plan{model: model}
	switch {
	case m == byCircuit:
		made.circuit, err = w.compile(model.Sparse(p.Tape != nil))
	case len(model.Cycles) > 0:
	case p.Tape == nil && model.Size() > w.limits.reduceFrom && slices.ContainsFunc(p.Variables, hasStates):
		made.reduces = true
	default:
		made.tree, err = w.newTree(model.Graph, model, p)
	}
	return made, err
}

// hasStates reports whether v may have zeros that simplifying has not used.
func hasStates(v program.Variable) bool { return v.Kind != program.Gate }

// compile returns nil if the circuit is too large. It cannot say beforehand how much memory it takes, so it holds all.
func (w *worker) compile(m sparse.Model) (*sparse.Circuit, error) {
	release, err := w.reserve(w.limits.bytes)
	if err != nil {
		return nil, err
	}
	defer release()
	circuit, err := sparse.Compile(w.ctx, m, sparse.Options{Products: w.limits.products, Bytes: w.limits.bytes})
	if errors.Is(err, sparse.ErrTooLarge) {
		return nil, nil
	}
	return circuit, err
}

// newTree plans for g, which is the graph of model or what is left of it.
func (w *worker) newTree(g order.Graph, model *lower.Model, p *program.Program) (*tree, error) {
	var marginals []int32
	for _, t := range model.Targets {
		if g.Sizes[t.Variable] > 1 {
			marginals = append(marginals, t.Variable)
		}
	}
	slices.Sort(marginals)
	made, err := jointree.NewPlan(w.ctx, g, jointree.Options{
		Order:     order.Options{Hint: model.Order, Limit: max(1, w.limits.operations)},
		Marginals: slices.Compact(marginals), Derivatives: p.Tape != nil, Threads: w.options.Workers,
	})
	switch {
	case errors.Is(err, order.ErrTooWide):
		return &tree{bytes: w.limits.operations}, nil
	case err != nil:
		return nil, err
	case made.Bytes() > w.limits.bytes || made.Operations() > w.limits.operations:
		return &tree{bytes: made.Bytes()}, nil
	}
	return &tree{Plan: made, bytes: made.Bytes()}, nil
}

// reduce drops the states that the zeros of this part rule out, and finds a tree for the rest.
func (w *worker) reduce(t *task, p *program.Program) (err error) {
	model := t.plan.model
	t.reduction = jointree.Reduce(jointree.Model{Graph: model.Graph, Tables: model.Fill(nil, t.values)})
	if t.impossible() {
		return nil
	}
	key := w.keyFor(byTree, p)
	put := func(numbers ...int32) {
		key = binary.AppendUvarint(key, uint64(len(numbers)))
		for _, n := range numbers {
			key = binary.AppendUvarint(key, uint64(n))
		}
	}
	put(t.reduction.Sizes...)
	put(model.Order...)
	put(int32(len(model.Targets)))
	for _, target := range model.Targets {
		put(target.Variable)
	}
	for _, scope := range t.reduction.Scopes {
		put(scope...)
	}
	w.key = key
	if known := w.engine.trees.get(key); known != nil {
		t.tree = known[0]
		return nil
	}
	if t.tree, err = w.newTree(t.reduction.Graph, model, p); err == nil {
		w.engine.trees.add(key, t.tree, 400*float64(len(model.Sizes)))
	}
	return err
}
