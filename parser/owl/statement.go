package owl

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// Assertion adds a class, property or equality assertion, which may be negated.
// Its class may be an expression and its role an inverse.
func (b *Builder) Assertion(atom dl.Atom, annotations []Annotation, at bko.Origin) {
	o := b.ontology
	atom = b.terms.Plain(atom)
	p, annotated := b.Probability(annotations, at)
	if annotated {
		key := assertionKey{unordered(atom), at.Source}
		if i, seen := b.annotatedRules[key]; seen {
			o.Rules[i].P = either(o.Rules[i].P, p)
			return
		}
		b.annotatedRules[key] = len(o.Rules)
	}
	o.Rules = append(o.Rules, bko.Rule{Conclusion: atom, Chance: bko.Chance{P: p}, Origin: at})
}

// Axiom adds an axiom, and keeps its slices. The operands of the n-ary kinds
// may be any in number: DifferentIndividuals of two becomes an assertion.
func (b *Builder) Axiom(axiom dl.Axiom, annotations []Annotation, at bko.Origin) {
	if axiom.Kind == dl.DifferentIndividuals && len(axiom.Args) == 2 {
		b.Assertion(dl.Link(axiom.Args[0], dl.SameAs, axiom.Args[1]).Negation(), annotations, at)
		return
	}
	o := b.ontology
	p, annotated := b.Probability(annotations, at)
	switch {
	case setStart(axiom) == 0 && len(axiom.Args) < 2:
		return // one operand has nothing to be equal to or apart from
	case axiom.Kind == dl.DisjointUnion && len(axiom.Args) == 1:
		axiom = dl.Axiom{Kind: dl.SubClass, Args: []dl.Term{axiom.Args[0], dl.Nothing}}
	case axiom.Kind == dl.Implication && !b.prepareRule(&axiom, at):
		return
	}
	if annotated {
		key := string(binary.AppendUvarint([]byte(AxiomKey(axiom)), uint64(at.Source)))
		if i, seen := b.annotatedAxioms[key]; seen {
			o.Axioms[i].P = either(o.Axioms[i].P, p)
			return
		}
		b.annotatedAxioms[key] = len(o.Axioms)
	}
	o.Axioms = append(o.Axioms, bko.Axiom{Axiom: axiom, Chance: bko.Chance{P: p}, Origin: at})
}

// SameIndividuals adds the axiom that all the individuals are one.
func (b *Builder) SameIndividuals(individuals []dl.Term, annotations []Annotation, at bko.Origin) {
	if _, annotated := b.Probability(annotations, at); annotated && len(individuals) > 2 {
		// Separate assertions would each have a chance of their own.
		nominals := make([]dl.Term, len(individuals))
		for i, individual := range individuals {
			nominals[i] = b.terms.Expression(dl.OneOf, individual)
		}
		b.Axiom(dl.Axiom{Kind: dl.EquivalentClasses, Args: nominals}, annotations, at)
		return
	}
	for i := 1; i < len(individuals); i++ {
		b.Assertion(dl.Link(individuals[0], dl.SameAs, individuals[i]), annotations, at)
	}
}

type assertionKey struct {
	atom   dl.Atom
	source bko.SourceID
}

// AssertionKey is equal for assertions that are the same but for how they are written.
func AssertionKey(terms *dl.Terms, atom dl.Atom) dl.Atom { return unordered(terms.Plain(atom)) }

func unordered(atom dl.Atom) dl.Atom {
	if atom.Predicate == dl.SameAs && atom.Subject > atom.Object {
		atom.Subject, atom.Object = atom.Object, atom.Subject
	}
	return atom
}

// AxiomKey is equal for axioms that are the same but for the order of operands that form a set.
func AxiomKey(axiom dl.Axiom) string {
	args := slices.Clone(axiom.Args)
	slices.Sort(args[min(setStart(axiom), len(args)):])
	key := binary.AppendUvarint([]byte{byte(axiom.Kind)}, uint64(len(args)))
	for _, arg := range args {
		key = binary.AppendUvarint(key, uint64(arg))
	}
	return string(appendAtoms(appendAtoms(key, axiom.Body), axiom.Head))
}

// setStart returns the index from which the order of an axiom's arguments does not matter.
func setStart(axiom dl.Axiom) int {
	switch axiom.Kind {
	case dl.EquivalentClasses, dl.DisjointClasses, dl.EquivalentRoles, dl.DisjointRoles, dl.InverseRoles, dl.DifferentIndividuals:
		return 0
	case dl.DisjointUnion, dl.HasKey:
		return 1
	}
	return len(axiom.Args) + 1
}

func appendAtoms(key []byte, atoms []dl.Atom) []byte {
	signed := func(a dl.Atom) int64 {
		if a.Negated {
			return -int64(a.Predicate)
		}
		return int64(a.Predicate)
	}
	key = binary.AppendUvarint(key, uint64(len(atoms)))
	for _, a := range slices.SortedFunc(slices.Values(atoms), func(x, y dl.Atom) int {
		return cmp.Or(cmp.Compare(signed(x), signed(y)), cmp.Compare(x.Subject, y.Subject), cmp.Compare(x.Object, y.Object))
	}) {
		key = binary.AppendVarint(binary.AppendVarint(binary.AppendVarint(key, signed(a)), int64(a.Subject)), int64(a.Object))
	}
	return key
}
