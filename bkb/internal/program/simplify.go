package program

import (
	"context"
	"slices"

	"github.com/bko/bko/bkb/graph"
)

// maxRounds keeps simplifying linear. What is left undone only costs time later.
const maxRounds = 8

// Simplify drops what cannot be derived or cannot matter, replaces what is
// certain or equivalent to something else, and folds what only one rule reads
// into that rule. Targets may become constants. Each constraint that is left
// keeps its Source, and none is used to simplify another rule. If ctx is
// cancelled it stops early, with a program that is still right.
func (p *Program) Simplify(ctx context.Context) { p.simplify(ctx, false) }

// Condition is like Simplify, but also draws conclusions from the constraints,
// and shortens large sets of them. Targets and Z keep their values; a
// constraint no longer says where it came from.
func (p *Program) Condition(ctx context.Context) {
	p.simplify(ctx, true)
	p.chainExclusions()
}

func (p *Program) simplify(ctx context.Context, useConstraints bool) {
	if p.FirstConstraint() == 0 {
		return // only tables, which the engines slice themselves
	}
	for range maxRounds {
		before := p.liveSize()
		p.narrowChoices()
		p.settle()
		p.mergeEquivalents()
		recursion := p.Recursion()
		p.dropCircularRules(&recursion)
		p.alias(recursion.Order())
		p.fold(recursion.Order())
		if useConstraints {
			p.propagateConstraints()
		}
		if p.liveSize() == before || ctx.Err() != nil {
			return
		}
		p.prune()
	}
}

func (p *Program) liveSize() int {
	size := len(p.Rules)
	for i := range p.Rules {
		size += len(p.Body(&p.Rules[i]))
	}
	return size
}

// narrowChoices makes a Gate of each variable that has rules for one atom only.
// It leaves the other atoms for settle to remove.
func (p *Program) narrowChoices() {
	for i := range p.Variables {
		v := &p.Variables[i]
		if v.Kind == Gate || v.parent {
			continue
		}
		if rules := p.rulesOf(v); len(rules) > 0 && rules[0].Head == rules[len(rules)-1].Head {
			v.Kind, v.First, v.Atoms = Gate, rules[0].Head, 1
		}
	}
}

// mergeEquivalents makes one Gate of those that imply each other by certain rules.
func (p *Program) mergeEquivalents() {
	implied := graph.NewLists(len(p.Owner), 0)
	found := false
	for atom := range int32(len(p.Owner)) {
		rules := p.RulesFor(atom)
		for i := range rules {
			if l, ok := p.unit(&rules[i]); ok && !l.Negated() && p.VariableOf(atom).Kind == Gate {
				implied.Add(l.Atom())
				found = true
			}
		}
		implied.Close()
	}
	if !found {
		return
	}
	classes := implied.Components()
	if classes.Acyclic() {
		return
	}
	s := p.identity()
	for atom := range s {
		s[atom] = Derived(classes.Members.At(classes.Of[atom])[0])
	}
	for i := range p.FirstConstraint() {
		p.Rules[i].Head = s[p.Rules[i].Head].Atom()
	}
	p.rewrite(s)
}

// dropCircularRules drops rules with a condition that cannot be derived without their head.
func (p *Program) dropCircularRules(recursion *graph.Components) {
	if recursion.Acyclic() {
		return
	}
	const searchSteps = 32
	var steps int
	var needs func(body []Literal, head int32) bool
	needs = func(body []Literal, head int32) bool {
		if _, found := slices.BinarySearch(body, Derived(head)); found {
			return true
		}
		for _, l := range body {
			if steps--; steps < 0 {
				return false
			}
			avoids := func(r Rule) bool { steps--; return steps < 0 || r.Head != dropped && !needs(p.Body(&r), head) }
			if recursion.Of[l.Atom()] == recursion.Of[head] && !slices.ContainsFunc(p.RulesFor(l.Atom()), avoids) {
				return true
			}
		}
		return false
	}
	for i := range p.FirstConstraint() {
		steps = searchSteps
		if r := &p.Rules[i]; recursion.OnCycle(r.Head) && needs(p.Body(r), r.Head) {
			r.Head = dropped
		}
	}
	p.sortRules()
}

// alias replaces each Gate whose rules are all certain copies of one literal. Order puts causes first.
func (p *Program) alias(order []int32) {
	var s substitution
	for _, atom := range order {
		rules := p.RulesFor(atom)
		if len(rules) == 0 {
			continue
		}
		first, ok := p.unit(&rules[0])
		if !ok || p.VariableOf(atom).Kind != Gate {
			continue
		}
		original := s.of(first)
		differs := func(r Rule) bool { l, ok := p.unit(&r); return !ok || s.of(l) != original }
		if original.Atom() == atom || slices.ContainsFunc(rules, differs) {
			continue
		}
		if s == nil {
			s = p.identity()
		}
		s[atom] = original
		drop(rules)
	}
	if s == nil {
		return
	}
	for atom := range s { // on a cycle, the original may have been replaced later
		for s[atom] != s.of(s[atom]) {
			s[atom] = s.of(s[atom])
		}
	}
	p.rewrite(s)
}

// fold moves a Gate with one rule, of at most one condition, into the only rule that reads it.
func (p *Program) fold(order []int32) {
	const several = 2
	readers := make([]uint8, len(p.Owner))
	for i := range p.Rules {
		for _, l := range p.Body(&p.Rules[i]) {
			readers[l.Atom()] = min(several, readers[l.Atom()]+1+uint8(l&1))
		}
	}
	for _, l := range p.Targets {
		if !l.Constant() {
			readers[l.Atom()] = several
		}
	}
	changed := false
	foldInto := func(rules []Rule) {
		for i := range rules {
			for at, l := range p.Body(&rules[i]) {
				if !l.Constant() && readers[l.Atom()] == 1 && p.absorb(&rules[i], at) {
					changed = true
				}
			}
		}
	}
	for _, atom := range order {
		if p.VariableOf(atom).Kind == Gate {
			foldInto(p.RulesFor(atom))
		}
	}
	if foldInto(p.Constraints()); changed {
		p.rewrite(nil)
	}
}

// absorb replaces a condition of r by the rule that derives it, if that is safe.
func (p *Program) absorb(r *Rule, at int) bool {
	atom := p.Body(r)[at].Atom()
	rules := p.RulesFor(atom)
	if r.Head == dropped || r.Head == atom || len(rules) != 1 || p.VariableOf(atom).Kind != Gate {
		return false
	}
	inner := &rules[0]
	weight := r.Weight * inner.Weight
	// A product must neither underflow nor blur how little it lacks of 1.
	precise := r.Certain() || inner.Certain() || weight > 1e-100 && weight < 1-1e-5
	if inner.Head == dropped || len(p.Body(inner)) > 1 || !precise {
		return false
	}
	if p.Tape != nil {
		r.Source = p.Tape.Multiply(r.Source, inner.Source)
	}
	r.Weight, inner.Head, p.Body(r)[at] = weight, dropped, Always
	copy(p.Body(r)[at:], p.Body(inner))
	return true
}
