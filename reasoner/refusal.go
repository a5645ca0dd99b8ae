package reasoner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// A ClashError refuses a question about a part of the model that has no consistent world.
type ClashError struct {
	// Statements cannot hold together, and can if any one is taken away.
	Statements []Citation
}

func (e *ClashError) Error() string {
	var text strings.Builder
	if slices.ContainsFunc(e.Statements, func(c Citation) bool { return c.Assumed }) {
		text.WriteString("the evidence is impossible, as these statements contradict each other:")
	} else {
		text.WriteString("the model has no consistent world, as these statements contradict each other:")
	}
	for _, statement := range e.Statements {
		text.WriteString("\n  " + statement.String())
	}
	return text.String()
}

// An EvidenceError refuses evidence that no consistent world derives.
type EvidenceError struct {
	// Statements are impossible together, and possible if any one is taken away.
	Statements []Statement
}

func (e *EvidenceError) Error() string {
	if len(e.Statements) == 1 {
		return fmt.Sprintf("the evidence is impossible: %s holds in no consistent world", e.Statements[0])
	}
	text := "the evidence is impossible, as no consistent world has all of:"
	for _, statement := range e.Statements {
		text += "\n  " + statement.String()
	}
	return text
}

// believe runs belief updating on one piece, and says why if its evidence is impossible.
func (q *inquiry) believe(ctx context.Context, piece int, more ...bkb.INode) (*beliefs, error) {
	if clash := q.Pieces[piece].EvidenceClash; clash != 0 {
		return nil, q.clashError(ctx, q.Pieces[piece].Clashes[clash-1])
	}
	b, err := q.weighEvidence(ctx, piece, more...)
	switch {
	case errors.Is(err, update.ErrImpossibleEvidence):
		return nil, q.evidenceError(ctx)
	case err != nil:
		return nil, err
	case len(b.Inconsistent) > 0 && (len(q.Assumed) > 0 || b.hasUndefinedEvidence()):
		clash, err := q.clashOfPart(ctx, piece)
		if err != nil {
			return nil, err
		}
		if b.hasUndefinedEvidence() || slices.ContainsFunc(clash.Statements, func(c Citation) bool { return c.Assumed }) {
			return nil, clash
		}
	}
	return b, nil
}

// unanswerable collects the goals that lie in a part with no consistent world.
type unanswerable struct {
	piece int
	goals []*bko.Goal
}

func (u *unanswerable) add(piece int, goal *bko.Goal) {
	if len(u.goals) == 0 {
		u.piece = piece
	}
	u.goals = append(u.goals, goal)
}

// judge refuses a question about a part with no consistent world. A pattern
// that also has answers elsewhere keeps those, with a notice.
func (q *inquiry) judge(ctx context.Context, u unanswerable, answers []Answer, c *Circumstances) error {
	if len(u.goals) == 0 {
		if q.Contradicted {
			c.Notices = append(c.Notices, "another part of the model contradicts itself; check shows where")
		}
		return nil
	}
	answered := map[int32]bool{}
	for i := range answers {
		answered[answers[i].Question] = true
	}
	if !slices.ContainsFunc(u.goals, func(goal *bko.Goal) bool { return !goal.Listed || !answered[goal.Question] }) {
		c.Notices = append(c.Notices, "left out, because their part of the model contradicts itself (check shows where): "+
			listed(u.goals, func(goal *bko.Goal) string { return Statement{q.names, goal.Atoms}.String() }))
		return nil
	}
	if clash := u.goals[0].Clash; clash != 0 {
		return q.clashError(ctx, q.Pieces[u.piece].Clashes[clash-1])
	}
	clash, err := q.clashOfPart(ctx, u.piece)
	if err != nil {
		return err
	}
	return clash
}

func (q *inquiry) clashError(ctx context.Context, candidates []bko.Ref) error {
	clash, err := q.minimalClash(ctx, candidates)
	if err != nil {
		return err
	}
	return clash
}

