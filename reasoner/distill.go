package reasoner

import (
	"context"

	"github.com/bko/bko/bko"
)

// Distill returns the model's Bayesian Knowledge Base as an ontology of ground
// rules, which gives the same answers about its individuals and variables.
func (m *Model) Distill(ctx context.Context) (*bko.Ontology, []string, error) {
	q, err := m.inquire(ctx, bko.Request{Scope: bko.Derivable, KeepCertain: true})
	if err != nil {
		return nil, nil, err
	}
	notices := q.circumstances().Notices
	if q.LeftOut {
		notices = append(notices, "there are too many pairs of individuals to list every link that is ruled out; only those that could also be true are listed")
	}
	return m.compiled.Export(q.Pieces[0]), notices, nil
}
