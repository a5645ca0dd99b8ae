package update

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bko/bko/bkb"
)

func (m *model) solve(t *testing.T, e *Engine) *Result {
	t.Helper()
	result, err := e.Beliefs(t.Context(), m.BKB, m.Query, Options{})
	if err != nil || !result.Exact {
		t.Fatalf("got %v, want an exact result", err)
	}
	return result
}

func checkSame(t *testing.T, name string, got, want *Result) {
	t.Helper()
	same := slices.EqualFunc(got.Beliefs, want.Beliefs, func(a, b Belief) bool { return near(a.P, b.P) })
	if !same || math.Abs(got.LogEvidence-want.LogEvidence)+math.Abs(got.LogConsistent-want.LogConsistent) > 1e-9 {
		t.Errorf("%s: the results differ", name)
	}
}

// These models are beyond a list of worlds, so the engines check each other.
func TestEnginesAgreeOnLargerModels(t *testing.T) {
	engines := forced()
	for name, c := range map[string]struct {
		*model
		other string
	}{
		"smokers":      {smokers(1, 9).observe(1).clash(2), "large tables"},
		"two-way grid": {grid(1, 3, independent).observe(1), "large tables"},
		"shared roads": {grid(1, 3, twoWay).observe(1), "listing"},
		"one-way grid": {grid(1, 8, oneWay).observe(3), "circuit"},
		"network":      {network(1, 60, 5).observe(3), "grouped"},
		"diamonds":     {diamonds(1, 100), "circuit"},
		"alternatives": {alternatives(40, 3), "listing"},
	} {
		checkSame(t, name, c.solve(t, engines["default"]), c.solve(t, engines[c.other]))
	}
}

func TestRingOfInfluence(t *testing.T) {
	// Someone stays clear unless led there from one side, which happens with r = 0.2 (0.3 + 0.7 r).
	m := ring(1000)
	const r = 0.06 / 0.86
	want := 1 - 0.7*(1-r)*(1-r)
	for i, b := range m.solve(t, NewEngine()).Beliefs {
		if !near(b.P, want) {
			t.Fatalf("person %d has %v, want %v", i, b.P, want)
		}
	}
}

func TestRecursionStaysExact(t *testing.T) {
	e := NewEngine()
	for seed := range uint64(10) {
		smokers(seed, 20).solve(t, e)
	}
	for _, m := range []*model{grid(1, 7, twoWay), grid(1, 6, independent), grid(1, 18, oneWay), alternatives(300, 300)} {
		m.solve(t, e)
	}
}

func TestSmallCyclesInAWidePart(t *testing.T) {
	plain, looped := grid(1, 14, oneWay), grid(1, 14, oneWay)
	for _, crossing := range looped.Targets {
		echo := looped.fact(0.5, crossing)
		looped.rule(1e-14, echo)
		looped.rule(0.5, crossing, echo)
	}
	e := NewEngine()
	e.limits.products = 0
	checkSame(t, "with faint cycles", looped.solve(t, e), plain.solve(t, e))
}

func TestHubsAreCopied(t *testing.T) {
	for name, change := range map[string]func(*model){
		"free":     func(*model) {},
		"observed": func(m *model) { m.Given = m.Targets[14:15] },
		"beside contradictions": func(m *model) {
			m.Given = m.Targets[14:15]
			for i := 15; i < len(m.Targets); i += 15 {
				m.rule(0.5, bkb.Contradiction, m.Targets[i])
			}
		},
	} {
		m := hierarchy(1, 250, 20)
		change(m)
		got := m.solve(t, NewEngine())
		// Two individuals alone make no hubs.
		m.Targets, got.Beliefs = m.Targets[:30], got.Beliefs[:30]
		checkSame(t, name, got, m.solve(t, NewEngine()))
	}
}

func TestUncertainDisjointness(t *testing.T) {
	const n, p = 40, 0.02
	m := newModel(0)
	axiom, classes := m.fact(0.9), m.statements(n)
	for i, class := range classes {
		m.rule(p, class)
		for _, rival := range classes[:i] {
			addAxiom(m.BKB, bkb.Contradiction, class, rival, axiom)
		}
	}
	m.Targets = []bkb.INode{axiom, classes[0] + 1}
	one := p * math.Pow(1-p, n-1)
	atMostOne := math.Pow(1-p, n) + n*one
	z, e := 0.9*atMostOne+0.1, NewEngine()
	e.limits.products, e.limits.walks = 0, 0
	got := m.solve(t, e)
	if !near(got.Beliefs[0].P, 0.9*atMostOne/z) || !near(got.Beliefs[1].P, 0.9*(n-1)*one/z) || !near(got.LogConsistent, math.Log(z)) {
		t.Errorf("got %+v", got)
	}
	if g, err := e.Derivatives(t.Context(), m.BKB, classes[0], nil, Options{}); err != nil ||
		!near(g.SNodes[0], ((one-p)*z-(0.9*one+0.1*p)*(atMostOne-1))/(z*z)) {
		t.Errorf("got %v, or a wrong derivative", err)
	}
}

