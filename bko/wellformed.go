package bko

import (
	"fmt"
	"slices"

	"github.com/bko/bko/dl"
)

// flawOf says what keeps a rule from having a meaning, or returns "".
func (m *Model) flawOf(rule *Rule) string {
	if !isProbability(rule.P) {
		return fmt.Sprintf("%g is not a probability; write a number from 0 to 1", rule.P)
	}
	return m.flawOfAtoms([]dl.Atom{rule.Conclusion}, rule.Conditions, rule.Unless)
}

func isProbability(p float64) bool { return p >= 0 && p <= 1 }

func (m *Model) flawOfAxiom(axiom *Axiom) string {
	if !isProbability(axiom.P) {
		return fmt.Sprintf("%g is not a probability; write a number from 0 to 1", axiom.P)
	}
	least := 2
	switch {
	case axiom.Kind == dl.Implication:
		return m.flawOfAtoms(axiom.Head, axiom.Body, nil)
	case axiom.Kind >= dl.Transitive && axiom.Kind <= dl.HasKey:
		least = 1
	}
	if len(axiom.Args) < least {
		return "the axiom has too few parts"
	}
	if slices.ContainsFunc(axiom.Args, func(t dl.Term) bool { return hasVariable(m.ontology.Terms, t) }) {
		return "an axiom cannot have ?variables; write it as a rule, P(conclusion | conditions) = 1"
	}
	return ""
}

func (m *Model) flawOfAtoms(conclusions, conditions, unless []dl.Atom) string {
	terms := m.ontology.Terms
	notation := dl.Notation{Terms: terms}
	for _, a := range conclusions {
		if a.Predicate.IsComparison() {
			return "a comparison can only be a condition"
		}
	}
	for _, atoms := range [][]dl.Atom{conclusions, conditions, unless} {
		for _, a := range atoms {
			switch {
			case a.Predicate == dl.SubClassOf:
				return fmt.Sprintf("%s cannot be part of a rule; state it by itself, or with a probability", notation.Atom(a))
			case a.Predicate == dl.Is && a.Negated:
				return fmt.Sprintf("a rule cannot use %s; write one rule for each of the other states", notation.Atom(a))
			case a.Predicate == dl.Is && !isGround(terms, a), hasVariable(terms, a.Predicate),
				a.Predicate == dl.In && hasVariable(terms, a.Object):
				return fmt.Sprintf("in %s, a rule's ?variables can only stand for individuals and data values", notation.Atom(a))
			}
		}
	}
	if variable, ok := unboundComparand(terms, conditions); ok {
		return fmt.Sprintf("%s is compared, but no condition gives it a value", notation.Term(variable))
	}
	return ""
}

// unboundComparand finds a variable that only comparisons mention.
func unboundComparand(terms *dl.Terms, conditions []dl.Atom) (dl.Term, bool) {
	if !slices.ContainsFunc(conditions, isComparison) {
		return dl.None, false
	}
	bound := variablesOf(terms, slices.DeleteFunc(slices.Clone(conditions), isComparison)...)
	for _, variable := range variablesOf(terms, conditions...) {
		if !slices.Contains(bound, variable) {
			return variable, true
		}
	}
	return dl.None, false
}

func isComparison(a dl.Atom) bool { return a.Predicate.IsComparison() }

func hasVariable(terms *dl.Terms, t dl.Term) bool {
	return terms.Kind(t) == dl.Variable ||
		terms.Kind(t).IsExpression() && slices.ContainsFunc(terms.Args(t), func(arg dl.Term) bool { return hasVariable(terms, arg) })
}
