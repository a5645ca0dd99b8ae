package update

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/bkbtest"
)

// sampling returns an engine that estimates all that is not trivial, with this much work.
func sampling(work float64) *Engine {
	e := NewEngine()
	e.limits.operations, e.limits.products, e.limits.walks, e.limits.samples = 0, 0, 0, work
	e.limits.cases, e.limits.tabulateAtEnd = 0, 0
	return e
}

// A coverage counts how often intervals hold the exact answer.
type coverage struct {
	intervals, missed int
	width, logError   float64
	models            int
}

func (c *coverage) add(t *testing.T, e *Engine, seed uint64, kb *bkb.BKB, q Query) {
	t.Helper()
	want, err := NewEngine().Beliefs(t.Context(), kb, q, Options{ExactOnly: true})
	if errors.Is(err, ErrImpossibleEvidence) || err == nil && len(want.Inconsistent) > 0 {
		return
	}
	got, failure := e.Beliefs(t.Context(), kb, q, Options{Seed: seed})
	if err != nil || failure != nil {
		t.Fatalf("seed %d: %v, %v", seed, err, failure)
	}
	c.models++
	c.logError += math.Abs(got.LogEvidence-want.LogEvidence) + math.Abs(got.LogConsistent-want.LogConsistent)
	for i, b := range got.Beliefs {
		truth := want.Beliefs[i].P
		if b.Status == Exact && !near(b.P, truth) || b.Status == Estimated && (got.Exact || b.Low == b.High) {
			t.Fatalf("seed %d: %+v passes for exact, but the answer is %v", seed, b, truth)
		}
		if b.Status == Estimated {
			c.intervals, c.width = c.intervals+1, c.width+b.High-b.Low
			if !(b.Low <= truth && truth <= b.High) {
				c.missed++
			}
		}
	}
}

func (m *model) observe(n int) *model {
	for _, i := range m.random.Perm(len(m.Targets))[:n] {
		m.Given = append(m.Given, m.Targets[i])
	}
	return m
}

func (m *model) clash(n int) *model {
	for range n {
		i := m.random.IntN(len(m.Targets) - 2)
		m.rule(1, bkb.Contradiction, m.Targets[i+1], m.Targets[i+2])
	}
	return m
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	mixed := func(kb *bkb.BKB, seed uint64) *model {
		return &model{BKB: kb, Query: Query{allINodes(kb), bkbtest.RandomEvidence(seed, bkbtest.Worlds(kb)).Present}}
	}
	families := []struct {
		name        string
		seeds       uint64
		work, width float64
		model       func(seed uint64) *model
	}{
		{"mixed", 600, 3e4, 0.1, func(seed uint64) *model { return mixed(bkbtest.Mixed(seed), seed) }},
		{"ontologies", 200, 5e4, 0.12, func(seed uint64) *model { return mixed(ontology(seed), seed) }},
		{"smokers", 40, 3e5, 0.1, func(seed uint64) *model { return smokers(seed, 20) }},
		{"observed smokers", 25, 1e6, 0.2, func(seed uint64) *model { return smokers(seed, 24).observe(10) }},
		{"clashing smokers", 25, 5e5, 0.15, func(seed uint64) *model { return smokers(seed, 16).clash(8) }},
		{"observed grids", 25, 3e5, 0.12, func(seed uint64) *model { return grid(seed, 5, twoWay).observe(3) }},
		{"clashing hierarchies", 5, 3e6, 0.15, func(seed uint64) *model { return hierarchy(seed, 12, 3).clash(20) }},
		{"networks with unlikely evidence", 15, 1e6, 0.15, func(seed uint64) *model {
			m := network(seed, 40, 6)
			for v := bkb.Variable(3); v < 40; v += 4 {
				m.Given = append(m.Given, m.INode(v, 2))
			}
			return m
		}},
	}
	intervals, misses := 0, 0
	for _, f := range families {
		var c coverage
		e := sampling(f.work)
		for seed := range f.seeds {
			m := f.model(seed)
			c.add(t, e, seed, m.BKB, m.Query)
		}
		missed, width, logError := float64(c.missed)/float64(c.intervals), c.width/float64(c.intervals), c.logError/float64(c.models)
		t.Logf("%s: %d of %d intervals miss; mean width %.3f; mean error of the logarithms %.3f", f.name, c.missed, c.intervals, width, logError)
		intervals, misses = intervals+c.intervals, misses+c.missed
		// The intervals of one model tend to miss together, so one family may pass 1% by chance.
		if c.intervals < 300 || missed > 0.025 || width > f.width || logError > 0.2 {
			t.Errorf("%s: the estimates are too few, too bold or too vague", f.name)
		}
	}
	if 100*misses > intervals {
		t.Errorf("%d of %d intervals miss", misses, intervals)
	}
}

