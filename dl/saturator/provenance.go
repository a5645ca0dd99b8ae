package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// An Instance is one application of a rule. Its slices are reused after the call that receives it.
type Instance struct {
	// Head is the conclusion; of a clash, a membership of Nothing.
	Head dl.Atom
	Body []datalog.Fact
	// The tag is 0 for a step that holds by definition.
	datalog.Warrant
	Step Step
	// Forward is what the rule of a backward step concludes when it runs forward.
	Forward dl.Atom

	names, values []dl.Term
}

// Step says how an [Instance] uses its rule.
type Step uint8

// The kinds of step.
const (
	Forward    Step = iota
	Backward        // from the negated conclusion to a negated condition
	Opposition      // a statement clashes with its negation
)

// Binding returns an instance that only binds variables to values.
func Binding(variables, values []dl.Term) Instance { return Instance{names: variables, values: values} }

// Clone returns an instance that outlasts the call that received it.
func (i Instance) Clone() Instance {
	i.Body, i.values = slices.Clone(i.Body), slices.Clone(i.values)
	return i
}

// Value returns what the instance binds a written variable to, and any other term as it is.
func (i Instance) Value(t dl.Term) dl.Term {
	if at := slices.Index(i.names, t); at >= 0 && at < len(i.values) && i.values[at] != dl.None {
		return i.values[at]
	}
	return t
}

// Bind returns an atom of the instance's rule with the variables it binds replaced.
func (i Instance) Bind(a dl.Atom) dl.Atom {
	a.Subject, a.Object = i.Value(a.Subject), i.Value(a.Object)
	return a
}

func instanceOf(m *datalog.Match) Instance {
	i := Instance{Head: m.Head(), Body: m.Facts, Warrant: m.Rule.Warrant, names: m.Rule.Names, values: m.Values()}
	if m.Rule.Mode&opposition != 0 {
		i.Step = Opposition
	}
	return i
}

// Derivations visits every statement of a fact and every rule instance that
// concludes it. A negated fact should have come from [Saturator.Refute].
func (s *Saturator) Derivations(f datalog.Fact, visit func(Instance)) {
	a := s.program.Atom(f)
	for w := range s.program.Statements(f) {
		visit(Instance{Head: a, Warrant: w})
	}
	s.program.Derivations(a, func(m *datalog.Match) {
		if m.Rule.Mode&mirror == 0 && (s.program.IsCertain(f) || !s.isIdleCase(m)) {
			visit(instanceOf(m))
		}
	})
	if !a.Negated && !s.features[withPositiveBackwardSteps] || s.Written(a) != a {
		return
	}
	var body []datalog.Fact
	s.backwardSteps(a, func(m *datalog.Match, premise dl.Atom) {
		body = slices.Delete(append(body[:0], m.Facts...), m.Trigger, m.Trigger+1)
		if premise != (dl.Atom{}) {
			body = append(body, s.program.Find(premise))
		}
		if !slices.Contains(body, 0) {
			visit(Instance{Head: a, Body: body, Warrant: m.Rule.Warrant, Step: Backward, Forward: m.Head()})
		}
	})
}

// Consequences visits every rule instance that has a fact as a condition.
func (s *Saturator) Consequences(f datalog.Fact, visit func(Instance)) {
	s.program.Consequences(s.program.Atom(f), func(r *datalog.Rule) bool { return r.Action == nil }, func(m *datalog.Match) {
		visit(instanceOf(m))
	})
}

// IsClash reports whether an atom says that a real individual or value cannot exist.
func (s *Saturator) IsClash(a dl.Atom) bool { return isClash(a) && !s.isWitness(a.Subject) }

// Clashes returns the facts for which [Saturator.IsClash] holds, latest first.
func (s *Saturator) Clashes() (clashes []datalog.Fact) {
	for f := range s.program.Facts(clash(dl.None)) {
		if s.IsClash(s.program.Atom(f)) {
			clashes = append(clashes, f)
		}
	}
	return clashes
}

// HasClashes is a quick test that is false only if there are no clashes.
func (s *Saturator) HasClashes() bool { return s.program.Count(clash(dl.None)) > 0 }

// MayClash is false for an atom from which no chain of rules leads to a clash.
func (s *Saturator) MayClash(a dl.Atom) bool { return s.clashing.marked[s.kindOf(a)] }
