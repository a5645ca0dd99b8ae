package reasoner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/reasoner/internal/proof"
)

const (
	// UsualDerivations is how many derivations an explanation has unless it is asked for another number.
	UsualDerivations = 3
	// MaxDerivations is the most that it can be asked for.
	MaxDerivations = 1000
	// maxBlamed bounds the observations that are tried to show why evidence is impossible.
	maxBlamed = 4
)

// An ExplainQuery asks why a statement has the probability that it has.
type ExplainQuery struct {
	// Question is a statement, a subsumption or a conjunction, without ?variables.
	Question string
	Evidence
	// Top bounds the derivations of the statement, and those of its negation. 0 means [UsualDerivations].
	Top int
}

// An ImpossibleError is an [*EvidenceError] with the reason for it.
type ImpossibleError struct {
	*EvidenceError
	// Reason explains why one of the statements cannot be true, given the others.
	Reason *Explanation
}

func (e *ImpossibleError) Unwrap() error { return e.EvidenceError }

// Explain answers one question and says why. Its errors are those of
// [Model.Query], and an [*ImpossibleError] where it can explain impossible evidence.
func (m *Model) Explain(ctx context.Context, query ExplainQuery) (*Explanation, error) {
	request, err := m.parse([]string{query.Question}, query.Evidence)
	if err != nil {
		return nil, err
	}
	if isPattern(request.Terms, request.Questions[0]) {
		return nil, m.patternError(request)
	}
	top := min(cmp.Or(max(query.Top, 0), UsualDerivations), MaxDerivations)
	explanation, err := m.explain(ctx, request, top, (*explainer).addInfluences, (*explainer).addSensitivities, (*explainer).addClashes)
	if refusal, ok := errors.AsType[*EvidenceError](err); ok {
		return nil, m.explainImpossible(ctx, request, refusal)
	}
	return explanation, err
}

func (m *Model) patternError(request bko.Request) error {
	advice := "list its answers with query, then explain one of them"
	if a := request.Questions[0][0]; a.Predicate == dl.Is && isPattern(request.Terms, []dl.Atom{a}) {
		if states := m.compiled.States(a.Subject); len(states) > 0 {
			advice = "name a state, as in " + m.namesIn(request.Terms).short.Atom(dl.State(a.Subject, states[0]))
		}
	}
	return &bko.Error{Message: "explain takes one statement, but this is a pattern; " + advice}
}

func isPattern(terms *dl.Terms, atoms []dl.Atom) bool {
	return slices.ContainsFunc(atoms, func(a dl.Atom) bool {
		return terms.Kind(a.Subject) == dl.Variable || terms.Kind(a.Predicate) == dl.Variable || terms.Kind(a.Object) == dl.Variable
	})
}

// An explainer works on the one goal of an inquiry.
type explainer struct {
	*scene
	goal *bko.Goal
	top  int
	out  *Explanation
	// told finds the steps of the explanation by what they say.
	told map[string]int
}

// A scene is a piece of an inquiry, with what is certain kept in it, after belief updating.
type scene struct {
	*inquiry
	piece   *bko.Distilled
	beliefs *beliefs
	graph   *proof.Graph
	// marginals has the probabilities of all I-nodes, once something has needed them.
	marginals *marginals
}

// explain gives the answer, its derivations and what stands in its way, then adds further parts.
func (m *Model) explain(ctx context.Context, request bko.Request, top int, parts ...func(*explainer, context.Context) error) (*Explanation, error) {
	request.KeepCertain = true
	q, err := m.inquire(ctx, request)
	if err != nil {
		return nil, err
	}
	index := len(q.Pieces) - 1
	piece := q.Pieces[index]
	b, err := q.believe(ctx, index, switches(piece)...)
	if err != nil {
		return nil, err
	}
	e := &explainer{scene: q.scene(b), goal: &piece.Goals[0], top: top, told: map[string]int{}}
	answer, ok := b.answer(e.goal)
	result := &Result{Answers: []Answer{answer}, Circumstances: q.circumstances()}
	var unanswered unanswerable
	if !ok {
		unanswered.add(index, e.goal)
	}
	if err := q.judge(ctx, unanswered, nil, &result.Circumstances); err != nil {
		return nil, err
	}
	result.include(b)
	result.noteEstimates()
	e.out = &Explanation{Phrase: q.phrase(e.goal.Atoms...), Verdict: verdictOf(answer), Circumstances: result.Circumstances}
	e.addOverrides()
	for _, add := range slices.Insert(parts, 0, (*explainer).addDerivations, (*explainer).addWhyNot) {
		if err := add(e, ctx); err != nil {
			return nil, err
		}
	}
	return e.out, nil
}

func (q *inquiry) scene(b *beliefs) *scene {
	return &scene{inquiry: q, piece: b.piece, beliefs: b, graph: proof.New(q.model.compiled, b.piece)}
}

// switches lists the I-nodes that decide whether a rule counts: the picks of sources, and the conditions of overrides.
func switches(piece *bko.Distilled) (nodes []bkb.INode) {
	for _, override := range piece.Overrides {
		nodes = append(nodes, override.Where)
	}
	for v, meaning := range piece.Meanings {
		for state := 0; meaning.Kind == bko.SourcePick && state < piece.BKB.NumStates(bkb.Variable(v)); state++ {
			nodes = append(nodes, piece.BKB.INode(bkb.Variable(v), state))
		}
	}
	return nodes
}

// explainImpossible asks about one of the observations that clash, given the others.
func (m *Model) explainImpossible(ctx context.Context, request bko.Request, refusal *EvidenceError) error {
	clashing := func(atoms []dl.Atom) []dl.Atom {
		return slices.DeleteFunc(slices.Clone(atoms), func(a dl.Atom) bool {
			return !slices.ContainsFunc(refusal.Statements, func(s Statement) bool { return s.atoms[0] == a })
		})
	}
	observed := clashing(request.Given)
	var best *Explanation
	for i := range min(len(observed), maxBlamed) {
		reason, err := m.explain(ctx, bko.Request{
			Terms: request.Terms.Fork(), Questions: [][]dl.Atom{{observed[i]}},
			Given: slices.Delete(slices.Clone(observed), i, i+1), Assume: clashing(request.Assume),
		}, 1)
		// The plainest reason is a sure derivation of the negation that rests on the other observations.
		if err == nil && reason.True == 0 && (best == nil || reason.plainness() > best.plainness()) {
			best = reason
		}
	}
	if best == nil {
		return cmp.Or(ctx.Err(), error(refusal))
	}
	if len(best.Refutations) > 0 && best.Refutations[0].Probability > 1-roundingNoise {
		best.WhyNot = nil // the refutation says it all
	}
	return &ImpossibleError{refusal, best}
}

func (e *Explanation) plainness() (score float64) {
	for _, step := range e.Steps {
		if step.Given {
			score++
		}
	}
	if len(e.Refutations) > 0 {
		score += e.Refutations[0].Probability
	}
	return score
}
