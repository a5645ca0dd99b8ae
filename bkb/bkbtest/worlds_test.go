package bkbtest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bko/bko/bkb"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-12 }

// Every worked case has the same three variables.
const (
	x0, x1, y0, y1, z0, z1 bkb.INode = 0, 1, 2, 3, 4, 5
)

func rule(head bkb.INode, weight float64, tail ...bkb.INode) bkb.SNode {
	return bkb.SNode{Head: head, Weight: weight, Tail: tail}
}

func TestWorkedCases(t *testing.T) {
	for _, c := range []struct {
		name       string
		kind       bkb.Kind
		sNodes     []bkb.SNode
		tables     []bkb.Table
		assumed    []bkb.INode
		evidence   Evidence
		consistent float64
		want       []float64
	}{
		{name: "independent causes, from effect to cause", kind: bkb.Boolean,
			sNodes:   []bkb.SNode{rule(x0, 0.1), rule(y0, 0.3), rule(z0, 0.9, x0), rule(z0, 0.2, y0)},
			evidence: Evidence{Present: []bkb.INode{z0}}, consistent: 1,
			want: []float64{0.0906 / 0.1446, 0, 0.0816 / 0.1446, 0, 1, 0}},
		{name: "nothing supports itself", kind: bkb.Boolean,
			sNodes:     []bkb.SNode{rule(x0, 0.3), rule(y0, 0.9, x0), rule(x0, 0.9, y0), rule(z0, 1, z0)},
			consistent: 1, want: []float64{0.3, 0, 0.27, 0, 0, 0}},
		{name: "shares that overlap", kind: bkb.Boolean,
			sNodes:     []bkb.SNode{rule(x0, 0.8), rule(x1, 0.6)},
			consistent: 0.6, want: []float64{2.0 / 3, 1.0 / 3, 0, 0, 0, 0}},
		{name: "a hypothetical overlap", kind: bkb.Hypothetical,
			sNodes:     []bkb.SNode{rule(x0, 0.8), rule(x1, 0.6), rule(y0, 1, x0, x1)},
			consistent: 1, want: []float64{0.8, 0.6, 0.4, 0, 0, 0}},
		{name: "incomplete and cyclic",
			sNodes:     []bkb.SNode{rule(x0, 0.4), rule(x1, 0.5, y0), rule(y0, 0.6, z0), rule(y1, 0.3, x0), rule(z0, 0.8)},
			consistent: 1, want: []float64{0.4, 0.24, 0.48, 0.12, 0.8, 0}},
		{name: "an assumed state", assumed: []bkb.INode{x1},
			sNodes:     []bkb.SNode{rule(x0, 0.8, y0), rule(x1, 0.1), rule(y0, 0.5)},
			consistent: 0.6, want: []float64{0, 1, 1.0 / 6, 0, 0, 0}},
		{name: "an exception that is derived late", kind: bkb.Boolean,
			sNodes:     []bkb.SNode{{Head: x0, Weight: 0.9, Unless: []bkb.INode{y0}}, rule(y0, 1, z0), rule(z0, 0.5)},
			consistent: 1, want: []float64{0.45, 0, 0.5, 0, 0.5, 0}},
		{name: "a contradiction",
			sNodes:     []bkb.SNode{rule(x0, 0.5), rule(y0, 0.5), rule(bkb.Contradiction, 1, x0, y0)},
			consistent: 0.75, want: []float64{1.0 / 3, 0, 1.0 / 3, 0, 0, 0}},
		{name: "a table whose parent may be unknown",
			sNodes:     []bkb.SNode{rule(x1, 0.5), rule(y0, 1)},
			tables:     []bkb.Table{{Variable: 2, Parents: []bkb.Variable{0, 1}, Weights: []float64{1, 0, 1, 0, 0.2, 0.8, 1, 0}}},
			consistent: 1, want: []float64{0, 0.5, 1, 0, 0.1, 0.4}},
		{name: "rounding leaves nothing unknown",
			sNodes:   []bkb.SNode{rule(x0, 0.1), rule(x1, 0.9)},
			evidence: Evidence{Absent: []bkb.INode{x0, x1}}, consistent: 1},
	} {
		kb := &bkb.BKB{}
		for range 3 {
			kb.AddUnnamed(c.kind, 2)
		}
		for _, s := range c.sNodes {
			kb.AddSNode(s)
		}
		for _, table := range c.tables {
			kb.AddTable(table)
		}
		for _, i := range c.assumed {
			kb.Assume(i)
		}
		worlds := Worlds(kb)
		if got := Posteriors(worlds, c.evidence); !slices.EqualFunc(got, c.want, near) || !near(Weight(worlds), c.consistent) {
			t.Errorf("%s: got %v of weight %v, want %v of weight %v", c.name, got, Weight(worlds), c.want, c.consistent)
		}
	}
}

