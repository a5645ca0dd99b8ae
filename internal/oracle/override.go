package oracle

import "slices"

// someone stands for an individual that a rule does not mention.
const someone = "?someone"

// An override is a rule that is more specific than an uncertain PTA.
type override struct {
	general  int // the index of the PTA
	specific clause
	// match takes the PTA's variables to the terms of the specific rule.
	match binding
	// tests are the conditions of the specific rule that switch the PTA off.
	tests []Atom
	// perInstance is set where only the matching instance is switched off,
	// rather than all for its conclusion.
	perInstance bool
}

func (t *theory) findOverrides() {
	candidates := t.candidates()
	dependencies := t.dependencies(candidates)
	for _, o := range candidates {
		general := o.match.clause(t.clauses[o.general])
		downstream := derivable(dependencies, general.conclusion.name())
		depends := func(a Atom) bool { return downstream[a.name()] }
		extra := keep(o.specific.conditions, func(a Atom) bool { return !slices.Contains(general.conditions, a) })
		if slices.ContainsFunc(extra, depends) {
			continue
		}
		if o.tests = o.specific.conditions; slices.ContainsFunc(o.tests, depends) {
			o.tests, o.perInstance = extra, true
		}
		t.overrides = append(t.overrides, o)
	}
}

// candidates returns the pairs that meet the conditions on conclusions and on entailment.
func (t *theory) candidates() []override {
	var found []override
	for n, general := range t.clauses {
		if !general.isUncertainRule() || len(general.variables()) == 0 {
			continue
		}
		for m, specific := range t.clauses {
			if m == n || specific.guarded || !slices.Contains([]origin{writtenRule, plainAxiom, disjointness}, specific.origin) {
				continue
			}
			domain := append(terms(specific.atoms()...), someone)
			entailed := t.closure(specific.conditions, domain...)
			for match := range bindings(general.variables(), domain) {
				if allIn(entailed, match.atoms(general.conditions)) && t.outranks(specific, general, match) {
					found = append(found, override{general: n, specific: specific, match: match})
				}
			}
		}
	}
	return found
}

// outranks tests a rule whose conditions entail those of the matched PTA.
func (t *theory) outranks(specific, general clause, match binding) bool {
	mine, theirs := specific.conclusion, match.atom(general.conclusion)
	if mine != theirs && (specific.p+general.p <= 1+sliver || !t.exclusive(mine, theirs)) {
		return false
	}
	uncertainPAA := specific.isUncertainRule() && len(specific.variables()) == 0
	if !uncertainPAA && t.entailsBack(specific, general, match) {
		return false
	}
	if mine.isLink() != theirs.isLink() || !slices.Equal(terms(mine), terms(theirs)) {
		t.leaveOpen("whether a rule overrides a PTA whose conclusion is about other individuals")
	}
	return true
}

// entailsBack reports whether the PTA's conditions entail those of the specific
// rule, for the individuals of the conclusion.
func (t *theory) entailsBack(specific, general clause, match binding) bool {
	apart := binding{match.variables, slices.Clone(match.values)}
	for n, variable := range apart.variables {
		if !slices.Contains(terms(general.conclusion), variable) {
			apart.values[n] = variable + "'"
		}
	}
	fixed := terms(specific.conclusion, apart.atom(general.conclusion))
	conditions := apart.atoms(general.conditions)
	entailed := t.closure(conditions, fixed...)
	free := keep(specific.variables(), func(v string) bool { return !slices.Contains(fixed, v) })
	for b := range bindings(free, append(terms(conditions...), fixed...)) {
		if allIn(entailed, b.atoms(specific.conditions)) {
			return true
		}
	}
	return false
}

// dependencies returns a rule with one condition for each edge between signed names.
func (t *theory) dependencies(candidates []override) []instance {
	var edges []instance
	connect := func(conditions []Atom, conclusion Atom) {
		for _, a := range conditions {
			edges = append(edges, instance{clause: clause{conclusion: conclusion.name(), conditions: []Atom{a.name()}}})
		}
	}
	for _, c := range t.clauses {
		for _, step := range append(c.backward(), c) {
			connect(step.conditions, step.conclusion)
		}
	}
	for _, o := range candidates {
		connect(o.specific.conditions, t.clauses[o.general].conclusion)
	}
	return edges
}

// exceptions returns the conjunctions that switch an instance off.
func (t *theory) exceptions(i instance, individuals []string) [][]Atom {
	var unless [][]Atom
	for _, o := range t.overrides {
		if o.general != i.source {
			continue
		}
		shared := terms(t.clauses[o.general].conclusion)
		if o.perInstance {
			shared = o.match.variables
		}
		for b := range bindings(o.specific.variables(), individuals) {
			differs := func(variable string) bool { return i.binding.term(variable) != b.term(o.match.term(variable)) }
			if !slices.ContainsFunc(shared, differs) {
				unless = append(unless, b.atoms(o.tests))
			}
		}
	}
	return unless
}
