package owlrdf

import (
	"context"
	"fmt"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/rdf"
)

// Limits on class expressions and lists. Blank nodes let a few triples spell
// an enormous expression, so the parts that are met, counting a shared one at
// each use, may number MaxParts plus PartsPerTriple for each triple.
const (
	MaxDepth       = 1000
	MaxParts       = 10_000_000
	PartsPerTriple = 16
)

// A mapper turns the triples of a graph into statements, in the order written.
type mapper struct {
	*Graph
	index
	ctx context.Context

	// The statement being read. Its first flaw sticks, so that the methods that
	// read its parts need not return errors.
	current int32
	flaw    error
	// fatal ends the mapping.
	fatal error

	expressions map[rdf.Node]expression
	depth       int // of the expression being read
	deepest     int // that it has reached
	parts       int // met so far

	reified        reifications
	sourceIDs      map[string]bko.SourceID
	noticed        map[rdf.Node]bool // properties
	bareProperties []rdf.Node        // of which only rdf:Property is said
	unnamed        int               // anonymous individuals that had no label
}

func newMapper(ctx context.Context, g *Graph) *mapper {
	return &mapper{Graph: g, index: newIndex(g), ctx: ctx, expressions: map[rdf.Node]expression{}, noticed: map[rdf.Node]bool{}}
}

// A statement is an assertion, an axiom or, as the zero value, neither.
type statement struct {
	atom  dl.Atom
	axiom *dl.Axiom
}

func axiom(kind dl.AxiomKind, args ...dl.Term) statement {
	return statement{axiom: &dl.Axiom{Kind: kind, Args: args}}
}

// A key is equal for statements of the same structure.
type key struct {
	atom  dl.Atom
	axiom string
}

func (s statement) key(terms *dl.Terms) key {
	if s.axiom != nil {
		return key{axiom: owl.AxiomKey(*s.axiom)}
	}
	return key{atom: owl.AssertionKey(terms, s.atom)}
}

func (m *mapper) run() error {
	m.survey()
	m.readSources()
	m.findReifications()
	m.reserveRules()
	for _, f := range m.files {
		for i := f.start; i < f.end && m.proceed(i); i++ {
			if !m.repeated[i] {
				m.triple(m.triples[i], bko.Origin{File: f.id, Line: m.triples[i].Line})
			}
		}
	}
	m.settleReifications()
	for _, n := range m.bareProperties {
		m.declareRole(m.name(n), bko.ObjectRole)
	}
	return m.fatal
}

// proceed makes a triple the current one, and reports whether the mapping goes on.
func (m *mapper) proceed(triple int32) bool {
	if triple%1024 == 0 && m.fatal == nil {
		m.fatal = m.ctx.Err()
	}
	m.current, m.flaw = triple, nil
	return m.fatal == nil
}

// reserveRules makes room for the facts, which in large graphs take most of the memory.
func (m *mapper) reserveRules() {
	facts := 0
	for _, t := range m.triples {
		if m.isAboutIndividual(t) && (t.Predicate >= firstFreeNode && m.property(t.Predicate)&asAnnotation == 0 ||
			t.Predicate == rdfType && t.Object >= firstFreeNode) {
			facts++
		}
	}
	m.ontology.Rules = slices.Grow(m.ontology.Rules, facts+facts/64)
}

func (m *mapper) triple(t rdf.Triple, at bko.Origin) {
	if t.Predicate >= firstFreeNode {
		m.annotate(t, at)
	} else if m.reification(t) || m.extension(t, at) {
		return
	}
	s := m.statement(t)
	if m.flaw != nil {
		m.unused(t, at)
		return
	}
	if s == (statement{}) {
		return
	}
	if t.Predicate == rdfType && m.uses[t.Subject]&asStatement != 0 {
		if w := m.weight(t.Subject, at); w.given {
			m.add(s, w)
			return
		}
	}
	if !m.isReified(s, at) {
		m.add(s, weight{Origin: at})
	}
}

