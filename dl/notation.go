package dl

import "strconv"

// Notation renders terms, atoms and axioms in the syntax of the rule language.
type Notation struct {
	Terms *Terms
	// Name renders an IRI or a Word. Where it is nil, the local name is used.
	Name func(Term) string
}

// Term returns the text of t.
func (n Notation) Term(t Term) string {
	if n.Terms.Kind(t).IsName() {
		return n.name(t)
	}
	return string(n.AppendTerm(nil, t))
}

// Atom returns the text of a.
func (n Notation) Atom(a Atom) string { return string(n.AppendAtom(make([]byte, 0, 64), a)) }

// Axiom returns the text of a.
func (n Notation) Axiom(a Axiom) string { return string(n.AppendAxiom(nil, a)) }

// AppendTerm appends the text of t to b.
func (n Notation) AppendTerm(b []byte, t Term) []byte {
	switch kind := n.Terms.Kind(t); kind {
	case IRI, Word:
		return append(b, n.name(t)...)
	case Builtin, Fresh, Witness:
		return append(b, n.Terms.Text(t)...)
	case Blank:
		return n.appendMarked(b, "_:", t)
	case Variable:
		return n.appendMarked(b, "?", t)
	case Literal:
		return n.appendLiteral(b, t)
	default:
		return n.appendExpression(b, kind, t)
	}
}

// AppendAtom appends the text of a to b.
func (n Notation) AppendAtom(b []byte, a Atom) []byte {
	switch {
	case !a.Negated:
		b = append(n.AppendTerm(b, a.Subject), ' ')
		b = append(n.AppendTerm(b, a.Predicate), ' ')
		return n.AppendTerm(b, a.Object)
	case a.Predicate == In:
		return n.appendJoined(b, " not in ", a.Subject, a.Object)
	case a.Predicate == SameAs:
		return n.appendJoined(b, " differentFrom ", a.Subject, a.Object)
	case a.Predicate == SubClassOf:
		return append(n.AppendAtom(append(b, "not ("...), a.Positive()), ')')
	}
	return n.AppendAtom(append(b, "not "...), a.Positive())
}

// AppendAxiom appends the text of a to b.
func (n Notation) AppendAxiom(b []byte, a Axiom) []byte {
	keyword, args := a.Kind.Keyword(), a.Args
	switch a.Kind {
	case SubClass, InverseRoles, Domain, Range:
		return n.appendJoined(b, " "+keyword+" ", args...)
	case SubRole:
		b = n.appendJoined(b, " o ", args[:len(args)-1]...)
		return n.AppendTerm(append(b, " "+keyword+" "...), args[len(args)-1])
	case DisjointUnion, HasKey:
		return n.appendList(n.AppendTerm(b, args[0]), " "+keyword+" (", args[1:], ')')
	case EquivalentClasses, DisjointClasses, EquivalentRoles, DisjointRoles, DifferentIndividuals:
		if len(args) == 2 && a.Kind == EquivalentClasses {
			return n.appendJoined(b, " equivalentTo ", args...)
		}
		if len(args) == 2 && a.Kind == DisjointClasses {
			return n.appendJoined(b, " disjointWith ", args...)
		}
		return n.appendList(b, keyword+"(", args, ')')
	case Implication:
		b = append(n.appendAtoms(b, a.Body, "", " "), keyword...)
		return n.appendAtoms(b, a.Head, " ", "")
	}
	return n.AppendTerm(append(b, keyword+" "...), args[0])
}

// Keyword returns the word that states this kind of axiom in the rule language.
func (k AxiomKind) Keyword() string {
	return [...]string{
		SubClass: "subClassOf", EquivalentClasses: "equivalentClasses", DisjointClasses: "disjointClasses",
		DisjointUnion: "disjointUnionOf", SubRole: "subPropertyOf", EquivalentRoles: "equivalentProperties",
		DisjointRoles: "disjointProperties", InverseRoles: "inverseOf", Domain: "domain", Range: "range",
		Transitive: "transitive", Symmetric: "symmetric", Asymmetric: "asymmetric", Reflexive: "reflexive",
		Irreflexive: "irreflexive", Functional: "functional", InverseFunctional: "inverseFunctional",
		HasKey: "hasKey", DifferentIndividuals: "differentIndividuals", Implication: "->",
	}[k]
}

// Keyword returns the word that builds this kind of expression in the rule language, if one does.
func (k Kind) Keyword() string {
	return [Restricted + 1]string{
		And: "and", Or: "or", Not: "not", Some: "some", Only: "only", Value: "value", Self: "Self",
		Min: "min", Max: "max", Exactly: "exactly", Inverse: "inverse",
	}[k]
}

func (n Notation) name(t Term) string {
	switch {
	case n.Name != nil:
		return n.Name(t)
	case n.Terms.Kind(t) == Word:
		return n.Terms.Text(t)
	}
	return n.Terms.LocalName(t)
}

func (n Notation) appendExpression(b []byte, kind Kind, t Term) []byte {
	args := n.Terms.Args(t)
	switch kind {
	case And, Or:
		b = n.appendOperand(b, args[0], kind)
		for _, arg := range args[1:] {
			b = n.appendOperand(append(b, " "+kind.Keyword()+" "...), arg, kind)
		}
		return b
	case Not, Inverse:
		return n.appendOperand(append(b, kind.Keyword()+" "...), args[0], kind)
	case OneOf:
		return n.appendList(b, "{", args, '}')
	case Restricted:
		return n.appendFacets(n.AppendTerm(b, args[0]), args[1:])
	}
	b = append(n.AppendTerm(b, args[0]), " "+kind.Keyword()...)
	counts := kind == Min || kind == Max || kind == Exactly
	if counts {
		b = strconv.AppendInt(append(b, ' '), int64(n.Terms.Cardinality(t)), 10)
	}
	if kind == Self || counts && args[1] == Thing {
		return b
	}
	return n.appendOperand(append(b, ' '), args[1], kind)
}

// appendOperand appends an argument of an expression, in parentheses where the
// grammar needs them or a nested restriction would be hard to read without.
func (n Notation) appendOperand(b []byte, t Term, within Kind) []byte {
	kind := n.Terms.Kind(t)
	isRestriction := kind >= Some && kind <= Exactly
	if kind == And || kind == Or || isRestriction && within != And && within != Or {
		return append(n.AppendTerm(append(b, '('), t), ')')
	}
	return n.AppendTerm(b, t)
}

func (n Notation) appendJoined(b []byte, separator string, terms ...Term) []byte {
	for i, t := range terms {
		if i > 0 {
			b = append(b, separator...)
		}
		b = n.AppendTerm(b, t)
	}
	return b
}

func (n Notation) appendList(b []byte, opening string, terms []Term, closing byte) []byte {
	return append(n.appendJoined(append(b, opening...), ", ", terms...), closing)
}

// appendAtoms appends a conjunction between two texts, or nothing if it is empty.
func (n Notation) appendAtoms(b []byte, atoms []Atom, before, after string) []byte {
	if len(atoms) == 0 {
		return b
	}
	b = n.AppendAtom(append(b, before...), atoms[0])
	for _, a := range atoms[1:] {
		b = n.AppendAtom(append(b, ", "...), a)
	}
	return append(b, after...)
}
