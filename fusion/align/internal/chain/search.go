package chain

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/fusion/align/internal/horn"
)

const (
	// forbidden stands in for a prior of 0, so that a search can start from such a reading and leave it.
	forbidden = 1e-30
	// Annealing raises the priors to powers from 1 to coldest.
	coldest, annealingStages = 8, 10
	maxPolishingSweeps       = 300
)

// A searcher is a walker that looks for the heaviest world.
type searcher struct {
	*walker
	priors   []horn.Weights // with none of 0
	mentions graph.Lists
}

// Search looks for the best world in about so many steps, starting near a guess
// that need not be coherent. If it finds no coherent world of positive weight, it
// returns the mappings that it got stuck on.
func (s *Space) Search(ctx context.Context, guess horn.World, steps int, seed uint64) (best horn.World, stuck []int32) {
	r := s.newSearcher(make(horn.World, len(guess)), seed)
	if clause := r.start(); clause != nil {
		for e := range clause.Edges {
			stuck = append(stuck, e.Mapping())
		}
		return nil, stuck
	}
	r.approach(ctx, guess)
	r.polish(ctx, steps/4)
	greedy := slices.Clone(r.world)
	for stage := range annealingStages {
		r.temper(r.priors, math.Pow(coldest, float64(stage)/(annealingStages-1)))
		r.run(ctx, nil, steps/2/annealingStages, 1, maxPolishingSweeps)
	}
	r.polish(ctx, steps/4)
	if softened := (horn.Cluster{Priors: r.priors}); softened.LogWeight(greedy) > softened.LogWeight(r.world) {
		r.world = greedy
	}
	for m, reading := range r.world {
		if s.Priors[m][reading] == 0 {
			stuck = append(stuck, int32(m))
		}
	}
	return r.world, stuck
}

func (s *Space) newSearcher(world horn.World, seed uint64) *searcher {
	r := &searcher{s.newWalker(world, seed, Chains), slices.Clone(s.Priors), s.Mentions()}
	for m := range r.priors {
		for reading, prior := range r.priors[m] {
			r.priors[m][reading] = max(prior, forbidden)
		}
	}
	return r
}

// start turns on just the edges that must be, and returns a clause that even this breaks.
func (r *searcher) start() *horn.Clause {
	for m := range int32(len(r.world)) {
		for _, e := range horn.EdgesOf(m) {
			if r.Priors[m].Possible()&^e.Readings() != 0 {
				continue
			}
			if clause := r.raise(m, r.world[m]|e.Bit()); clause != nil {
				return clause
			}
		}
	}
	return nil
}

// raise starts a move that gives a mapping a reading and turns on all that this
// forces. It returns the clause that stands in the way, if any does.
func (r *searcher) raise(m int32, reading uint8) *horn.Clause {
	r.block, r.before = append(r.block[:0], m), append(r.before[:0], r.world[m])
	r.world[m] = reading
	for {
		clause := r.violation()
		if clause == nil || clause.Head == horn.None {
			return clause
		}
		forced := clause.Head.Mapping()
		if !slices.Contains(r.block, forced) {
			r.block, r.before = append(r.block, forced), append(r.before, r.world[forced])
		}
		r.world[forced] |= clause.Head.Bit()
	}
}

func (r *searcher) violation() *horn.Clause {
	for _, m := range slices.Backward(r.block) {
		for _, index := range r.mentions.At(m) {
			if r.steps++; r.world.Breaks(&r.Clauses[index]) {
				return &r.Clauses[index]
			}
		}
	}
	return r.violationInHierarchy()
}

// gain returns the logarithm of what the present move multiplies the world's weight by.
func (r *searcher) gain() (sum float64) {
	for i, m := range r.block {
		sum += math.Log(r.priors[m][r.world[m]] / r.priors[m][r.before[i]])
	}
	return sum
}

// approach takes on as much of a guess as it can, the surest readings first.
func (r *searcher) approach(ctx context.Context, guess horn.World) {
	order, gains := make([]int32, len(guess)), make([]float64, len(guess))
	for m := range order {
		order[m], gains[m] = int32(m), r.priors[m][guess[m]]/r.priors[m][r.world[m]]
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(gains[b], gains[a]) })
	for _, m := range order {
		if ctx.Err() == nil && r.world[m] != guess[m] {
			r.try(m, guess[m])
		}
	}
}

func (r *searcher) try(m int32, reading uint8) {
	if r.raise(m, reading) != nil || r.gain() <= 0 {
		r.settle(false)
	}
}

// polish makes only the moves that lose nothing.
func (r *searcher) polish(ctx context.Context, steps int) {
	r.temper(r.priors, 2)
	for sweep, end := 0, r.work()+steps; ctx.Err() == nil && (sweep == 0 || sweep < maxPolishingSweeps && r.work() < end); sweep++ {
		for m := range int32(len(r.world)) {
			// A better world has a better reading of some mapping, so moves need only start from those that have one.
			if r.world[m] == r.priors[m].Heaviest() {
				continue
			}
			for reading := range uint8(4) {
				if r.priors[m][reading] > r.priors[m][r.world[m]] {
					r.try(m, reading)
				}
			}
			if len(r.neighbours[m]) > 0 {
				r.pickBlock(m)
				r.settle(!math.IsInf(r.redraw(), -1) && r.gain() >= 0)
			}
		}
	}
}

// Runners returns the n best coherent worlds that differ in one mapping from a coherent one, and are no better.
func (s *Space) Runners(world horn.World, n int) (found []horn.Variation) {
	r := s.newSearcher(world, 0)
	var singles []horn.Variation
	for m, best := range r.world {
		for reading := range uint8(4) {
			if prior := r.Priors[m][reading]; reading != best && prior > 0 && prior <= r.Priors[m][best] {
				singles = append(singles, horn.Variation{Changes: []horn.Change{{Mapping: int32(m), Reading: reading}}, Loss: math.Log(r.Priors[m][best] / prior)})
			}
		}
	}
	for _, v := range horn.Fewest(singles, len(singles)) {
		if len(found) == n {
			break
		}
		change := v.Changes[0]
		if r.raise(change.Mapping, change.Reading) == nil && len(r.block) == 1 && r.world[change.Mapping] == change.Reading {
			found = append(found, v)
		}
		r.settle(false)
	}
	return found
}
