// Package bkb holds Bayesian Knowledge Bases.
//
// A BKB is a graph of I-nodes, each a variable in one state, and S-nodes, each a
// rule that gives one I-node a probability once some others are derived. Unlike
// a Bayesian network it may be incomplete and cyclic.
//
// A world is a least fixed point: nothing supports itself. Each variable makes
// one uniform draw. The rules that apply to one of its states give that state
// the share 1 − Π(1 − weight) of the draw, and the variable is unknown with what
// is left. Worlds in which a [Contradiction] is derived are left out, and the
// rest is rescaled.
//
// Package update computes probabilities, and package revise ranks worlds.
package bkb

import (
	"fmt"
	"maps"
	"slices"

	"github.com/bko/bko/internal/grow"
)

// A BKB is built by its Add methods and then only read, which is safe from
// several goroutines. The zero value is empty and ready to use.
type BKB struct {
	variables []variable
	owners    []Variable // by I-node
	sNodes    []sNode
	tails     []INode // every tail, each followed by its S-node's exceptions
	tables    []Table
	names     map[Variable]names
}

// Variable identifies a variable. They count from 0 in the order added.
type Variable int32

// INode identifies a variable in one state. They count from 0, and those of
// one variable are consecutive.
type INode int32

// Contradiction is the head of an S-node whose tail must not hold, and stands
// for no I-node elsewhere.
const Contradiction INode = -1

// Kind says how the states of a variable share its draw.
type Kind uint8

// The kinds of variable.
const (
	// A Categorical variable has at most one of its states. The shares of
	// rules that can apply together must not sum above 1.
	Categorical Kind = iota
	// A Boolean variable has the states true and false, in that order. True
	// takes the draws below its share, and false those above 1 minus its share.
	// Where they overlap the world is contradictory.
	Boolean
	// A Hypothetical variable is a Boolean that may be both true and false
	// without harm to the world. It describes something that may not exist.
	Hypothetical
)

// An SNode is a rule: where every I-node of Tail is derived and none of Unless
// is, it gives Head the probability Weight. No I-node of Unless may depend on Head.
type SNode struct {
	Head   INode
	Weight float64
	Tail   []INode
	Unless []INode
}

// A Table stands for one S-node for each state of a Categorical variable and
// each combination of its Categorical parents' states. A variable with a table
// has no other S-nodes.
type Table struct {
	Variable Variable
	Parents  []Variable
	// Weights has a row for each combination of the parents' states, the last
	// parent varying fastest, and in each row an entry for each state. Rows sum to 1.
	Weights []float64
}

type variable struct {
	first   INode
	states  int32
	assumed int32 // one more than the assumed state
	kind    Kind
}

type sNode struct {
	weight             float64
	head               INode
	start, middle, end int32 // into tails
}

type names struct {
	variable string
	states   []string
}

// AddVariable adds a Categorical variable.
func (b *BKB) AddVariable(name string, states ...string) Variable {
	v := b.AddUnnamed(Categorical, len(states))
	b.SetName(v, name, states...)
	return v
}

// AddBoolean adds a Boolean variable.
func (b *BKB) AddBoolean(name string) Variable {
	v := b.AddUnnamed(Boolean, 2)
	b.SetName(v, name, "true", "false")
	return v
}

// AddUnnamed adds a variable whose meaning the caller keeps track of. Unless it
// is Categorical it has two states.
func (b *BKB) AddUnnamed(kind Kind, states int) Variable {
	v := Variable(len(b.variables))
	b.variables = grow.Append(b.variables, variable{first: INode(len(b.owners)), states: int32(states), kind: kind})
	for range states {
		b.owners = grow.Append(b.owners, v)
	}
	return v
}

// SetName names a variable and its states.
func (b *BKB) SetName(v Variable, name string, states ...string) {
	if b.names == nil {
		b.names = map[Variable]names{}
	}
	b.names[v] = names{name, states}
}

