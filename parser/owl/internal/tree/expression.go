package tree

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
)

const unbounded = math.MaxInt

func (m *Mapper) arity(n Node, least, most int) bool {
	switch count := len(n.Args); {
	case count >= least && count <= most:
		return true
	case most == unbounded:
		m.fail(n, "%s needs %d or more arguments, but has %d", n.Kind, least, count)
	default:
		m.fail(n, "%s needs %d arguments, but has %d", n.Kind, most, count)
	}
	return false
}

// arguments maps the arguments of a constructor. The signature has a letter for
// each, as [Mapper.argument] lists them, and ends in + if the last may repeat.
// Even after an error there is a term for each letter.
func (m *Mapper) arguments(n Node, f family, signature string) []dl.Term {
	signature, repeats := strings.CutSuffix(signature, "+")
	most := len(signature)
	if repeats {
		most = unbounded
	}
	if !m.arity(n, len(signature), most) {
		return slices.Repeat([]dl.Term{dl.Thing}, len(signature))
	}
	if f == either && signature[0] == 'p' {
		f = m.inferFamily(n.Args, signature)
	}
	terms := make([]dl.Term, len(n.Args))
	for i, arg := range n.Args {
		terms[i] = m.argument(arg, f, signature[min(i, len(signature)-1)])
	}
	return terms
}

// inferFamily tells a data property from an object property by its declaration, or else by what it leads to.
func (m *Mapper) inferFamily(args []Node, signature string) family {
	declared, last := m.declared(args[0]), args[len(args)-1]
	switch {
	case declared&bko.Role == bko.DataRole:
		return data
	case !strings.ContainsAny(signature, "fvV") || last.Kind == "Variable":
		return either
	case m.isData(last):
		return data
	}
	return object
}

func (m *Mapper) declared(n Node) bko.Entity {
	if !n.isName() {
		return 0
	}
	return m.ontology.Declared(m.entity(n, 0, ""))
}

// isData reports whether a node is a literal or a data range.
func (m *Mapper) isData(n Node) bool {
	switch n.Kind {
	case Literal, "DatatypeRestriction":
		return true
	case "IntersectionOf", "UnionOf", "ComplementOf", "OneOf":
		return slices.ContainsFunc(n.Args, m.isData)
	}
	return m.declared(n)&bko.Datatype != 0 || n.isName() && m.terms.IsDataRange(m.entity(n, 0, ""))
}

// argument maps a class (c), a data range (d), a property (p), an individual (i),
// a filler (f) or a value (v) of a family. In upper case the letter allows a rule's variable too.
func (m *Mapper) argument(n Node, f family, letter byte) dl.Term {
	if n.Kind == "Variable" && letter < 'a' && m.arity(n, 1, 1) {
		return m.builder.Variable(m.iri(n.Args[0]))
	}
	switch letter := unicode.ToLower(rune(letter)); {
	case letter == 'p':
		return m.property(n, f)
	case letter == 'd' || letter == 'f' && f == data:
		return m.expression(n, data)
	case letter == 'c' || letter == 'f':
		return m.expression(n, object)
	case letter == 'v' && (f == data || f == either && n.Kind == Literal):
		return m.literal(n)
	case n.Kind == Blank:
		return m.builder.Blank(m.file, n.Text)
	}
	return m.entity(n, bko.Individual, "an individual")
}

// entityType returns what a constructor declares. For an annotation property that is nothing.
func entityType(kind string) (bko.Entity, bool) {
	switch kind {
	case "Class":
		return bko.Class, true
	case "Datatype":
		return bko.Datatype, true
	case "ObjectProperty":
		return bko.ObjectRole, true
	case "DataProperty":
		return bko.DataRole, true
	case "NamedIndividual":
		return bko.Individual, true
	}
	return 0, kind == "AnnotationProperty"
}

// entity maps a name, bare or with its type, and declares it if the type is known.
func (m *Mapper) entity(n Node, as bko.Entity, what string) dl.Term {
	if written, ok := entityType(n.Kind); ok && written&as != 0 {
		n, as = n.name(), written
	}
	var t dl.Term
	switch n.Kind {
	case IRI:
		t = m.terms.IRI(n.Text)
	case Word:
		t = m.terms.Word(n.Text)
	default:
		return m.fail(n, "expected %s, found %s", what, n.describe())
	}
	if as != bko.Role {
		m.builder.Declare(t, as)
	}
	return t
}

