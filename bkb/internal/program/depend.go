package program

import "github.com/bko/bko/bkb/graph"

// Parents returns the variables that each variable reads. Constraint c counts
// as one more variable, numbered len(p.Variables) + c.
func (p *Program) Parents() graph.Lists {
	constraints := p.Constraints()
	g := graph.NewLists(len(p.Variables)+len(constraints), len(p.literals)+2*len(p.Tables))
	addOwners := func(rules []Rule) {
		for i := range rules {
			for _, l := range p.Body(&rules[i]) {
				g.Add(p.Owner[l.Atom()])
			}
		}
		g.Close()
	}
	for i := range p.Variables {
		v := &p.Variables[i]
		if v.Kind == Tabled {
			for _, parent := range p.Tables[v.Table].Parents {
				g.Add(parent)
			}
		}
		addOwners(p.rulesOf(v))
	}
	for c := range constraints {
		addOwners(constraints[c : c+1])
	}
	return g
}

// Recursion returns the components of the graph in which each atom leads to
// those that it depends on. Only an atom on a cycle there could support itself.
func (p *Program) Recursion() graph.Components {
	g := graph.NewLists(len(p.Owner), len(p.literals))
	for atom := range int32(len(p.Owner)) {
		rules := p.RulesFor(atom)
		for i := range rules {
			for _, l := range p.Body(&rules[i]) {
				g.Add(l.Atom())
			}
		}
		if v := p.VariableOf(atom); v.Kind == Tabled {
			p.addTableEdges(&g, v, atom)
		}
		g.Close()
	}
	return g.Components()
}

// addTableEdges leads the other atoms of a table through its first, to keep the edges few.
func (p *Program) addTableEdges(g *graph.Lists, v *Variable, atom int32) {
	if atom != v.First {
		g.Add(v.First)
		return
	}
	for _, parent := range p.Tables[v.Table].Parents {
		for state := range p.Variables[parent].Atoms {
			g.Add(p.Variables[parent].First + state)
		}
	}
}

// Users returns, for each atom, the rules that need it derived, constraints aside.
func (p *Program) Users() graph.Lists {
	return graph.Group(len(p.Owner), func(add func(key, item int32)) {
		for index := range p.FirstConstraint() {
			for _, l := range p.Body(&p.Rules[index]) {
				if !l.Negated() {
					add(l.Atom(), index)
				}
			}
		}
	})
}

// prune drops the rules that no target or constraint depends on.
func (p *Program) prune() {
	parents := p.Parents()
	needed := make([]bool, parents.Len())
	queue := make([]int32, 0, parents.Len())
	for node := len(p.Variables); node < parents.Len(); node++ {
		queue = append(queue, int32(node))
	}
	for _, l := range p.Targets {
		if !l.Constant() {
			queue = append(queue, p.Owner[l.Atom()])
		}
	}
	parents.Reach(queue, needed)
	changed := false
	for i := range p.Variables {
		v := &p.Variables[i]
		if needed[i] {
			continue
		}
		if v.Kind == Tabled {
			v.Kind = Choice
		}
		changed = drop(p.rulesOf(v)) || changed
	}
	if changed {
		p.sortRules()
	}
}

// drop marks rules for the next sort to remove, and reports whether there were any.
func drop(rules []Rule) bool {
	for i := range rules {
		rules[i].Head = dropped
	}
	return len(rules) > 0
}

// Dominant returns a literal of the atom that the most rules read, if a quarter of all do.
func (p *Program) Dominant() (Literal, bool) {
	readers := make([]int, len(p.Owner))
	var most Literal
	for i := range p.Rules {
		for _, l := range p.Body(&p.Rules[i]) {
			if readers[l.Atom()]++; readers[l.Atom()] > readers[most.Atom()] {
				most = Derived(l.Atom())
			}
		}
	}
	return most, len(readers) > 0 && readers[most.Atom()] > max(1, len(p.Rules)/4)
}
