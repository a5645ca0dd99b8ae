package owlrdf

import (
	"math"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/rdf"
)

// This file reads our own vocabulary, for what OWL cannot say.

// atomPredicates are the predicates of atoms, roles and comparisons aside.
var atomPredicates = [...]rdf.Node{dl.In: rdfType, dl.Is: bkoState, dl.SameAs: owlSameAs, dl.SubClassOf: rdfsSubClassOf}

// extension reads what a triple starts in our own vocabulary, and reports whether it starts anything.
func (m *mapper) extension(t rdf.Triple, at bko.Origin) bool {
	o := m.ontology
	switch {
	case t.Predicate == rdfType && t.Object == bkoRule:
		if rule := m.rule(t.Subject, at); m.insist("this bko:Rule", at) {
			o.Rules = append(o.Rules, rule)
		}
	case t.Predicate == rdfType && t.Object == bkoTable:
		if table := m.table(t.Subject, at); m.insist("this bko:Table", at) {
			o.Tables = append(o.Tables, table)
		}
	case t.Predicate == bkoStates:
		if v := m.variable(append([]rdf.Node{t.Subject}, m.list(t.Object)...)); m.insist("bko:states", at) {
			o.Variables = append(o.Variables, v)
		}
	case t.Predicate == bkoVote:
		if vote := slices.Index(bko.VoteNames(), m.store.Text(t.Object)); vote >= 0 {
			o.Vote = bko.Vote(vote)
		} else {
			m.builder.Errorf(at, "bko:vote is %s, but must be one of: %s", m.show(t.Object), strings.Join(bko.VoteNames(), ", "))
		}
	case t.Predicate == bkoUnused:
		m.builder.Unused(at, "%s", m.store.Text(t.Object))
	default:
		return false
	}
	return true
}

func (m *mapper) rule(n rdf.Node, at bko.Origin) bko.Rule {
	w := m.weight(n, at)
	atoms := func(predicate rdf.Node) (atoms []dl.Atom) {
		for _, list := range m.objects(n, predicate) {
			atoms = append(atoms, m.atom(list))
		}
		return atoms
	}
	rule := bko.Rule{
		Conclusion: m.atom(m.required(n, bkoConclusion)),
		Conditions: atoms(bkoGiven),
		Unless:     atoms(bkoUnless),
		Chance:     m.chance(w),
		Origin:     w.Origin,
		Asserted:   m.isTrue(m.optional(n, bkoAsserted)),
	}
	if rule.Conclusion.Predicate.IsComparison() {
		m.reject("a comparison cannot be a conclusion")
	}
	// A misspelt bko:given would otherwise leave a rule without its condition.
	for _, i := range m.about(n) {
		if p := m.triples[i].Predicate; p >= firstFreeNode && strings.HasPrefix(m.store.Text(p), vocabulary) {
			m.reject("there is no property %s", m.show(p))
		}
	}
	return rule
}

// atom reads ( subject predicate object ), which bko:not before the subject negates.
func (m *mapper) atom(list rdf.Node) dl.Atom {
	parts := m.list(list)
	negated := len(parts) == 4 && parts[0] == bkoNot
	if negated {
		parts = parts[1:]
	}
	if len(parts) != 3 {
		m.reject("an atom must be ( subject predicate object ) or ( bko:not subject predicate object )")
		return dl.Atom{}
	}
	s, p, o := parts[0], parts[1], parts[2]
	var atom dl.Atom
	switch predicate := dl.Term(slices.Index(atomPredicates[:], p)); {
	case predicate == dl.In:
		atom = dl.Member(m.value(s), m.class(o))
	case predicate == dl.SubClassOf:
		atom = dl.Link(m.class(s), predicate, m.class(o))
	case predicate > dl.None:
		atom = dl.Link(m.value(s), predicate, m.value(o))
	case strings.HasPrefix(m.store.Text(p), owl.SWRLB):
		atom = m.comparison(p, []dl.Term{m.value(s), m.value(o)})
	default:
		atom = dl.Link(m.value(s), m.role(p), m.value(o))
	}
	atom.Negated = negated
	return atom
}

