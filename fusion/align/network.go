package align

import (
	"context"
	"math"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/revise"
	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/fusion/align/internal/horn"
)

// networkOf returns a cluster as a BKB. Each edge is the variable of the same
// number, with the states off and on, and each clause is a contradiction. A clause
// then joins one bit of each of its mappings rather than two, which keeps tables small.
func networkOf(c *horn.Cluster) *bkb.BKB {
	kb := &bkb.BKB{}
	for _, w := range c.Priors {
		below, above := kb.AddUnnamed(bkb.Categorical, 2), kb.AddUnnamed(bkb.Categorical, 2)
		kb.AddTable(bkb.Table{Variable: below, Weights: row(w[Unrelated]+w[Superclass], w[Subclass]+w[Equivalent])})
		kb.AddTable(bkb.Table{
			Variable: above, Parents: []bkb.Variable{below},
			Weights: append(row(w[Unrelated], w[Superclass]), row(w[Subclass], w[Equivalent])...),
		})
	}
	var tail []bkb.INode
	for _, clause := range c.Clauses {
		tail = tail[:0]
		for _, e := range clause.Body {
			tail = append(tail, kb.INode(bkb.Variable(e), on))
		}
		if clause.Head != horn.None {
			tail = append(tail, kb.INode(bkb.Variable(clause.Head), off))
		}
		kb.AddSNode(bkb.SNode{Head: bkb.Contradiction, Weight: 1, Tail: tail})
	}
	return kb
}

// The states of an edge.
const off, on = 0, 1

func row(whenOff, whenOn float64) []float64 {
	if whenOff+whenOn == 0 {
		return []float64{1, 0} // its condition never holds
	}
	return []float64{whenOff / (whenOff + whenOn), whenOn / (whenOff + whenOn)}
}

// update returns the exact posteriors of a cluster, and the logarithm of the weight of its coherent worlds.
func (s *solver) update(ctx context.Context, c *horn.Cluster) (posteriors []Distribution, logWeight float64, err error) {
	for _, prior := range c.Priors {
		posteriors, logWeight = append(posteriors, Distribution(prior).Normalised()), logWeight+math.Log(Distribution(prior).Sum())
	}
	if len(c.Clauses) == 0 {
		return posteriors, logWeight, nil
	}
	kb, query := networkOf(c), update.Query{}
	for m := range int32(len(c.Priors)) {
		reading, edges := kb.AddUnnamed(bkb.Categorical, 4), horn.EdgesOf(m)
		kb.AddTable(bkb.Table{
			Variable: reading, Parents: []bkb.Variable{bkb.Variable(edges[1]), bkb.Variable(edges[0])},
			Weights: []float64{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
		})
		for state := range 4 {
			query.Targets = append(query.Targets, kb.INode(reading, state))
		}
	}
	result, err := s.engine.Beliefs(ctx, kb, query, s.engineOptions())
	if err != nil {
		return nil, 0, err
	}
	if len(result.Inconsistent) > 0 {
		return nil, 0, update.ErrUndefined
	}
	for i, belief := range result.Beliefs {
		posteriors[i/4][i%4] = min(belief.P, 1)
	}
	return posteriors, logWeight + result.LogConsistent, nil
}

// revise ranks the worlds of a cluster by its clauses.
func (s *solver) revise(ctx context.Context, c *horn.Cluster) (horn.Ranking, error) {
	if len(c.Clauses) == 0 {
		return rankAlone(c, s.Runners), nil
	}
	kb, query := networkOf(c), revise.Query{Top: s.Runners + 1}
	for v := range kb.NumVariables() {
		query.Over = append(query.Over, bkb.Variable(v))
	}
	found, err := revise.Worlds(ctx, kb, query, revise.Options{Options: s.engineOptions(), Engine: s.engine})
	if err != nil {
		return horn.Ranking{}, err
	}
	ranking := horn.Ranking{Proven: found.Proven}
	for i, ranked := range found.Worlds {
		world := make(horn.World, len(c.Priors))
		for _, node := range ranked.Derived {
			if e := horn.Edge(kb.Variable(node)); kb.State(node) == on {
				world[e.Mapping()] |= e.Bit()
			}
		}
		if i == 0 {
			ranking.Best = world
		} else {
			ranking.Runners = append(ranking.Runners, c.Variation(ranking.Best, world))
		}
	}
	return ranking, nil
}

// rankAlone ranks the readings of a cluster of one mapping that nothing constrains.
func rankAlone(c *horn.Cluster, runners int) horn.Ranking {
	ranking := horn.Ranking{Best: c.Likeliest(), Proven: true}
	for reading := range uint8(4) {
		if reading != ranking.Best[0] && c.Priors[0][reading] > 0 {
			ranking.Runners = append(ranking.Runners, c.Variation(ranking.Best, horn.World{reading}))
		}
	}
	ranking.Runners = horn.Fewest(ranking.Runners, runners)
	return ranking
}

// engineOptions are for one of the clusters that are worked on side by side.
func (s *solver) engineOptions() update.Options {
	return update.Options{Memory: s.Memory / int64(s.Workers), ExactOnly: true, Workers: 1}
}
