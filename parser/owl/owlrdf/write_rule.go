package owlrdf

import (
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
)

// column spells a list with a line for each member.
func column(members []string) string {
	if len(members) < 2 {
		return list(members...)
	}
	return "(\n        " + strings.Join(members, "\n        ") + " )"
}

func (w *writer) rule(r *bko.Rule) {
	pairs := []pair{w.is(bkoRule), w.pair(bkoConclusion, w.atom(r.Conclusion))}
	for _, a := range r.Conditions {
		pairs = append(pairs, w.pair(bkoGiven, w.atom(a)))
	}
	for _, a := range r.Unless {
		pairs = append(pairs, w.pair(bkoUnless, w.atom(a)))
	}
	if r.Asserted {
		pairs = append(pairs, w.pair(bkoAsserted, "true"))
	}
	w.describe(append(pairs, w.weight(r.Chance, r.Source)...)...)
}

func (w *writer) atom(a dl.Atom) string {
	var parts []string
	if a.Negated {
		parts = append(parts, w.keyword(bkoNot))
	}
	subject, object := w.value, w.value
	var predicate string
	switch {
	case a.IsLink():
		predicate = w.roleTo(a.Predicate, a.Object)
	case a.Predicate.IsComparison():
		predicate = w.iri(owl.BuiltinIRI(a.Predicate))
	case a.Predicate == dl.SubClassOf:
		subject = w.class
		fallthrough
	case a.Predicate == dl.In:
		object = w.class
		fallthrough
	default:
		predicate = w.keyword(atomPredicates[a.Predicate])
	}
	return list(append(parts, subject(a.Subject), predicate, object(a.Object))...)
}

// swrlAtom falls back on our own form for an atom that SWRL does not have.
func (w *writer) swrlAtom(a dl.Atom) string {
	w.used[a.Subject] |= bko.Individual // so that a variable gets declared
	w.used[a.Object] |= bko.Individual
	if a.Negated && a.Predicate != dl.SameAs || a.Predicate == dl.Is || a.Predicate == dl.SubClassOf {
		return w.atom(a)
	}
	first := w.pair(swrlArgument1, w.value(a.Subject))
	switch {
	case a.Predicate == dl.In && w.isData(a.Object):
		return anonymous(w.is(swrlDataRangeAtom), w.pair(swrlDataRange, w.class(a.Object)), first)
	case a.Predicate == dl.In:
		return anonymous(w.is(swrlClassAtom), w.pair(swrlClassPredicate, w.class(a.Object)), first)
	case a.Predicate.IsComparison():
		return anonymous(w.is(swrlBuiltinAtom), w.pair(swrlBuiltin, w.iri(owl.BuiltinIRI(a.Predicate))),
			w.pair(swrlArguments, list(w.value(a.Subject), w.value(a.Object))))
	}
	second := w.pair(swrlArgument2, w.value(a.Object))
	switch {
	case a.Predicate == dl.SameAs && a.Negated:
		return anonymous(w.is(swrlDifferentIndividualsAtom), first, second)
	case a.Predicate == dl.SameAs:
		return anonymous(w.is(swrlSameIndividualAtom), first, second)
	}
	role, class := w.roleTo(a.Predicate, a.Object), swrlIndividualPropertyAtom
	if w.entity(a.Predicate)&bko.DataRole != 0 {
		class = swrlDatavaluedPropertyAtom
	}
	return anonymous(w.is(class), w.pair(swrlPropertyPredicate, role), first, second)
}

func (w *writer) table(t bko.Table) {
	variable := func(v bko.Variable) string {
		return list(spellEach(append([]dl.Term{v.Name}, v.States...), w.value)...)
	}
	pairs := []pair{w.is(bkoTable), w.pair(bkoVariable, variable(t.Variable))}
	if len(t.Parents) > 0 {
		pairs = append(pairs, w.pair(bkoParents, column(spellEach(t.Parents, variable))))
	}
	var rows []string
	for row := range slices.Chunk(t.Probabilities, max(len(t.Variable.States), 1)) {
		rows = append(rows, list(spellEach(row, number)...))
	}
	pairs = append(pairs, w.pair(bkoRows, column(rows)))
	w.describe(append(pairs, w.weight(bko.Certain, t.Source)...)...)
}
