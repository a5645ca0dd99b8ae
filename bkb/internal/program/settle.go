package program

import (
	"slices"

	"github.com/bko/bko/bkb/graph"
)

// unproven marks an atom that forward chaining did not reach.
const unproven = -1

// chain derives what it can by the rules that usable accepts, taking their
// negated conditions to hold. It returns, by atom, the rule that came first.
func (p *Program) chain(users *graph.Lists, tables bool, usable func(*Rule) bool) []int32 {
	reason := make([]int32, len(p.Owner))
	queue := make([]int32, 0, len(p.Owner))
	for atom := range int32(len(reason)) {
		reason[atom] = unproven
		if tables && p.VariableOf(atom).Kind == Tabled {
			reason[atom], queue = 0, append(queue, atom)
		}
	}
	fire := func(index int32) {
		if r := &p.Rules[index]; reason[r.Head] == unproven && usable(r) {
			reason[r.Head], queue = index, append(queue, r.Head)
		}
	}
	missing := make([]int32, p.FirstConstraint())
	for index := range p.FirstConstraint() {
		for _, l := range p.Body(&p.Rules[index]) {
			missing[index] += int32(1 - l&1)
		}
		if missing[index] == 0 {
			fire(index)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, index := range users.At(queue[i]) {
			if missing[index]--; missing[index] == 0 {
				fire(index)
			}
		}
	}
	return reason
}

// bounds returns a reason for each atom that some world may derive, and for each that all do.
func (p *Program) bounds() (possible, certain []int32) {
	users := p.Users()
	possible = p.chain(&users, true, func(*Rule) bool { return true })
	certain = p.chain(&users, false, func(r *Rule) bool {
		if !r.Certain() || !p.unopposed(r.Head) {
			return false
		}
		for _, l := range p.Body(r) {
			if l.Negated() && possible[l.Atom()] != unproven {
				return false
			}
		}
		return true
	})
	return possible, certain
}

// unopposed reports whether no other atom of the variable has rules.
func (p *Program) unopposed(atom int32) bool {
	return len(p.rulesOf(p.VariableOf(atom))) == len(p.RulesFor(atom))
}

// settle replaces the atoms that no world derives, or every world does, by constants.
func (p *Program) settle() {
	possible, certain := p.bounds()
	s, changed := p.identity(), false
	for atom := range int32(len(s)) {
		switch {
		case possible[atom] == unproven:
			s[atom], changed = Never, true
		case certain[atom] != unproven:
			s[atom], changed = Always, true
			// One fact stays until it is pruned, as a table may read it.
			drop(p.RulesFor(atom))
			fact := &p.Rules[certain[atom]]
			fact.Head, fact.end = atom, fact.start
		}
	}
	if changed {
		p.rewrite(s)
	}
}

// propagateConstraints works out which literals every consistent world holds,
// and lets the rules rely on them.
func (p *Program) propagateConstraints() {
	required, known := p.requirements()
	if len(required) == 0 {
		return
	}
	p.DropConstraints(func(r *Rule) bool { _, ok := p.unit(r); return ok })
	recursion := p.Recursion()
	for i := range p.Rules {
		r := &p.Rules[i]
		for at, l := range p.Body(r) {
			// Within its cycle, a true atom must still be derived before it is used.
			if known[l.Atom()] != Always || r.Head < 0 || recursion.Of[l.Atom()] != recursion.Of[r.Head] {
				p.Body(r)[at] = known.of(l)
			}
		}
		if r.Head >= 0 && known[r.Head] == Never && p.VariableOf(r.Head).Kind == Gate {
			r.Head = Evidence
		}
	}
	for i, l := range p.Targets {
		p.Targets[i] = known.of(l)
	}
	for _, l := range required {
		if !l.Negated() || p.VariableOf(l.Atom()).Kind != Gate {
			p.Constrain(1, l.Not())
		}
	}
	p.rewrite(nil)
}

// requirements returns the literals that the constraints force, and the
// constants that follow. If they clash, it adds a constraint that always fires.
func (p *Program) requirements() (required []Literal, known substitution) {
	known = p.identity()
	require := func(l Literal) {
		switch known.of(l) {
		case Always:
		case Never:
			p.Constrain(1)
		default:
			known[l.Atom()], required = Always^l&1, append(required, l)
		}
	}
	forbidUnits := func(rules []Rule) {
		for i := range rules {
			if l, ok := p.unit(&rules[i]); ok {
				require(l.Not())
			}
		}
	}
	forbidUnits(p.Constraints())
	for i := 0; i < len(required); i++ {
		l := required[i]
		v, rules := p.VariableOf(l.Atom()), p.RulesFor(l.Atom())
		if l.Negated() {
			if v.Kind == Gate {
				forbidUnits(rules)
			}
			continue
		}
		p.eachCommonCondition(rules, require)
		for other := v.First; other < v.First+v.Atoms && v.Exclusive(); other++ {
			if other != l.Atom() && !known[other].Constant() {
				known[other] = Never
			}
		}
	}
	return required, known
}

func (p *Program) eachCommonCondition(rules []Rule, visit func(Literal)) {
	if len(rules) == 0 {
		return
	}
	for _, condition := range p.Body(&rules[0]) {
		lacks := func(r Rule) bool { _, found := slices.BinarySearch(p.Body(&r), condition); return !found }
		if !slices.ContainsFunc(rules[1:], lacks) {
			visit(condition)
		}
	}
}
