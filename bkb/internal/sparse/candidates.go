package sparse

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/bko/bko/bkb/graph"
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

// paths returns orders that push one frontier across the graph, from either end.
// Joining two large tables costs the product of their justifications, which an
// order chosen by the size of its cliques does not know; a path never does it.
// Each starts with the narrow branches of found.
func paths(g order.Graph, found order.Order) (all [][]int32) {
	const narrow = 2
	var branches, trunk []int32
	scopes, inTrunk := slices.Clip(g.Scopes), make([]bool, len(g.Sizes))
	for _, v := range found.Variables {
		separator := found.Tree.Separator(v)
		if !inTrunk[v] && len(separator) <= narrow {
			branches, scopes = append(branches, v), append(scopes, separator)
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
	links := neighbours(scopes, inTrunk)
	start := trunk[0]
	for range 3 {
		path := advance(&links, append([]int32{start}, trunk...))
		if path == nil {
			break
		}
		all, start = append(all, slices.Concat(branches, path)), path[len(path)-1]
	}
	return all
}

// neighbours lists, for each chosen variable, the chosen ones that share a scope with it.
func neighbours(scopes [][]int32, chosen []bool) graph.Lists {
	holders := graph.Group(len(chosen), func(add func(key, item int32)) {
		for index, scope := range scopes {
			for _, v := range scope {
				add(v, int32(index))
			}
		}
	})
	links, listed := graph.NewLists(len(chosen), 0), slices.Repeat([]int32{none}, len(chosen))
	for v := range int32(len(chosen)) {
		for _, index := range holders.At(v) {
			for _, other := range scopes[index] {
				if chosen[v] && chosen[other] && listed[other] != v {
					listed[other] = v
					links.Add(other)
				}
			}
		}
		links.Close()
	}
	return links
}

// advance always takes the oldest of the variables on the frontier that add
// the fewest to it. It returns nil if the frontier grows too long.
func advance(links *graph.Lists, starts []int32) (path []int32) {
	const maxFrontier = 48
	var frontier []int32
	reached, near := make([]bool, links.Len()), make([]int, links.Len())
	reach := func(v int32) {
		if !reached[v] {
			reached[v], frontier = true, append(frontier, v)
			for _, other := range links.At(v) {
				near[other]++
			}
		}
	}
	fresh := func(v int32) int { return len(links.At(v)) - near[v] }
	for _, start := range starts {
		for reach(start); len(frontier) > 0; {
			if len(frontier) > maxFrontier {
				return nil
			}
			v := slices.MinFunc(frontier, func(a, b int32) int { return fresh(a) - fresh(b) })
			path, frontier = append(path, v), slices.DeleteFunc(frontier, func(other int32) bool { return other == v })
			for _, other := range links.At(v) {
				reach(other)
			}
		}
	}
	return path
}
