package owlrdf

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/rdf"
)

// An expression is what a blank node was found to stand for.
type expression struct {
	term         dl.Term
	flaw         error
	depth, parts int32
}

var errCircular = errors.New("a class expression contains itself")

// isConstructor reports whether a predicate makes its subject an expression.
func isConstructor(predicate rdf.Node) bool {
	return predicate >= owlIntersectionOf && predicate <= owlOnProperties
}

// value reads an individual, a literal or a variable.
func (m *mapper) value(n rdf.Node) dl.Term {
	switch kind := m.store.Kind(n); {
	case m.uses[n]&asVariable != 0 && kind == rdf.IRI && !strings.HasPrefix(m.store.Text(n), variables):
		return m.builder.Variable(m.store.Text(n))
	case m.known[n] != dl.None || n == rdf.None:
	case kind == rdf.IRI:
		return m.name(n)
	case kind == rdf.Literal:
		m.known[n] = m.literal(n)
	case m.uses[n]&asSyntax != 0:
		return m.reject("an expression or a list stands where an individual should")
	default:
		m.known[n] = m.anonymous(n)
	}
	return m.known[n]
}

func (m *mapper) literal(n rdf.Node) dl.Term {
	datatype := m.store.Datatype(n)
	if odd, ok := decode(datatype, oddIRIs); ok {
		datatype = odd
	}
	return m.builder.Literal(m.store.Text(n), datatype, m.store.Language(n))
}

func (m *mapper) anonymous(n rdf.Node) dl.Term {
	f, label := m.files[m.store.DocumentOf(n)], m.store.Text(n)
	for taken := label == ""; taken; taken = f.HasBlank(label) {
		m.unnamed++
		label = "b" + strconv.Itoa(m.unnamed)
	}
	return m.builder.Blank(f.id, label)
}

func (m *mapper) individual(n rdf.Node) dl.Term {
	if m.store.Kind(n) == rdf.Literal {
		return m.reject("the literal %s stands where an individual should", m.show(n))
	}
	return m.value(n)
}

// role reads a property or its inverse.
func (m *mapper) role(n rdf.Node) dl.Term {
	inverse := false
	for steps := 0; m.store.Kind(n) == rdf.Blank && m.has(n, owlInverseOf) && steps < MaxDepth && m.count(1); steps++ {
		n, inverse = m.inverted(n), !inverse
	}
	switch {
	case m.store.Kind(n) != rdf.IRI:
		return m.reject("%s stands where a property should", m.show(n))
	case m.property(n)&reserved != 0:
		return m.reject("OWL 2 DL does not allow %s as a role", m.show(n))
	case inverse:
		return m.terms.Expression(dl.Inverse, m.name(n))
	}
	return m.name(n)
}

// inverted returns the property of which a blank node is the inverse. Any other
// owl:inverseOf that the node has is an axiom about that inverse.
func (m *mapper) inverted(n rdf.Node) rdf.Node {
	if found := m.find(n, owlInverseOf); len(found) > 0 {
		return m.triples[found[0]].Object
	}
	return rdf.None
}

// class reads a class or a data range.
func (m *mapper) class(n rdf.Node) dl.Term {
	switch kind := m.store.Kind(n); {
	case m.flaw != nil:
		return dl.None
	case kind == rdf.Blank:
		return m.expression(n)
	case kind == rdf.Literal:
		return m.reject("the literal %s stands where a class should", m.show(n))
	case n == rdfsResource:
		return dl.Thing
	case n >= firstFreeNode && m.property(n)&reserved != 0:
		// Keywords pass: vocabularies give rdfs:Class and the like as ranges.
		return m.reject("OWL 2 has no class %s; check its spelling and its prefix", m.show(n))
	}
	return m.name(n)
}

// expression reads a blank node once, however often it is used.
func (m *mapper) expression(n rdf.Node) dl.Term {
	e, known := m.expressions[n]
	if m.depth+max(int(e.depth), 1) > MaxDepth {
		return m.refuse("class expressions are nested more than %d deep", MaxDepth)
	}
	if known {
		m.flaw = e.flaw
		m.count(int(e.parts))
	} else {
		m.expressions[n] = expression{flaw: errCircular}
		parts, deepest := m.parts, m.deepest
		m.depth++
		m.deepest = m.depth
		term := m.define(n)
		m.depth--
		e = expression{term, m.flaw, int32(m.deepest - m.depth), int32(m.parts - parts)}
		m.expressions[n], m.deepest = e, deepest
	}
	m.deepest = max(m.deepest, m.depth+int(e.depth))
	return e.term
}

