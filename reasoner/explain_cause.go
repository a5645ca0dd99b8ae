package reasoner

import (
	"context"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/reasoner/internal/proof"
)

const (
	// clashAttempts is how many derivations of a clash are tried as its cause, before all that it depends on.
	clashAttempts = 4
	// narrowingBudget bounds the statements that are compiled, all told, to make one clashing set minimal.
	narrowingBudget = 400_000
)

// A clashCause is a set of written statements that can clash.
type clashCause struct {
	refs    []bko.Ref
	minimal bool
	// derivation is the one that they were taken from, if any.
	derivation *proof.Derivation
}

// A narrowing cuts statements down to a minimal set that clashes, within a budget.
type narrowing struct {
	*scene
	assumed []dl.Atom
	// clashes judges an ontology of some statements.
	clashes func(*bko.Ontology) bool
	spent   int
}

func (n *narrowing) suffice(refs []bko.Ref) bool {
	n.spent += len(refs)
	return n.spent <= narrowingBudget && n.clashes(n.model.compiled.Subset(refs, n.request.Terms, n.assumed))
}

// narrow starts from some statements, or if they do not clash by themselves, from those and all general ones.
// A convention can be off through statements that no derivation has: a rule that makes another recursive, or a third rival.
func (n *narrowing) narrow(refs []bko.Ref) clashCause {
	refs = writtenAmong(refs)
	n.spent -= len(refs) // however many they are, they get one try
	if !n.suffice(refs) {
		more := writtenAmong(slices.Concat(refs, n.generalStatements(refs)))
		if !n.suffice(more) {
			return clashCause{refs: refs}
		}
		refs = more
	}
	refs = minimal(refs, n.suffice)
	return clashCause{refs: refs, minimal: n.spent <= narrowingBudget}
}

// writtenAmong sorts the refs that point to a statement, each once.
func writtenAmong(refs []bko.Ref) []bko.Ref {
	refs = slices.Compact(slices.Sorted(slices.Values(refs)))
	return slices.DeleteFunc(refs, func(ref bko.Ref) bool { return ref == 0 || ref.Kind() == bko.SupposedRef })
}

// generalStatements lists the axioms, the rules that are more than an assertion, and the tangled rivals of some rules.
func (s *scene) generalStatements(rules []bko.Ref) (refs []bko.Ref) {
	for _, set := range s.piece.Alternatives {
		if set.Tangled && slices.ContainsFunc(set.Rules, func(ref bko.Ref) bool { _, found := slices.BinarySearch(rules, ref); return found }) {
			refs = append(refs, set.Rules...)
		}
	}
	for i := range s.model.Ontology().Axioms {
		refs = append(refs, bko.NewRef(bko.AxiomRef, i))
	}
	for ref := range s.model.compiled.Rules() {
		if s.model.kindOf(ref).ref != 0 {
			refs = append(refs, ref)
		}
	}
	return refs
}

// causeOf narrows the statements of a clash's most probable derivation, and some others, down
// to a minimal set. Where no derivation clashes by itself, it starts from all that the clash depends on.
func (n *narrowing) causeOf(ctx context.Context, query proof.Query, also bko.Ref) (clashCause, error) {
	found, _, err := n.graph.Search(ctx, query, clashAttempts)
	if err != nil {
		return clashCause{}, err
	}
	for _, d := range found {
		if refs := writtenAmong(append(d.Refs(), also)); n.suffice(refs) {
			refs = minimal(refs, n.suffice)
			return clashCause{refs, n.spent <= narrowingBudget, d}, ctx.Err()
		}
	}
	refs := []bko.Ref{also}
	n.graph.Behind(query.Goals, func(step *proof.Step) { refs = append(refs, step.Ref) })
	return n.narrow(refs), ctx.Err()
}

// withoutSources makes everything common ground.
func withoutSources(o *bko.Ontology) *bko.Ontology {
	for i := range o.Rules {
		o.Rules[i].Source = 0
	}
	for i := range o.Axioms {
		o.Axioms[i].Source = 0
	}
	return o
}

// canClash reports whether some world of an ontology is contradictory.
func (m *Model) canClash(ctx context.Context, o *bko.Ontology) bool {
	q := m.clashesOf(ctx, o)
	if q == nil || q.Contradicted {
		return q != nil
	}
	live, err := q.model.liveClashes(ctx, proof.New(q.model.compiled, q.Pieces[0]))
	return err == nil && len(live) > 0
}

// mustClash reports whether some part of an ontology has no consistent world.
func (m *Model) mustClash(ctx context.Context, o *bko.Ontology) bool {
	q := m.clashesOf(ctx, o)
	if q == nil || q.Contradicted {
		return q != nil
	}
	b, err := q.model.believe(ctx, q.Pieces[0])
	return err == nil && len(b.Inconsistent) > 0
}

// clashesOf distils all the clashes of another ontology. It returns nil if that is refused.
func (m *Model) clashesOf(ctx context.Context, o *bko.Ontology) *inquiry {
	options := m.options
	options.Progress = nil
	other, err := Compile(ctx, o, options)
	if err != nil {
		return nil
	}
	q, err := other.inquire(ctx, bko.Request{Scope: bko.AllClashes})
	if err != nil {
		return nil
	}
	return q
}
