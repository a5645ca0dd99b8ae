package reasoner

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/fusion"
)

// Evidence is what a question takes to be the case. Each entry is a statement,
// or several joined by commas.
type Evidence struct {
	// Given statements are observed: they reason from effects to causes too.
	Given []string
	// Assume changes the model for this question, as facts in a file would.
	Assume []string
}

// An inquiry is a request that has been distilled.
type inquiry struct {
	model   *Model
	request bko.Request
	*bko.Distillation
	names *names
}

// parse turns questions and evidence into a request.
func (m *Model) parse(questions []string, evidence Evidence) (bko.Request, error) {
	request := bko.Request{Terms: m.Ontology().Terms.Fork()}
	var problems []error
	read := func(texts []string) (conjunctions [][]dl.Atom) {
		for _, text := range texts {
			atoms, err := m.resolver.Question(text, request.Terms)
			conjunctions, problems = append(conjunctions, atoms), append(problems, err)
		}
		return conjunctions
	}
	request.Questions = read(questions)
	request.Given, request.Assume = slices.Concat(read(evidence.Given)...), slices.Concat(read(evidence.Assume)...)
	return request, errors.Join(problems...)
}

// maxIdleSources bounds the sources that agree for certain among which an explanation still shows the pick.
const maxIdleSources = 8

// inquire distils the model for a request, and weighs its sources.
func (m *Model) inquire(ctx context.Context, request bko.Request) (*inquiry, error) {
	if request.Terms == nil {
		request.Terms = m.Ontology().Terms.Fork()
	}
	distillation, err := m.compiled.Distil(ctx, request)
	if err != nil {
		return nil, err
	}
	if m.compiled.IsFused() {
		var options fusion.Options
		if request.KeepPicks {
			options.IdleSources = math.MaxInt
		} else if request.KeepCertain {
			options.IdleSources = maxIdleSources
		}
		for _, piece := range distillation.Pieces {
			if err := fusion.Weigh(ctx, m.compiled, piece, options); err != nil {
				return nil, err
			}
		}
	}
	return &inquiry{m, request, distillation, m.namesIn(request.Terms)}, nil
}

// beliefs are the posteriors of the goals of one piece.
type beliefs struct {
	piece *bko.Distilled
	*update.Result
	place []int32 // by I-node, in Result.Beliefs, from 1
}

// given returns the I-nodes that the worlds of a piece must derive.
func given(piece *bko.Distilled) ([]bkb.INode, error) {
	var nodes []bkb.INode
	for _, observation := range piece.Observed {
		if observation.Node == bko.Never {
			return nil, update.ErrImpossibleEvidence
		}
		if observation.Node != bko.Always {
			nodes = append(nodes, observation.Node)
		}
	}
	return nodes, nil
}

// believe runs belief updating on a piece, for its goals and any more I-nodes.
func (m *Model) believe(ctx context.Context, piece *bko.Distilled, more ...bkb.INode) (*beliefs, error) {
	kb := piece.BKB
	b := &beliefs{piece: piece, Result: &update.Result{Exact: true}, place: make([]int32, kb.NumINodes())}
	observed, err := given(piece)
	if err != nil || kb.NumINodes() == 0 && kb.NumSNodes() == 0 {
		return b, err
	}
	query := update.Query{Given: observed, Targets: make([]bkb.INode, 0, len(piece.Goals))}
	want := func(i bkb.INode) {
		if i >= 0 && b.place[i] == 0 {
			query.Targets = append(query.Targets, i)
			b.place[i] = int32(len(query.Targets))
		}
	}
	for _, goal := range piece.Goals {
		if b.isState(goal.True) && b.place[goal.True] == 0 {
			for state := range kb.NumStates(kb.Variable(goal.True)) {
				want(kb.INode(kb.Variable(goal.True), state))
			}
		}
		want(goal.True)
		want(goal.False)
	}
	for _, i := range slices.Concat(observed, more) {
		want(i)
	}
	b.Result, err = m.engine.Beliefs(ctx, kb, query, m.updateOptions())
	return b, m.inUsersTerms(err, piece)
}

// weighEvidence is believe for a piece of the inquiry.
func (q *inquiry) weighEvidence(ctx context.Context, piece int, more ...bkb.INode) (*beliefs, error) {
	b, err := q.model.believe(ctx, q.Pieces[piece], more...)
	if err != nil {
		return nil, err
	}
	return b, q.rebase(ctx, q.Pieces[piece], b)
}

// rebase counts against the evidence the worlds that were dropped as
// contradictory only because an observation was assumed instead.
func (q *inquiry) rebase(ctx context.Context, piece *bko.Distilled, b *beliefs) error {
	unobserved := q.Unobserved(piece)
	if unobserved == nil {
		return nil
	}
	before, err := q.model.engine.Beliefs(ctx, unobserved, update.Query{}, q.model.updateOptions())
	if err != nil {
		return err
	}
	if len(b.Inconsistent) > 0 && len(before.Inconsistent) == 0 {
		return update.ErrImpossibleEvidence
	}
	b.LogEvidence += b.LogConsistent - before.LogConsistent
	b.LogConsistent, b.Exact = before.LogConsistent, b.Exact && before.Exact
	return nil
}

func (b *beliefs) isState(i bkb.INode) bool {
	return i >= 0 && b.piece.BKB.Kind(b.piece.BKB.Variable(i)) == bkb.Categorical
}

// of returns the belief in an I-node that was asked for, or in Never or Always.
func (b *beliefs) of(i bkb.INode) update.Belief {
	switch i {
	case bko.Never:
		return update.Belief{}
	case bko.Always:
		return update.Belief{P: 1, Low: 1, High: 1}
	}
	return b.Beliefs[b.place[i]-1]
}

// roundingNoise is the most that is left of 1 when true and false make it up.
const roundingNoise = 1e-14

// answer returns the numbers for a goal, and false if it has none because its part has no consistent world.
func (b *beliefs) answer(goal *bko.Goal) (Answer, bool) {
	holds, fails := b.of(goal.True), b.of(goal.False)
	if kb := b.piece.BKB; b.isState(goal.True) {
		for state := range kb.NumStates(kb.Variable(goal.True)) {
			if other := kb.INode(kb.Variable(goal.True), state); other != goal.True {
				fails.P, fails.Status = fails.P+b.of(other).P, max(fails.Status, b.of(other).Status)
			}
		}
	}
	status := max(holds.Status, fails.Status)
	answer := Answer{True: min(holds.P, 1), Exact: status == update.Exact, Interval: [2]float64{holds.Low, holds.High}}
	answer.False = min(fails.P, 1)
	if answer.Unknown = 1 - answer.True - answer.False; answer.Unknown < roundingNoise {
		answer.Unknown = 0
	}
	return answer, status != update.Undefined && goal.Clash == 0
}

// hasUndefinedEvidence reports whether something given lies in a part with no consistent world.
func (b *beliefs) hasUndefinedEvidence() bool {
	return slices.ContainsFunc(b.piece.Observed, func(o bko.Observation) bool { return b.of(o.Node).Status == update.Undefined })
}

// contradiction is the prior probability of the worlds that were left out.
func (b *beliefs) contradiction() float64 {
	if left := -math.Expm1(b.LogConsistent); left > roundingNoise {
		return left
	}
	return 0
}
