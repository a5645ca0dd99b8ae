package oracle

import "slices"

// Shrink removes statements, questions and evidence from a case for as long as
// it still fails. A case that the oracle cannot judge should not count as failing.
func Shrink(c Case, fails func(Case) bool) Case {
	still := func() bool { return fails(c) }
	for trim(&c.Questions, still) || trim(&c.Given, still) || trim(&c.Assume, still) || trim(&c.Rules, still) || trim(&c.Axioms, still) {
		continue
	}
	return c
}

// trim removes the first item without which the case still fails, and reports whether there was one.
func trim[T any](items *[]T, still func() bool) bool {
	whole := *items
	for n := range whole {
		if *items = slices.Concat(whole[:n], whole[n+1:]); still() {
			return true
		}
	}
	*items = whole
	return false
}
