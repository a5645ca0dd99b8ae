package revise

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/bkbtest"
	"github.com/bko/bko/bkb/update"
)

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-9*math.Max(1, math.Abs(want)) }

// assignments returns ln P(assignment, evidence) for each that q ranks, by its derived I-nodes.
func assignments(kb *bkb.BKB, worlds []bkbtest.World, q Query) map[string]float64 {
	joint := map[string]float64{}
	consistent := bkbtest.Weight(worlds)
	for _, w := range bkbtest.Given(worlds, bkbtest.Evidence{Present: q.Given}) {
		var derived []bkb.INode
		complete := true
		for _, v := range q.Over {
			held := slices.DeleteFunc(bkbtest.States(kb, v), func(i bkb.INode) bool { return !w.Derived[i] })
			derived, complete = append(derived, held...), complete && len(held) > 0
		}
		if complete || !q.Complete {
			joint[fmt.Sprint(derived)] += w.Weight / consistent
		}
	}
	for key, p := range joint {
		joint[key] = math.Log(p)
	}
	return joint
}

// compare says how a ranking differs from the listed worlds. Ties may fall either way.
func compare(r *Ranking, kb *bkb.BKB, worlds []bkbtest.World, q Query) error {
	joint, evidence := assignments(kb, worlds, q), bkbtest.Probability(worlds, q.Given...)
	best := slices.Sorted(maps.Values(joint))
	slices.Reverse(best)
	if best = best[:min(len(best), q.Top)]; len(r.Worlds) != len(best) || !r.Proven || !r.Exact || !near(r.LogEvidence, math.Log(evidence)) {
		return fmt.Errorf("got %+v, want the weights %v and evidence of %v", r, best, evidence)
	}
	for i, w := range r.Worlds {
		want, ok := joint[fmt.Sprint(w.Derived)]
		if !ok || !near(w.LogJoint, want) || !near(want, best[i]) || !near(w.Probability, math.Exp(want)/evidence) {
			return fmt.Errorf("world %d is %+v (new and possible: %v, with %v), want one with %v", i, w, ok, want, best[i])
		}
		delete(joint, fmt.Sprint(w.Derived))
	}
	return nil
}

func allVariables(kb *bkb.BKB) (all []bkb.Variable) {
	for v := range bkb.Variable(kb.NumVariables()) {
		all = append(all, v)
	}
	return all
}

func randomQuery(seed uint64, kb *bkb.BKB, worlds []bkbtest.World) Query {
	random := rand.New(rand.NewPCG(seed, 7))
	q := Query{Over: allVariables(kb), Complete: random.IntN(4) == 0, Top: []int{1, 2, 3, 6, 40}[random.IntN(5)]}
	if random.IntN(2) == 0 {
		q.Given = bkbtest.RandomEvidence(seed, worlds).Present
	}
	if random.IntN(2) == 0 {
		random.Shuffle(len(q.Over), func(i, j int) { q.Over[i], q.Over[j] = q.Over[j], q.Over[i] })
		q.Over = q.Over[:random.IntN(len(q.Over))]
	}
	return q
}

// sideBySide returns three independent BKBs as one.
func sideBySide(seed uint64) *bkb.BKB {
	kb := &bkb.BKB{}
	for i := range uint64(3) {
		part, first := bkbtest.Random(3*seed+i, 2, bkbtest.All&^bkbtest.Assumptions), bkb.INode(kb.NumINodes())
		for _, v := range allVariables(part) {
			kb.AddUnnamed(part.Kind(v), part.NumStates(v))
		}
		shift := func(nodes ...bkb.INode) (shifted []bkb.INode) {
			for _, node := range nodes {
				if node != bkb.Contradiction {
					node += first
				}
				shifted = append(shifted, node)
			}
			return shifted
		}
		for _, s := range bkbtest.SNodes(part) {
			kb.AddSNode(bkb.SNode{Head: shift(s.Head)[0], Weight: s.Weight, Tail: shift(s.Tail...), Unless: shift(s.Unless...)})
		}
	}
	return kb
}

func TestAgreesWithEnumerator(t *testing.T) {
	for name, each := range map[string]struct {
		seeds  uint64
		change func(*methods)
	}{
		"default":          {4000, func(*methods) {}},
		"reduced":          {1500, func(m *methods) { m.smallPlan = 1 }},
		"cycles as bounds": {1500, func(m *methods) { m.tabulate = 0 }},
		"shallow first":    {1500, func(m *methods) { m.fewParts = 0 }},
		"marginals":        {500, func(m *methods) { m.noBounds = true }},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range each.seeds {
				kb := bkbtest.Mixed(seed)
				switch seed % 4 {
				case 0:
					kb = bkbtest.Random(seed, 6, bkbtest.All&^bkbtest.Contradictions)
				case 1:
					kb = sideBySide(seed)
				}
				worlds := bkbtest.Worlds(kb)
				if len(worlds) == 0 {
					continue
				}
				q := randomQuery(seed, kb, worlds)
				task := newTask(t.Context(), Options{}, q.Top)
				each.change(&task.methods)
				r, err := task.answer(t.Context(), kb, q)
				if impossible := bkbtest.Probability(worlds, q.Given...) == 0; impossible && errors.Is(err, update.ErrImpossibleEvidence) {
					continue
				} else if err == nil {
					err = compare(r, kb, worlds, q)
				}
				if err != nil {
					t.Fatalf("seed %d, %+v: %v\n%s", seed, q, err, bkbtest.Format(kb))
				}
			}
		})
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	kb := bkbtest.Mixed(1)
	if _, err := Worlds(ctx, kb, Query{Over: allVariables(kb)}, Options{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
