package update

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/bkbtest"
)

// raised returns a copy of kb with one weight raised by step: that of an S-node,
// or counting on from those, an entry of a table, whose row is then scaled to 1.
func raised(kb *bkb.BKB, index int, step float64) *bkb.BKB {
	copied := &bkb.BKB{}
	for v := range bkb.Variable(kb.NumVariables()) {
		copied.AddUnnamed(kb.Kind(v), kb.NumStates(v))
		if i, ok := kb.Assumed(v); ok {
			copied.Assume(i)
		}
	}
	for at := range kb.NumSNodes() {
		s := kb.SNode(at)
		if at == index {
			s.Weight += step
		}
		copied.AddSNode(s)
	}
	index -= kb.NumSNodes()
	for _, t := range kb.Tables() {
		if states := kb.NumStates(t.Variable); index >= 0 && index < len(t.Weights) {
			t.Weights = slices.Clone(t.Weights)
			t.Weights[index] += step
			for state := range states {
				t.Weights[index/states*states+state] /= 1 + step
			}
		}
		index -= len(t.Weights)
		copied.AddTable(t)
	}
	return copied
}

// atKink reports whether raising the weight of an S-node may meet another share of its variable's draw.
func atKink(kb *bkb.BKB, s bkb.SNode) bool {
	if s.Head == bkb.Contradiction {
		return false
	}
	siblings := slices.DeleteFunc(bkbtest.SNodes(kb), func(other bkb.SNode) bool {
		return other.Head == bkb.Contradiction || kb.Variable(other.Head) != kb.Variable(s.Head)
	})
	return slices.ContainsFunc(bkbtest.CompatibleSets(kb, siblings), func(set []bkb.SNode) bool {
		misses := slices.Repeat([]float64{1}, kb.NumStates(kb.Variable(s.Head)))
		for _, each := range set {
			misses[kb.State(each.Head)] *= 1 - each.Weight
		}
		shares := 0.0
		for _, miss := range misses {
			shares += 1 - miss
		}
		return math.Abs(shares-1) < 1e-4 && (kb.Kind(kb.Variable(s.Head)) == bkb.Categorical || !slices.Contains(misses, 0))
	})
}

// checkDerivatives returns how many of those that it has compared were not 0.
func checkDerivatives(t *testing.T, engines map[string]*Engine, seed uint64, kb *bkb.BKB) (compared int) {
	t.Helper()
	const step = 1e-7
	worlds := bkbtest.Worlds(kb)
	target, evidence := someINodes(seed, kb)[0], bkbtest.Evidence{Present: bkbtest.RandomEvidence(seed, worlds).Present}
	posteriors := bkbtest.Posteriors(worlds, evidence)
	if posteriors == nil {
		return 0
	}
	var want []float64
	for index, s := range bkbtest.SNodes(kb) {
		switch written := index < kb.NumSNodes(); {
		case written && s.Weight == 1:
			want = append(want, 0)
		case written && atKink(kb, s):
			want = append(want, math.NaN())
		default:
			after := bkbtest.Posteriors(bkbtest.Worlds(raised(kb, index, step)), evidence)
			want = append(want, (after[target]-posteriors[target])/step)
		}
	}
	for name, e := range engines {
		g, err := e.Derivatives(t.Context(), kb, target, evidence.Present, Options{})
		if err != nil || !near(g.P, posteriors[target]) {
			t.Fatalf("seed %d, %s: got %+v, %v, want the posterior %v", seed, name, g, err, posteriors[target])
		}
		for index, got := range slices.Concat(append([][]float64{g.SNodes}, g.Tables...)...) {
			if math.Abs(got-want[index]) > 1e-4*(1+got*got) || math.IsNaN(got) {
				t.Fatalf("seed %d, %s, I-node %d given %v: derivative %d is %v, want %v\n%s",
					seed, name, target, evidence.Present, index, got, want[index], bkbtest.Format(kb))
			}
			if math.Abs(want[index]) > 1e-3 {
				compared++
			}
		}
	}
	return compared
}

func TestDerivativesMatchFiniteDifferences(t *testing.T) {
	engines, compared := forced(), 0
	delete(engines, "listing")
	delete(engines, "large tables")
	for seed := range uint64(1500) {
		compared += checkDerivatives(t, engines, seed, bkbtest.Mixed(seed))
	}
	for seed := range uint64(200) {
		compared += checkDerivatives(t, engines, seed, ontology(seed))
	}
	for seed := range uint64(4) {
		compared += checkDerivatives(t, engines, seed, smokers(seed, 6).BKB)
		compared += checkDerivatives(t, engines, seed, grid(seed, 2, independent).BKB)
	}
	if compared < 3000 {
		t.Errorf("only %d derivatives were not 0", compared)
	}
}

func TestDerivativesWhereSharesSumToOne(t *testing.T) {
	kb := &bkb.BKB{}
	sky := kb.AddVariable("Sky", "blue", "grey")
	kb.AddSNode(bkb.SNode{Head: kb.INode(sky, 0), Weight: 0.3})
	kb.AddSNode(bkb.SNode{Head: kb.INode(sky, 1), Weight: 0.7})
	g, err := NewEngine().Derivatives(t.Context(), kb, kb.INode(sky, 0), nil, Options{})
	if err != nil || !near(g.SNodes[0], 0.7) || !near(g.SNodes[1], -0.3) {
		t.Errorf("got %+v, %v, want the derivatives of 0.3 / (0.3 + 0.7)", g, err)
	}
}

func TestDerivativesBesideAnInconsistentPart(t *testing.T) {
	m := newModel(0)
	cat, dog, pet := m.fact(1), m.fact(1), m.fact(0.8, m.fact(0.5))
	m.rule(1, bkb.Contradiction, cat, dog)
	if _, err := NewEngine().Derivatives(t.Context(), m.BKB, cat, nil, Options{}); !errors.Is(err, ErrUndefined) {
		t.Errorf("got %v, want ErrUndefined", err)
	}
	g, err := NewEngine().Derivatives(t.Context(), m.BKB, pet, nil, Options{})
	if err != nil || !near(g.SNodes[2], 0.8) || !near(g.SNodes[3], 0.5) {
		t.Errorf("got %+v, %v", g, err)
	}
}
