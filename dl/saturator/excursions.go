package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
)

// maxTraced bounds the individuals whose excursions are traced when all links of a role are wanted.
const maxTraced = 200

// An excursion is a path that implies a link between individuals by way of
// witnesses: down to one and back up, or on to an individual that one stands
// for. Layers hold only individuals, so they miss these. The automaton of the
// role finds them, but needs a copy for each individual that it starts from.
type excursionTables struct {
	// wanted are patterns in a layer, with one end or neither given.
	wanted []dl.Atom
	known  map[dl.Atom]bool
	traced map[dl.Atom]bool
}

// wantExcursions notes that a rule or question reads the links of a layer.
func (s *Saturator) wantExcursions(link dl.Atom) {
	link.Subject, link.Object = max(link.Subject, dl.None), max(link.Object, dl.None)
	if link.Subject != dl.None {
		link.Object = dl.None
	}
	if s.Written(link) != link && once(s, &s.excursions.known, link) {
		push(s, &s.excursions.wanted, link)
	}
}

// traceExcursions adds the automata for the wanted links that can have excursions, and reports whether it added any.
func (s *Saturator) traceExcursions() (added bool) {
	if !s.features[withWitnesses] {
		return false
	}
	for _, link := range s.excursions.wanted {
		role := s.Written(link).Predicate
		if s.excursions.traced[link] || !s.canLeaveIndividuals(role) {
			continue
		}
		starts := []dl.Atom{link}
		if link.Subject == dl.None && link.Object == dl.None {
			starts = s.fromEveryone(link)
		}
		for _, start := range starts {
			if once(s, &s.excursions.traced, start) {
				s.trace(start, role)
				added = true
			}
		}
	}
	return added
}

func (s *Saturator) fromEveryone(link dl.Atom) (starts []dl.Atom) {
	for f := range s.program.Facts(dl.Member(dl.None, dl.Thing)) {
		if link.Subject = s.program.Atom(f).Subject; s.isWitness(link.Subject) {
			continue
		}
		if starts = append(starts, link); len(starts) > maxTraced {
			s.truncated = true
			return nil
		}
	}
	return starts
}

func (s *Saturator) trace(link dl.Atom, role dl.Term) {
	start := link.Subject
	if start == dl.None {
		start, role, link.Subject = link.Object, s.inverse(role), x
	} else {
		link.Object = x
	}
	from := s.recognise(s.terms.Expression(dl.OneOf, start))
	s.add(clause{head: link, body: []dl.Atom{dl.Member(x, s.image(imageKey{from: from, role: role}, nil))}, test: s.named(x)})
}

// canLeaveIndividuals reports whether witnesses have the edges that an excursion along a role would need.
func (s *Saturator) canLeaveIndividuals(role dl.Term) bool {
	var down, up bool
	for roles, at := []dl.Term{role}, 0; at < len(roles); at++ {
		down = down || s.program.Count(s.edgeTo(dl.None, roles[at])) > 0
		up = up || s.program.Count(s.edgeTo(dl.None, s.inverse(roles[at]))) > 0
		name, inverted := s.roleName(roles[at])
		for _, included := range slices.Concat(s.entryOf(name).subroles, s.entryOf(name).chains) {
			for _, part := range included.roles {
				if inverted {
					part = s.inverse(part)
				}
				if !slices.Contains(roles, part) {
					roles = append(roles, part)
				}
			}
		}
	}
	return down && up || (down || up) && s.features[withNominals]
}
