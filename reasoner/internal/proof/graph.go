// Package proof finds the derivations of statements in a distilled BKB, and
// tells them in terms of what the user wrote.
//
// A derivation gives each statement that it needs one rule instance, without a
// cycle. Its weight is the product over those instances, so a cause that it uses
// twice counts once. Finding the heaviest is NP-hard, and there can be
// exponentially many. [Graph.Search] goes from the goal to its causes, best
// first, and merges the partial derivations that have the same left to derive.
// Where there are too many of those it keeps the most promising, and says so.
package proof

import (
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// A Step is one way to derive an I-node. It is an S-node as the user thinks of
// it: a rule among alternatives has its own conditions and number, not a draw.
type Step struct {
	Head         bkb.INode
	Tail, Unless []bkb.INode
	// Weight is the most that the step can count for.
	Weight float64
	// Ref is what was written, and 0 for a step that holds by definition.
	Ref  bko.Ref
	Kind Kind
	// Index is that of the S-node, or of the table's entry.
	Index int
}

// Kind says where a [Step] comes from.
type Kind uint8

// The kinds of step. Those before Entry are S-nodes.
const (
	Forward    Kind = iota
	Backward        // from a negated conclusion to a negated condition
	Opposition      // the clash of a statement with its negation
	Drawn           // one of several alternatives
	Entry           // of a table
	Picked          // a source is chosen
	Held            // a state is asserted or assumed, or a statement is observed
)

// Goal returns the step that wants all of some I-nodes and concludes nothing.
func Goal(nodes ...bkb.INode) *Step {
	return &Step{Head: bko.Never, Tail: nodes, Weight: 1, Kind: Held}
}

// A Graph reads a distilled BKB as steps. It is not safe for use by several goroutines.
type Graph struct {
	model *bko.Model
	piece *bko.Distilled
	kb    *bkb.BKB
	// byHead lists S-nodes by one more than their head, so the contradictions come first.
	byHead   graph.Lists
	tables   map[bkb.Variable]int
	asserted map[bkb.Variable]bko.Assertion
	steps    map[bkb.INode][]*Step
}

// New indexes a piece of a model. Steps are only made when they are asked for.
func New(model *bko.Model, piece *bko.Distilled) *Graph {
	kb := piece.BKB
	g := &Graph{
		model: model, piece: piece, kb: kb,
		tables: map[bkb.Variable]int{}, asserted: map[bkb.Variable]bko.Assertion{}, steps: map[bkb.INode][]*Step{},
	}
	g.byHead = graph.Group(kb.NumINodes()+1, func(add func(key, item int32)) {
		for index := range kb.NumSNodes() {
			add(int32(kb.SNode(index).Head)+1, int32(index))
		}
	})
	for index, table := range kb.Tables() {
		g.tables[table.Variable] = index
	}
	for _, assertion := range piece.Asserted {
		g.asserted[kb.Variable(assertion.Node)] = assertion
	}
	return g
}

func (g *Graph) sNodes(head bkb.INode) []int32 { return g.byHead.At(int32(head) + 1) }

// Meaning says what the variable of an I-node stands for.
func (g *Graph) Meaning(i bkb.INode) bko.Meaning { return g.piece.Meanings[g.kb.Variable(i)] }

// Statement returns what an I-node states.
func (g *Graph) Statement(i bkb.INode) dl.Atom { return g.model.Statement(g.piece, i) }

// IsStatement reports whether an I-node says something that a user could have written.
func (g *Graph) IsStatement(i bkb.INode) bool { return i >= 0 && g.Meaning(i).Kind <= bko.Expression }

// IsState reports whether an I-node excludes the others of its variable.
func (g *Graph) IsState(i bkb.INode) bool {
	return i >= 0 && g.kb.Kind(g.kb.Variable(i)) == bkb.Categorical
}

// States returns the I-nodes of the variable that an I-node belongs to.
func (g *Graph) States(i bkb.INode) []bkb.INode {
	v := g.kb.Variable(i)
	states := make([]bkb.INode, g.kb.NumStates(v))
	for state := range states {
		states[state] = g.kb.INode(v, state)
	}
	return states
}

// Table returns the table that defines the variable of an I-node, if one does.
func (g *Graph) Table(i bkb.INode) (bkb.Table, bko.Ref, bool) {
	if i < 0 {
		return bkb.Table{}, 0, false
	}
	index, ok := g.tables[g.kb.Variable(i)]
	if !ok {
		return bkb.Table{}, 0, false
	}
	return g.kb.Tables()[index], g.piece.Tables[index], true
}

// Steps returns the ways to derive an I-node or a [bkb.Contradiction]. The caller must not change them.
func (g *Graph) Steps(head bkb.INode) []*Step {
	steps, ok := g.steps[head]
	if !ok {
		steps = g.makeSteps(head)
		g.steps[head] = steps
	}
	return steps
}

func (g *Graph) makeSteps(head bkb.INode) []*Step {
	if head == bkb.Contradiction {
		return g.written(head)
	}
	assertion, isAsserted := g.asserted[g.kb.Variable(head)]
	switch {
	case isAsserted && assertion.Node == head:
		return []*Step{{Head: head, Weight: 1, Ref: assertion.Ref, Kind: Held}}
	case isAsserted:
		return nil
	case g.Meaning(head).Kind == bko.SourcePick:
		// Its conditions are those of the rules that it chooses among, which a derivation has anyway.
		pick := &Step{Head: head, Kind: Picked}
		for _, index := range g.sNodes(head) {
			pick.Weight = max(pick.Weight, g.kb.SNode(int(index)).Weight)
		}
		return []*Step{pick}
	}
	return g.written(head)
}

func (g *Graph) written(head bkb.INode) []*Step {
	if table, _, ok := g.Table(head); ok {
		return g.entries(head, table)
	}
	indexes := g.sNodes(head)
	steps, room := make([]*Step, len(indexes)), make([]Step, len(indexes))
	for k, index := range indexes {
		s, from := g.kb.SNode(int(index)), g.piece.Instances[index]
		room[k] = Step{Head: head, Tail: s.Tail, Unless: s.Unless, Weight: s.Weight, Ref: from.Ref, Index: int(index)}
		switch steps[k] = &room[k]; {
		case from.Step == bko.Backward:
			room[k].Kind = Backward
		case from.Step == bko.Opposition:
			room[k].Kind = Opposition
		case slices.ContainsFunc(s.Tail, g.isDraw):
			room[k].Kind, room[k].Weight, room[k].Tail = Drawn, g.model.Probability(from.Ref), g.withoutDraws(s.Tail)
		}
	}
	return steps
}

func (g *Graph) isDraw(i bkb.INode) bool { return g.Meaning(i).Kind == bko.Draw }

// withoutDraws puts in the place of a draw the conditions under which it is made.
func (g *Graph) withoutDraws(tail []bkb.INode) (conditions []bkb.INode) {
	for _, i := range tail {
		if !g.isDraw(i) {
			conditions = appendNew(conditions, i)
		} else if drawings := g.sNodes(i); len(drawings) > 0 {
			conditions = appendNew(conditions, g.withoutDraws(g.kb.SNode(int(drawings[0])).Tail)...)
		}
	}
	return conditions
}

func (g *Graph) entries(head bkb.INode, table bkb.Table) (steps []*Step) {
	for entry := g.kb.State(head); entry < len(table.Weights); entry += g.kb.NumStates(table.Variable) {
		if table.Weights[entry] > 0 {
			steps = append(steps, g.Entry(table.Variable, entry))
		}
	}
	return steps
}

// Entry returns the step for an entry of a variable's table.
func (g *Graph) Entry(v bkb.Variable, entry int) *Step {
	table, ref, _ := g.Table(g.kb.INode(v, 0))
	row, state := entry/g.kb.NumStates(v), entry%g.kb.NumStates(v)
	tail := make([]bkb.INode, len(table.Parents))
	for i, parent := range slices.Backward(table.Parents) {
		tail[i], row = g.kb.INode(parent, row%g.kb.NumStates(parent)), row/g.kb.NumStates(parent)
	}
	return &Step{Head: g.kb.INode(v, state), Tail: tail, Weight: table.Weights[entry], Ref: ref, Kind: Entry, Index: entry}
}

// Behind visits, once each, the steps that some steps can depend on, and those steps themselves.
func (g *Graph) Behind(steps []*Step, visit func(*Step)) {
	seen := map[bkb.INode]bool{}
	for open := slices.Clone(steps); len(open) > 0; open = open[1:] {
		visit(open[0])
		causes := slices.Concat(open[0].Tail, open[0].Unless)
		for _, i := range causes {
			if !seen[i] {
				seen[i], open = true, append(open, g.Steps(i)...)
			}
		}
	}
}

func appendNew[T comparable](set []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}
