package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// Bounds on the number in a `min` that is recognised.
const (
	maxCountedIndividuals = 1000
	maxCountedWitnesses   = 4
)

func (s *Saturator) imposeAtMost(class dl.Term) {
	args := s.terms.Args(class)
	member := dl.Member(x, class)
	if s.terms.Cardinality(class) == 1 {
		s.atMostOne(Warrant{}, []dl.Atom{member}, args[0], args[1])
	} else {
		s.define(clash(x), member, dl.Member(x, s.recognise(s.negate(class))))
	}
}

// atMostOne makes all fillers of a role that are in a class one, for each x that meets the restricted conditions.
func (s *Saturator) atMostOne(w Warrant, restricted []dl.Atom, role, class dl.Term) {
	// The body of a rule about two fillers: how x reaches them, then what they must be.
	about := func(reached ...dl.Atom) []dl.Atom {
		return slices.Concat(reached, restricted, s.conditions(y, class), s.conditions(z, class))
	}
	s.equate(w, about(s.closedLink(x, role, y), s.closedLink(x, role, z)), y, z, nil)
	s.forWitnesses(func() {
		s.enablePassing()
		toY, toZ := dl.Link(x, s.successor, y), dl.Link(x, s.successor, z)
		s.add(clause{head: clash(x), warrant: w, body: slices.Concat(
			[]dl.Atom{toY, s.edgeTo(y, role), dl.Link(y, s.several, c)}, restricted, s.conditions(y, class))})

		siblings := about(toY, toZ, s.edgeTo(y, role), s.edgeTo(z, role))
		s.watch(w, siblings, differ(y, z), func(m *datalog.Match) { s.demand(m, dl.Atom{}, m.Value(z)) })

		// The witness y is the individual z.
		known := about(toY, s.edgeTo(y, role), s.closedLink(x, role, z))
		s.add(clause{head: dl.Link(y, s.passes, z), body: known, warrant: w})
		s.react(w, with(known, s.edgeTo(y, c)), nil, func(value func(dl.Term) dl.Term, conclude func(dl.Atom)) {
			conclude(s.link(value(x), value(c), value(z)))
		})

		// An individual's one filler may be a witness above its stand-in, which would have to become an individual too.
		standIn := slices.Concat([]dl.Atom{dl.Link(y, s.successor, x), s.edgeTo(x, s.inverse(role)), dl.Link(x, s.standsFor, z)}, restricted)
		s.watch(w, standIn, s.anonymous(y), func(*datalog.Match) { s.truncated = true })

		// The witness z is y, the parent of x.
		back := about(dl.Link(y, s.successor, x), toZ, s.edgeTo(x, s.inverse(role)), s.edgeTo(z, role))
		s.add(clause{head: dl.Link(z, s.passes, y), body: back, warrant: w})
		s.watch(w, with(back, s.edgeTo(z, c)), nil, func(m *datalog.Match) {
			s.demand(m, s.edgeTo(dl.None, s.inverse(m.Value(c))), dl.None)
		})
	})
}

// recogniseAtLeast finds the nodes that have enough fillers known to differ.
func (s *Saturator) recogniseAtLeast(class dl.Term) {
	n, role, filler := s.terms.Cardinality(class), s.terms.Args(class)[0], s.terms.Args(class)[1]
	member := dl.Member(x, class)
	filled := func(node dl.Term) []dl.Atom { return with(s.conditions(node, filler), s.closedLink(x, role, node)) }
	if n <= maxCountedIndividuals {
		// Counting in ascending order takes n·d² steps where choosing n of d takes dⁿ.
		counted := filled(y)
		for range n - 1 {
			next := s.newState()
			s.add(clause{head: dl.Link(x, next, z), body: with(counted, filled(z)...), test: func(m *datalog.Match) bool {
				return s.followsInFamily(m.Value(y), m.Value(z))
			}})
			counted = []dl.Atom{dl.Link(x, next, y)}
		}
		s.relay(member, counted...)
	}
	if n == 2 {
		s.relay(member, slices.Concat(filled(y), filled(z), []dl.Atom{s.statedDifferent(y, z)})...)
	}
	s.forWitnesses(func() { s.countWitnesses(member, n, role, filler) })
}

func (s *Saturator) countWitnesses(member dl.Atom, n int, role, filler dl.Term) {
	filled := func(node dl.Term) []dl.Atom {
		return with(s.conditions(node, filler), dl.Link(x, s.successor, node), s.edgeTo(node, role))
	}
	s.add(clause{head: member, body: with(filled(y), dl.Link(y, s.several, z)), test: func(m *datalog.Match) bool {
		return s.terms.Cardinality(m.Value(z)) >= n
	}})
	if n > maxCountedWitnesses {
		return
	}
	s.watch(Warrant{}, with(filled(y), filled(z)...), ascending(y, z), func(m *datalog.Match) {
		parent, first, second := m.Value(x), m.Value(y), m.Value(z)
		s.cases.open = append(s.cases.open, func() { s.compare(parent, first, second) })
	})
	var body []dl.Atom
	for i := 1; i <= n; i++ {
		body = append(body, filled(datalog.Var(i))...)
		for j := 1; j < i; j++ {
			body = append(body, dl.Link(datalog.Var(j), s.apart, datalog.Var(i)))
		}
	}
	s.relay(member, body...)
}

// compare has two witnesses of a parent found apart if a witness with both their cores cannot exist.
func (s *Saturator) compare(parent, first, second dl.Term) {
	if s.isReplaced(parent, first) || s.isReplaced(parent, second) || !once(s, &s.cases.compared, [2]dl.Term{first, second}) || !s.affordCopies(first, 2) {
		return
	}
	merged := s.sharedWitness(with(s.witnesses.byTerm[first].core, s.witnesses.byTerm[second].core...))
	s.relay(dl.Link(first, s.apart, second), clash(merged))
}
