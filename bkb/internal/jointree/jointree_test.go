package jointree_test

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/bko/bko/bkb/internal/jointree"
	"github.com/bko/bko/bkb/internal/order"
)

type model struct{ jointree.Model }

func (m *model) add(values []float64, scope ...int32) {
	m.Scopes, m.Tables = append(m.Scopes, scope), append(m.Tables, values)
}

func (m *model) variable(size int32) int32 {
	m.Sizes = append(m.Sizes, size)
	return int32(len(m.Sizes) - 1)
}

func every(m jointree.Model) []int32 {
	all := make([]int32, len(m.Sizes))
	for v := range all {
		all[v] = int32(v)
	}
	return all
}

// randomModel has zeros, repeated entries, and entries down to 10^-digits.
func randomModel(random *rand.Rand, digits float64) jointree.Model {
	var m model
	for range random.IntN(8) {
		m.variable(1 + random.Int32N(4))
	}
	for zeros, f := random.Float64()/2, random.IntN(10); f > 0; f-- {
		scope := every(m.Model)
		random.Shuffle(len(scope), func(i, j int) { scope[i], scope[j] = scope[j], scope[i] })
		scope = scope[:random.IntN(min(len(scope), 5)+1)]
		values := []float64{0.5}
		for _, v := range scope {
			values = slices.Repeat(values, int(m.Sizes[v]))
		}
		for i := 0; i < len(values) && f%5 != 0; i++ {
			if values[i] = math.Pow(10, 1-digits*random.Float64()); random.Float64() < zeros {
				values[i] = 0
			}
		}
		m.add(values, scope...)
	}
	return m.Model
}

// enumeration holds sums over every assignment, in arithmetic that cannot underflow.
type enumeration struct {
	z                      big.Float
	marginals, derivatives [][]big.Float
}

func enumerate(m jointree.Model) *enumeration {
	e := &enumeration{}
	assignments := 1
	for _, size := range m.Sizes {
		e.marginals, assignments = append(e.marginals, make([]big.Float, size)), assignments*int(size)
	}
	for _, values := range m.Tables {
		e.derivatives = append(e.derivatives, make([]big.Float, len(values)))
	}
	states, at := make([]int, len(m.Sizes)), make([]int, len(m.Scopes))
	productWithout := func(skipped int) *big.Float {
		product := big.NewFloat(1)
		for f, i := range at {
			if f != skipped {
				product.Mul(product, big.NewFloat(m.Tables[f][i]))
			}
		}
		return product
	}
	add := func(sum, x *big.Float) { sum.Add(sum, x) }
	for rest := range assignments {
		for v, size := range m.Sizes {
			states[v], rest = rest%int(size), rest/int(size)
		}
		for f, scope := range m.Scopes {
			at[f] = 0
			for _, v := range scope {
				at[f] = at[f]*int(m.Sizes[v]) + states[v]
			}
		}
		weight := productWithout(-1)
		add(&e.z, weight)
		for v, state := range states {
			add(&e.marginals[v][state], weight)
		}
		for f, i := range at {
			add(&e.derivatives[f][i], productWithout(f))
		}
	}
	return e
}

func (e *enumeration) logZ() float64 {
	var fraction big.Float
	exponent := e.z.MantExp(&fraction)
	x, _ := fraction.Float64()
	return math.Log(x) + float64(exponent)*math.Ln2
}

// matches reports whether got is want / Z, and 0 exactly where that is.
func (e *enumeration) matches(got []float64, want []big.Float) bool {
	return slices.EqualFunc(got, want, func(got float64, want big.Float) bool {
		x, _ := new(big.Float).Quo(&want, &e.z).Float64()
		return (got == 0) == (want.Sign() == 0) && (got == x || math.Abs(got-x) <= 1e-12*x+1e-300)
	})
}

func near(got, want float64) bool { return got == want || math.Abs(got-want) < 1e-9 }

func run(t testing.TB, m jointree.Model, options jointree.Options) (*jointree.Workspace, float64) {
	t.Helper()
	plan, err := jointree.NewPlan(t.Context(), m.Graph, options)
	if err != nil {
		t.Fatal(err)
	}
	w := plan.NewWorkspace()
	logZ, err := w.Run(t.Context(), m.Tables)
	if err != nil {
		t.Fatal(err)
	}
	return w, logZ
}

