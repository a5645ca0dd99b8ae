package update

import (
	"context"
	"errors"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/internal/tape"
)

// A diagnosis describes the parts that have no consistent world.
type diagnosis struct {
	constraints map[tape.Ref]bool // by Source
	sNodes      [][]int           // by part
	affected    []bool            // by variable
}

// diagnose is called once some part has turned out to weigh 0. If that is not
// the model's fault, it returns ErrImpossibleEvidence.
func (e *Engine) diagnose(ctx context.Context, kb *bkb.BKB, opts Options) (*diagnosis, error) {
	p, err := simplified(ctx, kb, program.Question{}, nil)
	if err != nil {
		return nil, err
	}
	w := e.newWorker(ctx, opts, 0)
	if err := w.divide(job{p: p}, program.Split(p), nil, (*worker).noteClash); err != nil {
		return nil, err
	}
	if len(w.clashes) == 0 {
		return nil, ErrImpossibleEvidence
	}
	d := &diagnosis{constraints: map[tape.Ref]bool{}}
	for _, clash := range w.clashes {
		for _, source := range clash {
			d.constraints[source] = true
		}
	}
	d.sNodes, d.affected, err = program.Blame(kb, w.clashes)
	return d, err
}

func (w *worker) noteClash(j job) error {
	var sources []tape.Ref
	for _, r := range j.p.Constraints() {
		sources = append(sources, r.Source)
	}
	err := w.condition(j)
	if errors.Is(err, ErrImpossibleEvidence) {
		w.clashes = append(w.clashes, sources)
		return nil
	}
	return err
}
