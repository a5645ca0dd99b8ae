package bko

import "github.com/bko/bko/dl/datalog"

// A Ref identifies a statement of a [Model]. The zero Ref is none.
type Ref int32

// RefKind says which list a [Ref] points into.
type RefKind uint8

// The kinds of statement.
const (
	NoRef    RefKind = iota
	RuleRef          // into Ontology.Rules
	AxiomRef         // into Ontology.Axioms
	TableRef         // into Ontology.Tables
	// An EntryRef is an entry of a table that had to be spelled out as a rule.
	EntryRef
	// An AssumptionRef points into [Distillation.Assumed].
	AssumptionRef
	// A SupposedRef is the new member that a subsumption supposes.
	SupposedRef
	// A shadowRef marks a rule that only tells the saturator of a dependence.
	shadowRef

	refKindBits = 3
)

// NewRef returns the reference to an entry of one of the lists.
func NewRef(kind RefKind, index int) Ref { return Ref(index<<refKindBits | int(kind)) }

// Kind returns the list that r points into.
func (r Ref) Kind() RefKind { return RefKind(r & (1<<refKindBits - 1)) }

// Index returns the place of r in its list.
func (r Ref) Index() int { return int(r >> refKindBits) }

func (r Ref) tag() datalog.Tag { return datalog.Tag(r) }

// Rule returns the rule that r refers to, or nil. The caller must not change it.
func (m *Model) Rule(r Ref) *Rule {
	switch r.Kind() {
	case RuleRef:
		return &m.ontology.Rules[r.Index()]
	case EntryRef:
		return &m.entries[r.Index()]
	}
	return nil
}

// Axiom returns the axiom that r refers to, or nil. The caller must not change it.
func (m *Model) Axiom(r Ref) *Axiom {
	if r.Kind() == AxiomRef {
		return &m.ontology.Axioms[r.Index()]
	}
	return nil
}

// Origin returns where a statement was written.
func (m *Model) Origin(r Ref) Origin {
	switch r.Kind() {
	case RuleRef, EntryRef:
		return m.Rule(r).Origin
	case AxiomRef:
		return m.Axiom(r).Origin
	case TableRef:
		return m.ontology.Tables[r.Index()].Origin
	}
	return Origin{}
}

// Position spells out where a statement was written.
func (m *Model) Position(r Ref) Position { return m.ontology.Position(m.Origin(r)) }

// Probability returns the number that a rule or axiom is reasoned with. It
// differs from the written one by rounding, and where counts are alternatives.
func (m *Model) Probability(r Ref) float64 {
	if p, ok := m.rescaled[r]; ok {
		return p
	}
	if rule := m.Rule(r); rule != nil {
		return rule.P
	}
	if axiom := m.Axiom(r); axiom != nil {
		return axiom.P
	}
	return 1
}
