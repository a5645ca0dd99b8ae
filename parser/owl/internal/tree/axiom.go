package tree

import (
	"fmt"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
)

// A Mapper adds the axioms of one file to a builder.
type Mapper struct {
	// Document gathers the imports. Its IRI is the reader's to set.
	Document owl.Document

	builder  *owl.Builder
	ontology *bko.Ontology
	terms    *dl.Terms
	file     bko.FileID

	uncertain map[string]bool // the statements with a probability so far, annotations and all

	// What is wrong with the axiom at hand, and what keeps it from being stated.
	err      error
	obstacle string
}

// NewMapper returns a mapper for one file.
func NewMapper(b *owl.Builder, file bko.FileID) *Mapper {
	return &Mapper{builder: b, ontology: b.Ontology(), terms: b.Ontology().Terms, file: file, uncertain: map[string]bool{}}
}

func (m *Mapper) origin(n Node) bko.Origin { return bko.Origin{File: m.file, Line: int32(n.Line)} }

// fail records the first error in an axiom. It returns a term with which the mapping can go on.
func (m *Mapper) fail(n Node, format string, args ...any) dl.Term {
	if m.err == nil {
		m.err = m.ontology.Errorf(m.origin(n), format, args...)
	}
	return dl.Thing
}

// Add adds an axiom, an import or an annotation of the ontology.
func (m *Mapper) Add(n Node) error {
	m.err, m.obstacle = nil, ""
	annotationNodes, n := n.split()
	annotations := m.annotations(annotationNodes)
	switch n.Kind {
	case "Import":
		if m.arity(n, 1, 1) {
			m.Document.Imports = append(m.Document.Imports, owl.Import{IRI: m.iri(n.Args[0]), Line: n.Line})
		}
	case "Declaration":
		m.declaration(n, annotations)
	case "AnnotationAssertion":
		if m.arity(n, 3, 3) {
			m.annotate(n.Args[1], m.annotation(n.Args[0], n.Args[2]))
		}
	case "Annotation", "SubAnnotationPropertyOf", "AnnotationPropertyDomain", "AnnotationPropertyRange":
	case "DescriptionGraph", "DescriptionGraphRule":
		m.builder.Unused(m.origin(n), "description graphs are not supported")
	default:
		m.statement(n, annotations)
	}
	return m.err
}

func (m *Mapper) statement(n Node, annotations []owl.Annotation) {
	at := m.origin(n)
	if name, f := n.constructor(); name == "SameIndividual" {
		individuals := m.arguments(n, f, "i+")
		if m.admit(at, annotations, func() string { return fmt.Sprint(slices.Sorted(slices.Values(individuals))) }) {
			m.builder.SameIndividuals(individuals, annotations, at)
		}
	} else if atom, ok := m.assertion(n, name, f); ok {
		if m.admit(at, annotations, func() string { return fmt.Sprint(owl.AssertionKey(m.terms, atom)) }) {
			m.builder.Assertion(atom, annotations, at)
		}
	} else if axiom := m.axiom(n, name, f); m.admit(at, annotations, func() string { return owl.AxiomKey(axiom) }) {
		m.builder.Axiom(axiom, annotations, at)
	}
}

// admit reports whether the statement just mapped is to be added. A file is a set
// of axioms, and editors write a symmetric one under each of its operands. So an
// uncertain statement that comes again with the same annotations is no second cause.
func (m *Mapper) admit(at bko.Origin, annotations []owl.Annotation, key func() string) bool {
	if m.obstacle != "" {
		m.builder.Unused(at, "%s is not supported", m.obstacle)
	}
	if m.obstacle != "" || m.err != nil {
		return false
	}
	if !slices.ContainsFunc(annotations, func(a owl.Annotation) bool { return m.builder.IsProbability(a.Property) }) {
		return true
	}
	texts := make([]string, len(annotations))
	for i, a := range annotations {
		texts[i] = a.Property + " " + a.Language + " " + a.Value
	}
	slices.Sort(texts)
	written := fmt.Sprintf("%q %q", key(), slices.Compact(texts))
	repeated := m.uncertain[written]
	m.uncertain[written] = true
	return !repeated
}

func (m *Mapper) assertion(n Node, name string, f family) (dl.Atom, bool) {
	switch name {
	case "ClassAssertion":
		args := m.arguments(n, f, "ci")
		return dl.Member(args[1], args[0]), true
	case "PropertyAssertion", "NegativePropertyAssertion":
		args := m.arguments(n, f, "piv")
		return dl.Atom{Subject: args[1], Predicate: args[0], Object: args[2], Negated: name != "PropertyAssertion"}, true
	}
	return dl.Atom{}, false
}

