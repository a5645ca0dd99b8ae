package saturator

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

const (
	// maxPrivateDepth bounds a line of private witnesses under an individual. Elsewhere
	// every combination of doubtful demands gets a shared witness, which is as exact.
	maxPrivateDepth = 1
	// maxWitnesses bounds the shared witnesses, of which there can be exponentially many.
	maxWitnesses = 500_000
	// maxCombinations bounds how often shared witnesses move on to others because of a doubtful demand.
	maxCombinations = 20_000
)

// A witness stands for the filler of a `some`. A shared one serves every parent
// that needs its core, so nothing may flow down into it: a parent that demands
// more moves on to a witness with a larger core. Doubtful demands would need one
// for each combination, so they get the parent a private witness instead.
type witness struct {
	// core is what holds of it by definition, as sorted atoms without a subject.
	core []dl.Atom
	// depth counts the private witnesses from here up; 0 is shared.
	depth int
}

type witnessTables struct {
	byTerm map[dl.Term]witness
	byCore map[string]dl.Term
	// replaced holds the parents and witnesses for which a better witness exists.
	replaced map[[2]dl.Term]bool
	// vetted holds those for which a known individual was looked for.
	vetted   map[[2]dl.Term]bool
	demands  []demand
	demanded map[demandKey]bool
	// combined has a shared parent for each doubtful demand of its that was met.
	combined []dl.Term
	// waiting are the rules that matter only once there is a witness.
	waiting []func()
}

// A demand asks that a parent's witness have one more atom, or be one with another witness.
type demand struct {
	demandKey
	premises []datalog.Fact // the first links the parent to the witness
}

type demandKey struct {
	rule            *datalog.Rule
	parent, witness dl.Term
	atom            dl.Atom
	other, third    dl.Term
}

func (s *Saturator) edgeTo(witness, role dl.Term) dl.Atom { return dl.Link(witness, s.edge, role) }

// forWitnesses calls addRules now, or once there is a witness.
func (s *Saturator) forWitnesses(addRules func()) {
	if s.features[withWitnesses] {
		addRules()
	} else {
		push(s, &s.witnesses.waiting, addRules)
	}
}

// witnessOf returns the witness for an expression that requires a filler.
func (s *Saturator) witnessOf(expression, role, filler dl.Term) dl.Term {
	if s.enable(withWitnesses) {
		s.relay(dl.Member(x, c), dl.Link(x, s.successor, y), dl.Link(y, s.tells, c))
		s.relay(clash(x), dl.Link(x, s.successor, y), clash(y))
		for _, addRules := range s.witnesses.waiting {
			addRules()
		}
	}
	name := s.link(x, role, y).Predicate
	core := []dl.Atom{s.edgeTo(dl.None, role), dl.Member(dl.None, dl.Thing)}
	if s.names.IsDataRole(name) || s.terms.IsDataRange(filler) {
		core = core[:1]
	}
	if filler != dl.Thing {
		core = append(core, dl.Member(dl.None, s.impose(filler)))
	}
	if s.terms.Kind(expression) == dl.Min {
		core = append(core, dl.Link(dl.None, s.several, expression))
	}
	return s.sharedWitness(core)
}

func (s *Saturator) sharedWitness(core []dl.Atom) dl.Term {
	slices.SortFunc(core, func(a, b dl.Atom) int {
		return cmp.Or(cmp.Compare(a.Predicate, b.Predicate), cmp.Compare(a.Object, b.Object))
	})
	core = slices.Compact(core)
	key := make([]byte, 0, 8*len(core))
	for _, a := range core {
		key = binary.LittleEndian.AppendUint64(key, uint64(a.Predicate)<<32|uint64(a.Object))
	}
	t, ok := s.witnesses.byCore[string(key)]
	if !ok {
		t = s.newWitness(witness{core: core})
		put(s, &s.witnesses.byCore, string(key), t)
	}
	return t
}

func (s *Saturator) newWitness(w witness) dl.Term {
	t := s.terms.NewFresh(dl.Witness, "something")
	put(s, &s.witnesses.byTerm, t, w)
	for _, a := range w.core {
		a.Subject = t
		s.state(a)
	}
	return t
}

// demand queues a demand. The first condition of the match links the parent to the witness.
func (s *Saturator) demand(m *datalog.Match, atom dl.Atom, other dl.Term) {
	link := s.program.Atom(m.Facts[0])
	key := demandKey{rule: m.Rule, parent: link.Subject, witness: link.Object, atom: atom, other: other}
	if values := m.Values(); len(values) > 2 {
		key.third = values[2]
	}
	if !s.isMet(key) && once(s, &s.witnesses.demanded, key) {
		s.witnesses.demands = append(s.witnesses.demands, demand{key, slices.Clone(m.Facts)})
	}
}

// isMet reports whether a demand is met for certain, or will come again for a better witness.
func (s *Saturator) isMet(d demandKey) bool {
	if s.isReplaced(d.parent, d.witness) || s.isReplaced(d.parent, d.other) {
		return true
	}
	return s.witnesses.byTerm[d.other].depth == 0 && !slices.ContainsFunc(s.wanted(d), func(a dl.Atom) bool {
		a.Subject = d.witness
		return !s.isCertain(a)
	})
}

func (s *Saturator) isReplaced(parent, witness dl.Term) bool {
	return s.witnesses.replaced[[2]dl.Term{parent, witness}]
}

