package owlrdf

import (
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/rdf"
)

// implication reads a SWRL rule.
func (m *mapper) implication(n rdf.Node) statement {
	side := func(predicate rdf.Node) []dl.Atom { return each(m, m.required(n, predicate), m.swrlAtom) }
	rule := dl.Axiom{Kind: dl.Implication, Body: side(swrlBody), Head: side(swrlHead)}
	return statement{axiom: &rule}
}

func (m *mapper) swrlAtom(n rdf.Node) dl.Atom {
	first := func() dl.Term { return m.value(m.required(n, swrlArgument1)) }
	second := func() dl.Term { return m.value(m.required(n, swrlArgument2)) }
	is := func(class rdf.Node) bool { return m.holds(rdf.Triple{Subject: n, Predicate: rdfType, Object: class}) }
	switch {
	case m.has(n, rdfFirst):
		return m.atom(n)
	case m.has(n, swrlClassPredicate):
		return dl.Member(first(), m.class(m.required(n, swrlClassPredicate)))
	case m.has(n, swrlDataRange):
		return dl.Member(first(), m.class(m.required(n, swrlDataRange)))
	case m.has(n, swrlPropertyPredicate):
		return dl.Link(first(), m.role(m.required(n, swrlPropertyPredicate)), second())
	case is(swrlSameIndividualAtom):
		return dl.Link(first(), dl.SameAs, second())
	case is(swrlDifferentIndividualsAtom):
		return dl.Link(first(), dl.SameAs, second()).Negation()
	case m.has(n, swrlBuiltin):
		return m.comparison(m.required(n, swrlBuiltin), each(m, m.required(n, swrlArguments), m.value))
	}
	m.reject("an atom is of no kind that SWRL has")
	return dl.Atom{}
}

func (m *mapper) comparison(builtin rdf.Node, args []dl.Term) dl.Atom {
	atom, ok := owl.Builtin(m.store.Text(builtin), args)
	if !ok {
		m.reject("the built-in %s is not a comparison of two values", m.show(builtin))
	}
	return atom
}
