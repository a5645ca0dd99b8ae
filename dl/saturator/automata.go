package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// spread puts everything that role leads to from a member of one class in another.
func (s *Saturator) spread(w Warrant, from, role, to dl.Term) {
	if to == dl.Thing {
		return
	}
	if !s.isComplex(role) {
		s.step(w, from, role, to)
		return
	}
	end, ok := s.roles.automata[[2]dl.Term{from, role}]
	if !ok {
		end = s.newState()
		put(s, &s.roles.automata, [2]dl.Term{from, role}, end)
		s.roles.irregular = false
		s.follow(Warrant{}, from, role, end, nil)
		if s.roles.irregular {
			// No automaton exists. The links themselves still serve between named individuals.
			s.define(dl.Member(y, end), with(s.memberUnlessThing(x, from), s.closedLink(x, role, y))...)
		}
	}
	s.imply(w, dl.Member(x, to), dl.Member(x, end))
}

// An automaton accepts the paths of links that imply one role. Its states are
// classes, and a transition spreads one into the next along a link.
type automaton struct {
	role, start, end dl.Term
	// inChain says that it was entered from inside a chain, not from a superrole.
	inChain bool
}

// follow connects two states by the automaton of role. Enclosing are the automata being built around it.
func (s *Saturator) follow(w Warrant, from, role, to dl.Term, enclosing []automaton) {
	s.followFrom(w, from, automaton{role: role}, to, enclosing)
}

func (s *Saturator) followFrom(w Warrant, from dl.Term, a automaton, to dl.Term, enclosing []automaton) {
	if !s.isComplex(a.role) {
		s.step(w, from, a.role, to)
		return
	}
	if at := slices.IndexFunc(enclosing, func(outer automaton) bool { return outer.role == a.role }); at >= 0 {
		if a.inChain || slices.ContainsFunc(enclosing[at+1:], func(between automaton) bool { return between.inChain }) {
			s.roles.irregular = true
			s.step(w, from, a.role, to)
			return
		}
		// Equivalent roles share their automaton.
		s.jump(w, from, enclosing[at].start)
		s.jump(w, enclosing[at].end, to)
		return
	}
	a.start, a.end = s.newState(), s.newState()
	if from == dl.Thing && w.isCertain() {
		a.start = dl.Thing
	}
	s.jump(w, from, a.start)
	s.jump(w, a.end, to)
	s.build(a, append(enclosing[:len(enclosing):len(enclosing)], a))
}

func (s *Saturator) build(a automaton, enclosing []automaton) {
	name, inverted := s.roleName(a.role)
	entry := s.role(name)
	oriented := func(chain []dl.Term) []dl.Term {
		if inverted {
			return s.reversed(chain)
		}
		return chain
	}
	s.step(Warrant{}, a.start, a.role, a.end)
	for _, w := range entry.transitive {
		s.jump(w, a.end, a.start)
	}
	_, covered := entry.certainlyTransitive()
	for _, sub := range entry.subroles {
		// The links of a subrole are inherited already, so only what it implies is missing.
		subName, _ := s.roleName(sub.roles[0])
		if below := s.role(subName); below.chained || below.looped && !covered {
			s.follow(sub.warrant, a.start, oriented(sub.roles)[0], a.end, enclosing)
		}
	}
	for _, chain := range entry.chains {
		roles, from, to := oriented(chain.roles), a.start, a.end
		if roles[0] == a.role {
			roles, from = roles[1:], a.end
		} else if roles[len(roles)-1] == a.role {
			roles, to = roles[:len(roles)-1], a.start
		}
		for i, role := range roles {
			next := to
			if i < len(roles)-1 {
				next = s.newState()
			}
			s.followFrom(chain.warrant, from, automaton{role: role, inChain: true}, next, enclosing)
			from = next
		}
		if s.roles.irregular {
			s.gap(chain.warrant.Tag, "role chains that depend on each other are not followed through anonymous individuals")
		}
	}
}

func (s *Saturator) newState() dl.Term { return s.terms.NewFresh(dl.Fresh, "") }

// jump is a transition that follows no link.
func (s *Saturator) jump(w Warrant, from, to dl.Term) {
	if to != dl.Thing && from != to {
		s.imply(w, dl.Member(x, to), s.memberUnlessThing(x, from)...)
	}
}

// step spreads a class along single links of a role: between individuals, down
// to a witness, and up from one.
func (s *Saturator) step(w Warrant, from, role, to dl.Term) {
	if to == dl.Thing {
		return
	}
	s.imply(w, dl.Member(y, to), with(s.memberUnlessThing(x, from), s.link(x, role, y))...)
	s.forWitnesses(func() {
		s.add(clause{head: dl.Link(x, s.tells, to), body: with(s.memberUnlessThing(x, from), s.edgeTo(x, s.inverse(role))), warrant: w})
		if from == dl.Thing {
			s.add(clause{head: dl.Member(y, to), body: []dl.Atom{s.edgeTo(y, role)}, warrant: w})
			return
		}
		s.watch(w, []dl.Atom{dl.Link(x, s.successor, y), s.edgeTo(y, role), dl.Member(x, from)}, nil, func(m *datalog.Match) {
			s.demand(m, dl.Member(dl.None, to), dl.None)
		})
	})
}

// memberUnlessThing leaves out the condition "in Thing", so that data values meet it too.
func (s *Saturator) memberUnlessThing(node, class dl.Term) []dl.Atom {
	if class == dl.Thing {
		return nil
	}
	return []dl.Atom{dl.Member(node, class)}
}
