package bko

import (
	"context"
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
)

// An inquiry is a request being worked on. It holds the model's lock, and
// whatever it adds to the saturator is taken back when it ends.
type inquiry struct {
	Request
	ctx       context.Context
	model     *Model
	saturator *saturator.Saturator
	facts     *datalog.Program
	result    *Distillation
	observed  []dl.Atom
	// poisoned maps the certain facts that take part in a certain clash, or follow from one that does, to it.
	poisoned map[datalog.Fact]int32
	clashes  [][]Ref
	// subsumes remembers the restrictions on classes that were tested.
	subsumes     map[dl.Atom]bool
	supposed     int // new members so far
	assumesState bool
	gaps         int // the model's own
	err          error
}

// Distil instantiates the rules that bear on a request.
func (m *Model) Distil(ctx context.Context, request Request) (*Distillation, error) {
	if request.Terms == nil {
		request.Terms = m.ontology.Terms.Fork()
	}
	q := &inquiry{Request: request, ctx: ctx, model: m, saturator: m.saturator, facts: m.saturator.Facts(), result: &Distillation{}, subsumes: map[dl.Atom]bool{}}
	if err := q.checkNames(); err != nil {
		return nil, err
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	m.saturator.Watch(ctx)
	defer m.saturator.Begin(q.Terms)()
	q.gaps = len(m.saturator.Gaps())

	for _, newcomer := range q.result.Newcomers {
		m.saturator.Introduce(newcomer)
	}
	if err := q.takeEvidence(); err != nil {
		return nil, err
	}
	questions, err := q.prepareQuestions()
	if err != nil {
		return nil, err
	}
	q.findPoisoned()

	g := q.newGrounder()
	for _, question := range questions {
		if len(question.subsumptions) == 0 {
			g.ask(question)
		}
	}
	g.widen()
	if err := g.finish(); err != nil {
		return nil, err
	}
	for _, question := range questions {
		if err := q.askSubsumptions(question); err != nil {
			return nil, err
		}
	}
	q.noteGaps()
	return q.result, ctx.Err()
}

// noteGaps records that the request, as it stands, goes beyond what the saturator is complete for.
func (q *inquiry) noteGaps() {
	q.result.Incomplete = q.result.Incomplete || len(q.saturator.Gaps()) > q.gaps || q.saturator.Truncated()
}

// probability returns the number that this request gives a rule or axiom.
func (q *inquiry) probability(ref Ref) float64 {
	if p, ok := q.Probabilities[ref]; ok {
		return p
	}
	return q.model.Probability(ref)
}

// rolesAndSameAs returns every predicate that can join two individuals.
func (q *inquiry) rolesAndSameAs() []dl.Term {
	return append(slices.Collect(q.model.Entities(Role)), dl.SameAs)
}
