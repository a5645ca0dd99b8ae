package sample

import (
	"context"
	"math/rand/v2"

	"github.com/bko/bko/bkb/internal/program"
)

// A trail steers a walker down one path of the tree of its decisions.
type trail struct {
	forks []fork
	next  int
	// random, if set, chooses at each new fork in place of taking the first branch.
	random *rand.Rand
}

type fork struct{ branch, branches int }

// decide returns one of the values whose chance is not 0.
func (t *trail) decide(chances []float64, possible int) int {
	if t.next == len(t.forks) {
		t.forks = append(t.forks, fork{0, possible})
		if t.random != nil {
			t.forks[t.next].branch = t.random.IntN(possible)
		}
	}
	skip := t.forks[t.next].branch
	t.next++
	for value := 0; ; value++ {
		if chances[value] > 0 {
			if skip--; skip < 0 {
				return value
			}
		}
	}
}

// advance moves on to the next path, and reports whether there is one.
func (t *trail) advance() bool {
	t.next = 0
	for n := len(t.forks); n > 0; n-- {
		if f := &t.forks[n-1]; f.branch+1 < f.branches {
			f.branch++
			t.forks = t.forks[:n]
			return true
		}
	}
	return false
}

func (w *walker) restart() {
	for atom := range w.world {
		w.world[atom] = unvisited
	}
}

func newLister(p *program.Program) *walker {
	w := newWalker(newItinerary(p))
	w.world, w.trail = make([]byte, len(p.Owner)), &trail{}
	return w
}

// cost returns the work of making one world.
func cost(p *program.Program) float64 { return float64(p.Size() + len(p.Owner) + 8*len(p.Tables) + 1) }

// ListingCost returns about how much work [List] takes, or 0 if that may pass limit.
// It is Knuth's estimate of the size of a tree, from random paths.
func ListingCost(p *program.Program, limit float64) float64 {
	const probes = 32
	w, work := newLister(p), 0.0
	w.trail.random = rand.New(rand.NewPCG(1, 1))
	for range probes {
		w.trail.forks, w.trail.next = w.trail.forks[:0], 0
		w.restart()
		w.walk(0, len(w.steps))
		w.collect()
		paths := 1.0
		for _, f := range w.trail.forks {
			paths *= float64(f.branches)
		}
		if work += paths * cost(p) / probes; work > limit {
			return 0
		}
	}
	return work
}

// List goes through every world of p, and returns exact results.
func List(ctx context.Context, p *program.Program) (Result, error) {
	w, t := newLister(p), newTally(len(p.Targets))
	for more := true; more; more = w.trail.advance() {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		w.restart()
		w.walk(0, len(w.steps))
		t.add(w, w.collect())
		t.endFamily()
	}
	return t.result(1), nil
}
