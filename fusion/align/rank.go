package align

import (
	"context"
	"errors"
	"slices"

	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/fusion/align/internal/horn"
)

// maxRelaxations bounds the rounds in which clauses are added to a relaxed cluster.
const maxRelaxations = 60

func (s *solver) rankClusters(ctx context.Context) error {
	parts, rankings := make([]*horn.Cluster, len(s.clusters)), make([]horn.Ranking, len(s.clusters))
	err := s.each(ctx, "finding the best merge", len(s.clusters), func(i int) (err error) {
		c := s.clusters[i]
		if c.ranking.Best == nil {
			err = s.rank(ctx, c)
		}
		parts[i], rankings[i] = c.Cluster, c.ranking
		return err
	})
	if err == nil {
		s.ranking = s.whole.Join(parts, rankings, s.Runners)
	}
	return err
}

func (s *solver) rank(ctx context.Context, c *cluster) (err error) {
	if c.checker == nil && c.cost <= s.rankEntries {
		c.ranking, err = s.revise(ctx, c.Cluster)
		c.bestProven = c.ranking.Proven
		return c.refusal(err)
	}
	r := &relaxation{solver: s, cluster: c, active: horn.Cluster{Priors: c.Priors}, known: map[int32]rankedPart{}}
	if err := r.tighten(ctx); err != nil || c.ranking.Proven {
		return c.refusal(err)
	}
	guess, steps := c.ranking.Best, s.searchSteps*len(c.Priors)
	if c.bestProven {
		c.ranking.Runners = c.space().Runners(guess, s.Runners)
		return nil
	}
	best, stuck := c.space().Search(ctx, guess, steps, s.Seed)
	if len(stuck) > 0 {
		for i, m := range stuck {
			stuck[i] = c.Mappings[m]
		}
		return &ImpossibleError{Mappings: indexes(stuck), Unproven: true}
	}
	c.ranking = horn.Ranking{Best: best, Runners: c.space().Runners(best, s.Runners)}
	return nil
}

// refusal turns an error of the engines about a cluster into one of this package.
func (c *cluster) refusal(err error) error {
	if isTooLarge(err) {
		return &TooLargeError{indexes(c.Mappings)}
	}
	if !errors.Is(err, update.ErrUndefined) {
		return err
	}
	impossible := &ImpossibleError{}
	for m, prior := range c.Priors {
		if prior.Possible() != horn.AnyReading {
			impossible.Mappings = append(impossible.Mappings, int(c.Mappings[m]))
		}
	}
	return impossible
}

func isTooLarge(err error) bool {
	_, is := errors.AsType[*update.TooLargeError](err)
	return is
}

// A relaxation ranks a large cluster by only the clauses that have been seen to
// matter. Those mostly leave it in small parts. If its best worlds then happen to
// satisfy the other clauses too, they are the best of the cluster.
type relaxation struct {
	*solver
	*cluster
	active horn.Cluster
	// known has the parts of the last round, by their first mapping.
	known map[int32]rankedPart
}

type rankedPart struct {
	*horn.Cluster
	horn.Ranking
}

// tighten leaves the cluster with a ranking that is proven, or with a best world that is proven or else a guess.
func (r *relaxation) tighten(ctx context.Context) error {
	c := r.cluster
	c.ranking = horn.Ranking{Best: c.Likeliest()}
	for range maxRelaxations {
		ranking, ok, err := r.rankActive(ctx)
		if !ok {
			return err
		}
		broken, checked := r.brokenBy(ranking.Best, nil)
		if !c.bestProven {
			c.ranking.Best, c.bestProven = ranking.Best, checked && len(broken) == 0
		}
		for i := 0; checked && len(broken) == 0 && i < len(ranking.Runners); i++ {
			broken, checked = r.brokenBy(ranking.Best.Varied(ranking.Runners[i].Changes), ranking.Best)
		}
		if !checked {
			return nil
		}
		if len(broken) == 0 {
			c.ranking = ranking
			return nil
		}
		r.active.Clauses = append(r.active.Clauses, broken...)
	}
	return nil
}

// rankActive returns the proven ranking under the active clauses, and false if some part is too large for that.
func (r *relaxation) rankActive(ctx context.Context) (_ horn.Ranking, ok bool, err error) {
	parts := r.active.Split(nil)
	isKnown := func(part *horn.Cluster) bool {
		before, ok := r.known[part.Mappings[0]]
		return ok && before.Equal(part)
	}
	if slices.ContainsFunc(parts, func(part *horn.Cluster) bool { return !isKnown(part) && part.Cost() > r.rankEntries }) {
		return horn.Ranking{}, false, nil
	}
	rankings := make([]horn.Ranking, len(parts))
	for i, part := range parts {
		if isKnown(part) {
			rankings[i] = r.known[part.Mappings[0]].Ranking
		} else if rankings[i], err = r.revise(ctx, part); err != nil || !rankings[i].Proven {
			return horn.Ranking{}, false, err
		}
		r.known[part.Mappings[0]] = rankedPart{part, rankings[i]}
	}
	return r.active.Join(parts, rankings, r.Runners), true, nil
}

// brokenBy returns clauses that a world breaks, and false if it is too costly
// to tell. If a coherent world is given, only the differences from that need a check in the hierarchy.
func (r *relaxation) brokenBy(world, coherent horn.World) (broken []horn.Clause, checked bool) {
	for i := range r.Clauses {
		if world.Breaks(&r.Clauses[i]) {
			broken = append(broken, r.Clauses[i])
		}
	}
	if len(broken) > 0 || r.checker == nil {
		return broken, true
	}
	for e := range horn.Edge(2 * len(world)) {
		if r.checker.Steps > r.searchSteps*len(world) {
			return nil, false
		}
		if coherent == nil || coherent.On(e) != world.On(e) {
			if clause := r.checker.Check(world, e); clause != nil {
				broken = append(broken, *clause)
			}
		}
	}
	return broken, true
}
