package update

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/internal/tape"
)

// ErrUndefined reports that a posterior depends on a part with no consistent world.
var ErrUndefined = errors.New("the statement depends on a part of the model that has no consistent world")

// Derivatives returns the posterior of target, and its exact derivatives by the
// weights. It never estimates: if the target's part is too large, it returns a
// [*TooLargeError]. Its other errors are [ErrUndefined] and those of [Engine.Beliefs].
func (e *Engine) Derivatives(ctx context.Context, kb *bkb.BKB, target bkb.INode, given []bkb.INode, opts Options) (*Gradient, error) {
	opts.Workers = 1 // all parts write on one tape
	q := program.Question{Targets: []bkb.INode{target}, Given: given, Derivatives: true}
	gradient, err := e.gradient(ctx, kb, q, nil, opts)
	if !errors.Is(err, ErrImpossibleEvidence) {
		return gradient, err
	}
	found, err := e.diagnose(ctx, kb, opts)
	if err != nil {
		return nil, err
	}
	for _, i := range append(q.Targets, given...) {
		if found.affected[kb.Variable(i)] {
			return nil, fmt.Errorf("%s: %w", kb.Name(kb.Variable(i)), ErrUndefined)
		}
	}
	return e.gradient(ctx, kb, q, found.constraints, opts)
}

func (e *Engine) gradient(ctx context.Context, kb *bkb.BKB, q program.Question, ignored map[tape.Ref]bool, opts Options) (*Gradient, error) {
	p, err := simplified(ctx, kb, q, ignored)
	if err != nil {
		return nil, err
	}
	w := e.newWorker(ctx, opts, 1)
	var own *program.Program
	err = w.divide(job{p: p}, program.Split(p), opts.Progress, func(w *worker, j job) error {
		if len(j.targets) > 0 {
			own = j.p.Clone()
			return nil
		}
		j.p.Tape = nil // another part need only be possible
		return w.condition(j)
	})
	if err != nil {
		return nil, err
	}
	posterior, slopes := w.beliefs[0].P, []float64(nil)
	if own != nil {
		if posterior, slopes, err = e.differentiate(ctx, own, opts); err != nil {
			return nil, err
		}
	}
	slopes = pad(slopes, p.Tape)
	p.Tape.Backward(p.Tape.Values(), slopes)
	return newGradient(kb, posterior, slopes[tape.Input(0):]), nil
}

// differentiate returns the posterior of the one target of p, which is a ratio
// of two weights, and its derivatives by the Refs of the tape.
func (e *Engine) differentiate(ctx context.Context, p *program.Program, opts Options) (float64, []float64, error) {
	target := p.Targets[0]
	p.Targets = nil
	// weigh solves p with the worlds that lack the target reduced by this share.
	weigh := func(share float64) (*worker, error) {
		w, j := e.newWorker(ctx, opts, 0), job{p: p.Clone(), evidence: 1}
		if share > 0 {
			j.p.Constrain(share, target.Not())
		}
		if err := w.divide(j, program.Split(j.p), nil, (*worker).condition); err != nil {
			return nil, err
		}
		if len(w.unsolved) > 0 {
			return nil, w.tooLarge(w.unsolved[0])
		}
		return w, nil
	}
	all, err := weigh(0)
	if err != nil {
		return 0, nil, err
	}
	posterior, scale := 0.0, 1.0
	with, err := weigh(1)
	if err == nil {
		posterior = min(1, math.Exp(with.evidence-all.evidence))
		scale = posterior
	} else if errors.Is(err, ErrImpossibleEvidence) {
		// The posterior is 0, which has no logarithm; but (1 + posterior) / 2 has.
		with, err = weigh(0.5)
	}
	if err != nil {
		return 0, nil, err
	}
	slopes := pad(with.slopes, p.Tape)
	for ref, slope := range pad(all.slopes, p.Tape) {
		slopes[ref] = scale * (slopes[ref] - slope)
	}
	return posterior, slopes, nil
}

// pad gives slopes an entry for each Ref of t.
func pad(slopes []float64, t *tape.Tape) []float64 {
	return append(slopes, make([]float64, t.Len()-len(slopes))...)
}

// differentiate carries the derivatives that an engine adds, by the Refs of a task's tape, back to the program's.
func (w *worker) differentiate(j job, t task, add func(slopes []float64)) {
	if j.p.Tape == nil || j.evidence == 0 {
		return
	}
	slopes := make([]float64, len(t.values))
	add(slopes)
	t.plan.model.Tape.Backward(t.values, slopes)
	w.slopes = pad(w.slopes, j.p.Tape)
	j.p.AddSlopes(w.slopes, slopes)
}

func newGradient(kb *bkb.BKB, posterior float64, slopes []float64) *Gradient {
	n := kb.NumSNodes()
	g := &Gradient{P: posterior, SNodes: slopes[:n:n]}
	for index := range n {
		if kb.SNode(index).Weight == 1 {
			g.SNodes[index] = 0
		}
	}
	slopes = slopes[n:]
	for _, t := range kb.Tables() {
		own, states := slopes[:len(t.Weights):len(t.Weights)], kb.NumStates(t.Variable)
		for start := 0; start < len(own); start += states {
			row, mean := own[start:start+states], 0.0
			for state, slope := range row {
				mean += t.Weights[start+state] * slope
			}
			for state := range row {
				row[state] -= mean
			}
		}
		g.Tables, slopes = append(g.Tables, own), slopes[len(own):]
	}
	return g
}
