// Package bkbtest is a reference for testing engines: it lists the worlds of a
// small BKB one by one, and makes small random BKBs. It is written to be
// plainly right, and takes time exponential in the number of variables.
package bkbtest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bko/bko/bkb"
)

// sliver is the width below which a range of draws is taken for rounding error,
// so that shares of 0.3 and 0.7 leave nothing unknown.
const sliver = 1e-13

// A World is a consistent least fixed point.
type World struct {
	// Derived says of each I-node whether it holds.
	Derived []bool
	// Weight is the probability of the world before any rescaling.
	Weight float64
}

// Holds reports whether all these I-nodes are derived.
func (w World) Holds(nodes ...bkb.INode) bool {
	return !slices.ContainsFunc(nodes, func(i bkb.INode) bool { return !w.Derived[i] })
}

// HoldsAny reports whether one of these I-nodes is derived.
func (w World) HoldsAny(nodes ...bkb.INode) bool {
	return slices.ContainsFunc(nodes, func(i bkb.INode) bool { return w.Derived[i] })
}

func (w World) applies(s bkb.SNode) bool { return w.Holds(s.Tail...) && !w.HoldsAny(s.Unless...) }

// Worlds returns each consistent world of positive weight once, heaviest first.
// What the weights lack of 1 is contradictory. It panics if an I-node of Unless
// depends on its head, or if the shares of a Categorical variable pass 1.
func Worlds(kb *bkb.BKB) []World {
	sNodes := SNodes(kb)
	order, ok := byStratum(kb.NumINodes(), sNodes)
	if !ok {
		panic("bkbtest: an I-node of Unless depends on its head")
	}
	e := enumerator{kb: kb, order: order, rules: map[bkb.INode][]bkb.SNode{}, index: map[string]int{}}
	for _, s := range sNodes {
		e.rules[s.Head] = append(e.rules[s.Head], s)
	}
	e.grow(start(kb))
	slices.SortStableFunc(e.worlds, func(a, b World) int { return cmp.Compare(b.Weight, a.Weight) })
	return e.worlds
}

// SNodes returns the S-nodes of kb, followed by those that its tables stand for.
func SNodes(kb *bkb.BKB) []bkb.SNode {
	var all []bkb.SNode
	for index := range kb.NumSNodes() {
		all = append(all, kb.SNode(index))
	}
	for _, t := range kb.Tables() {
		states := kb.NumStates(t.Variable)
		for entry, weight := range t.Weights {
			s := bkb.SNode{Head: kb.INode(t.Variable, entry%states), Weight: weight}
			row := entry / states
			for _, parent := range slices.Backward(t.Parents) {
				s.Tail = append(s.Tail, kb.INode(parent, row%kb.NumStates(parent)))
				row /= kb.NumStates(parent)
			}
			all = append(all, s)
		}
	}
	return all
}

// byStratum orders the I-nodes so that each comes after all that its exceptions
// depend on. It reports false if there is no such order.
func byStratum(numINodes int, sNodes []bkb.SNode) ([]bkb.INode, bool) {
	stratum := make([]int, numINodes)
	for changed := true; changed; {
		changed = false
		for _, s := range sNodes {
			least := 0
			for _, i := range s.Tail {
				least = max(least, stratum[i])
			}
			for _, i := range s.Unless {
				least = max(least, stratum[i]+1)
			}
			if least > numINodes {
				return nil, false
			}
			if s.Head != bkb.Contradiction && stratum[s.Head] < least {
				stratum[s.Head], changed = least, true
			}
		}
	}
	order := make([]bkb.INode, numINodes)
	for i := range order {
		order[i] = bkb.INode(i)
	}
	slices.SortStableFunc(order, func(a, b bkb.INode) int { return stratum[a] - stratum[b] })
	return order, true
}

// A span is the range in which a variable's uniform draw is known to lie.
type span struct{ low, high float64 }

// A partial is a world in the making.
type partial struct {
	World
	draws []span    // by variable
	tried []float64 // by I-node: the share that has been held against the draw
}

