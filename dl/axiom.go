package dl

import "slices"

// An Atom is one statement, or a pattern for statements if it holds variables.
//
//	rex in Dog       {rex, In, Dog}        the class may be an expression
//	ann owns rex     {ann, owns, rex}      the role may be an Inverse
//	Weather = rain   {Weather, Is, rain}
//	a sameAs b       {a, SameAs, b}
//	?age >= 18       {?age, GreaterOrEqual, 18}
type Atom struct {
	Subject, Predicate, Object Term
	Negated                    bool
}

// Member returns the atom "individual in class".
func Member(individual, class Term) Atom {
	return Atom{Subject: individual, Predicate: In, Object: class}
}

// Link returns the atom "subject role object".
func Link(subject, role, object Term) Atom {
	return Atom{Subject: subject, Predicate: role, Object: object}
}

// State returns the atom "variable = state".
func State(variable, state Term) Atom {
	return Atom{Subject: variable, Predicate: Is, Object: state}
}

// Negation returns a with the other sign.
func (a Atom) Negation() Atom {
	a.Negated = !a.Negated
	return a
}

// Positive returns a without its sign.
func (a Atom) Positive() Atom {
	a.Negated = false
	return a
}

// IsLink reports whether the predicate of a is a role.
func (a Atom) IsLink() bool { return a.Predicate >= firstFreeTerm }

// Replace returns a copy of some atoms with a value in place of a variable.
func Replace(atoms []Atom, variable, value Term) []Atom {
	replaced := slices.Clone(atoms)
	for i := range replaced {
		for _, t := range [3]*Term{&replaced[i].Subject, &replaced[i].Predicate, &replaced[i].Object} {
			if *t == variable {
				*t = value
			}
		}
	}
	return replaced
}

// An Axiom is a terminological statement of OWL 2. Object and data properties
// are both roles, and a datatype definition is an EquivalentClasses.
type Axiom struct {
	Kind AxiomKind
	Args []Term

	// Body and Head are the two sides of an Implication.
	Body, Head []Atom
}

// AxiomKind says what an [Axiom] states about its arguments.
type AxiomKind uint8

// The kinds of axiom, with their arguments.
const (
	SubClass             AxiomKind = iota // subclass, superclass
	EquivalentClasses                     // two or more classes
	DisjointClasses                       // two or more classes
	DisjointUnion                         // the class, then its parts
	SubRole                               // a role or a chain of roles, then the superrole
	EquivalentRoles                       // two or more roles
	DisjointRoles                         // two or more roles
	InverseRoles                          // two roles
	Domain                                // role, class
	Range                                 // role, class
	Transitive                            // role
	Symmetric                             // role
	Asymmetric                            // role
	Reflexive                             // role
	Irreflexive                           // role
	Functional                            // role
	InverseFunctional                     // role
	HasKey                                // class, then roles
	DifferentIndividuals                  // three or more individuals; two make a negated SameAs atom
	Implication                           // none: a DL-safe SWRL rule, which binds named individuals only
)
