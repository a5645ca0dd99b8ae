package owlrdf

import (
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/rdf"
)

// A use is a set of things that the triples take a node for. What a triple
// means depends on the uses of its nodes, wherever in the graph those show.
type use uint16

const (
	asClass      use = 1 << iota // or datatype
	asIndividual                 // declared so, or a member of a class
	asOntology
	asProperty   // of any kind
	asRelated    // in an axiom that annotation properties can be in too
	asRole       // in a declaration or an axiom that is for roles only
	asAnnotation // by declaration
	asSyntax     // a part of an expression, a list or a rule, and so nothing that is talked about
	asStatement  // an axiom or a rule, which annotations can give a probability
	asVariable   // of SWRL
	asListCell

	// What the IRI of a property says, worked out when first needed.
	examined
	givesLabel
	givesProbability
	oftenAnnotation
	reserved
)

// declare takes an rdf:type triple for what it says about the kind of a node.
func (g *Graph) declare(n, class rdf.Node) {
	var as use
	var entity bko.Entity
	switch class {
	case owlClass, rdfsClass, owlDeprecatedClass, owlRestriction:
		as, entity = asClass, bko.Class
	case rdfsDatatype, owlDataRange:
		as, entity = asClass, bko.Datatype
	case owlNamedIndividual:
		as, entity = asIndividual, bko.Individual
	case owlObjectProperty:
		as, entity = asProperty|asRole, bko.ObjectRole
	case owlDatatypeProperty:
		as, entity = asProperty|asRole, bko.DataRole
	case owlTransitiveProperty, owlSymmetricProperty, owlAsymmetricProperty, owlReflexiveProperty,
		owlIrreflexiveProperty, owlFunctionalProperty, owlInverseFunctionalProperty:
		as = asProperty | asRole
	case owlAnnotationProperty, owlOntologyProperty:
		as = asProperty | asAnnotation
		g.builder.DeclareAnnotationProperty(strings.Clone(g.store.Text(n)))
	case rdfProperty, owlDeprecatedProperty:
		as = asProperty
	case owlOntology:
		as = asOntology
	case bkoVariableClass:
		entity = bko.NamedVariable
	case bkoUniqueName:
		entity = bko.UniqueName
	case swrlVariable:
		as = asSyntax | asVariable
	case owlAllDisjointClasses, owlAllDisjointProperties, owlAllDifferent, owlNegativePropertyAssertion,
		swrlImp, bkoRule, bkoAllEquivalentClasses, bkoAllEquivalentProperties:
		as = asSyntax | asStatement
	case rdfsResource:
		as = asIndividual
	default:
		if class < firstFreeNode {
			as = asSyntax
		} else {
			as = asIndividual
			g.uses[class] |= asClass
		}
	}
	g.uses[n] |= as
	if entity != 0 && g.store.Kind(n) == rdf.IRI && !owl.IsReserved(g.store.Text(n)) {
		g.builder.Declare(g.name(n), entity)
	}
}

// survey finds the uses that no rdf:type in the graph declares.
func (m *mapper) survey() {
	m.adoptDeclarations()
	for _, t := range m.triples {
		if t.Predicate >= firstFreeNode {
			continue
		}
		subject, object, members := usesOf(t.Predicate)
		if isConstructor(t.Predicate) && m.store.Kind(t.Subject) == rdf.Blank {
			subject |= asSyntax
		}
		m.uses[t.Subject] |= subject
		m.uses[t.Object] |= object
		if members != 0 {
			m.markList(t.Object, members)
		}
	}
}

