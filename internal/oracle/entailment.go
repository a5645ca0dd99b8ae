package oracle

import (
	"fmt"
	"slices"
)

const (
	maxChaseDepth = 6
	maxUncertain  = 6
)

// Entailment returns, for each question, the weight of the consistent subsets of
// the statements that entail it classically, over the weight of all consistent
// subsets. Names denote different individuals.
//
// The case must have Horn axioms, positive assertions and positive questions,
// and no evidence. The conventions for written numbers are not applied, so no
// two uncertain assertions may be rivals. The errors are those of [Evaluate].
func Entailment(c Case) ([]float64, error) {
	if !c.isHorn() {
		return nil, ErrOutside
	}
	uncertain := len(keep(c.Axioms, func(a Axiom) bool { return a.P < 1 })) + len(keep(c.Rules, func(r Rule) bool { return r.P < 1 }))
	if uncertain > maxUncertain {
		return nil, ErrTooLarge
	}
	if err := c.checkIndependent(); err != nil {
		return nil, err
	}
	answers, consistent := make([]float64, len(c.Questions)), 0.0
	for choice := range 1 << uncertain {
		o, weight := c.subset(choice)
		entailed, ok, err := o.answer(c.Questions)
		if err != nil {
			return nil, err
		}
		if ok {
			consistent += weight
		}
		for n := range entailed {
			if entailed[n] {
				answers[n] += weight
			}
		}
	}
	if consistent == 0 {
		return nil, fmt.Errorf("%w: no subset is consistent", ErrOutside)
	}
	for n := range answers {
		answers[n] /= consistent
	}
	return answers, nil
}

// An ontology is a classical one.
type ontology struct {
	axioms []Axiom
	facts  []Atom
	names  []string
}

// subset takes each uncertain statement or not by the next bit of choice.
func (m Model) subset(choice int) (o ontology, weight float64) {
	weight = 1
	takes := func(p float64) bool {
		if p == 1 {
			return true
		}
		taken := choice&1 == 1
		if choice >>= 1; !taken {
			p = 1 - p
		}
		weight *= p
		return taken
	}
	o.names, _ = m.vocabulary()
	o.axioms = keep(m.Axioms, func(a Axiom) bool { return takes(a.P) })
	for _, r := range m.Rules {
		if takes(r.P) {
			o.facts = append(o.facts, r.Conclusion)
		}
	}
	return o, weight
}

// answer says which questions are entailed, unless the ontology is inconsistent.
func (o ontology) answer(questions []Question) (entailed []bool, consistent bool, err error) {
	var atoms []Atom
	for _, q := range questions {
		atoms = append(atoms, q.Atoms...)
	}
	model, err := o.settle(atoms...)
	if err != nil || model.inconsistent {
		return nil, false, err
	}
	for _, q := range questions {
		holds := len(keep(q.Atoms, model.derives)) == len(q.Atoms)
		if q.isSubsumption() {
			goal := member(newcomer, q.Superclass)
			larger := ontology{o.axioms, append(slices.Clone(o.facts), member(newcomer, q.Class)), append(slices.Clone(o.names), newcomer)}
			extended, err := larger.settle(goal)
			if err != nil {
				return nil, false, err
			}
			holds = extended.inconsistent || extended.derives(goal)
		}
		entailed = append(entailed, holds)
	}
	return entailed, true, nil
}

// settle returns a chase that is proven right about consistency and about the atoms.
func (o ontology) settle(atoms ...Atom) (*chase, error) {
	for depth := 1; depth <= maxChaseDepth; depth++ {
		sound := runChase(o.axioms, o.facts, o.names, depth, nil)
		if sound.unsettled {
			break
		}
		if sound.inconsistent || !sound.cutShort {
			return sound, nil
		}
		complete := runChase(o.axioms, o.facts, o.names, depth, map[string]int{})
		if !complete.unsettled && !complete.inconsistent && slices.Equal(keep(atoms, sound.derives), keep(atoms, complete.derives)) {
			return sound, nil
		}
	}
	return nil, fmt.Errorf("%w: the chase does not settle", ErrTooLarge)
}

// checkIndependent makes sure that each uncertain statement has a chance of its own.
func (m Model) checkIndependent() error {
	if m.repeatsUncertainAxiom() {
		return fmt.Errorf("%w: %s", ErrOpen, repeatedAxiom)
	}
	certain, _ := m.subset(0)
	assertions := keep(m.Rules, func(r Rule) bool { return r.P < 1 })
	for n, a := range assertions {
		for _, b := range assertions[:n] {
			certain.facts = []Atom{a.Conclusion, b.Conclusion}
			model, err := certain.settle()
			if err != nil {
				return err
			}
			if model.inconsistent || a.Conclusion == b.Conclusion {
				return fmt.Errorf("%w: %v and %v are not independent", ErrOutside, a, b)
			}
		}
	}
	return nil
}

func (c Case) isHorn() bool {
	names, _ := c.vocabulary()
	unfit := func(a Atom) bool {
		return a.Negated || a.isState() || slices.ContainsFunc(terms(a), func(t string) bool { return !slices.Contains(names, t) })
	}
	return len(c.Given)+len(c.Assume) == 0 &&
		!slices.ContainsFunc(c.Questions, func(q Question) bool { return slices.ContainsFunc(q.Atoms, unfit) }) &&
		!slices.ContainsFunc(c.Rules, func(r Rule) bool { return len(r.Conditions) > 0 || unfit(r.Conclusion) }) &&
		!slices.ContainsFunc(c.Axioms, func(a Axiom) bool { return !a.isHorn() })
}

func (a Axiom) isHorn() bool {
	switch a.Keyword {
	case "subClassOf":
		return a.Classes[0].isPositive() && a.Classes[1].canBeImposed()
	case "domain", "range":
		return a.Classes[0].canBeImposed()
	}
	return Class{Operator: "and", Operands: a.Classes}.isPositive()
}

func (c Class) isPositive() bool {
	return c.Operator != "not" && c.Operator != "only" && len(keep(c.Operands, Class.isPositive)) == len(c.Operands)
}

func (c Class) canBeImposed() bool {
	if c.Operator == "not" || c.Operator == "some" {
		return c.Operands[0].isPositive()
	}
	return len(keep(c.Operands, Class.canBeImposed)) == len(c.Operands)
}
