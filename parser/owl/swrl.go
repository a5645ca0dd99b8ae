package owl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// SWRLB is the namespace of SWRL's built-in predicates.
const SWRLB = "http://www.w3.org/2003/11/swrlb#"

// comparisons are the local names of the predicates from dl.Less to dl.NotEqual.
var comparisons = [...]string{"lessThan", "lessThanOrEqual", "greaterThan", "greaterThanOrEqual", "equal", "notEqual"}

// Builtin returns the atom for a SWRL built-in, if it compares two values. A
// rule with any other built-in cannot be stated: see [Builder.Unused].
func Builtin(iri string, args []dl.Term) (dl.Atom, bool) {
	for i, name := range comparisons {
		if len(args) == 2 && iri == SWRLB+name {
			return dl.Link(args[0], dl.Less+dl.Term(i), args[1]), true
		}
	}
	return dl.Atom{}, false
}

// BuiltinIRI returns the SWRL built-in for a predicate that compares values.
func BuiltinIRI(comparison dl.Term) string { return SWRLB + comparisons[comparison-dl.Less] }

// Variable returns the SWRL variable with this IRI. It goes by its local name,
// with a number if another variable has that already.
func (b *Builder) Variable(iri string) dl.Term {
	t, known := b.variables[iri]
	if !known {
		name := localName(iri)
		if name == "" {
			name = "v"
		}
		for b.variableNames[name] {
			name += strconv.Itoa(len(b.variables))
		}
		t = b.terms.Variable(name)
		b.variables[strings.Clone(iri)], b.variableNames[b.terms.Text(t)] = t, true
	}
	return t
}

// prepareRule spells out an empty head, which forbids the body, and reports
// whether the rule can be used. Built-ins can test values, but not compute them.
func (b *Builder) prepareRule(rule *dl.Axiom, at bko.Origin) (usable bool) {
	compares := func(a dl.Atom) bool { return a.Predicate.IsComparison() }
	binders := slices.DeleteFunc(slices.Clone(rule.Body), compares)
	bound := map[dl.Term]bool{}
	for _, a := range binders {
		bound[a.Subject], bound[a.Object] = true, true
	}
	free := func(t dl.Term) bool { return b.terms.Kind(t) == dl.Variable && !bound[t] }
	switch {
	case slices.ContainsFunc(rule.Head, compares):
		b.Unused(at, "a SWRL rule has a built-in in its head")
	case slices.ContainsFunc(rule.Body, func(a dl.Atom) bool { return free(a.Subject) || free(a.Object) }):
		b.Unused(at, "a SWRL rule compares a variable that nothing else in its body binds")
	case len(rule.Head) > 0:
		return true
	case len(binders) == 0:
		b.Unused(at, "a SWRL rule has no head, and nothing in its body to forbid")
	default:
		individual := binders[max(slices.IndexFunc(binders, dl.Atom.IsLink), 0)].Subject
		rule.Head = []dl.Atom{dl.Member(individual, dl.Nothing)}
		return true
	}
	return false
}
