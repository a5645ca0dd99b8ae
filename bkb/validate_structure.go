package bkb

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// CheckStructure returns an error for the first variable, S-node or table that
// is malformed, such as a weight outside [0, 1], an I-node that does not exist or
// a table of the wrong size. It takes linear time, and does not look at how
// S-nodes relate to each other.
func (b *BKB) CheckStructure() error {
	for v := range Variable(b.NumVariables()) {
		if err := b.checkVariable(v); err != nil {
			return fmt.Errorf("variable %s: %w", b.Name(v), err)
		}
	}
	tabled := make([]bool, b.NumVariables())
	for index, t := range b.tables {
		if err := b.checkTable(t, tabled); err != nil {
			return fmt.Errorf("in table %d: %w", index, err)
		}
		tabled[t.Variable] = true
	}
	for index := range b.sNodes {
		if err := b.checkSNode(b.SNode(index), tabled); err != nil {
			return fmt.Errorf("in S-node %d: %w", index, err)
		}
	}
	return nil
}

func (b *BKB) checkVariable(v Variable) error {
	_, assumed := b.Assumed(v)
	switch kind, states := b.Kind(v), b.NumStates(v); {
	case kind > Hypothetical:
		return fmt.Errorf("its kind is %d, not Categorical, Boolean or Hypothetical", kind)
	case states < 1:
		return errors.New("it needs at least one state")
	case kind != Categorical && states != 2:
		return fmt.Errorf("it is not Categorical, so it needs 2 states, not %d", states)
	case kind != Categorical && assumed:
		return errors.New("only a state of a Categorical variable can be assumed; add an S-node of weight 1 instead")
	}
	return nil
}

func (b *BKB) checkSNode(s SNode, tabled []bool) error {
	missing := func(i INode) bool { return i < 0 || int(i) >= b.NumINodes() }
	absent := func(part string, i INode) error {
		return fmt.Errorf("its %s names I-node %d, but there are %d I-nodes, counted from 0", part, i, b.NumINodes())
	}
	if s.Head != Contradiction {
		if missing(s.Head) {
			return absent("head", s.Head)
		}
		if v := b.Variable(s.Head); tabled[v] {
			return fmt.Errorf("variable %s has a table, so it can have no other S-nodes", b.Name(v))
		}
	}
	if at := slices.IndexFunc(s.Tail, missing); at >= 0 {
		return absent("tail", s.Tail[at])
	}
	if at := slices.IndexFunc(s.Unless, missing); at >= 0 {
		return absent("Unless", s.Unless[at])
	}
	return checkWeight(s.Weight)
}

func checkWeight(weight float64) error {
	if weight >= 0 && weight <= 1 {
		return nil
	}
	return fmt.Errorf("the weight %v is not a number from 0 to 1", weight)
}

func (b *BKB) checkTable(t Table, tabled []bool) error {
	size := 1.0 // a float, so that no number of parents overflows it
	members := append([]Variable{t.Variable}, t.Parents...)
	for n, v := range members {
		switch {
		case v < 0 || int(v) >= b.NumVariables():
			return fmt.Errorf("it names variable %d, but there are %d variables, counted from 0", v, b.NumVariables())
		case b.Kind(v) != Categorical:
			return fmt.Errorf("variable %s is not Categorical", b.Name(v))
		case slices.Contains(members[:n], v):
			return fmt.Errorf("it names variable %s twice", b.Name(v))
		}
		size *= float64(b.NumStates(v))
	}
	switch {
	case tabled[t.Variable]:
		return fmt.Errorf("variable %s already has a table", b.Name(t.Variable))
	case size != float64(len(t.Weights)):
		return fmt.Errorf("the states of %s and its parents call for %.0f weights, not %d", b.Name(t.Variable), size, len(t.Weights))
	}
	states := b.NumStates(t.Variable)
	for row := range len(t.Weights) / states {
		if err := checkRow(t.Weights[row*states:][:states]); err != nil {
			return fmt.Errorf("row %d for %s: %w", row, b.Name(t.Variable), err)
		}
	}
	return nil
}

func checkRow(weights []float64) error {
	sum := 0.0
	for _, weight := range weights {
		if err := checkWeight(weight); err != nil {
			return err
		}
		sum += weight
	}
	if math.Abs(sum-1) > rounding {
		return fmt.Errorf("the weights sum to %.6g, not 1", sum)
	}
	return nil
}
