package revise

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/revise/internal/heap"
	"github.com/bko/bko/bkb/update"
)

// What a call of the updating engine is taken to cost, in table operations.
const (
	callWork, callWorkPerRule = 1e5, 3e3
	estimateWork              = 2e9
)

// A board collects the outcomes of one part, however they are found. It is a [bucket.Goal].
type board struct {
	ranker  *ranker
	part    *program.Program
	model   *model
	options update.Options

	outcomes []outcome
	seen     map[string]bool
	floor    heap.Floor
	exact    bool // no weight so far was estimated, or beyond the engine
	holds    []byte
	splitter *splitter
}

func (b *board) reset(r *ranker, p *program.Program, top int, bytes float64) {
	b.ranker, b.part, b.options = r, p, r.updating
	b.options.Memory = int64(bytes)
	b.outcomes, b.exact, b.splitter = b.outcomes[:0], true, nil
	b.floor.Reset(top)
	if b.seen == nil || len(b.seen) > 64 {
		b.seen = map[string]bool{}
	}
	clear(b.seen)
}

func (b *board) Top() int       { return b.floor.Count }
func (b *board) Floor() float64 { return b.floor.Level() - b.model.logScale }
func (b *board) Bounded() bool  { return b.model.bounded }
func (b *board) Hurried() bool  { return time.Now().After(b.ranker.hurryAt) }

func (b *board) Offer(states []int32, weight float64, partial bool) (work float64, err error) {
	b.holds = b.holds[:0]
	for _, t := range b.model.tests {
		b.holds = append(b.holds, bit(t.Holds(states[t.Variable])))
	}
	if b.seen[string(b.holds)] {
		return 0, nil
	}
	o := outcome{holds: string(b.holds), weight: weight + b.model.logScale}
	if partial || b.model.bounded {
		var facts []program.Literal
		for i, target := range b.part.Targets {
			if o.holds[i] == 0 {
				target = target.Not()
			}
			facts = append(facts, target)
		}
		answer, err := b.ask(facts, nil)
		if err != nil {
			return 0, err
		}
		o.weight, o.estimated, work = answer.logZ, answer.estimated, answer.work
	}
	b.add(o)
	return work, nil
}

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}

func (b *board) add(o outcome) {
	if !b.seen[o.holds] && o.weight > b.floor.Level() {
		b.outcomes = append(b.outcomes, o)
		b.floor.Add(o.weight)
	}
	b.seen[o.holds] = true
}

func (b *board) list(proven bool) list {
	slices.SortStableFunc(b.outcomes, func(x, y outcome) int { return cmp.Compare(y.weight, x.weight) })
	best := slices.Clone(b.outcomes[:min(len(b.outcomes), b.Top())])
	return list{best, proven && b.exact, !slices.ContainsFunc(best, func(o outcome) bool { return o.estimated })}
}

// An answer is what the updating engine says of a part under some facts.
type answer struct {
	logZ      float64 // −Inf if they are impossible, or beyond the engine
	beliefs   []update.Belief
	estimated bool
	work      float64
}

// ask weighs the worlds of the part in which the facts hold, and finds the probability of the targets among them.
func (b *board) ask(facts, targets []program.Literal) (answer, error) {
	c := newCopy()
	c.add(b.part, nil)
	for _, fact := range facts {
		c.forbid(fact.Not())
	}
	var q update.Query
	for _, target := range targets {
		q.Targets = append(q.Targets, c.node(target))
	}
	a := answer{logZ: math.Inf(-1), work: callWork + callWorkPerRule*float64(b.part.Size())}
	result, err := b.ranker.engine.Beliefs(b.ranker.ctx, c.BKB, q, b.options)
	var tooLarge *update.TooLargeError
	switch {
	case errors.As(err, &tooLarge):
		a.estimated = true
	case err != nil:
		return a, err
	case len(result.Inconsistent) == 0:
		a.logZ, a.beliefs, a.estimated = result.LogConsistent, result.Beliefs, !result.Exact
	}
	if a.estimated {
		b.exact, a.work = false, estimateWork
	}
	return a, nil
}
