package revise

import (
	"context"
	"errors"

	"github.com/bko/bko/bkb/internal/lower"
	"github.com/bko/bko/bkb/internal/order"
	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/revise/internal/bucket"
)

const (
	// smallTables is the most entries in a part whose zeros are not worth a look.
	smallTables = 2000
	// The most shapes that a ranker remembers, and tapes for one shape.
	maxShapes, maxTapes = 256, 8
	// fewTargets have so few outcomes that bounds save nothing.
	fewTargets = 4
	// firstTurn is the part of the work with which two methods start to take turns.
	firstTurn = 1.0 / 512
)

// A ranker ranks one part after another, in one goroutine.
type ranker struct {
	*task
	ctx    context.Context
	shapes map[string][]*shape
	key    []byte
	values []float64
	board  board
}

// A shape serves all small parts that differ only in their weights, and fit its tape.
type shape struct {
	lowered *lower.Model
	model   *model
	plan    *bucket.Plan
}

func newRanker(ctx context.Context, t *task) *ranker {
	return &ranker{task: t, ctx: ctx, shapes: map[string][]*shape{}}
}

// rank improves on the list that is known for a part.
func (r *ranker) rank(p *program.Program, want request, known list) (list, error) {
	limits := bucket.Limits{Work: max(leastWork, want.share*r.work), Bytes: max(leastBytes, want.share*r.bytes), Threads: r.updating.Workers}
	r.board.reset(r, p, want, limits.Bytes)
	for _, o := range known.outcomes {
		r.board.add(o)
	}
	proven, err := r.fill(p, limits)
	return r.board.list(proven), err
}

// fill puts the best outcomes of p on the board, and reports whether they are proven.
func (r *ranker) fill(p *program.Program, limits bucket.Limits) (bool, error) {
	if r.methods.noBounds {
		return r.board.splitByMarginals(limits.Work)
	}
	s, err := r.shapeOf(p)
	if err != nil {
		return false, err
	}
	m := s.model
	if s.plan != nil {
		r.board.model = m
		return s.plan.Search(r.ctx, m.tables, &r.board, limits)
	}
	if m == nil && len(p.Targets) > fewTargets {
		if m, err = r.relax(p); err != nil {
			return false, err
		}
	}
	switch r.board.model = m; {
	case m == nil || len(p.Targets) == 0:
		return r.board.splitByMarginals(limits.Work)
	case !m.reduce():
		return true, nil
	case m.bounded:
		return r.takeTurns(limits)
	}
	proven, weighed, err := r.board.solve(limits)
	if err != nil || proven || weighed && len(r.board.outcomes) > 0 {
		return proven, err
	}
	return r.board.splitByMarginals(limits.Work / 2)
}

// takeTurns tries both ways to rank a part with large cycles. Bounds do well
// where the rules on a cycle are weak, and marginals where a few worlds have most of the weight.
func (r *ranker) takeTurns(limits bucket.Limits) (bool, error) {
	all := limits.Work
	for limits.Work = all * firstTurn; ; limits.Work *= 8 {
		proven, _, err := r.board.solve(limits)
		last := limits.Work >= all || r.board.Hurried()
		if !proven && err == nil && (last || len(r.board.outcomes) > 0) {
			proven, err = r.board.splitByMarginals(limits.Work / 2)
		}
		if proven || err != nil || last {
			return proven, err
		}
	}
}

// shapeOf returns a shape filled with the weights of p. It has no plan unless p
// is small, and no model if tables cannot express p.
func (r *ranker) shapeOf(p *program.Program) (*shape, error) {
	r.key = p.AppendShape(r.key[:0])
	known := r.shapes[string(r.key)]
	for _, s := range known {
		var fits bool
		if r.values, fits = s.lowered.Tape.Replay(p.Inputs(r.values)); fits {
			s.lowered.Fill(s.model.tables, r.values)
			return s, nil
		}
	}
	lowered, err := r.lower(p)
	if errors.Is(err, lower.ErrTooLarge) || err == nil && len(lowered.Cycles) > 0 {
		return &shape{}, nil
	} else if err != nil {
		return nil, err
	}
	s := &shape{lowered: lowered, model: newModel(lowered)}
	if lowered.Size() > smallTables {
		return s, nil
	}
	s.plan, err = bucket.NewPlan(r.ctx, s.model.Structure, r.methods.smallPlan)
	if errors.Is(err, order.ErrTooWide) {
		return s, nil
	}
	if len(r.shapes) >= maxShapes {
		clear(r.shapes)
	}
	r.shapes[string(r.key)] = append(known[:min(len(known), maxTapes-1)], s)
	return s, err
}
