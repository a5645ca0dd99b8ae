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
	narrowingBudget = 200_000
)

// A clashCause is a set of written statements that can clash.
type clashCause struct {
	refs    []bko.Ref
	minimal bool
	// derivation is the one that they were taken from, if any.
	derivation *proof.Derivation
}

// causeOf narrows the statements of a clash's most probable derivation, and some others, down
// to a minimal set. Where no derivation clashes by itself, it starts from all that the clash depends on.
func (s *scene) causeOf(ctx context.Context, query proof.Query, also []bko.Ref, assumed []dl.Atom) (clashCause, error) {
	budget := narrowingBudget
	canClash := func(refs []bko.Ref) bool {
		budget -= len(refs)
		if budget < 0 {
			return false
		}
		subset := s.model.compiled.Subset(refs, s.request.Terms, assumed)
		if len(s.piece.Goals) > 0 && s.piece.Goals[0].Atoms[0].Object == dl.Nothing {
			withoutSources(subset) // the member that stands in for a new one must not set them against each other
		}
		return s.model.canClash(ctx, subset)
	}
	candidates := func(refs []bko.Ref) []bko.Ref {
		refs = slices.Concat(refs, also)
		slices.Sort(refs)
		return slices.DeleteFunc(slices.Compact(refs), func(ref bko.Ref) bool { return ref == 0 || ref.Kind() == bko.SupposedRef })
	}
	found, _, err := s.graph.Search(ctx, query, clashAttempts)
	if err != nil {
		return clashCause{}, err
	}
	var cause clashCause
	if at := slices.IndexFunc(found, func(d *proof.Derivation) bool { return canClash(candidates(d.Refs())) }); at >= 0 {
		cause.derivation, cause.refs = found[at], candidates(found[at].Refs())
	} else {
		if cause.refs = candidates(s.behindClash(query.Goals)); !canClash(cause.refs) {
			return cause, ctx.Err()
		}
	}
	cause.refs = minimal(cause.refs, canClash)
	cause.minimal = budget >= 0
	return cause, ctx.Err()
}

// behindClash lists all the statements that a clash can depend on.
func (s *scene) behindClash(steps []*proof.Step) (refs []bko.Ref) {
	behind := map[bko.Ref]bool{}
	s.graph.Behind(steps, func(step *proof.Step) { behind[step.Ref], refs = true, append(refs, step.Ref) })
	// Rivals only clash beside the other rules and axioms that keep them from forming sides.
	tangled := false
	for _, set := range s.piece.Alternatives {
		if set.Tangled && slices.ContainsFunc(set.Rules, func(ref bko.Ref) bool { return behind[ref] }) {
			tangled, refs = true, append(refs, set.Rules...)
		}
	}
	for i, axiom := range s.model.Ontology().Axioms {
		if tangled || axiom.Kind == dl.DifferentIndividuals { // that leaves no trace in derivations
			refs = append(refs, bko.NewRef(bko.AxiomRef, i))
		}
	}
	for ref, rule := range s.model.compiled.Rules() {
		if tangled && rule.IsCertain() && s.model.compiled.IsPTA(rule) {
			refs = append(refs, ref)
		}
	}
	return refs
}

func withoutSources(o *bko.Ontology) {
	for i := range o.Rules {
		o.Rules[i].Source = 0
	}
	for i := range o.Axioms {
		o.Axioms[i].Source = 0
	}
}

// canClash reports whether some world of an ontology is contradictory.
func (m *Model) canClash(ctx context.Context, o *bko.Ontology) bool {
	options := m.options
	options.Progress = nil
	subset, err := Compile(ctx, o, options)
	if err != nil {
		return false
	}
	q, err := subset.inquire(ctx, bko.Request{Scope: bko.AllClashes})
	if err != nil || q.Contradicted {
		return err == nil
	}
	live, err := subset.liveClashes(ctx, proof.New(subset.compiled, q.Pieces[0]))
	return err == nil && len(live) > 0
}
