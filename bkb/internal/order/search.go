package order

import (
	"math"
	"math/rand/v2"
)

var (
	// effort is the number of search steps that one table entry is worth.
	effort = 0.25
	// maxSteps ends the search on one part, however costly its order.
	maxSteps = 3e8
	// reach is the most that refinement can be hoped to divide a cost by.
	reach = 256.0
	Knob = [8]float64{8, 64, 1, 0.1}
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
	try(rule{score: meanFill})
	if best == nil || s.worthwhile(cost) {
		for _, levels := range s.sweeps(p) {
			try(rule{score: minFill, levels: levels})
		}
	}
	try(rule{score: minFill})
	try(rule{score: minSize})
	if best == nil || !s.worthwhile(cost) {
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
	for lastGain := s.steps(); s.worthwhile(t.cost()); {
		size := int(Knob[0] * math.Pow(Knob[1], s.random.Float64()))
		region := t.region(s.random, size)
		r := rule{score: score(s.random.IntN(int(safeOnly))), random: s.random, noise: Knob[2] * s.random.Float64()}
		if Knob[4] > 0 { r.score = score(Knob[4]-1) }
		before := t.cost()
		if local, _ := s.greedy.run(region.problem, r, region.cost*(1+Knob[3]*region.cost/before*s.random.Float64())); local != nil {
			t.replace(region, local)
			s.greedy.graph.work += 100 * len(local)
		}
		s.greedy.graph.work += 100 * len(region.names)
		if t.cost() < 0.99*before {
			lastGain = s.steps()
		} else if s.steps() > 100*lastGain {
			break
		}
	}
	return t.order(), t.cost()
}
