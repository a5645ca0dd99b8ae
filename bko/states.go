package bko

import (
	"github.com/bko/bko/bkb"
	"github.com/bko/bko/dl"
)

// stateNode returns the I-node for a state of a named variable.
func (g *grounder) stateNode(a dl.Atom) bkb.INode {
	return g.out.BKB.INode(g.namedVariable(a.Subject), g.model.variables.index[a.Positive()])
}

// namedVariable grounds all the states of a variable together, as they share its draw.
func (g *grounder) namedVariable(name dl.Term) bkb.Variable {
	if variable, ok := g.variables[name]; ok {
		return variable
	}
	states := g.model.States(name)
	variable := g.addVariable(bkb.Categorical, len(states), Meaning{Atom: dl.State(name, dl.None)})
	g.variables[name] = variable
	_, hasTable := g.model.tables[name]
	if hasTable {
		g.tabled = append(g.tabled, name)
	}
	// A table is all there is to its variable, unless a state is assumed or can take part in a clash.
	if hasTable && !g.hasAssumedStates() && !g.saturator.HasClashes() {
		return variable
	}
	for i, state := range states {
		if f := g.facts.Find(dl.State(name, state)); f != 0 {
			g.assign(f, g.out.BKB.INode(variable, i))
		}
	}
	return variable
}

func (g *grounder) addTable(name dl.Term) {
	index := g.model.tables[name]
	table := &g.model.ontology.Tables[index]
	parents := make([]bkb.Variable, len(table.Parents))
	for i, parent := range table.Parents {
		parents[i] = g.namedVariable(parent.Name)
	}
	g.out.BKB.AddTable(bkb.Table{Variable: g.variables[name], Parents: parents, Weights: table.Probabilities})
	g.out.Tables = append(g.out.Tables, NewRef(TableRef, index))
}

// assumeState makes a state hold like a fact. Two such states of one variable always clash.
func (g *grounder) assumeState(state bkb.INode, ref Ref) {
	kb := g.out.BKB
	other, ok := kb.Assumed(kb.Variable(state))
	switch {
	case !ok:
		kb.Assume(state)
		g.out.Asserted = append(g.out.Asserted, Assertion{state, ref})
	case other != state:
		g.addSNode(bkb.SNode{Head: bkb.Contradiction, Weight: 1, Tail: []bkb.INode{other}}, Instance{Ref: ref})
	}
}

// hasAssumedStates reports whether a fact or an assumption fixes some named variable.
func (q *inquiry) hasAssumedStates() bool { return q.model.variables.asserted || q.assumesState }
