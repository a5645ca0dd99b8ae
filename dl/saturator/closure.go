package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// A layer holds links that chains or transitivity imply. There can be
// quadratically many, so a layer is filled only when something reads it.
type layer struct {
	role dl.Term
	kind layerKind
}

type layerKind uint8

const (
	// hops are a role's own links and those that chains give it.
	hops layerKind = iota
	// Paths grow by one hop at a time, never by joining two paths, which would be cubic.
	pathsFrom
	pathsTo
	layerKinds
)

// A layerSource is a node whose paths were asked for; None is every node.
type layerSource struct{ layer, node dl.Term }

// closedLink returns the atom that holds for every link of role, implied ones
// included. Where an end is a constant, only the paths from or to it are worked out.
func (s *Saturator) closedLink(from, role, to dl.Term) dl.Atom {
	a := s.link(from, role, to)
	name := a.Predicate
	switch entry := s.entryOf(name); {
	case !entry.looped:
		a.Predicate = s.hopLayer(name)
	case s.needsSubrolePaths(entry) || s.hasAllPaths(name):
		a.Predicate = s.pathLayer(layer{name, pathsFrom}, dl.None)
	case !datalog.IsVar(a.Subject):
		a.Predicate = s.pathLayer(layer{name, pathsFrom}, a.Subject)
	case !datalog.IsVar(a.Object):
		a.Predicate = s.pathLayer(layer{name, pathsTo}, a.Object)
	default:
		a.Predicate = s.pathLayer(layer{name, pathsFrom}, dl.None)
	}
	return a
}

func (s *Saturator) hasAllPaths(name dl.Term) bool {
	return s.roles.sources[layerSource{s.roles.layers[layer{name, pathsFrom}], dl.None}]
}

// needsSubrolePaths reports whether the role's own transitivity does not cover that of its subroles.
func (s *Saturator) needsSubrolePaths(entry *roleEntry) bool {
	_, covered := entry.certainlyTransitive()
	return !covered && slices.ContainsFunc(entry.subroles, func(sub inclusion) bool {
		name, _ := s.roleName(sub.roles[0])
		return s.entryOf(name).looped
	})
}

func (s *Saturator) openLayer(l layer) (predicate dl.Term, isNew bool) {
	if predicate, ok := s.roles.layers[l]; ok {
		return predicate, false
	}
	predicate = s.terms.NewFresh(dl.Fresh, s.terms.LocalName(l.role))
	put(s, &s.roles.layers, l, predicate)
	put(s, &s.roles.layerOf, predicate, l.role)
	return predicate, true
}

func (s *Saturator) hopLayer(name dl.Term) dl.Term {
	entry := s.entryOf(name)
	if !entry.chained {
		return name
	}
	predicate, isNew := s.openLayer(layer{name, hops})
	if !isNew {
		return predicate
	}
	s.define(dl.Link(x, predicate, y), s.link(x, name, y))
	for _, sub := range entry.subroles {
		if below := s.link(x, sub.roles[0], y); s.entryOf(below.Predicate).chained {
			below.Predicate = s.hopLayer(below.Predicate)
			s.imply(sub.warrant, dl.Link(x, predicate, y), below)
		}
	}
	for _, chain := range entry.chains {
		body := make([]dl.Atom, len(chain.roles))
		for i, role := range chain.roles {
			body[i] = s.closedLink(datalog.Var(i), role, datalog.Var(i+1))
		}
		s.imply(chain.warrant, dl.Link(x, predicate, datalog.Var(len(body))), body...)
	}
	return predicate
}

func (s *Saturator) pathLayer(l layer, source dl.Term) dl.Term {
	predicate, isNew := s.openLayer(l)
	if !once(s, &s.roles.sources, layerSource{predicate, source}) {
		return predicate
	}
	// oriented states the rules once for both directions of growth.
	oriented := func(from, predicate, to dl.Term) dl.Atom {
		if l.kind == pathsTo {
			from, to = to, from
		}
		return dl.Link(from, predicate, to)
	}
	hop, entry, start := s.hopLayer(l.role), s.entryOf(l.role), source
	if source == dl.None {
		start = x
	}
	s.define(oriented(start, predicate, y), oriented(start, hop, y))
	if !isNew {
		return predicate
	}
	for _, w := range entry.transitive {
		s.imply(w, oriented(x, predicate, z), oriented(x, predicate, y), oriented(y, hop, z))
	}
	if s.needsSubrolePaths(entry) {
		for _, sub := range entry.subroles {
			if s.isComplex(sub.roles[0]) {
				s.imply(sub.warrant, dl.Link(x, predicate, y), s.closedLink(x, sub.roles[0], y))
			}
		}
	}
	return predicate
}

// Written returns an atom as a user would state it: a link of a layer is a link of its role.
func (s *Saturator) Written(a dl.Atom) dl.Atom {
	if a.IsLink() {
		if role, ok := s.roles.layerOf[a.Predicate]; ok {
			a.Predicate = role
		}
	}
	return a
}

// versions calls visit with a written atom and with each of its forms in a layer.
func (s *Saturator) versions(a dl.Atom, visit func(dl.Atom)) {
	visit(a)
	if !a.IsLink() || a.Negated {
		return
	}
	for kind := range layerKinds {
		if predicate, ok := s.roles.layers[layer{a.Predicate, kind}]; ok {
			visit(dl.Link(a.Subject, predicate, a.Object))
		}
	}
}
