package program

import (
	"cmp"
	"slices"

	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bkb/internal/tape"
)

// minClique is the fewest mutually exclusive literals for which a chain is narrower than their pairs.
const minClique = 6

// A clique is a set of literals of which at most one may hold.
type clique struct {
	members []Literal
	// Whether one of the members up to this one holds, and one from this one on.
	prefixes, suffixes []Literal
}

// A seat is the place of a literal in a clique, counted from 1.
type seat struct{ clique, position int32 }

// chainExclusions finds sets of literals that exclude each other in pairs, such
// as disjoint classes. It replaces the pairs, and the backward steps "one of the
// others holds", by chains, which a tree decomposition can follow.
func (p *Program) chainExclusions() {
	if len(p.Constraints()) < minClique*(minClique-1)/2 {
		return
	}
	cliques, seats := p.findCliques()
	if len(cliques) == 0 {
		return
	}
	p.DropConstraints(func(r *Rule) bool {
		a, b, ok := p.exclusion(r)
		return ok && seats[a].clique != 0 && seats[a].clique == seats[b].clique
	})
	atoms := int32(len(p.Owner))
	for i := range cliques {
		c := &cliques[i]
		c.prefixes = p.runningOr(c.members)
		backward := slices.Clone(c.members)
		slices.Reverse(backward)
		c.suffixes = p.runningOr(backward)
		slices.Reverse(c.suffixes)
		for at, l := range c.members[1:] {
			p.Constrain(1, c.prefixes[at], l)
		}
	}
	for atom := range atoms {
		if len(p.RulesFor(atom)) >= minClique-1 && p.VariableOf(atom).Kind == Gate {
			p.shareRuns(atom, cliques, seats)
		}
	}
	p.rewrite(nil)
	p.prune()
}

func (p *Program) exclusion(r *Rule) (a, b Literal, ok bool) {
	if body := p.Body(r); len(body) == 2 && r.Certain() {
		return body[0], body[1], true
	}
	return 0, 0, false
}

// findCliques grows disjoint cliques greedily, and returns the seat of each literal.
func (p *Program) findCliques() ([]clique, []seat) {
	literals := 2 * len(p.Owner)
	rivals := graph.Group(literals, func(add func(key, item int32)) {
		for _, r := range p.Constraints() {
			if a, b, ok := p.exclusion(&r); ok {
				add(int32(a), int32(b))
				add(int32(b), int32(a))
			}
		}
	})
	for l := range int32(literals) {
		slices.Sort(rivals.At(l))
	}
	seats := make([]seat, literals)
	var cliques []clique
	var candidates []int32
	for first := range int32(literals) {
		if seats[first].clique != 0 || len(rivals.At(first)) < minClique-1 {
			continue
		}
		members := []Literal{Literal(first)}
		candidates = slices.Compact(append(candidates[:0], rivals.At(first)...))
		candidates = slices.DeleteFunc(candidates, func(l int32) bool { return seats[l].clique != 0 || len(rivals.At(l)) < minClique-1 })
		for len(candidates) > 0 {
			next := slices.MaxFunc(candidates, func(a, b int32) int { return len(rivals.At(a)) - len(rivals.At(b)) })
			members = append(members, Literal(next))
			candidates = slices.DeleteFunc(candidates, func(l int32) bool {
				_, found := slices.BinarySearch(rivals.At(next), l)
				return !found
			})
		}
		if len(members) >= minClique {
			slices.Sort(members)
			cliques = append(cliques, clique{members: members})
			for at, l := range members {
				seats[l] = seat{int32(len(cliques)), int32(at + 1)}
			}
		}
	}
	return cliques, seats
}

// runningOr returns, for each literal, one that holds where it or an earlier one does.
func (p *Program) runningOr(literals []Literal) []Literal {
	running := slices.Clone(literals)
	for i := 1; i < len(running); i++ {
		gate := p.addVariable(Gate, 1, p.VariableOf(literals[i].Atom()).Origin)
		p.addRule(gate, 1, tape.One, running[i-1])
		p.addRule(gate, 1, tape.One, literals[i])
		running[i] = Derived(gate)
	}
	return running
}

// shareRuns lets a Gate read a prefix and a suffix in place of the members that they cover.
func (p *Program) shareRuns(atom int32, cliques []clique, seats []seat) {
	type reader struct {
		seat
		rule *Rule
	}
	var readers []reader
	rules := p.RulesFor(atom)
	for i := range rules {
		if l, ok := p.unit(&rules[i]); ok && seats[l].clique != 0 {
			readers = append(readers, reader{seats[l], &rules[i]})
		}
	}
	slices.SortFunc(readers, func(a, b reader) int {
		return cmp.Or(cmp.Compare(a.clique, b.clique), cmp.Compare(a.position, b.position))
	})
	for len(readers) > 0 {
		first, n := readers[0], 1
		for n < len(readers) && readers[n].clique == first.clique && readers[n].position <= readers[n-1].position+1 {
			n++
		}
		c, last, run := &cliques[first.clique-1], readers[n-1], readers[:n]
		readers = readers[n:]
		switch {
		case first.position == 1:
			p.Body(first.rule)[0] = c.prefixes[last.position-1]
		case int(last.position) == len(c.members):
			p.Body(first.rule)[0] = c.suffixes[first.position-1]
		default:
			continue
		}
		for _, r := range run[1:] {
			r.rule.Head = dropped
		}
	}
}
