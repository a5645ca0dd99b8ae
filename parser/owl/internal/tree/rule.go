package tree

import (
	"fmt"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
)

func (m *Mapper) rule(n Node) dl.Axiom {
	if len(n.Args) != 2 || n.Args[0].Kind != "Body" || n.Args[1].Kind != "Head" {
		m.fail(n, "a DLSafeRule has a Body and then a Head")
		return dl.Axiom{}
	}
	rule := dl.Axiom{Kind: dl.Implication}
	for _, atom := range n.Args[0].Args {
		rule.Body = append(rule.Body, m.atom(atom))
	}
	for _, atom := range n.Args[1].Args {
		rule.Head = append(rule.Head, m.atom(atom))
	}
	return rule
}

func (m *Mapper) atom(n Node) dl.Atom {
	switch name, f := n.constructor(); name {
	case "ClassAtom", "RangeAtom":
		if f == either && len(n.Args) > 0 && m.isData(n.Args[0]) {
			f = data
		}
		args := m.arguments(n, max(f, object), "fV")
		return dl.Member(args[1], args[0])
	case "PropertyAtom":
		args := m.arguments(n, f, "pIV")
		return dl.Link(args[1], args[0], args[2])
	case "SameIndividualAtom", "DifferentIndividualsAtom":
		args := m.arguments(n, f, "II")
		return dl.Atom{Subject: args[0], Predicate: dl.SameAs, Object: args[1], Negated: name != "SameIndividualAtom"}
	case "BuiltInAtom":
		return m.builtin(n)
	}
	m.fail(n, "expected an atom of a rule, such as ClassAtom, found %s", n.describe())
	return dl.Atom{}
}

func (m *Mapper) builtin(n Node) dl.Atom {
	if !m.arity(n, 1, unbounded) {
		return dl.Atom{}
	}
	var args []dl.Term
	for _, arg := range n.Args[1:] {
		args = append(args, m.argument(arg, either, 'V'))
	}
	iri := m.iri(n.Args[0])
	atom, ok := owl.Builtin(iri, args)
	if !ok {
		m.obstacle = fmt.Sprintf("a rule with the built-in <%s>", iri)
	}
	return atom
}
