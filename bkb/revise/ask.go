package revise

import (
	"context"
	"errors"
	"math"

	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/update"
)

const (
	// What a call of the updating engine is taken to cost, in table operations:
	// if it is exact, if it finds the part too large, and if it estimates.
	callWork, callWorkPerRule = 1e5, 3e3
	refusalWork, estimateWork = 5e8, 1e9
	// casualBytes bounds, through its memory, the time of a call that the search can do without.
	casualBytes = 64 << 20
)

// An answer is what the updating engine says of a part under some facts.
type answer struct {
	logZ               float64 // −Inf if they are impossible, or the engine refused
	beliefs            []update.Belief
	estimated, refused bool
	work               float64
}

func (b *board) callWork() float64 { return callWork + callWorkPerRule*float64(b.part.Size()) }

// ask weighs the worlds of the part in which the facts hold, and finds the
// probability of the targets among them. It resorts to an estimate only if the answer is needed.
func (b *board) ask(facts, targets []program.Literal, needed bool) (answer, error) {
	c := newCopy()
	c.add(b.part, nil)
	for _, fact := range facts {
		c.forbid(fact.Not())
	}
	var q update.Query
	for _, target := range targets {
		q.Targets = append(q.Targets, c.node(target))
	}
	ctx, options := b.ranker.ctx, b.ranker.updating
	if options.Memory = int64(b.bytes); !needed {
		options.Memory, options.ExactOnly = min(options.Memory, casualBytes), true
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, b.ranker.hurryAt)
		defer cancel()
	}
	a := answer{logZ: math.Inf(-1), work: b.callWork()}
	result, err := b.ranker.engine.Beliefs(ctx, c.BKB, q, options)
	var tooLarge *update.TooLargeError
	switch {
	case errors.As(err, &tooLarge) || errors.Is(err, context.DeadlineExceeded) && b.ranker.ctx.Err() == nil:
		a.work, a.refused = refusalWork, true
	case err != nil:
		return a, err
	case len(result.Inconsistent) == 0:
		a.logZ, a.beliefs, a.estimated = result.LogConsistent, result.Beliefs, !result.Exact
	}
	if a.estimated {
		a.work = estimateWork
	}
	return a, nil
}
