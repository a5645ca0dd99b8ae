package align

import (
	"cmp"
	"context"
	"slices"

	"github.com/bko/bko/fusion/align/internal/chain"
)

// believe fills in the posteriors and the merges.
func (s *solver) believe(ctx context.Context, solution *Solution) error {
	affordable := s.affordable()
	logWeights, isExact := make([]float64, len(s.clusters)), make([]bool, len(s.clusters))
	err := s.each(ctx, "weighing clusters", len(s.clusters), func(i int) error {
		c := s.clusters[i]
		if !affordable[i] && s.ExactOnly {
			return &TooLargeError{indexes(c.Mappings)}
		} else if !affordable[i] {
			return nil
		}
		posteriors, logWeight, err := s.update(ctx, c.Cluster)
		if isTooLarge(err) && !s.ExactOnly {
			return nil
		}
		for m, posterior := range posteriors {
			solution.Beliefs[c.Mappings[m]] = Belief{Posterior: posterior, Exact: true, Low: posterior, High: posterior}
		}
		logWeights[i], isExact[i] = logWeight, true
		return c.refusal(err)
	})
	if err != nil {
		return err
	}
	var rest []*cluster
	logBest := s.whole.LogWeight(s.ranking.Best)
	for i, c := range s.clusters {
		if logBest -= logWeights[i]; !isExact[i] {
			rest = append(rest, c)
		}
	}
	if err := s.estimate(ctx, rest, solution.Beliefs); err != nil {
		return err
	}
	for m := range solution.Beliefs {
		b := &solution.Beliefs[m]
		if b.Best = Reading(s.ranking.Best[m]); s.partial {
			b.Exact, b.Low, b.High = false, Distribution{}, Distribution{1, 1, 1, 1}
		}
	}
	solution.Merges = s.merges(min(logBest, 0), len(rest) == 0 && !s.partial)
	return nil
}

// affordable picks the clusters for exact inference, the cheapest first.
func (s *solver) affordable() []bool {
	order, picked := make([]int, len(s.clusters)), make([]bool, len(s.clusters))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.clusters[a].cost, s.clusters[b].cost) })
	spent := 0.0
	for _, i := range order {
		if c := s.clusters[i]; c.checker == nil {
			spent += c.cost
			picked[i] = s.ExactOnly || c.cost <= s.clusterEntries && spent <= s.allEntries
		}
	}
	return picked
}

// estimate samples some clusters, each with a share of the work by its size.
func (s *solver) estimate(ctx context.Context, clusters []*cluster, beliefs []Belief) error {
	mappings := 0
	for _, c := range clusters {
		mappings += len(c.Priors)
	}
	samples := make([][chain.Chains]chain.Sample, len(clusters))
	err := s.each(ctx, "sampling", len(clusters)*chain.Chains, func(job int) (err error) {
		i, k := job/chain.Chains, job%chain.Chains
		c := clusters[i]
		steps, stream := s.sampleSteps/chain.Chains/mappings*len(c.Priors), uint64(c.Mappings[0])<<8|uint64(k)
		samples[i][k], err = c.space().Sample(ctx, c.ranking.Best, steps, s.Seed, stream)
		return err
	})
	if err != nil {
		return err
	}
	for i, c := range clusters {
		for m, mapping := range c.Mappings {
			posterior, margin := c.space().Estimate(&samples[i], m)
			b := Belief{Posterior: Distribution(posterior).Normalised()}
			for r, p := range b.Posterior {
				b.Low[r], b.High[r] = max(p-margin[r], 0), min(p+margin[r], 1)
			}
			beliefs[mapping] = b
		}
	}
	return nil
}

func (s *solver) merges(logBest float64, exact bool) []Merge {
	merges := make([]Merge, 1+len(s.ranking.Runners))
	for i, runner := range s.ranking.Runners {
		merge := &merges[1+i]
		merge.LogOdds -= runner.Loss
		for _, change := range runner.Changes {
			merge.Changes = append(merge.Changes, Choice{int(change.Mapping), Reading(change.Reading)})
		}
		slices.SortFunc(merge.Changes, func(a, b Choice) int { return a.Mapping - b.Mapping })
	}
	for i := 0; exact && i < len(merges); i++ {
		merges[i].LogProbability, merges[i].Exact = logBest+merges[i].LogOdds, true
	}
	return merges
}
