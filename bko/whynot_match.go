package bko

import (
	"cmp"
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/saturator"
)

// maxBindings bounds the bindings that are tried for the conditions of one rule.
const maxBindings = 2000

// A matcher looks for the binding that meets most of some conditions.
type matcher struct {
	*inquiry
	found        bool
	met, lacking []dl.Atom
	tried        int
}

// closestMatch splits conditions into those that can be derived and those that cannot.
func (q *inquiry) closestMatch(conditions []dl.Atom) (met, lacking []dl.Atom) {
	m := &matcher{inquiry: q}
	m.match(conditions, nil, nil)
	return m.met, m.lacking
}

func (m *matcher) match(open, met, lacking []dl.Atom) {
	if m.found && (len(lacking) >= len(m.lacking) || m.tried > maxBindings) {
		return
	}
	if len(open) == 0 {
		m.found, m.met, m.lacking = true, met, lacking
		return
	}
	m.tried++
	a := slices.MinFunc(open, func(a, b dl.Atom) int { return m.vagueness(a) - m.vagueness(b) })
	open = slices.DeleteFunc(slices.Clone(open), func(b dl.Atom) bool { return a == b })
	var bindings []binding
	// A condition on something that a lacking link was to reach is lacking with it.
	if unreached := variablesOf(m.Terms, lacking...); !slices.Contains(unreached, a.Subject) && !slices.Contains(unreached, a.Object) {
		bindings = m.bindings(a)
	}
	for _, b := range bindings {
		m.match(b.atoms(open), append(slices.Clip(met), b.atom(a)), lacking)
	}
	if len(bindings) == 0 {
		m.match(open, met, append(slices.Clip(lacking), a))
	}
}

// vagueness is least for the condition to try next: a ground one, then one that starts from something known.
func (m *matcher) vagueness(a dl.Atom) int {
	switch open := len(variablesOf(m.Terms, a)); {
	case open == 0:
		return 0
	case isComparison(a) || a.Negated:
		return 3
	case open == 1 && a.IsLink():
		return 1
	}
	return 2
}

// bindings returns the values of a condition's variables for which it can be derived.
func (q *inquiry) bindings(a dl.Atom) (bindings []binding) {
	variables := variablesOf(q.Terms, a)
	switch {
	case isComparison(a) && len(variables) > 0:
		return nil
	case !isComparison(a) && len(variables) == 0:
		if q.canDerive(a) {
			return []binding{nil}
		}
		return nil
	}
	q.solve([]dl.Atom{a}, func(i saturator.Instance) {
		if len(bindings) < maxBindings {
			b := binding{}
			for _, variable := range variables {
				b[variable] = i.Value(variable)
			}
			bindings = append(bindings, b)
		}
	})
	return bindings
}

func (q *inquiry) solve(conditions []dl.Atom, visit func(saturator.Instance)) {
	q.saturator.Prepare(0, conditions)
	q.err = cmp.Or(q.err, q.model.run())
	q.saturator.Solve(conditions, visit)
}

// canDerive reports whether rules lead to a ground statement.
func (q *inquiry) canDerive(a dl.Atom) bool {
	t := q.prepare(a)
	q.err = cmp.Or(q.err, q.model.run())
	switch {
	case !a.Negated:
		return q.facts.Find(t.holds) != 0
	case t.fail.Negated:
		return q.saturator.Refute(t.fail) != 0
	}
	return q.facts.Find(t.fail) != 0
}
