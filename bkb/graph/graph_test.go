package graph

import (
	"math/rand/v2"
	"testing"
)

func TestComponentsMatchReachability(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		n := 1 + r.IntN(12)
		g := NewLists(n, 0)
		for range n {
			for range r.IntN(3) {
				g.Add(r.Int32N(int32(n)))
			}
			g.Close()
		}
		reaches := make([][]bool, n)
		for node := range reaches {
			reaches[node] = make([]bool, n)
			g.Reach([]int32{int32(node)}, reaches[node])
		}
		c := g.Components()
		for a := range n {
			for b := range n {
				if (c.Of[a] == c.Of[b]) != (reaches[a][b] && reaches[b][a]) || reaches[a][b] && c.Of[b] > c.Of[a] {
					t.Fatalf("seed %d: nodes %d and %d have the components %v", seed, a, b, c.Of)
				}
			}
		}
	}
}
