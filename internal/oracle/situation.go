package oracle

import "slices"

// A situation is a model under the evidence of a case.
type situation struct {
	Case
	*theory
	names       map[Atom]bool
	individuals []string

	assumed, observed []Atom // the givens
	rules             []instance
	kept              []world
	// ruined holds the rules of the parts without a consistent world. They are not in rules.
	ruined []instance

	evidenceProbability, contradiction float64
}

func newSituation(c Case) *situation {
	s := &situation{Case: c, theory: newTheory(c.Model), names: map[Atom]bool{}}
	evidence := slices.Concat(c.Given, c.Assume)
	s.individuals = terms(evidence...)
	for _, cl := range s.clauses {
		s.individuals = sortedSet(append(s.individuals, slices.DeleteFunc(terms(cl.atoms()...), isVariable)...))
		for _, a := range cl.atoms() {
			s.names[a.name()], s.names[a.name().negation()] = true, true
		}
	}
	s.checkNames(evidence...)

	s.rules = s.distil(s.individuals, c.Assume)
	s.kept = s.worlds(s.rules)
	if len(s.kept) == 0 && s.refusal == "" {
		s.setRuinedPartsAside(len(evidence) > 0)
	}
	consistent := weigh(s.kept, anyWorld)
	s.applyGivens()
	s.evidenceProbability, s.contradiction = weigh(s.kept, anyWorld)/consistent, 1-consistent
	if s.evidenceProbability > 1+sliver {
		s.leaveOpen("the probability of a given that removes contradictions")
	}
	return s
}

func (s *situation) applyGivens() {
	givens := binding{}.atoms(s.Given)
	s.assumed = s.assumedAmong(givens)
	s.observed = keep(givens, func(a Atom) bool { return !slices.Contains(s.assumed, a) })
	if slices.Reverse(givens); len(givens) > 1 && !sameSet(s.assumed, s.assumedAmong(givens)) {
		s.leaveOpen("which to assume of two givens that derive each other")
	}
	if len(s.assumed) > 0 {
		s.rules = s.distil(s.individuals, slices.Concat(s.Assume, s.assumed))
		s.kept = s.worlds(s.rules)
	}
	for _, a := range s.observed {
		written := slices.ContainsFunc(s.writtenPAAs(), func(c clause) bool { return c.conclusion == a })
		if !written && len(s.kept) > 0 && weigh(s.kept, func(w world) bool { return w.derives(a) }) == 0 {
			s.leaveOpen("whether an instance that never comes true concludes a given")
		}
	}
	if s.kept = s.observe(s.kept); len(s.kept) == 0 {
		s.refuse("impossible evidence")
	}
}

// assumedAmong starts by assuming all the givens, and lets go of each that an
// instance concludes without it, unless it rules out its positive.
func (s *situation) assumedAmong(givens []Atom) []Atom {
	assumed := slices.Clone(givens)
	for _, given := range givens {
		others := keep(assumed, func(a Atom) bool { return a != given })
		concluded := s.concluded(s.instantiate(s.individuals, slices.Concat(s.Assume, others)))
		if rulesOut := given.Negated && concluded[given.negation()]; concluded[given] && !rulesOut {
			assumed = others
		}
	}
	return assumed
}

func (s *situation) observe(worlds []world) []world {
	return keep(worlds, func(w world) bool { return w.derives(s.observed...) })
}

func (s *situation) setRuinedPartsAside(hasEvidence bool) {
	if hasEvidence {
		if len(s.worlds(s.distil(s.individuals, nil))) == 0 {
			s.leaveOpen("evidence beside a part without a consistent world")
		}
		s.refuse("impossible assumptions")
		return
	}
	parts := components(s.rules, func(a, b instance) bool { return slices.ContainsFunc(a.mentions(), b.touches) })
	s.rules = nil
	for _, part := range parts {
		if len(s.worlds(part)) == 0 {
			s.ruined = append(s.ruined, part...)
		} else {
			s.rules = append(s.rules, part...)
		}
	}
	s.kept = s.worlds(s.rules)
}

func (i instance) mentions() []Atom { return append(i.atoms(), slices.Concat(i.unless...)...) }

func (i instance) touches(a Atom) bool {
	return slices.ContainsFunc(i.mentions(), func(b Atom) bool { return a.variable() == b.variable() })
}

// checkPart refuses a question about a part without a consistent world. Parts
// can be drawn in several ways, but all agree on a statement that certainly clashes.
func (s *situation) checkPart(question []Atom) {
	certain := derivable(keep(s.ruined, func(i instance) bool { return i.p == 1 && len(i.unless) == 0 }))
	for _, a := range question {
		switch {
		case certain[a] && certain[a.negation()]:
			s.refuse("no consistent world")
		case slices.ContainsFunc(s.ruined, func(i instance) bool { return i.touches(a) }):
			s.leaveOpen("how far a part without a consistent world reaches")
		}
	}
}
