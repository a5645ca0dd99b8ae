package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

type equalityTables struct {
	// joinedTo leads from a name toward the representative of the names that sameAs statements join.
	joinedTo map[dl.Term]dl.Term
	// groups lists the certain DifferentIndividuals axioms that a name is in;
	// as pairs they would be quadratic.
	groups    map[dl.Term][]int
	numGroups int
}

func same(a, b dl.Term) dl.Atom { return dl.Link(a, dl.SameAs, b) }

// equate makes two variables of a body one individual, or a clash if they are known to differ.
func (s *Saturator) equate(w Warrant, body []dl.Atom, a, b dl.Term, only test) {
	s.enableEquality()
	s.add(clause{head: clash(x), body: body, warrant: w, mode: reversible, test: both(only, func(m *datalog.Match) bool {
		return m.Value(a) < m.Value(b) && s.AreDistinct(m.Value(a), m.Value(b))
	})})
	s.add(clause{head: same(a, b), body: body, warrant: w, mode: reversible, test: both(only, func(m *datalog.Match) bool {
		return m.Value(a) != m.Value(b) && !s.AreDistinct(m.Value(a), m.Value(b))
	})})
}

// AreDistinct reports whether two nodes differ by their names alone.
func (s *Saturator) AreDistinct(a, b dl.Term) bool {
	switch {
	case a == b:
		return false
	case s.terms.Kind(a) == dl.Literal || s.terms.Kind(b) == dl.Literal:
		return true
	case s.isUnique(a) && s.isUnique(b) && s.representative(a) != s.representative(b):
		return true
	}
	return s.areGrouped(a, b)
}

func (s *Saturator) isUnique(t dl.Term) bool {
	return s.terms.Kind(t) != dl.Blank && s.names.IsUnique(t)
}

func (s *Saturator) areGrouped(a, b dl.Term) bool {
	return a != b && slices.ContainsFunc(s.equality.groups[a], func(g int) bool { return slices.Contains(s.equality.groups[b], g) })
}

// followsInFamily orders nodes so that all those in an ascending run differ from each other.
func (s *Saturator) followsInFamily(a, b dl.Term) bool {
	family := func(t dl.Term) int {
		switch groups := s.equality.groups[t]; {
		case s.terms.Kind(t) == dl.Literal:
			return -1
		case s.isUnique(t):
			return -2
		case len(groups) > 0:
			return groups[0]
		}
		return 0
	}
	return family(a) != 0 && family(a) == family(b) && s.representative(a) < s.representative(b)
}

func (s *Saturator) representative(t dl.Term) dl.Term {
	for next, ok := s.equality.joinedTo[t]; ok; next, ok = s.equality.joinedTo[t] {
		t = next
	}
	return t
}

func (s *Saturator) join(a, b dl.Term) {
	if a, b = s.representative(a), s.representative(b); a != b {
		put(s, &s.equality.joinedTo, max(a, b), min(a, b))
	}
}

func (s *Saturator) different(w Warrant, individuals []dl.Term) {
	s.enableEquality()
	for _, individual := range individuals {
		s.Introduce(individual)
	}
	if !w.isCertain() {
		eachPair(individuals, func(a, b dl.Term) { s.imply(w, same(a, b).Negation()) })
		return
	}
	if s.equality.groups == nil {
		s.equality.groups = map[dl.Term][]int{}
	}
	s.equality.numGroups++
	group := s.equality.numGroups
	for _, individual := range individuals {
		if slices.Contains(s.equality.groups[individual], group) {
			s.imply(w, clash(individual))
		}
		s.equality.groups[individual] = append(s.equality.groups[individual], group)
	}
	s.add(clause{head: clash(x), body: []dl.Atom{same(x, y)}, warrant: w, mode: reversible, test: func(m *datalog.Match) bool {
		return m.Value(x) != m.Value(y) && slices.Contains(s.equality.groups[m.Value(x)], group) && slices.Contains(s.equality.groups[m.Value(y)], group)
	}})
}

