package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// A Rule is a fact or rule as a user writes it: its atoms may hold
// [dl.Variable] terms, class expressions, inverse roles and comparisons.
type Rule struct {
	Head dl.Atom
	Body []dl.Atom
	Warrant
	// Reversible says that the rule is classical, and so also runs backward.
	Reversible bool
	// Universal says that it holds of witnesses too, as an axiom does.
	Universal bool
}

// Add adds a fact or rule. Its consequences follow with the next [Saturator.Run].
func (s *Saturator) Add(r Rule) {
	var variables []dl.Term
	head := s.Conclusion(s.number(r.Head, &variables))
	if r.Head.Predicate == dl.In {
		s.planRight(r.Tag, s.signedClass(r.Head))
	}
	s.introduceEnds(head)
	if head.Predicate == dl.SameAs {
		s.enableEquality()
		if head.Subject == head.Object && !head.Negated {
			return
		}
		if len(variables) == 0 && !head.Negated {
			s.join(head.Subject, head.Object)
		}
	}
	if len(r.Body) == 0 && len(variables) == 0 && r.Guard == dl.None && !isClash(head) {
		if head.Negated {
			s.oppose(head)
		}
		s.program.State(head, r.Warrant.Warrant)
		return
	}
	s.planConditions(r.Tag, r.Body)
	for _, cl := range s.compile(r.Body, &variables) {
		cl.head, cl.warrant, cl.names = head, r.Warrant, variables
		if r.Reversible && head.Predicate != dl.Is {
			cl.mode = reversible
		}
		if len(variables) > 0 && (!r.Universal || !isLocal(cl)) {
			cl.test = both(s.allNamed, cl.test)
		}
		s.add(cl)
	}
}

// isLocal reports whether a clause is about the classes of one node, so that it is sound on a shared witness.
func isLocal(cl clause) bool {
	return !slices.ContainsFunc(with(cl.body, cl.head), func(a dl.Atom) bool {
		return a.Predicate != dl.Is && (a.Predicate != dl.In || a.Subject != x)
	}) && cl.head.Predicate == dl.In
}

func (s *Saturator) allNamed(m *datalog.Match) bool {
	return !slices.ContainsFunc(m.Values(), s.isWitness)
}

// Conclusion returns the atom under which a statement is filed when it is concluded.
func (s *Saturator) Conclusion(a dl.Atom) dl.Atom {
	switch {
	case a.Predicate == dl.In && s.isPlainClass(a.Object):
		return a
	case a.Predicate == dl.In:
		return s.conclusion(a.Subject, s.signedClass(a))
	case a.IsLink():
		link := s.link(a.Subject, a.Predicate, a.Object)
		link.Negated = a.Negated
		return link
	}
	return a
}

// Condition returns the atom that is a fact wherever a positive statement can
// be derived, once the saturator has run. Its subject and object may be variables.
func (s *Saturator) Condition(a dl.Atom) dl.Atom {
	var variables []dl.Term
	numbered := s.number(a, &variables)
	switch {
	case a.Predicate == dl.In && !datalog.IsVar(numbered.Object):
		numbered.Object = s.recognise(a.Object)
	case a.Predicate == dl.SameAs:
		s.requireCongruence()
		if a.Subject == a.Object && len(variables) == 0 {
			s.program.Record(a, true)
		}
	default:
		numbered = s.closed(numbered)
	}
	for _, t := range []*dl.Term{&numbered.Subject, &numbered.Object} {
		if datalog.IsVar(*t) {
			*t = variables[-1-*t]
		}
	}
	return numbered
}

// isPlainClass is a quick test for the class of most facts.
func (s *Saturator) isPlainClass(class dl.Term) bool {
	return datalog.IsVar(class) || s.terms.Kind(class) == dl.Word && class != dl.Thing ||
		s.classes.imposed[class] && s.terms.Kind(class) == dl.IRI && class > dl.Nothing
}

func (s *Saturator) signedClass(membership dl.Atom) dl.Term {
	if membership.Negated {
		return s.not(membership.Object)
	}
	return membership.Object
}

