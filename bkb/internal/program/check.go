package program

import (
	"fmt"
	"slices"

	"github.com/bko/bko/bkb"
)

// check refuses what would otherwise index out of range or give a number with no meaning.
func check(kb *bkb.BKB, q Question) error {
	foreign := func(i bkb.INode) bool { return i < 0 || int(i) >= kb.NumINodes() }
	if slices.ContainsFunc(q.Targets, foreign) || slices.ContainsFunc(q.Given, foreign) {
		return fmt.Errorf("the query names an I-node that is not among the %d of the BKB", kb.NumINodes())
	}
	tabled := make([]bool, kb.NumVariables())
	for index, t := range kb.Tables() {
		if !fits(kb, t) || tabled[t.Variable] {
			return fmt.Errorf("table %d must be the only one of a Categorical variable, with a probability for each state and each combination of its Categorical parents' states", index)
		}
		tabled[t.Variable] = true
	}
	for index := range kb.NumSNodes() {
		switch s := kb.SNode(index); {
		case improper(s.Weight):
			return fmt.Errorf("the weight of S-node %d is %v, which is not between 0 and 1", index, s.Weight)
		case slices.ContainsFunc(s.Tail, foreign) || slices.ContainsFunc(s.Unless, foreign) || s.Head != bkb.Contradiction && foreign(s.Head):
			return fmt.Errorf("an I-node of S-node %d is not among the %d of the BKB", index, kb.NumINodes())
		case s.Head == bkb.Contradiction:
		case tabled[kb.Variable(s.Head)]:
			return fmt.Errorf("%s has both a table and S-node %d", kb.Name(kb.Variable(s.Head)), index)
		case slices.Contains(s.Unless, s.Head):
			return selfExceptionError(kb, kb.Variable(s.Head), kb.Variable(s.Head))
		}
	}
	return nil
}

func improper(weight float64) bool { return !(weight >= 0 && weight <= 1) }

func fits(kb *bkb.BKB, t bkb.Table) bool {
	states := func(v bkb.Variable) float64 {
		if v < 0 || int(v) >= kb.NumVariables() || kb.Kind(v) != bkb.Categorical {
			return 0
		}
		return float64(kb.NumStates(v))
	}
	entries := states(t.Variable)
	for i, parent := range t.Parents {
		if slices.Contains(t.Parents[:i], parent) {
			return false
		}
		entries *= states(parent)
	}
	return entries > 0 && entries == float64(len(t.Weights)) && !slices.ContainsFunc(t.Weights, improper)
}