// statedDifferent returns the condition that two nodes were said or found to differ.
func (s *Saturator) statedDifferent(a, b dl.Term) dl.Atom {
	s.enableEquality()
	s.need(same(a, b).Negation())
	return same(a, b).Negation()
}

func (s *Saturator) enableEquality() {
	if s.enable(withEquality) {
		s.define(same(y, x), same(x, y))
		s.add(clause{head: same(x, z), body: []dl.Atom{same(x, y), same(y, z)}, test: differ(x, z), mode: reversible})
	}
}

// enableCongruence gives equal individuals each other's statements. Its rules
// look at every fact, so they wait until two individuals are equal.
func (s *Saturator) enableCongruence() bool {
	if s.features[withCongruence] || s.program.Count(same(dl.None, dl.None)) == 0 {
		return false
	}
	s.requireCongruence()
	return true
}

func (s *Saturator) requireCongruence() {
	s.enableEquality()
	if !s.enable(withCongruence) {
		return
	}
	s.backward.refutable.mark(s.kindOf(same(x, y)))
	s.add(clause{head: dl.Member(y, c), body: []dl.Atom{same(x, y), dl.Member(x, c)}, test: differ(c, dl.Nothing), mode: reversible})
	for _, role := range s.roles.inUse {
		s.shareLinks(role)
	}
}

func (s *Saturator) shareLinks(role dl.Term) {
	s.add(clause{head: dl.Link(y, role, z), body: []dl.Atom{same(x, y), dl.Link(x, role, z)}, mode: reversible | congruence})
	s.add(clause{head: dl.Link(z, role, y), body: []dl.Atom{same(x, y), dl.Link(z, role, x)}, mode: reversible | congruence})
}

// imposeNominals makes each member of a OneOf one of the individuals it lists.
func (s *Saturator) imposeNominals(class dl.Term) {
	member := dl.Member(x, class)
	if len(s.terms.Args(class)) > 1 {
		s.define(dl.Member(x, s.impose(s.singletons(class))), member)
		return
	}
	individual := s.terms.Args(s.recognise(class))[0]
	s.equate(Warrant{}, []dl.Atom{member}, x, individual, s.named(x))
	s.equate(Warrant{}, []dl.Atom{member}, individual, x, s.named(x))
	s.forWitnesses(func() {
		s.enableStandIns()
		s.add(clause{head: dl.Link(x, s.standsFor, individual), body: []dl.Atom{member}, test: s.anonymous(x)})
	})
}

// singletons returns the union that a OneOf amounts to.
func (s *Saturator) singletons(class dl.Term) dl.Term {
	var singletons []dl.Term
	for _, individual := range s.terms.Args(class) {
		singletons = append(singletons, s.terms.Expression(dl.OneOf, individual))
	}
	return s.terms.Expression(dl.Or, singletons...)
}

// enableStandIns adds the rules for a witness that is a known individual. It has
// that one's classes, but passes its own back only where it exists.
func (s *Saturator) enableStandIns() {
	if !s.enable(withNominals) {
		return
	}
	s.enablePassing()
	standIn := dl.Link(x, s.standsFor, c)
	s.add(clause{head: dl.Link(y, s.live, y), body: []dl.Atom{dl.Link(x, s.successor, y)}, test: s.named(x)})
	s.relay(dl.Link(y, s.live, y), dl.Link(x, s.live, x), dl.Link(x, s.successor, y))
	s.relay(dl.Link(c, s.passes, x), standIn)
	s.relay(dl.Link(x, s.passes, c), standIn, dl.Link(x, s.live, x))
	s.relay(clash(x), standIn, dl.Link(x, s.several, y))
	s.react(Warrant{}, []dl.Atom{standIn, dl.Link(y, s.successor, x), s.edgeTo(x, z)}, s.named(y),
		func(value func(dl.Term) dl.Term, conclude func(dl.Atom)) {
			conclude(s.link(value(y), value(z), value(c)))
		})
}
