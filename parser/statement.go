package parser

import (
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/internal/grow"
)

// statement adds the rules and axioms of a line to the ontology, unless it has a fault.
func (s *script) statement(node *statementNode, origin bko.Origin) {
	rules, axioms := len(s.o.Rules), len(s.o.Axioms)
	if node.Rule != nil {
		s.uncertain(node.Rule, origin)
	} else {
		s.certain(node.Claims, origin)
	}
	if s.fault != nil {
		s.o.Rules, s.o.Axioms = s.o.Rules[:rules], s.o.Axioms[:axioms]
	}
}

func (s *script) certain(node *claimsNode, origin bko.Origin) {
	if node.Arrow {
		s.addAxiom(s.implication(node), bko.Certain, origin)
		return
	}
	s.claims = s.claims[:0]
	for i := range node.List {
		s.claims = s.flatten(s.claims, &node.List[i])
	}
	for _, c := range s.claims {
		if !s.axiomatic(c, bko.Certain, origin) {
			a := s.conclusion(c)
			s.reader.addRule(bko.Rule{Conclusion: a, Chance: bko.Certain, Origin: origin, Asserted: a.Predicate == dl.Is})
		}
	}
}

func (s *script) uncertain(node *ruleNode, origin bko.Origin) {
	if node.Chance == nil {
		s.fail(len(s.tokens)-1, "expected `=` and a probability, as in `P(rex in Dog) = 0.7`")
		return
	}
	c := claim{claimNode: &claimNode{Pos: node.Subject.Pos}, form: listForm, list: &node.Subject}
	if only := node.Subject.only(); only != nil {
		c = s.classify(only)
	}
	chance := s.chance(node.Chance[0].Pos.Offset)
	if node.Conditions == nil && s.axiomatic(c, chance, origin) {
		return
	}
	if c.form == listForm {
		s.fail(c.Pos.Offset, "a rule has one conclusion, with its conditions after `|`")
	}
	rule := s.rule(c, node.Conditions)
	rule.Chance, rule.Origin = chance, origin
	s.reader.addRule(rule)
}

// axiomatic adds a claim if it is an axiom, and reports whether it was.
func (s *script) axiomatic(c claim, chance bko.Chance, origin bko.Origin) bool {
	switch {
	case c.form == axiomForm:
		s.addAxiom(s.axiom(c), chance, origin)
	case c.form == listForm && c.list.Arrow:
		s.addAxiom(s.implication(c.list), chance, origin)
	default:
		return false
	}
	if c.negated {
		s.fail(c.Pos.Offset, "an axiom cannot be negated")
	}
	return true
}

func (s *script) addAxiom(a dl.Axiom, chance bko.Chance, origin bko.Origin) {
	if a.Kind == dl.DifferentIndividuals && len(a.Args) == 2 {
		s.reader.addRule(bko.Rule{Conclusion: dl.Link(a.Args[0], dl.SameAs, a.Args[1]).Negation(), Chance: chance, Origin: origin})
		return
	}
	s.o.Axioms = grow.Append(s.o.Axioms, bko.Axiom{Axiom: a, Chance: chance, Origin: origin})
}

func (s *script) conclusion(c claim) dl.Atom {
	a := s.atom(c)
	if a.Predicate.IsComparison() {
		s.fail(c.Pos.Offset, "a comparison can only be a condition")
	}
	return a
}

// rule builds a rule less its chance. In one that is written in short, a class stands for `?x in` it.
func (s *script) rule(conclusion claim, nodes []conditionNode) (rule bko.Rule) {
	claims, conditions := s.claims[:0], 0
	for _, unless := range []bool{false, true} {
		conditions = len(claims)
		for i := range nodes {
			if nodes[i].Unless == unless {
				claims = s.flatten(claims, &nodes[i].Claim)
			}
		}
	}
	s.claims = claims
	isClass := func(c claim) bool { return c.form == expressionForm }
	inShort := isClass(conclusion) || slices.ContainsFunc(claims, isClass)
	build := func(c claim, plain func(claim) dl.Atom) dl.Atom {
		if isClass(c) || inShort && c.form == eitherForm {
			return s.member(c)
		}
		return plain(c)
	}
	rule.Conclusion = build(conclusion, s.conclusion)
	atoms := make([]dl.Atom, len(claims))
	for i, c := range claims {
		atoms[i] = build(c, s.atom)
	}
	if conditions > 0 {
		rule.Conditions = atoms[:conditions:conditions]
	}
	if conditions < len(atoms) {
		rule.Unless = atoms[conditions:]
	}
	if inShort {
		s.checkShort(conclusion, rule.Conclusion)
	}
	return rule
}

// checkShort refuses P(rex in Pet | Dog), whose condition would be about anyone at all.
func (s *script) checkShort(conclusion claim, a dl.Atom) {
	if x := s.terms.Variable("x"); a.Subject != x && a.Object != x {
		s.fail(conclusion.Pos.Offset, "a class alone as a condition is short for `?x in` that class, but this conclusion is not about ?x; write each condition in full")
	}
}
