package bucket

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bko/bko/bkb/revise/internal/heap"
)

type model struct {
	Structure
	tables [][]float64
}

func (m *model) variable(size int32, ranked bool) int32 {
	v := int32(len(m.Sizes))
	m.Sizes, m.Ranked, m.Causal = append(m.Sizes, size), append(m.Ranked, ranked), append(m.Causal, v)
	return v
}

// factor adds a table of random entries, some share of them 0.
func (m *model) factor(random *rand.Rand, zeros float64, scope ...int32) {
	values := make([]float64, int(m.Entries(scope)))
	for i := range values {
		if random.Float64() >= zeros {
			values[i] = random.ExpFloat64()
		}
	}
	m.Scopes, m.tables = append(m.Scopes, scope), append(m.tables, values)
}

func shuffled(random *rand.Rand, variables []int32) []int32 {
	variables = slices.Clone(variables)
	random.Shuffle(len(variables), func(i, j int) { variables[i], variables[j] = variables[j], variables[i] })
	return variables
}

func randomModel(random *rand.Rand) *model {
	m, hidden, zeros := &model{}, random.Float64(), random.Float64()/2
	for range 3 + random.IntN(6) {
		m.variable(1+random.Int32N(3), random.Float64() > hidden)
	}
	for range random.IntN(12) {
		m.factor(random, zeros, shuffled(random, m.Causal)[:random.IntN(4)]...)
	}
	return m
}

func (m *model) key(states []int32) string {
	var ranked []int32
	for v, state := range states {
		if m.Ranked[v] {
			ranked = append(ranked, state)
		}
	}
	return fmt.Sprint(ranked)
}

// enumerate returns the weight of each possible assignment to the ranked variables.
func (m *model) enumerate() map[string]float64 {
	weights, states := map[string]float64{}, make([]int32, len(m.Sizes))
	for rest := range int32(m.Entries(m.Causal)) {
		for v, size := range m.Sizes {
			states[v], rest = rest%size, rest/size
		}
		weight := 1.0
		for f, scope := range m.Scopes {
			at := int32(0)
			for _, v := range scope {
				at = at*m.Sizes[v] + states[v]
			}
			weight *= m.tables[f][at]
		}
		if weight > 0 {
			weights[m.key(states)] += weight
		}
	}
	return weights
}

type goal struct {
	*model
	floor heap.Floor
	found map[string]float64
}

func newGoal(m *model, top int) *goal {
	g := &goal{model: m, found: map[string]float64{}}
	g.floor.Reset(top, math.Inf(-1))
	return g
}

func (g *goal) Top() int       { return g.floor.Count() }
func (g *goal) Floor() float64 { return g.floor.Level() }
func (g *goal) Bounded() bool  { return false }
func (g *goal) Hurried() bool  { return false }

func (g *goal) Offer(states []int32, weight float64, _ bool) (float64, error) {
	if _, seen := g.found[g.key(states)]; !seen {
		g.found[g.key(states)] = weight
		g.floor.Add(weight)
	}
	return 0, nil
}

func (g *goal) best() []float64 { return best(g.found, g.Top()) }

func best(weights map[string]float64, top int) []float64 {
	sorted := slices.Sorted(maps.Values(weights))
	slices.Reverse(sorted)
	return sorted[:min(top, len(sorted))]
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func (g *goal) check(want map[string]float64) error {
	for key, weight := range g.found {
		if !near(weight, math.Log(want[key])) {
			return fmt.Errorf("%s has %v, want %v", key, math.Exp(weight), want[key])
		}
	}
	if !slices.EqualFunc(g.best(), best(want, g.Top()), func(got, want float64) bool { return near(got, math.Log(want)) }) {
		return fmt.Errorf("the best have the logarithms %v, want those of %v", g.best(), best(want, g.Top()))
	}
	return nil
}

var ample = Limits{Work: 1e9, Bytes: 1e9}

func TestAnyOrderAndAnySplitGiveTheBest(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		m := randomModel(random)
		want, g := m.enumerate(), newGoal(m, 1+random.IntN(8))
		var proven bool
		var err error
		if seed%3 == 0 {
			proven, _, err = Solve(t.Context(), m.Structure, m.tables, g, ample)
		} else {
			proven, err = newPlan(m.Structure, shuffled(random, m.Causal), float64(random.IntN(40))).Search(t.Context(), m.tables, g, ample)
		}
		if err == nil {
			err = g.check(want)
		}
		if err != nil || !proven {
			t.Fatalf("seed %d: proven %v, %v", seed, proven, err)
		}
	}
}