// define reads the constructors on a blank node. Where it has several, it is
// equal to each of them, and so to their intersection.
func (m *mapper) define(n rdf.Node) dl.Term {
	var definitions []dl.Term
	for _, i := range m.about(n) {
		if t := m.triples[i]; isConstructor(t.Predicate) && m.count(1) {
			definitions = append(definitions, m.construct(t))
		}
	}
	if len(definitions) == 0 {
		return m.reject("an anonymous class has no definition, such as owl:onProperty or owl:unionOf")
	}
	return m.build(dl.And, definitions...)
}

// build interns an expression, unless its parts could not be read.
func (m *mapper) build(kind dl.Kind, args ...dl.Term) dl.Term {
	if m.flaw != nil {
		return dl.None
	}
	return m.terms.Expression(kind, args...)
}

func (m *mapper) construct(t rdf.Triple) dl.Term {
	switch t.Predicate {
	case owlIntersectionOf:
		return m.build(dl.And, each(m, t.Object, m.class)...)
	case owlUnionOf:
		return m.build(dl.Or, each(m, t.Object, m.class)...)
	case owlOneOf:
		return m.build(dl.OneOf, each(m, t.Object, m.value)...)
	case owlComplementOf, owlDatatypeComplementOf:
		return m.build(dl.Not, m.class(t.Object))
	case owlOnDatatype:
		facets := each(m, m.required(t.Subject, owlWithRestrictions), m.facets)
		return m.build(dl.Restricted, append([]dl.Term{m.class(t.Object)}, slices.Concat(facets...)...)...)
	case owlOnProperties:
		if roles := each(m, t.Object, m.role); len(roles) == 1 {
			return m.restriction(t.Subject, roles[0])
		}
		return m.reject("a restriction on several properties at once is not supported")
	}
	return m.restriction(t.Subject, m.role(m.required(t.Subject, owlOnProperty)))
}

// facets returns a facet and its value for each one on a node.
func (m *mapper) facets(n rdf.Node) (args []dl.Term) {
	if !m.count(len(m.about(n))) {
		return nil
	}
	for _, i := range m.about(n) {
		if t := m.triples[i]; m.store.Kind(t.Object) == rdf.Literal && !m.annotates(t.Predicate) {
			args = append(args, m.name(t.Predicate), m.value(t.Object))
		}
	}
	if len(args) == 0 {
		m.reject("a member of owl:withRestrictions has no facet with a literal")
	}
	return args
}

func (m *mapper) restriction(n rdf.Node, role dl.Term) dl.Term {
	if !m.count(len(m.about(n))) {
		return dl.None
	}
	var restrictions []dl.Term
	for _, i := range m.about(n) {
		if t := m.triples[i]; t.Predicate >= owlSomeValuesFrom && t.Predicate <= owlQualifiedCardinality {
			restrictions = append(restrictions, m.restrict(t, role))
		}
	}
	if len(restrictions) == 0 {
		return m.reject("a restriction has owl:onProperty, but no owl:someValuesFrom, cardinality or the like")
	}
	return m.build(dl.And, restrictions...)
}

func (m *mapper) restrict(t rdf.Triple, role dl.Term) dl.Term {
	switch t.Predicate {
	case owlSomeValuesFrom:
		return m.build(dl.Some, role, m.class(t.Object))
	case owlAllValuesFrom:
		return m.build(dl.Only, role, m.class(t.Object))
	case owlHasValue:
		return m.build(dl.Value, role, m.value(t.Object))
	case owlHasSelf:
		if !m.isTrue(t.Object) {
			m.reject("owl:hasSelf must be true")
		}
		return m.build(dl.Self, role)
	}
	// Unqualified and qualified, the cardinalities are in the order of Min, Max and Exactly.
	kind := dl.Min + dl.Kind(t.Predicate-owlMinCardinality)%3
	class := dl.Thing
	switch {
	case m.has(t.Subject, owlOnDataRange):
		class = m.class(m.required(t.Subject, owlOnDataRange))
	case m.has(t.Subject, owlOnClass) || t.Predicate >= owlMinQualifiedCardinality:
		class = m.class(m.required(t.Subject, owlOnClass))
	}
	n := m.number(t.Object)
	if n != math.Trunc(n) || n > math.MaxInt32 {
		m.reject("the cardinality %s is not a whole number up to %d", m.show(t.Object), math.MaxInt32)
	}
	if m.flaw != nil {
		return dl.None
	}
	return m.terms.Counting(kind, int(n), role, class)
}

// number reads a number that is finite and not negative.
func (m *mapper) number(n rdf.Node) float64 {
	x, err := strconv.ParseFloat(strings.TrimSpace(m.store.Text(n)), 64)
	if m.store.Kind(n) != rdf.Literal || err != nil || x < 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		m.reject("%s is not a number from 0 up", m.show(n))
		return 0
	}
	return x
}

func (m *mapper) isTrue(n rdf.Node) bool {
	text := strings.TrimSpace(m.store.Text(n))
	return m.store.Kind(n) == rdf.Literal && (text == "true" || text == "1")
}
