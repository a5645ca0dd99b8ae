package reasoner

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/revise"
	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// A Revision asks for the most probable worlds.
type Revision struct {
	Evidence
	// Top is how many worlds are wanted; 0 means one.
	Top int
	// Complete ranks only the worlds that leave nothing unknown.
	Complete bool
	// Over lists the statements or patterns whose values are ranked, with all
	// else summed out. Without it a world has a value for everything that a
	// rule concludes, every uncertain axiom and every choice of source.
	Over []string
}

// A Ranking lists worlds, the most probable first.
type Ranking struct {
	Worlds []World
	// Certain lists the statements that hold in every world.
	Certain []Value
	// Proven is false if the search was cut short, so that a better world may be missing.
	Proven bool
	// Exact is false if the probabilities are estimates.
	Exact bool
	Circumstances
}

// A World gives a value to each variable that is not certain.
type World struct {
	// Probability is the posterior, and LogJoint is ln P(world, evidence).
	Probability, LogJoint float64
	// Values has the same variables, in the same order, in every world.
	Values []Value
}

// A Value is what a world says of one variable.
type Value struct {
	// Text is the statement that holds, and Label the same with labels. If the
	// variable is unknown they just name it.
	Text, Label string
	Unknown     bool
}

// Revise ranks worlds by belief revision.
func (m *Model) Revise(ctx context.Context, revision Revision) (*Ranking, error) {
	q, err := m.inquireForRevision(ctx, revision)
	if err != nil {
		return nil, err
	}
	piece := q.Pieces[0]
	ranking := &Ranking{Circumstances: q.circumstances()}
	variables := q.rankedVariables(ranking, len(revision.Over) == 0)
	query := revise.Query{Complete: revision.Complete, Top: revision.Top}
	for _, v := range variables {
		query.Over = append(query.Over, v.variable)
	}
	found := &revise.Ranking{}
	if query.Given, err = given(piece); err == nil {
		found, err = revise.Worlds(ctx, piece.BKB, query, revise.Options{Options: m.updateOptions(), Engine: m.engine})
	}
	if errors.Is(err, update.ErrImpossibleEvidence) || errors.Is(err, update.ErrUndefined) || len(piece.Clashes) > 0 || err == nil && len(found.Inconsistent) > 0 {
		if refusal := q.refusal(ctx); refusal != nil {
			return nil, refusal
		}
	}
	if err != nil {
		return nil, m.inUsersTerms(err, piece)
	}
	b := &beliefs{Result: &update.Result{LogEvidence: found.LogEvidence, LogConsistent: found.LogConsistent, Exact: found.Exact}}
	if err := q.rebase(ctx, piece, b); err != nil {
		return nil, err
	}
	ranking.include(b)
	ranking.Proven, ranking.Exact = found.Proven, found.Exact
	for _, world := range found.Worlds {
		// A statement that is never derived leaves every world incomplete.
		if !revision.Complete || !slices.ContainsFunc(ranking.Certain, func(v Value) bool { return v.Unknown }) {
			ranking.Worlds = append(ranking.Worlds, World{world.Probability, world.LogJoint + b.LogEvidence - found.LogEvidence, valuesOf(piece.BKB, variables, world)})
		}
	}
	ranking.Certain = slices.DeleteFunc(ranking.Certain, func(v Value) bool { return v.Unknown })
	ranking.noteLimits()
	return ranking, nil
}

// inquireForRevision distils the model with one goal for each statement that is ranked.
func (m *Model) inquireForRevision(ctx context.Context, revision Revision) (*inquiry, error) {
	request, err := m.parse(revision.Over, revision.Evidence)
	if err != nil {
		return nil, err
	}
	if len(revision.Over) == 0 {
		request.Scope, request.KeepPicks = bko.Concluded, true
	}
	q, err := m.inquire(ctx, request)
	if err != nil {
		return nil, err
	}
	if len(q.Pieces) > 1 {
		return nil, errors.New("worlds are ranked over statements about individuals and variables, not over subsumptions; ask those with query")
	}
	if !slices.ContainsFunc(q.Pieces[0].Goals, func(goal bko.Goal) bool { return len(goal.Atoms) > 1 }) {
		return q, nil
	}
	request.Questions = nil
	for _, goal := range q.Pieces[0].Goals {
		request.Questions = slices.AppendSeq(request.Questions, slices.Chunk(goal.Atoms, 1))
	}
	return m.inquire(ctx, request)
}

