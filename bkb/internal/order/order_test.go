package order

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func binary(n int) Graph { return Graph{Sizes: slices.Repeat([]int32{2}, n)} }

func randomGraph(random *rand.Rand, n int) Graph {
	g := binary(n)
	for v := range g.Sizes {
		g.Sizes[v] = 1 + random.Int32N(4)
		var scope []int32
		for _, u := range random.Perm(n)[:min(n, random.IntN(5))] {
			scope = append(scope, int32(u))
		}
		g.Scopes = append(g.Scopes, scope)
	}
	return g
}

// moralGrid joins each crossing with the ones above and to its left, under random numbers.
func moralGrid(side int, seed uint64) Graph {
	g, number := binary(side*side), rand.New(rand.NewPCG(seed, 0)).Perm(side*side)
	for i, v := range number {
		scope := []int32{int32(v)}
		if i%side > 0 {
			scope = append(scope, int32(number[i-1]))
		}
		if i >= side {
			scope = append(scope, int32(number[i-side]))
		}
		g.Scopes = append(g.Scopes, scope)
	}
	return g
}

func scaleFree(n int) Graph {
	g, random := binary(n), rand.New(rand.NewPCG(1, 0))
	g.Scopes = [][]int32{{0, 1}}
	for v := int32(2); int(v) < n; v++ {
		for earlier, links := len(g.Scopes), 0; links < 2; links++ {
			g.Scopes = append(g.Scopes, []int32{v, g.Scopes[random.IntN(earlier)][random.IntN(2)]})
		}
	}
	return g
}

// spokes hangs small rings on three hubs, which have more states than the rest.
func spokes(n int32) Graph {
	g := binary(int(3 + 5*n))
	copy(g.Sizes, []int32{3, 3, 3})
	for first := int32(3); int(first) < len(g.Sizes); first += 5 {
		for i := range int32(5) {
			g.Scopes = append(g.Scopes, []int32{first + i, first + (i+1)%5, i % 3})
		}
	}
	return g
}

// eliminatePlainly returns the separator of each variable, sorted by number, and the cost.
func eliminatePlainly(g Graph, variables []int32) (separators map[int32][]int32, cost float64) {
	separators, scopes := map[int32][]int32{}, slices.Clone(g.Scopes)
	for _, v := range variables {
		var joined []int32
		for f, scope := range scopes {
			if slices.Contains(scope, v) {
				joined, scopes[f] = append(joined, scope...), nil
			}
		}
		slices.Sort(joined)
		separators[v] = slices.DeleteFunc(slices.Compact(joined), func(u int32) bool { return u == v })
		scopes, cost = append(scopes, separators[v]), cost+float64(g.Sizes[v])*g.Entries(separators[v])
	}
	return separators, cost
}

func find(t testing.TB, g Graph, options Options) Order {
	t.Helper()
	o, err := Find(t.Context(), g, options)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestOrdersAgreeWithPlainElimination(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		g := randomGraph(random, random.IntN(60))
		options := Options{Seed: seed, Uses: 10, Keep: make([]bool, len(g.Sizes))}
		var wanted []int32
		for v := range int32(len(g.Sizes)) {
			if options.Keep[v] = seed%2 == 0 && random.IntN(6) == 0; !options.Keep[v] {
				wanted = append(wanted, v)
			}
			options.Hint = append(options.Hint, v)
		}
		o := find(t, g, options)
		separators, cost := eliminatePlainly(g, o.Variables)
		if len(o.Variables) != len(wanted) || !slices.Equal(slices.Sorted(maps.Keys(separators)), wanted) || o.Cost != cost {
			t.Fatalf("seed %d: %v costs %v, want %v", seed, o.Variables, o.Cost, cost)
		}
		for v, want := range separators {
			if got := o.Tree.Separator(v); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
				t.Fatalf("seed %d: variable %d has the separator %v, want %v", seed, v, got, want)
			}
		}
		if again := find(t, g, options); !slices.Equal(again.Variables, o.Variables) {
			t.Fatalf("seed %d gave two orders", seed)
		}
	}
}

