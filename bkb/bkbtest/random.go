package bkbtest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/bko/bko/bkb"
)

// Features is a set of things that a random BKB may contain. With none it is
// acyclic, and has Boolean variables with mutually exclusive rules for true.
type Features uint

// The features.
const (
	Cycles         Features = 1 << iota // tails may name any variable, the head's too
	Overlap                             // several rules for one I-node may apply together
	Extremes                            // weights of 0 and 1
	Categorical                         // Categorical variables, whose shares never sum above 1
	BothSides                           // rules for false as well as true
	Hypothetical                        // Hypothetical variables
	Unless                              // exceptions; none depends on its head, but it may on the head's other states
	Contradictions                      // S-nodes of weight 1 whose head is bkb.Contradiction
	Assumptions                         // assumed states of Categorical variables, with or without a table
	Tables                              // Categorical variables with a table

	All Features = 1<<iota - 1
)

// Random returns a BKB with this many variables; up to about eight are quick to
// enumerate. The same arguments give the same BKB.
func Random(seed uint64, variables int, features Features) *bkb.BKB {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 1)), features: features, kb: &bkb.BKB{}}
	for range variables {
		g.addVariable()
	}
	for _, v := range g.tabled {
		g.addTable(v)
	}
	for _, head := range g.heads {
		g.addSNode(head)
	}
	for tries := 0; tries < 2 && g.sometimes(Contradictions, 0.7); tries++ {
		g.addSNode(bkb.Contradiction)
	}
	return g.kb
}

// Mixed returns a BKB of two to seven variables, whose size and features also
// follow from the seed.
func Mixed(seed uint64) *bkb.BKB {
	r := rand.New(rand.NewPCG(seed, 2))
	often, also := r.Uint(), r.Uint()
	return Random(seed, 2+r.IntN(6), Features(often|also)&All)
}

// RandomEvidence returns up to three observations. They mostly agree with one
// of the worlds, so that the evidence is seldom impossible.
func RandomEvidence(seed uint64, worlds []World) Evidence {
	var evidence Evidence
	if len(worlds) == 0 {
		return evidence
	}
	r := rand.New(rand.NewPCG(seed, 3))
	derived := worlds[r.IntN(len(worlds))].Derived
	for range r.IntN(4) {
		i := bkb.INode(r.IntN(len(derived)))
		if derived[i] || r.IntN(6) == 0 {
			evidence.Present = append(evidence.Present, i)
		} else {
			evidence.Absent = append(evidence.Absent, i)
		}
	}
	return evidence
}

type generator struct {
	*rand.Rand
	features Features
	kb       *bkb.BKB
	heads    []bkb.INode // one for each S-node to be tried
	tabled   []bkb.Variable
}

func (g *generator) has(f Features) bool { return g.features&f != 0 }

func (g *generator) sometimes(f Features, p float64) bool { return g.has(f) && g.Float64() < p }

// addVariable adds a variable and plans its rules, so that tails can name what will be concluded.
func (g *generator) addVariable() {
	kind, states := bkb.Boolean, []string{"true", "false"}
	tabled := g.sometimes(Tables, 0.3)
	switch {
	case tabled || g.sometimes(Categorical, 0.45):
		kind, states = bkb.Categorical, []string{"a", "b", "c"}[:[]int{1, 2, 2, 2, 3, 3}[g.IntN(6)]]
	case g.sometimes(Hypothetical, 0.3):
		kind = bkb.Hypothetical
	}
	v := g.kb.AddUnnamed(kind, len(states))
	g.kb.SetName(v, fmt.Sprintf("V%d", v), states...)
	if kind == bkb.Categorical && g.sometimes(Assumptions, 0.25) {
		g.kb.Assume(g.kb.INode(v, g.IntN(len(states))))
	}
	if tabled {
		g.tabled = append(g.tabled, v)
		return
	}
	for range 1 + g.IntN(4) {
		state := 0
		if kind == bkb.Categorical || g.sometimes(BothSides, 0.7) {
			state = g.IntN(len(states))
		}
		g.heads = append(g.heads, g.kb.INode(v, state))
	}
}

func (g *generator) addTable(v bkb.Variable) {
	t, rows := bkb.Table{Variable: v}, 1
	for _, n := range g.Perm(g.kb.NumVariables()) {
		parent := bkb.Variable(n)
		allowed := parent < v || parent > v && g.sometimes(Cycles, 0.2)
		if allowed && g.kb.Kind(parent) == bkb.Categorical && len(t.Parents) < 2 && g.IntN(4) > 0 {
			t.Parents = append(t.Parents, parent)
			rows *= g.kb.NumStates(parent)
		}
	}
	for range rows {
		t.Weights = append(t.Weights, g.row(g.kb.NumStates(v))...)
	}
	g.kb.AddTable(t)
}

func (g *generator) row(states int) []float64 {
	row, sum := make([]float64, states), 0.0
	for sum == 0 {
		for state := range row {
			row[state] = g.weight()
			sum += row[state]
		}
	}
	for state := range row {
		row[state] /= sum
	}
	return row
}

func (g *generator) weight() float64 {
	switch {
	case g.sometimes(Extremes, 0.25):
		return 1
	case g.sometimes(Extremes, 0.1):
		return 0
	}
	return float64(1+g.IntN(19)) / 20
}

// addSNode makes a few attempts at an S-node that the features allow.
func (g *generator) addSNode(head bkb.INode) {
	for range 4 {
		s := bkb.SNode{Head: head, Weight: g.weight(), Tail: g.conditions(head, []int{0, 0, 1, 1, 1, 1, 2, 2, 3}[g.IntN(9)])}
		if g.sometimes(Unless, 0.3) {
			s.Unless = g.conditions(head, 1+g.IntN(2))
		}
		if head == bkb.Contradiction {
			s.Weight, s.Tail = 1, g.conditions(head, 1+g.IntN(3))
		}
		if g.allows(s) {
			g.kb.AddSNode(s)
			return
		}
	}
}

// conditions picks up to n different I-nodes, mostly ones that something concludes.
func (g *generator) conditions(head bkb.INode, n int) []bkb.INode {
	limit := g.kb.NumINodes()
	if head != bkb.Contradiction && !g.sometimes(Cycles, 0.6) {
		limit = int(g.kb.INode(g.kb.Variable(head), 0))
	}
	var nodes []bkb.INode
	for tries := 0; tries < 4*n && len(nodes) < n && limit > 0; tries++ {
		i := bkb.INode(g.IntN(limit))
		concluded := slices.Contains(g.heads, i) || slices.Contains(g.tabled, g.kb.Variable(i))
		if !slices.Contains(nodes, i) && (concluded || g.IntN(8) == 0) {
			nodes = append(nodes, i)
		}
	}
	return nodes
}

func (g *generator) allows(s bkb.SNode) bool {
	if s.Head == bkb.Contradiction {
		return len(s.Tail) > 0
	}
	existing := SNodes(g.kb)
	if _, ok := byStratum(g.kb.NumINodes(), append(existing, s)); !ok {
		return false
	}
	v := g.kb.Variable(s.Head)
	siblings := slices.DeleteFunc(existing, func(other bkb.SNode) bool { return g.kb.Variable(other.Head) != v })
	if !g.has(Overlap) && slices.ContainsFunc(siblings, func(other bkb.SNode) bool {
		return other.Head == s.Head && Compatible(g.kb, s, other)
	}) {
		return false
	}
	return g.kb.Kind(v) != bkb.Categorical || GreatestShares(g.kb, append(siblings, s)) <= 1+sliver
}
