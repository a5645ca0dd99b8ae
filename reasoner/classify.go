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
	request.Questions = [][]dl.Atom{anySubsumption(request.Terms)}
	return m.answer(ctx, request, 0)
}

func anySubsumption(terms *dl.Terms) []dl.Atom {
	return []dl.Atom{dl.Link(terms.Variable("class"), dl.SubClassOf, terms.Variable("superclass"))}
}
