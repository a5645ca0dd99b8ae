package revise

import (
	"context"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/update"
)

// relevant returns the program for a question, less the parts that have no
// target. If there were any, it also returns the rest as a BKB of its own.
func relevant(ctx context.Context, kb *bkb.BKB, q program.Question) (*program.Program, *bkb.BKB, error) {
	p, err := simplified(ctx, kb, q)
	if err != nil || len(p.Constraints()) == 0 {
		return p, nil, err
	}
	parts, idle := program.Split(p), false
	for part := range parts.Len() {
		idle = idle || len(parts.Targets(part)) == 0
	}
	if !idle {
		return p, nil, nil
	}
	c, extractor, targets := newCopy(), parts.NewExtractor(), make([]bkb.INode, len(p.Targets))
	for i, target := range p.Targets {
		if target.Constant() {
			targets[i] = c.node(target)
		}
	}
	for part := range parts.Len() {
		if indexes := parts.Targets(part); len(indexes) > 0 {
			piece := extractor.Part(part)
			c.add(piece, nil)
			for i, index := range indexes {
				targets[index] = c.node(piece.Targets[i])
			}
		}
	}
	p, err = simplified(ctx, c.BKB, program.Question{Targets: targets})
	return p, c.BKB, err
}

func simplified(ctx context.Context, kb *bkb.BKB, q program.Question) (*program.Program, error) {
	p, err := program.Translate(kb, q)
	if err != nil {
		return nil, err
	}
	p.Simplify(ctx)
	return p, ctx.Err()
}

// A normaliser holds the weight of the evidence.
type normaliser struct {
	*update.Result
	logZ float64 // of the parts that are ranked
}

// normalise weighs the evidence of q. Apart, if not nil, is all that the targets have to do with.
func (t *task) normalise(ctx context.Context, kb *bkb.BKB, q update.Query, apart *bkb.BKB) (normaliser, error) {
	whole, err := t.engine.Beliefs(ctx, kb, update.Query{Given: q.Given}, t.updating)
	if err != nil {
		return normaliser{}, err
	}
	if len(whole.Inconsistent) > 0 {
		q.Targets = slices.Concat(q.Targets, q.Given)
		asked, err := t.engine.Beliefs(ctx, kb, q, t.updating)
		if err != nil {
			return normaliser{}, err
		}
		if slices.ContainsFunc(asked.Beliefs, func(b update.Belief) bool { return b.Status == update.Undefined }) {
			return normaliser{}, update.ErrUndefined
		}
	}
	own := whole
	if apart != nil {
		if own, err = t.engine.Beliefs(ctx, apart, update.Query{}, t.updating); err != nil {
			return normaliser{}, err
		}
	}
	if len(own.Inconsistent) > 0 {
		return normaliser{}, update.ErrUndefined
	}
	whole.Exact = whole.Exact && own.Exact
	return normaliser{whole, own.LogEvidence + own.LogConsistent}, nil
}