func TestAgreesWithEnumeration(t *testing.T) {
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 0))
		m := randomModel(random, []float64{2, 100, 320}[seed%3])
		options := jointree.Options{Derivatives: seed%4 == 0}
		options.Marginals = slices.DeleteFunc(every(m), func(int32) bool { return random.IntN(5) < int(seed%5) })
		want := enumerate(m)
		w, logZ := run(t, m, options)
		if !near(logZ, want.logZ()) {
			t.Fatalf("seed %d: ln Z = %v, want %v", seed, logZ, want.logZ())
		}
		if want.z.Sign() == 0 {
			continue
		}
		for _, v := range options.Marginals {
			if !want.matches(w.Marginal(v), want.marginals[v]) {
				t.Fatalf("seed %d: variable %d has the wrong marginal %v", seed, v, w.Marginal(v))
			}
		}
		for f := 0; options.Derivatives && f < len(m.Tables); f++ {
			if !want.matches(w.Derivative(f), want.derivatives[f]) {
				t.Fatalf("seed %d: factor %d has the wrong derivatives %v", seed, f, w.Derivative(f))
			}
		}
	}
}

func TestReduceKeepsEveryWeight(t *testing.T) {
	for seed := range uint64(600) {
		m := randomModel(rand.New(rand.NewPCG(seed, 1)), 2)
		r := jointree.Reduce(m)
		want, logZ := enumerate(m), r.LogScale
		var w *jointree.Workspace
		if !math.IsInf(logZ, -1) {
			w, logZ = run(t, r.Model, jointree.Options{Marginals: every(m)})
			logZ += r.LogScale
		}
		if !near(logZ, want.logZ()) {
			t.Fatalf("seed %d: ln Z = %v, want %v", seed, logZ, want.logZ())
		}
		for v := int32(0); want.z.Sign() > 0 && int(v) < len(m.Sizes); v++ {
			got := make([]float64, m.Sizes[v])
			for i, state := range r.States(v) {
				got[state] = w.Marginal(v)[i]
			}
			if !want.matches(got, want.marginals[v]) {
				t.Fatalf("seed %d: variable %d has the wrong marginal %v", seed, v, got)
			}
		}
	}
}

func TestReduceFollowsEvidenceAndDropsIdleVariables(t *testing.T) {
	var m model
	a, b, c, d := m.variable(2), m.variable(3), m.variable(2), m.variable(2)
	m.add([]float64{1, 0, 0, 0, 0.5, 0.25}, a, b)
	m.add([]float64{1, 2, 3, 4, 5, 5, 5, 5, 6, 6, 6, 6}, b, c, d)
	m.add([]float64{0, 1}, a)
	r := jointree.Reduce(m.Model)
	if !slices.Equal(r.Sizes, []int32{1, 2, 2, 2}) || !slices.Equal(r.States(b), []int32{1, 2}) {
		t.Errorf("sizes are %v, and b has the states %v", r.Sizes, r.States(b))
	}
	if !slices.EqualFunc(r.Scopes, [][]int32{{b}, {b}}, slices.Equal) {
		t.Errorf("scopes are %v", r.Scopes)
	}
}

// Half the messages favour each state, so on the way one state falls 1e-3000 behind.
func TestThousandsOfMessagesMeet(t *testing.T) {
	const leaves = 3000
	var m model
	hub := m.variable(3)
	m.add([]float64{0.25, 0.75, 0}, hub)
	for _, values := range [][]float64{{0.05, 0.05, 0.005, 0.005, 1, 1}, {0.005, 0.005, 0.05, 0.05, 1, 1}} {
		for range leaves {
			m.add(values, hub, m.variable(2))
		}
	}
	w, logZ := run(t, m.Model, jointree.Options{Marginals: every(m.Model)})
	if want := leaves * math.Log(1e-3); !near(logZ, want) {
		t.Errorf("ln Z = %v, want %v", logZ, want)
	}
	if got := w.Marginal(hub); !slices.EqualFunc(got, []float64{0.25, 0.75, 0}, near) || got[2] != 0 {
		t.Errorf("the hub has %v", got)
	}
}

// noisyOrGrid is reachability from one corner over uncertain links that lead right and down.
func noisyOrGrid(side int32) jointree.Model {
	var m model
	m.add([]float64{0, 1}, m.variable(2))
	for v := int32(1); v < side*side; v++ {
		switch m.variable(2); {
		case v < side:
			m.add([]float64{1, 0, 0.3, 0.7}, v-1, v)
		case v%side == 0:
			m.add([]float64{1, 0, 0.3, 0.7}, v-side, v)
		default:
			m.add([]float64{1, 0, 0.3, 0.7, 0.3, 0.7, 0.09, 0.91}, v-1, v-side, v)
		}
	}
	return m.Model
}

