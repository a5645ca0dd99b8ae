package reasoner

import (
	"cmp"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser"
)

// names turns the terms of one request into text.
type names struct {
	terms           *dl.Terms
	labels          map[dl.Term]string
	short, labelled *parser.Printer
}

func (m *Model) namesIn(terms *dl.Terms) *names {
	return &names{terms, m.Ontology().Labels, m.resolver.Printer(terms, parser.ShortNames), m.resolver.Printer(terms, parser.Labels)}
}

// notation is for describing what has no text in the rule language.
func (n *names) notation(printer *parser.Printer) dl.Notation {
	return dl.Notation{Terms: n.terms, Name: printer.Term}
}

// A Statement is a ground statement, or a conjunction of them. Its text is only made when asked for.
type Statement struct {
	names *names
	atoms []dl.Atom
}

// String returns the statement in the rule language, as it could be asked again.
func (s Statement) String() string { return string(s.Append(make([]byte, 0, 64))) }

// Append appends what [Statement.String] returns.
func (s Statement) Append(b []byte) []byte { return s.appendWith(b, s.names.short) }

// Label returns the statement with labels in place of the names that have one.
func (s Statement) Label() string { return string(s.AppendLabel(make([]byte, 0, 64))) }

// AppendLabel appends what [Statement.Label] returns.
func (s Statement) AppendLabel(b []byte) []byte { return s.appendWith(b, s.names.labelled) }

// MarshalText returns what [Statement.String] does.
func (s Statement) MarshalText() ([]byte, error) { return s.Append(nil), nil }

func (s Statement) appendWith(b []byte, printer *parser.Printer) []byte {
	for i, a := range s.atoms {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = printer.AppendAtom(b, a)
	}
	return b
}

// Parts are the things that a single statement is about. Those it does not have are zero.
type Parts struct {
	Individual, Class Entity // a membership
	Role, Object      Entity // with Individual, a link
	Variable, State   Entity
	Superclass        Entity // with Class, a subsumption
	Negated           bool
}

// HasLabel reports whether any of the parts has a label.
func (p *Parts) HasLabel() bool {
	return cmp.Or(p.Individual.Label, p.Class.Label, p.Role.Label, p.Object.Label, p.Superclass.Label) != ""
}

// Ends returns how the first and the last part of a single statement are shown, with labels.
func (s Statement) Ends() [2]string {
	return [2]string{s.names.labelled.Term(s.atoms[0].Subject), s.names.labelled.Term(s.atoms[0].Object)}
}

// An Entity is one part of a statement.
type Entity struct {
	// ID is the full IRI, the bare word, the text of a data value, or an expression in the rule language.
	ID string
	// Label is empty where there is none.
	Label string
}

// Parts takes a statement apart. A conjunction has no parts.
func (s Statement) Parts() Parts {
	if len(s.atoms) != 1 {
		return Parts{}
	}
	a, entity := s.atoms[0], s.names.entity
	switch a.Predicate {
	case dl.In:
		return Parts{Individual: entity(a.Subject), Class: entity(a.Object), Negated: a.Negated}
	case dl.Is:
		return Parts{Variable: entity(a.Subject), State: entity(a.Object), Negated: a.Negated}
	case dl.SubClassOf:
		return Parts{Class: entity(a.Subject), Superclass: entity(a.Object), Negated: a.Negated}
	}
	return Parts{Individual: entity(a.Subject), Role: entity(a.Predicate), Object: entity(a.Object), Negated: a.Negated}
}

func (n *names) entity(t dl.Term) Entity {
	if kind := n.terms.Kind(t); kind.IsExpression() || kind == dl.Blank {
		return Entity{ID: n.short.Term(t)}
	}
	return Entity{n.terms.Text(t), n.labels[t]}
}

// A Citation is a written statement, with its place.
type Citation struct {
	bko.Position
	// Text is the statement in the rule language, with labels.
	Text string
	// Source is the name of the source that it belongs to, if any.
	Source string
	// Assumed says that it is evidence rather than part of the model.
	Assumed bool
}

// String returns the place, the statement and its source.
func (c Citation) String() string {
	text := c.Text
	if c.Source != "" {
		text += "  (source " + c.Source + ")"
	}
	if c.Assumed {
		return "assumed: " + text
	}
	if place := c.Position.String(); place != "" {
		return place + ": " + text
	}
	return text
}

func compareCitations(a, b Citation) int {
	return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}

func (q *inquiry) cite(ref bko.Ref) Citation {
	m, printer := q.model.compiled, q.names.labelled
	citation := Citation{Position: m.Position(ref), Source: m.Ontology().Sources[m.Origin(ref).Source].Name}
	switch ref.Kind() {
	case bko.RuleRef, bko.EntryRef:
		citation.Text = printer.Rule(*m.Rule(ref))
	case bko.AxiomRef:
		citation.Text = printer.Axiom(*m.Axiom(ref))
	case bko.TableRef:
		citation.Text = "the table of " + printer.Term(m.Ontology().Tables[ref.Index()].Variable.Name)
	case bko.AssumptionRef:
		citation.Text, citation.Assumed = printer.Atom(q.Assumed[ref.Index()]), true
	case bko.SupposedRef:
		citation.Text, citation.Assumed = "a new member of the class", true
	}
	return citation
}
