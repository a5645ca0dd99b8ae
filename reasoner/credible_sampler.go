package reasoner

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/estimate"
)

// maxStratified bounds the values that are laid out beforehand. Stratifying pays
// where an answer rests on few counts; the counts beyond this are drawn plainly.
const maxStratified = 1 << 17

// A tallySampler draws from the tallies' Dirichlet distributions, by breaking a
// stick: each rule takes a Beta-distributed part of what those before it left.
// The draws are a Latin hypercube, so that each part covers its quantiles evenly.
type tallySampler struct {
	tallies [][]stickBreak
	draws   int
	seed    uint64
}

type stickBreak struct {
	ref    bko.Ref
	part   estimate.Beta
	byDraw []float64 // nil where it is not stratified
}

func newTallySampler(tallies []bko.Tally, draws int, seed uint64) *tallySampler {
	s := &tallySampler{draws: draws, seed: seed}
	random, room := rand.New(rand.NewPCG(seed, 0)), maxStratified
	for _, tally := range tallies {
		breaks := make([]stickBreak, len(tally.Refs))
		for i, ref := range tally.Refs {
			b := &breaks[i]
			b.ref, b.part = ref, estimate.Beta{Alpha: tally.Alpha[i], Beta: floats.Sum(tally.Alpha[i+1:])}
			if room -= draws; room >= 0 {
				for _, stratum := range random.Perm(draws) {
					b.byDraw = append(b.byDraw, b.part.Quantile((float64(stratum)+0.5)/float64(draws)))
				}
			}
		}
		s.tallies = append(s.tallies, breaks)
	}
	return s
}

// probabilities returns the numbers of one draw. They depend only on it and the seed.
func (s *tallySampler) probabilities(draw int) map[bko.Ref]float64 {
	drawn, source := map[bko.Ref]float64{}, rand.NewPCG(s.seed, uint64(draw)+1)
	for _, breaks := range s.tallies {
		left := 1.0
		for _, b := range breaks {
			part := 1.0
			if b.byDraw != nil {
				part = b.byDraw[draw]
			} else if b.part.Beta > 0 {
				part = distuv.Beta{Alpha: b.part.Alpha, Beta: b.part.Beta, Src: source}.Rand()
			}
			drawn[b.ref], left = left*part, left*(1-part)
		}
	}
	return drawn
}
