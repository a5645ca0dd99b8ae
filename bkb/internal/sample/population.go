package sample

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
)

// A particle is one world of a population.
type particle struct {
	world     []byte
	logWeight float64
	lookahead float64 // what the guide expects the remaining constraints to add to logWeight
	family    int     // the first particle that it descends from
}

// particleBytes is the memory of a particle besides its world.
const particleBytes = 80

// grow makes a population, and tallies it.
func grow(ctx context.Context, w *walker, g *guide, size int) (*tally, error) {
	t := newTally(len(w.Targets))
	particles, err := meetConstraints(ctx, w, g, size)
	if err != nil {
		return nil, err
	}
	w.guide = nil // what is left has no constraint to be led to
	if w.bound == 0 {
		w.world = make([]byte, len(w.Owner))
	}
	for i := range size {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		logWeight := 0.0
		if w.bound == 0 {
			w.restart()
		} else {
			w.world, logWeight = particles[i].world, particles[i].logWeight
		}
		if !math.IsInf(logWeight, -1) {
			w.walk(w.bound, len(w.steps))
			t.add(w, logWeight+w.collect())
		}
		if i+1 >= len(particles) || particles[i+1].family != particles[i].family {
			t.endFamily()
		}
	}
	return t, nil
}

// meetConstraints takes a population through the bound steps, and sorts it by family.
func meetConstraints(ctx context.Context, w *walker, g *guide, size int) ([]particle, error) {
	if w.bound == 0 {
		return nil, nil
	}
	w.guide = g
	particles, worlds := make([]particle, size), bytes.Repeat([]byte{unvisited}, size*len(w.Owner))
	for i := range particles {
		particles[i] = particle{world: worlds[i*len(w.Owner):][:len(w.Owner)], family: i}
	}
	weights := make([]float64, size)
	for from := 0; from < w.bound; {
		to := w.endOfStage(from)
		for i := range particles {
			if i%64 == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if p := &particles[i]; !math.IsInf(p.logWeight, -1) {
				w.world, w.lookahead = p.world, 0
				w.walk(from, to)
				p.logWeight += w.collect()
				p.lookahead += w.lookahead + g.lookahead(p.world, from, to)
			}
		}
		if from = to; from < w.bound {
			resample(w, particles, weights)
		}
	}
	slices.SortStableFunc(particles, func(a, b particle) int { return cmp.Compare(a.family, b.family) })
	return particles, nil
}

// endOfStage returns the step before which the population is next looked at.
func (it *itinerary) endOfStage(from int) int {
	const stage, lazyStep, check = 48, 16, 4
	to := from
	for load := 0; to < it.bound && load < stage; to++ {
		if load += 1 + check*min(2, len(it.checks.At(int32(to)))); it.steps[to].atom != none {
			load += lazyStep
		}
	}
	return to
}

// resample replaces unpromising particles by copies of promising ones, if they have become too uneven.
func resample(w *walker, particles []particle, weights []float64) {
	highest := math.Inf(-1)
	for i, p := range particles {
		weights[i] = p.logWeight + p.lookahead
		highest = max(highest, weights[i])
	}
	var sum, squares float64
	for i := range weights {
		weights[i] = math.Exp(weights[i] - highest)
		sum, squares = sum+weights[i], squares+weights[i]*weights[i]
	}
	n := float64(len(particles))
	if math.IsInf(highest, -1) || sum*sum > squares*n/2 {
		return
	}
	// Systematic resampling turns each weight into a number of copies.
	position, made := w.uniform(), 0.0
	for i := range weights {
		position += weights[i] * n / sum
		weights[i] = min(math.Floor(position), n) - made
		made += weights[i]
		if particles[i].logWeight = highest + math.Log(sum/n) - particles[i].lookahead; weights[i] == 0 {
			particles[i].logWeight = math.Inf(-1)
		}
	}
	vacant := 0
	for i, copies := range weights {
		for ; copies > 1; copies-- {
			for weights[vacant] != 0 {
				vacant++
			}
			world := particles[vacant].world
			copy(world, particles[i].world)
			particles[vacant] = particles[i]
			particles[vacant].world = world
			vacant++
		}
	}
}
