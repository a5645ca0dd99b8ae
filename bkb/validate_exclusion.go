package bkb

import (
	"iter"
	"slices"
)

// choice returns the first of the I-nodes that exclude one another along with i.
// Each state of a Hypothetical variable is a choice of its own.
func (s *search) choice(i INode) INode {
	if v := &s.kb.variables[s.kb.owners[i]]; v.kind != Hypothetical {
		return v.first
	}
	return i
}

// need returns the I-node of a choice that a rule's tail holds, or Contradiction if none.
func (s *search) need(rule int32, choice INode) INode {
	for _, i := range s.rule(rule).Tail {
		if s.choice(i) == choice {
			return i
		}
	}
	return Contradiction
}

// commonChoice takes a quick look for a choice that divides all the rules, as the
// parents of a table do.
func (s *search) commonChoice(rules []int32) (INode, bool) {
	if len(rules) < 2 {
		return 0, false
	}
	for _, i := range s.rule(rules[0]).Tail {
		choice := s.choice(i)
		silent := func(rule int32) bool { return s.need(rule, choice) == Contradiction }
		if s.need(rules[len(rules)-1], choice) != i && !slices.ContainsFunc(rules, silent) {
			return choice, true
		}
	}
	return 0, false
}

// tally adds the conditions of the rules to the demands, or with -1 takes them off.
func (s *search) tally(step int32, rules ...int32) {
	for _, rule := range rules {
		r := s.rule(rule)
		for _, i := range r.Tail {
			s.demands[i].needed += step
			s.demands[s.choice(i)].choiceNeeded += step
		}
		for _, i := range r.Unless {
			s.demands[i].excluded += step
		}
	}
}

// contestedConditions yields the I-nodes over which a rule and a tallied rule exclude each other.
func (s *search) contestedConditions(rule int32) iter.Seq[INode] {
	return func(yield func(INode) bool) {
		r := s.rule(rule)
		for _, i := range r.Tail {
			d := s.demands[i]
			if (d.excluded > 0 || s.demands[s.choice(i)].choiceNeeded > d.needed) && !yield(i) {
				return
			}
		}
		for _, i := range r.Unless {
			if s.demands[i].needed > 0 && !yield(i) {
				return
			}
		}
	}
}

func (s *search) contested(rule int32) bool {
	for range s.contestedConditions(rule) {
		return true
	}
	return false
}

func (s *search) excludesItself(rule int32) bool {
	s.tally(1, rule)
	defer s.tally(-1, rule)
	return s.contested(rule)
}