func lattice(side int32) *model {
	m, random := &model{}, rand.New(rand.NewPCG(1, 0))
	for range side * side {
		v := m.variable(2, true)
		if v%side > 0 {
			m.factor(random, 0, v-1, v)
		}
		if v >= side {
			m.factor(random, 0, v-side, v)
		}
	}
	return m
}

func TestRoundsEndWithTheExactRanking(t *testing.T) {
	m := lattice(16)
	exact, bounded := newGoal(m, 5), newGoal(m, 5)
	plan, err := NewPlan(t.Context(), m.Structure, 1e9)
	if err != nil {
		t.Fatal(err)
	}
	if proven, err := plan.Search(t.Context(), m.tables, exact, Limits{}); !proven || err != nil || len(exact.found) > 10 {
		t.Fatalf("exact bounds: proven %v after %d descents, %v", proven, len(exact.found), err)
	}
	proven, _, err := Solve(t.Context(), m.Structure, m.tables, bounded, ample)
	if !proven || err != nil || !slices.EqualFunc(bounded.best(), exact.best(), near) {
		t.Errorf("got %v, want %v; proven %v, %v", bounded.best(), exact.best(), proven, err)
	}
}

func TestTooWideIsUnprovenButNotEmpty(t *testing.T) {
	m := lattice(60)
	g := newGoal(m, 3)
	proven, weighed, err := Solve(t.Context(), m.Structure, m.tables, g, Limits{Work: 1e7, Bytes: 1e7})
	if proven || !weighed || err != nil || len(g.best()) != 3 {
		t.Errorf("proven %v, weighed %v, %d found, %v", proven, weighed, len(g.found), err)
	}
}

// On the way, each state of the hub is 1e-3000 behind the other.
func TestMaximaDoNotUnderflow(t *testing.T) {
	const leaves = 3000
	m := &model{}
	hub := m.variable(2, true)
	m.Scopes, m.tables = [][]int32{{hub}}, [][]float64{{0.25, 0.75}}
	for i := range 2 * leaves {
		values := [][]float64{{1, 0.1, 0.1, 0.01}, {0.1, 0.01, 1, 0.1}}[i/leaves]
		m.Scopes, m.tables = append(m.Scopes, []int32{hub, m.variable(2, true)}), append(m.tables, values)
	}
	g := newGoal(m, 2)
	proven, _, err := Solve(t.Context(), m.Structure, m.tables, g, ample)
	if rest := leaves * math.Log(0.1); !proven || err != nil || !slices.EqualFunc(g.best(), []float64{rest + math.Log(0.75), rest + math.Log(0.25)}, near) {
		t.Errorf("got %v; proven %v, %v", g.best(), proven, err)
	}
}

// Summing the hub out first would take a table of 2^2000 entries.
func TestHiddenHubIsCarried(t *testing.T) {
	const leaves = 2000
	m := &model{}
	hub := m.variable(2, false)
	for range leaves {
		m.Scopes, m.tables = append(m.Scopes, []int32{hub, m.variable(2, true)}), append(m.tables, []float64{0.7, 0.3, 0.3001, 0.6999})
	}
	g := newGoal(m, 2)
	proven, _, err := Solve(t.Context(), m.Structure, m.tables, g, ample)
	if want := []float64{leaves * math.Log(0.7), leaves * math.Log(0.6999)}; !proven || err != nil || !slices.EqualFunc(g.best(), want, near) {
		t.Errorf("got %v, want %v; proven %v, %v", g.best(), want, proven, err)
	}
}
