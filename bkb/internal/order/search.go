package order

import (
	"math"
	"math/rand/v2"
)

const (
	// effort is the number of search steps that one table entry is worth.
	effort = 0.2
	// maxSteps ends the search on one part, however costly its order.
	maxSteps = 3e8
	// reach is the most that refinement can be hoped to divide a cost by.
	reach = 256
	// patience ends refinement once it has taken this many times the steps to its last gain.
	patience = 30

	minRegion, maxRegion = 8, 128 // bags
	maxNoise             = 3
	stepsPerBag          = 100 // to cut a region out, or to put it back
)

// search looks for an order of one connected part at a time.
type search struct {
	greedy greedy
	random *rand.Rand
	uses   float64

	limit float64
	start int // the steps taken before this part
}

// solve returns an order of p and its cost, which is above limit if it failed.
func (s *search) solve(p problem, limit float64) ([]int32, float64) {
	s.limit, s.start = limit, s.greedy.graph.work
	var best []int32
	cost := math.Inf(1)
	try := func(r rule) {
		if best != nil && !s.worthwhile(cost) {
			return
		}
		if variables, c := s.greedy.run(p, r, min(cost, reach*limit)); c < cost {
			best, cost = variables, c
		}
	}
	try(rule{score: weightedMinFill})
	if best != nil {
		try(rule{score: meanFill})
	}
	if best == nil || s.worthwhile(cost) {
		for _, levels := range s.sweeps(p) {
			try(rule{score: minFill, levels: levels})
		}
	}
	if best == nil {
		return nil, cost
	}
	try(rule{score: minFill})
	try(rule{score: minSize})
	if !s.worthwhile(cost) {
		return best, cost
	}
	return s.refine(p, best)
}

func (s *search) steps() float64 { return float64(s.greedy.graph.work - s.start) }

// worthwhile reports whether an order of this cost deserves more search.
func (s *search) worthwhile(cost float64) bool {
	budget := min(effort*s.uses*min(cost, s.limit), maxSteps)
	if cost > s.limit {
		// The further from the limit, the less the hope.
		budget = min(budget, maxSteps*s.limit/cost)
	}
	return s.steps() < budget && s.greedy.ctx.Err() == nil
}

// refine orders the costly regions of a tree anew, one at a time and by random
// rules. Unlike starting again, this keeps each region's luck.
func (s *search) refine(p problem, variables []int32) ([]int32, float64) {
	t := newDraft(p, variables)
	scores := [...]score{meanFill, meanFill, meanFill, weightedMinFill, minFill}
	for lastGain := s.steps(); s.worthwhile(t.cost()); {
		before := t.cost()
		region := t.region(s.random, int(minRegion*math.Pow(maxRegion/minRegion, s.random.Float64())))
		r := rule{score: scores[s.random.IntN(len(scores))], random: s.random, noise: maxNoise * s.random.Float64()}
		// An order of equal cost is taken too, and leads somewhere else.
		local, _ := s.greedy.run(region.problem, r, region.cost)
		if local != nil {
			t.replace(region, local)
		}
		s.greedy.graph.work += stepsPerBag * (len(region.names) + len(local))
		if t.cost() < 0.99*before {
			lastGain = s.steps()
		} else if s.steps() > patience*lastGain {
			break
		}
	}
	return t.order(), t.cost()
}