func start(kb *bkb.BKB) partial {
	p := partial{World: World{Derived: make([]bool, kb.NumINodes())}, tried: make([]float64, kb.NumINodes())}
	for v := range bkb.Variable(kb.NumVariables()) {
		p.draws = append(p.draws, span{0, 1})
		if i, ok := kb.Assumed(v); ok {
			p.Derived[i] = true
		}
	}
	return p
}

func (p partial) clone() partial {
	return partial{World{Derived: slices.Clone(p.Derived)}, slices.Clone(p.draws), slices.Clone(p.tried)}
}

type enumerator struct {
	kb     *bkb.BKB
	order  []bkb.INode
	rules  map[bkb.INode][]bkb.SNode // by head
	worlds []World
	index  map[string]int // into worlds, by what is derived
}

// grow finds the first I-node whose share has grown, and follows both the draws
// that it takes and those that it misses.
func (e *enumerator) grow(p partial) {
	for _, i := range e.order {
		share := e.share(p.World, i)
		if p.Derived[i] || share <= p.tried[i] || e.hasDrawn(p, e.kb.Variable(i)) {
			continue
		}
		v := e.kb.Variable(i)
		taken, missed := e.split(p, i, share)
		p.tried[i] = share
		if taken.high-taken.low > sliver && !e.clashes(p, i) {
			next := p.clone()
			next.draws[v], next.Derived[i] = taken, true
			e.grow(next)
		}
		if missed.high-missed.low > sliver {
			p.draws[v] = missed
			e.grow(p)
		}
		return
	}
	e.record(p)
}

// share returns 1 − Π(1 − weight) over the S-nodes for head that apply.
func (e *enumerator) share(w World, head bkb.INode) float64 {
	miss := 1.0
	for _, s := range e.rules[head] {
		if w.applies(s) {
			miss *= 1 - s.Weight
		}
	}
	return 1 - miss
}

// hasDrawn reports whether the draw of a Categorical variable has picked a state.
func (e *enumerator) hasDrawn(p partial, v bkb.Variable) bool {
	_, assumed := e.kb.Assumed(v)
	return e.kb.Kind(v) == bkb.Categorical && !assumed && p.HoldsAny(States(e.kb, v)...)
}

// clashes reports whether deriving i as well makes the world contradictory.
func (e *enumerator) clashes(p partial, i bkb.INode) bool {
	v := e.kb.Variable(i)
	return e.kb.Kind(v) != bkb.Hypothetical && p.HoldsAny(States(e.kb, v)...)
}

// split divides the possible draws into those that i takes with this share and the rest.
func (e *enumerator) split(p partial, i bkb.INode, share float64) (taken, missed span) {
	v := e.kb.Variable(i)
	draw := p.draws[v]
	cutAt := func(x float64) (below, above span) {
		x = min(max(x, draw.low), draw.high)
		return span{draw.low, x}, span{x, draw.high}
	}
	switch {
	case e.kb.Kind(v) == bkb.Categorical:
		end := draw.low + share - p.tried[i]
		if end > 1+1e-9 {
			panic("bkbtest: the shares of " + e.kb.Name(v) + " sum above 1")
		}
		return cutAt(end)
	case i == e.kb.True(v):
		return cutAt(share)
	}
	missed, taken = cutAt(1 - share)
	return taken, missed
}

func (e *enumerator) record(p partial) {
	weight := 1 - e.share(p.World, bkb.Contradiction)
	if weight == 0 {
		return
	}
	for _, draw := range p.draws {
		weight *= draw.high - draw.low
	}
	key := fmt.Sprint(p.Derived)
	at, ok := e.index[key]
	if !ok {
		at = len(e.worlds)
		e.index[key] = at
		e.worlds = append(e.worlds, World{Derived: p.Derived})
	}
	e.worlds[at].Weight += weight
}

// States returns the I-nodes of v.
func States(kb *bkb.BKB, v bkb.Variable) []bkb.INode {
	states := make([]bkb.INode, kb.NumStates(v))
	for state := range states {
		states[state] = kb.INode(v, state)
	}
	return states
}
