package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// A classical rule also runs backward: its negated conclusion and all but one
// of its conditions give the negation of the last. Nearly everything is not in
// nearly every class, so these steps are taken for all individuals only where a
// rule needs their result. Otherwise [Saturator.Refute] takes them for one atom.
type backwardTables struct {
	// byCondition files the reversible rules under each of their conditions.
	byCondition map[kind]*[]reversal
	// needed lists the ends for which the negations of each kind are derived.
	needed   map[kind]*[]ends
	isNeeded map[need]bool
	opposed  map[dl.Atom]bool
	// refutable are the kinds of statement whose negation may be derivable.
	refutable reach
	explored  map[dl.Atom]bool
}

// ends are the subject and object of a link, or None for any.
type ends [2]dl.Term

type need struct {
	kind
	ends
}

type reversal struct {
	rule      *datalog.Rule
	condition int
}

func isReversible(rule *datalog.Rule) bool { return rule.Mode&reversible != 0 }

// reverse makes the backward steps of a rule available.
func (s *Saturator) reverse(rule *datalog.Rule) {
	for i, condition := range rule.Body {
		key := s.kindOf(condition)
		if condition.Predicate == dl.Is || condition.Object == dl.Thing {
			continue
		}
		if rule.Head.Negated {
			s.backward.refutable.mark(key)
		} else if !datalog.IsVar(condition.Object) || condition.Predicate != dl.In {
			s.backward.refutable.link(key, s.kindOf(rule.Head))
		}
		if condition.Negated {
			s.enable(withPositiveBackwardSteps)
		}
		r := reversal{rule, i}
		if condition.Negated || key == nothingKind {
			s.addMirror(r, ends{})
			continue
		}
		needed := listed(s.backward.needed, key)
		file(s, &s.backward.byCondition, key, r)
		for _, wanted := range needed {
			s.addMirror(r, wanted)
		}
	}
}

// need has the statements that fit a negated atom derived. Of memberships that is all of the class.
func (s *Saturator) need(negative dl.Atom) {
	key, wanted := s.kindOf(negative).negation(), ends{}
	if negative.Predicate != dl.In {
		wanted = ends{max(negative.Subject, dl.None), max(negative.Object, dl.None)}
	}
	if key == nothingKind || s.backward.isNeeded[need{kind: key}] || !once(s, &s.backward.isNeeded, need{key, wanted}) {
		return
	}
	file(s, &s.backward.needed, key, wanted)
	for _, r := range listed(s.backward.byCondition, key) {
		s.addMirror(r, wanted)
	}
}

func (s *Saturator) addMirror(r reversal, wanted ends) {
	condition, head := r.rule.Body[r.condition], s.Written(r.rule.Head)
	body, bound := slices.Delete(slices.Clone(r.rule.Body), r.condition, r.condition+1), []dl.Atom{head}
	for i, t := range [2]dl.Term{condition.Subject, condition.Object} {
		switch {
		case wanted[i] == dl.None || wanted[i] == t:
		case !datalog.IsVar(t):
			return
		default:
			// The rule's test reads the variable, so it is pinned rather than replaced.
			s.state(dl.Link(wanted[i], s.itself, wanted[i]))
			body, bound = append(body, dl.Link(t, s.itself, wanted[i])), dl.Replace(bound, t, wanted[i])
		}
	}
	if head.Negated {
		body = append(body, s.closed(head.Positive()))
	} else if !isClash(head) {
		if r.rule.Mode&congruence == 0 {
			s.need(bound[0].Negation())
		}
		body = append(body, head.Negation())
	}
	test := r.rule.Test
	if condition.Predicate != dl.In && condition.Subject != condition.Object {
		test = both(s.named(condition.Subject, condition.Object), test) // a witness has edges, not links
	}
	s.add(clause{head: s.Written(condition).Negation(), body: body, test: test, warrant: Warrant{Warrant: r.rule.Warrant}, mode: mirror})
}

// closed returns the form of a positive atom that holds whenever the statement does.
func (s *Saturator) closed(a dl.Atom) dl.Atom {
	if a.IsLink() {
		a = s.closedLink(a.Subject, a.Predicate, a.Object)
		s.wantExcursions(a)
	}
	return a
}

