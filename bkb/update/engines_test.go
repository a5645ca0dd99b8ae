package update

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/bkbtest"
)

// forced returns an engine for each way of solving a part, with the others out of reach.
func forced() map[string]*Engine {
	changes := map[string]func(*limits){
		"default":      func(*limits) {},
		"conditioned":  func(l *limits) { l.conditionFrom = 0 },
		"reduced":      func(l *limits) { l.reduceFrom = 0 },
		"grouped":      func(l *limits) { l.groupFrom, l.groupShare = 0, math.Inf(1) },
		"circuit":      func(l *limits) { l.operations, l.walks, l.tabulate = 0, 0, 0 },
		"large tables": func(l *limits) { l.products, l.walks, l.tabulate, l.tabulateAtEnd = 0, 0, 0, 1<<20 },
		"listing":      func(l *limits) { l.operations, l.products = 0, 0 },
	}
	engines := map[string]*Engine{}
	for name, change := range changes {
		engines[name] = NewEngine()
		change(&engines[name].limits)
	}
	return engines
}

func allINodes(kb *bkb.BKB) []bkb.INode {
	nodes := make([]bkb.INode, kb.NumINodes())
	for i := range nodes {
		nodes[i] = bkb.INode(i)
	}
	return nodes
}

// someINodes returns all I-nodes or only a few, since asking for one keeps it from being simplified away.
func someINodes(seed uint64, kb *bkb.BKB) []bkb.INode {
	nodes, r := allINodes(kb), rand.New(rand.NewPCG(seed, 9))
	r.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	return nodes[:min(len(nodes), []int{1, 2, len(nodes)}[r.IntN(3)])]
}

// near compares to a relative precision, so that only 0 is near 0.
func near(got, want float64) bool { return math.Abs(got-want) <= 1e-9*math.Abs(want) }

func checkAgainstWorlds(t *testing.T, engines map[string]*Engine, seed uint64, kb *bkb.BKB) {
	t.Helper()
	worlds := bkbtest.Worlds(kb)
	q := Query{Targets: someINodes(seed, kb), Given: bkbtest.RandomEvidence(seed, worlds).Present}
	want := bkbtest.Posteriors(worlds, bkbtest.Evidence{Present: q.Given})
	for name, e := range engines {
		fail := func(format string, args ...any) {
			t.Helper()
			t.Fatalf("seed %d, %s, %+v: "+format+"\n%s", append(append([]any{seed, name, q}, args...), bkbtest.Format(kb))...)
		}
		got, err := e.Beliefs(t.Context(), kb, q, Options{ExactOnly: true})
		if want == nil && len(worlds) > 0 {
			if !errors.Is(err, ErrImpossibleEvidence) {
				fail("impossible evidence gave %v, %v", got, err)
			}
			continue
		}
		if err != nil || !got.Exact || len(got.Inconsistent) > 0 != (len(worlds) == 0) {
			fail("%d worlds gave %+v, %v", len(worlds), got, err)
		}
		if len(worlds) == 0 {
			continue
		}
		if !near(math.Exp(got.LogConsistent), bkbtest.Weight(worlds)) || !near(math.Exp(got.LogEvidence), bkbtest.Probability(worlds, q.Given...)) {
			fail("logarithms of %+v, want %v and %v", got, math.Log(bkbtest.Probability(worlds, q.Given...)), math.Log(bkbtest.Weight(worlds)))
		}
		for i, target := range q.Targets {
			if b := got.Beliefs[i]; !near(b.P, want[target]) || b != (Belief{b.P, b.P, b.P, Exact}) {
				fail("I-node %d has %+v, want %v", target, b, want[target])
			}
		}
	}
}

func TestEnginesOnMixedModels(t *testing.T) {
	engines := forced()
	for seed := range uint64(3000) {
		checkAgainstWorlds(t, engines, seed, bkbtest.Mixed(seed))
	}
}

