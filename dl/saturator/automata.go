package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// spread puts everything that role leads to from a member of one class in another.
func (s *Saturator) spread(w Warrant, from, role, to dl.Term) {
	switch {
	case to == dl.Thing:
	case s.isComplex(role):
		s.jump(w, s.image(imageKey{from: from, role: role}, nil), to)
	default:
		s.step(w, from, role, to)
	}
}

// An image is the class of what a role leads to from the members of another.
// Images are the states of an automaton that accepts the paths of links which
// imply the role, and paths with a common start share theirs.
type imageKey struct {
	from, role dl.Term
	// hopsOnly leaves out the role's transitivity, where a loop around it covers that.
	hopsOnly bool
}

// An enclosure is an image that is being built.
type enclosure struct {
	role dl.Term
	// inChain says that the image it waits for is part of a chain, not of a subrole.
	inChain bool
}

func (s *Saturator) image(key imageKey, enclosing []enclosure) dl.Term {
	name, _ := s.roleName(key.role)
	entry := s.entryOf(name)
	at := slices.IndexFunc(enclosing, func(outer enclosure) bool { return outer.role == key.role })
	// From everything, one hop reaches all that several do.
	key.hopsOnly = entry.looped && (key.hopsOnly || at >= 0 || key.from == dl.Thing)
	end, ok := s.roles.images[key]
	if ok {
		return end
	}
	end = s.newState()
	put(s, &s.roles.images, key, end)
	if at >= 0 && slices.ContainsFunc(enclosing[at:], func(between enclosure) bool { return between.inChain }) {
		// No automaton exists. The links themselves still serve between named individuals.
		s.gap(entry.tag, "role chains that depend on each other are not followed through anonymous individuals")
		s.step(Warrant{}, key.from, key.role, end)
		s.define(dl.Member(y, end), with(s.memberUnlessThing(x, key.from), s.closedLink(x, key.role, y))...)
		return end
	}
	b := imageBuilder{s, key, entry, key.from, end, slices.Clip(enclosing), at >= 0}
	b.build()
	return end
}

type imageBuilder struct {
	*Saturator
	imageKey
	entry      *roleEntry
	start, end dl.Term
	enclosing  []enclosure
	// repeated says that an equivalent role led back to this one, whose loops exist already.
	repeated bool
}

func (b *imageBuilder) build() {
	if !b.hopsOnly {
		for _, w := range b.entry.transitive {
			b.jump(w, b.end, b.ownStart())
		}
	}
	var chains []inclusion
	for _, chain := range b.entry.chains {
		switch roles := b.oriented(chain.roles); {
		case roles[0] == b.role:
			if !b.repeated {
				b.follow(chain.warrant, b.end, roles[1:], b.end)
			}
		case roles[len(roles)-1] != b.role:
			chains = append(chains, inclusion{roles, chain.warrant})
		case !b.repeated && b.from != dl.Thing:
			b.follow(chain.warrant, b.ownStart(), roles[:len(roles)-1], b.ownStart())
		}
	}
	b.step(Warrant{}, b.start, b.role, b.end)
	for _, chain := range chains {
		b.follow(chain.warrant, b.start, chain.roles, b.end)
	}
	_, covered := b.entry.certainlyTransitive()
	covered = covered || b.hopsOnly
	for _, sub := range b.entry.subroles {
		// The links of a subrole are inherited already, so only what it implies is missing.
		name, _ := b.roleName(sub.roles[0])
		if below := b.entryOf(name); below.chained || below.looped && !covered {
			key := imageKey{b.start, b.oriented(sub.roles)[0], covered}
			b.jump(sub.warrant, b.image(key, append(slices.Clip(b.enclosing), enclosure{role: b.role})), b.end)
		}
	}
}

// ownStart returns a start that a loop may lead back to without changing the class it was made from.
func (b *imageBuilder) ownStart() dl.Term {
	if b.start == b.from {
		b.start = b.newState()
		b.jump(Warrant{}, b.from, b.start)
	}
	return b.start
}

func (b *imageBuilder) oriented(chain []dl.Term) []dl.Term {
	if _, inverted := b.roleName(b.role); inverted {
		return b.reversed(chain)
	}
	return chain
}

// follow connects two states by a chain of roles.
func (b *imageBuilder) follow(w Warrant, from dl.Term, chain []dl.Term, to dl.Term) {
	enclosing := append(slices.Clip(b.enclosing), enclosure{b.role, true})
	for i, role := range chain {
		if i == len(chain)-1 && !b.isComplex(role) {
			b.step(w, from, role, to)
			return
		}
		from = b.image(imageKey{from: from, role: role}, enclosing)
	}
	b.jump(w, from, to)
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