func TestManyRulesShareOneDraw(t *testing.T) {
	const causes = 40
	m := newModel(0)
	head := m.statement()
	for range causes {
		m.rule(0.05, head, m.fact(0.5))
	}
	m.rule(0.5, head+1)
	m.Targets = []bkb.INode{head}
	consistent, want, ways := 0.0, 0.0, 1.0
	for k := range causes + 1 {
		holds := min(1-math.Pow(0.95, float64(k)), 0.5)
		overlap := 1 - math.Pow(0.95, float64(k)) - holds
		consistent, want = consistent+ways*(1-overlap), want+ways*holds
		ways *= float64(causes-k) / float64(k+1)
	}
	if got := m.solve(t, NewEngine()).Beliefs[0].P; !near(got, want/consistent) {
		t.Errorf("got %v, want %v", got, want/consistent)
	}
}

func TestExclusiveRulesOverManyParents(t *testing.T) {
	m := newModel(0)
	v := m.AddUnnamed(bkb.Categorical, 2)
	var earlier []bkb.INode
	want := 0.0
	for i := range 40 {
		cause, weight := m.fact(0.1), m.between(0.1, 0.5)
		m.AddSNode(bkb.SNode{Head: m.INode(v, i%2), Weight: weight, Tail: []bkb.INode{cause}, Unless: earlier})
		want += float64(1-i%2) * math.Pow(0.9, float64(i)) * 0.1 * weight
		earlier = append(earlier, cause)
	}
	m.Targets = []bkb.INode{m.INode(v, 0)}
	if got := m.solve(t, NewEngine()).Beliefs[0].P; !near(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTinyEvidence(t *testing.T) {
	// 400 signs speak for a cause and then 400 against it, so no message may lose either.
	signs := newModel(0)
	cause := signs.fact(0.3)
	for i := range 800 {
		likely, unlikely := []bkb.INode{cause}, []bkb.INode(nil)
		if i >= 400 {
			likely, unlikely = unlikely, likely
		}
		sign := signs.statement()
		signs.AddSNode(bkb.SNode{Head: sign, Weight: 0.1, Tail: likely, Unless: unlikely})
		signs.AddSNode(bkb.SNode{Head: sign, Weight: 0.01, Tail: unlikely, Unless: likely})
		signs.Given = append(signs.Given, sign)
	}
	signs.Targets = []bkb.INode{cause}

	cycle := newModel(0)
	a, b := cycle.fact(1e-200), cycle.fact(3e-200)
	cycle.rule(1e-200, a, b)
	cycle.rule(1e-200, b, a)
	cycle.Query = Query{[]bkb.INode{cycle.fact(0.3, a)}, []bkb.INode{a, b}}

	conjunction := newModel(0)
	for range 400 {
		conjunction.Given = append(conjunction.Given, conjunction.fact(0.1))
	}
	all := conjunction.fact(1, conjunction.Given...)
	conjunction.Query = Query{[]bkb.INode{conjunction.fact(0.3, all)}, []bkb.INode{all}}

	engines := forced()
	for m, want := range map[*model]float64{signs: -1200 * math.Ln10, cycle: math.Log(7) - 400*math.Ln10, conjunction: -400 * math.Ln10} {
		for _, name := range []string{"default", "conditioned", "circuit"} {
			if got := m.solve(t, engines[name]); !near(got.Beliefs[0].P, 0.3) || math.Abs(got.LogEvidence-want) > 1e-9 {
				t.Errorf("%s: got %+v, want 0.3 and the logarithm %v", name, got, want)
			}
		}
	}
}

func TestSharesJustAboveOneAreScaled(t *testing.T) {
	m := newModel(0)
	v := m.AddUnnamed(bkb.Categorical, 2)
	m.Targets = []bkb.INode{m.INode(v, 0), m.statement()}
	m.rule(0.33335, m.INode(v, 0))
	m.rule(0.6667, m.INode(v, 1))
	m.AddSNode(bkb.SNode{Head: m.Targets[1], Weight: 1, Unless: []bkb.INode{m.INode(v, 0), m.INode(v, 1)}})
	for name, e := range forced() {
		if got := m.solve(t, e).Beliefs; !near(got[0].P, 1.0/3) || got[1].P != 0 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestInconsistentParts(t *testing.T) {
	m := newModel(0)
	cat, dog := m.fact(1), m.fact(1) // S-nodes 0 and 1
	rumour := m.fact(0.5)
	m.rule(0.5, cat, rumour)
	addAxiom(m.BKB, bkb.Contradiction, cat, dog) // 4
	pet := m.fact(0.8, cat)
	coin := m.fact(0.5) // 8
	m.rule(1, bkb.Contradiction, coin)
	m.AddSNode(bkb.SNode{Head: bkb.Contradiction, Weight: 1, Unless: []bkb.INode{coin}})
	sound := m.fact(0.5)
	m.rule(0.5, bkb.Contradiction, sound)
	m.Targets = []bkb.INode{cat, sound, pet, rumour, coin, m.fact(0.5, sound, coin)}

	got, undefined := m.solve(t, NewEngine()), Belief{High: 1, Status: Undefined}
	slices.SortFunc(got.Inconsistent, slices.Compare)
	if want := [][]int{{0, 1, 4}, {8, 9, 10}}; !reflect.DeepEqual(got.Inconsistent, want) || !near(got.LogConsistent, math.Log(0.75)) {
		t.Errorf("got %+v, want the parts %v", got, want)
	}
	for i, want := range []float64{-1, 1.0 / 3, -1, 0.5, -1, -1} {
		if b := got.Beliefs[i]; want < 0 && b != undefined || want >= 0 && (b.Status != Exact || !near(b.P, want)) {
			t.Errorf("target %d has %+v", i, b)
		}
	}
	m.Given = []bkb.INode{pet}
	if b := m.solve(t, NewEngine()).Beliefs[1]; b != undefined {
		t.Errorf("undefined evidence gave %+v", b)
	}
	m.Given = []bkb.INode{sound + 1}
	if _, err := NewEngine().Beliefs(t.Context(), m.BKB, m.Query, Options{}); !errors.Is(err, ErrImpossibleEvidence) {
		t.Errorf("impossible evidence gave %v", err)
	}
}

func TestMalformedInput(t *testing.T) {
	for want, spoil := range map[string]func(m *model, a bkb.INode){
		"not between 0 and 1": func(m *model, a bkb.INode) { m.rule(math.NaN(), a) },
		"of S-node 1 is not":  func(m *model, a bkb.INode) { m.rule(1, a, 99) },
		"the query names":     func(m *model, _ bkb.INode) { m.Given = []bkb.INode{bkb.Contradiction} },
		"table 0 must": func(m *model, _ bkb.INode) {
			m.AddTable(bkb.Table{Variable: m.AddUnnamed(bkb.Categorical, 2), Weights: []float64{1}})
		},
		"both a table and": func(m *model, _ bkb.INode) {
			v := m.AddUnnamed(bkb.Categorical, 1)
			m.AddTable(bkb.Table{Variable: v, Weights: []float64{1}})
			m.rule(1, m.INode(v, 0))
		},
		"own conclusion": func(m *model, a bkb.INode) {
			m.AddSNode(bkb.SNode{Head: a, Weight: 0.5, Unless: []bkb.INode{m.fact(0.5, a)}})
		},
	} {
		m := newModel(0)
		m.Targets = []bkb.INode{m.fact(0.5)}
		spoil(m, m.Targets[0])
		if _, err := NewEngine().Beliefs(t.Context(), m.BKB, m.Query, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSharedEngineGivesTheSameBits(t *testing.T) {
	m, e := hierarchy(1, 600, 0).clash(300).observe(20), NewEngine()
	want := m.solve(t, NewEngine())
	var group sync.WaitGroup
	for workers := range 4 {
		group.Go(func() {
			last, total := 0, -1
			got, err := e.Beliefs(t.Context(), m.BKB, m.Query, Options{Workers: workers, Progress: func(done, of int) { last, total = done, of }})
			if err != nil || !reflect.DeepEqual(got, want) || last != total {
				t.Errorf("%d workers: %v, progress %d of %d", workers, err, last, total)
			}
		})
	}
	group.Wait()
}
