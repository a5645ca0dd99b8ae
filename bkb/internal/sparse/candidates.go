package sparse

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/bko/bko/bkb/internal/graph"
	"github.com/bko/bko/bkb/internal/order"
)

// cheap is the cost below which no better schedule is sought.
const cheap = 5000

// candidates returns the schedules worth trying: the one that seems cheapest,
// and the sweep, whose real cost may be far below what it seems.
func candidates(ctx context.Context, m *Model, options Options) ([]*schedule, error) {
	start := newSchedule(m, options.Keep)
	sweep := start.fork().sweep()
	all := []*schedule{sweep}
	if sweep.tooWide || sweep.cost > cheap {
		g := start.graph()
		found, err := order.Find(ctx, g, order.Options{Hint: m.Order, Limit: 1e4 * options.Products})
		if err == nil {
			all = append(all, start.fork().eliminate(found.Variables))
			for _, path := range paths(g, found) {
				all = append(all, start.fork().eliminate(path))
			}
		} else if !errors.Is(err, order.ErrTooWide) {
			return nil, err
		}
	}
	all = slices.DeleteFunc(all, func(s *schedule) bool { return s.tooWide })
	if len(all) == 0 {
		return nil, nil
	}
	best := slices.MinFunc(all, func(a, b *schedule) int { return cmp.Compare(a.cost, b.cost) })
	if best == sweep || sweep.tooWide {
		return []*schedule{best}, nil
	}
	return []*schedule{best, sweep}, nil
}

// graph returns the structure of the model, in which a justification counts as some more values.
func (s *schedule) graph() order.Graph {
	g := order.Graph{Sizes: slices.Clone(s.model.Sizes)}
	for v := range int32(len(g.Sizes)) {
		if s.total[justificationOf(v)].factors > 0 {
			g.Sizes[v] *= 3
		}
	}
	for _, f := range s.model.Factors {
		g.Scopes = append(g.Scopes, f.Scope)
	}
	return g
}

// paths returns orders that cross the graph breadth first from either end.
// Joining two large tables costs the product of their justifications, which an
// order chosen by the size of its cliques does not know; a path never does it.
// Each starts with the narrow branches of found.
func paths(g order.Graph, found order.Order) [][]int32 {
	const narrow = 2
	var branches, trunk []int32
	inTrunk := make([]bool, len(g.Sizes))
	for _, v := range found.Variables {
		separator := found.Tree.Separator(v)
		if !inTrunk[v] && len(separator) <= narrow {
			branches = append(branches, v)
			continue
		}
		trunk, inTrunk[v] = append(trunk, v), true
		for _, next := range separator {
			inTrunk[next] = true
		}
	}
	if len(trunk) == 0 {
		return nil
	}
	neighbours := neighbours(g)
	var all [][]int32
	far := trunk[0]
	for range 3 {
		path, seen := slices.Clone(branches), make([]bool, len(g.Sizes))
		for _, start := range append([]int32{far}, trunk...) {
			if !seen[start] {
				reached := neighbours.Reach([]int32{start}, seen)
				path = append(path, slices.DeleteFunc(reached, func(v int32) bool { return !inTrunk[v] })...)
			}
		}
		all, far = append(all, path), path[len(path)-1]
	}
	return all
}

func neighbours(g order.Graph) graph.Lists {
	return graph.Group(len(g.Sizes), func(add func(key, item int32)) {
		for _, scope := range g.Scopes {
			for _, v := range scope {
				for _, other := range scope {
					add(v, other)
				}
			}
		}
	})
}