func TestThreadsChangeNothing(t *testing.T) {
	m := noisyOrGrid(18)
	corner := int32(len(m.Sizes) - 1)
	alone, _ := run(t, m, jointree.Options{Marginals: every(m)})
	shared, logZ := run(t, m, jointree.Options{Marginals: every(m), Threads: 3})
	for _, v := range every(m) {
		if !slices.Equal(alone.Marginal(v), shared.Marginal(v)) {
			t.Fatalf("variable %d has %v on one thread and %v on three", v, alone.Marginal(v), shared.Marginal(v))
		}
	}
	upward, _ := run(t, m, jointree.Options{Marginals: []int32{corner}})
	if !near(logZ, 0) || !slices.EqualFunc(upward.Marginal(corner), alone.Marginal(corner), near) {
		t.Errorf("ln Z = %v; the corner has %v alone and %v among all", logZ, upward.Marginal(corner), alone.Marginal(corner))
	}
}

func TestOneMarginalNeedsNoDownwardPass(t *testing.T) {
	g := noisyOrGrid(12).Graph
	total, _ := jointree.NewPlan(t.Context(), g, jointree.Options{})
	for _, v := range []int32{0, 70, 143} {
		p, _ := jointree.NewPlan(t.Context(), g, jointree.Options{Marginals: []int32{v}})
		if p.Operations() > 1.5*total.Operations() || p.Bytes() > 2*total.Bytes() {
			t.Errorf("variable %d takes %v operations and %v bytes; Z takes %v and %v", v, p.Operations(), p.Bytes(), total.Operations(), total.Bytes())
		}
	}
}

func TestPlanIsSharedAndRunsWithoutAllocating(t *testing.T) {
	m := noisyOrGrid(4)
	plan, _ := jointree.NewPlan(t.Context(), m.Graph, jointree.Options{Marginals: every(m), Derivatives: true})
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			w, tables := plan.NewWorkspace(), slices.Clone(m.Tables)
			for _, p := range []float64{0.5, 1e-300, 0, 1} {
				tables[0] = []float64{1 - p, p}
				if _, err := w.Run(t.Context(), tables); err != nil || math.Abs(w.Marginal(1)[1]-0.7*p) > 1e-12*p {
					t.Errorf("from %v: %v, %v", p, w.Marginal(1), err)
				}
			}
		})
	}
	group.Wait()
	w := plan.NewWorkspace()
	if n := testing.AllocsPerRun(10, func() { _, _ = w.Run(t.Context(), m.Tables) }); n > 0 {
		t.Errorf("a run allocates %v times", n)
	}
}

func TestRefusalAndCancellation(t *testing.T) {
	if _, err := jointree.NewPlan(t.Context(), noisyOrGrid(70).Graph, jointree.Options{}); !errors.Is(err, order.ErrTooWide) {
		t.Errorf("planning a wide grid: %v", err)
	}
	m := noisyOrGrid(8)
	ctx, cancel := context.WithCancel(t.Context())
	plan, _ := jointree.NewPlan(ctx, m.Graph, jointree.Options{})
	cancel()
	if _, err := plan.NewWorkspace().Run(ctx, m.Tables); !errors.Is(err, context.Canceled) {
		t.Errorf("running: %v", err)
	}
	if _, err := jointree.NewPlan(ctx, m.Graph, jointree.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("planning: %v", err)
	}
}

func BenchmarkGrid(b *testing.B) {
	m := noisyOrGrid(18)
	for b.Loop() {
		run(b, m, jointree.Options{Marginals: every(m)})
	}
}

func BenchmarkTinyPlan(b *testing.B) {
	m := noisyOrGrid(4)
	w, _ := run(b, m, jointree.Options{Marginals: every(m)})
	for b.Loop() {
		_, _ = w.Run(b.Context(), m.Tables)
	}
}

func BenchmarkMillionVariables(b *testing.B) {
	var m model
	hub := m.variable(2)
	for range 100_000 {
		previous := hub
		for range 10 {
			v := m.variable(2)
			m.add([]float64{0.9, 0.1, 0.2, 0.8}, previous, v)
			previous = v
		}
		m.add([]float64{0.9, 0.1, 0.2, 0.8}, previous, hub)
	}
	for b.Loop() {
		run(b, m.Model, jointree.Options{Marginals: every(m.Model)})
	}
}