// clashOfPart finds the statements that leave a part of a piece without a consistent world.
func (q *inquiry) clashOfPart(ctx context.Context, piece int) (*ClashError, error) {
	request := q.request
	request.KeepCertain = true
	whole, err := q.model.inquire(ctx, request)
	if err != nil {
		return nil, err
	}
	b, err := q.model.believe(ctx, whole.Pieces[piece])
	if err != nil {
		return nil, err
	}
	return q.minimalClash(ctx, whole.Pieces[piece].Behind(slices.Concat(b.Inconsistent...)))
}

// minimalClash narrows down statements that contradict each other, by compiling subsets of them.
func (q *inquiry) minimalClash(ctx context.Context, candidates []bko.Ref) (*ClashError, error) {
	m := q.model
	for i, axiom := range m.Ontology().Axioms {
		// These take part without leaving a trace in the derivations.
		if ref := bko.NewRef(bko.AxiomRef, i); axiom.Kind == dl.DifferentIndividuals && !slices.Contains(candidates, ref) {
			candidates = append(slices.Clip(candidates), ref)
		}
	}
	clashes := func(refs []bko.Ref) bool {
		subset, err := Compile(ctx, m.compiled.Subset(refs, q.request.Terms, q.Assumed), m.options)
		if err != nil {
			return false
		}
		all, err := subset.inquire(ctx, bko.Request{Scope: bko.AllClashes})
		if err != nil || all.Contradicted {
			return err == nil
		}
		b, err := subset.believe(ctx, all.Pieces[0])
		return err == nil && len(b.Inconsistent) > 0
	}
	clash := &ClashError{}
	for _, ref := range minimal(candidates, clashes) {
		clash.Statements = append(clash.Statements, q.cite(ref))
	}
	slices.SortStableFunc(clash.Statements, compareCitations)
	return clash, ctx.Err()
}

// evidenceError narrows impossible evidence down, by asking again with subsets of it.
func (q *inquiry) evidenceError(ctx context.Context) error {
	all := slices.Concat(q.request.Assume, q.request.Given)
	impossible := func(subset []int) bool {
		request := bko.Request{Terms: q.request.Terms.Fork()}
		for _, i := range subset {
			if i < len(q.request.Assume) {
				request.Assume = append(request.Assume, all[i])
			} else {
				request.Given = append(request.Given, all[i])
			}
		}
		smaller, err := q.model.inquire(ctx, request)
		if err == nil {
			_, err = smaller.weighEvidence(ctx, 0)
		}
		return errors.Is(err, update.ErrImpossibleEvidence)
	}
	indexes := make([]int, len(all))
	for i := range indexes {
		indexes[i] = i
	}
	refusal := &EvidenceError{}
	for _, i := range minimal(indexes, impossible) {
		refusal.Statements = append(refusal.Statements, Statement{q.names, all[i : i+1]})
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return refusal
}

// minimal drops items for as long as the rest still fails, in ever smaller
// runs, so that a few culprits among many are found in logarithmically many tries.
func minimal[T any](items []T, fails func([]T) bool) []T {
	for run := max(len(items)/2, 1); ; run = max(run/2, 1) {
		before := len(items)
		for at := 0; at < len(items); {
			if rest := slices.Delete(slices.Clone(items), at, min(at+run, len(items))); len(rest) > 0 && fails(rest) {
				items = rest
			} else {
				at += run
			}
		}
		// An override can make a statement matter only beside another, so single ones are tried until none goes.
		if run == 1 && len(items) == before {
			return items
		}
	}
}

// inUsersTerms has an engine's refusal say which part of the model it is about.
func (m *Model) inUsersTerms(err error, piece *bko.Distilled) error {
	describe := func(v bkb.Variable) string {
		names := m.namesIn(piece.Terms)
		return m.compiled.Describe(piece, piece.BKB.INode(v, 0), names.notation(names.short))
	}
	if circular, ok := errors.AsType[*bkb.ExceptionError](err); ok {
		circular.Name = describe
	}
	tooLarge, ok := errors.AsType[*update.TooLargeError](err)
	if !ok {
		return err
	}
	examples := slices.DeleteFunc(slices.Clone(tooLarge.Examples), func(v bkb.Variable) bool { return piece.Meanings[v].Kind > bko.UncertainAxiom })
	return fmt.Errorf("%w; it is the part with %s", err, listed(examples, describe))
}
