package program

import "slices"

// A substitution gives, for each atom, the literal that takes its place. Nil changes nothing.
type substitution []Literal

func (p *Program) identity() substitution {
	s := make(substitution, len(p.Owner))
	for atom := range s {
		s[atom] = Derived(int32(atom))
	}
	return s
}

func (s substitution) of(l Literal) Literal {
	if s == nil || l.Constant() {
		return l
	}
	return s[l.Atom()] ^ l&1
}

// rewrite applies s to every body and target, and restores the order and normal form of the rules.
func (p *Program) rewrite(s substitution) {
	for i := range p.Rules {
		if r := &p.Rules[i]; r.Head != dropped && !p.normalise(r, s) {
			r.Head = dropped
		}
	}
	for i, l := range p.Targets {
		p.Targets[i] = s.of(l)
	}
	p.sortRules()
}

// normalise rewrites the body of r in place. It reports false if the rule can
// never matter: its body cannot hold, or holds only once its head is decided.
func (p *Program) normalise(r *Rule, s substitution) bool {
	body := p.Body(r)[:0]
	for _, l := range p.Body(r) {
		l = s.of(l)
		switch {
		case l == Never:
			return false
		case l == Always:
		case r.Head >= 0 && p.rivals(l.Atom(), r.Head):
			if !l.Negated() {
				return false
			}
		default:
			body = append(body, l)
		}
	}
	if len(body) > 1 {
		slices.Sort(body)
		if body = slices.Compact(body); p.excludesItself(body) {
			return false
		}
	}
	r.end = r.start + int32(len(body))
	return true
}

// rivals reports whether a and b are one atom, or two that no world has together.
func (p *Program) rivals(a, b int32) bool {
	return a == b || p.Owner[a] == p.Owner[b] && p.VariableOf(a).Exclusive()
}

func (p *Program) excludesItself(sorted []Literal) bool {
	last := Never // the latest literal that is not negated
	for _, l := range sorted {
		if l == last.Not() {
			return true
		}
		if l.Negated() {
			continue
		}
		if last != Never && p.rivals(last.Atom(), l.Atom()) {
			return true
		}
		last = l
	}
	return false
}

// sortRules removes the dropped rules and sorts the others by head, stably.
func (p *Program) sortRules() {
	atoms := int32(len(p.Owner))
	key := func(r *Rule) int32 {
		if r.Head < 0 {
			return atoms
		}
		return r.Head
	}
	first := slices.Grow(p.firstRule[:0], int(atoms)+3)[:atoms+3]
	clear(first)
	kept, sorted, last := p.Rules[:0], true, int32(0)
	for i := range p.Rules {
		if r := &p.Rules[i]; r.Head != dropped {
			sorted, last = sorted && key(r) >= last, key(r)
			first[last+2]++
			kept = append(kept, *r)
		}
	}
	for i := 1; i < len(first); i++ {
		first[i] += first[i-1]
	}
	if sorted {
		p.Rules, p.firstRule = kept, slices.Delete(first, 0, 1)
		return
	}
	p.Rules, p.firstRule = make([]Rule, len(kept)), first
	for i := range kept {
		at := &first[key(&kept[i])+1]
		p.Rules[*at] = kept[i]
		*at++
	}
}
