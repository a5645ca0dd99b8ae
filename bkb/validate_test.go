package bkb_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/bkbtest"
)

// unruly returns random rules for variable 0, with no regard for validity.
func unruly(seed uint64) *bkb.BKB {
	r := rand.New(rand.NewPCG(seed, 0))
	kb := &bkb.BKB{}
	target := kb.AddUnnamed(bkb.Categorical, 2+r.IntN(2))
	for _, kind := range []bkb.Kind{bkb.Boolean, bkb.Categorical, bkb.Hypothetical, bkb.Categorical}[:1+r.IntN(4)] {
		states := 2
		if kind == bkb.Categorical {
			states += r.IntN(2)
		}
		kb.AddUnnamed(kind, states)
	}
	pick := func(n int) (nodes []bkb.INode) {
		for range n {
			nodes = append(nodes, bkb.INode(r.IntN(kb.NumINodes())))
		}
		return nodes
	}
	scale := 0.3 + r.Float64()
	for range 2 + r.IntN(10) {
		head := kb.INode(target, r.IntN(kb.NumStates(target)))
		kb.AddSNode(bkb.SNode{Head: head, Weight: min(max(scale*r.Float64()-0.05, 0), 1), Tail: pick(1 + r.IntN(3)), Unless: pick(r.IntN(2))})
	}
	return kb
}

// violates is the definition of each kind of violation.
func violates(kb *bkb.BKB, kind bkb.ViolationKind, set []bkb.SNode) bool {
	misses, weights := map[bkb.INode]float64{}, 0.0
	for _, s := range set {
		misses[s.Head] = 1
	}
	for _, s := range set {
		misses[s.Head] *= 1 - s.Weight
		weights += s.Weight
	}
	shares := 0.0
	for _, miss := range misses {
		shares += 1 - miss
	}
	return bkbtest.Compatible(kb, set...) && map[bkb.ViolationKind]bool{
		bkb.Overlap:      len(set) == 2 && len(misses) == 1,
		bkb.ExcessWeight: len(set) == len(misses) && weights > 1.0001,
		bkb.ExcessShare:  shares > 1.0001,
	}[kind]
}

func allViolations(t testing.TB, kb *bkb.BKB) []bkb.Violation {
	t.Helper()
	invalid, err1 := kb.Validate(t.Context())
	overfull, err2 := kb.Overfull(t.Context())
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	return append(invalid, overfull...)
}

func TestViolationsAgreeWithEverySubset(t *testing.T) {
	const models = 4000
	hits := map[bkb.ViolationKind]int{}
	for seed := range uint64(models) {
		kb := unruly(seed)
		found, sets := allViolations(t, kb), bkbtest.CompatibleSets(kb, bkbtest.SNodes(kb))
		for kind := range bkb.ExcessShare + 1 {
			want := slices.ContainsFunc(sets, func(set []bkb.SNode) bool { return violates(kb, kind, set) })
			if got := slices.ContainsFunc(found, func(v bkb.Violation) bool { return v.Kind == kind }); got != want {
				t.Fatalf("seed %d: %q is %v, want %v\n%s", seed, kind, got, want, bkbtest.Format(kb))
			}
			if want {
				hits[kind]++
			}
		}
		for _, v := range found {
			var set []bkb.SNode
			for _, index := range v.SNodes {
				set = append(set, kb.SNode(index))
			}
			for n := range set {
				if !violates(kb, v.Kind, set) || violates(kb, v.Kind, slices.Delete(slices.Clone(set), n, n+1)) {
					t.Fatalf("seed %d: %v is not a minimal violation\n%s", seed, v, bkbtest.Format(kb))
				}
			}
		}
	}
	for kind := range bkb.ExcessShare + 1 {
		if hits[kind] < models/10 || hits[kind] > models*9/10 {
			t.Errorf("%q holds in %d of %d models, which tests little", kind, hits[kind], models)
		}
	}
}

func TestRandomBKBsKeepTheirPromises(t *testing.T) {
	for seed := range uint64(500) {
		if found, err := bkbtest.Mixed(seed).Overfull(t.Context()); err != nil || found != nil {
			t.Fatalf("seed %d: overfull: %v, %v", seed, found, err)
		}
		if found := allViolations(t, bkbtest.Random(seed, 6, bkbtest.All&^(bkbtest.Overlap|bkbtest.BothSides))); found != nil {
			t.Fatalf("seed %d: %v", seed, found)
		}
	}
}

// withCauses returns a BKB whose variable 0 has two states, and which has n Boolean variables more.
func withCauses(n int) *bkb.BKB {
	kb := &bkb.BKB{}
	kb.AddVariable("Effect", "a", "b")
	for range n {
		kb.AddUnnamed(bkb.Boolean, 2)
	}
	return kb
}

// tableAsRules writes out a table whose last row sums to lastSum.
func tableAsRules(parents int, lastSum float64) *bkb.BKB {
	kb := withCauses(parents)
	for row := range 1 << parents {
		var tail []bkb.INode
		for p := range parents {
			tail = append(tail, kb.INode(bkb.Variable(1+p), row>>p&1))
		}
		weight, sum := 0.2+float64(row%7)/10, 1.0
		if row == 1<<parents-1 {
			sum = lastSum
		}
		kb.AddSNode(bkb.SNode{Head: 0, Weight: weight, Tail: tail})
		kb.AddSNode(bkb.SNode{Head: 1, Weight: sum - weight, Tail: tail})
	}
	return kb
}