// refusal returns the reason that a piece's goals have no answers, if there is one.
func (q *inquiry) refusal(ctx context.Context) error {
	b, err := q.believe(ctx, 0)
	if err != nil {
		return err
	}
	var unanswered unanswerable
	for i := range b.piece.Goals {
		if _, ok := b.answer(&b.piece.Goals[i]); !ok {
			unanswered.add(0, &b.piece.Goals[i])
		}
	}
	if len(unanswered.goals) == 0 && q.request.Scope >= bko.AllClashes {
		if len(b.piece.Clashes) > 0 {
			return q.clashError(ctx, b.piece.Clashes[0])
		}
		if len(b.Inconsistent) > 0 {
			unanswered.add(0, &bko.Goal{})
		}
	}
	return q.judge(ctx, unanswered, nil, &Circumstances{})
}

// A rankedVariable knows the value for each of its states, and for unknown.
type rankedVariable struct {
	variable bkb.Variable
	// value takes a state, or -1 for unknown.
	value func(state int) Value
}

// rankedVariables returns the variables of the goals, and puts what needs none among the ranking's certainties.
func (q *inquiry) rankedVariables(ranking *Ranking, withPicks bool) (variables []rankedVariable) {
	piece, kb := q.Pieces[0], q.Pieces[0].BKB
	seen := map[dl.Atom]bool{}
	for _, goal := range piece.Goals {
		value := q.axiomValue(goal.Axiom)
		if goal.Axiom == 0 {
			a := goal.Atoms[0]
			if a.Predicate == dl.Is && !a.Negated {
				a.Object = dl.None
			}
			if seen[a.Positive()] {
				continue
			}
			seen[a.Positive()], value = true, q.statementValue(a)
		}
		switch {
		case goal.True == bko.Always:
			ranking.Certain = append(ranking.Certain, value(0))
		case goal.False == bko.Always:
			ranking.Certain = append(ranking.Certain, value(1))
		case goal.True == bko.Never && goal.False == bko.Never:
			ranking.Certain = append(ranking.Certain, value(-1))
		default:
			variables = append(variables, rankedVariable{piece.VariableOf(goal), value})
		}
	}
	for _, v := range slices.Sorted(maps.Keys(piece.Picks)) {
		if withPicks {
			variables = append(variables, rankedVariable{v, func(state int) Value {
				i := kb.INode(v, max(state, 0))
				return q.value(state < 0, func(notation dl.Notation) string {
					name := q.model.compiled.Describe(piece, i, notation)
					if state >= 0 {
						name += " = " + q.model.compiled.StateName(piece, i)
					}
					return name
				})
			}})
		}
	}
	return variables
}

func (q *inquiry) value(unknown bool, text func(dl.Notation) string) Value {
	value := Value{Text: text(q.names.notation(q.names.short)), Unknown: unknown}
	if value.Label = value.Text; len(q.names.labels) > 0 {
		value.Label = text(q.names.notation(q.names.labelled))
	}
	return value
}

func (q *inquiry) statementValue(a dl.Atom) func(int) Value {
	return func(state int) Value {
		return q.value(state < 0, func(notation dl.Notation) string {
			switch {
			case a.Object == dl.None && state < 0:
				return notation.Term(a.Subject)
			case a.Object == dl.None:
				return notation.Atom(dl.State(a.Subject, q.model.compiled.States(a.Subject)[state]))
			case state == 1:
				return notation.Atom(a.Negation())
			}
			return notation.Atom(a)
		})
	}
}

func (q *inquiry) axiomValue(ref bko.Ref) func(int) Value {
	return func(state int) Value {
		return q.value(false, func(notation dl.Notation) string {
			text := notation.Axiom(q.model.compiled.Axiom(ref).Axiom)
			if state != 0 {
				text = "not (" + text + ")"
			}
			return text
		})
	}
}

func valuesOf(kb *bkb.BKB, variables []rankedVariable, world revise.World) []Value {
	values, derived := make([]Value, len(variables)), world.Derived
	for i, v := range variables {
		state := -1
		for ; len(derived) > 0 && kb.Variable(derived[0]) == v.variable; derived = derived[1:] {
			state = kb.State(derived[0])
		}
		values[i] = v.value(state)
	}
	return values
}

func (r *Ranking) noteLimits() {
	if !r.Proven {
		r.Notices = append(r.Notices, "the search was cut short, so this ranking is not proven: a more probable world may be missing")
	}
	if !r.Exact {
		r.Notices = append(r.Notices, "the probabilities of these worlds are estimates: the model is too large for exact inference")
	}
}
