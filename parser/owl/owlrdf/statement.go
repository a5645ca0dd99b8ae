package owlrdf

import (
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/rdf"
)

// statement returns what a triple states, whether it is written out or reified.
func (m *mapper) statement(t rdf.Triple) statement {
	s, o := t.Subject, t.Object
	switch t.Predicate {
	case rdfType:
		return m.typed(s, o)
	case owlSameAs, owlDifferentFrom:
		return statement{atom: dl.Atom{Subject: m.individual(s), Predicate: dl.SameAs, Object: m.individual(o), Negated: t.Predicate == owlDifferentFrom}}
	case rdfsSubClassOf:
		return axiom(dl.SubClass, m.class(s), m.class(o))
	case owlEquivalentClass:
		return axiom(dl.EquivalentClasses, m.class(s), m.class(o))
	case owlDisjointWith:
		return axiom(dl.DisjointClasses, m.class(s), m.class(o))
	case owlDisjointUnionOf:
		return axiom(dl.DisjointUnion, append([]dl.Term{m.class(s)}, each(m, o, m.class)...)...)
	case owlHasKey:
		return axiom(dl.HasKey, append([]dl.Term{m.class(s)}, each(m, o, m.role)...)...)
	case rdfsSubPropertyOf, owlEquivalentProperty, rdfsDomain, rdfsRange, owlPropertyDisjointWith, owlInverseOf, owlPropertyChainAxiom:
		return m.roleAxiom(t)
	case owlImports, owlVersionIRI:
		return statement{}
	}
	switch {
	case t.Predicate >= firstFreeNode || t.Predicate <= rdfObject:
		return m.link(t)
	case isConstructor(t.Predicate) && m.store.Kind(s) == rdf.IRI:
		// OWL 1 defines a named class by building the expression on the name itself.
		return axiom(dl.EquivalentClasses, m.name(s), m.construct(t))
	case !isConstructor(t.Predicate) && !m.isAttached(t):
		m.reject("it is not part of any axiom or expression; an rdf:type or an owl:onProperty may be missing")
	}
	return statement{}
}

// isAttached reports whether a triple that means nothing alone is part of something that does.
func (m *mapper) isAttached(t rdf.Triple) bool {
	if t.Predicate >= owlSomeValuesFrom && t.Predicate <= owlWithRestrictions {
		return m.store.Kind(t.Subject) == rdf.Blank || m.has(t.Subject, owlOnProperty) || m.has(t.Subject, owlOnDatatype)
	}
	return m.uses[t.Subject]&asSyntax != 0
}

func (m *mapper) roleAxiom(t rdf.Triple) statement {
	s, o := t.Subject, t.Object
	switch t.Predicate {
	case owlPropertyChainAxiom:
		if o == rdfNil {
			m.reject("the chain is empty")
		}
		return axiom(dl.SubRole, append(each(m, o, m.role), m.role(s))...)
	case owlPropertyDisjointWith:
		return axiom(dl.DisjointRoles, m.role(s), m.role(o))
	case owlInverseOf:
		if m.store.Kind(s) == rdf.Blank && m.inverted(s) == o {
			return statement{} // an expression
		}
		return axiom(dl.InverseRoles, m.role(s), m.role(o))
	}
	switch {
	case m.annotates(s):
		return statement{}
	case t.Predicate == rdfsDomain:
		return axiom(dl.Domain, m.role(s), m.class(o))
	case t.Predicate == rdfsRange:
		return axiom(dl.Range, m.role(s), m.class(o))
	case m.annotates(o):
		return statement{}
	case t.Predicate == rdfsSubPropertyOf:
		return axiom(dl.SubRole, m.role(s), m.role(o))
	}
	return axiom(dl.EquivalentRoles, m.role(s), m.role(o))
}