// opposedCauses has each cause favour one state when true, and the other when false.
func opposedCauses(n int, whenTrue, whenFalse float64) *bkb.BKB {
	kb := withCauses(n)
	for v := range bkb.Variable(n) {
		kb.AddSNode(bkb.SNode{Head: 0, Weight: whenTrue, Tail: []bkb.INode{kb.True(v + 1)}})
		kb.AddSNode(bkb.SNode{Head: 1, Weight: whenFalse, Tail: []bkb.INode{kb.False(v + 1)}})
	}
	return kb
}

func TestManyRules(t *testing.T) {
	for _, c := range []struct {
		name  string
		kb    *bkb.BKB
		sizes []int // of the violations
	}{
		{"a table", tableAsRules(13, 1), nil},
		{"a table with a rounded row", tableAsRules(8, 1.00009), nil},
		{"a table with one bad row", tableAsRules(13, 1.001), []int{2, 2}},
		{"strong causes", opposedCauses(5000, 0.6, 0.6), []int{2, 2, 2, 2}},
		{"weak causes that stay within 1", opposedCauses(5000, 0.00025, 0.00025), []int{2, 2}},
		{"weak causes that pass 1 together", opposedCauses(5000, 0.0003, 0.0003), []int{2, 2, 4621}},
		{"unequal causes that stay within 1", opposedCauses(40, 0.05, 0.02), []int{2, 2}},
		{"unequal causes that pass 1 together", opposedCauses(45, 0.05, 0.02), []int{2, 2, 42}},
	} {
		var sizes []int
		for _, v := range allViolations(t, c.kb) {
			sizes = append(sizes, len(v.SNodes))
		}
		if !slices.Equal(sizes, c.sizes) {
			t.Errorf("%s: violations of sizes %v, want %v", c.name, sizes, c.sizes)
		}
	}
}

func TestEntangledRulesAreRefused(t *testing.T) {
	const causes = 200
	kb, r := withCauses(causes), rand.New(rand.NewPCG(1, 1))
	for n := range 5000 {
		s := bkb.SNode{Head: bkb.INode(n % 2), Weight: 0.0012}
		for range 3 {
			s.Tail = append(s.Tail, bkb.INode(2+r.IntN(2*causes)))
		}
		kb.AddSNode(s)
	}
	if _, err := kb.Overfull(t.Context()); !errors.Is(err, bkb.ErrEntangled) || !strings.Contains(err.Error(), "Effect") {
		t.Errorf("got %v", err)
	}
}

func TestValidateStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := tableAsRules(4, 1).Validate(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCheckStructure(t *testing.T) {
	sNode := func(s bkb.SNode) func(*bkb.BKB) { return func(kb *bkb.BKB) { kb.AddSNode(s) } }
	table := func(v bkb.Variable, parents []bkb.Variable, weights ...float64) func(*bkb.BKB) {
		return func(kb *bkb.BKB) { kb.AddTable(bkb.Table{Variable: v, Parents: parents, Weights: weights}) }
	}
	for want, spoil := range map[string]func(*bkb.BKB){
		"S-node 0: the weight 1.5 is not":      sNode(bkb.SNode{Weight: 1.5}),
		"S-node 0: the weight -0.1 is not":     sNode(bkb.SNode{Weight: -0.1}),
		"S-node 0: the weight NaN is not":      sNode(bkb.SNode{Weight: math.NaN()}),
		"its head names I-node 6":              sNode(bkb.SNode{Head: 6}),
		"its tail names I-node -1":             sNode(bkb.SNode{Tail: []bkb.INode{bkb.Contradiction}}),
		"its Unless names I-node 9":            sNode(bkb.SNode{Unless: []bkb.INode{9}}),
		"variable Sky has a table":             sNode(bkb.SNode{Head: 4}),
		"table 1: it names variable 3":         table(3, nil, 1),
		"variable #1 is not Categorical":       table(0, []bkb.Variable{1}, 1, 0, 1, 0),
		"it names variable Sky twice":          table(0, []bkb.Variable{2, 2}),
		"variable Sky already has a table":     table(2, nil, 1, 0),
		"call for 4 weights, not 2":            table(0, []bkb.Variable{2}, 1, 0),
		"row 1 for Effect: the weights sum to": table(0, []bkb.Variable{2}, 1, 0, 0.2, 0.3),
		"row 0 for Effect: the weight 2 is":    table(0, nil, 2, -1),
		"variable Void: it needs at least one": func(kb *bkb.BKB) { kb.AddVariable("Void") },
		"it needs 2 states, not 3":             func(kb *bkb.BKB) { kb.AddUnnamed(bkb.Boolean, 3) },
		"its kind is 7":                        func(kb *bkb.BKB) { kb.AddUnnamed(7, 2) },
		"only a state of a Categorical":        func(kb *bkb.BKB) { kb.Assume(kb.True(1)) },
	} {
		kb := withCauses(1)
		kb.AddTable(bkb.Table{Variable: kb.AddVariable("Sky", "blue", "grey"), Weights: []float64{0.4, 0.6}})
		if err := kb.CheckStructure(); err != nil {
			t.Fatal(err)
		}
		spoil(kb)
		if _, err := kb.Validate(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkValidate(b *testing.B) {
	for name, kb := range map[string]*bkb.BKB{"table": tableAsRules(16, 1), "causes": opposedCauses(5000, 0.00025, 0.00025)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				allViolations(b, kb)
			}
		})
	}
}