// Graphs too large for a bit matrix take other paths, and must come out the same.
func TestListsAndMatrixAgree(t *testing.T) {
	for _, g := range []Graph{scaleFree(600), spokes(200), moralGrid(20, 0)} {
		engine := greedy{ctx: t.Context()}
		rule := rule{score: meanFill}
		engine.start(problem{Graph: g}, rule)
		sequence := find(t, g, Options{}).Variables
		padded := greedy{ctx: t.Context()}
		padded.start(problem{Graph: Graph{append(slices.Clip(g.Sizes), binary(matrixVariables).Sizes...), g.Scopes}}, rule)
		for _, v := range sequence {
			if !slices.EqualFunc(engine.vertices, padded.vertices[:len(g.Sizes)], func(a, b vertex) bool { return a.fill == b.fill }) {
				t.Fatalf("the fill differs before variable %d", v)
			}
			engine.eliminate(v)
			padded.eliminate(v)
		}
	}
}

func TestRefinementKnowsItsCost(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		p := problem{Graph: randomGraph(random, 50), keep: make([]bool, 50)}
		p.keep[0], p.keep[1] = true, true
		s := &search{greedy: greedy{ctx: t.Context()}, random: random, uses: 100, limit: 1e30}
		start, before := s.greedy.run(p, rule{score: minSize}, s.limit)
		variables, claimed := s.refine(p, start)
		if _, cost := eliminatePlainly(p.Graph, variables); len(variables) != len(start) || cost != claimed || cost > before {
			t.Fatalf("seed %d: from %v to %v, which is really %v", seed, before, claimed, cost)
		}
	}
}

func TestEndingWithWidensNothing(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		g, v := randomGraph(random, 30), random.Int32N(30)
		o := find(t, g, Options{})
		if turned := measure(g, o.EndingWith(v)); len(turned.Variables) != 30 || turned.Variables[29] != v || turned.Largest > o.Largest {
			t.Fatalf("seed %d: %v has a clique of %v, up from %v", seed, turned.Variables, turned.Largest, o.Largest)
		}
	}
}

func TestGridsAreSwept(t *testing.T) {
	for seed := range uint64(4) {
		if o := find(t, moralGrid(18, seed), Options{Seed: seed}); o.Width > 18 || o.Cost > 4e7 {
			t.Errorf("seed %d: width %d, cost %g", seed, o.Width, o.Cost)
		}
	}
}

func TestHubsComeLast(t *testing.T) {
	if o := find(t, spokes(5000), Options{}); o.Width > 6 {
		t.Errorf("width %d", o.Width)
	}
}

func TestHopelessGraphsTakeFewSteps(t *testing.T) {
	for name, g := range map[string]Graph{"grid": moralGrid(100, 0), "scale-free": scaleFree(1000)} {
		s := &search{greedy: greedy{ctx: t.Context()}, uses: 1}
		if variables, _ := s.solve(problem{Graph: g}, 1e10); variables != nil || s.steps() > 5e7 {
			t.Errorf("%s: %d variables after %g steps", name, len(variables), s.steps())
		}
		if _, err := Find(t.Context(), g, Options{Limit: 1e10}); !errors.Is(err, ErrTooWide) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Find(ctx, moralGrid(30, 0), Options{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func BenchmarkFind(b *testing.B) {
	for _, each := range []struct {
		name string
		Graph
	}{
		{"grid18", moralGrid(18, 0)}, {"grid30", moralGrid(30, 0)}, {"grid100", moralGrid(100, 0)},
		{"scaleFree1000", scaleFree(1000)}, {"spokes200000", spokes(200_000)},
	} {
		b.Run(each.name, func(b *testing.B) {
			var o Order
			for b.Loop() {
				o, _ = Find(b.Context(), each.Graph, Options{Limit: 2e10})
			}
			b.ReportMetric(o.Cost, "cost")
			b.ReportMetric(float64(o.Width), "width")
		})
	}
}