// hasKnownFiller reports whether a parent certainly has an individual that is all a witness is.
// Whatever the witness could tell the parent, that individual tells it too.
func (s *Saturator) hasKnownFiller(parent, witness dl.Term) bool {
	core := s.witnesses.byTerm[witness].core
	at := slices.IndexFunc(core, func(a dl.Atom) bool { return a.Predicate == s.edge })
	for f := range s.program.Facts(s.link(parent, core[at].Object, dl.None)) {
		link := s.program.Atom(f)
		filler := link.Subject + link.Object - parent
		if !slices.ContainsFunc(core, func(a dl.Atom) bool {
			if a.Subject = filler; a.Predicate == s.edge {
				a = s.link(parent, a.Object, filler)
			}
			return !s.isCertain(a)
		}) {
			return true
		}
	}
	return false
}

func (s *Saturator) wanted(d demandKey) []dl.Atom {
	if d.other != dl.None {
		return s.witnesses.byTerm[d.other].core
	}
	return []dl.Atom{d.atom}
}

// meetDemands meets the certain demands, or else the rest, and reports whether there were any.
func (s *Saturator) meetDemands() bool {
	var (
		groups   [][]demand
		groupOf  = map[[2]dl.Term]int{}
		doubtful []demand
	)
	for _, d := range s.witnesses.demands {
		switch {
		case s.isMet(d.demandKey):
		case once(s, &s.witnesses.vetted, [2]dl.Term{d.parent, d.witness}) && s.witnesses.byTerm[d.witness].depth == 0 && s.hasKnownFiller(d.parent, d.witness):
			put(s, &s.witnesses.replaced, [2]dl.Term{d.parent, d.witness}, true)
		case d.rule.Doubtful || !s.program.AllCertain(d.premises[1:]) ||
			s.witnesses.byTerm[d.witness].depth > 0 || s.witnesses.byTerm[d.other].depth > 0:
			doubtful = append(doubtful, d)
		default:
			key := [2]dl.Term{d.parent, d.witness}
			if _, ok := groupOf[key]; !ok {
				groupOf[key] = len(groups)
				groups = append(groups, nil)
			}
			groups[groupOf[key]] = append(groups[groupOf[key]], d)
		}
	}
	if len(groups) > 0 {
		s.witnesses.demands = doubtful
		for _, group := range groups {
			if s.refine(group) {
				put(s, &s.witnesses.replaced, [2]dl.Term{group[0].parent, group[0].witness}, true)
			}
		}
		return true
	}
	s.witnesses.demands = nil
	for _, d := range doubtful {
		s.meetDoubtful(d)
	}
	return len(doubtful) > 0
}

// refine gives a parent the shared witness that meets some demands on its present one.
func (s *Saturator) refine(demands []demand) bool {
	if len(s.witnesses.byCore) >= maxWitnesses {
		s.truncated = true
		return false
	}
	core := slices.Clone(s.witnesses.byTerm[demands[0].witness].core)
	var premises []datalog.Fact
	for _, d := range demands {
		core = append(core, s.wanted(d.demandKey)...)
		premises = append(premises, d.premises...)
	}
	slices.Sort(premises)
	s.infer(demands[0].rule.Warrant, dl.Link(demands[0].parent, s.successor, s.sharedWitness(core)), slices.Compact(premises))
	return true
}

func (s *Saturator) meetDoubtful(d demand) {
	current, parentDepth := s.witnesses.byTerm[d.witness], s.witnesses.byTerm[d.parent].depth
	switch {
	case s.isMet(d.demandKey):
	case current.depth > 0 && d.other != dl.None:
		s.enablePassing()
		s.infer(d.rule.Warrant, dl.Link(d.other, s.absorbedBy, d.witness), d.premises)
	case current.depth > 0:
		d.atom.Subject = d.witness
		s.infer(d.rule.Warrant, d.atom, d.premises)
	case parentDepth < maxPrivateDepth && (parentDepth > 0 || !s.isWitness(d.parent)):
		// The demand comes again for the private witness.
		private := s.newWitness(witness{current.core, parentDepth + 1})
		s.infer(datalog.Warrant{}, dl.Link(d.parent, s.successor, private), d.premises[:1])
		put(s, &s.witnesses.replaced, [2]dl.Term{d.parent, d.witness}, true)
	case parentDepth == 0 && len(s.witnesses.combined) >= maxCombinations:
		s.truncated = true
	default:
		if s.refine([]demand{d}) && parentDepth == 0 {
			push(s, &s.witnesses.combined, d.parent)
		}
	}
}

// enablePassing adds the rules by which one node takes on the classes of another.
func (s *Saturator) enablePassing() {
	if !s.enable(withPassing) {
		return
	}
	s.add(clause{head: dl.Member(y, c), body: []dl.Atom{dl.Link(x, s.passes, y), dl.Member(x, c)}, test: differ(c, dl.Nothing)})
	s.add(clause{head: dl.Member(y, c).Negation(), body: []dl.Atom{dl.Link(x, s.passes, y), dl.Member(x, c).Negation()}})
	s.relay(dl.Link(x, s.passes, y), dl.Link(x, s.absorbedBy, y))
	s.relay(s.edgeTo(y, c), dl.Link(x, s.absorbedBy, y), s.edgeTo(x, c))
}