// ontology returns a BKB such as a distiller makes: Booleans with many certain
// rules, their backward steps, disjointness and mutual influence.
func ontology(seed uint64) *bkb.BKB {
	r, kb := rand.New(rand.NewPCG(seed, 7)), &bkb.BKB{}
	n := 4 + r.IntN(6)
	for range n {
		kb.AddUnnamed(bkb.Boolean, 2)
	}
	pick := func() bkb.INode { return bkb.INode(2*r.IntN(n) + r.IntN(12)/11) }
	weight := func() float64 { return float64(1+r.IntN(4)) / 5 }
	for range 2 + r.IntN(4) {
		kb.AddSNode(bkb.SNode{Head: pick(), Weight: weight()})
	}
	for range n + r.IntN(n) {
		s := bkb.SNode{Head: pick(), Weight: weight()}
		for range []int{1, 1, 1, 1, 2, 2, 5}[r.IntN(7)] {
			s.Tail = append(s.Tail, pick())
		}
		switch r.IntN(8) {
		case 0:
			addAxiom(kb, bkb.Contradiction, s.Head, s.Tail[0])
		case 1, 2, 3:
			addAxiom(kb, s.Head, s.Tail...)
		case 4, 5:
			kb.AddSNode(bkb.SNode{Head: s.Tail[0], Weight: weight(), Tail: append([]bkb.INode{s.Head}, s.Tail[1:]...)})
			fallthrough
		default:
			kb.AddSNode(s)
		}
	}
	return kb
}

// addAxiom adds a certain rule and its backward steps, to a BKB whose true sides are the even I-nodes.
func addAxiom(kb *bkb.BKB, head bkb.INode, tail ...bkb.INode) {
	kb.AddSNode(bkb.SNode{Head: head, Weight: 1, Tail: tail})
	for i, condition := range tail {
		rest := append(append([]bkb.INode{}, tail[:i]...), tail[i+1:]...)
		if head != bkb.Contradiction {
			rest = append(rest, head^1)
		}
		kb.AddSNode(bkb.SNode{Head: condition ^ 1, Weight: 1, Tail: rest})
	}
}

func TestEnginesOnOntologies(t *testing.T) {
	engines := forced()
	delete(engines, "large tables") // some of these cycles are beyond it
	for seed := range uint64(600) {
		checkAgainstWorlds(t, engines, seed, ontology(seed))
	}
}

// wide returns a BKB whose last variables have more rules and conditions than one table takes.
func wide(seed uint64) *bkb.BKB {
	const inputs = 8
	r, kb := rand.New(rand.NewPCG(seed, 8)), bkbtest.Random(seed, 3, bkbtest.Categorical|bkbtest.Overlap)
	var nodes []bkb.INode
	for range inputs {
		head := kb.True(kb.AddUnnamed(bkb.Boolean, 2))
		kb.AddSNode(bkb.SNode{Head: head, Weight: 0.7, Tail: []bkb.INode{bkb.INode(r.IntN(int(head)))}[:r.IntN(4)/3]})
		nodes = append(nodes, head)
	}
	for _, kind := range []bkb.Kind{bkb.Boolean, bkb.Kind(r.IntN(3))} {
		v := kb.AddUnnamed(kind, 2)
		for range 12 {
			s := bkb.SNode{Head: kb.INode(v, int(v)%2*r.IntN(2)), Weight: float64(1+r.IntN(2)) / 25}
			for _, i := range r.Perm(inputs)[:[]int{1, 1, 2, 7}[r.IntN(4)]] {
				if r.IntN(5) == 0 {
					s.Unless = append(s.Unless, nodes[i])
				} else {
					s.Tail = append(s.Tail, nodes[i])
				}
			}
			kb.AddSNode(s)
		}
	}
	kb.AddSNode(bkb.SNode{Head: bkb.Contradiction, Weight: 0.5, Tail: nodes[:1+r.IntN(inputs)]})
	return kb
}

func TestEnginesOnWideRules(t *testing.T) {
	engines := forced()
	for seed := range uint64(20) {
		checkAgainstWorlds(t, engines, seed, wide(seed))
	}
}

func TestEnginesOnDisjointClasses(t *testing.T) {
	engines := forced()
	for seed := range uint64(60) {
		r, kb := rand.New(rand.NewPCG(seed, 5)), &bkb.BKB{}
		n := 8 + r.IntN(2)
		for i := range n {
			kb.AddUnnamed(bkb.Boolean, 2)
			kb.AddSNode(bkb.SNode{Head: bkb.INode(2 * i), Weight: r.Float64() / 2})
			for other := range i {
				if r.IntN(40) > 0 {
					addAxiom(kb, bkb.Contradiction, bkb.INode(2*i), bkb.INode(2*other))
				}
			}
		}
		kb.AddSNode(bkb.SNode{Head: bkb.INode(2 * r.IntN(n)), Weight: 0.5, Tail: []bkb.INode{bkb.INode(r.IntN(2 * n))}})
		checkAgainstWorlds(t, map[string]*Engine{"conditioned": engines["conditioned"]}, seed, kb)
	}
}
