package reasoner

import (
	"context"

	"github.com/bko/bko/dl"
)

// Classify returns every subsumption between two named classes that can be true.
// A class that may be unsatisfiable is a subclass of Nothing with that
// probability; one that is so for certain has no other answer.
func (m *Model) Classify(ctx context.Context, evidence Evidence) (*Result, error) {
	request, err := m.parse(nil, evidence)
	if err != nil {
		return nil, err
	}
	request.Questions = [][]dl.Atom{{dl.Link(request.Terms.Variable("class"), dl.SubClassOf, request.Terms.Variable("superclass"))}}
	return m.answer(ctx, request, 0)
}
