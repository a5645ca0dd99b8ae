package oracle

import (
	"fmt"
	"slices"
)

// A piece is some instances with the same conditions, by index.
type piece []int

// An outcome is a non-empty set of instances that come true together.
type outcome struct {
	members piece
	p       float64
}

type splitter struct {
	*theory
	instances []instance
}

// drawAlternatives gives each piece that splits into sides a hidden variable,
// whose states are its outcomes. A member comes true in the outcomes that hold it.
func (t *theory) drawAlternatives(instances []instance) []instance {
	s := splitter{t, instances}
	var uncertain piece
	for n, i := range instances {
		if i.isUncertainRule() {
			uncertain = append(uncertain, n)
		}
	}
	var rules []instance
	drawn := map[int]bool{}
	for _, group := range components(uncertain, s.rivals) {
		if len(components(group, s.allies)) == 1 || s.aboutOneVariable(group) {
			continue
		}
		for n, o := range s.outcomes(group) {
			state := Atom{Subject: fmt.Sprint("alternatives ", group), Predicate: is, Object: fmt.Sprint(n)}
			rules = append(rules, instance{clause: clause{conclusion: state, conditions: instances[group[0]].conditions, p: o.p, origin: hiddenDraw}})
			for _, m := range o.members {
				picked := instances[m]
				picked.conditions, picked.p, drawn[m] = []Atom{state}, 1, true
				rules = append(rules, picked)
			}
		}
	}
	for n, i := range instances {
		if !drawn[n] {
			rules = append(rules, i)
		}
	}
	return rules
}

func (s splitter) rivals(m, n int) bool {
	a, b := &s.instances[min(m, n)], &s.instances[max(m, n)]
	return sameSet(a.conditions, b.conditions) && s.exclusive(a.conclusion, b.conclusion)
}

func (s splitter) allies(m, n int) bool { return !s.rivals(m, n) }

func (s splitter) aboutOneVariable(p piece) bool {
	first := s.instances[p[0]].conclusion.variable()
	return !slices.ContainsFunc(p, func(n int) bool { return s.instances[n].conclusion.variable() != first })
}

// outcomes returns the ways in which members of a piece come true. In what is left of 1, none does.
func (s splitter) outcomes(p piece) []outcome {
	if len(p) == 1 {
		return []outcome{{p, s.instances[p[0]].p}}
	}
	if groups := components(p, s.rivals); len(groups) > 1 {
		return s.independent(groups)
	}
	sides := components(p, s.allies)
	if len(sides) == 1 {
		return s.independent(slices.Collect(slices.Chunk(p, 1)))
	}
	if s.aboutOneVariable(p) {
		s.leaveOpen("how a side of alternatives leaves a part of itself to the shared draw")
	}
	var all []outcome
	for _, side := range sides {
		all = append(all, s.outcomes(side)...)
	}
	scale := max(1, total(all))
	for n := range all {
		all[n].p /= scale
	}
	return all
}

func (s splitter) independent(groups []piece) []outcome {
	all := []outcome{{nil, 1}}
	for _, group := range groups {
		own := s.outcomes(group)
		var next []outcome
		for _, b := range append([]outcome{{nil, max(0, 1-total(own))}}, own...) {
			for _, a := range all {
				next = append(next, outcome{slices.Concat(a.members, b.members), a.p * b.p})
			}
		}
		all = next
	}
	return all[1:]
}

func total(outcomes []outcome) float64 {
	sum := 0.0
	for _, o := range outcomes {
		sum += o.p
	}
	return sum
}

// components splits items into the sets that joined connects.
func components[Set ~[]T, T any](items Set, joined func(a, b T) bool) []Set {
	var sets []Set
	for _, item := range items {
		var merged Set
		sets = slices.DeleteFunc(sets, func(set Set) bool {
			touches := slices.ContainsFunc(set, func(other T) bool { return joined(other, item) })
			if touches {
				merged = append(merged, set...)
			}
			return touches
		})
		sets = append(sets, append(merged, item))
	}
	return sets
}
