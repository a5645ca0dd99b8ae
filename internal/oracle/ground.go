package oracle

import "slices"

// An instance is a clause with individuals for its variables.
type instance struct {
	clause
	source  int // the index of the clause
	binding binding
	// unless holds conjunctions, any of which switches the instance off.
	unless [][]Atom
}

// ground returns every instance of the clauses, and their backward steps.
func ground(clauses []clause, individuals []string) []instance {
	var instances []instance
	for source, c := range clauses {
		for b := range bindings(c.variables(), individuals) {
			bound := b.clause(c)
			if c.origin == functionality && bound.conclusion.excludes(bound.conditions[0]) {
				continue // the two values are one
			}
			for _, step := range append(bound.backward(), bound) {
				instances = append(instances, instance{clause: step, source: source, binding: b})
			}
		}
	}
	return instances
}

// derivable returns what follows from the atoms if every instance that applies
// comes true, whatever its number, and even if it is overridden.
func derivable(instances []instance, atoms ...Atom) map[Atom]bool {
	derived := map[Atom]bool{}
	for _, a := range atoms {
		derived[a] = true
	}
	for size := -1; size < len(derived); {
		size = len(derived)
		for n := range instances {
			if i := &instances[n]; allIn(derived, i.conditions) {
				derived[i.conclusion] = true
			}
		}
	}
	return derived
}

func allIn(set map[Atom]bool, atoms []Atom) bool {
	return !slices.ContainsFunc(atoms, func(a Atom) bool { return !set[a] })
}

// instantiate returns the instances whose conditions can be derived.
func (t *theory) instantiate(individuals []string, assumed []Atom) []instance {
	clauses := slices.Clone(t.clauses)
	for _, a := range assumed {
		clauses = append(clauses, clause{conclusion: a, p: 1, origin: assumption})
	}
	all := ground(clauses, individuals)
	possible := derivable(all)
	return slices.DeleteFunc(all, func(i instance) bool { return !allIn(possible, i.conditions) })
}

// writtenPAAs returns the written rules without variables.
func (t *theory) writtenPAAs() []clause {
	return keep(t.clauses, func(c clause) bool { return c.origin == writtenRule && len(c.variables()) == 0 })
}

// concluded returns the statements that an instance concludes when run forward.
// A written PAA counts even if its conditions cannot be derived.
func (t *theory) concluded(instances []instance) map[Atom]bool {
	set := map[Atom]bool{}
	for _, c := range t.writtenPAAs() {
		set[c.conclusion] = true
	}
	for _, i := range instances {
		if i.concludes() {
			set[i.conclusion] = true
		}
	}
	return set
}

// distil returns the ground rules of the model, with both conventions applied.
func (t *theory) distil(individuals []string, assumed []Atom) []instance {
	instances := t.instantiate(individuals, assumed)
	t.checkShares(instances)
	for n := range instances {
		instances[n].unless = t.exceptions(instances[n], individuals)
	}
	return t.drawAlternatives(instances)
}

// checkShares refuses a model in which the shares of a named variable can sum above 1.
func (t *theory) checkShares(instances []instance) {
	written := keep(t.writtenPAAs(), func(c clause) bool { return c.conclusion.isState() })
	for _, first := range written {
		rules := keep(written, func(c clause) bool { return c.conclusion.variable() == first.conclusion.variable() })
		live := keep(rules, func(c clause) bool {
			return slices.ContainsFunc(instances, func(i instance) bool { return i.repeats(c) })
		})
		switch {
		case greatestShares(nil, live) > 1+rounding:
			t.refuse("the shares of a named variable can sum above 1")
		case greatestShares(nil, rules) > 1+sliver:
			t.leaveOpen("shares that pass 1 only by rounding, or through rules that never apply")
		}
	}
}

// greatestShares returns the greatest sum of shares that the chosen rules reach with some of the rest.
func greatestShares(chosen, rest []clause) float64 {
	var conditions []Atom
	shares, sum := map[Atom]float64{}, 0.0
	for _, c := range chosen {
		conditions = append(conditions, c.conditions...)
		growth := c.p * (1 - shares[c.conclusion])
		shares[c.conclusion] += growth
		sum += growth
	}
	if slices.ContainsFunc(conditions, func(a Atom) bool { return slices.ContainsFunc(conditions, a.excludes) }) {
		return 0
	}
	for n, c := range rest {
		sum = max(sum, greatestShares(append(slices.Clone(chosen), c), rest[n+1:]))
	}
	return sum
}
