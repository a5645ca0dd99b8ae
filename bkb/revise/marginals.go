package revise

import (
	"cmp"
	"math"
	"slices"

	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/revise/internal/bucket"
	"github.com/bko/bko/bkb/revise/internal/heap"
)

// factsPerCall is about how many targets one call of the updating engine settles.
const factsPerCall = 4

// A splitter searches by the plainest bound: no outcome weighs more than a set
// of outcomes that holds it. It needs nothing but marginals, so it works on any
// part that the updating engine can take, and it never meets a dead end.
type splitter struct {
	open    heap.Heap[*fact] // sets of outcomes, by their bounds
	sides   []program.Literal
	pending *fact // the descent that the last turn's work did not finish
	bound   float64
	credit  float64 // the work that it may still do
	missed  float64 // the highest bound of a set that could not be weighed exactly
}

// A fact and those before it select a set of outcomes.
type fact struct {
	before  *fact
	literal program.Literal
}

func (f *fact) all() (literals []program.Literal) {
	for ; f != nil; f = f.before {
		literals = append(literals, f.literal)
	}
	return literals
}

// splitByMarginals goes on from where it last stopped, and reports whether the board is now proven.
func (b *board) splitByMarginals(work float64) (proven bool, err error) {
	if b.splitter == nil {
		b.splitter = &splitter{missed: math.Inf(-1)}
		for _, target := range b.part.Targets {
			b.splitter.sides = append(b.splitter.sides, target, target.Not())
		}
	}
	s := b.splitter
	s.credit += work
	if descent := b.callWork() * float64(len(b.part.Targets)) / factsPerCall; s.pending == nil && len(b.outcomes) > 0 && descent > s.credit {
		return false, nil
	}
	for {
		if !bucket.Passes(s.bound, b.floor.Level()) {
			if !bucket.Passes(s.open.Best(), b.floor.Level()) {
				return !bucket.Passes(s.missed, b.floor.Level()), nil
			}
			s.bound, s.pending = s.open.Pop()
		}
		if s.pending != nil && (s.credit < 0 && len(b.outcomes) > 0 || b.Hurried()) {
			return false, nil
		}
		a, err := b.ask(s.pending.all(), s.sides, len(b.outcomes) < b.Top())
		if err != nil {
			return false, err
		}
		if s.credit -= a.work; a.estimated || a.refused {
			s.missed = max(s.missed, s.bound)
		}
		if s.bound = a.logZ; bucket.Passes(s.bound, b.floor.Level()) {
			b.narrow(a)
		}
	}
}

// narrow adds facts to the pending set, and sets aside the outcomes that deny
// them. Once it holds no more than two outcomes, they go on the board.
func (b *board) narrow(a answer) {
	s := b.splitter
	type leaning struct {
		target  int
		literal program.Literal
		doubt   float64 // the probability of its opposite
	}
	var doubtful []leaning
	b.holds = b.holds[:0]
	for i, target := range b.part.Targets {
		yes, no := a.beliefs[2*i].P, a.beliefs[2*i+1].P
		if b.holds = append(b.holds, bit(yes > no)); yes <= no {
			target = target.Not()
		}
		if doubt := min(yes, no); doubt > 0 {
			doubtful = append(doubtful, leaning{i, target, doubt})
		}
	}
	if len(doubtful) <= 1 {
		weight := a.logZ
		for _, l := range doubtful {
			b.holds[l.target] ^= 1
			b.add(outcome{string(b.holds), a.logZ + math.Log(l.doubt), a.estimated})
			b.holds[l.target] ^= 1
			weight += math.Log1p(-l.doubt)
		}
		b.add(outcome{string(b.holds), weight, a.estimated})
		s.bound = math.Inf(-1)
		return
	}
	slices.SortStableFunc(doubtful, func(x, y leaning) int { return cmp.Compare(x.doubt, y.doubt) })
	// Every outcome takes one side of the most doubtful target.
	ceiling := math.Log1p(-doubtful[len(doubtful)-1].doubt)
	s.bound += ceiling
	// Facts whose doubts sum to less than 1 can hold together.
	for room := 0.99; len(doubtful) > 0 && doubtful[0].doubt < room; doubtful = doubtful[1:] {
		l := doubtful[0]
		s.open.Push(a.logZ+min(ceiling, math.Log(l.doubt)), &fact{s.pending, l.literal.Not()})
		s.pending, room = &fact{s.pending, l.literal}, room-l.doubt
	}
}