// usesOf says what a keyword makes of its subject, its object and, if that is a list, the members.
func usesOf(predicate rdf.Node) (subject, object, members use) {
	const role, related, unknown = asProperty | asRole, asProperty | asRelated, asListCell
	switch predicate {
	case rdfsSubClassOf, owlEquivalentClass, owlDisjointWith, owlComplementOf, owlDatatypeComplementOf, owlOnDatatype:
		return asClass, asClass, 0
	case owlSomeValuesFrom, owlAllValuesFrom, owlOnClass, owlOnDataRange, swrlClassPredicate:
		return 0, asClass, 0
	case rdfsSubPropertyOf, owlEquivalentProperty:
		return related, related, 0
	case rdfsDomain, rdfsRange:
		return related, asClass, 0
	case owlInverseOf, owlPropertyDisjointWith:
		return role, role, 0
	case owlOnProperty:
		return asClass, role, 0
	case owlAssertionProperty, swrlPropertyPredicate:
		return 0, role, 0
	case owlIntersectionOf, owlUnionOf, owlDisjointUnionOf:
		return asClass, 0, asClass
	case owlOneOf:
		return asClass, 0, asIndividual
	case owlHasKey, owlOnProperties:
		return asClass, 0, role
	case owlPropertyChainAxiom:
		return role, 0, role
	case owlWithRestrictions, swrlBody, swrlHead, bkoParents, bkoRows:
		return 0, 0, asSyntax
	case owlMembers, owlDistinctMembers, owlAnnotatedTarget, swrlArguments, bkoStates, bkoVariable, bkoConclusion, bkoGiven, bkoUnless:
		return 0, 0, unknown
	case owlAnnotatedSource:
		return asSyntax | asStatement, 0, 0
	case owlImports, owlVersionIRI:
		return asOntology, asOntology, 0
	}
	return 0, 0, 0
}

// markList marks the cells of a list as syntax, so that they are not taken for
// data. Members that are syntax may be lists themselves. Each cell is visited once.
func (m *mapper) markList(head rdf.Node, members use) {
	type cell struct {
		node    rdf.Node
		members use
	}
	for pending := []cell{{head, members}}; len(pending) > 0; {
		c := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if m.uses[c.node]&asListCell != 0 || !m.has(c.node, rdfFirst) && !m.has(c.node, rdfRest) {
			continue
		}
		m.uses[c.node] |= asSyntax | asListCell
		for _, i := range m.find(c.node, rdfRest) {
			pending = append(pending, cell{m.triples[i].Object, c.members})
		}
		for _, i := range m.find(c.node, rdfFirst) {
			member := m.triples[i].Object
			if m.uses[member] |= c.members &^ asListCell; c.members == asSyntax {
				pending = append(pending, cell{member, asListCell})
			}
		}
	}
}

// adoptDeclarations takes over what files of other formats have declared.
func (m *mapper) adoptDeclarations() {
	for t := range dl.Term(m.terms.Len()) {
		declared := m.ontology.Declared(t)
		if declared == 0 || m.terms.Kind(t) != dl.IRI {
			continue
		}
		n := m.store.FindIRI(m.terms.Text(t))
		if declared&(bko.Class|bko.Datatype) != 0 {
			m.uses[n] |= asClass
		}
		if declared&bko.Role != 0 {
			m.uses[n] |= asProperty | asRole
		}
		if declared&bko.Individual != 0 {
			m.uses[n] |= asIndividual
		}
	}
}

// property returns the uses of a property, with what its IRI says about it.
func (m *mapper) property(n rdf.Node) use {
	if m.uses[n]&examined != 0 || m.store.Kind(n) != rdf.IRI {
		return m.uses[n]
	}
	iri := m.store.Text(n)
	mark := func(as use, applies bool) {
		if applies {
			m.uses[n] |= as
		}
	}
	m.uses[n] |= examined
	mark(givesLabel, owl.IsLabel(iri))
	mark(givesProbability, m.builder.IsProbability(iri))
	mark(oftenAnnotation, isWellKnownAnnotation(iri))
	mark(reserved, !isOrdinary(iri))
	mark(asAnnotation, m.builder.IsAnnotationProperty(iri))
	// A property that refines an annotation property is one too.
	for _, i := range m.find(n, rdfsSubPropertyOf) {
		mark(asAnnotation, m.builder.IsAnnotationProperty(m.store.Text(m.triples[i].Object)))
	}
	return m.uses[n]
}

// annotates reports whether a property is for annotations only.
func (m *mapper) annotates(property rdf.Node) bool {
	as := m.property(property)
	return as&asAnnotation != 0 && (as&asRole == 0 || as&reserved != 0)
}