// shuffled returns kb with its variables in another order, and where each I-node went.
func shuffled(kb *bkb.BKB, seed uint64) (*bkb.BKB, []bkb.INode) {
	other, moved := &bkb.BKB{}, make([]bkb.INode, kb.NumINodes())
	for _, n := range rand.New(rand.NewPCG(seed, 0)).Perm(kb.NumVariables()) {
		v := bkb.Variable(n)
		added := other.AddUnnamed(kb.Kind(v), kb.NumStates(v))
		for state, i := range States(kb, v) {
			moved[i] = other.INode(added, kb.NumStates(v)-1-state)
		}
		if i, ok := kb.Assumed(v); ok {
			other.Assume(moved[i])
		}
	}
	move := func(nodes ...bkb.INode) (to []bkb.INode) {
		for _, i := range nodes {
			if i != bkb.Contradiction {
				i = moved[i]
			}
			to = append(to, i)
		}
		return to
	}
	for _, s := range SNodes(kb) {
		other.AddSNode(bkb.SNode{Head: move(s.Head)[0], Weight: s.Weight, Tail: move(s.Tail...), Unless: move(s.Unless...)})
	}
	return other, moved
}

func TestOrderOfDrawsIsImmaterial(t *testing.T) {
	for seed := range uint64(1000) {
		kb := Mixed(seed)
		other, moved := shuffled(kb, seed)
		worlds, others := Worlds(kb), Worlds(other)
		if len(worlds) != len(others) {
			t.Fatalf("seed %d: %d worlds, and %d once shuffled\n%s", seed, len(worlds), len(others), Format(kb))
		}
		for _, w := range worlds {
			want := make([]bool, len(w.Derived))
			for i, derived := range w.Derived {
				want[moved[i]] = derived
			}
			if !slices.ContainsFunc(others, func(o World) bool { return slices.Equal(o.Derived, want) && near(o.Weight, w.Weight) }) {
				t.Fatalf("seed %d: %v is lost once shuffled\n%s", seed, w, Format(kb))
			}
		}
	}
}

func TestWeightsSumToOneWithoutClashes(t *testing.T) {
	for seed := range uint64(500) {
		kb := Random(seed, 5, All&^(BothSides|Contradictions|Assumptions))
		if got := Weight(Worlds(kb)); !near(got, 1) {
			t.Fatalf("seed %d: the weights sum to %v\n%s", seed, got, Format(kb))
		}
	}
}

func TestMixedModelsAreVaried(t *testing.T) {
	const models = 1000
	counts := map[string]int{}
	for seed := range uint64(models) {
		worlds := Worlds(Mixed(seed))
		evidence := RandomEvidence(seed, worlds)
		kept := len(Given(worlds, evidence))
		for name, hit := range map[string]bool{
			"ten worlds or more":   len(worlds) >= 10,
			"contradictory worlds": len(worlds) > 0 && Weight(worlds) < 0.999,
			"telling evidence":     kept > 0 && kept < len(worlds),
		} {
			if hit {
				counts[name]++
			}
		}
	}
	t.Log(counts)
	for _, name := range []string{"ten worlds or more", "contradictory worlds", "telling evidence"} {
		if counts[name] < models/5 {
			t.Errorf("only %d of %d models have %s", counts[name], models, name)
		}
	}
}