// oppose makes the statements that a negated conclusion denies clash with it.
func (s *Saturator) oppose(negative dl.Atom) {
	positive := s.closed(negative.Positive())
	if positive.Subject = x; positive.Predicate != dl.In {
		positive.Object = y
	} else if datalog.IsVar(positive.Object) {
		return
	}
	if !once(s, &s.backward.opposed, positive) {
		return
	}
	s.backward.refutable.mark(s.kindOf(positive))
	s.add(clause{head: clash(x), body: []dl.Atom{positive, s.Written(positive).Negation()}, mode: opposition})
	if positive.Predicate == dl.SameAs {
		s.enableEquality()
		s.add(clause{head: clash(x), body: []dl.Atom{same(x, x).Negation()}, mode: opposition})
	}
}

// backwardSteps visits the rule instances that conclude goal when run backward,
// given the premise, which is the zero atom where the rule forbids its conditions outright.
func (s *Saturator) backwardSteps(goal dl.Atom, visit func(m *datalog.Match, premise dl.Atom)) {
	s.versions(goal.Negation(), func(condition dl.Atom) {
		s.program.Consequences(condition, isReversible, func(m *datalog.Match) {
			switch head := s.Written(m.Head()); {
			case isClash(head):
				visit(m, dl.Atom{})
			case head.Negated:
				s.versions(head.Positive(), func(premise dl.Atom) { visit(m, premise) })
			case head.Negation() != goal:
				visit(m, head.Negation())
			}
		})
	})
}

// Refute derives a ground negated atom, if backward steps lead to it, and returns its fact or 0.
func (s *Saturator) Refute(goal dl.Atom) datalog.Fact {
	if goal.Predicate == dl.SameAs && s.AreDistinct(goal.Subject, goal.Object) {
		s.program.Record(goal, true)
	}
	if s.isWorthExploring(goal) {
		s.explore(goal)
	}
	return s.program.Find(goal)
}

// MayRefute is false if no backward step can deny a statement of this class or role.
func (s *Saturator) MayRefute(a dl.Atom) bool {
	return s.backward.refutable.marked[s.kindOf(a.Positive())]
}

// isWorthExploring is false for the negation of a certain fact, which only holds in contradictory worlds.
func (s *Saturator) isWorthExploring(goal dl.Atom) bool {
	return s.MayRefute(goal) && !s.backward.explored[goal] &&
		!s.isCertain(goal) && !s.isCertain(goal.Positive())
}

// explore follows backward steps from a goal to their premises. Each has one
// premise that may not be a fact yet, so what holds is then a matter of reachability.
func (s *Saturator) explore(goal dl.Atom) {
	type step struct {
		goal    dl.Atom
		certain bool
	}
	if s.backward.explored == nil {
		s.backward.explored = map[dl.Atom]bool{}
	}
	s.backward.explored[goal] = true
	var (
		open    = []dl.Atom{goal}
		waiting = map[dl.Atom][]step{}
		ready   []step
	)
	for len(open) > 0 && s.program.Err() == nil {
		goal, open = open[len(open)-1], open[:len(open)-1]
		s.backwardSteps(goal, func(m *datalog.Match, premise dl.Atom) {
			certain := !m.Rule.Doubtful && s.program.AllCertain(m.Facts[:m.Trigger]) && s.program.AllCertain(m.Facts[m.Trigger+1:])
			if f := s.program.Find(premise); f != 0 || premise == (dl.Atom{}) {
				ready = append(ready, step{goal, certain && (f == 0 || s.program.IsCertain(f))})
			}
			if !premise.Negated {
				return
			}
			waiting[premise] = append(waiting[premise], step{goal, certain})
			if s.isWorthExploring(premise) {
				s.backward.explored[premise] = true
				open = append(open, premise)
			}
		})
	}
	for i := 0; i < len(ready); i++ {
		if done := ready[i]; s.program.Record(done.goal, done.certain) {
			for _, next := range waiting[done.goal] {
				ready = append(ready, step{next.goal, next.certain && done.certain})
			}
		}
	}
}
