// Package sample solves a program by making its worlds: all of them where they
// are few, and otherwise a weighted sample.
//
// [Estimate] is sequential Monte Carlo. A population of worlds grows one
// variable at a time and is resampled whenever the constraints have thinned it,
// so the cost of many constraints adds up rather than multiplies. Belief
// propagation looks ahead, and leads each choice towards unlikely evidence; the
// weights correct for whatever it gets wrong. Intervals rest on how many
// independent ancestors the final population has.
package sample

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bko/bko/bkb/internal/program"
)

// Options bound an estimate. The result does not depend on Workers.
type Options struct {
	Seed, Stream uint64
	Work         float64       // about one unit for each variable, rule and condition of each world
	Time         time.Duration // if not 0, fewer worlds are made where Work would take longer
	Bytes        float64
	Workers      int
}

// A Result holds ln Z and the probability of each target. If no world has any
// weight, LogZ is −Inf and there are no targets.
type Result struct {
	LogZ    float64
	Targets []Interval
}

// An Interval is an estimate with its 99% bounds.
type Interval struct{ P, Low, High float64 }

const (
	minSamples = 64
	maxSamples = 1 << 18
	minIslands = 4 // populations that can run side by side
	// A population takes no more memory than this.
	maxIslandBytes = 1 << 27
	// A trial of a guide gets this fraction of the samples.
	trialShare = 16
)

// Estimate samples p, which has no constant targets.
func Estimate(ctx context.Context, p *program.Program, options Options) (*Result, error) {
	e := estimator{itinerary: newItinerary(p), ctx: ctx, options: options}
	samples := int(min(max(options.Work/cost(p), minSamples), maxSamples))
	if options.Time > 0 {
		samples = min(samples, e.affordable())
	}
	best, err := e.chooseGuide(samples / trialShare)
	if err != nil {
		return nil, err
	}
	t, made, err := e.run(best, samples, minIslands)
	if err != nil {
		return nil, err
	}
	return t.result(made), nil
}

type estimator struct {
	*itinerary
	ctx     context.Context
	options Options
	islands uint64 // so far; each has its own random stream
}

// affordable times a few worlds, and returns a power of two of them that fits into the time allowed.
func (e *estimator) affordable() int {
	const probes = 4
	w, start := newWalker(e.itinerary), time.Now()
	w.world = make([]byte, len(e.Owner))
	fastest := time.Hour
	for range probes {
		w.restart()
		for index := range e.steps {
			w.walk(index, index+1)
			w.collect()
		}
		fastest, start = min(fastest, time.Since(start)), time.Now()
	}
	slowdown := time.Duration(2)
	if e.bound > 0 {
		slowdown = 4 // for guides, trials and resampling
	}
	samples := minSamples / 4
	for samples < maxSamples && time.Duration(2*samples)*slowdown*fastest < e.options.Time {
		samples *= 2
	}
	return samples
}

// chooseGuide tries following belief propagation more and less closely. It
// takes the loosest guide that is not much worse than the best: one that is too
// sure of itself overlooks worlds, and no interval would show it.
func (e *estimator) chooseGuide(samples int) (*guide, error) {
	if e.bound == 0 {
		return nil, nil
	}
	messages, err := propagate(e.ctx, e.itinerary, min(8, 1+samples/16))
	if err != nil {
		return nil, err
	}
	var chosen *guide
	best := 0.0
	for _, strength := range [...]float64{1, 0.75, 0.5, 0} {
		g := messages.guide(strength)
		t, _, err := e.run(g, samples, 1)
		if err != nil {
			return nil, err
		}
		// Few families can be luck, so those of a looser guide must be more than a handful.
		if best = max(best, t.families()); chosen == nil || t.families() >= min(best, best/4+minFamilies) && best > 0 {
			chosen = g
		}
	}
	return chosen, nil
}

// run makes about this many worlds, in independent populations, and returns how many.
func (e *estimator) run(g *guide, samples, islands int) (*tally, int, error) {
	bytes := min(maxIslandBytes, e.options.Bytes/minIslands)
	size := max(1, samples/islands)
	if e.bound > 0 {
		size = max(1, min(size, int(bytes/float64(len(e.Owner)+particleBytes))))
	}
	islands = max(1, samples/size)
	total := newTally(len(e.Targets))
	for done := 0; done < islands; done += minIslands {
		tallies := make([]*tally, min(minIslands, islands-done))
		var group errgroup.Group
		group.SetLimit(max(1, e.options.Workers))
		for i := range tallies {
			w := newWalker(e.itinerary)
			e.islands++
			w.random.Seed(mix(e.options.Seed), mix(e.options.Stream<<32+e.islands))
			group.Go(func() (err error) {
				tallies[i], err = grow(e.ctx, w, g, size)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, 0, err
		}
		for _, t := range tallies {
			total.merge(t)
		}
	}
	return total, islands * size, nil
}

// mix spreads neighbouring seeds apart.
func mix(x uint64) uint64 {
	x = (x ^ x>>30 + 1) * 0xbf58476d1ce4e5b9
	return (x ^ x>>27) * 0x94d049bb133111eb
}
