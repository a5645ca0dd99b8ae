package datalog_test

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

const (
	edge, path dl.Term = 100, 101
	nodes      dl.Term = 24
)

// closure is the plain way to the paths of a graph, each with whether it is certain.
func closure(edges map[dl.Atom]bool) map[dl.Atom]bool {
	paths := map[dl.Atom]bool{}
	for changed := true; changed; {
		changed = false
		add := func(from, to dl.Term, certain bool) {
			if was, ok := paths[dl.Link(from, path, to)]; !ok || certain && !was {
				paths[dl.Link(from, path, to)], changed = certain, true
			}
		}
		for e, certain := range edges {
			add(e.Subject, e.Object, certain)
			for to := range nodes + 1 {
				if rest, ok := paths[dl.Link(e.Object, path, to)]; ok {
					add(e.Subject, to, certain && rest)
				}
			}
		}
	}
	return paths
}

func TestScopesAgreeWithAPlainFixedPoint(t *testing.T) {
	x, y, z := datalog.Var(0), datalog.Var(1), datalog.Var(2)
	for seed := range uint64(50) {
		random, p := rand.New(rand.NewPCG(seed, 0)), datalog.New(1<<20)
		p.Add(&datalog.Rule{Head: dl.Link(x, path, y), Body: []dl.Atom{dl.Link(x, edge, y)}})
		p.Add(&datalog.Rule{Head: dl.Link(x, path, z), Body: []dl.Atom{dl.Link(x, edge, y), dl.Link(y, path, z)}})
		var grow func(edges map[dl.Atom]bool, depth int)
		grow = func(edges map[dl.Atom]bool, depth int) {
			for range 12 {
				e, certain := dl.Link(1+dl.Term(random.IntN(int(nodes))), edge, 1+dl.Term(random.IntN(int(nodes)))), random.IntN(3) > 0
				edges[e] = edges[e] || certain
				p.State(e, datalog.Warrant{Doubtful: !certain})
			}
			if err := p.Run(); err != nil {
				t.Fatal(err)
			}
			for range 2 * min(depth, 1) {
				end := p.Begin()
				grow(maps.Clone(edges), depth-1)
				end()
			}
			want := closure(edges)
			for i := range nodes * nodes {
				a := dl.Link(1+i/nodes, path, 1+i%nodes)
				if certain, holds := want[a]; holds != (p.Find(a) != 0) || certain != p.IsCertain(p.Find(a)) {
					t.Fatalf("seed %d: %v should be possible: %v, and certain: %v", seed, a, holds, certain)
				}
			}
			if got := p.Count(dl.Link(dl.None, path, dl.None)); got != len(want) {
				t.Fatalf("seed %d: %d paths, want %d", seed, got, len(want))
			}
		}
		grow(map[dl.Atom]bool{}, 3)
	}
}
