package reasoner_test

import (
	"fmt"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// counterexamples lists sets of facts such that an ontology fails just where one of them holds.
func counterexamples(o *bko.Ontology) [][]dl.Atom {
	r := refuter{Ontology: o}
	for _, axiom := range o.Axioms {
		r.axiom(axiom.Kind, axiom.Args)
	}
	for _, rule := range o.Rules {
		switch a := rule.Conclusion; {
		case r.isBlank(a.Subject):
		case r.isBlank(a.Object):
			r.add(dl.Member(a.Subject, r.class(a)).Negation())
		default:
			r.add(a.Negation())
		}
	}
	return r.found
}

type refuter struct {
	*bko.Ontology
	found [][]dl.Atom
}

func (r *refuter) add(atoms ...dl.Atom) { r.found = append(r.found, atoms) }

func (r *refuter) isBlank(t dl.Term) bool { return r.Terms.Kind(t) == dl.Blank }

// class returns the class that a fact puts its subject in. An anonymous object means "something like this".
func (r *refuter) class(a dl.Atom) dl.Term {
	if a.Predicate == dl.In {
		return a.Object
	}
	if !r.isBlank(a.Object) {
		return r.Terms.Expression(dl.Value, a.Predicate, a.Object)
	}
	var classes []dl.Term
	for _, rule := range r.Rules {
		if rule.Conclusion.Subject == a.Object {
			classes = append(classes, r.class(rule.Conclusion))
		}
	}
	return r.Terms.Expression(dl.Some, a.Predicate, r.Terms.Expression(dl.And, classes...))
}

// node returns a new individual, or a data value where the role needs one.
func (r *refuter) node(i int, role dl.Term) dl.Term {
	if r.Declared(role)&bko.DataRole != 0 {
		return r.Terms.Literal(fmt.Sprint("any ", i), dl.XSD+"string")
	}
	return r.Terms.IRI(fmt.Sprint("urn:node:", i))
}

func (r *refuter) axiom(kind dl.AxiomKind, args []dl.Term) {
	first, last := args[0], args[len(args)-1]
	x, y, z := r.node(0, dl.None), r.node(1, first), r.node(2, first)
	link := dl.Link(x, first, y)
	switch kind {
	case dl.SubClass:
		r.add(dl.Member(x, first), dl.Member(x, last).Negation())
	case dl.SubRole:
		var chain []dl.Atom
		for i, role := range args[:len(args)-1] {
			chain = append(chain, dl.Link(r.node(i, dl.None), role, r.node(i+1, role)))
		}
		r.add(append(chain, dl.Link(x, last, r.node(len(chain), last)).Negation())...)
	case dl.Domain:
		r.add(link, dl.Member(x, last).Negation())
	case dl.Range:
		r.add(dl.Member(x, r.Terms.Expression(dl.Some, first, r.Terms.Expression(dl.Not, last))))
	case dl.InverseRoles, dl.Symmetric:
		r.axiom(dl.EquivalentRoles, []dl.Term{first, r.Terms.Expression(dl.Inverse, last)})
	case dl.Transitive:
		r.axiom(dl.SubRole, []dl.Term{first, first, first})
	case dl.Asymmetric:
		r.add(link, dl.Link(y, first, x))
	case dl.Reflexive:
		r.add(dl.Link(x, first, x).Negation())
	case dl.Irreflexive:
		r.add(dl.Link(x, first, x))
	case dl.Functional:
		r.add(dl.Member(x, r.Terms.Counting(dl.Min, 2, first, dl.Thing)))
	case dl.InverseFunctional:
		r.add(link, dl.Link(z, first, y), dl.Link(x, dl.SameAs, z).Negation())
	case dl.EquivalentClasses, dl.EquivalentRoles, dl.DisjointClasses, dl.DisjointRoles, dl.DifferentIndividuals:
		for i, a := range args {
			for _, b := range slices.Delete(slices.Clone(args), i, i+1) {
				r.pair(kind, a, b)
			}
		}
	default:
		r.Unused = append(r.Unused, bko.Remark{Message: "no counterexample to " + kind.Keyword()})
	}
}

func (r *refuter) pair(kind dl.AxiomKind, a, b dl.Term) {
	switch x, y := r.node(0, dl.None), r.node(1, a); kind {
	case dl.EquivalentClasses:
		r.axiom(dl.SubClass, []dl.Term{a, b})
	case dl.EquivalentRoles:
		r.axiom(dl.SubRole, []dl.Term{a, b})
	case dl.DisjointClasses:
		r.add(dl.Member(x, a), dl.Member(x, b))
	case dl.DisjointRoles:
		r.add(dl.Link(x, a, y), dl.Link(x, b, y))
	default:
		r.add(dl.Link(a, dl.SameAs, b))
	}
}