// iri returns the text of a name that does not become a term. It is a copy, so that it does not keep the file in memory.
func (m *Mapper) iri(n Node) string {
	if n = n.name(); !n.isName() {
		m.fail(n, "expected an IRI, found %s", n.describe())
	}
	return strings.Clone(n.Text)
}

func (m *Mapper) literal(n Node) dl.Term {
	if n.Kind != Literal {
		return m.fail(n, `expected a literal such as "42"^^xsd:integer, found %s`, n.describe())
	}
	return m.builder.Literal(n.Text, n.Datatype, n.Language)
}

func (m *Mapper) property(n Node, f family) dl.Term {
	switch {
	case f == data:
		return m.entity(n, bko.DataRole, "a data property")
	case n.Kind == "ObjectInverseOf":
		return m.terms.Expression(dl.Inverse, m.arguments(n, object, "p")...)
	case f == object:
		return m.entity(n, bko.ObjectRole, "an object property")
	}
	return m.entity(n, bko.Role, "a property")
}

// expression maps a class expression or a data range, whichever is wanted.
func (m *Mapper) expression(n Node, wanted family) dl.Term {
	name, f := n.constructor()
	kind, signature := expressionSignature(name)
	isRestriction := kind >= dl.Some && kind <= dl.Exactly
	switch {
	case isRestriction && wanted == object:
		return m.restriction(n, kind, f, signature)
	case !isRestriction && signature != "" && (f == either || f == wanted):
		return m.terms.Expression(kind, m.arguments(n, wanted, signature)...)
	case wanted == object:
		return m.entity(n, bko.Class, "a class")
	case name == "DatatypeRestriction":
		return m.restrictedDatatype(n)
	}
	return m.entity(n, bko.Datatype, "a data range")
}

func expressionSignature(name string) (dl.Kind, string) {
	switch name {
	case "IntersectionOf":
		return dl.And, "f+"
	case "UnionOf":
		return dl.Or, "f+"
	case "ComplementOf":
		return dl.Not, "f"
	case "OneOf":
		return dl.OneOf, "v+"
	case "SomeValuesFrom":
		return dl.Some, "pf"
	case "AllValuesFrom":
		return dl.Only, "pf"
	case "HasValue":
		return dl.Value, "pv"
	case "HasSelf":
		return dl.Self, "p"
	case "MinCardinality":
		return dl.Min, "pf"
	case "MaxCardinality":
		return dl.Max, "pf"
	case "ExactCardinality":
		return dl.Exactly, "pf"
	}
	return 0, ""
}

func (m *Mapper) restriction(n Node, kind dl.Kind, f family, signature string) dl.Term {
	if f == data && (kind == dl.Some || kind == dl.Only) && len(n.Args) > 2 {
		m.obstacle = "a restriction on several data properties at once"
		return dl.Thing
	}
	if kind < dl.Min {
		return m.terms.Expression(kind, m.arguments(n, f, signature)...)
	}
	if !m.arity(n, 2, 3) {
		return dl.Thing
	}
	count, err := strconv.ParseUint(n.Args[0].Text, 10, 31)
	if err != nil || n.Args[0].Kind != Number {
		return m.fail(n.Args[0], "expected a cardinality from 0 to %d, found %s", math.MaxInt32, n.Args[0].describe())
	}
	n.Args = n.Args[1:]
	args := append(m.arguments(n, f, signature[:len(n.Args)]), dl.Thing)
	return m.terms.Counting(kind, int(count), args[0], args[1])
}

func (m *Mapper) restrictedDatatype(n Node) dl.Term {
	if len(n.Args) < 3 || len(n.Args)%2 == 0 {
		return m.fail(n, "a DatatypeRestriction has a datatype, and then a facet and a literal for each facet")
	}
	args := []dl.Term{m.entity(n.Args[0], bko.Datatype, "a datatype")}
	for facet := range slices.Chunk(n.Args[1:], 2) {
		iri := m.iri(facet[0])
		if !owl.IsReserved(iri) {
			m.obstacle = "the facet <" + iri + ">"
		}
		args = append(args, m.terms.IRI(iri), m.literal(facet[1]))
	}
	return m.terms.Expression(dl.Restricted, args...)
}
