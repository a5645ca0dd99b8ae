package saturator

import (
	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// roleBox holds the role hierarchy, filed under the name of the superrole.
type roleBox struct {
	byName map[dl.Term]*roleEntry
	// layerOf maps the predicate of a layer of implied links to its role.
	layerOf map[dl.Term]dl.Term
	layers  map[layer]dl.Term
	sources map[layerSource]bool
	images  map[imageKey]dl.Term
	// inUse lists the roles that can have links, for the rules of equality.
	inUse   []dl.Term
	isInUse map[dl.Term]bool
}

type roleEntry struct {
	subroles   []inclusion
	chains     []inclusion
	transitive []Warrant
	// chained and looped say that a chain, or transitivity, lies at or below the role.
	chained, looped bool
	// tag is that of one of the axioms above, to blame for a gap.
	tag datalog.Tag
}

// An inclusion puts a role, or a chain of them, below the role it is filed under.
type inclusion struct {
	roles   []dl.Term
	warrant Warrant
}

var plainRole roleEntry

func (s *Saturator) entryOf(name dl.Term) *roleEntry {
	if entry := s.roles.byName[name]; entry != nil {
		return entry
	}
	return &plainRole
}

// isComplex reports whether the role has links that are only worked out on demand.
func (s *Saturator) isComplex(role dl.Term) bool {
	name, _ := s.roleName(role)
	return s.entryOf(name).chained || s.entryOf(name).looped
}

func (s *Saturator) inverse(role dl.Term) dl.Term { return s.terms.Expression(dl.Inverse, role) }

func (s *Saturator) roleName(role dl.Term) (name dl.Term, inverted bool) {
	if s.terms.Kind(role) == dl.Inverse {
		return s.terms.Args(role)[0], true
	}
	return role, false
}

// link returns the atom for a link that is stated, concluded by a rule, or inherited from a subrole.
func (s *Saturator) link(from, role, to dl.Term) dl.Atom {
	name, inverted := s.roleName(role)
	if once(s, &s.roles.isInUse, name) {
		push(s, &s.roles.inUse, name)
		if s.features[withCongruence] {
			s.shareLinks(name)
		}
		switch s.terms.Text(name) {
		case dl.OWL + "bottomObjectProperty", dl.OWL + "bottomDataProperty":
			s.disjointRoles(Warrant{}, name, name)
		case dl.OWL + "topObjectProperty", dl.OWL + "topDataProperty":
			s.truncated = true // it would link every pair
		}
	}
	if inverted {
		from, to = to, from
	}
	return dl.Link(from, name, to)
}

func (s *Saturator) readRoleBox(axioms []Axiom) {
	s.roles.byName = map[dl.Term]*roleEntry{}
	var order, twins []Axiom
	for _, a := range axioms {
		for _, included := range s.inclusions(a.Axiom) {
			order = append(order, Axiom{dl.Axiom{Kind: dl.SubRole, Args: included}, a.Warrant})
		}
		if (a.Kind == dl.EquivalentRoles || a.Kind == dl.InverseRoles) && a.isCertain() {
			twins = append(twins, a)
		}
	}
	for _, a := range order {
		s.include(a.Warrant, a.Args[:len(a.Args)-1], a.Args[len(a.Args)-1])
	}
	for s.shareTransitivity(twins) || s.inheritComplexity() {
		continue
	}
	for _, a := range order {
		if len(a.Args) == 2 {
			s.inherit(a.Warrant, a.Args[0], a.Args[1])
		}
	}
}

// inclusions restates a role axiom as lists of roles: a chain, then its superrole.
func (s *Saturator) inclusions(a dl.Axiom) (lists [][]dl.Term) {
	switch a.Kind {
	case dl.SubRole:
		// Every role is below the top one; saying so must not copy its links.
		if top := s.terms.Text(a.Args[len(a.Args)-1]); top != dl.OWL+"topObjectProperty" && top != dl.OWL+"topDataProperty" {
			lists = append(lists, a.Args)
		}
	case dl.EquivalentRoles:
		for _, other := range a.Args[1:] {
			lists = append(lists, []dl.Term{a.Args[0], other}, []dl.Term{other, a.Args[0]})
		}
	case dl.InverseRoles:
		lists = append(lists, []dl.Term{s.inverse(a.Args[0]), a.Args[1]}, []dl.Term{s.inverse(a.Args[1]), a.Args[0]})
	case dl.Symmetric:
		lists = append(lists, []dl.Term{s.inverse(a.Args[0]), a.Args[0]})
	case dl.Transitive:
		lists = append(lists, []dl.Term{a.Args[0], a.Args[0], a.Args[0]})
	}
	return lists
}

func (s *Saturator) include(w Warrant, chain []dl.Term, super dl.Term) {
	name, inverted := s.roleName(super)
	if inverted {
		chain = s.reversed(chain)
	}
	entry := s.editRole(name)
	if len(chain) > 1 || entry.tag == 0 {
		entry.tag = w.Tag
	}
	switch {
	case len(chain) == 1:
		entry.subroles = append(entry.subroles, inclusion{chain, w})
	case len(chain) == 2 && chain[0] == name && chain[1] == name:
		entry.transitive, entry.looped = append(entry.transitive, w), true
	default:
		entry.chains, entry.chained = append(entry.chains, inclusion{chain, w}), true
	}
}

func (s *Saturator) editRole(name dl.Term) *roleEntry {
	if s.roles.byName[name] == nil {
		s.roles.byName[name] = &roleEntry{}
	}
	return s.roles.byName[name]
}

// reversed returns the chain that leads back.
func (s *Saturator) reversed(chain []dl.Term) []dl.Term {
	back := make([]dl.Term, len(chain))
	for i, role := range chain {
		back[len(chain)-1-i] = s.inverse(role)
	}
	return back
}

// shareTransitivity makes the inverse or equivalent of a transitive role
// transitive itself, so that neither needs all the links of the other.
func (s *Saturator) shareTransitivity(twins []Axiom) (changed bool) {
	for _, a := range twins {
		for _, from := range a.Args {
			fromName, _ := s.roleName(from)
			w, ok := s.entryOf(fromName).certainlyTransitive()
			for _, to := range a.Args {
				toName, _ := s.roleName(to)
				if _, already := s.entryOf(toName).certainlyTransitive(); ok && !already {
					s.include(w, []dl.Term{toName, toName}, toName)
					changed = true
				}
			}
		}
	}
	return changed
}

func (r *roleEntry) certainlyTransitive() (Warrant, bool) {
	for _, w := range r.transitive {
		if w.isCertain() {
			return w, true
		}
	}
	return Warrant{}, false
}

func (s *Saturator) inheritComplexity() (changed bool) {
	for _, entry := range s.roles.byName {
		for _, sub := range entry.subroles {
			name, _ := s.roleName(sub.roles[0])
			if below := s.entryOf(name); below.chained && !entry.chained || below.looped && !entry.looped {
				entry.chained, entry.looped = entry.chained || below.chained, entry.looped || below.looped
				changed = true
			}
		}
	}
	return changed
}

// inherit makes each link of a role a link of its superrole.
func (s *Saturator) inherit(w Warrant, sub, super dl.Term) {
	s.imply(w, s.link(x, super, y), s.link(x, sub, y))
	s.forWitnesses(func() {
		s.add(clause{head: s.edgeTo(x, super), body: []dl.Atom{s.edgeTo(x, sub)}, warrant: w})
		s.add(clause{head: s.edgeTo(x, s.inverse(super)), body: []dl.Atom{s.edgeTo(x, s.inverse(sub))}, warrant: w})
	})
}
