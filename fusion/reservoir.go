package fusion

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// maxRunningTotals bounds the sums of reliabilities that one pick may have to tell apart, at all its steps together.
const maxRunningTotals = 1 << 17

// addReservoir picks one source at a time, as reservoir sampling does: each that
// takes part replaces the choice so far, with its share of the reliability so far.
// That costs as much as there are different totals, rather than combinations.
func (f *fuser) addReservoir(p *pick, needs [][]bkb.INode) error {
	sources := f.model.Ontology().Sources
	order := make([]int, len(p.sources))
	for state := range order {
		order[state] = state
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(needs[a]), len(needs[b])) })

	so, work := runningTotal{sums: []float64{0}, variable: -1}, 0
	replaces := make([]bkb.INode, len(order))
	for step, state := range order {
		if work += len(so.sums); work > maxRunningTotals {
			return fmt.Errorf("%d sources have rules for %s under uncertain conditions, and their reliabilities have too many different sums; "+
				"round the reliabilities, or use the vote `variable`", len(order), dl.Notation{Terms: f.d.Terms}.Atom(p.about))
		}
		reliability := sources[p.sources[state]].Reliability
		replaces[step] = f.d.BKB.True(f.addVariable(bkb.Hypothetical, 2, bko.Meaning{Kind: bko.Junction}))
		for i, sum := range so.sums {
			f.addSNode(bkb.SNode{Head: replaces[step], Weight: reliability / (sum + reliability), Tail: f.at(so, i, needs[state])}, bko.Drawing)
		}
		if step < len(order)-1 {
			so = f.addTo(so, reliability, needs[state])
		}
	}
	for step, state := range order {
		f.addSNode(bkb.SNode{Head: f.d.BKB.INode(p.variable, state), Weight: 1, Tail: replaces[step : step+1], Unless: replaces[step+1:]}, bko.Drawing)
	}
	return nil
}

// A runningTotal is a variable whose states are the sums that the reliabilities so far can have, in order.
type runningTotal struct {
	sums     []float64
	variable bkb.Variable // -1 where there is one sum
}

// at lists the conditions that the total is its i-th sum, with some more.
func (f *fuser) at(total runningTotal, i int, more []bkb.INode) []bkb.INode {
	if total.variable < 0 {
		return more
	}
	return append([]bkb.INode{f.d.BKB.INode(total.variable, i)}, more...)
}

func (f *fuser) addTo(total runningTotal, reliability float64, needs []bkb.INode) runningTotal {
	if len(needs) == 0 {
		return runningTotal{[]float64{total.sums[0] + reliability}, -1} // such sources come first
	}
	sums := slices.Clone(total.sums)
	for _, sum := range total.sums {
		sums = append(sums, sum+reliability)
	}
	slices.Sort(sums)
	sums = slices.CompactFunc(sums, func(a, b float64) bool { return compareSums(a, b) == 0 })
	next := runningTotal{sums, f.addVariable(bkb.Categorical, len(sums), bko.Meaning{Kind: bko.Junction})}
	stateOf := func(sum float64) bkb.INode {
		state, _ := slices.BinarySearchFunc(sums, sum, compareSums)
		return f.d.BKB.INode(next.variable, state)
	}
	for i, sum := range total.sums {
		f.addSNode(bkb.SNode{Head: stateOf(sum + reliability), Weight: 1, Tail: f.at(total, i, needs)}, bko.Drawing)
		f.addSNode(bkb.SNode{Head: stateOf(sum), Weight: 1, Tail: f.at(total, i, nil), Unless: needs}, bko.Drawing)
	}
	return next
}

// compareSums takes sums that differ only by rounding as equal.
func compareSums(a, b float64) int {
	if math.Abs(a-b) <= 1e-13*max(a, b) {
		return 0
	}
	return cmp.Compare(a, b)
}