// typed returns what an rdf:type triple states, beyond a declaration.
func (m *mapper) typed(n, class rdf.Node) statement {
	switch class {
	case owlTransitiveProperty, owlSymmetricProperty, owlAsymmetricProperty, owlReflexiveProperty,
		owlIrreflexiveProperty, owlFunctionalProperty, owlInverseFunctionalProperty:
		// The two lists of constants are in the same order.
		return axiom(dl.Transitive+dl.AxiomKind(class-owlTransitiveProperty), m.role(n))
	case owlAllDisjointClasses:
		return axiom(dl.DisjointClasses, m.members(n, m.class)...)
	case owlAllDisjointProperties:
		return axiom(dl.DisjointRoles, m.members(n, m.role)...)
	case owlAllDifferent:
		return axiom(dl.DifferentIndividuals, m.members(n, m.individual)...)
	case bkoAllEquivalentClasses:
		return axiom(dl.EquivalentClasses, m.members(n, m.class)...)
	case bkoAllEquivalentProperties:
		return axiom(dl.EquivalentRoles, m.members(n, m.role)...)
	case owlNegativePropertyAssertion:
		target := owlTargetIndividual
		if m.has(n, owlTargetValue) {
			target = owlTargetValue
		}
		link := dl.Link(m.individual(m.required(n, owlSourceIndividual)), m.role(m.required(n, owlAssertionProperty)), m.value(m.required(n, target)))
		return statement{atom: link.Negation()}
	case swrlImp:
		return m.implication(n)
	case rdfProperty:
		// Nothing else may show that the name is a role.
		if m.store.Kind(n) == rdf.IRI && m.property(n)&(asRole|asRelated|asAnnotation|oftenAnnotation|reserved) == 0 {
			m.bareProperties = append(m.bareProperties, n)
		}
	}
	if class < firstFreeNode && class != rdfsResource || m.uses[n]&(asSyntax|asOntology) != 0 {
		return statement{}
	}
	return statement{atom: dl.Member(m.individual(n), m.class(class))}
}

func (m *mapper) members(n rdf.Node, read func(rdf.Node) dl.Term) []dl.Term {
	predicate := owlMembers
	if !m.has(n, owlMembers) && m.has(n, owlDistinctMembers) {
		predicate = owlDistinctMembers
	}
	return each(m, m.required(n, predicate), read)
}

// link returns the role assertion that a triple makes, unless it is an annotation.
func (m *mapper) link(t rdf.Triple) statement {
	as := m.property(t.Predicate)
	switch {
	case m.annotates(t.Predicate):
		return statement{}
	case as&reserved != 0:
		m.reject("OWL 2 has no such property; check its spelling and its prefix")
		return statement{}
	case m.uses[t.Subject]&(asSyntax|asOntology) != 0:
		return statement{}
	case as&asRole == 0 && (!m.isAboutIndividual(t) || as&(oftenAnnotation|asRelated) == oftenAnnotation):
		m.noticeAnnotation(t)
		return statement{}
	}
	link := dl.Link(m.individual(t.Subject), m.role(t.Predicate), m.value(t.Object))
	if m.store.Kind(t.Object) == rdf.Literal {
		m.declareRole(link.Predicate, bko.DataRole)
	} else {
		m.declareRole(link.Predicate, bko.ObjectRole)
	}
	return statement{atom: link}
}

// declareRole lets the first use of a role say what kind it is, if nothing else has.
func (m *mapper) declareRole(role dl.Term, as bko.Entity) {
	if m.ontology.Declared(role)&bko.Role == 0 {
		m.builder.Declare(role, as)
	}
}

func (m *mapper) isAboutIndividual(t rdf.Triple) bool {
	as := m.uses[t.Subject]
	return as&(asSyntax|asOntology) == 0 && (as&asIndividual != 0 || as&(asClass|asProperty) == 0)
}

// noticeAnnotation says, once for each property, that what looks like a link was not taken for one.
func (m *mapper) noticeAnnotation(t rdf.Triple) {
	expected := m.uses[t.Predicate]&oftenAnnotation != 0 && !m.isAboutIndividual(t)
	if !expected && m.store.Kind(t.Object) != rdf.Literal && !m.noticed[t.Predicate] {
		m.noticed[t.Predicate] = true
		m.builder.Notice(m.originOf(m.current), "%s of %s is read as an annotation; to reason with it, declare it an owl:ObjectProperty",
			m.show(t.Predicate), m.show(t.Subject))
	}
}