func (m *Mapper) axiom(n Node, name string, f family) dl.Axiom {
	switch {
	case name == "DLSafeRule":
		return m.rule(n)
	case name == "SubPropertyOf" && len(n.Args) == 2 && n.Args[0].Kind == "ObjectPropertyChain":
		return dl.Axiom{Kind: dl.SubRole, Args: append(m.arguments(n.Args[0], object, "p+"), m.property(n.Args[1], object))}
	case name == "HasKey" && len(n.Args) == 3 && n.Args[1].Kind == List && n.Args[2].Kind == List:
		n.Args = slices.Concat(n.Args[:1], typed("ObjectProperty", n.Args[1].Args), typed("DataProperty", n.Args[2].Args))
	}
	kind, signature := axiomSignature(name)
	if signature == "" {
		m.fail(n, "expected an axiom of OWL 2, found %s", n.describe())
		return dl.Axiom{}
	}
	return dl.Axiom{Kind: kind, Args: m.arguments(n, f, signature)}
}

// typed returns nodes with each bare name wrapped as an entity of this kind.
func typed(kind string, nodes []Node) []Node {
	nodes = slices.Clone(nodes)
	for i, n := range nodes {
		if n.isName() {
			nodes[i] = New(kind, n)
		}
	}
	return nodes
}

// axiomSignature gives the arguments of an axiom as [Mapper.arguments] wants them.
func axiomSignature(name string) (dl.AxiomKind, string) {
	switch name {
	case "SubClassOf":
		return dl.SubClass, "cc"
	case "EquivalentClasses":
		return dl.EquivalentClasses, "c+"
	case "DisjointClasses":
		return dl.DisjointClasses, "c+"
	case "DisjointUnion":
		return dl.DisjointUnion, "cc+"
	case "SubPropertyOf":
		return dl.SubRole, "pp"
	case "EquivalentProperties":
		return dl.EquivalentRoles, "p+"
	case "DisjointProperties":
		return dl.DisjointRoles, "p+"
	case "InverseProperties":
		return dl.InverseRoles, "pp"
	case "PropertyDomain":
		return dl.Domain, "pc"
	case "PropertyRange":
		return dl.Range, "pf"
	case "TransitiveProperty":
		return dl.Transitive, "p"
	case "SymmetricProperty":
		return dl.Symmetric, "p"
	case "AsymmetricProperty":
		return dl.Asymmetric, "p"
	case "ReflexiveProperty":
		return dl.Reflexive, "p"
	case "IrreflexiveProperty":
		return dl.Irreflexive, "p"
	case "FunctionalProperty":
		return dl.Functional, "p"
	case "InverseFunctionalProperty":
		return dl.InverseFunctional, "p"
	case "HasKey":
		return dl.HasKey, "cp+"
	case "DifferentIndividuals":
		return dl.DifferentIndividuals, "i+"
	case "DatatypeDefinition":
		return dl.EquivalentClasses, "dd"
	}
	return 0, ""
}

func (m *Mapper) declaration(n Node, annotations []owl.Annotation) {
	if !m.arity(n, 1, 1) {
		return
	}
	entity := n.Args[0]
	switch as, ok := entityType(entity.Kind); {
	case !ok:
		m.fail(entity, "expected an entity such as Class(:Dog), found %s", entity.describe())
	case as == 0:
		m.builder.DeclareAnnotationProperty(m.iri(entity))
	default:
		m.entity(entity, as, "a name")
	}
	for _, a := range annotations {
		if m.builder.IsProbability(a.Property) {
			m.annotate(entity, a)
		}
	}
}

func (m *Mapper) annotations(nodes []Node) (annotations []owl.Annotation) {
	for _, n := range nodes {
		if _, n = n.split(); m.arity(n, 2, 2) {
			annotations = append(annotations, m.annotation(n.Args[0], n.Args[1]))
		}
	}
	return annotations
}

func (m *Mapper) annotation(property, value Node) owl.Annotation {
	a := owl.Annotation{Property: m.iri(property), Value: value.Text, Language: value.Language, Line: value.Line}
	if value.Datatype == dl.RDF+"PlainLiteral" && value.Language == "" {
		scratch := m.terms.Fork()
		a.Value, a.Language = scratch.Lexical(scratch.Literal(value.Text, value.Datatype))
	}
	return a
}

// annotate makes a term for the subject only if the builder has a use for the annotation.
func (m *Mapper) annotate(subject Node, a owl.Annotation) {
	if subject.Kind != Blank && (owl.IsLabel(a.Property) || m.builder.IsProbability(a.Property)) {
		m.builder.Annotate(m.entity(subject.name(), 0, "a name"), a, m.origin(subject))
	}
}
