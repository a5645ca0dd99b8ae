package owl

import (
	"strconv"
	"strings"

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
		name := iri[strings.LastIndexAny(iri, "#/:")+1:]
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
