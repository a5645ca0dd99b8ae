package oracle

import "slices"

// newcomer is the new member of a class that a subsumption question is about.
const newcomer = "a newcomer"

func aboutNewcomer(a Atom) bool { return a.Subject == newcomer || a.Object == newcomer }

// A Result is the verdict on a case.
type Result struct {
	// Refused says why the case has no answers. The other fields are then empty.
	Refused string
	// Answers follow the order of the questions.
	Answers []Answer
	// Assumed are the givens that were assumed rather than observed.
	Assumed []Atom
	// EvidenceProbability is the weight of the consistent worlds under Assume
	// and Given, over their weight under Assume alone.
	EvidenceProbability float64
	// Contradiction is the weight that is left out under Assume alone, in the whole model.
	Contradiction float64
}

// An Answer is the probabilities that a question is true and that it is false.
type Answer struct{ True, False float64 }

// Evaluate answers the questions of a case. Its error wraps [ErrOutside], [ErrOpen] or [ErrTooLarge].
func Evaluate(c Case) (Result, error) {
	s := newSituation(c)
	result := Result{Assumed: s.assumed, EvidenceProbability: s.evidenceProbability, Contradiction: s.contradiction}
	for _, q := range c.Questions {
		result.Answers = append(result.Answers, s.answer(q))
	}
	switch {
	case s.err != nil:
		return Result{}, s.err
	case s.refusal != "":
		return Result{Refused: s.refusal}, nil
	}
	return result, nil
}

func (s *situation) answer(q Question) Answer {
	if q.isSubsumption() {
		return s.subsumption(q.Class, q.Superclass)
	}
	s.checkNames(q.Atoms...)
	s.checkPart(q.Atoms)
	return answerIn(s.kept,
		func(w world) bool { return w.derives(q.Atoms...) },
		func(w world) bool { return slices.ContainsFunc(q.Atoms, w.refutes) })
}

func answerIn(worlds []world, isTrue, isFalse func(world) bool) Answer {
	all := weigh(worlds, anyWorld)
	return Answer{weigh(worlds, isTrue) / all, weigh(worlds, isFalse) / all}
}

// subsumption extends each world with the draws for a new member of the class.
func (s *situation) subsumption(class, superclass string) Answer {
	premise, goal := member(newcomer, class), member(newcomer, superclass)
	s.checkNames(premise, goal)
	if len(s.ruined) > 0 {
		s.leaveOpen("which part of a model a subsumption is about")
	}
	rules := s.distil(append(slices.Clone(s.individuals), newcomer), slices.Concat(s.Assume, s.assumed, []Atom{premise}))
	var own []Atom
	for _, r := range rules {
		switch a := r.conclusion; {
		case aboutNewcomer(a) && (a.Negated || !a.isLink()):
			own = append(own, a)
		case slices.Contains(r.binding.values, newcomer):
			s.leaveOpen("whether the new member of a subsumption acts on other individuals")
		}
	}
	isTrue := func(w world) bool {
		return w.derives(goal) || slices.ContainsFunc(own, func(a Atom) bool { return w.derives(a, a.negation()) })
	}
	return answerIn(s.observe(s.worlds(rules)), isTrue, func(w world) bool { return !isTrue(w) && w.refutes(goal) })
}

// checkNames refuses a class, role, variable or state that the model does not know.
func (s *situation) checkNames(atoms ...Atom) {
	for _, a := range atoms {
		if !s.names[a.name()] {
			s.refuse("an unknown name")
		}
		for _, individual := range terms(a) {
			if individual != newcomer && !slices.Contains(s.individuals, individual) {
				s.leaveOpen("a question about an unknown individual")
			}
		}
	}
}