// number replaces written variables by those of a Datalog rule, listing them as it goes.
func (s *Saturator) number(a dl.Atom, variables *[]dl.Term) dl.Atom {
	for _, t := range []*dl.Term{&a.Subject, &a.Object} {
		if s.terms.Kind(*t) != dl.Variable {
			continue
		}
		if !slices.Contains(*variables, *t) {
			*variables = append(*variables, *t)
		}
		*t = datalog.Var(slices.Index(*variables, *t))
	}
	return a
}

func (s *Saturator) introduceEnds(a dl.Atom) {
	if a.Predicate == dl.Is {
		return
	}
	if !datalog.IsVar(a.Subject) {
		s.Introduce(a.Subject)
	}
	if a.Predicate != dl.In && !datalog.IsVar(a.Object) {
		s.Introduce(a.Object)
	}
}

func (s *Saturator) planConditions(tag datalog.Tag, body []dl.Atom) {
	for _, a := range body {
		if a.Predicate == dl.In && s.terms.Kind(a.Object).IsExpression() {
			if _, plain := s.complementOfName(s.signedClass(a)); !plain {
				s.planLeft(tag, s.signedClass(a), nil)
			}
		}
	}
}

// compile returns the bodies, with their tests, of which one must match for the
// written conditions to hold. There are several only where individuals must differ.
func (s *Saturator) compile(conditions []dl.Atom, variables *[]dl.Term) []clause {
	var (
		base   clause
		tested []dl.Atom
	)
	for _, a := range conditions {
		a = s.number(a, variables)
		if a.Predicate.IsComparison() || a.Predicate == dl.SameAs && a.Negated {
			tested = append(tested, a)
			continue
		}
		s.introduceEnds(a)
		base.body = append(base.body, s.compileCondition(a)...)
	}
	clauses := []clause{base}
	for _, a := range tested {
		for i, cl := range clauses {
			clauses[i].body = bindAll(cl.body, a)
			clauses[i].test = both(cl.test, func(m *datalog.Match) bool { return s.passesTest(m.Ground(a)) })
			if a.Predicate == dl.SameAs {
				cl.body = with(cl.body, s.statedDifferent(a.Subject, a.Object))
				cl.test = both(cl.test, func(m *datalog.Match) bool { return !s.passesTest(m.Ground(a)) })
				clauses = append(clauses, cl)
			}
		}
	}
	return clauses
}

func (s *Saturator) compileCondition(a dl.Atom) []dl.Atom {
	switch {
	case a.Predicate == dl.In && datalog.IsVar(a.Object):
	case a.Predicate == dl.In && s.signedClass(a) != dl.Thing:
		return bindAll(s.conditions(a.Subject, s.signedClass(a)), clash(a.Subject))
	case a.Predicate == dl.In:
		a = dl.Member(a.Subject, dl.Thing)
	case a.IsLink() && a.Negated:
		a = s.Conclusion(a)
		s.need(a)
	default:
		a = s.closed(a)
	}
	return []dl.Atom{a}
}

// passesTest evaluates a ground comparison, or that two individuals differ by name.
func (s *Saturator) passesTest(a dl.Atom) bool {
	switch {
	case a.Predicate == dl.SameAs:
		return s.AreDistinct(a.Subject, a.Object)
	case s.terms.Kind(a.Subject) == dl.Literal && s.terms.Kind(a.Object) == dl.Literal:
		return s.terms.Compare(a.Predicate, a.Subject, a.Object) != a.Negated
	case a.Predicate == dl.Equal || a.Predicate == dl.NotEqual:
		return (a.Subject == a.Object) == (a.Predicate == dl.Equal) != a.Negated
	}
	return false
}

// Prepare has everything derived, by the next [Saturator.Run], that
// [Saturator.Solve] needs for these conditions. What is beyond the logic is a gap with this tag.
func (s *Saturator) Prepare(tag datalog.Tag, conditions []dl.Atom) {
	s.planConditions(tag, conditions)
	s.compile(conditions, new([]dl.Term))
}

// Solve visits each binding to named individuals under which prepared conditions can be derived.
func (s *Saturator) Solve(conditions []dl.Atom, visit func(Instance)) {
	var variables []dl.Term
	for _, cl := range s.compile(conditions, &variables) {
		s.program.Solve(cl.body, func(m *datalog.Match) {
			if s.allNamed(m) && (cl.test == nil || cl.test(m)) {
				visit(Instance{Body: m.Facts, names: variables, values: m.Values()})
			}
		})
	}
}
