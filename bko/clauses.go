package bko

import (
	"fmt"
	"slices"

	"github.com/bko/bko/dl"
)

// A clause is a rule or axiom as conditions and one conclusion, for comparing one with another.
type clause struct {
	ref        Ref
	conclusion dl.Atom
	conditions []dl.Atom
	// unfolded marks a second reading of a rule; see [clause.withNamedFillers].
	unfolded bool
}

// clauseOf flattens a rule's intersections and complements.
func clauseOf(terms *dl.Terms, ref Ref, conclusion dl.Atom, conditions ...dl.Atom) clause {
	cl := clause{ref: ref, conclusion: terms.Plain(conclusion)}
	for _, a := range conditions {
		switch a = terms.Plain(a); {
		case a.Predicate == dl.In && !a.Negated && terms.Kind(a.Object) == dl.And:
			for _, class := range terms.Args(a.Object) {
				cl.conditions = append(cl.conditions, terms.Plain(dl.Member(a.Subject, class)))
			}
		case a != dl.Member(a.Subject, dl.Thing):
			cl.conditions = append(cl.conditions, a)
		}
	}
	return cl
}

// withNamedFillers reads each `some` among the conditions as a link to a variable.
// Only so can it entail a PTA's condition on a link.
func (cl clause) withNamedFillers(terms *dl.Terms) clause {
	for {
		at := slices.IndexFunc(cl.conditions, func(a dl.Atom) bool { return a.Predicate == dl.In && !a.Negated && terms.Kind(a.Object) == dl.Some })
		if at < 0 {
			return cl
		}
		subject, args := cl.conditions[at].Subject, terms.Args(cl.conditions[at].Object)
		filler := terms.Variable(fmt.Sprint("'", len(variablesOf(terms, cl.conditions...))))
		cl = clauseOf(terms, cl.ref, cl.conclusion, slices.Replace(slices.Clone(cl.conditions), at, at+1, dl.Link(subject, args[0], filler), dl.Member(filler, args[1]))...)
		cl.unfolded = true
	}
}

// clausesOfAxiom reads an axiom as rules. A disjointness goes both ways.
func clausesOfAxiom(terms *dl.Terms, ref Ref, axiom dl.Axiom) []clause {
	r := axiomReader{terms: terms, ref: ref}
	x, y, args := r.variable(0), r.variable(1), axiom.Args
	switch axiom.Kind {
	case dl.SubClass:
		r.subClass(args[0], args[1])
	case dl.EquivalentClasses:
		eachOrderedPair(args, r.subClass)
	case dl.DisjointUnion:
		r.subClass(terms.Expression(dl.Or, args[1:]...), args[0])
		r.subClass(args[0], terms.Expression(dl.Or, args[1:]...))
		args = args[1:]
		fallthrough
	case dl.DisjointClasses:
		eachOrderedPair(args, func(a, b dl.Term) { r.add(dl.Member(x, b).Negation(), dl.Member(x, a)) })
	case dl.Domain:
		r.conclude(0, args[1], dl.Link(x, args[0], y))
	case dl.Range:
		r.conclude(1, args[1], dl.Link(x, args[0], y))
	case dl.SubRole:
		r.chain(args[:len(args)-1], args[len(args)-1])
	case dl.Transitive:
		r.chain([]dl.Term{args[0], args[0]}, args[0])
	case dl.EquivalentRoles:
		eachOrderedPair(args, func(a, b dl.Term) { r.chain([]dl.Term{a}, b) })
	case dl.InverseRoles, dl.Symmetric:
		first, last := args[0], args[len(args)-1]
		r.add(dl.Link(y, last, x), dl.Link(x, first, y))
		r.add(dl.Link(y, first, x), dl.Link(x, last, y))
	case dl.DisjointRoles:
		eachOrderedPair(args, func(a, b dl.Term) { r.add(dl.Link(x, b, y).Negation(), dl.Link(x, a, y)) })
	case dl.Implication:
		for _, head := range axiom.Head {
			r.add(head, axiom.Body...)
		}
	}
	return r.clauses
}

type axiomReader struct {
	terms   *dl.Terms
	ref     Ref
	clauses []clause
}

func (r *axiomReader) variable(i int) dl.Term { return r.terms.Variable(string(rune('a' + i))) }

func (r *axiomReader) add(conclusion dl.Atom, conditions ...dl.Atom) {
	r.clauses = append(r.clauses, clauseOf(r.terms, r.ref, conclusion, conditions...))
}

func (r *axiomReader) subClass(sub, super dl.Term) {
	for _, alternative := range r.operands(dl.Or, sub) {
		r.conclude(0, super, dl.Member(r.variable(0), alternative))
	}
}

// conclude reads "the conditions put the i-th variable in a class".
func (r *axiomReader) conclude(i int, class dl.Term, conditions ...dl.Atom) {
	x := r.variable(i)
	for _, operand := range r.operands(dl.And, class) {
		switch args := r.terms.Args(operand); {
		case r.terms.Kind(operand) == dl.Only:
			r.conclude(i+2, args[1], append(slices.Clip(conditions), dl.Link(x, args[0], r.variable(i+2)))...)
		case r.terms.Kind(operand) == dl.Value:
			r.add(dl.Link(x, args[0], args[1]), conditions...)
		case operand == dl.Nothing:
			r.exclude(conditions)
		case r.terms.Kind(operand) == dl.Not:
			r.exclude(append(slices.Clip(conditions), dl.Member(x, args[0])))
		default:
			r.add(dl.Member(x, operand), conditions...)
		}
	}
}

// exclude reads "these do not hold together" as a rule against each membership among them.
func (r *axiomReader) exclude(atoms []dl.Atom) {
	atoms = clauseOf(r.terms, r.ref, dl.Atom{}, atoms...).conditions
	for i, a := range atoms {
		if a.Predicate == dl.In {
			r.add(a.Negation(), slices.Delete(slices.Clone(atoms), i, i+1)...)
		}
	}
}

func (r *axiomReader) chain(roles []dl.Term, super dl.Term) {
	var links []dl.Atom
	for i, role := range roles {
		links = append(links, dl.Link(r.variable(i), role, r.variable(i+1)))
	}
	r.add(dl.Link(r.variable(0), super, r.variable(len(roles))), links...)
}

func (r *axiomReader) operands(kind dl.Kind, class dl.Term) []dl.Term {
	if r.terms.Kind(class) == kind {
		return r.terms.Args(class)
	}
	return []dl.Term{class}
}

func eachOrderedPair(terms []dl.Term, visit func(a, b dl.Term)) {
	for i, a := range terms {
		for j, b := range terms {
			if i != j {
				visit(a, b)
			}
		}
	}
}