func TestEstimateReachesRareEvidence(t *testing.T) {
	chain := newModel(0)
	last := chain.fact(0.5)
	for range 40 {
		next := chain.fact(0.01, last)
		chain.rule(1e-3, next, last, chain.fact(0.5))
		chain.Targets, last = append(chain.Targets, next), next
	}
	chain.Given = []bkb.INode{last}

	cycle := newModel(0)
	cycle.Targets = cycle.statements(12)
	for i, person := range cycle.Targets {
		cycle.rule(1e-9, person)
		cycle.rule(0.2, person, cycle.Targets[(i+1)%12])
		cycle.rule(0.2, cycle.Targets[(i+1)%12], person)
	}
	cycle.Given = cycle.Targets[:2]

	for name, m := range map[string]*model{"chain": chain, "cycle": cycle} {
		var c coverage
		e := sampling(3e6)
		e.limits.conditionFrom = math.MaxInt
		if c.add(t, e, 1, m.BKB, m.Query); c.logError > 0.2 || c.missed > 0 || c.width > 0.2*float64(c.intervals) {
			t.Errorf("%s: %+v", name, c)
		}
	}
}

func TestEstimatesDependOnlyOnTheSeed(t *testing.T) {
	m := smokers(1, 200).observe(5)
	ask := func(opts Options) *Result {
		e := NewEngine()
		e.limits.samples = 3e6
		result, err := e.Beliefs(t.Context(), m.BKB, m.Query, opts)
		if err != nil || result.Exact {
			t.Fatalf("got %v, want an estimate", err)
		}
		return result
	}
	first := ask(Options{Seed: 1, Workers: 1})
	if !reflect.DeepEqual(first, ask(Options{Seed: 1, Workers: 3})) || reflect.DeepEqual(first, ask(Options{Seed: 2})) {
		t.Error("the estimate does not follow from the seed alone")
	}
}

func TestNarrowTargetsStayExactBesideWideOnes(t *testing.T) {
	m := grid(1, 40, oneWay)
	near, far := m.fact(0.5, m.Targets[41]), m.Targets[len(m.Targets)-1]
	e := NewEngine()
	e.limits.samples = 1e6
	got, err := e.Beliefs(t.Context(), m.BKB, Query{Targets: []bkb.INode{near, far}}, Options{})
	if err != nil || got.Exact || got.Beliefs[0].Status != Exact || got.Beliefs[1].Status != Estimated {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestExactOnlyRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		*model
		memory int64
	}{"wide": {smokers(1, 300), 0}, "little memory": {grid(1, 14, oneWay), 1 << 16}} {
		_, err := NewEngine().Beliefs(t.Context(), c.BKB, c.Query, Options{ExactOnly: true, Memory: c.memory})
		tooLarge, ok := errors.AsType[*TooLargeError](err)
		if !ok || tooLarge.Variables < 190 || tooLarge.Bytes < float64(c.memory) || len(tooLarge.Examples) != maxExamples || tooLarge.Sampled {
			t.Errorf("%s: got %#v", name, err)
		}
	}
}

func TestSamplesNeverProveEvidenceImpossible(t *testing.T) {
	m := newModel(0)
	coins := []bkb.INode{m.fact(0.5), m.fact(0.5), m.fact(0.5)}
	for i, a := range coins { // each differs from the next, which three cannot
		pair := []bkb.INode{a, coins[(i+1)%3]}
		m.Given = append(m.Given, m.statement())
		m.AddSNode(bkb.SNode{Head: m.Given[i], Weight: 1, Tail: pair[:1], Unless: pair[1:]})
		slices.Reverse(pair)
		m.AddSNode(bkb.SNode{Head: m.Given[i], Weight: 1, Tail: pair[:1], Unless: pair[1:]})
	}
	_, err := sampling(1e4).Beliefs(t.Context(), m.BKB, m.Query, Options{})
	if tooLarge, ok := errors.AsType[*TooLargeError](err); !ok || !tooLarge.Sampled {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m := smokers(1, 300)
	_, err := NewEngine().Beliefs(ctx, m.BKB, m.Query, Options{Progress: func(int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
