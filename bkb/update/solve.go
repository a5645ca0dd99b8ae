package update

import (
	"math"
	"slices"

	"github.com/bko/bko/bkb/internal/program"
)

func isEvidence(r *program.Rule) bool { return r.Head == program.Evidence }

// solveWhole solves a part of the query's program. If it has both evidence and
// contradictions, it is also weighed without the evidence.
func (w *worker) solveWhole(j job) error {
	observations, constraints := 0, j.p.Constraints()
	for i := range constraints {
		if isEvidence(&constraints[i]) {
			observations++
		}
	}
	if observations == 0 {
		j.evidence = 0
		return w.condition(j)
	}
	if observations < len(constraints) && j.consistent != 0 {
		prior := job{p: j.p.Clone(), evidence: -1, consistent: 1}
		prior.p.Targets = nil
		prior.p.DropConstraints(isEvidence)
		if err := w.divide(prior, program.Split(prior.p), nil, (*worker).condition); err != nil {
			return err
		}
	}
	j.consistent = 0
	return w.condition(j)
}

// condition lets the constraints simplify a part that is large enough to gain by it, and solves what is left.
func (w *worker) condition(j job) error {
	if j.p.Size() < w.limits.conditionFrom || len(j.p.Constraints()) == 0 || j.p.FirstConstraint() == 0 {
		return w.solve(j)
	}
	j.p.Condition(w.ctx)
	return w.divide(j, program.SplitAtHubs(j.p), nil, (*worker).solve)
}

// solve answers a job exactly, or leaves what it cannot for an estimate.
func (w *worker) solve(j job) error {
	t, err := w.prepare(j.p)
	if err != nil {
		return err
	}
	if t.feasible() && t.operations() < w.limits.groupFrom {
		return w.run(&w.ledger, j, t)
	}
	if !t.feasible() {
		if solved, err := w.solveByCases(j); solved || err != nil {
			return err
		}
	}
	groups := program.Group(j.p)
	if worthwhile, err := w.survey(j, groups, t); err != nil {
		return err
	} else if worthwhile {
		return w.solveGroups(j, groups, t.bytes())
	}
	if t.feasible() {
		return w.run(&w.ledger, j, t)
	}
	w.postpone(j, t.bytes())
	return nil
}

func (w *worker) postpone(j job, bytes float64) {
	j.p, j.targets = j.p.Clone(), slices.Clone(j.targets)
	w.unsolved = append(w.unsolved, unsolved{j, bytes})
}

// planningCost is what planning takes for each unit of a program's size, in operations.
const planningCost = 500

// survey reports whether solving each group of targets alone promises more than the task for all at once.
func (w *worker) survey(j job, groups *program.Partition, all task) (bool, error) {
	if groups.Len() < 2 || len(j.p.Targets) == 0 || j.p.Tape != nil {
		return false, nil
	}
	if !all.feasible() {
		return true, nil
	}
	surveyor, c := worker{query: w.query}, newCutter(j, groups)
	budget, spent := (1+all.operations())*w.limits.groupShare, 0.0
	for group := range groups.Len() {
		p := c.job(group).p
		t, err := surveyor.prepareBy(byTree, p)
		if err != nil || !t.feasible() {
			return false, err
		}
		spent += t.operations() + planningCost*float64(p.Size())
		// The first groups are the largest, so their mean may pass the budget's by a little.
		if spent > budget*min(1, 4*float64(group+2)/float64(groups.Len())) {
			return false, nil
		}
	}
	return true, nil
}

// solveGroups solves the groups that it can, until they have cost too much. All others make one job for an estimate.
func (w *worker) solveGroups(j job, groups *program.Partition, bytes float64) error {
	solved, weights, err := w.tryGroups(j, groups)
	if err != nil {
		return err
	}
	rest, weighed := job{p: j.p.Clone(), targets: []int32{}}, true
	rest.p.Targets = nil
	for group, done := range solved {
		if done {
			continue
		}
		weighed = weighed && !groups.Weighs(group)
		for _, i := range groups.Targets(group) {
			rest.p.Targets, rest.targets = append(rest.p.Targets, j.p.Targets[i]), append(rest.targets, j.target(int(i)))
		}
	}
	if weighed {
		w.add(weights)
	} else {
		rest.evidence, rest.consistent = j.evidence, j.consistent
	}
	return w.divide(rest, program.Split(rest.p), nil, func(w *worker, part job) error {
		if len(part.targets) > 0 || !weighed {
			w.postpone(part, bytes)
		}
		return nil
	})
}

func (w *worker) tryGroups(j job, groups *program.Partition) (solved []bool, weights *ledger, err error) {
	solved, weights = make([]bool, groups.Len()), &ledger{}
	c, budget, hopeless := newCutter(j, groups), w.limits.operations, math.MaxInt
	for group := 0; group < len(solved) && budget > 0; group++ {
		part := c.job(group)
		budget -= planningCost * float64(part.p.Size())
		if part.p.Size() >= hopeless {
			continue
		}
		t, err := w.prepare(part.p)
		if err != nil {
			return nil, nil, err
		}
		if solved[group] = t.feasible(); !solved[group] {
			budget, hopeless = budget-w.limits.operations/4, part.p.Size()*3/4
			continue
		}
		if err := w.run(weights, part, t); err != nil {
			return nil, nil, err
		}
		budget -= t.operations()
	}
	return solved, weights, nil
}
