package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// maxFactored bounds the conditions of a rule whose factors are added, as there are exponentially many.
const maxFactored = 5

// addFactors adds the special cases of a rule in which two conditions are one
// statement. They conclude nothing new, but can deny that statement when run backward.
func (s *Saturator) addFactors(cl clause) {
	if len(cl.body) > maxFactored || cl.test != nil && cl.names == nil {
		return
	}
	for i, first := range cl.body {
		for _, second := range cl.body[i+1:] {
			if factor, ok := unify(cl, first, second); ok && !slices.Contains(factor.body, factor.head) {
				s.add(factor)
			}
		}
	}
}

// unify returns the clause with its variables replaced so that two of its conditions are one.
func unify(cl clause, first, second dl.Atom) (clause, bool) {
	if first.Predicate != second.Predicate || first.Negated != second.Negated || first.Predicate == dl.In && first.Object != second.Object {
		return cl, false
	}
	atoms := with([]dl.Atom{first, second, cl.head}, cl.body...)
	for _, end := range []func(dl.Atom) dl.Term{func(a dl.Atom) dl.Term { return a.Subject }, func(a dl.Atom) dl.Term { return a.Object }} {
		variable, value := min(end(atoms[0]), end(atoms[1])), max(end(atoms[0]), end(atoms[1]))
		if variable != value && !datalog.IsVar(variable) {
			return cl, false
		}
		atoms = dl.Replace(atoms, variable, value)
	}
	cl.head, cl.body = atoms[2], nil
	for _, a := range atoms[3:] {
		if !slices.Contains(cl.body, a) {
			cl.body = append(cl.body, a)
		}
	}
	return cl, true
}
