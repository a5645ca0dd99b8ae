package saturator

import (
	"github.com/bko/bko/dl"
)

// classTables remember which expressions have their rules. An expression is the
// name of its own class: recognising it adds the rules that conclude it, and
// imposing it those that follow from it.
type classTables struct {
	recognised, imposed map[dl.Term]bool
}

// conditions returns atoms that together say that node is in class.
func (s *Saturator) conditions(node, class dl.Term) []dl.Atom {
	var body []dl.Atom
	for _, operand := range s.operands(dl.And, class) {
		if operand != dl.Thing {
			body = append(body, s.condition(node, operand))
		}
	}
	return body
}

func (s *Saturator) condition(node, class dl.Term) dl.Atom {
	if name, ok := s.complementOfName(class); ok {
		negative := dl.Member(node, name).Negation()
		s.need(negative)
		return negative
	}
	return dl.Member(node, s.recognise(class))
}

func (s *Saturator) conclusion(node, class dl.Term) dl.Atom {
	if name, ok := s.complementOfName(class); ok {
		return dl.Member(node, name).Negation()
	}
	return dl.Member(node, s.impose(class))
}

func (s *Saturator) complementOfName(class dl.Term) (dl.Term, bool) {
	class = s.simplify(class)
	if s.terms.Kind(class) != dl.Not || s.terms.IsDataRange(class) {
		return dl.None, false
	}
	name := s.terms.Args(class)[0]
	return name, !s.terms.Kind(name).IsExpression()
}

// recognise returns a class that has every member of the expression.
func (s *Saturator) recognise(class dl.Term) dl.Term {
	class = s.simplify(class)
	if !once(s, &s.classes.recognised, class) {
		return class
	}
	if s.terms.IsDataRange(class) {
		s.recogniseValues(class)
		return class
	}
	member, args := dl.Member(x, class), s.terms.Args(class)
	switch s.terms.Kind(class) {
	case dl.And:
		s.define(member, s.conditions(x, class)...)
	case dl.Or:
		for _, alternative := range args {
			s.define(member, s.conditions(x, alternative)...)
		}
	case dl.Not:
		negative := dl.Member(x, s.impose(args[0])).Negation()
		s.need(negative)
		s.relay(member, negative)
	case dl.OneOf:
		s.enumerate(class)
	case dl.Some:
		s.spread(Warrant{}, s.recognise(args[1]), s.inverse(args[0]), class)
	case dl.Value:
		s.spread(Warrant{}, s.recognise(s.terms.Expression(dl.OneOf, args[1])), s.inverse(args[0]), class)
	case dl.Self:
		s.define(member, s.closedLink(x, args[0], x))
	case dl.Min:
		s.recogniseAtLeast(class)
	}
	// Only and Max are never seen in the facts; cases.go proves them by refutation.
	return class
}

// impose returns a class whose members are all in the expression.
func (s *Saturator) impose(class dl.Term) dl.Term {
	class = s.simplify(class)
	if !once(s, &s.classes.imposed, class) {
		return class
	}
	if s.terms.IsDataRange(class) {
		s.imposeValues(class)
		return class
	}
	member, args := dl.Member(x, class), s.terms.Args(class)
	switch s.terms.Kind(class) {
	case dl.And:
		for _, operand := range args {
			s.define(s.conclusion(x, operand), member)
		}
	case dl.Or:
		s.imposeUnion(class)
	case dl.Not:
		s.define(dl.Member(x, s.recognise(args[0])).Negation(), member)
	case dl.OneOf:
		s.imposeNominals(class)
	case dl.Some, dl.Min:
		s.relay(dl.Link(x, s.successor, s.witnessOf(class, args[0], args[1])), member)
	case dl.Only:
		s.spread(Warrant{}, class, args[0], s.impose(args[1]))
	case dl.Value:
		s.imposeValue(class, args[0], args[1])
	case dl.Self:
		s.define(s.link(x, args[0], x), member)
	case dl.Max:
		s.imposeAtMost(class)
	}
	return class
}

// imposeUnion concludes the one alternative that is left when the rest are excluded.
func (s *Saturator) imposeUnion(union dl.Term) {
	open, excluders := s.alternatives(union)
	head, body := clash(x), []dl.Atom{dl.Member(x, union)}
	for _, class := range excluders {
		body = append(body, s.conditions(x, class)...)
	}
	for i, class := range open {
		if a := s.conclusion(x, class); i == 0 {
			head = a
		} else {
			s.need(a.Negation())
			body = append(body, a.Negation())
		}
	}
	s.define(head, body...)
}

// imposeValue links individuals to the value itself. A witness is shared, so
// it gets a stand-in, through which nothing flows to the value unless it exists.
func (s *Saturator) imposeValue(class, role, value dl.Term) {
	s.Introduce(value)
	member := dl.Member(x, class)
	s.add(clause{head: s.link(x, role, value), body: []dl.Atom{member}, test: s.named(x), mode: reversible})
	s.forWitnesses(func() {
		standIn := s.witnessOf(class, role, s.terms.Expression(dl.OneOf, value))
		s.add(clause{head: dl.Link(x, s.successor, standIn), body: []dl.Atom{member}, test: s.anonymous(x)})
	})
}

// enumerate puts the individuals or values that a OneOf lists in it.
func (s *Saturator) enumerate(class dl.Term) {
	for _, member := range s.terms.Args(class) {
		s.Introduce(member)
		s.state(dl.Member(member, class))
	}
}
