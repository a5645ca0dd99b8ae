package bko

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/bko/bko/dl"
)

// CheckNames returns the error that [Model.Distil] would for a request that names what the model lacks.
func (m *Model) CheckNames(request Request) error {
	return (&inquiry{Request: request, model: m, result: &Distillation{}}).checkNames()
}

// checkNames refuses a request that names a class, role, variable or state
// which the model lacks, and lists its new individuals.
func (q *inquiry) checkNames() error {
	for _, a := range slices.Concat(q.Given, q.Assume) {
		if !isGround(q.Terms, a) {
			return &Error{Message: fmt.Sprintf("evidence cannot have ?variables or leave out the state, as %s does", q.notation().Atom(a))}
		}
		if isComparison(a) {
			return &Error{Message: fmt.Sprintf("%s is a comparison, which cannot be evidence", q.notation().Atom(a))}
		}
	}
	for _, atoms := range append([][]dl.Atom{q.Given, q.Assume}, q.Questions...) {
		for _, a := range atoms {
			if err := q.checkAtom(a); err != nil {
				return err
			}
		}
		if variable, ok := unboundComparand(q.Terms, atoms); ok {
			return &Error{Message: fmt.Sprintf("%s is compared, but nothing in the question gives it a value", q.notation().Term(variable))}
		}
	}
	return nil
}

func (q *inquiry) notation() dl.Notation { return dl.Notation{Terms: q.Terms} }

func (q *inquiry) checkAtom(a dl.Atom) (err error) {
	m := q.model
	for _, t := range [3]dl.Term{a.Subject, a.Predicate, a.Object} {
		if q.Terms.Kind(t).IsExpression() && hasVariable(q.Terms, t) {
			return &Error{Message: fmt.Sprintf("a ?variable cannot stand inside the expression %s; ask for the link beside the membership", q.notation().Term(t))}
		}
	}
	if a.Predicate == dl.Is {
		return q.checkState(a)
	}
	walkAtom(q.Terms, a, func(name dl.Term, as Entity) {
		switch {
		case as == Individual:
			if m.Entity(name)&Individual == 0 && !slices.Contains(q.result.Newcomers, name) {
				q.result.Newcomers = append(q.result.Newcomers, name)
			}
		case err != nil || name == dl.Thing || name == dl.Nothing:
		case as == Class && m.Entity(name)&(Class|Datatype) == 0:
			err = q.unknown("the model has no class "+q.quote(name), name, m.Entities(Class))
		case as&Role != 0 && m.Entity(name)&Role == 0:
			err = q.unknown("the model has no role "+q.quote(name), name, m.Entities(Role))
		}
	})
	return err
}

func (q *inquiry) checkState(a dl.Atom) error {
	m := q.model
	if q.Terms.Kind(a.Subject) == dl.Variable {
		return nil
	}
	states := m.States(a.Subject)
	if states == nil {
		if m.Entity(a.Subject)&Class != 0 {
			return &Error{Message: fmt.Sprintf("%s is a class, not a named variable; to list its members, ask ?x in %s", q.quote(a.Subject), q.Terms.LocalName(a.Subject))}
		}
		return q.unknown("the model has no variable "+q.quote(a.Subject), a.Subject, m.Entities(NamedVariable))
	}
	if q.Terms.Kind(a.Object) == dl.Variable || slices.Contains(states, a.Object) {
		return nil
	}
	message := fmt.Sprintf("the variable %s has no state %s", q.quote(a.Subject), q.quote(a.Object))
	if _, ok := m.Nearest(q.Terms, a.Object, slices.Values(states)); ok || len(states) > 12 {
		return q.unknown(message, a.Object, slices.Values(states))
	}
	quoted := make([]string, len(states))
	for i, state := range states {
		quoted[i] = q.quote(state)
	}
	return &Error{Message: message + "; its states are " + strings.Join(quoted, ", ")}
}

func (q *inquiry) quote(name dl.Term) string { return fmt.Sprintf("%q", q.Terms.Text(name)) }

func (q *inquiry) unknown(message string, name dl.Term, known iter.Seq[dl.Term]) error {
	if nearest, ok := q.model.Nearest(q.Terms, name, known); ok {
		message += fmt.Sprintf("; did you mean %q?", nearest)
	}
	return &Error{Message: message}
}

// Nearest returns the local name or label, among those of some names, that a misspelt name is closest to.
func (m *Model) Nearest(terms *dl.Terms, misspelt dl.Term, known iter.Seq[dl.Term]) (string, bool) {
	typed := strings.ToLower(terms.LocalName(misspelt))
	nearest, limit := "", max(2, utf8.RuneCountInString(typed)/3)
	for name := range known {
		for _, text := range [2]string{terms.LocalName(name), m.ontology.Labels[name]} {
			if text == "" || len(text) > len(typed)+4*limit || len(typed) > len(text)+4*limit {
				continue
			}
			if distance := levenshtein.ComputeDistance(typed, strings.ToLower(text)); distance <= limit && distance < max(len(typed), len(text)) {
				nearest, limit = text, distance-1
			}
		}
	}
	return nearest, nearest != ""
}
