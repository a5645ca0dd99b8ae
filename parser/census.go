package parser

import (
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// A census records what each name of an ontology is used as.
type census struct {
	o    *bko.Ontology
	uses []use // by term
	// datatypes has the range of a role, where that is a datatype of XML Schema.
	datatypes map[dl.Term]string
	// How much of the ontology has been counted.
	rules, axioms int
}

// of returns the uses of a term, which may belong to a fork.
func (c *census) of(t dl.Term) use {
	if int(t) < len(c.uses) {
		return c.uses[t]
	}
	return 0
}

// update takes in the declarations, and the statements that were appended since it last ran.
func (c *census) update() {
	o := c.o
	if c.datatypes == nil {
		c.datatypes = map[dl.Term]string{}
	}
	c.uses = append(c.uses, make([]use, o.Terms.Len()-len(c.uses))...)
	for t := range dl.Term(len(c.uses)) {
		if declared := o.Declared(t); declared != 0 {
			c.uses[t] |= usesOf(declared &^ bko.UniqueName)
		}
	}
	w := newWalker(o.Terms, c.count)
	rules, axioms := o.Rules[min(c.rules, len(o.Rules)):], o.Axioms[min(c.axioms, len(o.Axioms)):]
	for i := range axioms {
		w.axiom(&axioms[i].Axiom)
		c.noteDatatype(axioms[i].Axiom)
	}
	for i := range axioms {
		c.noteRoles(axioms[i].Axiom)
	}
	for i := range rules {
		if w.rule(&rules[i]); rules[i].Conditions != nil {
			c.noteJoins(rules[i].Conditions, []dl.Atom{rules[i].Conclusion})
		}
	}
	for t := range w.expressions {
		c.noteRestriction(t)
	}
	walkVariables(o, w)
	c.rules, c.axioms = len(o.Rules), len(o.Axioms)
}

func walkVariables(o *bko.Ontology, w *walker) {
	for i := range o.Variables {
		w.variable(&o.Variables[i])
	}
	for i := range o.Tables {
		w.variable(&o.Tables[i].Variable)
		for j := range o.Tables[i].Parents {
			w.variable(&o.Tables[i].Parents[j])
		}
	}
}

func (c *census) count(name dl.Term, as use) dl.Term {
	switch as {
	case asClass | asRole:
		as = asClassOrRole
	case asClass | asDatatype:
		as = asClass
	}
	c.uses[name] |= as
	return name
}

func (c *census) noteDatatype(a dl.Axiom) {
	if a.Kind == dl.EquivalentClasses && slices.ContainsFunc(a.Args, c.o.Terms.IsDataRange) {
		for _, t := range a.Args {
			c.uses[t] |= asDatatype
		}
	}
}

// noteRoles records what an axiom shows about the objects of its roles.
func (c *census) noteRoles(a dl.Axiom) {
	switch a.Kind {
	case dl.Range:
		c.noteObjects(a.Args[0], a.Args[1])
		if iri := c.o.Terms.Text(a.Args[1]); strings.HasPrefix(iri, dl.XSD) {
			c.datatypes[a.Args[0]] = iri
		}
	case dl.Transitive, dl.Symmetric, dl.Asymmetric, dl.Reflexive, dl.Irreflexive, dl.InverseRoles:
		for _, role := range a.Args {
			c.uses[role] |= withIndividuals
		}
	case dl.SubRole:
		for _, role := range a.Args[:len(a.Args)-2] {
			c.uses[role] |= withIndividuals
		}
	case dl.Implication:
		c.noteJoins(a.Body, a.Head)
	}
}

func (c *census) noteRestriction(t dl.Term) {
	switch args := c.o.Terms.Args(t); c.o.Terms.Kind(t) {
	case dl.Some, dl.Only, dl.Min, dl.Max, dl.Exactly:
		c.noteObjects(args[0], args[1])
	case dl.Inverse, dl.Self:
		c.uses[args[0]] |= withIndividuals
	}
}

func (c *census) noteObjects(role, class dl.Term) {
	if c.o.Terms.IsDataRange(class) || c.uses[class]&asDatatype != 0 {
		c.uses[role] |= withValues
	} else if class != dl.Thing && class != dl.Nothing {
		c.uses[role] |= withIndividuals
	}
}

// noteJoins learns about a role from what else a rule says of the variable that is its object.
func (c *census) noteJoins(conditions, conclusions []dl.Atom) {
	const longestRule = 100 // the search is quadratic
	for _, link := range conditions[:min(len(conditions), longestRule)] {
		if !link.IsLink() || c.o.Terms.Kind(link.Object) != dl.Variable {
			continue
		}
		for _, a := range slices.Concat(conditions, conclusions) {
			isOrdering := a.Predicate >= dl.Less && a.Predicate <= dl.GreaterOrEqual
			switch {
			case isOrdering && (a.Subject == link.Object || a.Object == link.Object):
				c.uses[link.Predicate] |= withValues
			case a.Subject == link.Object && a.Predicate == dl.In:
				c.noteObjects(link.Predicate, a.Object)
			case a.Subject == link.Object && a.IsLink():
				c.uses[link.Predicate] |= withIndividuals
			}
		}
	}
}

// takesIndividuals reports whether the objects of a role are individuals by all that is known.
func (c *census) takesIndividuals(role dl.Term) bool {
	return c.of(role)&(withIndividuals|withValues) == withIndividuals
}

// takesValues reports whether the objects of a role are data values by all that is known.
func (c *census) takesValues(role dl.Term) bool {
	return c.of(role)&(withIndividuals|withValues) == withValues
}

// relatesRoles reports whether an axiom written with subClassOf, equivalentTo or
// disjointWith is about roles: one of its names is a role, and none is a class.
func (c *census) relatesRoles(terms *dl.Terms, a dl.Axiom) bool {
	return mayRelateRoles(terms, a) &&
		slices.ContainsFunc(a.Args, func(t dl.Term) bool { return c.of(t)&asRole != 0 || terms.Kind(t) == dl.Inverse }) &&
		!slices.ContainsFunc(a.Args, func(t dl.Term) bool { return c.of(t)&(asClass|asDatatype) != 0 })
}
