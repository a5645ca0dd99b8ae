package parser

import (
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// A use is a set of things that a name stands for, or that a position allows.
type use uint16

const (
	asClass use = 1 << iota
	asIndividual
	asRole
	asDatatype
	asVariable // a named variable
	asState

	// asClassOrRole is known of a name in `a equivalentTo b`, which may relate either.
	asClassOrRole
	// What is known of a role's objects.
	withIndividuals
	withValues

	asAnything = asClass | asIndividual | asRole | asDatatype
)

func usesOf(declared bko.Entity) (u use) {
	for _, pair := range [...]struct {
		entity bko.Entity
		use    use
	}{
		{bko.Class, asClass}, {bko.Individual | bko.UniqueName, asIndividual}, {bko.ObjectRole, asRole | withIndividuals},
		{bko.DataRole, asRole | withValues}, {bko.Datatype, asDatatype}, {bko.NamedVariable, asVariable},
	} {
		if declared&pair.entity != 0 {
			u |= pair.use
		}
	}
	return u
}

// fits reports whether a name of these uses can stand where wanted is allowed.
func (u use) fits(wanted use) bool {
	if u&asClassOrRole != 0 && u&asRole == 0 {
		u |= asClass
	}
	if wanted&asClass != 0 {
		wanted |= asDatatype
	}
	return u&wanted&asAnything != 0
}

// argumentUse returns what an argument of an axiom may be.
func argumentUse(kind dl.AxiomKind, position int) use {
	switch {
	case kind == dl.SubClass, kind == dl.EquivalentClasses, kind == dl.DisjointClasses:
		return asClass | asRole
	case kind == dl.DifferentIndividuals:
		return asIndividual
	case kind == dl.Range && position > 0:
		return asClass | asDatatype
	case kind == dl.DisjointUnion, kind == dl.Domain && position > 0, kind == dl.HasKey && position == 0:
		return asClass
	}
	return asRole
}

// A walker visits the names of statements with what their position allows, and
// puts what visit returns in their place. It writes only where that differs.
type walker struct {
	terms *dl.Terms
	visit func(name dl.Term, as use) dl.Term
	// expressions are the results so far; an expression may be shared many times over.
	expressions map[dl.Term]dl.Term
}

func newWalker(terms *dl.Terms, visit func(dl.Term, use) dl.Term) *walker {
	return &walker{terms, visit, map[dl.Term]dl.Term{}}
}

func (w *walker) rule(r *bko.Rule) {
	w.atom(&r.Conclusion)
	w.atoms(r.Conditions)
	w.atoms(r.Unless)
}

func (w *walker) atoms(atoms []dl.Atom) {
	for i := range atoms {
		w.atom(&atoms[i])
	}
}

func (w *walker) atom(a *dl.Atom) {
	subject, object := asIndividual, asIndividual
	switch {
	case a.Predicate == dl.In:
		object = asClass
	case a.Predicate == dl.Is:
		subject, object = asVariable, asState
	case a.IsLink():
		w.term(&a.Predicate, asRole)
	}
	w.term(&a.Subject, subject)
	w.term(&a.Object, object)
}

func (w *walker) axiom(a *dl.Axiom) {
	ambiguous := mayRelateRoles(w.terms, *a)
	for i := range a.Args {
		as := argumentUse(a.Kind, i)
		if as == asClass|asRole && !ambiguous {
			as = asClass
		}
		w.term(&a.Args[i], as)
	}
	w.atoms(a.Body)
	w.atoms(a.Head)
}

func (w *walker) variable(v *bko.Variable) {
	w.term(&v.Name, asVariable)
	for i := range v.States {
		w.term(&v.States[i], asState)
	}
}

// mayRelateRoles reports whether an axiom about classes reads as well as one about roles.
func mayRelateRoles(terms *dl.Terms, a dl.Axiom) bool {
	return argumentUse(a.Kind, 0) == asClass|asRole && !slices.ContainsFunc(a.Args, func(t dl.Term) bool {
		kind := terms.Kind(t)
		return !kind.IsName() && kind != dl.Inverse || t == dl.Thing || t == dl.Nothing
	})
}

func (w *walker) term(t *dl.Term, as use) {
	result := *t
	if kind := w.terms.Kind(*t); kind.IsName() {
		result = w.visit(*t, as)
	} else if kind.IsExpression() {
		result = w.expression(*t, kind)
	}
	if result != *t {
		*t = result
	}
}

func (w *walker) expression(t dl.Term, kind dl.Kind) dl.Term {
	if result, seen := w.expressions[t]; seen {
		return result
	}
	args := slices.Clone(w.terms.Args(t))
	for i := range args {
		switch {
		case kind == dl.Restricted:
		case kind == dl.OneOf, kind == dl.Value && i > 0:
			w.term(&args[i], asIndividual)
		case kind == dl.And, kind == dl.Or, kind == dl.Not, i > 0:
			w.term(&args[i], asClass)
		default:
			w.term(&args[i], asRole)
		}
	}
	result := t
	switch {
	case slices.Equal(args, w.terms.Args(t)):
	case kind == dl.Min, kind == dl.Max, kind == dl.Exactly:
		result = w.terms.Counting(kind, w.terms.Cardinality(t), args[0], args[1])
	default:
		result = w.terms.Expression(kind, args...)
	}
	w.expressions[t] = result
	return result
}
