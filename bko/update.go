package bko

import (
	"context"

	"github.com/bko/bko/dl"
)

// An extent counts the statements of an ontology.
type extent struct {
	rules, axioms, tables, variables, sources int
	vote                                      Vote
}

func extentOf(o *Ontology) extent {
	return extent{len(o.Rules), len(o.Axioms), len(o.Tables), len(o.Variables), len(o.Sources), o.Vote}
}

// Update takes in one rule that was appended to the ontology since it was
// compiled, at the cost of just its consequences. It does so only for a
// statement about individuals without conditions; for any other change it
// returns false, and the ontology must be compiled again. So it must after an
// error. Update must not run beside any other use of the model or its results.
func (m *Model) Update(ctx context.Context) (bool, error) {
	o, expected := m.ontology, m.compiled
	if expected.rules++; extentOf(o) != expected {
		return false, nil
	}
	ref := NewRef(RuleRef, len(o.Rules)-1)
	rule := m.Rule(ref)
	if a := rule.Conclusion; !m.isPlain(rule) || rule.Count != nil || a.Predicate != dl.In && !a.IsLink() || o.Terms.Kind(a.Object).IsExpression() {
		return false, nil
	}
	if !m.knows(rule.Conclusion) {
		m.logics = nil // their own terms would collide with the new name
	}
	m.noteRule(rule)
	if err := m.checkRule(ref, rule); err != nil {
		return false, err
	}
	if err := m.checkSums(); err != nil {
		return false, err
	}
	m.compiled = expected
	if !m.written.repeats[ref] {
		m.saturator.Watch(ctx)
		m.saturator.Add(m.saturatorRule(ref, rule))
	}
	return true, m.run()
}

// knows reports whether the model has met the class, role and data value of a statement.
func (m *Model) knows(a dl.Atom) bool {
	if a.Predicate == dl.In {
		return m.Entity(a.Object)&Class != 0
	}
	return m.Entity(a.Predicate)&Role != 0 && m.ontology.Terms.Kind(a.Object) != dl.Literal
}