// variable reads a name followed by its states.
func (m *mapper) variable(nodes []rdf.Node) (v bko.Variable) {
	if len(nodes) < 2 {
		m.reject("a variable needs at least one state")
		return v
	}
	v.Name = m.individual(nodes[0])
	for _, n := range nodes[1:] {
		v.States = append(v.States, m.value(n))
	}
	if len(slices.Compact(slices.Sorted(slices.Values(v.States)))) < len(v.States) {
		m.reject("%s has the same state twice", m.show(nodes[0]))
	}
	return v
}

func (m *mapper) table(n rdf.Node, at bko.Origin) bko.Table {
	variable := func(list rdf.Node) bko.Variable { return m.variable(m.list(list)) }
	table := bko.Table{Origin: m.weight(n, at).Origin}
	table.Variable = variable(m.required(n, bkoVariable))
	if parents := m.optional(n, bkoParents); parents != rdf.None {
		table.Parents = each(m, parents, variable)
	}
	combinations := 1.0
	for _, parent := range table.Parents {
		combinations *= float64(len(parent.States))
	}
	rows := m.list(m.required(n, bkoRows))
	if float64(len(rows)) != combinations {
		m.reject("it has %d rows, but the states of its parents have %v combinations", len(rows), combinations)
	}
	for i, list := range rows {
		table.Probabilities = append(table.Probabilities, m.row(list, i+1, len(table.Variable.States))...)
	}
	return table
}

func (m *mapper) row(list rdf.Node, number, states int) []float64 {
	const exact, rounding = 1e-12, 1e-4
	row, sum := each(m, list, m.number), 0.0
	for _, p := range row {
		sum += p
	}
	switch {
	case len(row) != states:
		m.reject("row %d has %d numbers for %d states", number, len(row), states)
	case math.Abs(sum-1) > rounding:
		m.reject("row %d sums to %.6g, not 1", number, sum)
	case math.Abs(sum-1) > exact:
		for i := range row {
			row[i] /= sum
		}
	}
	return row
}

// readSources takes the sources first, since a statement may come before its own.
func (m *mapper) readSources() {
	o := m.ontology
	m.sourceIDs = map[string]bko.SourceID{}
	for i, source := range o.Sources[1:] {
		m.sourceIDs[source.Name] = bko.SourceID(i + 1)
	}
	for i, t := range m.triples {
		if t.Predicate != bkoReliability || !m.proceed(int32(i)) {
			continue
		}
		m.uses[t.Subject] |= asSyntax
		source := bko.Source{Name: m.sourceName(t.Subject), Reliability: m.number(t.Object)}
		switch id, known := m.sourceIDs[source.Name]; {
		case source.Reliability == 0:
			m.reject("it must be above 0")
		case !known:
			m.sourceIDs[source.Name] = bko.SourceID(len(o.Sources))
			o.Sources = append(o.Sources, source)
		case o.Sources[id] != source:
			m.reject("the source %s already has the reliability %v", source.Name, o.Sources[id].Reliability)
		}
		m.insist("bko:reliability", m.originOf(m.current))
	}
}

func (m *mapper) sourceName(n rdf.Node) string {
	if m.store.Kind(n) != rdf.IRI {
		m.reject("a source must be an IRI, such as source:vet")
	}
	if name, ok := decode(m.store.Text(n), sources); ok {
		return strings.Clone(name)
	}
	return strings.Clone(m.store.Text(n))
}

func (m *mapper) source(n rdf.Node) bko.SourceID {
	id, known := m.sourceIDs[m.sourceName(n)]
	if !known {
		m.reject("%s has no bko:reliability", m.show(n))
	}
	return id
}
