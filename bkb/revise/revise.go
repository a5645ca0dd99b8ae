// Package revise ranks the worlds of a Bayesian Knowledge Base.
//
// The weight of a world is the sum over all the ways in which it comes about, so
// two rules that lead to one world add up, and nothing supports itself.
//
// [Worlds] splits the model into independent parts, ranks each, and merges the
// lists best first. Within a part it searches by upper bounds from max-product
// bucket elimination. The bounds are exact for a narrow part whose cycles are
// small. Otherwise they come from mini-buckets, and from letting a cycle support
// itself; package update then weighs what the search finds. The work is limited,
// and a ranking says whether it is proven.
package revise

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/update"
)

// MaxTop is the most worlds that one query may ask for.
const MaxTop = 1_000_000

// A Query asks for the most probable assignments of a state, or of unknown, to
// some variables. All other variables are summed out.
type Query struct {
	Given []bkb.INode // keeps the worlds that derive all of these
	Over  []bkb.Variable
	// Complete ranks only the assignments that leave nothing of Over unknown.
	// It does not change their probabilities.
	Complete bool
	Top      int // how many are wanted; 0 means one
}

// Options bound the work. The zero value is ready to use.
type Options struct {
	// ExactOnly refuses estimates of probabilities, but not a ranking that is
	// unproven. Progress hears of the parts that are ranked.
	update.Options
	// Engine, if not nil, lends the plans that it has made for other queries.
	Engine *update.Engine
	// Effort scales the work that may go into a proof. 0 means 1, which is some
	// seconds. Whatever the work done, the search for a proof ends after 30 seconds
	// times any Effort above 1, or halfway to the context's deadline.
	Effort float64
}

// A Ranking answers a Query.
type Ranking struct {
	// Worlds are the best first, and all possible. They are fewer than asked for
	// if there are no more, or if an unproven search found no more.
	Worlds []World
	// Proven is set if no world that is left out is more probable than one that is listed.
	Proven bool
	// Exact is set if no number here is an estimate.
	Exact bool
	// These are as in [update.Result].
	LogEvidence, LogConsistent float64
	Inconsistent               [][]int
}

// A World is an assignment to the variables of a query.
type World struct {
	// Derived lists the I-nodes that hold, in the order of [Query.Over]. A
	// variable with none is unknown; a Hypothetical one may have two.
	Derived     []bkb.INode
	Probability float64 // given the evidence; it may be too small for a float64
	LogJoint    float64 // ln P(world, evidence), among the consistent worlds
}

// ErrNoneFound reports that the limits ended the search before it had found any
// world, or shown that there is none.
var ErrNoneFound = errors.New("the model is too large to find a possible world within the limits")

// Worlds answers a query. Besides [ErrNoneFound] and the errors of
// [update.Engine.Beliefs], it returns [update.ErrUndefined] if the query depends
// on a part of the model that has no consistent world.
func Worlds(ctx context.Context, kb *bkb.BKB, q Query, options Options) (*Ranking, error) {
	return newTask(ctx, options, max(q.Top, 1)).answer(ctx, kb, q)
}

func (t *task) answer(ctx context.Context, kb *bkb.BKB, q Query) (*Ranking, error) {
	nodes, err := q.nodes(kb)
	if err != nil {
		return nil, err
	}
	p, apart, err := relevant(ctx, kb, program.Question{Targets: nodes, Given: q.Given})
	if err != nil {
		return nil, err
	}
	if err := t.checkRoom(p); err != nil {
		return nil, err
	}
	if q.Complete {
		requireKnown(p, kb, nodes)
	}
	var scale normaliser
	group, shared := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		scale, err = t.normalise(ctx, kb, update.Query{Targets: nodes, Given: q.Given}, apart)
		return err
	})
	found, err := t.rank(shared, p)
	if err = cmp.Or(group.Wait(), err); err != nil {
		return nil, err
	}
	proven, exact := found.quality()
	r := &Ranking{
		Proven: proven, Exact: exact && scale.Exact,
		LogEvidence: scale.LogEvidence, LogConsistent: scale.LogConsistent, Inconsistent: scale.Inconsistent,
	}
	for holds, weight := range found.best(t.top) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		posterior := min(0, weight-scale.logZ)
		r.Worlds = append(r.Worlds, World{chosen(nodes, holds), math.Exp(posterior), posterior + r.LogEvidence})
	}
	if len(r.Worlds) == 0 && !r.Proven {
		return nil, ErrNoneFound
	}
	return r, nil
}

// checkRoom refuses a list of worlds that would not fit in memory.
func (t *task) checkRoom(p *program.Program) error {
	const bytesPerTarget = 4
	worlds := 1.0
	for _, target := range p.Targets {
		if !target.Constant() {
			worlds = min(2*worlds, float64(t.top))
		}
	}
	if fit := max(1, math.Floor(t.bytes/bytesPerTarget/float64(len(p.Targets)))); worlds > fit {
		return fmt.Errorf("%d worlds of this size do not fit in memory: ask for %.0f or fewer, or rank fewer statements", t.top, fit)
	}
	return nil
}

// nodes returns the I-nodes of the ranked variables, each once.
func (q Query) nodes(kb *bkb.BKB) ([]bkb.INode, error) {
	if q.Top < 0 || q.Top > MaxTop {
		return nil, fmt.Errorf("cannot rank %d worlds: ask for 1 to %d", q.Top, MaxTop)
	}
	nodes, seen := make([]bkb.INode, 0, 2*len(q.Over)), make([]bool, kb.NumVariables())
	for _, v := range q.Over {
		if v < 0 || int(v) >= len(seen) || kb.NumStates(v) == 0 {
			return nil, fmt.Errorf("variable %d is not among the %d of the BKB, or has no states", v, len(seen))
		}
		for state := 0; !seen[v] && state < kb.NumStates(v); state++ {
			nodes = append(nodes, kb.INode(v, state))
		}
		seen[v] = true
	}
	return nodes, nil
}

func chosen(nodes []bkb.INode, holds []bool) (derived []bkb.INode) {
	for i, node := range nodes {
		if holds[i] {
			derived = append(derived, node)
		}
	}
	return derived
}

// requireKnown forbids the worlds in which a variable has none of its nodes, which are the targets of p.
func requireKnown(p *program.Program, kb *bkb.BKB, nodes []bkb.INode) {
	var unknown []program.Literal
	for first := 0; first < len(nodes); first += kb.NumStates(kb.Variable(nodes[first])) {
		states := p.Targets[first:][:kb.NumStates(kb.Variable(nodes[first]))]
		if slices.Contains(states, program.Always) {
			continue
		}
		unknown = unknown[:0]
		for _, state := range states {
			if state != program.Never {
				unknown = append(unknown, state.Not())
			}
		}
		slices.Sort(unknown)
		p.Constrain(1, slices.Compact(unknown)...)
	}
}