// annotate takes from a triple the label or the misplaced probability that it gives.
func (m *mapper) annotate(t rdf.Triple, at bko.Origin) {
	as, subject := m.property(t.Predicate), m.uses[t.Subject]
	switch {
	case as&givesProbability != 0 && subject&asStatement == 0 && (as&asRole == 0 || subject&asSyntax != 0):
		m.builder.Notice(at, "the probability %s annotates %s and has no effect; put it on an owl:Axiom that names the triple",
			m.store.Text(t.Object), m.show(t.Subject))
	case as&givesLabel == 0 || m.store.Kind(t.Object) != rdf.Literal || subject&(asSyntax|asOntology) != 0:
	case subject&asProperty != 0 && m.annotates(t.Subject):
	case m.store.Kind(t.Subject) == rdf.IRI || subject&asClass == 0:
		m.builder.Annotate(m.value(t.Subject), m.annotation(t), at)
	}
}

func (m *mapper) annotation(t rdf.Triple) owl.Annotation {
	return owl.Annotation{Property: m.store.Text(t.Predicate), Value: m.store.Text(t.Object), Language: m.store.Language(t.Object), Line: int(t.Line)}
}

// reject records why the current statement cannot be used.
func (m *mapper) reject(format string, args ...any) dl.Term {
	if m.flaw == nil {
		m.flaw = fmt.Errorf(format, args...)
	}
	return dl.None
}

// refuse ends the mapping at the current statement.
func (m *mapper) refuse(format string, args ...any) dl.Term {
	if m.fatal == nil {
		m.fatal = m.ontology.Errorf(m.originOf(m.current), format, args...)
	}
	return m.reject(format, args...)
}

func (m *mapper) unused(t rdf.Triple, at bko.Origin) {
	what := m.show(t.Predicate)
	if t.Predicate == rdfType && m.store.Kind(t.Object) == rdf.IRI {
		what = m.show(t.Object)
	}
	if m.store.Kind(t.Subject) == rdf.IRI {
		what += " of " + m.show(t.Subject)
	}
	m.builder.Unused(at, "%s: %v", what, m.flaw)
}

// optional returns the value of a property that may have at most one.
func (m *mapper) optional(subject, predicate rdf.Node) rdf.Node {
	switch found := m.find(subject, predicate); len(found) {
	case 0:
		return rdf.None
	case 1:
		return m.triples[found[0]].Object
	}
	m.reject("%s has more than one value", m.show(predicate))
	return rdf.None
}

// required returns the value of a property that must have exactly one.
func (m *mapper) required(subject, predicate rdf.Node) rdf.Node {
	object := m.optional(subject, predicate)
	if object == rdf.None {
		m.reject("%s is missing", m.show(predicate))
	}
	return object
}

// list returns the members of an RDF collection.
func (m *mapper) list(head rdf.Node) (members []rdf.Node) {
	// Brent's way to find a cycle: now and then, remember a cell and watch for it.
	remembered := rdf.None
	for cell := head; cell != rdfNil && m.count(1); cell = m.required(cell, rdfRest) {
		switch {
		case cell == remembered:
			m.reject("a list runs in a circle")
		case !m.has(cell, rdfFirst):
			m.reject("%s stands where a list should", m.show(cell))
		case len(members)&(len(members)-1) == 0:
			remembered = cell
		}
		members = append(members, m.required(cell, rdfFirst))
	}
	if m.flaw != nil {
		return nil
	}
	return members
}

// each reads the members of a list.
func each[T any](m *mapper, head rdf.Node, read func(rdf.Node) T) (items []T) {
	for _, member := range m.list(head) {
		items = append(items, read(member))
	}
	return items
}

// count notes so many more parts, and reports whether the current statement is still sound.
func (m *mapper) count(parts int) bool {
	if m.parts += parts; m.parts > MaxParts+PartsPerTriple*len(m.triples) {
		m.refuse("shared blank nodes make the expressions and lists too large: more than %d parts beyond %d for each triple", MaxParts, PartsPerTriple)
	}
	return m.flaw == nil
}
