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

// cost returns the work of making one world.
func cost(p *program.Program) float64 { return float64(p.Size() + len(p.Owner) + 8*len(p.Tables) + 1) }

// List goes through every world of p, and returns exact results. It returns
// nil if that would take more work than limit.
func List(ctx context.Context, p *program.Program, limit float64) (*Result, error) {
	paths := limit / cost(p)
	if paths < 1 {
		return nil, nil
	}
	w, t := newWalker(newItinerary(p)), newTally(len(p.Targets))
	if w.world = make([]byte, len(p.Owner)); w.seemsToHaveMore(paths) {
		return nil, nil
	}
	w.trail = &trail{}
	for more := true; more; more = w.trail.advance() {
		if paths--; paths < 0 || ctx.Err() != nil {
			return nil, ctx.Err()
		}
		w.restart()
		w.walk(0, len(w.steps))
		t.add(w, w.collect())
		t.endFamily()
	}
	return t.result(1), nil
}

// seemsToHaveMore guesses the number of paths from random ones, as Knuth does for
// a search tree. Their mean is mostly too low, so the highest guess counts.
func (w *walker) seemsToHaveMore(paths float64) bool {
	w.trail = &trail{random: rand.New(rand.NewPCG(1, 1))}
	guess := 1.0
	for probe := 0.0; probe < 8+min(guess, paths/256); probe++ {
		w.trail.forks, w.trail.next = w.trail.forks[:0], 0
		w.restart()
		w.walk(0, len(w.steps))
		w.collect()
		own := 1.0
		for _, f := range w.trail.forks {
			own *= float64(f.branches)
		}
		if guess = max(guess, own); guess > 4*paths {
			return true
		}
	}
	return false
}