// AddSNode adds a rule, copying its slices, and returns its index.
func (b *BKB) AddSNode(s SNode) int {
	start := len(b.tails)
	b.tails = grow.Append(grow.Append(b.tails, s.Tail...), s.Unless...)
	b.sNodes = grow.Append(b.sNodes, sNode{s.Weight, s.Head, int32(start), int32(start + len(s.Tail)), int32(len(b.tails))})
	return len(b.sNodes) - 1
}

// AddTable adds a table, keeping its slices, and returns its index.
func (b *BKB) AddTable(t Table) int {
	b.tables = append(b.tables, t)
	return len(b.tables) - 1
}

// Assume makes a state of a Categorical variable hold from the start, like a
// fact. The worlds whose draw picks another state are contradictory: a world
// keeps 1 minus the shares that its rules give the other states.
func (b *BKB) Assume(i INode) {
	b.variables[b.owners[i]].assumed = int32(b.State(i)) + 1
}

// Retract undoes [BKB.Assume].
func (b *BKB) Retract(v Variable) { b.variables[v].assumed = 0 }

// Assumed returns the I-node of v that was assumed, if any.
func (b *BKB) Assumed(v Variable) (INode, bool) {
	state := int(b.variables[v].assumed) - 1
	return b.INode(v, state), state >= 0
}

// WithoutSNodes returns a BKB with the same variables, assumptions and tables, and no S-nodes.
func (b *BKB) WithoutSNodes() *BKB {
	return &BKB{variables: slices.Clone(b.variables), owners: slices.Clone(b.owners), tables: slices.Clone(b.tables), names: maps.Clone(b.names)}
}

// NumVariables returns the number of variables.
func (b *BKB) NumVariables() int { return len(b.variables) }

// NumINodes returns the number of I-nodes.
func (b *BKB) NumINodes() int { return len(b.owners) }

// NumSNodes returns the number of S-nodes, apart from those that tables stand for.
func (b *BKB) NumSNodes() int { return len(b.sNodes) }

// NumStates returns the number of states of v.
func (b *BKB) NumStates(v Variable) int { return int(b.variables[v].states) }

// Kind returns the kind of v.
func (b *BKB) Kind(v Variable) Kind { return b.variables[v].kind }

// INode returns the I-node of v in a state, counted from 0.
func (b *BKB) INode(v Variable, state int) INode { return b.variables[v].first + INode(state) }

// True returns the I-node that makes a Boolean or Hypothetical variable true.
func (b *BKB) True(v Variable) INode { return b.INode(v, 0) }

// False returns the I-node that makes a Boolean or Hypothetical variable false.
func (b *BKB) False(v Variable) INode { return b.INode(v, 1) }

// Variable returns the variable of an I-node.
func (b *BKB) Variable(i INode) Variable { return b.owners[i] }

// State returns which of its variable's states an I-node is.
func (b *BKB) State(i INode) int { return int(i - b.variables[b.owners[i]].first) }

// SNode returns the S-node with this index. The caller must not change its slices.
func (b *BKB) SNode(index int) SNode {
	s := &b.sNodes[index]
	return SNode{s.head, s.weight, b.tails[s.start:s.middle:s.middle], b.tails[s.middle:s.end:s.end]}
}

// Tables returns the tables. The caller must not change them.
func (b *BKB) Tables() []Table { return b.tables }

// Name returns the name of v, or its number if it has none.
func (b *BKB) Name(v Variable) string {
	if n, ok := b.names[v]; ok {
		return n.variable
	}
	return fmt.Sprintf("#%d", v)
}

// StateName returns the name of the state of i, or its number if it has none.
func (b *BKB) StateName(i INode) string {
	if states := b.names[b.owners[i]].states; b.State(i) < len(states) {
		return states[b.State(i)]
	}
	return fmt.Sprintf("#%d", b.State(i))
}
