package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

func (s *Saturator) addAxiom(a Axiom) {
	w, args := a.Warrant, a.Args
	switch a.Kind {
	case dl.SubClass:
		s.subClass(w, args[0], args[1])
	case dl.EquivalentClasses:
		for _, other := range args[1:] {
			s.subClass(w, args[0], other)
			s.subClass(w, other, args[0])
		}
	case dl.DisjointClasses:
		s.disjointClasses(w, args)
	case dl.DisjointUnion:
		union := s.terms.Expression(dl.Or, args[1:]...)
		s.subClass(w, args[0], union)
		s.subClass(w, union, args[0])
		s.disjointClasses(w, args[1:])
	case dl.Domain:
		s.restrictEnd(w, s.inverse(args[0]), args[1])
	case dl.Range:
		s.restrictEnd(w, args[0], args[1])
	case dl.Functional:
		s.atMostOne(w, nil, args[0], dl.Thing)
	case dl.InverseFunctional:
		s.atMostOne(w, nil, s.inverse(args[0]), dl.Thing)
	case dl.Reflexive:
		s.imply(w, s.link(x, args[0], x))
	case dl.Irreflexive:
		s.imply(w, clash(x), s.closedLink(x, args[0], x))
	case dl.Asymmetric:
		s.disjointRoles(w, args[0], s.inverse(args[0]))
	case dl.DisjointRoles:
		eachPair(args, func(first, second dl.Term) { s.disjointRoles(w, first, second) })
	case dl.HasKey:
		s.key(w, args[0], args[1:])
	case dl.DifferentIndividuals:
		s.different(w, args)
	case dl.Implication:
		s.implication(a)
	case dl.SubRole, dl.EquivalentRoles, dl.InverseRoles, dl.Transitive, dl.Symmetric:
		// The role box has them.
	}
}

func (s *Saturator) subClass(w Warrant, sub, super dl.Term) {
	s.planLeft(w.Tag, sub, nil)
	s.planRight(w.Tag, super)
	for _, alternative := range s.operands(dl.Or, sub) {
		body := s.conditions(x, alternative)
		for _, class := range s.operands(dl.And, super) {
			switch args := s.terms.Args(class); {
			case w.Doubtful && s.terms.Kind(class) == dl.Only:
				// The warrant belongs on the rule for the filler, where it may be outvoted.
				s.spread(w, s.recognise(alternative), args[0], s.impose(args[1]))
			case class != dl.Thing:
				s.imply(w, s.conclusion(x, class), body...)
			}
		}
	}
}

func (s *Saturator) disjointClasses(w Warrant, classes []dl.Term) {
	for _, class := range classes {
		s.planLeft(w.Tag, class, nil)
	}
	eachPair(classes, func(first, second dl.Term) {
		s.imply(w, clash(x), with(s.conditions(x, first), s.conditions(x, second)...)...)
	})
}

// restrictEnd puts everything that role leads to in a class.
func (s *Saturator) restrictEnd(w Warrant, role, class dl.Term) {
	s.planRight(w.Tag, class)
	s.spread(w, dl.Thing, role, s.impose(class))
}

func (s *Saturator) disjointRoles(w Warrant, first, second dl.Term) {
	s.imply(w, clash(x), s.closedLink(x, first, y), s.closedLink(x, second, y))
	s.forWitnesses(func() {
		s.add(clause{head: clash(x), body: []dl.Atom{s.edgeTo(x, first), s.edgeTo(x, second)}, warrant: w})
		s.add(clause{head: clash(x), body: []dl.Atom{s.edgeTo(x, s.inverse(first)), s.edgeTo(x, s.inverse(second))}, warrant: w})
		if s.names.IsDataRole(first) {
			// One role may use up all the values that the other could have.
			for _, role := range []dl.Term{first, second} {
				s.watch(w, []dl.Atom{s.edgeTo(x, role)}, nil, func(*datalog.Match) { s.truncated = true })
			}
		}
	})
}

// key makes two named members of a class one if they share a value of each role.
func (s *Saturator) key(w Warrant, class dl.Term, roles []dl.Term) {
	s.planLeft(w.Tag, class, nil)
	body := with(s.conditions(y, class), s.conditions(x, class)...)
	for i, role := range roles {
		value := datalog.Var(2 + i)
		body = append(body, s.closedLink(x, role, value), s.closedLink(y, role, value))
	}
	s.equate(w, body, x, y, func(m *datalog.Match) bool {
		return !slices.ContainsFunc(m.Values(), func(t dl.Term) bool { return s.isWitness(t) || s.terms.Kind(t) == dl.Blank })
	})
}

func (s *Saturator) implication(a Axiom) {
	heads := a.Head
	if len(heads) == 0 && len(a.Body) > 0 {
		heads = []dl.Atom{clash(a.Body[0].Subject)}
	}
	for _, head := range heads {
		s.Add(Rule{Head: head, Body: a.Body, Warrant: a.Warrant, Reversible: true})
	}
}

func eachPair(terms []dl.Term, visit func(first, second dl.Term)) {
	for i, first := range terms {
		for _, second := range terms[i+1:] {
			visit(first, second)
		}
	}
}
