package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
)

// simplify rewrites the top of an expression so that Not only stands before
// something without parts, Min counts from 2, Max from 1, and Exactly is gone.
func (s *Saturator) simplify(class dl.Term) dl.Term {
	ts := s.terms
	args, n := ts.Args(class), ts.Cardinality(class)
	switch kind := ts.Kind(class); {
	case kind == dl.Not && !ts.IsDataRange(class):
		return s.negate(s.simplify(args[0]))
	case kind == dl.Exactly:
		return ts.Expression(dl.And, ts.Counting(dl.Min, n, args[0], args[1]), ts.Counting(dl.Max, n, args[0], args[1]))
	case kind == dl.Min && n == 0:
		return dl.Thing
	case kind == dl.Min && n == 1:
		return ts.Expression(dl.Some, args...)
	case kind == dl.Max && n == 0:
		return ts.Expression(dl.Only, args[0], s.not(args[1]))
	}
	return class
}

// negate returns the simplified complement of a simplified class.
func (s *Saturator) negate(class dl.Term) dl.Term {
	ts := s.terms
	args, n := ts.Args(class), ts.Cardinality(class)
	switch ts.Kind(class) {
	case dl.And:
		return s.simplify(ts.Expression(dl.Or, s.notEach(args)...))
	case dl.Or:
		return s.simplify(ts.Expression(dl.And, s.notEach(args)...))
	case dl.Some:
		return ts.Expression(dl.Only, args[0], s.not(args[1]))
	case dl.Only:
		return ts.Expression(dl.Some, args[0], s.not(args[1]))
	case dl.Min:
		return ts.Counting(dl.Max, n-1, args[0], args[1])
	case dl.Max:
		return ts.Counting(dl.Min, n+1, args[0], args[1])
	}
	return s.not(class)
}

func (s *Saturator) not(class dl.Term) dl.Term {
	switch class {
	case dl.Thing:
		return dl.Nothing
	case dl.Nothing:
		return dl.Thing
	}
	return s.terms.Expression(dl.Not, class)
}

func (s *Saturator) notEach(classes []dl.Term) []dl.Term {
	complements := make([]dl.Term, len(classes))
	for i, class := range classes {
		complements[i] = s.not(class)
	}
	return complements
}

// operands returns the simplified parts of an And or Or, and any other class alone.
func (s *Saturator) operands(kind dl.Kind, class dl.Term) []dl.Term {
	class = s.simplify(class)
	if s.terms.Kind(class) != kind || s.terms.IsDataRange(class) {
		return []dl.Term{class}
	}
	var operands []dl.Term
	for _, arg := range s.terms.Args(class) {
		operands = append(operands, s.operands(kind, arg)...)
	}
	return operands
}

// alternatives splits a union. An alternative whose complement can be
// recognised without cases is as good as that complement being a condition.
func (s *Saturator) alternatives(union dl.Term) (open, excluders []dl.Term) {
	for _, class := range s.operands(dl.Or, union) {
		if complement := s.negate(class); s.isHornCondition(complement) {
			excluders = append(excluders, complement)
		} else {
			open = append(open, class)
		}
	}
	return open, excluders
}

// isHornCondition reports whether positive facts alone decide membership.
func (s *Saturator) isHornCondition(class dl.Term) bool {
	class = s.simplify(class)
	args := s.terms.Args(class)
	switch s.terms.Kind(class) {
	case dl.And, dl.Or:
		return !slices.ContainsFunc(args, func(arg dl.Term) bool { return !s.isHornCondition(arg) })
	case dl.Some:
		return s.isHornCondition(args[1])
	case dl.Not:
		return s.terms.IsDataRange(class)
	case dl.Only, dl.Min, dl.Max:
		return false
	}
	return true
}
