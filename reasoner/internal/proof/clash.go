package proof

import (
	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
)

// A Clash is one way for a world to be contradictory: an axiom is violated, a
// statement meets its negation, or rules give an asserted variable another state.
type Clash struct {
	// Steps are the ways to bring it about.
	Steps []*Step
	// Assertion is set where the steps contradict an asserted state.
	Assertion bko.Assertion
	// Signs are I-nodes of the lenient BKB that exclude each other. It happens where one holds.
	Signs []bkb.INode
}

// Lenient returns a BKB like the graph's in which no world is left out, and the clashes that it only records.
func (g *Graph) Lenient() (*bkb.BKB, []Clash) {
	lenient := &bkb.BKB{}
	for v := range bkb.Variable(g.kb.NumVariables()) {
		lenient.AddUnnamed(g.kb.Kind(v), g.kb.NumStates(v))
	}
	var clashes []Clash
	// The rules of an asserted variable draw the state of a stand-in, on which nothing depends.
	standIns := map[bkb.Variable]bkb.Variable{}
	for _, assertion := range g.piece.Asserted {
		v := g.kb.Variable(assertion.Node)
		lenient.Assume(assertion.Node)
		standIns[v] = lenient.AddUnnamed(bkb.Categorical, g.kb.NumStates(v))
		clash := Clash{Assertion: assertion}
		for state, other := range g.States(assertion.Node) {
			if other != assertion.Node {
				clash.Steps, clash.Signs = append(clash.Steps, g.written(other)...), append(clash.Signs, lenient.INode(standIns[v], state))
			}
		}
		if len(clash.Steps) > 0 {
			clashes = append(clashes, clash)
		}
	}
	for _, table := range g.kb.Tables() {
		if standIn, ok := standIns[table.Variable]; ok {
			table.Variable = standIn
		}
		lenient.AddTable(table)
	}
	violations := g.Steps(bkb.Contradiction)
	for index := range g.kb.NumSNodes() {
		s := g.kb.SNode(index)
		if s.Head == bkb.Contradiction {
			s.Head = lenient.True(lenient.AddUnnamed(bkb.Hypothetical, 2))
			clashes, violations = append(clashes, Clash{Steps: violations[:1], Signs: []bkb.INode{s.Head}}), violations[1:]
		} else if standIn, ok := standIns[g.kb.Variable(s.Head)]; ok {
			s.Head = lenient.INode(standIn, g.kb.State(s.Head))
		}
		lenient.AddSNode(s)
	}
	return lenient, clashes
}
