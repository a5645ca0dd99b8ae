package align

import (
	"slices"

	"github.com/bko/bko/dl"
)

// A census notes which kinds of statement some ontologies have.
type census struct {
	terms *dl.Terms
	// links says that something can have a link, and usesLinks that a link can have consequences.
	links, usesLinks bool
	// disjoint says that two classes are, and crowded that an individual is stated to be in two.
	disjoint, crowded bool
	other             bool
}

// hasOnlyHierarchies reports whether all that mappings can change follows from
// which names are below which, and which are disjoint. A `some` on the right is
// harmless while nothing looks at links: its filler is a class, which must stay satisfiable anyway.
func (l *logic) hasOnlyHierarchies() bool {
	c := census{terms: l.Terms, links: l.mapsRoles(), other: len(l.rules) > 0}
	for _, axiom := range l.axioms {
		c.noteAxiom(axiom.Axiom)
	}
	classOf := map[dl.Term]dl.Term{}
	for _, fact := range l.facts {
		switch a := fact.Head; {
		case a.Negated || a.Predicate == dl.SameAs || a.Predicate == dl.In && !c.areNames(a.Object) && a.Object != dl.Thing:
			c.other = true
		case a.Predicate != dl.In:
			c.links = true
		case a.Object != dl.Thing:
			c.crowded = c.crowded || classOf[a.Subject] != dl.None && classOf[a.Subject] != a.Object
			classOf[a.Subject] = a.Object
		}
	}
	return !c.other && (!c.links || !c.usesLinks) && (!c.disjoint || !c.crowded)
}

func (c *census) noteAxiom(axiom dl.Axiom) {
	switch args := axiom.Args; axiom.Kind {
	case dl.SubClass:
		c.other = c.other || !c.areNames(args[0]) || !c.isHarmless(args[1])
	case dl.DisjointClasses:
		c.disjoint = true
		fallthrough
	case dl.EquivalentClasses, dl.EquivalentRoles:
		c.other = c.other || !c.areNames(args...)
	case dl.SubRole:
		c.usesLinks = c.usesLinks || len(args) > 2 || !c.areNames(args...)
	case dl.Transitive, dl.DifferentIndividuals:
	case dl.Reflexive, dl.DisjointUnion, dl.Implication:
		c.other = true
	default:
		c.usesLinks = true
	}
}

func (c *census) areNames(terms ...dl.Term) bool {
	return !slices.ContainsFunc(terms, func(t dl.Term) bool { return t <= dl.Nothing || !c.terms.Kind(t).IsName() })
}

// isHarmless reports whether a superclass is made of names, `and`, and `some` with a name for its filler.
func (c *census) isHarmless(class dl.Term) bool {
	switch args := c.terms.Args(class); c.terms.Kind(class) {
	case dl.And:
		return !slices.ContainsFunc(args, func(operand dl.Term) bool { return !c.isHarmless(operand) })
	case dl.Some:
		c.links = true
		return c.areNames(args[1]) || args[1] == dl.Thing
	}
	return c.terms.Kind(class).IsName()
}
