package revise

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/revise/internal/bucket"
	"github.com/bko/bko/bkb/revise/internal/heap"
)

// A board collects the outcomes of one part, however they are found. It is a [bucket.Goal].
type board struct {
	ranker *ranker
	part   *program.Program
	model  *model
	least  float64 // the weight that an outcome must pass to be of use
	bytes  float64

	outcomes []outcome
	seen     map[string]bool // whether the weight is exact
	floor    heap.Floor
	missed   float64 // the highest bound of an offer that could not be weighed exactly
	holds    []byte
	splitter *splitter
}

func (b *board) reset(r *ranker, p *program.Program, want request, bytes float64) {
	b.ranker, b.part, b.least, b.bytes = r, p, want.least, bytes
	b.outcomes, b.missed, b.splitter = b.outcomes[:0], math.Inf(-1), nil
	b.floor.Reset(want.top, want.least)
	if b.seen == nil || len(b.seen) > 64 {
		b.seen = map[string]bool{}
	}
	clear(b.seen)
}

func (b *board) Top() int       { return b.floor.Count() }
func (b *board) Floor() float64 { return b.floor.Level() - b.model.logScale }
func (b *board) Bounded() bool  { return b.model.bounded }
func (b *board) Hurried() bool  { return time.Now().After(b.ranker.hurryAt) }

func (b *board) Offer(states []int32, weight float64, partial bool) (work float64, err error) {
	b.holds = b.holds[:0]
	for _, t := range b.model.tests {
		b.holds = append(b.holds, bit(t.Holds(states[t.Variable])))
	}
	exact, seen := b.seen[string(b.holds)]
	if exact {
		return 0, nil
	}
	o := outcome{holds: string(b.holds), weight: weight + b.model.logScale}
	if !partial && !b.model.bounded {
		b.add(o)
		return 0, nil
	}
	if !seen {
		answer, err := b.ask(b.facts(o), nil, len(b.outcomes) == 0)
		if err != nil {
			return 0, err
		}
		exact, work = !answer.estimated && !answer.refused, answer.work
		b.add(outcome{o.holds, answer.logZ, !exact})
	}
	if !exact && !partial {
		b.missed = max(b.missed, o.weight)
	}
	return work, nil
}

// facts returns the literals that hold in an outcome.
func (b *board) facts(o outcome) []program.Literal {
	facts := slices.Clone(b.part.Targets)
	for i, target := range facts {
		if o.holds[i] == 0 {
			facts[i] = target.Not()
		}
	}
	return facts
}

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}

// add puts a new outcome on the board, or replaces an estimate.
func (b *board) add(o outcome) {
	exact, seen := b.seen[o.holds]
	if exact {
		return
	}
	if b.seen[o.holds] = !o.estimated; seen {
		b.outcomes = slices.DeleteFunc(b.outcomes, func(old outcome) bool { return old.holds == o.holds })
		b.floor.Reset(b.Top(), b.least)
		for _, each := range b.outcomes {
			b.floor.Add(each.weight)
		}
	}
	if !math.IsInf(o.weight, -1) {
		b.outcomes = append(b.outcomes, o)
		b.floor.Add(o.weight)
	}
}

// solve searches the model by its bounds.
func (b *board) solve(limits bucket.Limits) (proven, weighed bool, err error) {
	proven, weighed, err = bucket.Solve(b.ranker.ctx, b.model.Structure, b.model.tables, b, limits)
	return proven && !bucket.Passes(b.missed, b.floor.Level()), weighed, err
}

func (b *board) list(proven bool) list {
	slices.SortStableFunc(b.outcomes, func(x, y outcome) int { return cmp.Compare(y.weight, x.weight) })
	best := slices.Clone(b.outcomes[:min(len(b.outcomes), b.Top())])
	exact := !slices.ContainsFunc(best, func(o outcome) bool { return o.estimated })
	return list{best, proven && exact, exact}
}
