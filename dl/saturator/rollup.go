package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
)

// asAxiom restates a universal rule over links as the axiom that it amounts to,
// if there is one. As an axiom it reaches witnesses, and is never ground cubically.
func (s *Saturator) asAxiom(r Rule) (Axiom, bool) {
	isVariable := func(t dl.Term) bool { return s.terms.Kind(t) == dl.Variable }
	if !r.Universal || !isVariable(r.Head.Subject) || !slices.ContainsFunc(with(r.Body, r.Head), dl.Atom.IsLink) ||
		slices.ContainsFunc(r.Body, func(a dl.Atom) bool {
			return a.Negated || !isVariable(a.Subject) || a.Predicate != dl.In && !a.IsLink()
		}) {
		return Axiom{}, false
	}
	tree := treeWalk{s: s, unused: slices.Clone(r.Body)}
	axiom := dl.Axiom{Kind: dl.SubClass}
	switch head := r.Head; {
	case head.Predicate == dl.In:
		axiom.Args = []dl.Term{tree.class(head.Subject), s.signedClass(head)}
	case !head.IsLink() || head.Negated:
		return Axiom{}, false
	case !isVariable(head.Object):
		axiom.Args = []dl.Term{tree.class(head.Subject), s.terms.Expression(dl.Value, head.Predicate, head.Object)}
	default:
		axiom = dl.Axiom{Kind: dl.SubRole, Args: append(tree.path(head.Subject, head.Object), head.Predicate)}
	}
	return Axiom{axiom, r.Warrant}, !tree.cyclic && len(tree.unused) == 0 && len(axiom.Args) > 1
}

// A treeWalk reads the conditions of a rule as a tree of variables.
type treeWalk struct {
	s       *Saturator
	unused  []dl.Atom
	visited []dl.Term
	cyclic  bool
}

// take removes a condition about a variable, and returns it as seen from there.
func (t *treeWalk) take(variable dl.Term) (dl.Atom, bool) {
	at := slices.IndexFunc(t.unused, func(a dl.Atom) bool { return a.Subject == variable || a.Object == variable })
	if at < 0 {
		return dl.Atom{}, false
	}
	a := t.unused[at]
	t.unused = slices.Delete(t.unused, at, at+1)
	if a.Subject != variable {
		a = dl.Link(variable, t.s.inverse(a.Predicate), a.Subject)
	}
	return a, true
}

func (t *treeWalk) visit(variable dl.Term) {
	t.cyclic = t.cyclic || slices.Contains(t.visited, variable)
	t.visited = append(t.visited, variable)
}

// class returns the expression that says all that the conditions do of a variable.
func (t *treeWalk) class(variable dl.Term) dl.Term {
	t.visit(variable)
	terms := t.s.terms
	var operands []dl.Term
	for a, ok := t.take(variable); ok; a, ok = t.take(variable) {
		switch {
		case a.Predicate == dl.In:
			operands = append(operands, a.Object)
		case terms.Kind(a.Object) == dl.Variable:
			operands = append(operands, terms.Expression(dl.Some, a.Predicate, t.class(a.Object)))
		default:
			operands = append(operands, terms.Expression(dl.Value, a.Predicate, a.Object))
		}
	}
	return terms.Expression(dl.And, operands...)
}

// path returns the roles that lead from one variable to another, or none.
func (t *treeWalk) path(from, to dl.Term) (roles []dl.Term) {
	for t.visit(from); from != to; t.visit(from) {
		a, ok := t.take(from)
		if !ok || !a.IsLink() || t.s.terms.Kind(a.Object) != dl.Variable {
			return nil
		}
		roles, from = append(roles, a.Predicate), a.Object
	}
	return roles
}
